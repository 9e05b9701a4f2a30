"""Times a command in a process of its own."""

import os
import resource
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
    # A child inherits its parent's peak memory, so a small process stands between.
    done = subprocess.run(
        [sys.executable, __file__, *command], cwd=folder, env=environment(folder), capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Timing(*map(float, done.stdout.split()))


def environment(folder: Path) -> dict[str, str]:
    return os.environ | {"LEXALIGN_OFFLINE": "1", "LEXALIGN_CACHE": str(folder / "cache")}


if __name__ == "__main__":
    start = time.perf_counter()
    subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.perf_counter() - start, peak / 1e9)
