"""Each way for a script to fail has a name, and costs the runner nothing."""

import os
import sys

import psutil
import pytest

from cabo import CaboError, Game
from cabo_bots.builtin import built_in
from cabo_bots.entry import find_bot
from cabo_bots.player import Player
from cabo_bots.referee import Stopwatch, play_game
from cabo_bots.sandbox.limits import MAX_LOG_BYTES, Limits
from harness import (
    AS_CONFINED_AS_MAY_BE,
    CALLER,
    SCRIPTS,
    bots_of,
    counts_cpu,
    is_gone,
    need,
    posix_only,
    wait_for,
    write,
)

QUICK = Limits(move_seconds=0.3, memory_mb=300)


def play(path, limits=QUICK):
    """The script's fault in one game, if any, and its log."""
    with Player(find_bot(str(path)), limits, seed=0) as player:
        faults = play_game(Game(2, seed=1), [player, built_in("easy", 0)], [Stopwatch()] * 2).faults
    return faults.get(0), str(player.log)


def acting(body):
    return write("bot.py", f"import os, sys, time, subprocess\ndef act(view):\n    {body}\n")


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("asks_for_input", "crash", "no keyboard"),
        ("crashes_later", "crash", "ZeroDivisionError at crashes_later.py, line 5"),
        ("eats_memory", "memory", "memory"),
        ("forgets_return", "bad-answer", "returned None instead of a move. Legal moves: draw,"),
        ("missing_import", "load", "line 3: No module named 'a_library_nobody_installed'"),
        pytest.param("never_answers", "time", "more than 0.3 s of CPU time", marks=counts_cpu),
        ("no_act", "load", "must define act(view)"),
    ],
)
def test_a_faulty_script_gets_its_right_result(name, kind, words):
    limits = QUICK if kind == "time" else Limits(move_seconds=5, memory_mb=300)
    fault, _ = play(SCRIPTS / "faulty" / f"{name}.py", limits)
    assert fault.kind == kind and words in fault.what


def test_loading_has_its_own_allowance():
    assert play(SCRIPTS / "faulty" / "slow_start.py")[0] is None


def test_output_goes_to_a_capped_log():
    fault, log = play(SCRIPTS / "faulty" / "chatty.py")
    assert fault is None and "prêt, sẵn sàng" in log
    _, log = play(acting("print('x' * 100_000); return view.options[0]"))
    assert "bytes left out" in log and len(log) < MAX_LOG_BYTES + 100


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("return (", "load", "SyntaxError at bot.py, line 3"),
        ("sys.exit(3)", "exit", "called exit() at bot.py, line 3"),
        ("os._exit(3)", "exit", "exit status 3"),
        ("os.abort()", "exit", "stopped without answering"),
        ("raise KeyboardInterrupt", "exit", "stopped without answering"),
        ("return act(view)", "crash", "RecursionError"),
        ("return 'x' * 50_000_000", "illegal-move", "is not a move"),
        ("return ['draw']", "bad-answer", "returned ['draw']"),
        ("return b'draw'", "bad-answer", "returned b'draw'"),
        ("return '\\ud800\\x1b[2J'", "illegal-move", "is not a move"),
        ("return 'look 0 4'", "illegal-move", "has slots 0 to 3. Legal moves: look 0 1"),
        ("view.rows[0][0] = 1", "crash", "a view cannot be changed"),
        ("view['rows']", "crash", "write view.options"),
        ("view.discard", "crash", "Did you mean discards?"),
        ("open('data.json')", "crash", "name the folder"),
        ("pass\ndef act(): pass", "crash", "take one argument"),
        ("open('big', 'wb').write(bytes(70_000_000))", "disk", "64 MB"),
        ("[open(str(n), 'w').close() for n in range(1500)]; 1 / 0", "disk", "1000 files"),
    ],
)
def test_each_kind_of_fault_is_named(body, kind, words):
    fault, _ = play(acting(body), Limits(move_seconds=5))
    assert fault.kind == kind and words in fault.what, fault
    assert fault.what.isprintable() and len(fault.what) <= 600
    if "KeyboardInterrupt" not in body:  # That one ends the process, with Python's own traceback.
        assert "script.py" not in fault.trace


@posix_only
@pytest.mark.parametrize(
    ("body", "kind", "limits"),
    [
        ("[os.fork() or time.sleep(60) for _ in range(20)]", "processes", Limits(5)),
        ("os.fork() or any(iter(int, 1))", "time", QUICK),
        ("m = mmap.mmap(-1, 1 << 27); m[::4096] = bytes(1 << 15)", "memory", Limits(5, 5, 100)),
        ("f = [nameless() for _ in 'abc']; [x.truncate(40 << 20) for x in f]", "disk", QUICK),
    ],
)
def test_limits_count_children_shared_memory_and_deleted_files(body, kind, limits):
    need(sys.platform == "linux" or kind != "disk", "Linux")
    tools = "import mmap; from tempfile import TemporaryFile as nameless"
    assert play(acting(f"{tools}; {body}; time.sleep(60)"), limits)[0].kind == kind


def test_waiting_costs_no_cpu_time_but_cannot_go_on_for_ever():
    waits_once = acting(
        "time.sleep(view.round == 1 and view.phase == 'look'); return view.options[0]"
    )
    assert play(waits_once)[0] is None
    fault, _ = play(acting("time.sleep(600)"))
    assert fault.kind == "time" and "on the clock" in fault.what


@counts_cpu
def test_a_slow_load_is_refused():
    with (
        Player(
            find_bot(str(write("bot.py", "while True: pass"))), Limits(load_seconds=0.3), 0
        ) as bot,
        pytest.raises(CaboError, match=r"0\.3 s of CPU time to load"),
    ):
        bot.load_or_refuse()


def test_writing_to_descriptor_1_goes_to_the_log():
    fault, log = play(acting("""os.write(1, b'{"move": "x"}\\n'); return view.options[0]"""))
    assert fault is None and '{"move": "x"}' in log


def test_a_bots_children_end_with_it():
    source = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'while 1: pass'])"
    with Player(find_bot(str(write("parent.py", source + CALLER))), Limits(), 0) as player:
        player.load()
        ours = bots_of(os.getpid())
    assert len(ours) == 2
    wait_for(lambda: all(map(is_gone, ours)))


def test_no_bot_outlives_a_killed_runner(cabo):
    forever = SCRIPTS / "faulty" / "never_answers.py"
    runner = cabo.start(
        "tournament",
        "run",
        forever,
        "easy",
        "--out",
        "o",
        "--move-seconds",
        999,
        *AS_CONFINED_AS_MAY_BE,
    )
    runner.said("Hash of the secret")
    wait_for(lambda: bots_of(runner.pid))
    members = psutil.Process(runner.pid).children(recursive=True)
    runner.kill()
    wait_for(lambda: all(map(is_gone, members)))
