"""The ways by which messages reach a host and leave it."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Protocol

from cabo_net.messages import FromHere, FromHost

Arrival = tuple[bytes, FromHere | None]
"""A sender's key and its message, or None if its connection ended."""


class Transport(Protocol):
    """A way for messages to reach the host. All but `wake` run in the host's own thread."""

    def collect(self, seconds: float) -> Iterable[Arrival]:
        """Return what has arrived, after waiting at most so long for it."""

    def wake(self) -> None:
        """End the wait in `collect`."""

    def send(self, key: bytes, message: FromHost) -> None:
        """Send a message. A key that is not this transport's is passed over."""

    def close(self, for_good: bool) -> None:
        """Close the connections. Unless it is `for_good`, clients wait for a resume."""


class Phones(Transport, Protocol):
    """The transport for browsers. It is a front end too, so the host is handed its maker."""

    def link_changed(self) -> None:
        """Take note that the setup has a new token for the link."""


class LocalLink:
    """A client's link to a host in the same process."""

    def __init__(self, post: Callable[[FromHere], None], close: Callable[[], object]) -> None:
        self.send, self._close = post, close
        self.inbox = SimpleQueue[FromHost | None]()

    def receive(self, seconds: float) -> FromHost | None:
        try:
            return self.inbox.get(timeout=seconds)
        except Empty:
            return None

    def wake(self) -> None:
        self.inbox.put(None)

    def reconnect(self) -> None:
        pass

    def close(self) -> None:
        self._close()


class LocalTransport:
    """The transport for clients in the host's own process, which are like any others."""

    def __init__(self, wake_host: Callable[[], None]) -> None:
        self._wake_host, self._woken = wake_host, threading.Event()
        self._posted = deque[Arrival]()
        self._links: dict[bytes, LocalLink] = {}

    def post(self, key: bytes, message: FromHere | None) -> None:
        self._posted.append((key, message))
        self._wake_host()

    def link(self, key: bytes) -> LocalLink:
        def unlink() -> None:
            if self._links.get(key) is link:
                del self._links[key]

        link = self._links[key] = LocalLink(partial(self.post, key), unlink)
        return link

    def collect(self, seconds: float) -> list[Arrival]:
        self._woken.wait(seconds)
        self._woken.clear()
        return [self._posted.popleft() for _ in range(len(self._posted))]

    def wake(self) -> None:
        self._woken.set()

    def send(self, key: bytes, message: FromHost) -> None:
        if link := self._links.get(key):
            link.inbox.put(message)

    def close(self, for_good: bool) -> None:
        pass
