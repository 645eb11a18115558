"""What a browser is sent, and what its taps do. No sockets."""

import copy

import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import Image

from any_rules import any_rules
from cabo import Game, Record, Rules
from cabo.rules import PRESETS
from cabo_net.menus.table import menu_of
from cabo_net.phone.pages import page_of
from cabo_net.phone.requests import Pick, Press
from cabo_net.phone.viewer import RESULT_SECONDS, PhoneViewer
from cabo_net.words.catalogues import CODES
from cabo_net.words.language import ENGLISH, Language
from cabo_net.words.link import qr_lines
from net.screens.driver import Puppet, driving
from net.screens.test_showing import MOVES


class Hand(Puppet):
    """A phone at a puppet's table. News reaches it at once."""

    def seat(self):
        self.news.put(None)
        self.phone = PhoneViewer(self, pace=0)
        return self.phone

    def tell(self, state):
        self.phone.hear(state)

    @property
    def page(self):
        self.phone.play_out(0)
        return copy.deepcopy(page_of(self.phone, ENGLISH))

    def press(self, action):
        self.phone.tap(Press(self.page["question"], action), 0)


def pages(mine, theirs, drawn, rules):
    hand = Hand((*mine, 6, *theirs, 6, 13, 7, drawn[0], 9, 11, drawn[1], 10), rules=rules)
    secret, lasting = [], []
    for move in MOVES:
        hand.play(move)
        if hand.page["situation"] == "secret":
            secret.append(hand.page)
            hand.press("go-on")
        (lasting if hand.game.view(0).drawn is None else secret).append(hand.page)
    return secret, lasting


@pytest.mark.parametrize("rules", [*PRESETS, *map(any_rules, range(5))])
def test_no_page_holds_a_card_that_the_player_may_not_see_now(rules):
    """Two games differ in every card that stays face down. Their pages must not differ."""
    secret, lasting = pages((1, 2, 3), (4, 5, 8), (0, 12), rules)
    other_secret, other_lasting = pages((5, 4, 8), (2, 1, 3), (12, 0), rules)
    assert lasting == other_lasting and "You spy on Bảo. (Bảo: slot" in str(lasting[-1]["log"])
    assert secret[0]["picture"]["rows"][0] == [(1, 1), (2, 1), (None, 0), (None, 0)]
    assert other_secret[0]["prompt"] == "Only you see: 5 and 4."


def test_a_tap_that_is_repeated_or_late_makes_no_second_move():
    hand = Hand((1, 2, 3, 4, 5, 5, 9, 9, 0, 6, 6))
    question = hand.page["question"]
    for slot in (0, 0, 1, 1, 2):
        hand.phone.tap(Pick(question, (0, slot)), 0)
    assert hand.step == 1 and hand.game.view(0).rows[0] == (1, 2, None, None)
    hand.play("look 0 1")
    hand.press("go-on")
    question = hand.page["question"]
    for action in ("draw", "draw", "discard", "cabo"):
        hand.phone.tap(Press(question, action), 0)
        assert hand.page["picture"]["hand"] == (6, 1)
    assert hand.step == 3


def test_a_hint_is_worked_out_once_for_each_move():
    hand = Hand((10, 8, 3, 4, 5, 5, 9, 9, 13, 0), assist=True)
    hand.play("look 0 1", "look 0 1")
    hand.press("go-on")
    hand.press("hint")
    first = hand.phone.advice
    hand.press("hint")
    assert hand.phone.advice is first and hand.phone.is_advice_new
    hand.press("draw")
    hand.press("hint")
    assert (first.move, hand.phone.advice.move.split()[0]) == ("draw", "replace")


def test_a_miss_and_a_swap_say_where_each_card_went():
    hand = Hand((1, 2, 3, 4, 5, 5, 9, 9, 0, 11))
    hand.play("look 0 1", "look 0 1")
    hand.press("go-on")
    hand.play("take 0 1")
    assert hand.page["picture"]["marks"] == [[0, 0, "missed"], [0, 1, "missed"]]
    hand.play("left")
    assert hand.page["picture"]["flights"] == [("hand", (0, 0))]
    assert hand.page["picture"]["shifts"][0] == ((0, 0), (0, 1))
    hand.play("draw", "swap 3 0 4")
    assert hand.page["picture"]["flights"][:2] == [((1, 3), (0, 4)), ((0, 4), (1, 3))]


def lost_call(rules):
    hand = Hand((9, 9, 8, 8, 1, 1, 2, 2, 5, 6), rules=rules)
    hand.play("look 0 1", "look 0 1")
    hand.page, hand.press("go-on")
    hand.play("cabo", "draw", "discard")
    return hand


