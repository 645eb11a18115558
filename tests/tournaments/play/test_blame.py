"""A fault costs its owner and nobody else, and the machine's failures cost nobody."""

import os
import signal
from pathlib import Path

import psutil
import pytest

from cabo import Record
from cabo_bots.entry import find_bot
from cabo_bots.player import Player
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_tournaments.rating.standings import Tally
from cabo_tournaments.store.results import SeatResult
from harness import (
    CALLER,
    SCRIPTS,
    SmallDisk,
    bots_of,
    let_pass,
    need,
    posix_only,
    wait_for,
    with_constant,
    write,
)

FAULTY = SCRIPTS / "faulty"
SCRIBBLER = """
import time
def on_game_start(view):
    time.sleep(0.05)
    with open("notes", "wb") as notes:
        notes.write(bytes(20_000))
"""


def run(cabo, *words, out="out"):
    summary = cabo.json("tournament", "run", *words, "--seed", 1, "--out", out)
    return {row["bot"]: row for row in summary["standings"]}


def records(cabo, out="out"):
    return list(map(Record.from_json, cabo("tournament", "games", out).stdout.splitlines()))


@pytest.mark.parametrize("others", [["easy"], ["easy", "medium"]])
def test_a_finished_game_stands(cabo, others):
    flags = (*others, "--seats", len(others) + 1, "--deals", 4)
    sound = run(cabo, write("fails_after_the_game.py", CALLER), *flags, out="sound")
    assert run(cabo, FAULTY / "fails_after_the_game.py", *flags) == sound
    assert records(cabo) == records(cabo, "sound")
    assert "ZeroDivisionError" in cabo("tournament", "log", "out", "fails_after_the_game").stdout


def test_a_bot_that_hangs_after_each_game_holds_up_only_a_few(cabo):
    path = write("hangs.py", CALLER + "def on_game_end(view):\n    while True: pass")
    rows = run(cabo, path, "easy", "--deals", 8, "--move-seconds", 0.1)
    assert rows["hangs"]["forfeits"] == 0
    assert cabo("tournament", "log", "out", "hangs").stdout.count("The game stands") == 2 * 3


@pytest.mark.slow
def test_medium_finishes_a_forfeited_seat_which_comes_last(cabo):
    rows = run(cabo, FAULTY / "crashes_later.py", "easy", "random", "--seats", 3, "--deals", 6)
    wins, stand_in_won = dict.fromkeys(rows, 0), 0
    for number, record in enumerate(records(cabo), 1):
        game, seat = record.replay(), record.forfeit.seat
        assert game.over and record.format == 2 and record.players[seat] == "crashes_later"
        ranks = {s: (game.totals[s], game.scores[-1][s]) for s in range(3) if s != seat}
        wins[record.players[best := min(ranks, key=ranks.get)]] += 1
        if seat in game.winners and not stand_in_won:
            stand_in_won = number
            assert cabo.json("replay", "out", "--game", number)["winners"] == [best]
    assert wins == {bot: row["wins"] for bot, row in rows.items()} and stand_in_won
    assert (
        rows["easy"]["against"]["random"] > 0.8 and rows["random"]["against"]["crashes_later"] == 1
    )
    assert rows["crashes_later"]["forfeit_reasons"] == {"crash": 9, "kept-failing": 9}
    assert rows["crashes_later"]["calls"] <= 9, "the stand-in's calls are not its own"
    said = cabo("replay", "out", "--game", stand_in_won).stdout
    assert "who comes last" in said and "crashes_later wins" not in said
    assert "medium finished it" in cabo("tournament", "verify", "out").stdout


@pytest.mark.slow
def test_each_of_several_faults_in_a_game_is_its_owners(cabo):
    bots = (FAULTY / "crashes_later.py", FAULTY / "asks_for_input.py", "easy")
    rows = run(cabo, *bots, "--seats", 3, "--deals", 2)
    assert [row["forfeits"] for row in rows.values()] == [0, 6, 6] and rows["easy"]["wins"] == 6
    log = cabo("tournament", "log", "out", "crashes_later").stdout
    assert "0 // (view.round - 2)" in log and "EOFError" not in log
    cabo("tournament", "verify", "out")
    cabo("tournament", "report", "out")


