"""Finding out why a bot lost, and tuning it."""

import runpy
import shlex
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from cabo import CaboError, Game, Record
from cabo_bots import built_in
from cabo_bots.entry import find_bot
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments import evaluate
from cabo_tournaments.store.folder import Tournament
from harness import CALLER, KITCHEN_TABLE, SCRIPTS, write

TALKER = """
import os
CALL_AT = 2
print("loaded")
def on_game_end(view): print("over")
def act(view):
    move = "cabo" if "cabo" in view.options and view.turns >= CALL_AT else view.options[0]
    if view.phase != "look":
        print(view.round, view.turns, end=" ")
        os.write(1, move.encode())
    return move
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    call = request.get("params", {}).get("CALL", None) or globals().get("call")
    options = request.get("view", {}).get("options") or [None]
    move = call if call in options else options[0]
    if move == "cabo":
        print("calling", move, file=sys.stderr, flush=True)
    print(json.dumps({"move": move}), flush=True)
"""


@pytest.mark.slow
def test_a_match_keeps_its_games_and_ends_with_the_way_to_a_loss(cabo):
    said = cabo("match", write("talker.py", TALKER), "hard", "--seed", 1).stdout
    words = shlex.split(
        said.splitlines()[-1].partition(": cabo ")[2], posix=sys.platform != "win32"
    )
    replay = cabo(*words).stdout.splitlines()
    assert "hard wins!" in replay and "  talker | over" in replay
    called = next(n for n, line in enumerate(replay) if "talker calls Cabo" in line)
    assert replay[called + 1].startswith("  talker | ") and replay[called + 1].endswith(" cabo")
    games = int(said.split(" games")[0].split()[-1])
    assert (
        games < 50 and f"Verified: {games} games" in cabo("tournament", "verify", words[1]).stdout
    )


def test_every_print_belongs_to_its_move_in_any_language_and_after_a_new_process(cabo):
    failing = TALKER.replace("    return move", "    assert view.round < 3\n    return move")
    write("program/bot.toml", 'command = "python main.py"')
    write("program/main.py", PROGRAM)
    bots = (write("talker.py", failing), "program:CALL=cabo")
    assert cabo.json("match", *bots, "--all", "--deals", 3, "--out", "out")["games"] == 6
    checked = 0
    with Tournament(Path("out")).store() as store:
        for printed in (*store.prints(0), *store.prints(1)):
            [game] = store.games(number=printed.game)
            moves = [move for each in game.record.rounds for move in each.moves]
            for number, text in printed.by_move.items():
                if 0 < number <= len(moves):
                    seat, move = moves[number - 1]
                    assert game.seats[seat].bot == printed.bot and text.strip().endswith(move)
                    checked += 1
    assert (
        checked > 20
        and "--- Game 2, before the first move\nloaded"
        in cabo("tournament", "log", "out", "talker").stdout
    )


@pytest.mark.slow
def test_debug_stops_at_that_move_alone_and_shows_then_and_now(cabo):
    cabo("match", write("mine.py", TALKER), "hard", "--deals", 1, "--out", "out")
    moves = (
        Record.from_json(cabo("tournament", "games", "out").stdout.splitlines()[0]).rounds[0].moves
    )
    number = moves.index((0, "draw")) + 1
    write("mine.py", TALKER.replace("    return move", "    breakpoint()\n    return move"))
    where = ("out", "--game", 1, "--move")
    said = cabo("bot", "debug", "mine.py:CALL_AT=0", *where, number, typed="p 6 * 7\nc\n").stdout
    assert said.count("(Pdb) 42") == 1 and "Then: draw" in said and said.endswith("Now:  cabo\n")
    assert "is hard's" in cabo.refuses("bot", "debug", "mine.py", *where, 2)
    assert "moves 1 to" in cabo.refuses("bot", "debug", "mine.py", *where, 9999)
    assert "nobody forfeited" in cabo("bot", "debug", "mine.py", *where[:-1], status=2).stderr
    assert f"\n{number}. mine draws" in cabo("replay", *where, number).stdout


