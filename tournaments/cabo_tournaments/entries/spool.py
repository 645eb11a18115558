"""What has arrived at an inbox: the entries that wait for their check, verdicts and refusals."""

import hashlib
import os
import threading
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import msgspec

from cabo import CaboError, files
from cabo.text import matching_key
from cabo_bots.bundle import Bundle
from cabo_tournaments.entries.ledger import entry_fingerprint, size_of

FORMAT = 1
KEPT_VERDICTS = 25
"""For each name."""
ROOMY_LOG_BYTES = 20_000_000
"""Once the log of refusals is this large, it no longer takes those for sending too often."""
DAMAGED = (
    "The copy that waited for its check was damaged on the organiser's disk. Send the same files "
    "again, and they keep their time."
)
_TIME_IN_NAME = "%Y%m%d-%H%M%S.%f"


class Sender(msgspec.Struct, frozen=True):
    """Who sends an entry."""

    name: str
    """Of their entry."""
    owner: str
    source: str
    """The address that it comes from."""


class Receipt(msgspec.Struct, frozen=True, dict=True):
    """An entry's arrival, and once it is checked, its verdict."""

    format: int
    sender: Sender
    arrived: datetime
    fingerprint: str
    size: int
    verdict: str = ""
    """Empty while it waits."""
    version: int = 0
    """The number that it was entered under, if it passed."""

    @cached_property
    def id(self) -> str:
        """An identifier that sorts by time."""
        return f"{self.arrived:{_TIME_IN_NAME}}-{_tag(self.sender.name, self.fingerprint)}"


class LoggedRefusal(msgspec.Struct, frozen=True):
    """One line of the log of refusals."""

    format: int
    time: datetime
    name: str
    """Of the entry, or nothing if its sender is unknown."""
    source: str
    cause: str


class _Verdicts(msgspec.Struct):
    format: int
    receipts: list[Receipt]