def test_a_forfeited_seat_loses_to_everybody_and_a_cut_game_compares_nobody_else():
    def beaten(has_stand_in, *shares):
        seats = [
            SeatResult(n, s or 0, "x" if s is None else None, 0, 0, 0, 0, 0)
            for n, s in enumerate(shares)
        ]
        tally = Tally(list("abc"), has_stand_in)
        tally.add([type("Game", (), {"seats": seats, "deal": 1})])
        return tally.wins.beaten.tolist()

    assert beaten(True, 1, 0, None) == [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
    assert beaten(False, 0.5, 0.5, None) == [[0, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_a_run_names_the_bot_that_makes_it_slow_before_a_batch_ends(cabo):
    dozer = write("dozer.py", "import time\ndef on_game_start(view): time.sleep(0.8)" + CALLER)
    runner = cabo.start("tournament", "run", dozer, write("quick.py", CALLER), "--deals", 200)
    assert runner.said("dozer makes this run slow: it takes").endswith("s a game.")
    assert "quick makes" not in runner.text


@posix_only
def test_ctrl_z_forfeits_nothing(cabo):
    dozer = write("dozer.py", "import time\ndef on_game_start(view): time.sleep(0.2)" + CALLER)
    words = ("tournament", "run", dozer, "easy", "--deals", 10, "--move-seconds", 0.1, "--seed", 1)
    one_second = with_constant("cabo_bots.sandbox.limits.MIN_WALL_SECONDS", 0)
    runner = cabo.start(*words, "--out", "out", process_group=0, env=one_second)
    runner.said("Hash of the secret")
    wait_for(lambda: bots_of(runner.pid))
    let_pass(0.7)
    os.killpg(runner.pid, signal.SIGSTOP)
    let_pass(2)
    os.killpg(runner.pid, signal.SIGCONT)
    runner.ends()
    assert len(played := records(cabo)) == 20 and not any(record.forfeit for record in played)


@pytest.mark.parametrize("is_brief", [True, False])
@pytest.mark.slow
def test_a_full_disk_is_nobodys_forfeit(cabo, is_brief):
    disk, bot = SmallDisk("scratch"), write("scribbler.py", SCRIBBLER + CALLER)
    words = ("tournament", "run", bot, "easy", "--deals", 20, "--seed", 1)
    env = {"TMPDIR": str(disk.folder)}
    if not is_brief:
        env |= with_constant("cabo_tournaments.play.batch.SECONDS_BEFORE_RETRIES", (0, 0, 0))
    runner = cabo.start(*words, "--out", "out", prefix=disk.prefix, env=env)
    runner.said("Hash of the secret")
    wait_for(lambda: list(disk.seen_by(runner).glob("*/notes")))
    disk.fill(runner)
    if is_brief:
        let_pass(0.5)
        disk.clear(runner)
        runner.ends()
    else:
        assert f"The disk that holds {disk.folder} is too full" in runner.ends(1)
        cabo("tournament", "resume", "out")
    assert cabo.json("tournament", "standings", "out") == cabo.json(*words, "--out", "unbroken")


def test_a_bot_cannot_void_a_game_by_claiming_a_full_disk(cabo):
    liar = write("liar.py", "def act(view): raise OSError(28, 'No space left on device')")
    assert run(cabo, liar, "easy", "--deals", 1)["liar"]["forfeit_reasons"] == {"crash": 2}


def test_a_disk_with_less_room_than_a_bot_is_promised_leaves_nobody_out(cabo):
    disk, bot = SmallDisk("scratch"), write("big.py", "open('x', 'wb').write(bytes(9**7))" + CALLER)
    words = ("tournament", "run", bot, "easy", "medium")
    said = cabo.start(*words, prefix=disk.prefix, env={"TMPDIR": str(disk.folder)}).ends(1)
    assert "too full" in said and "Left out" not in said


def test_a_library_that_has_gone_stops_a_resume(cabo):
    bot = write("needy.py", f"import os\nassert os.path.exists({str(write('lib', ''))!r})" + CALLER)
    run(cabo, bot, "easy", "--deals", 1)
    for name in ("lib", "out/results.sqlite", "out/standings.json"):
        Path(name).unlink()
    assert "It loaded at the start" in cabo.refuses("tournament", "resume", "out")


@pytest.mark.parametrize("library", ["py_landlock", "pyseccomp"])
@pytest.mark.slow
def test_a_broken_sandbox_library_is_refused_and_not_passed_over(cabo, library):
    need(not confine.why_unconfined(Limits()), "Linux with Landlock")
    broken = {"PYTHONPATH": str(write(f"lib/{library}.py", "raise RuntimeError('oops')").parent)}
    words = ("tournament", "run", write("a.py", CALLER), "easy", "--deals", 1)
    said = cabo.refuses(*words, env=broken)
    assert "cannot be confined" in said and "oops" in said and "--unconfined" in said
    cabo(*words, "--unconfined", env=broken)


@pytest.mark.parametrize("bot", ["a.py", "program"])
def test_a_failure_to_lock_a_bot_in_is_the_machines_and_leaves_nothing(bot, monkeypatch, tmp_path):
    need(not confine.why_unconfined(Limits()), "Linux with Landlock")
    write("a.py", "print('it ran')" + CALLER)
    write("program/bot.toml", 'command = ["sh", "-c", "echo it ran >&2"]')
    monkeypatch.setattr(confine, "_syscall_filter", lambda: b"\xff" * 8)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with (
        Player(find_bot(bot), Limits(), 0) as player,
        pytest.raises(MachineError, match="cannot be confined"),
    ):
        player.load()
    assert not str(player.log) and not list(tmp_path.glob("cabo-bot-*"))


@posix_only
def test_a_program_that_cannot_be_started_is_its_owners_fault(cabo):
    write("any/bot.toml", 'command = ["run"]')
    write("any/run", "neither a script nor a program")
    assert "is it marked as executable?" in cabo("bot", "check", "any", status=1).stdout


@posix_only
@pytest.mark.parametrize("children", [1, 2, 3])
def test_ctrl_c_while_workers_start_is_quiet(cabo, children):
    runner = cabo.start("match", "easy", "easy", "--workers", 2, process_group=0)
    wait_for(lambda: len(psutil.Process(runner.pid).children()) >= children)
    os.killpg(runner.pid, signal.SIGINT)
    assert "Traceback" not in runner.ends(130) and "Warning" not in runner.text


@posix_only
def test_ctrl_c_does_not_wait_for_an_entry_to_load(cabo):
    slow = write("slow.py", "import time; time.sleep(9999)")
    runner = cabo.start("tournament", "run", slow, "easy", "--load-seconds", 9999)
    wait_for(lambda: bots_of(runner.pid))
    runner.send_signal(signal.SIGINT)
    assert "Left out" not in runner.ends(130)


def test_a_script_in_a_folder_cannot_pass_for_a_built_in(cabo):
    write("club/Hard.py", CALLER)
    assert set(run(cabo, "club", "easy", "--deals", 1)) == {"Hard (club)", "easy"}
