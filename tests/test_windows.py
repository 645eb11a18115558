"""The Windows command, driven from Linux. $CABO_WINDOWS names it: see .ci/windows."""

import os
import re
from pathlib import Path

import pytest

from cabo import Record
from harness import CALLER, KITCHEN_TABLE, LOOPBACK, Commands, let_pass, moves_in, wait_for, write

CALL_AT_ONCE = "1 2\ncabo\ndraw\ndiscard\n" * 200
WINDOWS = os.environ.get("CABO_WINDOWS")

pytestmark = pytest.mark.skipif(not WINDOWS, reason="is run by .ci/windows")


@pytest.fixture
def windows():
    commands = Commands(WINDOWS)
    yield commands
    commands.end_all()


@pytest.fixture
def console(terminal):
    """Wine gives a command a Windows console when it has a controlling terminal."""
    return lambda *words: terminal(*words, program=("setsid", "--ctty", "--wait", WINDOWS))


def test_a_match_and_a_tournament_give_the_games_that_linux_gives(windows, cabo):
    write("mine.py", KITCHEN_TABLE.read_text())
    assert windows.json("match", "mine.py", "random", "--seed", 1)["winner"] == "mine"
    run = ("tournament", "run", "mine.py", "easy", "hard", "--deals", 3, "--seed", 1, "--out")
    assert "--unconfined" in windows.refuses(*run, "there")
    there = windows.json(*run, "there", "--unconfined")
    assert there["results_hash"] == cabo.json(*run, "here")["results_hash"]
    windows("tournament", "report", "there")
    assert "not confined" in Path("there/report.html").read_text(encoding="utf-8")
    cabo("tournament", "verify", "there")
    windows("tournament", "verify", "here")


def test_a_plain_game(windows):
    said = windows("play", "--lang", "vi", "--record", "game.json", typed=CALL_AT_ONCE).stdout
    assert "thắng" in said.splitlines()[-1] and Record.read("game.json").replay().over


@pytest.mark.parametrize("windows_hosts", [True, False])
def test_a_lan_game_with_linux(windows, cabo, windows_hosts):
    host, guest = (windows, cabo) if windows_hosts else (cabo, windows)
    table = host.start("host", "--headless", *LOOPBACK, "--pace", 0, "--record", "game.json")
    where = ("join", table.said("Address:"), "--code", table.said("Code:"))
    script = guest.start(*where, "--bot", write("caller.py", CALLER).name)
    person = guest(*where, "--name", "Thảo", typed=CALL_AT_ONCE).stdout
    winner = table.ends().splitlines()[-1]
    assert (
        winner in person and winner in script.ends() and "Thảo" in Record.read("game.json").players
    )


def test_the_table_opens_and_takes_keys(console):
    table = console("play", "--record", "game.json")
    table.sees("Pick")
    table.type(b"1", b"2")
    wait_for(lambda: table.read() is None or [0, "look 0 1"] in moves_in("game.json"))


def test_a_console_keeps_accents_and_erases_a_secret(console, cabo):
    host = cabo.start("host", "--headless", *LOOPBACK, "--open", "--bot", "easy")
    watcher = cabo.start("join", host.said("Address:"), "--watch")
    watcher.said("Type help")
    player = console("join", host.said("Address:"), "--plain", "--name", "Ana")
    player.sees("example")
    player.type("say café déjà\r".encode())
    assert watcher.said("<Ana>") == "café déjà"
    player.type(b"1 2\r")
    player.sees("Enter")
    let_pass(1.5)  # An Enter that comes at once is meant for the last question.
    player.type(b"\r")
    wait_for(lambda: re.search(r"\x1b\[\d*[JK]", player.read()))


SAYS_THAT_IT_THINKS = """
import os, pathlib, time

def act(view):
    pathlib.Path({folder!r}, f"{{os.getpid()}}.thinking").touch()
    time.sleep(999)
"""


def test_ctrl_c_interrupts_a_batch(console):
    write("slow.py", SAYS_THAT_IT_THINKS.format(folder=f"Z:{Path.cwd()}"))
    options = ("--move-seconds", 999, "--workers", 2, "--out", "out")
    run = console("tournament", "run", "slow.py", "easy", *options)
    run.sees("same?")
    run.type(b"y\r")
    # Both workers must have started. Wine starts a process by forking, and deadlocks if the fork
    # gets a Ctrl-C. The next test presses at that stage, with no fork.
    wait_for(lambda: run.read() is None or len(list(Path().glob("*.thinking"))) == 2)
    run.type(b"\x03")
    assert run.status() == 130 and "Traceback" not in run.read()


PRESSED_WHILE_STARTING = """
import os, time
from cabo_tournaments.play import workers

try:
    with workers._starting_processes():
        print("starting", flush=True)
        while not os.path.exists("pressed"):
            time.sleep(0.05)
    time.sleep(999)
except KeyboardInterrupt:
    raise SystemExit(130)
"""


def test_ctrl_c_is_not_lost_while_a_worker_starts(terminal):
    python = Path(WINDOWS).with_name("python")
    script = write("starts.py", PRESSED_WHILE_STARTING).name
    run = terminal(script, program=("setsid", "--ctty", "--wait", python))
    run.sees("starting")
    run.type(b"\x03")
    let_pass(1)  # Nothing shows when the press has arrived.
    write("pressed", "")
    assert run.status() == 130 and "Traceback" not in run.read()


STOPPED_WHILE_A_BOT_STARTS = """
import psutil
from cabo_bots.sandbox.group import Group
from cabo_tournaments.play.workers import Pool

start = f"__import__('subprocess').Popen('cmd', creationflags={Group.CREATION_FLAGS}).pid"
with Pool(1) as pool:
    suspended = psutil.Process(pool.submit(eval, start).result())
for left in psutil.wait_procs([suspended], timeout=20)[1]:
    left.kill()
    raise SystemExit("It outlived its worker.")
"""


def test_a_bot_that_is_just_starting_ends_with_its_worker():
    python = Commands(Path(WINDOWS).with_name("python"))
    python(write("stops.py", STOPPED_WHILE_A_BOT_STARTS).name)
