"""One connection to a host, as the host sees it."""

import socket

import zmq

from cabo_net.lan.handshake import Handshake
from cabo_net.lan.relay import Ready, Relay

MAX_UNSENT_BYTES = 1_000_000

_MORE_AT_ONCE = int(zmq.SNDMORE | zmq.NOBLOCK)


class PeerSocket(Relay):
    """A relay to a ROUTER, which knows who is at the other end."""

    def __init__(
        self,
        outer: socket.socket,
        handshake: Handshake,
        router: zmq.Socket[bytes],
        limit: int,
        now: float,
    ) -> None:
        super().__init__(outer, router, limit)
        self.handshake, self.heard = handshake, now
        self.key: bytes | None = None
        """Authenticated by CURVE."""
        self._route = b""

    def pump(self, ready: Ready) -> None:
        super().pump(ready)
        if len(self.unsent) > MAX_UNSENT_BYTES:
            raise ConnectionError("stopped reading")

    def receive(self, now: float) -> bytes:
        self._route = self.zeromq.recv(zmq.NOBLOCK)
        frame = self.take()
        if self.key is None and self.zeromq.mechanism == zmq.CURVE:
            self.key = bytes.fromhex(str(frame.get("User-Id")))
        self.heard = now
        return bytes(frame.bytes)

    def send(self, data: bytes) -> None:
        if not self.zeromq.closed:
            self.zeromq.send(self._route, _MORE_AT_ONCE)
            self.zeromq.send(data, zmq.NOBLOCK)
