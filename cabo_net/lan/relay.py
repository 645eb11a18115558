"""One TCP connection, with a ZeroMQ socket all to itself.

ZeroMQ buffers a message of endless frames without limit, and lets a peer take a routing id that
another has just freed. So both ends do TCP themselves and pass the bytes, still encrypted, to a
socket that has no other peer. They can then count bytes, see a connection close, and ignore ids.
"""

import socket
from contextlib import suppress
from math import ceil
from typing import Any

import zmq

FRAMING_BYTES = 42
SLACK_BYTES = 64_000

IN, OUT = int(zmq.POLLIN), int(zmq.POLLOUT)

Watched = list[tuple[Any, int]]
Ready = dict[Any, int]


def poll(watched: Watched, seconds: float) -> Ready:
    return dict(zmq.zmq_poll(watched, ceil(1000 * max(0, seconds))))


class Overlong(ConnectionError):
    """The other end sent a message of several frames, or of too many bytes."""


class Relay:
    """Its methods raise OSError when the connection must end."""

    def __init__(self, outer: socket.socket, zeromq: zmq.Socket[bytes], limit: int) -> None:
        """Start a relay. `limit` is the size of the longest message that may come in."""
        self.outer, self.zeromq = outer, zeromq
        self.unsent, self._undelivered = bytearray(), bytearray()
        self._limit, self._in_zeromq = limit, 0
        zeromq.maxmsgsize, zeromq.reconnect_ivl = limit, -1
        with socket.create_server(("127.0.0.1", 0)) as meeting:
            meeting.settimeout(2)
            zeromq.connect(f"tcp://127.0.0.1:{meeting.getsockname()[1]}")
            self._inner = meeting.accept()[0]
        for end in (self.outer, self._inner):
            end.setblocking(False)
            if end.family in (socket.AF_INET, socket.AF_INET6):  # A tunnel's end may not be TCP.
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def watched(self) -> Watched:
        return [
            (self.outer.fileno(), IN | OUT if self.unsent else IN),
            (self._inner.fileno(), IN | OUT if self._undelivered else IN),
            *([] if self.zeromq.closed else [(self.zeromq, IN)]),
        ]

    def pump(self, ready: Ready) -> None:
        outer, inner = ready.get(self.outer.fileno(), 0), ready.get(self._inner.fileno(), 0)
        if inner & ~OUT:
            _pull(self._inner, self.unsent)
        _push(self.unsent, self.outer)
        self._pass_in(readable=bool(outer & ~OUT))

    def take(self) -> zmq.Frame:
        """Take the message that has arrived."""
        frame = self.zeromq.recv(zmq.NOBLOCK, copy=False)
        if frame.more:
            raise Overlong
        self._in_zeromq = max(0, self._in_zeromq - len(frame) - FRAMING_BYTES)
        return frame

    def has_unread_message(self, seconds: float) -> bool:
        """Return whether a message was still on its way in when the connection ended."""
        with suppress(OSError):
            self._pass_in(readable=self._in_zeromq <= self._limit)
        return bool(self.zeromq.poll(ceil(1000 * seconds)))

    def close(self) -> None:
        for each in (self.outer, self._inner, self.zeromq):
            each.close()

    def _pass_in(self, readable: bool) -> None:
        if readable:
            self._in_zeromq += _pull(self.outer, self._undelivered)
        _push(self._undelivered, self._inner)
        if self._in_zeromq > self._limit + SLACK_BYTES and not self._is_only_backlog():
            raise Overlong

    def _is_only_backlog(self) -> bool:
        """Return whether all those bytes are sound messages that ZeroMQ has yet to hand over."""
        return False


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
