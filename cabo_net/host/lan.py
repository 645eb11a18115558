"""A table's side of the LAN: which connection belongs to which key."""

from collections.abc import Iterator
from time import monotonic

from cabo_net.host.table import Table
from cabo_net.lan.addresses import Address, parse_address
from cabo_net.lan.discovery import Announcer, Notice
from cabo_net.lan.duplicate_hosts import DuplicateHostDetector
from cabo_net.lan.handshake import Handshake
from cabo_net.lan.listener import FLUSH_SECONDS, Listener
from cabo_net.lan.peer_socket import PeerSocket
from cabo_net.lan.tickets import reserve
from cabo_net.messages import HEARTBEAT_SECONDS, FromClient, FromHost, Reader, Refused, encode

MAX_ADMITTED = 200
DUPLICATE_SECONDS = 30
"""Another host of this game is taken to be gone when it has not been seen for so long."""

_read = Reader[FromClient](FromClient)


class LanTransport:
    """The transport for `cabo join`: ZeroMQ with CURVE."""

    def __init__(self, listener: Listener, table: Table, host_name: str) -> None:
        assert table.setup.lan
        self._listener, self._table, self._lan = listener, table, table.setup.lan
        self._host_name = host_name
        self._peers: dict[bytes, PeerSocket] = {}
        self._reserved = [reserve(seat.key) for seat in table.setup.hosts]
        self._announcer = Announcer(listener.addresses)
        listener.serve("table", table.setup.table, self._lan.secret_key, self._lan.code, self)
        self._duplicate: tuple[str, float] = ("", 0.0)
        listener.handshakes.on_duplicate = self._saw_duplicate
        self._detector: DuplicateHostDetector | None = None
        if table.setup.former_host or table.setup.life > 1:  # Of two hosts, one always looks.
            former = parse_address(table.setup.former_host) if table.setup.former_host else None
            self._detector = DuplicateHostDetector(
                listener.handshakes.welcome, listener.addresses, former, self._saw_duplicate
            )

    def token_for(self, handshake: Handshake, token_id: str) -> str | None:
        web = self._table.setup.web
        return (web.token if web else "") if handshake.by_link else None

    def admit(self, handshake: Handshake) -> None:
        web = self._table.setup.web
        admitted = web.admitted if web and handshake.by_link else self._lan.admitted
        if handshake.key not in admitted:
            admitted.append(handshake.key)
        if len(admitted) > MAX_ADMITTED:
            admitted.remove(
                next(old for old in admitted if old not in self._table.attendance.peers)
            )

    def is_admitted(self, key: bytes) -> bool:
        setup = self._table.setup
        is_local = any(seat.local and seat.key == key for seat in (*setup.seats, *setup.hosts))
        by_link = setup.web.admitted if setup.web else ()
        return key in (*self._lan.admitted, *by_link) and not is_local

    def belongs(self, peer: PeerSocket) -> bool:
        return peer.key in self._table.attendance.peers

    def collect(self, seconds: float) -> Iterator[tuple[bytes, FromClient | None]]:
        """Return each sender's key and message, with None for a connection that ended."""
        duplicate_host, seen = self._duplicate
        self._table.duplicate_host = (
            duplicate_host if monotonic() - seen < DUPLICATE_SECONDS else ""
        )
        rules, free_seats = self._table.setup.rules.name, self._table.attendance.free_seats
        self._announcer.announce(Notice("table", self._host_name, rules, free_seats))
        for peer, data in self._listener.wait(seconds):
            assert peer.key
            current = self._peers.get(peer.key)
            if data is None:
                if current is peer:
                    del self._peers[peer.key]
                    yield peer.key, None
            elif current and _is_live_elsewhere(current, peer):
                continue  # If its player has really moved, a later heartbeat gets through.
            elif message := _read(data):
                if current is not peer and not peer.zeromq.closed:
                    self._peers[peer.key] = peer
                    if current:
                        self._listener.hang_up(current)
                yield peer.key, message

    def wake(self) -> None:
        self._listener.wake()

    def send(self, key: bytes, message: FromHost) -> None:
        if peer := self._peers.get(key):
            peer.send(encode(message))

    def _saw_duplicate(self, address: Address) -> None:
        """Note another host of this table. The first of its addresses will do."""
        self._duplicate = (self._table.duplicate_host or str(address), monotonic())

    def close(self, for_good: bool) -> None:
        if self._detector:
            self._detector.close()
        for key in self._peers if for_good else ():
            self.send(key, Refused("closed"))
        until = monotonic() + FLUSH_SECONDS
        while self._peers and monotonic() < until:
            list(self.collect(0.02))
        self._listener.close()
        self._announcer.close()
        for reservation in self._reserved:
            reservation.release()


def _is_live_elsewhere(current: PeerSocket, newcomer: PeerSocket) -> bool:
    is_live = newcomer.heard - current.heard < 2.5 * HEARTBEAT_SECONDS
    return is_live and current.handshake.source != newcomer.handshake.source
