"""Time and memory at large sizes: a long tournament, a big class and a long history."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep

import psutil

from benchmarks.commands import CABO, SCRIPT, seconds
from cabo import Game, Record
from cabo_bots.builtin import BUILT_INS, built_in
from cabo_bots.referee import Stopwatch, play_game
from cabo_net import home
from cabo_net.saves.history import past_games

BOTS = 50
DEALS = (4, 41)
STUDENTS = 1200
PAST_GAMES = 1000
CALLER = 'def act(view):\n    return "cabo" if "cabo" in view.options else view.options[0]'


def run() -> str:
    """Play 50 scripts, over about 10,000 and then 100,000 games."""
    Path("field").mkdir()
    for number in range(BOTS):
        shutil.copy(SCRIPT, f"field/bot{number}.py")
    lines = []
    for deals in DEALS:
        out, games = Path(f"deals-{deals}"), BOTS * (BOTS - 1) * deals
        played = _watch("run", "field", "--out", str(out), "--deals", str(deals))
        stored = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        lines.append(f"scale        {games:,} games, {stored / games:,.0f} bytes stored for each")
        for name, (taken, runner, workers) in {
            "run": played,
            "report": _watch("report", str(out)),
        }.items():
            lines.append(
                f"  {name:10} {taken:.1f} s, {1000 * taken / games:.3f} ms a game, at most "
                f"{runner:.0f} MB for the runner and {workers:.0f} MB with its workers"
            )
    return "\n".join(lines)


def ratings() -> str:
    """Rate a download of 1,200 students, each of whom calls at once, with the five built-ins."""
    Path("class").mkdir()
    for number in range(STUDENTS):
        Path(f"class/student{number}.py").write_text(CALLER)
    Path("short.toml").write_text("max_rounds = 1")
    flags = ("--out", "big", "--deals", "1", "--rules", "short.toml")
    lines = [f"ratings      {STUDENTS:,} students (target 500 MB)"]
    for words in (("run", "class", *BUILT_INS, *flags), ("standings", "big", "--grades")):
        taken, runner, _ = _watch(*words)
        lines.append(f"  {words[0]:10} {taken:.1f} s, at most {runner:.0f} MB")
    return "\n".join(lines)


def history() -> str:
    """Time `cabo history` twice: it replays each new record once."""
    for seed in range(PAST_GAMES):
        game, bots = Game(2, seed=seed), [built_in(name, seed) for name in ("easy", "medium")]
        play_game(game, bots, [Stopwatch() for _ in bots])
        Record.of(game, ["Ana", "Bao"]).write(home.folder("games") / f"{seed}.json")
    first, again = (seconds(CABO, "history") for _ in range(2))
    assert len(past_games()) == PAST_GAMES
    return f"history      {PAST_GAMES:,} games: {first:.2f} s at first, and then {again:.2f} s"


def _watch(*words: str) -> tuple[float, float, float]:
    """The seconds taken, and the peak megabytes without and with the workers. Bots do not count."""
    began, runner, together = perf_counter(), 0, 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen([CABO, "tournament", *words], stdout=quiet, stderr=quiet)
    while process.poll() is None:
        with suppress(psutil.Error):
            own = process.memory_info().rss
            runner = max(runner, own)
            together = max(together, own + sum(w.memory_info().rss for w in process.children()))
        sleep(0.1)
    assert process.returncode == 0
    return perf_counter() - began, runner / 1e6, together / 1e6