@pytest.mark.parametrize("others", [["easy"], ["easy", "medium"]])
def test_debug_goes_to_the_forfeit_by_itself(cabo, others):
    write("mine.py", "def act(view):\n    assert view.phase == 'look'\n    return 'look 0 1'")
    cabo(
        "tournament",
        "run",
        "mine.py",
        *others,
        "--seats",
        len(others) + 1,
        "--deals",
        1,
        "--out",
        "out",
    )
    said = cabo("bot", "debug", write("mine.py", CALLER), "out", "--game", 1).stdout
    assert "Then: it forfeited" in said and said.endswith("Now:  cabo\n")


def test_a_review_names_the_habit_and_a_move_that_shows_it(cabo):
    cabo("match", write("hasty.py", CALLER), "hard", "--deals", 3, "--out", "out")
    said = cabo("tournament", "review", "out", "hasty.py").stdout.splitlines()
    assert said[3].startswith("calls too early")
    replay = cabo(*shlex.split(said[-2].partition(": cabo ")[2])).stdout
    assert f"\n{said[3].split()[-1]}. hasty calls Cabo" in replay


TUNABLE = """
import dataclasses, cabo
RATE, ON, NAME, STEPS = 0.5, True, "a", (1, 2)
@dataclasses.dataclass
class Mine(cabo.Bot):
    depth: int = 1
    def act(self, view): pass
    def on_game_start(self, view): print(repr((RATE, ON, NAME, STEPS, self.depth)))
"""


def test_a_parameter_takes_the_type_of_what_it_replaces():
    entry = find_bot(f"{write('a.py', TUNABLE)}:RATE=2, ON=no,NAME=3:x,STEPS=4,5,depth=7")
    with Player(entry, Limits(), 0) as player:
        player.on_game_start(Game(2).view(0))
    assert str(player.log) == "(2.0, False, '3:x', (4, 5), 7)\n"


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("a.py:RAET=1", "Did you mean RATE"),
        ("a.py:depth=1.5", "type int"),
        ("a.py:cabo=1", "no parameter"),
        ("hard:X=1", "no parameters"),
        ("a.py:ON", "Write parameters"),
    ],
)
def test_a_wrong_parameter_stops_the_command(cabo, bot, words):
    write("a.py", TUNABLE)
    assert words in cabo.refuses("tournament", "run", bot, "easy", "medium")


def test_each_variant_is_an_entrant_of_its_own(cabo):
    write("t.py", TALKER)
    rows = cabo.json(
        "tournament", "run", "t.py:CALL_AT=0", "t.py:CALL_AT=999", "--deals", 1, "--out", "out"
    )["standings"]
    assert {row["bot"]: row["calls"] > 0 for row in rows} == {
        "t:CALL_AT=0": True,
        "t:CALL_AT=999": False,
    }
    assert "--- Game 1" in cabo("tournament", "log", "out", "t.py:CALL_AT=0").stdout


@pytest.mark.slow
def test_evaluate_gives_the_same_in_this_process_and_in_a_script_without_a_guard():
    act = runpy.run_path(str(KITCHEN_TABLE))["act"]
    here = evaluate(act, "hard", deals=10, seats=3, seed=1)
    assert here.games == 30 and 0 <= here.low <= here.rate == here.wins / 30 < here.high < 0.5
    shutil.copy(KITCHEN_TABLE, "mine.py")
    script = (
        "from cabo_tournaments import *\nprint(tuple(evaluate('mine.py', 'hard', 10, 3, seed=1)))"
    )
    assert subprocess.check_output(
        [sys.executable, write("tune.py", script)], text=True
    ).strip() == str(tuple(here))
    assert evaluate(built_in("hard", 0), act, deals=10).low > 0.5


def test_evaluate_says_what_is_wrong():
    for wrong, words in (
        ({"deals": 0}, "deals"),
        ({"rules": "strd"}, "standard"),
        ({"opponent": 3}, "not 3"),
        ({"workers": -1}, "1 or more"),
    ):
        with pytest.raises(CaboError, match=words):
            evaluate(**{"bot": "easy", "opponent": "easy"} | wrong)
    with pytest.raises(CaboError, match="Did you mean expert"):
        built_in("expret", 0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert evaluate(SCRIPTS / "faulty" / "forgets_return.py", built_in("easy", 0), 1).wins == 0
    assert "2 seats were forfeited" in str(caught[0].message)
