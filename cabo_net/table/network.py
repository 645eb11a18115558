"""A table's side of the LAN: which connection belongs to which key."""

from collections.abc import Iterator
from time import monotonic

from cabo_net.lan.caller import Caller
from cabo_net.lan.discovery import Announcer, Notice
from cabo_net.lan.listener import Listener
from cabo_net.lan.tickets import reserve
from cabo_net.messages import FromClient, FromHost, Reader, Refused, encode
from cabo_net.table.table import Table

MAX_ADMITTED = 200
FAREWELL_SECONDS = 0.3

_read = Reader[FromClient](FromClient)


class Network:
    def __init__(self, listener: Listener, table: Table, host_name: str) -> None:
        assert table.setup.lan
        self._listener, self._table, self._lan = listener, table, table.setup.lan
        self._host_name = host_name
        self._callers: dict[bytes, Caller] = {}
        self._reserved = [reserve(seat.key) for seat in table.setup.people_here]
        self._announcer = Announcer(listener.addresses)
        self.addresses, self.code, self.wake = listener.addresses, self._lan.code, listener.wake
        listener.serve("table", table.setup.table, self._lan.secret_key, self.code, self)

    def admit(self, key: bytes) -> None:
        admitted = self._lan.admitted
        if key not in admitted:
            admitted.append(key)
        if len(admitted) > MAX_ADMITTED:
            admitted.remove(next(old for old in admitted if old not in self._table.roster.peers))

    def is_admitted(self, key: bytes) -> bool:
        is_local = any(seat.local and seat.key == key for seat in self._table.setup.seats)
        return key in self._lan.admitted and not is_local

    def belongs(self, caller: Caller) -> bool:
        return caller.key in self._table.roster.peers

    def wait(self, seconds: float) -> Iterator[tuple[bytes, FromClient | None]]:
        """Each sender's key and message, with None for a connection that ended."""
        rules, free_seats = self._table.setup.rules.name, self._table.roster.free_seats
        self._announcer.announce(Notice("table", self._host_name, rules, free_seats))
        for caller, data in self._listener.wait(seconds):
            assert caller.key
            current = self._callers.get(caller.key)
            if data is None:
                if current is caller:
                    del self._callers[caller.key]
                    yield caller.key, None
            elif message := _read(data):
                if current is not caller and not caller.router.closed:
                    self._callers[caller.key] = caller
                    if current:
                        self._listener.hang_up(current)
                yield caller.key, message

    def send(self, key: bytes, message: FromHost) -> None:
        if caller := self._callers.get(key):
            caller.send(encode(message))

    def close(self, for_good: bool) -> None:
        for key in self._callers if for_good else ():
            self.send(key, Refused("closed"))
        until = monotonic() + FAREWELL_SECONDS
        while self._callers and monotonic() < until:
            list(self.wait(0.02))
        self._listener.close()
        self._announcer.close()
        for reservation in self._reserved:
            reservation.release()