class Spool:
    """A waiting entry is one file: its receipt as a line of JSON, and then its files in msgpack."""

    def __init__(self, folder: Path) -> None:
        self._waiting, self._verdicts = folder / "spool", folder / "verdicts"
        self._log, self._unlogged, self._logging = folder / "refusals.jsonl", b"", threading.Lock()
        self._known: dict[str, Receipt] = {}

    def add(self, receipt: Receipt, bundle: Bundle) -> None:
        """Store an entry. When this returns, it outlasts a power cut."""
        data = msgspec.json.encode(receipt) + b"\n" + msgspec.msgpack.encode(bundle)
        _write(self._waiting / f"{receipt.id}.entry", data)

    def waiting(self) -> list[Receipt]:
        """Return the receipts of the entries that have no verdict yet, oldest first."""
        names = os.listdir(self._waiting) if self._waiting.exists() else []
        known, found = self._known, dict[str, Receipt]()
        for name in sorted(name for name in names if name.endswith(".entry")):
            with suppress(FileNotFoundError):  # Its check has just ended.
                if receipt := known.get(name) or self._read_receipt(self._waiting / name):
                    found[name] = receipt
        self._known = found
        return list(found.values())

    def require_sound(self) -> None:
        """Raise if an entry was acknowledged and then damaged, so that no result passes over it."""
        self.waiting()
        for path in self.damaged():
            raise CaboError(
                f"An entry was damaged as it waited for its check: {path}. The `entries` command "
                "says whose, if that can still be read. Have them submit the same files again, "
                "which works after the deadline too. To go on without it, delete that file."
            )

    def holds(self, receipt: Receipt) -> bool:
        return (self._waiting / f"{receipt.id}.entry").exists()

    def files_of(self, receipt: Receipt) -> Bundle:
        path = self._waiting / f"{receipt.id}.entry"
        data = path.read_bytes().partition(b"\n")[2]
        with suppress(msgspec.DecodeError, UnicodeError):
            bundle = msgspec.msgpack.decode(data, type=Bundle)
            if entry_fingerprint(bundle) == receipt.fingerprint:
                return bundle
        files.with_retries(path.replace, path.with_suffix(".damaged"))
        raise CaboError(DAMAGED)

    def damaged(self) -> list[Path]:
        """List the entries that were damaged as they waited, and have not been sent again."""
        return sorted(self._waiting.glob("*.damaged"))

    def restore(self, sender: Sender, bundle: Bundle) -> Receipt | None:
        """Put these files in the place of their damaged copy, with its time, if there is one."""
        fingerprint, receipt = entry_fingerprint(bundle), None
        for path in self._waiting.glob(f"*-{_tag(sender.name, fingerprint)}.damaged"):
            arrived = datetime.strptime(path.name.rsplit("-", 2)[0], _TIME_IN_NAME).replace(
                tzinfo=UTC
            )
            later = (r for r in self.receipts(sender.name, sender.owner) if r.arrived > arrived)
            if not any(each.version or not each.verdict for each in later):
                self.add(
                    receipt := Receipt(FORMAT, sender, arrived, fingerprint, size_of(bundle)),
                    bundle,
                )
            files.with_retries(path.unlink)
        return receipt

    def settle(self, receipt: Receipt, verdict: str, version: int = 0) -> Receipt:
        """Store an entry's verdict, and only then take it out of the spool."""
        sender = receipt.sender
        judged = msgspec.structs.replace(receipt, verdict=verdict, version=version)
        earlier = [each for each in self._with_verdict(sender.name) if each.id != receipt.id]
        kept = _Verdicts(FORMAT, [*earlier, judged][-KEPT_VERDICTS:])
        _write(self._verdicts / f"{_digest(sender.name)}.json", msgspec.json.encode(kept))
        if not version:
            self.log_refusal(sender.name, sender.source, verdict, receipt.arrived)
        files.with_retries((self._waiting / f"{receipt.id}.entry").unlink, True)
        files.sync(self._waiting)
        return judged

    def receipts(self, name: str, owner: str) -> list[Receipt]:
        """Return what this owner has sent under this name lately, oldest first."""
        waiting = [r for r in self.waiting() if matching_key(r.sender.name) == matching_key(name)]
        by_id = {each.id: each for each in (*self._with_verdict(name), *waiting)}
        return [each for _, each in sorted(by_id.items()) if each.sender.owner == owner]

    def log_refusal(
        self, name: str, source: str, cause: str, time: datetime, is_flood: bool = False
    ) -> None:
        """Append to the log. What a full disk cannot take goes in with the next one."""
        line = LoggedRefusal(FORMAT, time, name, source, cause.partition("\n")[0][:300])
        with self._logging:
            self._unlogged = self._unlogged[-ROOMY_LOG_BYTES:] + msgspec.json.encode(line) + b"\n"
            try:
                with self._log.open("ab") as log:
                    if not (is_flood and log.tell() > ROOMY_LOG_BYTES):
                        log.write(self._unlogged)
                self._unlogged = b""
            except OSError:
                self._unlogged = b"\n" + self._unlogged  # Part of a line may have been written.

    def refusals(self) -> list[LoggedRefusal]:
        found = set[LoggedRefusal]()
        for line in self._log.read_bytes().splitlines() if self._log.exists() else ():
            with suppress(msgspec.DecodeError, UnicodeError):  # A crash may cut a line short.
                found.add(msgspec.json.decode(line, type=LoggedRefusal))
        return sorted(found, key=lambda refusal: refusal.time)

    def _with_verdict(self, name: str) -> list[Receipt]:
        """Read a name's verdicts. The ledger holds the entries, so damage loses only words."""
        try:
            path = self._verdicts / f"{_digest(name)}.json"
            return files.read_json(path, FORMAT, _Verdicts).receipts if path.exists() else []
        except files.TooNew:
            raise
        except CaboError:
            return []

    def _read_receipt(self, path: Path) -> Receipt | None:
        with path.open("rb") as file:
            line = file.readline(10_000)
        try:
            content = files.parse_json(line, FORMAT, "an entry", str(path))
            receipt = files.convert(content, Receipt, str(path))
            if receipt.id == path.stem:
                return receipt
        except files.TooNew:
            raise
        except CaboError:
            pass
        files.with_retries(path.replace, path.with_suffix(".damaged"))
        self.log_refusal("", "the spool", f"{path.name}: {DAMAGED}", datetime.now(UTC))
        return None


def _tag(name: str, fingerprint: str) -> str:
    return f"{_digest(name)[:8]}-{fingerprint[:8]}"


def _digest(name: str) -> str:
    return hashlib.sha256(matching_key(name).encode()).hexdigest()[:32]


def _write(path: Path, data: bytes) -> None:
    if not path.parent.exists():
        path.parent.mkdir(exist_ok=True)
        files.sync(path.parents[1])
    files.write_private(path, data, durable=True)
