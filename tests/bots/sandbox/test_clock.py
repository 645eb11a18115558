"""What time counts against a bot. The clock is fed made-up readings, and then real bots."""

import os
import signal
import sys
import threading

import pytest

from cabo import Game
from cabo_bots.builtin import built_in
from cabo_bots.entry import find_bot
from cabo_bots.player import Player
from cabo_bots.referee import Stopwatch, play_game
from cabo_bots.sandbox.clock import HELD_SECONDS, Clock, TimeSpent
from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.meter import Usage
from harness import CALLER, SCRIPTS, bots_of, let_pass, need, write

needs_own_core = pytest.mark.skipif(
    sys.platform != "linux" and "PYTEST_XDIST_WORKER" in os.environ,
    reason="outside Linux, waiting counts only while a core is idle",
)


def moves_until_fault(moves, times_games=True):
    """Each move is a list of readings. Returns how many were allowed, and the fault."""
    clock = Clock(Limits(), times_games, TimeSpent())
    for number, readings in enumerate(moves):
        for usage in (Usage(), *readings):
            if fault := clock.count(usage, 3 + 2 * number, 2):
                return number, fault.what
    return len(moves), None


def waits(seconds):
    return [Usage(waiting=0.5)] * int(2 * seconds)


def test_over_a_game_waiting_costs_as_much_as_thinking():
    assert moves_until_fault([[Usage(cpu=1)]] * 100) == (100, None)
    assert moves_until_fault([waits(1)] * 100) == (100, None)
    allowed, what = moves_until_fault([waits(4)] * 100)
    assert allowed == 3 and "waiting counts as much as thinking" in what
    assert moves_until_fault([[Usage(cpu=1), *waits(1)]] * 100)[0] == 10


def test_one_long_wait_is_allowed_and_at_a_table_of_people_any_number():
    assert moves_until_fault([waits(9.5), *[[Usage(cpu=1)]] * 50]) == (51, None)
    assert moves_until_fault([waits(9.5)] * 50, times_games=False) == (50, None)
    assert "10 s on the clock" in moves_until_fault([waits(10.5)], times_games=False)[1]


def test_time_in_which_a_bot_was_held_is_free_but_not_for_ever():
    held = [Usage(held=1)] * int(HELD_SECONDS)
    assert moves_until_fault([held + waits(9)]) == (1, None)
    assert "on the clock" in moves_until_fault([held * 2])[1]


def test_each_game_has_its_own_allowance():
    clock = Clock(Limits(), True, spent := TimeSpent())
    for began in (2, 4, 6):
        assert not any(clock.count(each, began + 1, began) for each in [Usage(), *waits(9)])
    assert (spent.seconds, spent.slowest_game) == (27, (9, 11))


def fault_of(path, limits):
    with Player(find_bot(str(path)), limits, seed=0) as player:
        bots = [player, built_in("easy", 0)]
        return play_game(Game(2, seed=1), bots, [Stopwatch()] * 2).faults.get(0)


@pytest.fixture
def short_waits(monkeypatch):
    """With 0.1 s a move, an answer may then take 1 s on the clock."""
    monkeypatch.setattr("cabo_bots.sandbox.limits.MIN_WALL_SECONDS", 0)


@needs_own_core
def test_a_sleeper_forfeits_on_time():
    fault = fault_of(SCRIPTS / "faulty" / "sleeps.py", Limits(move_seconds=0.1))
    assert fault.kind == "time" and "over a game" in fault.what


@pytest.mark.parametrize("seconds", [0.02, 0.15])
def test_children_that_nobody_waits_for_are_charged(seconds):
    need(sys.platform == "linux", "Linux")
    source = f"""
        import os, signal, time
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        def act(view):
            for _ in range(int(2 / {seconds})):
                done, doing = os.pipe()
                if not os.fork():
                    while time.process_time() < {seconds}:
                        pass
                    os._exit(0)
                os.close(doing)
                os.read(done, 1)
                os.close(done)
            return "nonsense"
    """
    assert "0.5 s of CPU time" in fault_of(write("parent.py", source), Limits(0.5)).what


def test_a_bot_that_the_machine_does_not_let_run_pays_nothing(short_waits):
    need(sys.platform == "linux", "Linux")
    view = Game(2).view(0)
    with Player(find_bot(str(write("bot.py", CALLER))), Limits(move_seconds=0.1), 0) as player:
        player.on_game_start(view)
        [bot] = bots_of(os.getpid())
        bot.send_signal(signal.SIGSTOP)
        threading.Thread(target=lambda: (let_pass(1.5), bot.send_signal(signal.SIGCONT))).start()
        assert player.act(view) in view.options and player.spent.slowest_game[0] < 1


@needs_own_core
def test_the_check_shows_the_time_that_counts(cabo):
    waits_once = "import time\nwait = [1]\ndef on_game_start(view): wait and time.sleep(wait.pop())"
    said = cabo("bot", "check", write("once.py", waits_once + CALLER)).stdout
    counted, limit = said.split("thinking and waiting: ")[1].split(" s in its slowest game, ")
    assert float(counted) > 0.1 and limit.startswith("against a limit of")


def test_a_limit_on_the_game_replaces_the_allowance_even_at_a_table_of_people():
    for times_games in (True, False):
        clock = Clock(Limits(game_seconds=2.2), times_games, TimeSpent())
        moves = (
            [clock.count(each, 3 + 2 * n, 2) for each in (Usage(), Usage(cpu=0.5))]
            for n in range(5)
        )
        *allowed, (_, fault) = moves
        assert not any(map(any, allowed)) and "more than 2.2 s over a game" in fault.what
