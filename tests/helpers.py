"""Small tools that several test files use."""

import subprocess
import sys
from pathlib import Path

import duckdb

ROOT = Path(__file__).parents[1]
LEXALIGN = [sys.executable, "-m", "lexalign.cli"]


def write_vectors(path, rows):
    """Write {word: vector} as a text vector file."""
    lines = [f"{word} {' '.join(f'{value:.5f}' for value in vector)}" for word, vector in rows.items()]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{len(rows)} {len(next(iter(rows.values())))}\n" + "\n".join(lines) + "\n", encoding="utf-8")


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def set_keys(study, lines):
    """Add top-level keys to a study file."""
    study.write_text(f"{lines}\n{study.read_text(encoding='utf-8')}", encoding="utf-8")


def execute(db, statements):
    """Change a warehouse as a user would."""
    with duckdb.connect(str(db)) as connection:
        connection.execute(statements)


def imported_by(*arguments):
    log = subprocess.run(
        [sys.executable, "-X", "importtime", *LEXALIGN[1:], *arguments], capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
