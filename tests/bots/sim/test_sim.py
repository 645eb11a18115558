"""The simulator's rules must be the engine's, move by move."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from any_rules import any_rules
from cabo import DECK, Game, Rules
from cabo.deck import stacked
from cabo.rules import MAX_PLAYERS, MAX_TURNS
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.conversion import flatten, read_move, write_move
from reckless import reckless

HOUSE = Rules(True, "cards", "exactly", "at-least", 90, 7, 3, 20)


def truth(game):
    """The engine's game as a flat one, with every card's value."""
    known, (rows, hand) = flatten(game.view(game.to_move or 0)), game.open_cards()
    flat = known + [1] * (g.GAME_SIZE - len(known))
    for seat, row in enumerate(rows):
        for slot, value in enumerate(row):
            flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
    if hand is not None:
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | hand
    flat[g.DECK : g.DECK + flat[f.DECK_SIZE]] = game._round.deck
    return flat


def facts(flat):
    rows = [flat[f.place(s, 0) : f.place(s, flat[f.SIZES + s])] for s in range(flat[f.PLAYERS])]
    known = f.VALUE | f.FACE_UP | sum(map(f.seen_bit, range(flat[f.PLAYERS])))
    pile, deck = flat[f.PILE :][: flat[f.PILE_SIZE]], flat[g.DECK :][: flat[f.DECK_SIZE]]
    return flat[: f.PILE], pile, sorted(deck), [[card & known for card in row] for row in rows]


def play_round_on_both(game, act):
    number, flat = game.round, truth(game)
    while flat[f.PHASE] != f.OVER:
        assert facts(flat) == facts(truth(game)) and len(game.scores) < number
        flat[g.DECK : g.DECK + flat[f.DECK_SIZE]] = game._round.deck  # Each reshuffles its own way.
        seat, move = game.to_move, act(game.view(game.to_move))
        assert read_move(write_move(read_move(move))) == read_move(move)
        game.play(seat, move)
        g.make_move(flat, seat, read_move(move))
    assert g.next_round(flat) == game.over
    assert flat[g.SCORES :][: game.players] == game.scores[number - 1]
    if game.over:
        assert facts(flat) == facts(truth(game))
        assert g.winners(flat) == (sum(1 << seat for seat in game.winners), len(game.winners))
    else:
        assert flat[: f.PILE] == truth(game)[: f.PILE]
        assert sorted(flat[g.DECK :][: g.CARDS]) == sorted(DECK)


def play_on_both(players, rules, seed):
    game = Game(players, rules, seed, starter=seed % players)
    rng, wild = random.Random(seed), reckless(seed)

    def act(view):
        return "cabo" if "cabo" in view.options and rng.random() < 0.05 else wild(view)

    while not game.over:
        play_round_on_both(game, act)


@pytest.mark.parametrize("players", range(2, MAX_PLAYERS + 1))
@pytest.mark.parametrize("rules", ["standard", "second-chance", "first-edition", HOUSE])
def test_the_flat_game_is_the_engines(players, rules):
    for seed in range(6):
        play_on_both(players, rules, seed)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(2, MAX_PLAYERS), st.integers(0, 1 << 32))
def test_so_it_is_under_any_rules(players, seed):
    play_on_both(players, any_rules(seed), seed)


def test_a_stalled_round_and_a_kamikaze_end_alike():
    stalled = Game(2, decks=[stacked(12, 13, 13, 12, 1, 2, 3, 4, 5)])
    for seat in (0, 1):
        stalled.play(seat, "look 0 1")
    play_round_on_both(stalled.copy(), lambda view: "cabo" if view.caller is None else "take 0")
    play_round_on_both(stalled, lambda view: "take 0")
    assert len(stalled.history()[1][0][1]) == 2 + MAX_TURNS


def test_equal_totals_and_scores_share_the_win():
    game = Game(
        2,
        Rules(max_rounds=1, call_penalty=0, caller_loses_ties=True),
        decks=[stacked(*[1, 2, 3, 4] * 2, 9, 9)],
    )
    moves = iter(["look 0 1", "look 0 1", "cabo", "draw", "discard"])
    play_round_on_both(game, lambda _view: next(moves))
    assert game.winners == [0, 1]


def test_a_shuffle_puts_any_card_anywhere():
    flat, counts = [1] * g.GAME_SIZE, [[0] * 4 for _ in range(4)]
    flat[f.DECK_SIZE] = 4
    for _ in range(4000):
        flat[g.DECK : g.DECK + 4] = range(4)
        g.shuffle(flat)
        for place in range(4):
            counts[place][flat[g.DECK + place]] += 1
    assert all(900 < count < 1100 for row in counts for count in row)
