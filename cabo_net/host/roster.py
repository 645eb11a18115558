"""Who is at a table, and whether they are really there."""

from dataclasses import dataclass, field

from cabo.text import clean_name, unused_name
from cabo_bots.builtin import BUILT_INS, STAND_IN
from cabo_net.allowance import Allowance
from cabo_net.messages import MAX_SPECTATORS, SILENCE_SECONDS, Hello, Presence, SeatInfo
from cabo_net.saves.setup import Seat, Setup

MAX_REMOVED = 100


@dataclass
class Peer:
    name: str
    heard: float
    connected: bool = True
    left: bool = False
    idle: bool = False
    """Its turn clock ran out."""
    failed: bool = False
    serial: int = 0
    """Of the last state that it has."""
    messages: Allowance = field(default_factory=lambda: Allowance(100, 20))
    chat: Allowance = field(default_factory=lambda: Allowance(8, 1))


class Roster:
    def __init__(self, setup: Setup, now: float) -> None:
        self._setup = setup
        self.peers = {seat.key: Peer(seat.name, now, seat.local) for seat in setup.seats}

    def seat_of(self, key: bytes) -> int | None:
        return next((n for n, seat in enumerate(self._setup.seats) if seat.key == key), None)

    @property
    def spectators(self) -> int:
        return len(self.peers) - len(self._setup.seats)

    @property
    def free_seats(self) -> int:
        setup = self._setup
        return sum(s.vacant for s in setup.seats) if setup.game else setup.size - len(setup.seats)

    def welcome(self, key: bytes, hello: Hello, now: float) -> str | None:
        """Give a newcomer a place, or return the reason why not."""
        setup = self._setup
        if key in setup.removed:
            return "removed"
        if hello.role == "watcher":
            if self.spectators >= MAX_SPECTATORS:
                return "watchers"
            self.peers[key] = Peer(self._unused(hello.name), now)
        elif not self.free_seats:
            return "under-way" if setup.game else "full"
        elif setup.game:
            number = next(n for n, seat in enumerate(setup.seats) if seat.vacant)
            self._ban(setup.seats[number].key)
            setup.seats[number] = self._enter(Seat(hello.name, hello.role, key), now)
        else:
            self.add(Seat(hello.name, hello.role, key), now)
        return None

    def add(self, seat: Seat, now: float) -> None:
        self._setup.seats.append(self._enter(seat, now))

    def remove(self, key: bytes) -> None:
        self._setup.seats[:] = [seat for seat in self._setup.seats if seat.key != key]
        self._ban(key)

    def sweep(self, now: float) -> None:
        """Notice silence. Only a seat in a game outlasts its connection."""
        seats = {seat.key: seat for seat in self._setup.seats}
        for key, peer in list(self.peers.items()):
            seat = seats.get(key)
            if now - peer.heard > SILENCE_SECONDS and not (seat and seat.local):
                peer.connected = False
            if not peer.connected and not (seat and self._setup.game):
                del self.peers[key]
                if seat:
                    self._setup.seats.remove(seat)

    def infos(self, now: float) -> tuple[SeatInfo, ...]:
        return tuple([self._info(seat, now) for seat in self._setup.seats])

    def _info(self, seat: Seat, now: float) -> SeatInfo:
        peer = self.peers[seat.key]
        built_in = seat.bot and (seat.bot if seat.bot in BUILT_INS else STAND_IN)
        presence: Presence
        if seat.vacant:
            presence, stand_in = "vacant", True
        elif not peer.connected:
            presence = "left" if peer.left else "dropped"
            stand_in = now - peer.heard > self._setup.grace
        else:
            presence = "failed" if peer.failed else "idle" if peer.idle else "here"
            stand_in = presence != "here"
        return SeatInfo(seat.name, seat.role, seat.key, presence, stand_in, built_in)

    def _enter(self, seat: Seat, now: float) -> Seat:
        seat.name = self._unused(seat.name)
        self.peers[seat.key] = Peer(seat.name, now)
        return seat

    def _unused(self, name: str) -> str:
        return unused_name(clean_name(name), [peer.name for peer in self.peers.values()])

    def _ban(self, key: bytes) -> None:
        self.peers.pop(key, None)
        self._setup.removed[:] = [*self._setup.removed[1 - MAX_REMOVED :], key]
