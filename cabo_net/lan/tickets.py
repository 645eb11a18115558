"""The key with which a player holds a seat, kept on disk so that a restart gets the seat back."""

import hashlib
from contextlib import suppress
from itertools import count
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from cabo import CaboError, files
from cabo_net import home
from cabo_net.lan.key_exchange import new_secret_key, public_key
from cabo_net.messages import Key

FORMAT = 1


class StoredTicket(msgspec.Struct):
    """A ticket's file."""

    format: int
    secret_key: Key
    host_key: bytes = b""
    """Of the host that admitted this key, and the code that it took."""
    code: str = ""
    token: str = ""
    """The author's own, if that host is a league."""


class Ticket:
    """The first ticket for this table and name that no running program holds."""

    stored: StoredTicket
    key: bytes

    def __init__(self, table: str, name: str, wait: bool = False) -> None:
        folder, who = home.folder("tickets"), hashlib.sha256(name.casefold().encode()).hexdigest()
        self.obstacle: Literal["seat-in-use", "key-lost"] | None = None
        """Why this may not be the ticket that its holder had before."""
        for number in count(1):
            if number > 1:
                self.obstacle = "seat-in-use"
            self._path = folder / f"{table}-{who[:12]}-{number}.json"
            self._lock = FileLock(self._path.with_suffix(".lock"), thread_local=False)
            try:
                self._lock.acquire(blocking=wait)
            except Timeout:
                continue
            self._read_or_make()
            if not _is_reserved(self.key):
                return
            self.release()

    def save(self) -> None:
        files.write_private(self._path, msgspec.json.encode(self.stored), durable=True)

    def delete(self) -> None:
        files.with_retries(self._path.unlink, True)

    def release(self) -> None:
        self._lock.release()

    def _read_or_make(self) -> None:
        if self._path.exists():
            try:
                self.stored = files.read_json(self._path, FORMAT, StoredTicket)
            except CaboError as error:
                if isinstance(error, files.TooNew):
                    raise
                self.obstacle = "key-lost"
                files.with_retries(self._path.replace, self._path.with_suffix(".damaged"))
                home.warn(f"The key in {self._path} was damaged, so a new one takes its place.")
        if not self._path.exists():
            self.stored = StoredTicket(FORMAT, new_secret_key())
            self.save()
        self.key = public_key(self.stored.secret_key)


def reserve(key: bytes) -> FileLock:
    """Keep the ticket of the host's own player from a namesake who joins from the same account."""
    lock = _reservation(key)
    with suppress(Timeout):
        lock.acquire(timeout=1)
    return lock


def _is_reserved(key: bytes) -> bool:
    try:
        with _reservation(key).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _reservation(key: bytes) -> FileLock:
    return FileLock(home.folder("locks") / key.hex()[:16], thread_local=False)
