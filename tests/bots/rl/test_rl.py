"""Observations and actions, and the environments that run in the engine."""

import hashlib
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from cabo import CaboError, Game, IllegalMove
from cabo_bots import built_in, rl
from harness import CALLER, write
from reckless import reckless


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
    render_test(lambda render_mode: rl.env(players, rules, render_mode))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("players", "reward"), [(2, "game"), (6, "round")])
def test_gymnasium_accepts_one_seat(players, reward):
    env = rl.single_env("easy", players, render_mode="ansi", reward=reward)
    check_env(env, skip_render_check=True)
    assert "spectator" in env.render()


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


def test_the_actions_keep_their_numbers_however_many_seats_there_are():
    digest = hashlib.sha256("\n".join(rl.ACTIONS).encode()).hexdigest()
    assert (len(rl.ACTIONS), digest[:16]) == (631, "8ac3ff5eda2a04e9")
    assert rl.actions(2) == rl.ACTIONS == rl.actions(8)[: len(rl.ACTIONS)]
    assert "swap 7 7 7" in rl.actions(8)


def reckless_views(players, rules, seed):
    game, act = Game(players, rules, seed), reckless(seed)
    while not game.over:
        yield from map(game.view, range(players))
        game.play(game.to_move, act(game.view(game.to_move)))
    yield game.view(0)


def test_observations_are_those_that_policies_were_trained_on():
    """The digest is the one that release 1.1 gives."""
    digest = hashlib.sha256()
    for players, rules in ((2, "standard"), (3, "second-chance"), (6, "first-edition")):
        for view in reckless_views(players, rules, 1):
            digest.update(b"".join(each.tobytes() for each in rl.observe(view).values()))
    assert digest.hexdigest()[:16] == "a3bb8e524f7195ea"


def test_action_for_undoes_move_for():
    for _, view in random_views(6, 3, 60):
        for action in np.flatnonzero(rl.action_mask(view)):
            assert rl.action_for(view, rl.move_for(view, action)) == action


def test_action_for_reads_any_order_and_refuses_an_illegal_move():
    view = Game(2).view(1)
    assert rl.ACTIONS[rl.action_for(view, "Look 3 1")] == "look 1 3"
    with pytest.raises(IllegalMove, match="not allowed now"):
        rl.action_for(view, "draw")


def test_an_opponent_can_play_a_row_of_more_than_eight_cards():
    env, opponent, beyond = rl.env(), reckless(1), 0
    env.reset(seed=1)
    while not env.terminations["player_0"]:
        view = env.unwrapped.view(env.agent_selection)
        move = opponent(view)
        try:
            rl.action_for(view, move)
        except IllegalMove as error:
            beyond += "takes such a move as text" in str(error)
        env.step(move)
    single = rl.single_env(reckless(1))
    play_out(single, single.reset(seed=1))
    ends = [event.rows for event in single.game.view(None).events if event.rows]
    assert beyond and max(len(rows[1]) for rows in ends) > rl.SLOTS


def play_out(env, start, act=None):
    """Play a game to its end with the first legal actions, and return its rewards."""
    seen, rewards, ended = start[0], [], False
    while not ended:
        assert np.array_equal(env.action_masks(), seen["action_mask"])
        action = rl.action_for(env.view(), act(env.view())) if act else seen["action_mask"].argmax()
        seen, reward, ended, _, _ = env.step(action)
        rewards.append(reward)
    return rewards


def test_one_seat_is_rewarded_for_the_game_or_for_each_round():
    game, rounds = (rl.single_env("easy", 3, reward=reward) for reward in ("game", "round"))
    won = play_out(game, game.reset(seed=4), built_in("hard").act)
    assert game.game.winners == [0] and won == [0] * (len(won) - 1) + [1]
    gains = play_out(rounds, rounds.reset(seed=4), built_in("hard").act)
    own, *others = rounds.game.totals
    assert rounds.game.scores == game.game.scores and np.count_nonzero(gains) > 2
    assert sum(gains) == pytest.approx((np.mean(others) - own) / 100)


def test_each_agent_collects_the_rewards_of_its_rounds():
    env, earned = rl.env(reward="round"), dict.fromkeys(("player_0", "player_1"), 0)
    env.reset(seed=2)
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        earned[agent] += reward
        env.step(None if over else seen["action_mask"].argmax())
    first, second = env.unwrapped.game.totals
    assert list(earned.values()) == pytest.approx([(second - first) / 100, (first - second) / 100])


def test_a_masked_action_forfeits_one_seats_game():
    env = rl.single_env()
    env.reset(seed=1)
    assert env.step(rl.ACTIONS.index("draw"))[1:] == (
        -1,
        True,
        False,
        {"total": 0, "forfeit": True},
    )
    with pytest.raises(CaboError, match="reset"):
        env.step(0)


def test_a_script_is_an_opponent_and_its_fault_is_named():
    with rl.single_env(write("caller.py", CALLER)) as env:
        play_out(env, env.reset(seed=1))
        assert env.game.over and (1, "cabo") in env.game.history()[1][0][1]
    broken = rl.single_env(write("broken.py", "def act(view): return 1 / 0"))
    with broken, pytest.raises(CaboError, match="The opponent raised ZeroDivisionError"):
        play_out(broken, broken.reset(seed=1))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: rl.env(reward="turn"), "'game' or 'round'"),
        (lambda: rl.env(render_mode="rgb_array"), "'ansi' or 'human'"),
        (lambda: rl.single_env("medum"), "medium"),
        (lambda: rl.single_env(players=7), "2 to 6 players"),
        (lambda: rl.vector_env(0), "1 or more"),
        (lambda: rl.vector_env(2, rules="standart"), "standard"),
        (lambda: rl.vector_env(2, opponent="herd"), "hard"),
    ],
)
def test_a_bad_setting_is_named(make, words):
    with pytest.raises(CaboError, match=words):
        make()


WITHOUT_EXTRAS = """
import sys
sys.modules.update(numba=None, gymnasium=None, pettingzoo=None)
from cabo import Game
from cabo_bots import built_in, rl
from cabo_bots.coach.advice import hint

game = Game(2, seed=1)
for _ in range(6):
    view = game.view(game.to_move)
    rl.observe(view), hint(view)
    game.play(view.seat, built_in("expert").act(view))
for needs_one in ("rl.single_env", "import cabo_bots.search"):
    try:
        exec(needs_one)
    except ImportError as error:
        print(error)
"""


def test_only_the_environments_and_search_need_extras_and_they_name_them():
    said = subprocess.check_output([sys.executable, "-P", "-c", WITHOUT_EXTRAS], text=True)
    assert '".[rl]"' in said and '".[fast]"' in said and "No module named 'numba'" in said
