"""A client's connection to one of a host's ports."""

import socket
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

import zmq

from cabo_net.lan.addresses import Address
from cabo_net.lan.relay import IN, OUT, Overlong, Relay, Watched, poll
from cabo_net.lan.waker import Waker
from cabo_net.messages import MAX_HOST_BYTES

if TYPE_CHECKING:  # A game on the LAN loads no HTTP library.
    from cabo_net.web.tunnel import Tunnel

LINGER_SECONDS = 0.2


class Keys(NamedTuple):
    """What CURVE needs."""

    secret: bytes
    public: bytes
    host: bytes


class _Outgoing(Relay):
    """A client may have slept through many messages, and has the time to find out."""

    def _is_only_backlog(self) -> bool:
        return not self.zeromq.closed and bool(self.zeromq.poll(1000))


class ClientSocket:
    """Connects whenever it has something to send. Only `wake` is for other threads."""

    def __init__(self, way: "Address | Tunnel", keys: Keys | None = None) -> None:
        """Connect to a host, at a numeric address or through a tunnel."""
        self.way, self._keys = way, keys
        self._waker = Waker()
        self.wake: Callable[[], None] = self._waker.wake
        self.was_cut = False
        self._relay: Relay | None = None
        self._is_connected = False
        self._arrived = deque[bytes]()

    def send(self, data: bytes) -> None:
        """Queue a message, which leaves during `receive`. Heartbeats repeat what matters."""
        try:
            self._relay = self._relay or self._connect()
            self._relay.zeromq.send(data, zmq.NOBLOCK)
        except zmq.Again:
            return
        except (OSError, zmq.ZMQError):
            self.reconnect()

    def receive(self, seconds: float) -> bytes | None:
        until = monotonic() + seconds
        while not self._arrived and self._attend(until - monotonic()):
            pass
        return self._arrived.popleft() if self._arrived else None

    def reconnect(self) -> None:
        """Connect afresh, since TCP can take minutes to notice that the other end is gone."""
        relay, self._relay, self.was_cut = self._relay, None, True
        if relay:
            relay.close()

    def close(self) -> None:
        if self._relay and self._is_connected:
            self._relay.zeromq.close(int(1000 * LINGER_SECONDS))
            until = monotonic() + LINGER_SECONDS
            with suppress(OSError):  # ZeroMQ ends the connection when it has said everything.
                while monotonic() < until:
                    self._relay.pump(poll(self._relay.watched(), until - monotonic()))
        self.reconnect()
        if self._keys and not isinstance(self.way, Address):
            self.way.flush()
        self._waker.close()

    def _attend(self, seconds: float) -> bool:
        """Wait on the sockets once, and return whether it is worth waiting again."""
        relay, watched = self._relay, Watched([(self._waker.descriptor, IN)])
        if relay:
            watched += relay.watched() if self._is_connected else [(relay.outer.fileno(), OUT)]
        ready = poll(watched, seconds)
        try:
            if relay and not self._is_connected:
                self._is_connected = relay.outer.fileno() in ready
            elif relay:
                if relay.zeromq in ready:
                    self._arrived.append(relay.take().bytes)
                    ready.pop(relay.outer.fileno(), 0)  # A backlog waits in TCP, not in ZeroMQ.
                relay.pump(ready)
        except (OSError, zmq.ZMQError) as error:
            self._keep_unread_messages(error)
            self.reconnect()
        if self._waker.descriptor in ready:
            self._waker.clear()
            return False
        return seconds > 0

    def _keep_unread_messages(self, error: Exception) -> None:
        if self._relay and not isinstance(error, ConnectionRefusedError | Overlong):
            with suppress(OSError, zmq.ZMQError):
                while self._relay.has_unread_message(0.05) and len(self._arrived) < 1000:
                    self._arrived.append(self._relay.take().bytes)

    def _connect(self) -> Relay:
        with ExitStack() as undo:
            if isinstance(self.way, Address):
                family, *_, target = socket.getaddrinfo(*self.way, type=socket.SOCK_STREAM)[0]
                outer = undo.enter_context(socket.socket(family))
                outer.setblocking(False)
                with suppress(BlockingIOError):
                    outer.connect(target)
            else:
                outer = undo.enter_context(self.way.dial())
            dealer: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
            undo.callback(dealer.close)
            dealer.linger, dealer.sndhwm = 0, 100
            if self._keys:
                dealer.curve_secretkey, dealer.curve_publickey, dealer.curve_serverkey = self._keys
            relay, self._is_connected = _Outgoing(outer, dealer, MAX_HOST_BYTES), False
            undo.pop_all()
        return relay
