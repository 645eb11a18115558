"""When each move is made at a table, and the turn clock."""

from cabo_net.host.attendance import Attendance
from cabo_net.host.game import HostedGame
from cabo_net.messages import MoveMade
from cabo_net.saves.setup import Setup

BOT_PACE = 0.6
SECONDS_TO_READ_SCORES = 30


class Pacer:
    """Holds a bot's move back, so that people can follow it. A person's move is due at once."""

    def __init__(self, setup: Setup, attendance: Attendance, now: float) -> None:
        self._setup, self._attendance = setup, attendance
        self.held: dict[int, MoveMade] = {}
        self.moved_at = self.turn_began = now
        self.is_hurried = False
        """Whether to finish the game at once, with a stand-in for each person."""

    def seconds_to_next_move(self, play: HostedGame, now: float) -> float:
        if any(self._setup.seats[seat].role == "person" for seat in self.held):
            return 0.0
        if not self.held and self._absent_mover(play) is None:
            return float("inf")
        return max(0.0, self.moved_at + self._pace() - now)

    def take_due_move(self, play: HostedGame, now: float) -> tuple[int, str, bool] | None:
        """Return the seat, the move and whether a stand-in makes it, if any move is due."""
        is_bots_time = now >= self.moved_at + self._pace()
        for seat, held in list(self.held.items()):
            if is_bots_time or self._setup.seats[seat].role == "person":
                del self.held[seat]
                if play.is_next(seat, held):
                    return seat, held.move, False
        if is_bots_time and (absent := self._absent_mover(play)) is not None:
            return absent, play.stand_in_move(absent), True
        return None

    def seconds_left(self, play: HostedGame, now: float) -> float | None:
        """Return what is left on the turn clock, or None if the table has none."""
        if not self._setup.clock or play.game.over:
            return None
        view = play.game.view(0)
        extra = SECONDS_TO_READ_SCORES if view.phase == "look" and view.round > 1 else 0
        return max(0.0, self.turn_began + self._setup.clock + extra - now)

    def _absent_mover(self, play: HostedGame) -> int | None:
        seats = self._attendance.infos
        absent = [seat.stand_in or (self.is_hurried and seat.role == "person") for seat in seats]
        waited_for = play.waited_for() if any(absent) else ()
        return next((seat for seat in waited_for if absent[seat]), None)

    def _pace(self) -> float:
        if self.is_hurried:
            return 0.0
        if self._setup.pace is not None:
            return self._setup.pace
        has_people = any(seat.role == "person" for seat in self._setup.seats)
        return BOT_PACE if has_people or self._attendance.spectators else 0.0
