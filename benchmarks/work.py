"""Cabo's side of each line."""

import inspect
import json
import os
import pty
import random
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import perf_counter, process_time, sleep

import psutil

import cabo
from benchmarks.commands import CABO, SCRIPT, output, pinned, seconds

IDLE_SECONDS = 10
LAN_GAMES = 3


def engine() -> float:
    decisions, choice, began = 0, random.Random(0).choice, process_time()
    for seed in range(8000):
        game = cabo.Game(2, seed=seed)
        while (seat := game.to_move) is not None:
            view = game.view(seat)
            _ = view.rows, view.events
            game.play(seat, choice(view.options))
            decisions += 1
    return decisions / (process_time() - began)


def engine_of(command: str = CABO) -> float:
    """Run `engine` in the Python that a `cabo` command is installed in."""
    imports = "import random, cabo; from time import process_time"
    code = f"{imports}\n{inspect.getsource(engine)}print(engine())"
    return float(output(str(Path(command).with_name("python")), "-c", code))


def tournament(workers: int = 1, command: str = CABO) -> float:
    with tempfile.TemporaryDirectory() as folder, pinned(workers):
        bots, out = [shutil.copy(SCRIPT, f"{folder}/{name}.py") for name in "ab"], f"{folder}/out"
        flags = ("--out", out, "--deals", 800, "--workers", workers, "--seed", 1)
        taken = seconds(command, "tournament", "run", *bots, *flags)
        summary = json.loads(output(command, "tournament", "standings", out, "--json"))
        assert not summary["unconfined"], summary["unconfined"]
        return sum(map(_moves, output(command, "tournament", "games", out).splitlines())) / taken


def class_run(command: str = CABO) -> float:
    """Games a second, for ten scripts at 20 deals. Both releases play the same games."""
    with tempfile.TemporaryDirectory() as folder:
        bots = [shutil.copy(SCRIPT, f"{folder}/bot{number}.py") for number in range(10)]
        flags = ("--out", f"{folder}/out", "--deals", 20, "--workers", 1, "--seed", 1)
        return 1800 / seconds(command, "tournament", "run", *bots, *flags)


def last_release() -> str:
    if not (command := os.environ.get("CABO_LAST_RELEASE")):
        raise ModuleNotFoundError(name="the last release's command in $CABO_LAST_RELEASE")
    return command


def lan_game() -> float:
    """From the moment that both have joined to the saving of the last move."""
    moves, taken = 0, 0.0
    for _ in range(LAN_GAMES):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            record = Path(folder, "game.json")
            host, address = stack.enter_context(_host("--record", str(record)))
            for name in "ab":
                flags = ("--code", "bench", "--name", name, "--bot", str(SCRIPT))
                stack.enter_context(_running("join", address, *flags))
            assert host.stderr
            next(line for line in host.stderr if b"a, b" in line or b"b, a" in line)
            began = Path(folder, "game.json.private").stat().st_mtime
            host.wait()
            moves += _moves(record.read_text())
            taken += record.stat().st_mtime - began
    return moves / taken


def help_time() -> float:
    return 1000 * min(seconds(CABO, "--help") for _ in range(5))


def idle() -> float:
    """A host with a built-in bot, and a person's table in a terminal, added together."""
    screen, terminal = pty.openpty()
    flags = ("--code", "bench", "--name", "Ana", "--lang", "en")
    with (
        _host("--bot", "medium") as (host, address),
        _running("join", address, *flags, stream=terminal) as table,
    ):
        shown = b""
        while b"Pick two" not in shown:
            shown += os.read(screen, 65536)
        sleep(3)
        processes = [psutil.Process(each.pid) for each in (host, table)]
        before, began = sum(sum(each.cpu_times()[:2]) for each in processes), perf_counter()
        while perf_counter() - began < IDLE_SECONDS:
            if select.select([screen], [], [], 0.5)[0]:
                os.read(screen, 65536)
        used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
        return 100 * used / (perf_counter() - began)


def _moves(record: str) -> int:
    return sum(len(played["moves"]) for played in json.loads(record)["rounds"])


@contextmanager
def _host(*flags: str) -> Iterator[tuple["subprocess.Popen[bytes]", str]]:
    on_loopback = ("--bind", "127.0.0.1", "--port", "0", "--code", "bench")
    with _running("host", "--headless", "--pace", "0", *on_loopback, *flags) as host:
        assert host.stdout
        yield host, host.stdout.readline().split()[-1].decode()


@contextmanager
def _running(*words: str, stream: int = subprocess.PIPE) -> Iterator["subprocess.Popen[bytes]"]:
    env = os.environ | {"TERM": "xterm-256color"}
    with subprocess.Popen([CABO, *words], stdin=stream, stdout=stream, stderr=stream, env=env) as p:
        try:
            yield p
        finally:
            p.kill()
