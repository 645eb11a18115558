"""The host's sockets: the door on one port, and on the next, CURVE for the keys that it let in."""

import socket
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from time import monotonic
from typing import Any, Protocol

import zmq

from cabo_net.lan.addresses import Address, own_hosts
from cabo_net.lan.caller import Caller
from cabo_net.lan.door import Door
from cabo_net.lan.pairing import public_key
from cabo_net.lan.ports import open_ports
from cabo_net.lan.waker import Waker
from cabo_net.messages import MAX_CLIENT_BYTES, PROTOCOL, Purpose, Welcome, encode

MAX_CONNECTIONS = 40
IDLE_SECONDS = 60

_IN, _OUT = int(zmq.POLLIN), int(zmq.POLLOUT)


class Guests(Protocol):
    """Who may connect, and who is worth keeping when there are too many connections."""

    def admit(self, key: bytes) -> None: ...
    def is_admitted(self, key: bytes) -> bool: ...
    def belongs(self, caller: Caller) -> bool: ...


class Listener:
    """Opens its ports at once, so that a port in use is known before anything else is done."""

    def __init__(self, bind: str | None, port: int | None) -> None:
        self.bind = bind and bind.strip().strip("[]")
        self._door_port, self._curve_port = open_ports(self.bind, port)
        self.port: int = self._door_port.getsockname()[1]
        self.addresses = [Address(host, self.port) for host in own_hosts(self.bind)]
        self._context = zmq.Context()
        self._context.linger = 0
        self._zap = self._context.socket(zmq.REP)
        self._zap.bind("inproc://zeromq.zap.01")
        self._waker = Waker()
        self.wake: Callable[[], None] = self._waker.wake
        self._callers: dict[Caller, bool] = {}  # Whether it came to the door.
        self._arrived: list[tuple[Caller, bytes | None]] = []

    def serve(
        self,
        purpose: Purpose,
        table: str,
        secret_key: bytes,
        code: str,
        guests: Guests,
        max_bytes: int = MAX_CLIENT_BYTES,
    ) -> None:
        welcome = Welcome(PROTOCOL, purpose, table, public_key(secret_key), open=not code)
        self._door = Door(welcome, code, guests.admit)
        self._secret_key, self._guests, self._max_bytes = secret_key, guests, max_bytes

    def wait(self, seconds: float) -> list[tuple[Caller, bytes | None]]:
        """The messages from admitted callers, with None for a connection that ended."""
        fixed = (self._door_port.fileno(), self._curve_port.fileno(), self._waker.descriptor)
        watched: list[tuple[Any, int]] = [(each, _IN) for each in (*fixed, self._zap)]
        for caller in self._callers:
            watched += (
                (caller.outer.fileno(), _IN | _OUT if caller.unsent else _IN),
                (caller.inner.fileno(), _IN | _OUT if caller.undelivered else _IN),
                (caller.router, _IN),
            )
        ready: dict[Any, int] = dict(zmq.zmq_poll(watched, ceil(1000 * seconds)))
        now = monotonic()
        for caller in list(self._callers):
            try:
                self._attend(caller, ready, now)
            except (OSError, zmq.ZMQError):
                self.hang_up(caller)
        if self._zap in ready:
            self._authenticate()
        if self._waker.descriptor in ready:
            self._waker.clear()
        for port in (self._door_port, self._curve_port):
            if port.fileno() in ready:
                self._accept(port, now)
        arrived, self._arrived = self._arrived, []
        return arrived

    def hang_up(self, caller: Caller) -> None:
        if self._callers.pop(caller, None) is not None:
            with suppress(OSError, zmq.ZMQError):  # A last word may still be on its way in.
                if caller.key and caller.router.poll(5):
                    self._arrived.append((caller, caller.receive(caller.heard)))
            caller.close()
            if caller.key:
                self._arrived.append((caller, None))

    def close(self) -> None:
        for caller in self._callers:
            caller.close()
        for each in (self._door_port, self._curve_port, self._waker):
            each.close()
        self._context.destroy()

    def _attend(self, caller: Caller, ready: dict[Any, int], now: float) -> None:
        outer, inner = ready.get(caller.outer.fileno(), 0), ready.get(caller.inner.fileno(), 0)
        if caller.router in ready:
            data = caller.receive(now)
            if self._callers[caller]:
                caller.send(encode(self._door.answer(caller.visit, data, now)))
            else:
                self._arrived.append((caller, data))
        if outer or inner:
            caller.pass_out(readable=bool(inner & ~_OUT))
            caller.pass_in(readable=bool(outer & ~_OUT))
        if now - caller.heard > IDLE_SECONDS:
            raise TimeoutError

    def _accept(self, port: socket.socket, now: float) -> None:
        try:
            outer, (source, *_) = port.accept()
        except OSError:
            return
        if len(self._callers) >= MAX_CONNECTIONS:
            self.hang_up(min(self._callers, key=lambda c: (self._guests.belongs(c), c.heard)))
        at_door = port is self._door_port
        limit = MAX_CLIENT_BYTES if at_door else self._max_bytes
        try:
            router = self._context.socket(zmq.ROUTER)
        except zmq.ZMQError:
            outer.close()
            return
        router.maxmsgsize, router.reconnect_ivl = limit, -1
        if not at_door:
            router.curve_server, router.curve_secretkey = True, self._secret_key
        try:
            self._callers[Caller(outer, source, router, limit, now)] = at_door
        except OSError:
            outer.close()
            router.close()

    def _authenticate(self) -> None:
        """Answers ZeroMQ's question (ZAP) whether a key that has proved itself may come in."""
        version, request, *_, key = self._zap.recv_multipart()
        status = b"200" if self._guests.is_admitted(key) else b"400"
        self._zap.send_multipart([version, request, status, b"", key.hex().encode(), b""])
