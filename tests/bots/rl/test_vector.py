"""The vector environment, held to the engine through its records."""

import random

import numpy as np
import pytest
from gymnasium.vector import VectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from any_rules import any_rules
from cabo import CaboError, Game, IllegalMove, Record
from cabo_bots import built_in, rl
from cabo_bots.builtin import flat_forgetful
from cabo_bots.builtin.forgetful import Forgetful, Habits
from cabo_bots.rl import common
from cabo_bots.rl.encoding import observation_width, write_observation
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import flatten, write_move
from cabo_bots.sim.game import GAME_SIZE
from reckless import reckless

TABLES = [(2, "standard"), (3, "second-chance"), (2, "first-edition"), (6, "first-edition")]
TABLES += [(2 + seed % 5, any_rules(seed)) for seed in range(10)]
CALL = rl.ACTIONS.index("cabo")


def any_actions(seen, rng):
    """Draws are favoured and calls are rare, so that decks run out and powers are used."""
    odds = rng.random(seen["action_mask"].shape) * seen["action_mask"]
    odds[:, CALL] *= 0.9
    odds[:, CALL - 1] *= 2
    return odds.argmax(axis=1)


@pytest.mark.parametrize(("players", "rules"), TABLES)
@pytest.mark.parametrize(("opponent", "reward"), [(None, "game"), ("easy", "round")])
def test_every_step_is_the_engines(players, rules, opponent, reward):
    envs, rng = rl.vector_env(2, players, rules, opponent, reward), np.random.default_rng(1)
    seen, info = envs.reset(seed=1)
    steps, games = [], 0
    while games < 2:
        actions = any_actions(seen, rng)
        steps.append(({key: each[1] for key, each in seen.items()}, info["seat"][1], actions[1]))
        seen, own, ended, cut_short, info = envs.step(actions)
        steps[-1] += (own[1], info["rewards"][1])
        assert not cut_short.any()
        if ended[1]:
            game = check_against(envs.record(1), steps, opponent, reward)
            last = rl.observe(game.view(int(info["seat"][1])))
            assert game.over and all(np.array_equal(seen[key][1], last[key]) for key in last)
            seen, own, ended, _, info = envs.step(any_actions(seen, rng))
            assert own[1] == 0 and not ended[1] and envs.record(1).replay().round == 1
            steps, games = [], games + 1


def check_against(record, steps, opponent, reward):
    """Replay a record, in which each of the agent's moves must match one of the steps."""
    moves = [move for played in record.rounds for move in played.moves]
    totals, paid, steps = None, None, iter(steps)
    for game, (mover, move) in zip(Record.from_json(record.to_json()).steps(), [*moves, (0, None)]):
        if mover and opponent:
            continue
        if paid:
            expected = common.rewards(game, totals, reward)
            assert (paid[1], list(paid[2])) == (expected[paid[0]], expected)
        if move:
            seen, seat, action, *rewards = next(steps)
            view, totals, paid = game.view(mover), game.totals, (mover, *rewards)
            assert all(np.array_equal(seen[key], each) for key, each in rl.observe(view).items())
            assert (seat, rl.move_for(view, action)) == (mover, move)
    assert next(steps, None) is None
    return game


@pytest.mark.parametrize("players", [2, 5])
def test_shuffling_the_hidden_cards_changes_no_observation(players):
    game, act, checked = Game(players, seed=1), reckless(1), 0
    while not game.scores:
        for seat in range(players):
            view, seen = game.view(seat), []
            for seed in range(2):
                flat, (rows, hand) = flatten(view), Game.from_view(view, seed).open_cards()
                for owner, row in enumerate(rows):
                    for slot, value in enumerate(row):
                        flat[f.place(owner, slot)] = flat[f.place(owner, slot)] & ~f.VALUE | value
                if hand is not None:
                    flat[f.HAND] = flat[f.HAND] & ~f.VALUE | hand
                write_observation(flat, seat, out := np.zeros(observation_width(players), "f4"))
                assert np.array_equal(out, rl.observe(view)["observation"])
                seen.append(flat)
            checked += seen[0] != seen[1]
        game.play(game.to_move, act(game.view(game.to_move)))
    assert checked > 20


