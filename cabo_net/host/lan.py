"""A table's side of the LAN: which connection belongs to which key."""

from collections.abc import Iterator
from time import monotonic

from cabo_net.host.table import Table
from cabo_net.lan.addresses import Address, parse_address
from cabo_net.lan.discovery import Announcer, Notice
from cabo_net.lan.incoming import Incoming
from cabo_net.lan.listener import FAREWELL_SECONDS, Listener
from cabo_net.lan.lookout import Lookout
from cabo_net.lan.tickets import reserve
from cabo_net.messages import FromClient, FromHost, Reader, Refused, encode

MAX_ADMITTED = 200
TWIN_SECONDS = 30
"""Another host of this game is taken to be gone when it has not been seen for so long."""

_read = Reader[FromClient](FromClient)


class LanTransport:
    """ZeroMQ with CURVE, for `cabo join`."""

    def __init__(self, listener: Listener, table: Table, host_name: str) -> None:
        assert table.setup.lan
        self._listener, self._table, self._lan = listener, table, table.setup.lan
        self._host_name = host_name
        self._incoming: dict[bytes, Incoming] = {}
        self._reserved = [reserve(seat.key) for seat in table.setup.hosts]
        self._announcer = Announcer(listener.addresses)
        listener.serve("table", table.setup.table, self._lan.secret_key, self._lan.code, self)
        self._twin: tuple[str, float] = ("", 0.0)
        listener.door.on_twin = self._saw_twin
        self._lookout: Lookout | None = None
        if table.setup.former_host or table.setup.life > 1:  # Of two hosts, one always looks.
            former = parse_address(table.setup.former_host) if table.setup.former_host else None
            self._lookout = Lookout(
                listener.door.welcome, listener.addresses, former, self._saw_twin
            )

    def admit(self, key: bytes) -> None:
        admitted = self._lan.admitted
        if key not in admitted:
            admitted.append(key)
        if len(admitted) > MAX_ADMITTED:
            admitted.remove(next(old for old in admitted if old not in self._table.roster.peers))

    def is_admitted(self, key: bytes) -> bool:
        setup = self._table.setup
        is_local = any(seat.local and seat.key == key for seat in (*setup.seats, *setup.hosts))
        return key in self._lan.admitted and not is_local

    def belongs(self, incoming: Incoming) -> bool:
        return incoming.key in self._table.roster.peers

    def collect(self, seconds: float) -> Iterator[tuple[bytes, FromClient | None]]:
        """Each sender's key and message, with None for a connection that ended."""
        twin, seen = self._twin
        self._table.twin = twin if monotonic() - seen < TWIN_SECONDS else ""
        rules, free_seats = self._table.setup.rules.name, self._table.roster.free_seats
        self._announcer.announce(Notice("table", self._host_name, rules, free_seats))
        for incoming, data in self._listener.wait(seconds):
            assert incoming.key
            current = self._incoming.get(incoming.key)
            if data is None:
                if current is incoming:
                    del self._incoming[incoming.key]
                    yield incoming.key, None
            elif message := _read(data):
                if current is not incoming and not incoming.zeromq.closed:
                    self._incoming[incoming.key] = incoming
                    if current:
                        self._listener.hang_up(current)
                yield incoming.key, message

    def wake(self) -> None:
        self._listener.wake()

    def send(self, key: bytes, message: FromHost) -> None:
        if incoming := self._incoming.get(key):
            incoming.send(encode(message))

    def _saw_twin(self, address: Address) -> None:
        """One twin may be seen at several addresses, and the first will do."""
        self._twin = (self._table.twin or str(address), monotonic())

    def close(self, for_good: bool) -> None:
        if self._lookout:
            self._lookout.close()
        for key in self._incoming if for_good else ():
            self.send(key, Refused("closed"))
        until = monotonic() + FAREWELL_SECONDS
        while self._incoming and monotonic() < until:
            list(self.collect(0.02))
        self._listener.close()
        self._announcer.close()
        for reservation in self._reserved:
            reservation.release()
