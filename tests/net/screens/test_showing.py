"""What the table shows, and what it must not."""

import re
import unicodedata

import pytest
from rich.cells import cell_len

from cabo import Game, Record
from cabo.deck import stacked
from cabo_net.screens.board import Board, TableArea
from cabo_net.screens.layout import Picture, lay_out
from cabo_net.viewer.scene import Face, Scene
from net.screens.driver import Puppet, driving

MOVES = ("look 0 1", "look 0 1", "draw", "peek 2", "draw", "replace 3", "draw", "spy 1 0", "draw")
MOVES += ("swap 1 0 0", "draw", "replace 3", "draw", "spy 0 1")


async def screens(mine, theirs, drawn, assist=False):
    """After each move: the screen, and once more after a key if it showed a secret."""
    puppet = Puppet((*mine, 6, *theirs, 6, 13, 7, drawn[0], 9, 11, drawn[1], 10), assist=assist)
    secret, lasting = [], []
    async with driving(puppet.viewer, size=(80, 50)) as driver:
        for move in MOVES:
            puppet.play(move)
            await driver.settles(puppet)
            view = puppet.game.view(0)
            if puppet.viewer.playback.waiting:
                secret.append(driver.text)
                await driver.press("x")
            (lasting if view.drawn is None else secret).append(driver.text)
        for key in ("s", "escape", "escape"):
            await driver.press(key)
            lasting.append(driver.text)
    return secret, lasting


async def test_no_screen_or_log_holds_a_card_that_the_player_may_not_see_now():
    """Two games differ in every card that stays face down. Their screens must not differ."""
    secret, lasting = await screens((1, 2, 3), (4, 5, 8), (0, 12))
    other_secret, other_lasting = await screens((5, 4, 8), (2, 1, 3), (12, 0))
    assert lasting == other_lasting and "Ana discards the 9 to spy" in lasting[-4]
    assert "Only you see: 1 and 2." in secret[0] and "Only you see: 5 and 4." in other_secret[0]


async def test_assist_keeps_known_cards_visible_and_no_others():
    _, lasting = await screens((1, 2, 3), (4, 5, 8), (0, 12), assist=True)
    shown = [value for value in range(14) if f"({value})" in lasting[-4]]
    assert shown == [1, 2, 3, 4, 12]


async def test_moves_wait_for_the_pace_and_a_round_waits_for_a_key():
    puppet = Puppet((1, 2, 3, 4, 5, 5, 9, 9, 0))
    puppet.play("look 0 1", "look 0 1", "cabo", "take 0 1", "look 0 1")
    async with driving(puppet.viewer, pace=9999) as driver:
        await driver.sees("Only you see")
        await driver.press("enter")
        assert "calls Cabo" in driver.text and "takes the discard" not in driver.text
        await driver.press(*"+" * 5)
        await driver.sees("Ana called with 10, and nobody is lower")
        await driver.press("right", "x")
        assert "Round 1" in driver.lines[0] and "░" not in driver.text
        await driver.press("enter")
        await driver.sees("Round 2 is dealt")


def test_five_rows_of_ten_fit_and_names_stay_aligned():
    names = ["[/]", "Bảo Ngọc", unicodedata.normalize("NFD", "Bảo Ngọc"), "小明" * 12, "x" * 24]
    scene = Scene(1, ((Face(12, True),) * 10,) * 5, (0,) * 5, hand=Face(None))
    layout = lay_out(Picture(scene, names, 0), 80, 18)
    assert len(layout.lines) == 18 and max(cell_len(line.plain) for line in layout.lines) <= 80
    assert {layout.boxes[seat, 9][0] for seat in range(5)} == {74}
    bigger = lay_out(Picture(scene, names, 0), 160, 50)
    assert bigger.boxes[0, 0][2] > layout.boxes[0, 0][2]


async def test_a_very_long_row_stays_reachable_through_resizes():
    puppet = Puppet((0, 1, 2, 3), names=tuple("ABCDE"))
    puppet.play(*["look 0 1"] * 5)
    for _ in range(4):
        puppet.play("draw", "replace 0 1 2", "right", "right", *["take 0"] * 4)
    async with driving(puppet.viewer) as driver:
        await driver.next_decision()
        await driver.press("t", "left")
        for size in ((20, 5), (1, 1), (200, 60), (80, 24)):
            await driver.pilot.resize_terminal(*size)
        await driver.sees("▸12◂")
        await driver.press("enter", "enter")
        assert puppet.game.view(0).events[0].move == "take 11"


