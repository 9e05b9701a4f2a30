from typing import Annotated

import typer

from lexalign.cli.options import DbOption, DeviceOption, StudyOption


def command(
    study: StudyOption = None,
    db: DbOption = None,
    device: DeviceOption = "auto",
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Compute whatever the study asks for and the warehouse lacks, and summarise the results.

    Example: lexalign compute --study northeuralex
    """
    from lexalign.cli import summary
    from lexalign.cli.writing import unnamed_study, writing
    from lexalign.compute.jobs import compute
    from lexalign.compute.run import Run
    from lexalign.ingest.freshness import is_current
    from lexalign.warehouse.progress import say

    with writing(study or unnamed_study(db), db) as store:
        if not is_current(store, must_reach=False):
            from lexalign.ingest.job import ingest

            say("The study's data is new or has changed, so it is ingested first.")
            ingest(store)
        if not compute(Run(store, device, scheduler)):
            say("Nothing has changed, so there is nothing to compute.")
    summary.show(store.path, summary.contents, summary.results, summary.notes, summary.next_step)
