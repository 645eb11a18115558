"""Many games at once, as a Gymnasium vector environment."""

from abc import ABC, abstractmethod
from typing import Any, NoReturn

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cabo import CaboError, Game, IllegalMove, Record, Rules, files
from cabo.rules import RulesLike
from cabo_bots.builtin import easy, medium
from cabo_bots.builtin.forgetful import Habits
from cabo_bots.intake.installing import AnyBot
from cabo_bots.rl import batch, common
from cabo_bots.rl.encoding import Observation, observation_width
from cabo_bots.rl.single_agent import Info, SingleEnv
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.conversion import flatten, record_of

COMPILED_OPPONENTS = {"easy": easy.HABITS, "medium": medium.HABITS}

Numbers = NDArray[Any]
Step = tuple[Observation, Numbers, Numbers, Numbers, Info]


class CaboVectorEnv(VectorEnv[Observation, Numbers, Numbers], ABC):
    """A game that has ended starts again at the next step, which ignores its action."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int, players: int, rules: Rules) -> None:
        self.num_envs, self._players, self._rules = num_envs, players, rules
        self._names = [f"player_{seat}" for seat in range(players)]
        self.single_action_space = common.action_space(players)
        self.single_observation_space = common.observation_space(players)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._masks = np.zeros((num_envs, self.single_action_space.n), np.int8)
        self._has_begun = False

    def reset(
        self, *, seed: int | list[int] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start every game anew. One seed fixes these games and those after them."""
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self._end_games(self.np_random.integers(*g.SEEDS, (self.num_envs, 2)))
        self._has_begun = True
        observations, *_, info = self._step(np.zeros(self.num_envs, np.int64))
        return observations, info

    def step(self, actions: Numbers) -> Step:
        """Take one action in each game. If any is masked, raise `IllegalMove` and take none."""
        self._require_games()
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise CaboError(
                f"A step takes {self.num_envs} whole numbers, one for each game, not an array of "
                f"{actions.dtype} with the shape {actions.shape}."
            )
        return self._step(np.ascontiguousarray(actions, np.int64))

    def action_masks(self) -> NDArray[np.bool_]:
        return self._masks.astype(bool)

    def record(self, index: int) -> Record:
        """Return that game so far. One that has just ended stays until the next step."""
        self._require_games()
        if not -self.num_envs <= index < self.num_envs:
            raise CaboError(f"The games are numbered 0 to {self.num_envs - 1}, not {index}.")
        return self._record(index)

    def _require_games(self) -> None:
        if not self._has_begun:
            raise CaboError("No game is under way. Call reset() first.")

    def _refuse(self, actions: Numbers, index: int) -> NoReturn:
        raise IllegalMove(
            f"action {actions[index]} is not allowed now in game {index}; see the action mask"
        )

    def _result(
        self, observations: Numbers, rewards: Numbers, own: Numbers, ended: Numbers, seats: Numbers
    ) -> Step:
        seen = {"observation": observations, "action_mask": self._masks.copy()}
        never = np.zeros(self.num_envs, bool)
        info = {"seat": seats, "_seat": ~never, "rewards": rewards, "_rewards": ~never}
        return seen, own, ended, never, info

    @abstractmethod
    def _end_games(self, seeds: Numbers) -> None:
        """Have the next step start each game from its two seeds."""

    @abstractmethod
    def _step(self, actions: Numbers) -> Step: ...

    @abstractmethod
    def _record(self, index: int) -> Record: ...


