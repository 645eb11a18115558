"""Running and timing commands on chosen cores."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

CABO = str(Path(sys.executable).with_name("cabo"))
SCRIPT = Path(__file__).parents[1] / "tests" / "bots" / "scripts" / "kitchen_table.py"
CORES = sorted(os.sched_getaffinity(0))


@contextmanager
def pinned(cores: int) -> Iterator[None]:
    """This process, and all that it starts."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CORES[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def output(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def seconds(*command: object) -> float:
    began = perf_counter()
    output(*command)
    return perf_counter() - began
