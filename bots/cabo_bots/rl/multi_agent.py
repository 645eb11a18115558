"""Every seat as an agent of a PettingZoo environment."""

from random import Random
from typing import Any, ClassVar

from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from cabo import CaboError, Game, IllegalMove, View
from cabo.rules import RulesLike
from cabo_bots.rl import common
from cabo_bots.rl.encoding import Observation, move_for, observe


class CaboEnv(AECEnv):  # type: ignore[misc]
    """An episode is a game."""

    metadata: ClassVar = {
        "name": "cabo_v0",
        "render_modes": common.RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self, players: int, rules: RulesLike, render_mode: str | None, reward: common.Reward
    ) -> None:
        super().__init__()
        self.render_mode = common.checked_render_mode(render_mode)
        self.game = Game(players, common.checked_rules(players, rules, reward))
        self._lots, self._reward = Random(), reward
        self.possible_agents = agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {agent: common.action_space(players) for agent in agents}
        self.observation_spaces = {agent: common.observation_space(players) for agent in agents}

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
        if agent not in self.possible_agents:
            raise CaboError(f"The agents are {', '.join(self.possible_agents)}, not {agent!r}.")
        return self.game.view(self.possible_agents.index(agent))

    def step(self, action: int | str | None) -> None:
        """Take an action, or a move as text. An opponent may make a move that has no action."""
        game, totals = self.game, self.game.totals
        if game.to_move is None:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMove("None is the action of an agent whose game is over")
        seat = game.to_move
        game.play(
            seat, action if isinstance(action, str) else move_for(game.view(seat), int(action))
        )
        self._cumulative_rewards[self.agents[seat]] = 0
        self.rewards = dict(zip(self.agents, common.rewards(game, totals, self._reward)))
        self._accumulate_rewards()
        self.infos = {agent: {"total": total} for agent, total in zip(self.agents, game.totals)}
        if game.over:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.agents[game.to_move]

    def render(self) -> str | None:
        return common.render(self.game, self.render_mode)

    def close(self) -> None:
        """Do nothing, since there is nothing to release."""


def env(
    players: int = 2,
    rules: RulesLike = "standard",
    render_mode: str | None = None,
    reward: common.Reward = "game",
) -> AECEnv:
    return OrderEnforcingWrapper(CaboEnv(players, rules, render_mode, reward))
