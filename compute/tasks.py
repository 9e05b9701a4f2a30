"""Costly work that needs no warehouse, and whose result is kept in the cache."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lexalign.warehouse import cache
from lexalign.warehouse.progress import bar


@dataclass(frozen=True)
class Task:
    """`key` hashes all that decides the result. `work` is a module's function, bound to plain data with `partial`."""

    key: str
    description: str
    work: Callable[[], cache.Bundle]

    def result(self) -> cache.Bundle:
        return cache.cached(self.key, self.work)


def run_tasks(tasks: Sequence[Task], description: str, scheduler: str | None = None) -> None:
    """Put the result of each task in the cache."""
    pending = [task for task in tasks if not cache.has(task.key)]
    with bar(description, len(pending)) as advance:
        for task in pending:
            task.result()
            advance(1)
