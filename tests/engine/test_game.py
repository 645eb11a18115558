"""The Python interface, and the rules that no file in cases/ shows."""

import copy
from collections import Counter

import pytest

import cabo
from cabo import Event


def stacked(*top):
    return [*top, *(Counter(cabo.DECK) - Counter(top)).elements()]


def started(*top, rules="standard", moves=()):
    game = cabo.Game(2, rules, decks=[stacked(*top)], seed=0)
    for move in ("look 0 1", "look 0 1", *moves):
        game.play(game.to_move, move)
    return game


def test_1_3_players_look_in_any_order_and_once():
    game = cabo.Game(3, decks=[stacked(1, 2, 3, 4)], starter=1)
    game.play(0, "look 3 1")
    assert game.view(0).events == (Event(0, "look 3 1", (4, 2)),)
    assert game.view(1).events == (Event(0, "look 3 1", ()),)
    assert (game.to_move, game.view(0).options) == (1, ())
    with pytest.raises(cabo.IllegalMove, match="looked already"):
        game.play(0, "look 0 2")
    game.play(1, "look 0 1")
    assert game.to_move == 2
    game.play(2, "look 0 1")
    assert (game.to_move, game.view(1).phase) == (1, "turn")


def test_3_4_the_penalty_card_is_seen_by_nobody():
    game = started(1, 2, 3, 4, 5, 5, 5, 5, 6, 7, 13, moves=["draw", "replace 0 1 2"])
    assert (game.view(0).drawn, game.view(1).drawn, game.view(0).penalty_due) == (7, None, True)
    game.play(0, "left")
    view = game.view(0)
    assert (view.phase, view.drawn, view.penalty_due, view.deck_size) == ("place", None, False, 41)


def test_3_4_an_empty_deck_gives_no_penalty_card():
    game = started(1, 2, 3, 4, moves=[*["draw", "discard"] * 42, "draw", "replace 0 1 2"])
    assert not game.view(0).penalty_due
    game.play(0, "left")
    assert len(game.view(0).events[-1].rows[0]) == 5


def test_4_3_a_face_up_card_stays_so_in_its_new_row():
    game = started(1, 2, 3, 4, 5, 5, 5, 5, 6, 11, moves=["take 0", "draw", "swap 3 0 0"])
    assert game.view(None).rows == ((None,) * 4, (None, None, None, 6))
    assert game.view(None).face_up[1] == (False, False, False, True)


def test_5_1_a_round_ends_after_200_turns_unless_somebody_called():
    assert len(started(moves=["take 0"] * 199).scores) == 0
    assert len(started(moves=["take 0"] * 200).scores) == 1
    assert len(started(moves=[*["take 0"] * 199, "cabo"]).scores) == 0


def test_5_4_a_fifth_card_spoils_a_kamikaze():
    game = started(12, 12, 13, 13, 1, 1, 1, 1, 0, moves=["take 0 2", "left", "cabo"])
    game.play(0, "draw")
    game.play(0, "discard")
    assert game.scores == [[50, 0]]


def test_events_run_from_the_last_own_move_across_the_end_of_a_round():
    game = started(1, 2, 3, 4, 5, 5, 5, 5, 6, 9, moves=["cabo", "draw", "spy 0 2"])
    end = Event(None, "round-end", (), ((1, 2, 3, 4), (5, 5, 5, 5)), (0, 20), caller=0)
    assert game.view(1).events == (Event(1, "spy 0 2", (9, 3)), end)
    assert game.view(0).events == (
        Event(0, "cabo", ()),
        Event(1, "draw", ()),
        Event(1, "spy 0 2", (9,)),
        end,
    )


def test_what_players_do_never_changes_a_later_deck():
    short = started(moves=["cabo", "take 0"])
    long = started(moves=["draw", "discard", "cabo", "take 1"])
    assert short.history()[1][1][0] == long.history()[1][1][0]
    assert cabo.Game(2).history() != cabo.Game(2).history()


def test_shuffling_puts_every_value_anywhere_equally_often():
    decks = [cabo.Game(2, seed=seed).history()[1][0][0] for seed in range(4000)]
    for place in (0, 25, 51):
        counts = Counter(deck[place] for deck in decks)
        expected = {value: len(decks) * cabo.DECK.count(value) / 52 for value in range(14)}
        assert sum((counts[v] - e) ** 2 / e for v, e in expected.items()) < 35  # p = 0.001


def test_nothing_done_to_a_view_or_a_result_reaches_the_game():
    game = started(moves=["cabo", "take 0"])
    view = game.view(0)
    assert hash(view) == hash(copy.deepcopy(view))  # Only immutable values can be hashed.
    with pytest.raises(AttributeError):
        view.rules.score_limit = 1
    game.totals.clear()
    game.scores[0].clear()
    assert game.view(0) == view


@pytest.mark.parametrize(
    ("seat", "move", "reason"),
    [
        (0, "fold", "is not a move"),
        (0, None, "not NoneType"),
        (0, ["draw"], "not list"),
        (0, "take ²", "is not a move"),
        (0, "take " + "9" * 5000, "is not a move"),
        (0, "take 4", "slots 0 to 3"),
        (0, "take 1 1", "twice"),
        (0, "discard", "its moves are draw"),
        (1, "draw", "turn of seat 0"),
        (-2, "draw", "seats 0 to 1"),
        (None, "draw", "seats 0 to 1"),
    ],
)
def test_a_refusal_gives_the_reason(seat, move, reason):
    with pytest.raises(cabo.IllegalMove, match=reason):
        started().play(seat, move)


def test_moves_are_kept_in_plain_notation():
    assert started(moves=["  TAKE 01 "]).view(1).events[-1].move == "take 1"


@pytest.mark.parametrize(
    "arguments",
    [{"players": 1}, {"players": 7}, {"starter": 2}, {"rules": "poker"}, {"decks": [[1] * 52]}],
)
def test_a_game_that_cannot_be_is_refused(arguments):
    with pytest.raises(ValueError):
        cabo.Game(**{"players": 2} | arguments)


@pytest.mark.parametrize(
    ("guess", "reason"),
    [
        ({"deck": [13, 13, 13]}, "more cards of value 13"),
        ({"rows": [[9, None, None, None], [None] * 4]}, "the view shows 1"),
        ({"rows": [[None]]}, "shape"),
        ({"drawn": 3}, "Nobody holds"),
    ],
)
def test_a_guess_must_agree_with_the_view(guess, reason):
    with pytest.raises(cabo.CaboError, match=reason):
        cabo.Game.from_view(started(1, 2).view(0), **guess)
