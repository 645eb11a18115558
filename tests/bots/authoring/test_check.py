"""The commands of a bot's author."""

import json
from pathlib import Path

import pytest

from any_rules import any_rules
from cabo import Game, Record
from cabo.rules import PRESETS
from cabo_bots.authoring.check import check
from cabo_bots.builtin import BUILT_INS, built_in
from cabo_bots.child.script import load
from harness import CALLER, KITCHEN_TABLE, write


def test_a_new_bot_passes_and_is_never_overwritten(cabo):
    cabo("bot", "new", "mine.py")
    assert "Time per move" in cabo("bot", "check", "mine.py").stdout
    assert "exists already" in cabo.refuses("bot", "new", "mine.py")


def test_the_built_ins_are_listed(cabo):
    assert [line.split()[0] for line in cabo("bot", "list").stdout.splitlines()] == list(BUILT_INS)


def test_sound_bots_pass():
    assert check("kitchen", load(KITCHEN_TABLE)).fault is None
    assert check("hard", built_in("hard", 0)).fault is None


@pytest.mark.parametrize(
    "blind_spot",
    [
        "not view.discards",
        "len(row) == 1",
        "len(row) > 9",
        "view.penalty_due",
        "view.caller is not None",
        "view.deck_size == 0",
        "len(view.rows) == 5 and view.rules.name == 'second-chance'",
        "view.drawn == 7 and all(view.face_up[view.seat])",
    ],
)
def test_the_check_reaches_each_awkward_position(blind_spot):
    source = f"""\
        def act(view):
            row = view.rows[view.seat]
            assert not ({blind_spot})
            return view.options[0]
    """
    verdict = check("blind", load(write("blind.py", source)))
    assert "AssertionError at blind.py, line 3" in verdict.fault.what
    assert verdict.record.replay().view(verdict.view.seat) == verdict.view


def test_a_fault_shows_the_view_the_move_the_legal_moves_and_a_record(cabo):
    write("greedy.py", CALLER.replace('"cabo" if', '"take 4" if'))
    said = cabo("bot", "check", "greedy.py", status=1).stdout
    for words in ("returned 'take 4'", "has slots 0 to 3", "Legal moves: draw", "seat 0: ["):
        assert words in said
    assert "cabo replay greedy-failure.json" in said
    assert "greedy forfeits" in cabo("replay", "greedy-failure.json").stdout
    assert Record.read(Path("greedy-failure.json")).forfeit.seat == 1


def test_breakpoint_works_in_process(cabo):
    write("curious.py", "answer = 42\nbreakpoint()\nanswer += 1" + CALLER)
    said = cabo("bot", "check", "curious.py", "--in-process", typed="p answer * 2\nc\n").stdout
    assert "84" in said and "passed" in said


def test_the_c_locale_is_harmless(cabo):
    write("été.py", "print('sẵn sàng')" + CALLER)
    plain_c = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    assert "passed" in cabo("bot", "check", "été.py", env=plain_c).stdout


def test_a_view_prints_readably():
    game = Game(2, decks=[sorted(Game(2).history()[1][0][0])])
    game.play(0, "look 0 3")
    assert "seat 0: [0 ? ? 1], total 0" in str(game.view(0))


@pytest.mark.parametrize("rules", [PRESETS["first-edition"], *map(any_rules, range(2))])
def test_a_sound_bot_passes_under_any_rules(rules):
    verdict = check("easy", built_in("easy", 0), under=rules)
    assert not verdict.fault and verdict.games == 50


def test_a_bot_that_takes_a_reshuffle_for_a_rounds_end_fails_only_under_such_rules(cabo):
    source = """
        def act(view):
            [sum(event.scores) for event in view.events if event.seat is None]
            return view.options[0]
    """
    cabo("bot", "check", write("mine.py", source))
    said = cabo("bot", "check", "mine.py", "--rules", "first-edition", status=1).stdout
    assert "first-edition rules" in said and "TypeError" in said


def verdict_of(cabo, *words, status):
    return json.loads(cabo("bot", "check", *words, "--json", status=status).stdout)


def test_an_autograder_chooses_the_seats_and_the_games(cabo):
    write("five.py", CALLER.replace("    return", "    assert len(view.rows) < 6\n    return"))
    passed = verdict_of(cabo, "five.py", "--seats", 3, "--games", 4, status=0)
    assert (passed["passed"], passed["seats"], passed["games"]) == (True, [3], 4)
    failed = verdict_of(cabo, "five.py", status=1)
    assert (failed["passed"], failed["fault"]) == (False, "crash") and "6 players" in failed[
        "message"
    ]
    assert [path.name for path in Path().iterdir()] == ["five.py"]


@pytest.mark.parametrize("flags", [(), ("--in-process",)])
def test_json_is_all_that_is_printed_and_no_file_is_left(cabo, flags):
    write("loud.py", "print('hello'); open('notes', 'w').close()" + CALLER)
    assert verdict_of(cabo, "loud.py", "--games", 1, *flags, status=0)["passed"]
    write("loud.py", "def")
    assert verdict_of(cabo, "loud.py", *flags, status=1)["passed"] is False
    assert [path.name for path in Path().iterdir()] == ["loud.py"]


def test_a_folder_without_a_bot_fails_but_a_missing_file_has_no_verdict(cabo):
    write("essay/notes.txt", "No time.")
    for work in ("essay", "essay/notes.txt"):
        assert verdict_of(cabo, work, status=1)["passed"] is False
    for words in (["absent.py"], ["easy", "--rules", "absent.toml"]):
        done = cabo("bot", "check", *words, "--json", status=2)
        assert not done.stdout and "no verdict" in done.stderr


def test_a_machine_without_the_bots_language_gives_no_verdict(cabo):
    write("java/bot.toml", 'command = ["java", "Bot"]')
    done = cabo("bot", "check", "java", "--json", status=2, env={"PATH": "nowhere"})
    assert not done.stdout and "lacks java" in done.stderr


def test_the_limit_on_a_game_can_be_set(cabo):
    write(
        "slow.py", "import time" + CALLER.replace("    return", "    time.sleep(0.3)\n    return")
    )
    failed = verdict_of(cabo, "slow.py", "--game-seconds", 0.5, status=1)
    assert "more than 0.5 s over a game" in failed["message"]
