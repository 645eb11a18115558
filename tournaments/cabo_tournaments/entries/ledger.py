"""An inbox's own file: who owns which name, each accepted version, and the deadlines."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from cabo import CaboError, files
from cabo.text import matching_key
from cabo_bots.bundle import Bundle, File, fingerprint
from cabo_tournaments.entries.times import end_of_minute

FORMAT = 2
LISTED = "listed:"
"""Begins the owner of a name that the organiser gave out."""


class StoredVersion(msgspec.Struct, omit_defaults=True):
    """One accepted version of an entry."""

    fingerprint: str
    size: int
    owner: str
    arrived: datetime | None = None
    """A ledger of format 1 knew it only of the newest version."""
    written: datetime | None = None
    """Where `arrived` is unknown: the date of its files, by which it must have arrived."""
    is_migrated: bool = False
    """Then the ledger does not know the libraries that it was checked with."""


class Claim(msgspec.Struct):
    """A name, and whose it is."""

    name: str
    owner: str | None
    """The submitter's public key, or None once the name is freed."""
    source: str
    """The address that the newest version came from."""
    history: Annotated[list[StoredVersion], msgspec.Meta(min_length=1)]
    """Version 1 first."""
    is_removed: bool = False

    @property
    def versions(self) -> int:
        return len(self.history)


class Ledger(msgspec.Struct):
    """All that an inbox remembers of the entries that it has accepted."""

    format: int
    id: str
    """Submitters keep a key for each inbox, under this name."""
    deadline: datetime | None = None
    deadline_flag: str | None = ""
    """What `serve --deadline` was last given. A ledger of format 1 does not say."""
    extensions: dict[str, datetime] = {}
    """By owner."""
    claims: dict[str, Claim] = {}
    code: str = ""
    secret_key: bytes = b""
    """With `code`, what the inbox was last served under, so that a restart changes neither."""
    is_league: bool = False
    libraries: list[str] = []
    """All that were installed when any entry passed its check."""

    def claim(self, name: str) -> Claim | None:
        return self.claims.get(matching_key(name))

    def deadline_of(self, owner: str | None) -> datetime | None:
        """Return the general deadline, or the owner's extension if that is later."""
        return self.deadline and max(self.deadline, self.extensions.get(owner or "", self.deadline))

    def counted(self, claim: Claim) -> int:
        """Return the number of the last version that arrived by its deadline, or 0."""
        for number in range(0 if claim.is_removed else claim.versions, 0, -1):
            version = claim.history[number - 1]
            time, deadline = version.arrived or version.written, self.deadline_of(version.owner)
            if not (time and deadline and time > deadline):
                return number
        return 0


def entry_fingerprint(bundle: Bundle) -> str:
    """Hash an entry's files. Their order does not count, nor does a lone script's name."""
    if len(bundle.files) == 1:
        return fingerprint(Bundle(False, [File("", bundle.files[0].content)]))
    return fingerprint(Bundle(True, sorted(bundle.files, key=lambda file: file.path)))


def size_of(bundle: Bundle) -> int:
    return sum(len(file.content) for file in bundle.files)


def read_ledger(path: Path) -> Ledger:
    content = files.read_json(path, FORMAT, dict[str, Any], limit=None)
    if content["format"] == 1:
        return _from_format_1(content, path)
    return files.convert(content, Ledger, str(path))


class _ClaimInFormat1(msgspec.Struct):
    name: str
    owner: str | None
    source: str
    sent: datetime
    versions: Annotated[int, msgspec.Meta(ge=1, le=100)]


def _from_format_1(content: dict[str, Any], path: Path) -> Ledger:
    """Fill in from the folder what that format left out."""
    folder = path.parents[1]
    claims = files.convert(content.pop("claims", {}), dict[str, _ClaimInFormat1], str(path))
    ledger = files.convert(content | {"format": FORMAT, "deadline_flag": None}, Ledger, str(path))
    ledger.is_league = (folder / ".league").is_dir()
    if ledger.deadline and not ledger.deadline.second:
        ledger.deadline = end_of_minute(ledger.deadline)
    entered = {matching_key(each.name).removesuffix(".py"): each for each in folder.iterdir()}
    for key, old in claims.items():
        history = []
        for number in range(1, old.versions + 1):
            kept = path.parent / "versions" / old.name / str(number)
            version = StoredVersion("", 0, old.owner or "?", is_migrated=True)
            with suppress(CaboError, OSError):  # Without a fingerprint it counts as damaged.
                is_lost = number == old.versions and key in entered and not any(kept.glob("*"))
                bundle = Bundle.of(entered[key] if is_lost else kept)
                version.fingerprint, version.size = entry_fingerprint(bundle), size_of(bundle)
                written = datetime.fromtimestamp(kept.stat().st_mtime, UTC)
                version.written = written if written < old.sent else None  # Or it was copied since.
            history.append(version)
        history[-1].arrived, history[-1].written = old.sent, None
        ledger.claims[key] = Claim(old.name, old.owner, old.source, history, key not in entered)
    return ledger
