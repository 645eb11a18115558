"""What the three environments share: their spaces, their rewards, and a game in the engine."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from gymnasium import spaces

from cabo import CaboError, Game, Rules
from cabo.rules import RulesLike, load_rules
from cabo_bots.rl.encoding import actions, observation_width

Reward = Literal["game", "round"]
RENDER_MODES = ["ansi", "human"]


def checked_rules(players: int, rules: RulesLike, reward: Reward) -> Rules:
    """Refuse bad settings, and return the rules. As on the command line, they may be a file."""
    if reward not in get_args(Reward):
        raise CaboError(f"The reward is 'game' or 'round', not {reward!r}.")
    return Game(players, load_rules(rules)).rules


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise CaboError(f"The render mode is 'ansi' or 'human', not {mode!r}.")
    return mode


def action_space(players: int) -> spaces.Discrete[np.int64]:
    return spaces.Discrete(len(actions(players)))


def observation_space(players: int) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (observation_width(players),), np.float32),
        action_mask=spaces.Box(0, 1, (len(actions(players)),), np.int8),
    )


def rewards(game: Game, totals_before: Sequence[int], reward: Reward) -> list[float]:
    """Return each seat's reward for the moves that were made since the totals were as given."""
    players, winners = game.players, game.winners
    if reward == "round":
        points = [now - before for now, before in zip(game.totals, totals_before)]
        return [round_reward(own, sum(points), players, game.rules.score_limit) for own in points]
    return [game_reward(seat in winners, len(winners), players) for seat in range(players)]


def game_reward(has_won: bool, winners: int, players: int) -> float:
    """The winners share 1, and the others share -1."""
    if winners == 0 or winners == players:
        return 0.0
    return 1 / winners if has_won else -1 / (players - winners)


def round_reward(own_points: int, all_points: int, players: int, limit: int) -> float:
    """Return what a seat gained on the others' mean total, as a share of the limit."""
    return ((all_points - own_points) / (players - 1) - own_points) / limit


def render(game: Game, mode: str | None) -> str | None:
    """Describe the table as a spectator sees it: as text, or for a human by printing it."""
    if mode == "human":
        print(game.view(None))
    return str(game.view(None)) if mode == "ansi" else None
