"""The thread that runs a client, so that its heartbeat goes on while a player thinks."""

import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Protocol

from cabo_net.client.client import Client, News
from cabo_net.messages import (
    HEARTBEAT_SECONDS,
    SILENCE_SECONDS,
    FromHere,
    FromHost,
    Leave,
    Refused,
    Role,
    State,
)


def _now() -> float:
    """Read a clock that runs while the machine sleeps, as `monotonic` does only on Windows."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.clock_gettime(time.CLOCK_MONOTONIC)


class Link(Protocol):
    """Carries messages to one host and from it."""

    @property
    def send(self) -> Callable[[FromHere], None]: ...
    def receive(self, seconds: float) -> FromHost | None: ...
    def wake(self) -> None: ...
    def reconnect(self) -> None: ...
    def close(self) -> None: ...


class Connection:
    """A client on a link. Any thread may use it."""

    def __init__(
        self, link: Link, name: str, role: Role, keep: Callable[[Client], None] | None = None
    ) -> None:
        """Connect. `keep` is called after each message, before its news is passed on."""
        self.client = Client(name, role, _now())
        self.client.send_hello(_now())  # Before anything else that is sent.
        self.news = SimpleQueue[News | None]()
        """Ends with None."""
        self.answered = threading.Event()
        self.refused: Refused | None = None
        self._link, self._keep = link, keep
        self._lock, self._closing = threading.Lock(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def move(self, answered: State, move: str) -> None:
        with self._lock:
            self.client.move(answered, move)
        self._link.wake()

    def send(self, message: FromHere) -> None:
        with self._lock:
            self.client.outbox.append(message)
        self._link.wake()

    def give_up(self) -> None:
        """Have the host's stand-in play this seat."""
        with self._lock:
            self.client.failed = True
            self.client.send_hello(_now())
        self._link.wake()

    def close(self) -> None:
        self._closing = True
        self._link.wake()
        self._thread.join()

    def _run(self) -> None:
        client, link, connected_at = self.client, self._link, _now()
        message: FromHost | None = None
        while not self.refused and not self._closing:
            now = _now()
            with self._lock:
                news = client.receive(message, now) if message else []
                news += client.tick(now)
                outgoing, client.outbox = client.outbox, []
            if client.is_lost and outgoing and now - connected_at > SILENCE_SECONDS:
                link.reconnect()
                connected_at = now
            for each in outgoing:
                link.send(each)
            if message and self._keep:
                self._keep(client)
            for item in news:
                self.refused = item if isinstance(item, Refused) else self.refused
                self.news.put(item)
            if news:
                self.answered.set()
            message = None if self.refused else link.receive(HEARTBEAT_SECONDS / 4)
        link.send(Leave())
        link.close()
        self.news.put(None)
