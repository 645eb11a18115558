"""One seat against any bot, as a Gymnasium environment."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cabo import Bot, CaboError, Game, IllegalMove, View
from cabo.rules import RulesLike
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry
from cabo_bots.intake.installing import AnyBot, ready
from cabo_bots.player import Player, refusal
from cabo_bots.referee import Stopwatch, play_move
from cabo_bots.rl import common
from cabo_bots.rl.encoding import Observation, action_mask, move_for, observe
from cabo_bots.sandbox.limits import Limits

Info = dict[str, Any]


class SingleEnv(gymnasium.Env[Observation, int]):
    """The agent has seat 0, and the opponent all the others. Lots decide who starts a game."""

    metadata = {"render_modes": common.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        opponent: AnyBot,
        players: int,
        rules: RulesLike,
        render_mode: str | None,
        reward: common.Reward,
    ) -> None:
        self.game = Game(players, common.checked_rules(players, rules, reward))
        self.render_mode = common.checked_render_mode(render_mode)
        self.action_space: Any = common.action_space(players)
        self.observation_space = common.observation_space(players)
        self._reward, self._files, self._processes = reward, ExitStack(), ExitStack()
        self._opponent = ready(opponent, Limits(), self._files)
        self._bots: dict[int, Bot] = {}
        self._is_playing = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start a game. A seed fixes it and those after it, so it also restarts the opponents."""
        super().reset(seed=seed)
        players, lots = self.game.players, self.np_random
        if seed is not None or not self._bots:
            self._processes.close()
            self._bots = {seat: self._new_bot() for seat in range(1, players)}
        self.game = Game(
            players, self.game.rules, lots.bytes(16), starter=int(lots.integers(players))
        )
        with self._opponents_playing():
            for seat, bot in self._bots.items():
                bot.on_game_start(self.game.view(seat))
            self._let_opponents_move()
        return observe(self.view()), {"total": 0}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """Take an action. A masked one forfeits the game, since libraries' checks try some."""
        if not self._is_playing:
            raise CaboError("No game is under way. Call reset() first.")
        is_number = not isinstance(action, str) and not np.ndim(action)
        if not (is_number and 0 <= (action := int(action)) < self.action_space.n):
            raise IllegalMove(f"the actions are 0 to {self.action_space.n - 1}, not {action!r}")
        game, totals = self.game, self.game.totals
        try:
            game.play(0, move_for(self.view(), action))
        except IllegalMove:
            self._is_playing = False
            return observe(self.view()), -1.0, True, False, {"total": totals[0], "forfeit": True}
        with self._opponents_playing():
            self._let_opponents_move()
        self.rewards = common.rewards(game, totals, self._reward)
        return observe(self.view()), self.rewards[0], game.over, False, {"total": game.totals[0]}

    def action_masks(self) -> NDArray[np.bool_]:
        return action_mask(self.view()).astype(bool)

    def view(self) -> View:
        """Return the view behind the observation."""
        return self.game.view(0)

    def render(self) -> Any:
        return common.render(self.game, self.render_mode)

    def close(self) -> None:
        self._processes.close()
        self._files.close()

    def _new_bot(self) -> Bot:
        seed = int(self.np_random.integers(1 << 48))
        if isinstance(self._opponent, Entry):
            return self._processes.enter_context(Player(self._opponent, Limits(), seed, False))
        return deepcopy(self._opponent)

    def _let_opponents_move(self) -> None:
        game = self.game
        while seat := game.to_move:
            play_move(game, seat, self._bots[seat], Stopwatch())
        for seat, bot in self._bots.items() if game.over else ():
            bot.on_game_end(game.view(seat))

    @contextmanager
    def _opponents_playing(self) -> Iterator[None]:
        """Stop at an opponent's fault. A win by forfeit would teach the agent nothing true."""
        self._is_playing = False
        try:
            yield
        except BotFault as fault:
            self._bots = {}
            raise refusal("The opponent", fault) from None
        self._is_playing = not self.game.over


def single_env(
    opponent: AnyBot = "medium",
    players: int = 2,
    rules: RulesLike = "standard",
    render_mode: str | None = None,
    reward: common.Reward = "game",
) -> SingleEnv:
    return SingleEnv(opponent, players, rules, render_mode, reward)
