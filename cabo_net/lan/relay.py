"""One incoming connection, with a ROUTER socket all to itself.

ZeroMQ buffers a message of endless frames without limit, and lets a peer take a routing id that
another has just freed. So the host accepts TCP itself and passes the bytes, still encrypted, to a
socket that has no other peer. It can then count bytes, see a connection close, and ignore ids.
"""

import socket
from contextlib import suppress

import zmq

from cabo_net.lan.door import Visit

FRAMING_BYTES = 42
SLACK_BYTES = 64_000
MAX_UNSENT_BYTES = 1_000_000


class Caller:
    def __init__(
        self, outer: socket.socket, source: str, router: zmq.Socket[bytes], limit: int, now: float
    ) -> None:
        self.outer, self.router, self.heard = outer, router, now
        self.visit = Visit(source)
        self.key: bytes | None = None
        """Authenticated by CURVE."""
        self.unsent = bytearray()
        self.undelivered = bytearray()
        self._limit, self._in_zeromq, self._route = limit, 0, b""
        with socket.create_server(("127.0.0.1", 0)) as meeting:
            meeting.settimeout(2)
            router.connect(f"tcp://127.0.0.1:{meeting.getsockname()[1]}")
            self.inner = meeting.accept()[0]
        for end in (self.outer, self.inner):
            end.setblocking(False)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def pass_in(self, readable: bool) -> None:
        """Like the other methods, raises OSError when the connection must end."""
        if readable:
            self._in_zeromq += _pull(self.outer, self.undelivered)
        if self._in_zeromq > self._limit + SLACK_BYTES:
            raise ConnectionError("sent too much")
        _push(self.undelivered, self.inner)

    def pass_out(self, readable: bool) -> None:
        if readable:
            _pull(self.inner, self.unsent)
        _push(self.unsent, self.outer)
        if len(self.unsent) > MAX_UNSENT_BYTES:
            raise ConnectionError("stopped reading")

    def receive(self, now: float) -> bytes:
        self._route = self.router.recv(zmq.NOBLOCK)
        frame = self.router.recv(zmq.NOBLOCK, copy=False)
        if frame.more:
            raise ConnectionError("sent several frames")
        if self.key is None and self.router.mechanism == zmq.CURVE:
            self.key = bytes.fromhex(str(frame.get("User-Id")))
        self.heard = now
        self._in_zeromq = max(0, self._in_zeromq - len(frame) - FRAMING_BYTES)
        return bytes(frame.bytes)

    def send(self, data: bytes) -> None:
        if not self.router.closed:
            self.router.send(self._route, _MORE_AT_ONCE)
            self.router.send(data, zmq.NOBLOCK)

    def close(self) -> None:
        for each in (self.outer, self.inner, self.router):
            each.close()


_MORE_AT_ONCE = int(zmq.SNDMORE | zmq.NOBLOCK)


def _pull(source: socket.socket, buffer: bytearray) -> int:
    try:
        data = source.recv(32768)
    except BlockingIOError:
        return 0
    if not data:
        raise ConnectionError("closed")
    buffer += data
    return len(data)


def _push(buffer: bytearray, target: socket.socket) -> None:
    if buffer:
        with suppress(BlockingIOError):
            del buffer[: target.send(buffer)]
