"""Playouts, and the bot that searches with them."""

import random
import runpy

import numpy as np
import pytest

from any_rules import any_rules
from cabo import CaboError, Game, IllegalMove
from cabo.deck import stacked
from cabo_bots import built_in, search
from cabo_bots.builtin import playout_policy as policy
from cabo_bots.sim.conversion import flatten, write_move
from harness import ROOT, write
from reckless import reckless

SEARCHER = ROOT / "bots/examples/searcher.py"


def game_after(top, *moves):
    game = Game(2, decks=[stacked(*top)])
    for move in ("look 0 1", "look 0 1", *moves):
        game.play(game.to_move, move)
    return game


def test_a_last_move_scores_as_the_engine_does_and_every_move_meets_the_same_guesses():
    view = game_after([1, 2, 3, 4, 13, 13, 7, 8, 9, 0], "cabo", "draw").view(1)
    scores = search.playouts(view, ["discard", "replace 0", "replace 0 1"], 3000, seed=1)
    assert scores.shape == (3, 3000, 2)
    assert (scores[0, :, 1] - scores[1, :, 1])[scores[0, :, 1] > 0].tolist().count(13) > 2900
    assert (scores[1, :, 1] - scores[2, :, 1] == 13).all()
    # Its own unseen cards can be any but the two 13s, a 9 and a 0.
    assert scores[2, :, 1].max() == 24 and scores[2, :, 1].min() == 1
    assert scores[2, :, 1].mean() == pytest.approx(2 * (338 - 35) / 48, abs=0.3)


@pytest.mark.parametrize("seed", range(10))
def test_any_position_under_any_rules_is_played_out(seed):
    players = 2 + seed % 5
    game, act, tracker = Game(players, any_rules(seed), seed), reckless(seed), search.Tracker()
    while not game.over:
        view, rounds = game.view(game.to_move), len(game.scores)
        move = act(view)
        scores = search.playouts(
            view, [move, *view.options], 3, tracker=None if view.seat else tracker
        )
        assert (
            scores.shape == (1 + len(view.options), 3, players)
            and 0 <= scores.min() <= scores.max() < 400
        )
        twin = Game.from_view(view, seed).view(view.seat)
        assert np.array_equal(*(search.playouts(each, [move], 2, seed) for each in (view, twin)))
        game.copy().play(view.seat, write_move(policy.choose(flatten(view), policy.TUNED, True)))
        game.play(view.seat, move)
        if view.caller is not None and len(game.scores) > rounds and move == "discard":
            for seat, row in enumerate(view.rows):
                if None not in row and seat != view.caller and not view.rules.lowest_scores_zero:
                    assert set(scores[0, :, seat]) == {game.scores[-1][seat]}


def test_a_seed_or_the_random_module_fixes_the_guesses():
    view = game_after([]).view(0)

    def scores(seed, module_seed):
        random.seed(module_seed)
        return search.playouts(view, view.options, 20, seed).tolist()

    assert scores(1, 1) == scores(1, 2) != scores(2, 1)
    assert scores(None, 1) == scores(None, 1) != scores(None, 2)


def test_a_tracker_reads_the_other_row_from_its_play():
    game, tracker = (
        Game(2, decks=[stacked(9, 9, 9, 9, 5, 4, 6, 6, 13, 8, 0, 8, 0)]),
        search.Tracker(),
    )
    turns = ("draw", "discard", "draw", "replace 0", "draw", "discard", "draw", "replace 1")
    for move in ("look 0 1", "look 0 1", *turns):
        if game.to_move == 0:
            tracker.follow(game.view(0))
        game.play(game.to_move, move)
    read, unread = (search.playouts(game.view(0), ["cabo"], 3000, 1, t) for t in (tracker, None))
    assert read[0, :, 1].mean() < unread[0, :, 1].mean() - 1


def test_bad_arguments_are_named():
    game = game_after([])
    view = game.view(0)
    with pytest.raises(IllegalMove, match="slots 0 to 3"):
        search.playouts(view, ["take 7"], 1)
    for arguments, words in [
        ((game.view(1), ["draw"], 1), "whose move"),
        ((view, "draw", 1), "a list of moves"),
        ((view, ["draw"], 0), "1 or more"),
    ]:
        with pytest.raises(CaboError, match=words):
            search.playouts(*arguments)
    assert search.playouts(view, [], 2).shape == (0, 2, 2)


@pytest.mark.slow
def test_the_example_beats_medium():
    random.seed(1)
    acts, wins = [runpy.run_path(str(SEARCHER))["act"], built_in("medium").act], 0
    for seed in range(8):
        game = Game(2, seed=seed)
        while not game.over:
            game.play(game.to_move, acts[game.to_move](game.view(game.to_move)))
        wins += game.winners == [0]
    assert wins >= 6


NEVER_COMPILES = """
from cabo_bots import search

assert not search.play_guesses.stats.cache_misses, "it compiled"

def act(view):
    return view.options[search.playouts(view, view.options, 5)[:, :, view.seat].sum(1).argmin()]
"""


@pytest.mark.slow
def test_a_confined_bot_never_compiles_and_repeats_itself(cabo, tmp_path, monkeypatch):
    run = ("tournament", "run", write("mine.py", NEVER_COMPILES), "easy", "--deals", 2, "--seed", 1)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    first, second = (cabo.json(*run, "--workers", 1, "--out", out) for out in "ab")
    assert first["results_hash"] == second["results_hash"]
    assert [row["forfeits"] for row in first["standings"]] == [0, 0]
