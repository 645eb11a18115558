"""Cabo as a PettingZoo environment, for reinforcement learning. It needs the `rl` extra."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from cabo import CaboError, Game, IllegalMove, View
from cabo.moves import parse, write
from cabo.rules import MAX_PLAYERS, ROW_SIZE, RulesLike

SLOTS = 8
"""The slots of a row that actions and observations cover. Further cards still count in scores."""

SEATS = 5
"""The seats that `ACTIONS` covers. Trained policies depend on its order and its length."""

PHASES = ("look", "turn", "drawn", "place", "over")
UNSEEN = 14

Observation = dict[str, NDArray[Any]]


@cache
def actions(players: int) -> tuple[str, ...]:
    """List `ACTIONS`, and after them the spies and swaps of any seats that they do not cover."""
    slots = range(SLOTS)
    picks = [picked for size in range(1, 5) for picked in combinations(slots, size)]

    def reaching(*steps: int) -> list[str]:
        theirs = [(step, slot) for step in steps for slot in slots]
        spies = [write("spy", *place) for place in theirs]
        return [*spies, *(write("swap", slot, *place) for slot in slots for place in theirs)]

    return (
        *(write("look", *pair) for pair in combinations(range(ROW_SIZE), 2)),
        *("draw", "cabo", "discard", "left", "right"),
        *(write(verb, *picked) for verb in ("take", "replace") for picked in picks),
        *(write("peek", slot) for slot in slots),
        *reaching(*range(1, SEATS)),
        *(move for step in range(SEATS, players) for move in reaching(step)),
    )


ACTIONS = actions(SEATS)
"""Each action as a move of seat 0. For any other seat, seats count clockwise from it."""

_NUMBERS = {move: action for action, move in enumerate(actions(MAX_PLAYERS))}
_EXCHANGES = {
    (verb, size): [
        action
        for action, move in enumerate(ACTIONS)
        if move.startswith(verb) and int(move[-1]) < size
    ]
    for verb in ("take", "replace")
    for size in range(1, SLOTS + 1)
}


def move_for(view: View, action: int) -> str:
    """Return the move that an action stands for."""
    assert view.seat is not None
    moves = actions(len(view.rows))
    if not 0 <= action < len(moves) or not action_mask(view)[action]:
        raise IllegalMove(f"action {action} is not allowed now; see the action mask")
    return _rotated(moves[action], view.seat, len(view.rows))


def action_mask(view: View) -> NDArray[np.int8]:
    """Mark the legal actions, with exchanges of up to four cards whether or not they match."""
    assert view.seat is not None
    mask = np.zeros(len(actions(len(view.rows))), np.int8)
    for move in view.options:
        if (action := _NUMBERS.get(_rotated(move, -view.seat, len(view.rows)))) is not None:
            mask[action] = 1
    for verb in ("take", "replace"):
        if f"{verb} 0" in view.options:
            mask[_EXCHANGES[verb, min(SLOTS, len(view.rows[view.seat]))]] = 1
    return mask


def observe(view: View) -> Observation:
    """Encode a seat's view as numbers from 0 to 1, its own row first, with its action mask."""
    assert view.seat is not None
    players = len(view.rows)
    seats = [(view.seat + step) % players for step in range(players)]
    drawn = UNSEEN if view.drawn is None else view.drawn
    numbers: list[float] = [
        *(view.phase == phase for phase in PHASES),
        *_one_hot(drawn if view.phase in ("drawn", "place") else None),
        *_one_hot(view.discards[-1] if view.discards else None),
        *(view.discards.count(value) / 4 for value in range(14)),
        view.deck_size / 52,
        min(1, view.turns / 50),
        view.penalty_due,
    ]
    for seat in seats:
        row = view.rows[seat]
        numbers += (seat == view.to_move, seat == view.caller, view.reset_used[seat])
        numbers += (min(1, view.totals[seat] / view.rules.score_limit), len(row) / 52)
        for slot, value in enumerate(row[:SLOTS]):
            numbers += _one_hot(UNSEEN if value is None else value)
            numbers.append(view.face_up[seat][slot])
            numbers += (other in view.seen_by[seat][slot] for other in seats)
        numbers += [0] * ((UNSEEN + 2 + players) * (SLOTS - len(row)))
    return {"observation": np.array(numbers, np.float32), "action_mask": action_mask(view)}


class CaboEnv(AECEnv):  # type: ignore[misc]
    """An episode is a game. Its winners share a reward of 1, and the others share -1."""

    metadata: ClassVar = {"name": "cabo_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, players: int = 2, rules: RulesLike = "standard", render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise CaboError(f"The only render mode is 'ansi', not {render_mode!r}.")
        self.render_mode = render_mode
        self.game = Game(players, rules)
        self._lots = Random()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        shape = observe(self.game.view(0))["observation"].shape
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(len(actions(players)))
            self.observation_spaces[agent] = spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(actions(players)),), np.int8),
            )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game. One seed fixes this game and those after it."""
        if seed is not None:
            self._lots.seed(int(seed))
        players = self.game.players
        starter = self._lots.randrange(players)
        self.game = Game(players, self.game.rules, self._lots.randbytes(16), starter=starter)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[starter]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {"total": 0} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        return observe(self.view(agent))

    def view(self, agent: str) -> View:
        """Return the view behind the observation, for your own features or an opponent."""
        return self.game.view(self.possible_agents.index(agent))

    def step(self, action: int | None) -> None:
        game = self.game
        if game.to_move is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMove("None is the action of an agent whose game is over")
        game.play(game.to_move, move_for(game.view(game.to_move), int(action)))
        self.infos = {agent: {"total": total} for agent, total in zip(self.agents, game.totals)}
        if game.over:
            self.rewards = dict(zip(self.agents, _rewards(game.players, game.winners)))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self.agents[game.to_move]

    def render(self) -> str | None:
        """Describe the table as a spectator sees it."""
        return str(self.game.view(None)) if self.render_mode else None

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""


def env(players: int = 2, rules: RulesLike = "standard", render_mode: str | None = None) -> AECEnv:
    return OrderEnforcingWrapper(CaboEnv(players, rules, render_mode))


def _rewards(players: int, winners: Sequence[int]) -> list[float]:
    losers = players - len(winners)
    if not losers:
        return [0.0] * players
    return [1 / len(winners) if seat in winners else -1 / losers for seat in range(players)]


def _rotated(text: str, steps: int, players: int) -> str:
    move = parse(text)
    if not move.target:
        return text
    other, slot = move.target
    return write(move.verb, *move.slots, (other + steps) % players, slot)


def _one_hot(value: int | None) -> list[bool]:
    return [value == each for each in range(UNSEEN + 1)]
