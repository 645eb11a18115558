"""The people at a table that stays up: which of them runs it, and whether all have gone."""

from cabo_net.host.attendance import LEADER_SECONDS, Attendance
from cabo_net.saves.setup import Seat, Setup


class Company:
    """Everybody who has sat at the table since it was last empty."""

    def __init__(self, setup: Setup, attendance: Attendance, now: float) -> None:
        self._setup, self._attendance = setup, attendance
        self._seen = {seat.key: now for seat in self._people()}
        """By key, when each was last there. Whoever says goodbye is taken out."""
        self.is_empty = False
        """Whether the table has been set back, and nobody has come since."""

    def look(self, now: float) -> None:
        for seat in self._people():
            peer = self._attendance.peers[seat.key]
            if peer.left:
                self._seen.pop(seat.key, None)
            elif peer.connected and not peer.away:
                self._seen[seat.key], self.is_empty = now, False

    def leader(self, now: float) -> Seat | None:
        """Return the first person seated who is still there."""
        seen = ((seat, self._seen.get(seat.key)) for seat in self._people())
        return next(
            (seat for seat, at in seen if at is not None and now - at < LEADER_SECONDS), None
        )

    def has_gone(self, now: float) -> bool:
        return all(now - at > 2 * max(self._setup.grace, 1) for at in self._seen.values())

    def makes_way_for(self, newcomer: bytes, now: float) -> bool:
        """Return whether a stranger should find the lobby empty, without the whole wait."""
        waited_for = (self._seen.get(seat.key, now) for seat in self._people())
        return newcomer not in self._seen and all(now - at > self._setup.grace for at in waited_for)

    def disband(self) -> None:
        self._seen, self.is_empty = {}, True

    def _people(self) -> list[Seat]:
        return [seat for seat in self._setup.seats if seat.role == "person"]
