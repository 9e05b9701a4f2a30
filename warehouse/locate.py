"""Which study and which warehouse file a command means."""

from pathlib import Path

LOCAL_STUDY = Path("lexalign.toml")
DEFAULT_STUDY = "northeuralex"
FALLBACK_STUDY = "starter"


def warehouse_path(study: str | Path | None, db: str | Path | None) -> Path:
    return Path(db).expanduser() if db else Path("data") / f"{Path(study or implied_study()).stem}.duckdb"


def implied_study() -> str:
    """The study where none is named. `starter` stands in until a `northeuralex` warehouse exists."""
    if LOCAL_STUDY.is_file():
        return str(LOCAL_STUDY)
    if warehouse_path(FALLBACK_STUDY, None).exists() and not warehouse_path(DEFAULT_STUDY, None).exists():
        return FALLBACK_STUDY
    return DEFAULT_STUDY
