"""Lets another thread end a wait for sockets."""

import socket
from contextlib import suppress


class Waker:
    """A socket that becomes readable when `wake` is called."""

    def __init__(self) -> None:
        self._heard, self._rung = socket.socketpair()
        self._heard.setblocking(False)
        self._rung.setblocking(False)
        self.descriptor = self._heard.fileno()

    def wake(self) -> None:
        with suppress(OSError):
            self._rung.send(b"!")

    def clear(self) -> None:
        with suppress(OSError):
            self._heard.recv(4096)

    def close(self) -> None:
        self._heard.close()
        self._rung.close()
