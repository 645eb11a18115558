"""What the table shows, and what it must not."""

import unicodedata

import pytest
from rich.cells import cell_len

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
