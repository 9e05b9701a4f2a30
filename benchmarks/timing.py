"""Times a command in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

LEXALIGN = [sys.executable, "-m", "lexalign.cli"]


class Timing(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def timed(command: list[str], folder: Path) -> Timing:
    """Wall time and peak resident memory of a command that runs offline in `folder`, with its cache there."""
    with (folder / "log").open("w") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment(folder), stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed:\n{(folder / 'log').read_text()}")
    return Timing(seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024))


def environment(folder: Path) -> dict[str, str]:
    return os.environ | {"LEXALIGN_OFFLINE": "1", "LEXALIGN_CACHE": str(folder / "cache")}
