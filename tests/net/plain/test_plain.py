"""Whole games in lines of text."""

import re
from pathlib import Path

import pytest

from cabo import Game, Record
from cabo.deck import stacked
from cabo_net.plain.typed import read_move
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.preferences import Preferences
from cabo_net.words.catalogues import CODES
from cabo_net.words.game import as_typed, move_words
from cabo_net.words.language import Language
from harness import LOOPBACK, SAMPLES, moves_in, wait_for, write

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
    moves = "1 2;d;e 1;d;peek 3;d;spy 2;d;swap 4 b2;Take the 3;2 3;cabo;".replace(";", "\n")
    said = cabo("learn", typed=moves).stdout
    assert "called with 6, and nobody is lower" in said and "arrows" not in said
    shown = "\n".join(re.findall("Type: (.*)", said))
    assert "called with 6" in cabo("learn", typed=shown).stdout


def test_two_people_finish_a_game_through_host_and_join(cabo):
    host = cabo.start("host", *LOOPBACK, "--seats", 2, "--name", "Ana", "--open", "--pace", 0)
    host.type("pause\ngo\n" + CALL_AT_ONCE)
    guest = cabo("join", host.said("Address:"), "--name", "Ana", "--lang", "fr", typed=CALL_AT_ONCE)
    assert "Ana 2" in host.ends() and "gagne" in guest.stdout.splitlines()[-1]


def test_a_guest_is_told_when_the_game_goes_on(cabo):
    host = cabo.start("host", *LOOPBACK, "--seats", 2, "--name", "Ana", "--open", "--pace", 0)
    guest = cabo.start("join", host.said("Address:"), "--name", "Bao")
    guest.said("Pick two")
    host.type("pause\n")
    guest.said("The host has paused")
    host.type("go\n")
    assert guest.said("The game goes on.") == "Your turn."


def test_a_replay_shows_one_seats_knowledge_and_its_mistakes(cabo):
    record = SAMPLES / "record-1.json"
    said = cabo("replay", record, "--seat", "bảo").stdout
    assert said.count("Only you see") < len(re.findall("looks at|to peek|to spy", said))
    assert "Better:" in cabo("replay", record, "--coach").stdout


def test_each_player_at_one_keyboard_sees_their_two_cards(cabo):
    said = cabo("play", "--name", "A", "--name", "B", "--name", "C", typed="1 2\n" * 3).stdout
    steps = re.findall("Pass the keyboard|Only you see", said)
    assert steps[:6] == ["Pass the keyboard", "Only you see"] * 3


@pytest.mark.parametrize("language", CODES)
def test_it_accepts_what_it_offers(language):
    say, game, names = Language(language), Game(3, seed=4), ["Ana", "Bảo", "Cam"]
    for _ in range(120):
        view = game.view(game.to_move)
        for number, button in enumerate(Choice(view).buttons(), 1):
            for line in (say(button.label), f"{number} {say(button.label)}".upper(), str(number)):
                choice, move, problem = read_move(Choice(view), line, names, say)
                assert (move or choice.verb, problem) == (button.action, ""), line
        for option in view.options:
            for line in (say(move_words(option, names)), as_typed(option)):
                assert read_move(Choice(view), line, names, say)[1] == option, line
        game.play(view.seat, view.options[-1 - (view.phase == "turn")])


def test_the_menu_in_plain_text(cabo):
    typed = (
        "play against\nhard\n2\n1 2\nscores\nmenu\nleave\nyes\nHistory and replays\nback\nquit\n"
    )
    said = cabo("--plain", typed=typed).stdout
    assert "hard 2 0" in said and "Go on with the game" in said and "No game has been" in said


def play_to_the_end(*tables):
    """Until each shows its result."""
    answers = {"Press Enter.": "", "Pick two": "1 2", "Your turn.": "draw", "last turn": "draw"}
    answers |= {"You drew": "discard"}
    playing = list(tables)

    def answer():
        for table in playing:
            said = table.read()
            if "Replay with the coach" in said:
                playing.remove(table)
            elif line := next((a + "\r" for q, a in answers.items() if q in said), None):
                table.shown = b""
                table.type(line.encode())
        return not playing

    wait_for(answer, 120)


@pytest.mark.slow
def test_an_evening_in_plain_text(cabo, terminal):
    rules = write("short.toml", "max_rounds = 1")
    host = terminal("host", "--plain", *LOOPBACK, "--code", "K7Q", "--rules", rules, "--pace", 0)
    address = re.search(r"Address: (\S+)", host.sees("Type start"))[1]
    bot = cabo.start("join", address, "--code", "K7Q", "--bot", "medium")
    guest = terminal("join", address, "--plain", "--code", "typo", env={"CABO_HOME": "guest"})
    for question, answer in (("Name", b"Bao\r"), ("Wrong code", b"k7q\r")):
        guest.sees(question)
        guest.type(answer)
    wait_for(lambda: re.search("At the table: .*, .* and", host.read()))
    host.type(b"start\r")
    play_to_the_end(host, guest)
    guest.type(b"Replay with the coach\r")
    guest.sees("Better:")
    host.type(b"1\r")
    host.sees("Games won:")
    host.type(b"start\r")
    guest.sees("Pick two")
    assert "under way" in cabo.refuses("join", address, "--code", "K7Q", "--name", "Late")
    assert Preferences.load().name != "Late"
    guest.type(b"1 2\r")
    play_to_the_end(host, guest)
    host.type(b"leave\r")
    assert (host.status(), guest.status()) == (0, 0) and bot.ends().count(" win") == 2


def test_a_replay_shows_each_drawn_card_to_whoever_may_see_it(cabo):
    game = Game(2, decks=[stacked(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 13)])
    for move in ("look 0 1", "look 0 1", "draw", "replace 0", "draw", "replace 0"):
        game.play(game.to_move, move)
    Record.of(game, ["Ana", "Bao"]).write("game.json")
    for eyes, cards in (((), ["0", "13"]), (("--seat", 1), ["13"])):
        assert re.findall(r"In hand: (\d+)", cabo("replay", "game.json", *eyes).stdout) == cards
