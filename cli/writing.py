"""Opens a study's warehouse for a command that writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexalign.compute import spaces
from lexalign.warehouse.api import Warehouse
from lexalign.warehouse.connection import only_run, read_meta
from lexalign.warehouse.errors import LexalignError
from lexalign.warehouse.locate import DEFAULT_STUDY, FALLBACK_STUDY, LOCAL_STUDY, implied_study, warehouse_path
from lexalign.warehouse.progress import say
from lexalign.warehouse.store import Store
from lexalign.warehouse.study import load_study


def ingest_study(study: str | None, db: Path | None) -> tuple[Path, bool]:
    """Ingest a study. Only the default one, where none was named, gives way to `starter` if it is out of reach."""
    from lexalign.ingest.job import LexiconOutOfReach, ingest

    chosen = study or unnamed_study(db)
    may_fall_back = not study and chosen in (DEFAULT_STUDY, FALLBACK_STUDY)
    try:
        with writing(DEFAULT_STUDY if may_fall_back else chosen, db) as store:
            return store.path, ingest(store)
    except LexiconOutOfReach as error:
        if not may_fall_back or (db and db.exists() and chosen == DEFAULT_STUDY):
            raise
        say(f"{error}\nBuilding the study {FALLBACK_STUDY} instead, from a small model-written wordlist.\n")
    if not db and warehouse_path(DEFAULT_STUDY, None).exists():
        say(f"Commands with no --study keep using {warehouse_path(DEFAULT_STUDY, None)}, which is unchanged.")
    return ingest_study(FALLBACK_STUDY, db)


@contextmanager
def writing(study_name: str | Path, db: Path | None) -> Iterator[Store]:
    study = load_study(study_name)
    spaces.configure(study)
    path = warehouse_path(study.path, db)
    with only_run(path):
        store = Store(path, study)
        holder = store.meta.get("study_origin", store.origin)
        # Two study files can have one name. A study that has moved away no longer holds its warehouse.
        if not db and holder != store.origin and (not holder.startswith(".") or (path.parent / holder).exists()):
            raise LexalignError(
                f"{path} holds another study of the same name ({holder}). "
                f"Rename {study.path}, or give it a warehouse with --db."
            )
        yield store


def unnamed_study(db: Path | None) -> str | Path:
    """The study where none is named: ./lexalign.toml, or the one that an existing `db` holds, or the default."""
    if not db or not db.exists() or LOCAL_STUDY.is_file():
        return implied_study()
    with Warehouse(db) as warehouse:
        origin = read_meta(warehouse.connection)["study_origin"]
    return db.parent / origin if origin.startswith(".") else origin
