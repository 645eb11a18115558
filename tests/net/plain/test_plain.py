"""Whole games in lines of text."""

import re
from pathlib import Path

import pytest

from cabo import Record
from harness import LOOPBACK, SAMPLES, moves_in, write

CALL_AT_ONCE = "1 2\ncabo\ndraw\ndiscard\n" * 150  # No more than a pipe holds on Windows.


@pytest.mark.parametrize(("language", "words"), [("en", "win"), ("fr", "gagne"), ("vi", "thắng")])
def test_a_game_is_played_through_pipes(cabo, language, words):
    flags = ("--plain", "--lang", language, "--seed", 1, "--record", "game.json")
    said = cabo("play", "--name", "[/]\x1b[2J", *flags, typed=CALL_AT_ONCE).stdout
    assert words in said.splitlines()[-1] and "\x1b" not in said
    assert Record.read("game.json").replay().over


def test_name_and_language_are_remembered_and_a_left_game_goes_on(cabo):
    left = cabo("play", "--name", "Bảo", "--lang", "fr", "--seed", 1, typed="1 2\nhint\ndraw\n")
    assert "cabo play --resume" in left.stderr
    drawn = re.search(r"Vous avez pioché : \d+", left.stdout)[0]
    said = cabo("play", "--resume").stdout
    assert drawn in said and "Bảo" in said


def test_nonsense_is_asked_again(cabo):
    typed = "look 1 9\n\xff\n1 1 2 3 4\n1 2\ntake\n5\nquit\n"
    said = cabo("play", "--seed", 1, "--record", "game.json", typed=typed).stdout
    assert said.count("is not one of the choices") == 3 and "more than this move needs" in said
    assert [move for seat, move in moves_in("game.json") if seat == 0] == ["look 0 1"]


def test_a_record_is_never_overwritten(cabo):
    write("game.json", "precious")
    assert "game-1.json" in cabo("play", "--record", "game.json").stderr
    assert Path("game-1.json").read_text() == "precious"


def test_the_lesson(cabo):
    moves = "1 2;d;e 1;d;peek 3;d;spy 2;d;swap 4 b2;take 2 3;cabo;".replace(";", "\n")
    assert "called with 6, and nobody is lower" in cabo("learn", typed=moves).stdout


def test_two_people_finish_a_game_through_host_and_join(cabo):
    host = cabo.start("host", *LOOPBACK, "--seats", 2, "--name", "Ana", "--open", "--pace", 0)
    host.type("pause\ngo\n" + CALL_AT_ONCE)
    guest = cabo("join", host.said("Address:"), "--name", "Ana", "--lang", "fr", typed=CALL_AT_ONCE)
    assert "Ana 2" in host.ends() and "gagne" in guest.stdout.splitlines()[-1]


def test_a_replay_shows_one_seats_knowledge_and_its_mistakes(cabo):
    record = SAMPLES / "record-1.json"
    said = cabo("replay", record, "--seat", "bảo").stdout
    assert said.count("Only you see") < len(re.findall("looks at|to peek|to spy", said))
    assert "Better:" in cabo("replay", record, "--coach").stdout


def test_each_player_at_one_keyboard_sees_their_two_cards(cabo):
    said = cabo("play", "--name", "A", "--name", "B", "--name", "C", typed="1 2\n" * 3).stdout
    steps = re.findall("Pass the keyboard|Only you see", said)
    assert steps[:6] == ["Pass the keyboard", "Only you see"] * 3
