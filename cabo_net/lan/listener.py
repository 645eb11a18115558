"""The host's sockets: the handshake on one port, and on the next, CURVE for admitted keys."""

import socket
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Protocol

import zmq

from cabo_net.lan.addresses import Address, own_hosts
from cabo_net.lan.handshake import Admission, Handshake, HandshakeServer
from cabo_net.lan.key_exchange import public_key
from cabo_net.lan.peer_socket import PeerSocket
from cabo_net.lan.ports import open_ports
from cabo_net.lan.relay import IN, Ready, Watched, poll
from cabo_net.lan.waker import Waker
from cabo_net.messages import HANDSHAKE_VERSION, MAX_CLIENT_BYTES, Purpose, Welcome, encode

MAX_CONNECTIONS = 40
IDLE_SECONDS = 60
FLUSH_SECONDS = 0.3
"""For last words to leave, before the sockets close."""


class Guests(Admission, Protocol):
    """Who may connect, and who is worth keeping when there are too many connections."""

    def is_admitted(self, key: bytes) -> bool: ...
    def belongs(self, peer: PeerSocket) -> bool: ...


class Listener:
    """Opens its ports at once, so that a port in use is known before anything else is done."""

    def __init__(self, bind: str | None, port: int | None) -> None:
        self.bind = bind and bind.strip().strip("[]")
        self._handshake_port, self._curve_port = open_ports(self.bind, port)
        self.port: int = self._handshake_port.getsockname()[1]
        self.addresses = [Address(host, self.port) for host in own_hosts(self.bind)]
        self.max_connections = MAX_CONNECTIONS
        self._context = zmq.Context()
        self._context.linger = 0
        self._zap = self._context.socket(zmq.REP)
        self._zap.bind("inproc://zeromq.zap.01")
        self._waker = Waker()
        self.wake: Callable[[], None] = self._waker.wake
        self._peers: dict[PeerSocket, bool] = {}  # Whether it came to the handshake port.
        self._arrived: list[tuple[PeerSocket, bytes | None]] = []
        self._tunnelled = deque[tuple[socket.socket, Handshake, bool]]()

    def serve(
        self,
        purpose: Purpose,
        table: str,
        secret_key: bytes,
        code: str,
        guests: Guests,
        max_bytes: int = MAX_CLIENT_BYTES,
    ) -> None:
        welcome = Welcome(HANDSHAKE_VERSION, purpose, table, public_key(secret_key), open=not code)
        self.handshakes = HandshakeServer(welcome, code, guests)
        self._secret_key, self._guests, self._max_bytes = secret_key, guests, max_bytes

    def adopt(self, connection: socket.socket, source: str, is_handshake: bool) -> None:
        """Take a connection that came through the web server's tunnel. Any thread may call this."""
        self._tunnelled.append((connection, Handshake(source, by_link=True), is_handshake))
        self.wake()

    def wait(self, seconds: float) -> list[tuple[PeerSocket, bytes | None]]:
        """Wait for messages from admitted connections. None stands for a connection that ended."""
        fixed = (self._handshake_port.fileno(), self._curve_port.fileno(), self._waker.descriptor)
        watched: Watched = [(each, IN) for each in (*fixed, self._zap)]
        for peer in self._peers:
            watched += peer.watched()
        ready = poll(watched, seconds)
        now = monotonic()
        for peer in list(self._peers):
            try:
                self._attend(peer, ready, now)
            except (OSError, zmq.ZMQError):
                self.hang_up(peer)
        if self._zap in ready:
            self._authenticate()
        if self._waker.descriptor in ready:
            self._waker.clear()
        for port in (self._handshake_port, self._curve_port):
            if port.fileno() in ready:
                with suppress(OSError):
                    outer, (source, *_) = port.accept()
                    handshake = Handshake(source.removeprefix("::ffff:"))
                    self._add(outer, handshake, port is self._handshake_port, now)
        while self._tunnelled:
            self._add(*self._tunnelled.popleft(), now)
        arrived, self._arrived = self._arrived, []
        return arrived

    def hang_up(self, peer: PeerSocket) -> None:
        if self._peers.pop(peer, None) is not None:
            with suppress(OSError, zmq.ZMQError):  # A last word may still be on its way in.
                if peer.key and peer.has_unread_message(0.005):
                    self._arrived.append((peer, peer.receive(peer.heard)))
            peer.close()
            if peer.key:
                self._arrived.append((peer, None))

    def close(self) -> None:
        for peer in self._peers:
            peer.close()
        for each in (self._handshake_port, self._curve_port, self._waker):
            each.close()
        self._context.destroy()

    def _attend(self, peer: PeerSocket, ready: Ready, now: float) -> None:
        if peer.zeromq in ready:
            data = peer.receive(now)
            if self._peers[peer]:
                peer.send(encode(self.handshakes.answer(peer.handshake, data, now)))
            else:
                self._arrived.append((peer, data))
        peer.pump(ready)
        if now - peer.heard > IDLE_SECONDS:
            raise TimeoutError

    def _add(
        self, outer: socket.socket, handshake: Handshake, is_handshake: bool, now: float
    ) -> None:
        if len(self._peers) >= self.max_connections:
            held = Counter(peer.handshake.source for peer in self._peers)
            worth = {
                p: (self._guests.belongs(p), -held[p.handshake.source], p.heard)
                for p in self._peers
            }
            self.hang_up(min(worth, key=worth.__getitem__))
        limit = MAX_CLIENT_BYTES if is_handshake else self._max_bytes
        try:
            router = self._context.socket(zmq.ROUTER)
        except zmq.ZMQError:
            outer.close()
            return
        if not is_handshake:
            router.curve_server, router.curve_secretkey = True, self._secret_key
        try:
            self._peers[PeerSocket(outer, handshake, router, limit, now)] = is_handshake
        except OSError:
            outer.close()
            router.close()

    def _authenticate(self) -> None:
        """Answer ZeroMQ's question (ZAP) whether a key that has proved itself may come in."""
        version, request, *_, key = self._zap.recv_multipart()
        status = b"200" if self._guests.is_admitted(key) else b"400"
        self._zap.send_multipart([version, request, status, b"", key.hex().encode(), b""])
