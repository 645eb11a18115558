"""The simulator's rules must be the engine's, move by move."""

import random

import pytest

from cabo import Game, Rules
from cabo.deck import stacked
from cabo.rules import MAX_PLAYERS, MAX_TURNS
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import flatten, read_move
from cabo_bots.sim.game import add_scores, make_move, round_is_over, score_round
from reckless import reckless

HOUSE = Rules(True, "cards", "exactly", "at-least", 90, 7, 3, 20)
LATER = Rules(
    lowest_scores_zero=True,
    caller_loses_ties=True,
    reset_times="never",
    max_rounds=3,
    score_limit=60,
)


def truth(game):
    """The engine's round as a flat one, with every card's value."""
    flat, (rows, hand) = flatten(game.view(game.to_move)), game.open_cards()
    for seat, row in enumerate(rows):
        for slot, value in enumerate(row):
            flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
    assert hand is None or flat[f.HAND] & f.VALUE == hand
    return flat


def facts(flat):
    rows = [flat[f.place(s, 0) : f.place(s, flat[f.SIZES + s])] for s in range(flat[f.PLAYERS])]
    known = f.VALUE | f.FACE_UP | sum(map(f.seen_bit, range(flat[f.PLAYERS])))
    pile = flat[f.PILE : f.PILE + flat[f.PILE_SIZE]]
    return flat[: f.PILE], pile, [[card & known for card in row] for row in rows]


def play_round_on_both(game, act):
    number = game.round
    while game.view(None).phase == "look":
        game.play(game.to_move, "look 0 1")
    flat = truth(game)
    while True:
        seat, deck = game.to_move, game._round.deck.copy()
        move = act(game.view(seat))
        game.play(seat, move)
        while game.view(None).phase == "place":
            game.play(seat, "right")
        make_move(flat, deck := [*deck, *[None] * (52 - len(deck))], seat, read_move(move))
        is_over = move != "draw" and round_is_over(flat, (seat + 1) % game.players)
        assert is_over == (len(game.scores) == number)
        if is_over:
            break
        assert facts(flat) == facts(truth(game))
        assert sorted(deck[: flat[f.DECK_SIZE]]) == sorted(game._round.deck)
    score_round(flat, scores := [0] * game.players)
    assert scores == game.scores[-1]
    assert add_scores(flat, scores) == game.over
    assert flat[f.TOTALS :][: game.players] == game.totals
    assert flat[f.RESET_USED :][: game.players] == list(game.view(None).reset_used)


@pytest.mark.parametrize("players", range(2, MAX_PLAYERS + 1))
@pytest.mark.parametrize("rules", ["standard", "second-chance", "first-edition", HOUSE, LATER])
def test_the_flat_game_is_the_engines(players, rules):
    for seed in range(6):
        game, rng, wild = Game(players, rules, seed), random.Random(seed), reckless(seed)

        def act(view, rng=rng, wild=wild):
            return "cabo" if "cabo" in view.options and rng.random() < 0.05 else wild(view)

        while not game.over:
            play_round_on_both(game, act)


def test_a_stalled_round_and_a_kamikaze_end_alike():
    stalled = Game(2, decks=[stacked(12, 13, 13, 12, 1, 2, 3, 4, 5)])
    play_round_on_both(stalled.copy(), lambda view: "cabo" if view.caller is None else "take 0")
    play_round_on_both(stalled, lambda view: "take 0")
    assert len(stalled.history()[1][0][1]) == 2 + MAX_TURNS
