"""The time that counts against a bot, and the limits on it. It reads no clock itself."""

from cabo_bots.child.fault import BotFault
from cabo_bots.sandbox.limits import Limits, game_seconds, wall_seconds
from cabo_bots.sandbox.meter import Usage

HELD_SECONDS = 30.0
"""Free in each game. It must end, since a bot can also stop itself or keep the disk busy."""


class TimeSpent:
    """The time that has counted against one bot, over all of its processes."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.loading = 0.0
        """The part of `seconds` that it took to load."""
        self.slowest_game = (0.0, 0.0)
        """The seconds that counted in that game, and those that it allowed by then."""


class Clock:
    """Turns are numbered: odd while the bot owes an answer, and 1 while it loads."""

    def __init__(self, limits: Limits, times_games: bool, spent: TimeSpent) -> None:
        self._limits, self._times_games, self._spent = limits, times_games, spent
        self._turn, self._game_began = 1, 0
        self._turn_cpu = self._turn_waiting = self._game = self._held = 0.0

    def count(self, usage: Usage, turn: int, game_began: int) -> BotFault | None:
        """Count a request's time. `game_began` is the turn before this game's first, or 0."""
        if game_began != self._game_began:
            self._game_began, self._game, self._held = game_began, 0.0, 0.0
        self._held += usage.held
        waiting = usage.waiting + (usage.held if self._held > HELD_SECONDS else 0.0)
        self._spent.seconds += usage.cpu + waiting
        if self._turn > 1:
            self._game += usage.cpu + waiting
        else:
            self._spent.loading += usage.cpu + waiting
        if turn == self._turn:
            self._turn_cpu += usage.cpu
            self._turn_waiting += waiting
        else:  # Most of this stretch may belong to earlier turns.
            self._turn, self._turn_cpu, self._turn_waiting = turn, 0.0, 0.0
        return self._check_turn() or (self._check_game() if game_began else None)

    def _check_turn(self) -> BotFault | None:
        loading, owes_answer = self._turn <= 1, self._turn % 2
        limit = self._limits.load_seconds if loading else self._limits.move_seconds
        doing = "to load" if loading else "for one move" if owes_answer else "between its moves"
        if self._turn_cpu > limit:
            return BotFault("time", f"used more than {limit:g} s of CPU time {doing}")
        if owes_answer and self._turn_cpu + self._turn_waiting > wall_seconds(limit):
            waited = f"took more than {wall_seconds(limit):g} s on the clock {doing}"
            return BotFault("time", f"{waited} (is it waiting, or is its answer not flushed?)")
        return None

    def _check_game(self) -> BotFault | None:
        limits = self._limits
        allowed = game_seconds(limits, (self._turn - self._game_began + 1) // 2)
        self._spent.slowest_game = max(self._spent.slowest_game, (self._game, allowed))
        if not (self._times_games or limits.game_seconds) or self._game <= allowed:
            return None
        if limits.game_seconds:
            return BotFault(
                "time",
                f"took more than {allowed:g} s over a game (waiting counts as much as thinking)",
            )
        return BotFault(
            "time",
            f"took more than {limits.move_seconds:g} s a move over a game, and the "
            f"{game_seconds(limits, 0):g} s to spare (waiting counts as much as thinking)",
        )
