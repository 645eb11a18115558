import argparse
import os
import platform
import tempfile
from collections.abc import Callable
from contextlib import chdir
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks import baselines, deadline, league, phone, scale, simulator, work
from benchmarks.commands import CORES, pinned


class Line(NamedTuple):
    """One measurement, its baseline and the target for their ratio."""

    unit: str
    ours: Callable[[], float]
    baseline: Callable[[], float]
    target: float
    is_ceiling: bool = False
    cores: int = 1


LINES = {
    "engine": Line("decisions/CPU s", work.engine, baselines.open_spiel, 1.2),
    "engine-2p": Line("decisions/CPU s", work.engine, lambda: baselines.open_spiel(players=2), 1.0),
    "vector": Line("steps/CPU s", simulator.vector, lambda: baselines.open_spiel(players=2), 10),
    "vector-medium": Line(
        "steps/CPU s",
        lambda: simulator.vector("medium"),
        lambda: baselines.open_spiel(players=2),
        10,
    ),
    "vector-cores": Line(
        "steps/s",
        lambda: simulator.in_processes(2),
        lambda: simulator.in_processes(1),
        1.7,
        cores=2,
    ),
    "vector-memory": Line("kB a game", simulator.memory, lambda: 20, 1, is_ceiling=True),
    "playouts": Line("playouts/CPU s", simulator.playouts, lambda: 200_000, 1),
    "tournament": Line("a second", work.tournament, baselines.pipe, 0.25),
    "engine-last": Line(
        "decisions/CPU s", work.engine_of, lambda: work.engine_of(work.last_release()), 0.95
    ),
    "match-last": Line(
        "decisions/s", work.tournament, lambda: work.tournament(1, work.last_release()), 0.95
    ),
    "class": Line("games/s", work.class_run, lambda: work.class_run(work.last_release()), 0.95),
    "two-workers": Line("decisions/s", lambda: work.tournament(2), work.tournament, 1.7, cores=2),
    "lan": Line("a second", work.lan_game, baselines.curve, 0.1, cores=2),
    "tap": Line("ms", phone.tap, lambda: 100, 1, is_ceiling=True, cores=2),
    "tap-slowed": Line("ms", lambda: phone.tap(4), lambda: 100, 1, is_ceiling=True, cores=2),
    "help": Line("ms", work.help_time, baselines.textual_import, 0.5, is_ceiling=True),
    "idle": Line("% of a core", work.idle, lambda: 100, 0.02, is_ceiling=True, cores=2),
}
RUNS = {
    "scale": scale.run,
    "league": league.run,
    "deadline": deadline.run,
    "ratings": scale.ratings,
    "history": scale.history,
}


def measure(name: str, line: Line, repeats: int) -> str:
    """The two sides take turns, so that a change in the machine's load meets both."""
    if len(CORES) < line.cores:
        return f"{name:14} needs {line.cores} cores"
    try:
        with pinned(line.cores):
            pairs = [(line.baseline(), line.ours()) for _ in range(repeats)]
    except ModuleNotFoundError as error:
        return f"{name:14} needs {error.name}: see docs/performance.md"
    ratios = [ours / baseline for baseline, ours in pairs]
    ratio, (baseline, ours) = median(ratios), map(median, zip(*pairs))
    is_met = ratio <= line.target if line.is_ceiling else ratio >= line.target
    return (
        f"{name:14} {ours:,.1f} against {baseline:,.1f} {line.unit}: ratio {ratio:.3f} "
        f"({min(ratios):.3f} to {max(ratios):.3f}), target {'<' if line.is_ceiling else '>'}= "
        f"{line.target}, {'met' if is_met else 'MISSED'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument(
        "lines", nargs="*", help=f"{', '.join(LINES)} (the default), or {', '.join(RUNS)}"
    )
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := set(arguments.lines) - {*LINES, *RUNS}:
        parser.error(f"there is no line called {unknown.pop()}")
    memory = psutil.virtual_memory().total / 2**30
    print(f"Python {platform.python_version()}, {len(CORES)} cores, {memory:.0f} GiB")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["CABO_HOME"] = folder
        for name in arguments.lines or LINES:
            text = RUNS[name]() if name in RUNS else measure(name, LINES[name], arguments.repeats)
            print(text, flush=True)


if __name__ == "__main__":
    main()