class SimulatedGames(CaboVectorEnv):
    """Games in the simulator, with no opponent or a compiled one."""

    def __init__(
        self,
        num_envs: int,
        players: int,
        rules: Rules,
        reward: common.Reward,
        habits: Habits | None,
    ) -> None:
        super().__init__(num_envs, players, rules)
        self._rewards_rounds, self._habits = reward == "round", np.array(habits or (), float)
        self._blank = np.array(flatten(Game(players, rules).view(0)), np.int64)
        self._games = np.zeros((num_envs, g.GAME_SIZE), np.int64)
        self._logs = np.zeros((num_envs, 4 * batch.MOST_MOVES_A_STEP), np.int64)
        self._seats = np.zeros(num_envs, np.int64)

    def _end_games(self, seeds: Numbers) -> None:
        self._games[:, [g.SHUFFLES, g.CHOICES]], self._games[:, f.PHASE] = seeds, f.OVER

    def _step(self, actions: Numbers) -> Step:
        observations = np.empty((self.num_envs, observation_width(self._players)), np.float32)
        rewards, own = np.zeros((self.num_envs, self._players)), np.empty(self.num_envs)
        longest = batch.step_games(
            *(self._games, self._logs, self._blank, self._habits, self._rewards_rounds),
            *(actions, self._masks, observations, rewards, own, self._seats),
        )
        if longest < 0:
            self._refuse(actions, -1 - longest)
        if longest + batch.MOST_MOVES_A_STEP > self._logs.shape[1]:
            self._logs = np.pad(self._logs, ((0, 0), (0, longest // 2)))
        ended = self._games[:, f.PHASE] == f.OVER
        return self._result(observations, rewards, own, ended, self._seats.copy())

    def _record(self, index: int) -> Record:
        log = self._logs[index].tolist()
        moves = log[batch.FIRST_MOVE : log[batch.LENGTH]]
        return record_of(self._names, self._rules, log[batch.SEED], moves)


class EngineGames(CaboVectorEnv):
    """Games in the engine, one after another, against an opponent that needs its views."""

    def __init__(
        self, num_envs: int, players: int, rules: Rules, reward: common.Reward, opponent: AnyBot
    ) -> None:
        super().__init__(num_envs, players, rules)
        self._envs = [SingleEnv(opponent, players, rules, None, reward) for _ in range(num_envs)]
        self._ended = np.ones(num_envs, bool)
        self._seeds: dict[int, int] = {}

    def close_extras(self, **_: object) -> None:
        for env in self._envs:
            env.close()

    def _end_games(self, seeds: Numbers) -> None:
        self._ended[:], self._seeds = True, dict(enumerate(seeds[:, 0].tolist()))

    def _step(self, actions: Numbers) -> Step:
        for index, (action, mask) in enumerate(zip(actions, self._masks)):
            if not self._ended[index] and not (0 <= action < len(mask) and mask[action]):
                self._refuse(actions, index)
        rewards, observations = np.zeros((self.num_envs, self._players)), []
        for index, env in enumerate(self._envs):
            if self._ended[index]:
                seen, _ = env.reset(seed=self._seeds.pop(index, None))
            else:
                seen, *_ = env.step(actions[index])
                rewards[index] = env.rewards
            self._ended[index], self._masks[index] = env.game.over, seen["action_mask"]
            observations.append(seen["observation"])
        own, seats = rewards[:, 0].copy(), np.zeros(self.num_envs, np.int64)
        return self._result(np.array(observations), rewards, own, self._ended.copy(), seats)

    def _record(self, index: int) -> Record:
        return Record.of(self._envs[index].game, self._names)


def vector_env(
    num_envs: int,
    players: int = 2,
    rules: RulesLike = "standard",
    opponent: AnyBot | None = None,
    reward: common.Reward = "game",
) -> CaboVectorEnv:
    """Make `num_envs` games. With an opponent the agent has seat 0, and without one every seat."""
    if not isinstance(num_envs, int | np.integer) or num_envs < 1:
        raise CaboError(f"num_envs must be 1 or more, not {num_envs!r}.")
    table = int(num_envs), players, common.checked_rules(players, rules, reward), reward
    habits = COMPILED_OPPONENTS.get(files.keyword(opponent)) if isinstance(opponent, str) else None
    if opponent is None or habits:
        return SimulatedGames(*table, habits)
    return EngineGames(*table, opponent)
