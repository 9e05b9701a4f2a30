"""What commands print about a warehouse."""

import shlex
from pathlib import Path

from lexalign.warehouse.api import Warehouse
from lexalign.warehouse.errors import listing

FIRST_QUERIES = {
    "word_alignment": "select * from word_alignment order by snc desc limit 10",
    "induction_accuracy": "select * from induction_accuracy",
}


def describe_contents(path: Path) -> list[str]:
    with Warehouse(path) as warehouse:
        return _contents(warehouse) + _notes(warehouse)


def describe_results(path: Path) -> list[str]:
    from lexalign.compute.jobs import in_order

    with Warehouse(path) as warehouse:
        results = [line for job in in_order().values() if hasattr(job, "summary") for line in job.summary(warehouse)]
        shell = f"lexalign shell --db {shlex.quote(str(path))}"
        has_scores = len(warehouse.sql("select 1 from alignment_scores limit 1"))
        query = FIRST_QUERIES["word_alignment" if has_scores else "induction_accuracy"]
        closing = (
            f'Try: {shell} -c "{query}"'
            if results
            else "No results yet. Run `lexalign compute` on a study with a space."
        )
        return [*_contents(warehouse), *results, *_notes(warehouse), "", closing]


def describe_sources(path: Path) -> list[str]:
    with Warehouse(path) as warehouse:
        sources = warehouse.sql(
            """
            select source, any_value(version), any_value(licence), min(origin), bool_and(matches_pin)
            from sources group by source order by source
            """
        )
        job, finished_at, version = warehouse.sql(
            "select job, finished_at, lexalign_version from runs order by run_id desc"
        ).row(0)
    lines = [f"Last written {finished_at:%Y-%m-%d %H:%M} UTC, by the {job} job of lexalign {version}"]
    for source, *facts, matches_pin in sources.iter_rows():
        lines.append(f"  {source}: {listing(filter(None, facts))}{', stand-in' if matches_pin is False else ''}")
    return lines


def _contents(warehouse: Warehouse) -> list[str]:
    study, languages, concepts, forms = warehouse.sql(
        """
        select
            (select value from lexalign_meta where key = 'study'),
            (select count(*) from languages), (select count(*) from concepts), (select count(*) from forms)
        """
    ).row(0)
    sources = warehouse.sql("select distinct source from sources order by source")["source"]
    return [
        f"Study {study} in {warehouse.path}: {languages:,} languages, {concepts:,} concepts, {forms:,} forms",
        f"Sources: {listing(sources) or 'none'}",
    ]


def _notes(warehouse: Warehouse) -> list[str]:
    notes = warehouse.sql("select message from notices group by all order by min(rowid)")["message"].to_list()
    if stand_ins := warehouse.sql("select distinct file from sources where not matches_pin order by 1")[
        "file"
    ].to_list():
        notes.append(f"These files of the mirror differ from the pinned upstream ones: {listing(stand_ins)}.")
    shown = notes if len(notes) <= 20 else [*notes[:19], f"The table notices has {len(notes) - 19:,} more."]
    return ["", "Notes:", *(f"  - {note}" for note in shown)] if notes else []
