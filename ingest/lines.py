"""The lines of a text file that fits in memory, compressed or not."""

import lzma
import zlib
from itertools import islice
from pathlib import Path

from xopen import xopen

from lexalign.warehouse.errors import LexalignError


def text_lines(path: Path, kind: str, most: int) -> list[str]:
    """Lines without their ends. `kind` says in messages what the file was meant to be."""
    if not path.is_file():
        raise LexalignError(f"There is no {kind} file {path}. Check the path.")
    try:
        with xopen(path, "rt", encoding="utf-8-sig", threads=0) as file:
            lines = [line.rstrip("\n") for line in islice(file, most + 1)]
    except UnicodeDecodeError as error:
        raise LexalignError(f"The {kind} {path} is not UTF-8 text. Save it as CSV or text in UTF-8.") from error
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise LexalignError(f"The {kind} {path} cannot be read ({error}). Fetch or save it again.") from error
    if len(lines) > most:
        raise LexalignError(f"The {kind} {path} has over {most:,} lines, which is the limit. Give a part of it.")
    return lines