@pytest.mark.parametrize("opponent", [None, "medium", "random", "hard", "expert"])
def test_it_is_a_gymnasium_vector_env_that_repeats_itself(opponent):
    def run(seed):
        envs, rng = (
            rl.vector_env(2, rules={"max_rounds": 1}, opponent=opponent),
            np.random.default_rng(0),
        )
        assert isinstance(envs, VectorEnv)
        assert envs.single_observation_space == rl.env().observation_space("player_0")
        counted = DictInfoToList(RecordEpisodeStatistics(envs))
        (seen, _), kept, returns = counted.reset(seed=seed), [], []
        while len(returns) < 3:
            assert seen in envs.observation_space
            assert np.array_equal(envs.action_masks(), seen["action_mask"])
            kept.append(seen["observation"])
            seen, _, ended, _, infos = counted.step(any_actions(seen, rng))
            returns += [info["episode"]["r"] for info in infos if "episode" in info]
            assert all(envs.record(n).replay().over == ended[n] for n in range(2))
        envs.close()
        assert set(returns) <= {-1, 0, 1} and not np.array_equal(kept[0], kept[3])
        return np.array(kept).tobytes()

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize("opponent", [None, "hard"])
def test_a_bad_step_is_refused_and_changes_nothing(opponent):
    envs = rl.vector_env(2, opponent=opponent)
    with pytest.raises(CaboError, match="reset"):
        envs.step([0, 0])
    envs.reset(seed=1)
    before = envs.record(0)
    for action in (-1, CALL, 10**6):
        with pytest.raises(IllegalMove, match=f"action {action} is not allowed now in game 1"):
            envs.step([0, action])
    for actions in ([0], [0.5, 1], 0):
        with pytest.raises(CaboError, match="2 whole numbers"):
            envs.step(actions)
    assert envs.record(0) == before


def test_a_long_game_is_recorded_whole():
    envs = rl.vector_env(1, 6, {"score_limit": 1000}, "easy")
    (seen, _), ended = envs.reset(seed=1), [False]
    while not ended[0]:
        seen, _, ended, _, _ = envs.step(seen["action_mask"].argmax(axis=1))
    record = envs.record(0)
    assert record.replay().over and sum(len(each.moves) for each in record.rounds) > 1000


@pytest.mark.parametrize("wary", [False, True])
def test_without_chance_the_compiled_opponent_chooses_as_the_built_in_does(wary):
    habits, rng, compared = Habits(0, 0, 0, 0, 12, wary), random.Random(1), 0
    for seed in range(12):
        game, bot = Game(2 + seed % 3, any_rules(seed), seed), Forgetful(0, habits)
        while not game.over:
            view = game.view(game.to_move)
            move = bot.act(view) if view.seat == 1 else rng.choice(view.options[:-1])
            if view.seat == 1 and view.phase in ("turn", "drawn"):
                flat = flatten(view)
                twin = write_move(
                    flat_forgetful.choose(flat + [1] * (GAME_SIZE - len(flat)), habits)
                )
                is_by_lot = move.startswith(("spy", "swap"))
                assert (
                    twin.split()[: 1 if is_by_lot else 9] == move.split()[: 1 if is_by_lot else 9]
                )
                compared += 1
            game.play(view.seat, move)
    assert compared > 150


@pytest.mark.slow
@pytest.mark.parametrize("name", ["easy", "medium"])
def test_the_compiled_opponent_has_the_built_ins_habits(name):
    """Against a player who never calls, both call as early, miss as often and score as much."""

    def habits(opponent):
        envs, rounds = rl.vector_env(20, rules={"max_rounds": 1}, opponent=opponent), []
        seen, _ = envs.reset(seed=1)
        while len(rounds) < 1200:
            seen, _, ended, _, _ = envs.step(seen["action_mask"].argmax(axis=1))
            for view in (envs.record(n).replay().view(None) for n in np.flatnonzero(ended)):
                misses = sum(event.move in ("left", "right") for event in view.events)
                rounds.append((view.turns, misses, sum(view.rows[1])))
        return np.array(rounds)

    compiled, real = habits(name), habits(built_in(name))
    error = np.sqrt((compiled.var(axis=0) + real.var(axis=0)) / len(real))
    assert (abs(compiled.mean(axis=0) - real.mean(axis=0)) < 3.5 * error).all()