@pytest.mark.parametrize("ascii_only", [False, True])
async def test_marks_and_the_cursor_need_neither_colour_nor_unicode(ascii_only, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    puppet = Puppet(())
    async with driving(puppet.viewer, ascii_only=ascii_only) as driver:
        await driver.next_decision()
        seen = [driver.text]
        for key in ("right", "enter", "enter", "enter"):
            await driver.press(key)
            seen.append(driver.text)
    assert len(set(seen)) == 5 and "".join(seen).isascii() == ascii_only


async def test_a_secret_outlasts_an_early_key_and_reads_from_the_left():
    puppet = Puppet((5, 1, 11, 2))
    async with driving(puppet.viewer, reading=9999) as driver:
        await driver.make("look 2 0")
        await driver.press("enter", "enter", "x")
        await driver.sees("Only you see: 5 and 11.")


async def test_a_hint_marks_its_cards_and_is_whole_at_a_table_of_six():
    puppet = Puppet(
        (11, 11, 1, 2, *[3, 4, 5, 6] * 4, 7, 7, 8, 8, 13, 0), tuple("ABCDEF"), assist=True
    )
    puppet.play(*["look 0 1"] * 6, "draw")
    async with driving(puppet.viewer) as driver:
        await driver.next_decision()
        await driver.press("h")
        said = " ".join(driver.text.split())
        assert "Exchange slots 1 and 2. Each of" in said, driver.text
        assert "Next best" in said or "About as good" in said
        assert driver.text.count("★") == 3


def swap_with_the_top_row(name, clock=None):
    """A table of six, at which the hint is to swap Ana's 13 for the 0 of the next player."""
    rows = (13, 2, 1, 2, 8, 4, 5, 6, *[3, 4, 5, 6] * 3, 7, 7, 8, 8)
    names = ("Ana", *(f"{name} {letter}" for letter in "BCDEF"))
    puppet = Puppet((*rows, 10, 0, 9, 9, 9, 9, 11), names, assist=True, clock=clock)
    puppet.play(*["look 0 1"] * 6, "draw", "discard", "take 0", *["draw", "discard"] * 4, "draw")
    return puppet


@pytest.mark.parametrize(("name", "lines"), [("Bảo", 3), ("Marie-Antoinette", 4)])
async def test_a_long_hint_leaves_every_row_in_view(name, lines):
    puppet = swap_with_the_top_row(name)
    async with driving(puppet.viewer, language="fr") as driver:
        await driver.settles(puppet)
        await driver.press("h")
        await driver.sees("Troquer la case 1")
        assert driver.table.query_one(TableArea).log_lines.size.height == lines
        assert driver.text.count("★") == 3 and driver.text.count("total 0") == 6, driver.text
        await driver.make("swap 0 1 0")
        await driver.sees("CABO · Manche 1")
        await driver.sees("q Quitter")


async def test_a_long_hint_leaves_the_clock_in_view():
    puppet = swap_with_the_top_row("Marie-Antoinette", clock=600)
    async with driving(puppet.viewer, language="fr") as driver:
        await driver.settles(puppet)
        await driver.press("h")
        await driver.sees("Troquer la case 1")
        assert re.search(r"\d\d\d s", driver.lines[0]) and driver.text.count("total 0") == 6


async def test_a_large_terminal_has_the_scores_and_the_log_beside_larger_cards():
    puppet = Puppet((1, 2, 3, 4, 5, 5, 9, 9, 0))
    puppet.play("look 0 1", "look 0 1", "cabo", "take 0 1")
    async with driving(puppet.viewer, size=(120, 35)) as driver:
        await driver.next_decision()
        beside = "\n".join(line[80:] for line in driver.lines)
        assert re.search(r"Bảo +18 +18", beside) and "Ana called with 10" in beside
        assert driver.table.query_one(Board).drawn.boxes[0, 0][2] == (12, 9)
        await driver.pilot.resize_terminal(80, 24)
        await driver.until(lambda: "What happened" not in driver.text)


async def test_the_review_opens_at_each_costly_move():
    game = Game(2, decks=[stacked(0, 1, 5, 6, 4, 4, 7, 8, 12, 13, 6, 10)])
    for move in ("look 0 1", "look 0 1", "draw", "replace 0", "draw", "discard", "cabo"):
        game.play(game.to_move, move)
    async with driving(lambda front: front.coach(Record.of(game, ["Ana", "Bao"]), 0)) as driver:
        await driver.sees("costly move 1 of")
        shown = [driver.text]
        for _ in range(2):
            await driver.press("c")
            await driver.until(lambda: driver.text != shown[-1])
            shown.append(driver.text)
        blunder = next(text for text in shown if "move 4 cost" in text)
        assert all(each in blunder for each in ("(0)", "(1)", "★", "Better:"))
