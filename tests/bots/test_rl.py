import hashlib
import runpy
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from cabo import Game, IllegalMove
from cabo_bots import rl

EXAMPLE = Path(__file__).parents[2] / "bots" / "examples" / "policy_bot.py"


def random_views(players, seed, moves):
    game, rng = Game(players, seed=seed), np.random.default_rng(seed)
    for _ in range(moves):
        if game.over:
            return
        view = game.view(game.to_move)
        yield game, view
        game.play(view.seat, rl.move_for(view, rng.choice(np.flatnonzero(rl.action_mask(view)))))


# PettingZoo remarks on dictionary observations in every environment but its own card games.
@pytest.mark.filterwarnings("ignore:Observation:UserWarning")
@pytest.mark.parametrize(("players", "rules"), [(2, "standard"), (5, "second-chance")])
def test_pettingzoo_accepts_the_environment(players, rules):
    api_test(rl.env(players, rules), num_cycles=200)
    seed_test(lambda: rl.env(players, rules), num_cycles=100)


def test_the_mask_allows_every_listed_move_and_only_legal_ones():
    for game, view in random_views(3, 1, 120):
        moves = {rl.move_for(view, action) for action in np.flatnonzero(rl.action_mask(view))}
        for move in moves:
            game.copy().play(view.seat, move)
        if max(map(len, view.rows)) <= rl.SLOTS:
            assert moves >= set(view.options)


def test_an_observation_keeps_the_secrets():
    for _, view in random_views(3, 2, 40):
        twin = Game.from_view(view, seed=1).view(view.seat)
        assert np.array_equal(rl.observe(view)["observation"], rl.observe(twin)["observation"])


@pytest.mark.parametrize("action", [-1, len(rl.ACTIONS), rl.ACTIONS.index("draw"), None])
def test_a_masked_action_is_refused(action):
    env = rl.env()
    env.reset(seed=1)
    with pytest.raises(IllegalMove):
        env.step(action)


def test_the_winner_is_rewarded():
    env, earned = rl.env(3, render_mode="ansi"), {}
    env.reset(seed=1)
    rng = np.random.default_rng(1)
    for agent in env.agent_iter():
        seen, earned[agent], over, _, _ = env.last()
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    [winner] = env.unwrapped.game.winners
    assert earned == {f"player_{seat}": 1 if seat == winner else -0.5 for seat in range(3)}
    assert "spectator" in env.render()


@pytest.mark.parametrize("players", [2, 4])
def test_the_example_plays_a_whole_game(players):
    act, game = runpy.run_path(str(EXAMPLE))["act"], Game(players, seed=1)
    while not game.over:
        game.play(game.to_move, act(game.view(game.to_move)))
    assert game.winners


def test_the_actions_keep_their_numbers_however_many_seats_there_are():
    digest = hashlib.sha256("\n".join(rl.ACTIONS).encode()).hexdigest()
    assert (len(rl.ACTIONS), digest[:16]) == (631, "8ac3ff5eda2a04e9")
    assert rl.actions(2) == rl.ACTIONS == rl.actions(8)[: len(rl.ACTIONS)]
    assert "swap 7 7 7" in rl.actions(8)
