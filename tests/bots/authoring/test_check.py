"""The commands of a bot's author."""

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
