"""Who is at a table, and whether they are really there."""

from dataclasses import dataclass, field

from cabo.text import clean_name, unused_name
from cabo_bots.builtin import BUILT_INS, STAND_IN
from cabo_net.messages import (
    MAX_SPECTATORS,
    MESSAGES_A_SECOND,
    MESSAGES_AT_ONCE,
    SILENCE_SECONDS,
    Hello,
    Presence,
    SeatInfo,
)
from cabo_net.rate_limit import RateLimiter
from cabo_net.saves.setup import Seat, Setup

MAX_REMOVED = 100
LEADER_SECONDS = 10.0
"""At a table that stays up, a person keeps their seat and the lead through so long an absence."""


@dataclass
class Peer:
    """What the table knows of one client."""

    name: str
    heard: float
    connected: bool = True
    left: bool = False
    idle: bool = False
    """Its turn clock ran out, or the host has let a bot play for it."""
    failed: bool = False
    away: bool = False
    """A phone whose page is not open."""
    waited: float = 0.0
    """How long the table has waited for such a phone to move."""
    serial: int = 0
    """Of the last state that it has."""
    messages: RateLimiter = field(
        default_factory=lambda: RateLimiter(MESSAGES_AT_ONCE, MESSAGES_A_SECOND)
    )
    chat: RateLimiter = field(default_factory=lambda: RateLimiter(8, 1))


