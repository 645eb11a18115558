"""Section 8 of the rules, where the cases leave off."""

import json

import msgspec
import pytest

from cabo import CaboError, Game, Record, Rules
from cabo.deck import stacked
from cabo.rules import changed, rules_from
from cabo.scoring import score_round

RESHUFFLING = Rules(empty_deck="reshuffle")


def drawn_out(seed, rules=RESHUFFLING, turns=43):
    game = Game(2, rules, seed, [stacked()])
    for move in ("look 0 1", "look 0 1", *("draw", "discard") * turns):
        game.play(game.to_move, move)
    return game


@pytest.mark.parametrize(
    ("sums", "caller", "ties_lose", "scores"),
    [
        ((3, 3, 9), None, False, (0, 0, 9)),
        ((3, 3, 9), 0, False, (0, 3, 9)),
        ((3, 3, 9), 0, True, (13, 0, 9)),
        ((3, 3, 9), 2, False, (0, 0, 19)),
        ((2, 3, 9), 0, True, (0, 3, 9)),
    ],
)
def test_8_3_and_8_6_together(sums, caller, ties_lose, scores):
    rules = Rules(lowest_scores_zero=True, caller_loses_ties=ties_lose)
    assert score_round([[each] for each in sums], caller, rules) == (scores, None)
    assert score_round([[12, 12, 13, 13], [0]], caller and 1, rules) == ((0, 50), 0)


def test_8_4_the_order_comes_from_the_seed_and_not_from_the_cards():
    """The same deal and the same moves show the same cards, and tell nothing of the new deck."""
    games = [drawn_out(seed) for seed in (1, 1, 2, None, None)]
    assert len({game.view(0) for game in games}) == 1
    assert len({game.reshuffles(1) for game in games}) == 4
    assert [(e.seat, e.move) for e in games[0].view(1).events[-2:]] == [
        (0, "discard"),
        (None, "reshuffle"),
    ]
    first, second = drawn_out(1, turns=86).reshuffles(1)
    assert first != second and len(first) == len(second) == 43


def test_8_4_a_round_ends_if_only_the_top_discard_is_left():
    game = Game(2, RESHUFFLING, 0, [stacked(0, 1, 2, 3, 0, 1, 2, 3)])
    while not game.scores:
        view = game.view(game.to_move)
        row = game.open_cards()[0][view.seat]
        unlike = next(slot for slot, card in enumerate(row) if card != row[0])
        game.play(view.seat, f"replace 0 {unlike}" if view.phase == "drawn" else view.options[0])
    assert sum(map(len, game.view(0).events[-1].rows)) == 51 and not game.reshuffles(1)


def test_8_4_a_record_keeps_the_order_and_a_wrong_one_is_refused():
    game = drawn_out(None, turns=50)
    stored = json.loads(Record.of(game, "AB").to_json())
    assert stored["format"] == 2 and Record.from_json(json.dumps(stored)).replay().view(
        0
    ) == game.view(0)
    (true,) = stored["rounds"][0]["reshuffles"]
    for wrong, why in (
        ([], "lists 0 reshuffles"),
        ([true] * 2, "lists 2"),
        ([true[1:]], "must hold"),
    ):
        stored["rounds"][0]["reshuffles"] = wrong
        with pytest.raises(CaboError, match=why):
            Record.from_json(json.dumps(stored)).replay()


def test_8_5_a_game_without_an_end_is_refused():
    endless = {"preset": "second-chance", "reset_times": "always"}
    with pytest.raises(CaboError, match="set max_rounds"):
        rules_from(endless)
    assert rules_from(endless | {"max_rounds": 5}).max_rounds == 5


def test_every_setting_is_written_so_that_a_bot_in_any_language_can_read_it():
    assert msgspec.to_builtins(Game(2).view(0))["rules"] == msgspec.structs.asdict(Rules())


def test_a_round_is_written_with_its_moves_even_if_there_are_none():
    assert set(json.loads(Record.of(Game(2), "AB").to_json())["rounds"][0]) == {"deck", "moves"}


def test_the_reset_follows_the_limit_unless_it_was_set_apart():
    assert changed(Rules(), "score_limit", "200").reset_to == 100
    apart = changed(Rules(), "reset_to", 30)
    assert [changed(apart, "score_limit", limit).reset_to for limit in (200, 30)] == [30, 15]