def test_the_end_of_a_round_is_told_whole():
    news = lost_call("first-edition").page["news"]
    assert "You called with 34" in news and "The lowest row scores 0: Bảo" in news


def test_somebody_who_is_still_at_the_last_round_hears_who_won_and_of_new_rules():
    hand = lost_call(Rules(max_rounds=1))
    assert hand.page["situation"] == "round-over"
    view = Game(2, "first-edition").view(0)
    hand.tell(
        replace(hand.phone.latest_state, game=2, step=0, number=0, view=view, rules=view.rules)
    )
    log = hand.page["log"]
    assert log[-4:-2] == ["Bảo wins!", "The next game has begun."] and "Unlike the" in log[-2]


def test_the_first_look_of_a_game_names_rules_that_are_new():
    for last, is_new in (("standard", False), ("first-edition", True)):
        hand = Hand(())
        hand.phone._reviewed = Record.of(Game(2, last), ["Ana", "Bao"])
        assert ("Now under standard rules." in hand.page["guide"]) == is_new


@pytest.mark.parametrize("address", ["10.0.0.2:7520", "192.168.178.200:65535"])
def test_the_code_fits_a_terminal_and_reads_as_the_link(address):
    link = f"http://{address}/{'aZ-_' * 5}09"
    lines = qr_lines(link)
    assert len(lines) <= 19 and len(lines[0]) <= 38
    assert read_code(lines) == link


def read_code(lines):
    lit = [[sign in half for sign in line] for line in lines for half in ("█▀", "█▄")]
    picture = Image.new("L", (len(lit[0]), len(lit)))
    picture.putdata([255 * each for row in lit for each in row])
    picture = picture.resize((picture.width * 6, picture.height * 6), Image.Resampling.NEAREST)
    return zxingcpp.read_barcode(picture).text


@pytest.mark.parametrize("language", CODES)
async def test_the_lobby_shows_the_code_the_link_and_the_warning_at_80x24(hosting, language):
    async with driving(hosting, language=language) as driver:
        await driver.sees("▀")
        first = hosting.link()
        assert read_code(driver.lines) == first and "HTTP" in driver.text
        assert first in driver.text
        await driver.choose("renew-link")
        await driver.sees(hosting.link())
        assert read_code(driver.lines) == hosting.link() != first
        await driver.choose("phones")
        await driver.choose("yes")
        await driver.until(lambda: "▀" not in driver.text)


def test_a_lap_is_shown_at_the_usual_pace_and_a_long_backlog_in_a_hurry():
    def seconds_to_show(turns):
        hand, now = Hand([0]), 0.0
        hand.phone._pace = 1.0
        hand.play("look 0 1", "look 0 1")
        hand.press("go-on")
        hand.play(*["draw", "discard"] * turns)
        while wait := hand.phone.play_out(now):
            now += wait + 1e-6
        assert hand.phone.playback.moment.state.step == hand.step
        return now

    assert seconds_to_show(6) / 6 > 1.2 > 0.6 > (seconds_to_show(40) - seconds_to_show(8)) / 32


def test_the_player_is_spoken_to_and_told_their_choices():
    hand = Hand((1, 2, 3, 4, 5, 5, 9, 9, 4, 6, 11))
    hand.play("look 0 1", "look 0 1")
    hand.press("go-on")
    assert hand.page["prompt"] == "Your turn. Draw, take the 4, or call Cabo."
    hand.play("draw", "discard", "draw", "swap 0 0 1")
    assert hand.page["news"] == "Bảo swaps a card with you!"
    assert hand.page["told"].endswith("(Bảo: slot 1; you: slot 2)")
    assert not any("Ana" in line for line in hand.page["log"])


@pytest.mark.parametrize("language", CODES)
async def test_a_full_lobby_fits_80x24_with_its_code(hosting, language):
    for _ in range(6):
        hosting.do("add-bot", "medium")
    hosting.do("change-rules", "first-edition")
    async with driving(hosting, language=language) as driver:
        await driver.sees("6. medium 6")
        labels = map(Language(language), menu_of(hosting).values())
        assert read_code(driver.lines) == hosting.link() and "HTTP" in driver.text
        assert all(label in driver.text for label in labels)


def test_a_spectators_page_goes_on_to_the_lobby_by_itself():
    hand = lost_call(Rules(max_rounds=1))
    hand.phone.play_out(0)
    last = replace(hand.phone.latest_state, goes_on=True)
    watcher = Hand([0]).seat()
    watcher.hear(replace(last, seat=None, view=hand.game.view(None)))
    assert watcher.play_out(0) == RESULT_SECONDS and watcher.stage == "result"
    watcher.play_out(RESULT_SECONDS)
    assert watcher.stage == "between-games"