class Attendance:
    """The seats, and the clients at them or looking on."""

    def __init__(self, setup: Setup, now: float) -> None:
        self._setup = setup
        self.peers = {seat.key: Peer(seat.name, now, seat.local) for seat in setup.seats}
        self._claims: dict[bytes, bytes] = {}
        """By a seat's key, the key of the newcomer who asks for it."""
        self.refresh_infos(now)

    def connected(self) -> list[bytes]:
        return [key for key, peer in self.peers.items() if peer.connected]

    def peer_at(self, seat: int) -> Peer:
        return self.peers[self._setup.seats[seat].key]

    def seat_of(self, key: bytes) -> int | None:
        return next((n for n, seat in enumerate(self._setup.seats) if seat.key == key), None)

    @property
    def spectators(self) -> int:
        onlooker = self._setup.onlooker
        return (
            len(self.peers) - len(self._setup.seats) - bool(onlooker and onlooker.key in self.peers)
        )

    def reset_after_game(self, now: float) -> list[bytes]:
        """Reset the seats, and return the phones that were gone so long that a bot played on."""
        self.refresh_infos(now)
        infos = zip(self._setup.seats, self.infos)
        gone = [
            s.key for s, info in infos if s.is_phone and info.stand_in and info.presence != "idle"
        ]
        for seat in self._setup.seats:
            seat.vacant = self.peers[seat.key].idle = False
        return gone

    @property
    def free_seats(self) -> int:
        setup = self._setup
        vacant = sum(seat.vacant for seat in setup.seats)
        return vacant if setup.is_dealt else setup.size - len(setup.seats)

    def welcome(self, key: bytes, hello: Hello, now: float) -> str | None:
        """Give a newcomer a place, or return the reason why not."""
        setup = self._setup
        if key in setup.removed:
            return "removed"
        if setup.onlooker and key == setup.onlooker.key:
            self.peers[key] = Peer(setup.onlooker.name, now)
        elif hello.role == "watcher":
            if self.spectators >= MAX_SPECTATORS:
                return "watchers"
            self.peers[key] = Peer(self._unused(hello.name), now)
        elif not self.free_seats:
            return "under-way" if setup.is_dealt else "full"
        elif setup.is_dealt:
            number = next(n for n, seat in enumerate(setup.seats) if seat.vacant)
            self._ban(setup.seats[number].key)
            setup.seats[number] = self._enter(Seat(hello.name, hello.role, key), now)
        else:
            self.add(Seat(hello.name, hello.role, key), now)
        return None

    def add(self, seat: Seat, now: float) -> None:
        self._setup.seats.append(self._enter(seat, now))

    def remove(self, key: bytes) -> None:
        self.unseat(key)
        self._ban(key)

    def note_claim(self, key: bytes, wanted: bytes) -> None:
        """Note that a newcomer asks for a seat, in place of any that they asked for before."""
        self._claims = {seat: by for seat, by in self._claims.items() if by != key}
        if wanted and key not in self.peers and key not in self._setup.removed:
            self._claims[wanted] = key

    def grant_claim(self, old: bytes, now: float) -> bool:
        """Give a seat to the newcomer who asks for it, unless its own player is there."""
        number = self.seat_of(old)
        if number is None or not self._is_claimed(seat := self._setup.seats[number]):
            return False
        self._ban(old)
        seat.key, seat.vacant, seat.is_phone = self._claims.pop(old), False, True
        self.peers[seat.key] = Peer(seat.name, now)
        return True

    def _is_claimed(self, seat: Seat) -> bool:
        if seat.key not in self._claims:
            return False
        peer, is_guest = self.peers[seat.key], seat.role == "person" and not seat.local
        is_away = is_guest and (peer.away or not peer.connected)
        return is_away and self._claims[seat.key] not in self.peers

    def switch_own_seat(self) -> None:
        """Take the host out of their seat to run the table, or seat them again."""
        setup = self._setup
        if setup.onlooker and self.free_seats:
            setup.seats.insert(0, setup.onlooker)
            setup.onlooker = None
        elif setup.people_here:
            setup.onlooker = setup.people_here[0]
            setup.seats.remove(setup.onlooker)

    def absent_phones(self) -> list[int]:
        seated = ((seat, self.peers[seat.key]) for seat in self._setup.seats)
        return [n for n, (seat, peer) in enumerate(seated) if seat.is_phone and _is_absent(peer)]

    def sweep(self, now: float) -> None:
        """Notice silence. In a lobby, only a phone's seat outlasts its connection for long."""
        seats = {seat.key: seat for seat in self._setup.seats}
        for key, peer in list(self.peers.items()):
            seat = seats.get(key)
            if now - peer.heard > SILENCE_SECONDS and not (seat and seat.local):
                peer.connected = False
            may_return = self._setup.stays and now - peer.heard < LEADER_SECONDS
            is_awaited = seat and (seat.is_phone or may_return) and not peer.left
            is_kept = seat and (self._setup.is_dealt or is_awaited)
            if not peer.connected and not is_kept:
                del self.peers[key]
                if seat:
                    self._setup.seats.remove(seat)

    def refresh_infos(self, now: float) -> None:
        """Work out `infos`, which is what the clients are told of each seat."""
        self.infos = tuple([self._info(seat, now) for seat in self._setup.seats])

    def _info(self, seat: Seat, now: float) -> SeatInfo:
        peer = self.peers[seat.key]
        built_in = seat.bot and (seat.bot if seat.bot in BUILT_INS else STAND_IN)
        presence: Presence
        if seat.vacant:
            presence, stand_in = "vacant", True
        elif seat.is_phone and _is_absent(peer):
            is_late = peer.idle or peer.waited > self._setup.grace
            presence, stand_in = "dropped", is_late and self._setup.is_dealt
        elif not peer.connected:
            presence = "left" if peer.left else "dropped"
            stand_in = peer.idle or now - peer.heard > self._setup.grace
        else:
            presence = "failed" if peer.failed else "idle" if peer.idle else "here"
            stand_in = presence != "here"
        return SeatInfo(
            seat.name, seat.role, seat.key, presence, stand_in, built_in, self._is_claimed(seat)
        )

    def _enter(self, seat: Seat, now: float) -> Seat:
        seat.name = self._unused(seat.name)
        self.peers[seat.key] = Peer(seat.name, now)
        return seat

    def _unused(self, name: str) -> str:
        return unused_name(clean_name(name), [peer.name for peer in self.peers.values()])

    def unseat(self, key: bytes) -> None:
        self.peers.pop(key, None)
        self._setup.seats[:] = [seat for seat in self._setup.seats if seat.key != key]

    def _ban(self, key: bytes) -> None:
        self.peers.pop(key, None)
        self._setup.removed[:] = [*self._setup.removed[1 - MAX_REMOVED :], key]


def _is_absent(peer: Peer) -> bool:
    return (peer.away or not peer.connected) and not peer.left
