"""A folder that collects entries. Each name belongs to whoever submitted it first.

The current entries lie in the folder itself, ready for a tournament. Every accepted version, and
who owns which name, lie in its hidden subfolder.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock

from cabo import CaboError, files
from cabo.text import clean_name, matching_key, quoted
from cabo_bots.authoring.check import Verdict, check
from cabo_bots.bundle import Bundle, is_safe_name
from cabo_bots.child.fault import without_folders
from cabo_bots.entry import INBOX, MAX_NAME, MAX_PERSONS_NAME, Entry, is_bot_folder, is_built_in
from cabo_bots.intake.finding import tidied
from cabo_bots.intake.installing import install, named
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits

FORMAT = 1
LEDGER = "ledger.json"
MAX_ENTRY_BYTES = 5_000_000
MAX_NAMES, MAX_NAMES_EACH, MAX_VERSIONS = 200, 20, 100
MAX_INBOX_BYTES = 2_000_000_000
CHECK_SECONDS = 20
LISTED = "listed:"
"""Begins the owner of a name that the organiser gave out."""


class Claim(msgspec.Struct):
    """A name, and whose it is."""

    name: str
    owner: str | None
    """The submitter's public key, or None once the name is freed."""
    source: str
    sent: datetime
    """With `source`, the address and time of the latest version."""
    versions: int


class Ledger(msgspec.Struct):
    """The inbox's own file."""

    format: int
    id: str
    """Submitters keep a key for each inbox, under this name."""
    deadline: datetime | None = None
    stored_bytes: int = 0
    claims: dict[str, Claim] = {}
    code: str = ""
    secret_key: bytes = b""
    """With `code`, what the inbox was last served under, so that a restart changes neither."""


class Inbox:
    """A folder of checked entries, with each one's owner and earlier versions."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self._hidden = folder.absolute(), folder.absolute() / INBOX
        self.ledger_path = self._hidden / LEDGER
        if create:
            self._hidden.mkdir(parents=True, exist_ok=True)
        elif not self._hidden.is_dir():
            command = f"cabo tournament serve {quoted(folder)}"
            raise CaboError(f"{folder} collects no entries. Start: {command}")
        with self._ledger() as ledger:
            self.id = ledger.id
        self._is_stopped = False
        self._trying: Player | None = None

    def credentials(self, code: str | None, new_code: str, new_key: bytes) -> tuple[str, bytes]:
        """The code and the secret key to serve under. A `code` that is given replaces the last."""
        with self._ledger() as ledger:
            ledger.code = code or ledger.code or new_code
            ledger.secret_key = ledger.secret_key or new_key
            return ledger.code, ledger.secret_key

    def submit(
        self,
        name: str,
        owner: str,
        source: str,
        bundle: Bundle,
        limits: Limits,
        arrived: datetime | None = None,
    ) -> Verdict:
        """Check an entry, and keep it if it passes. A failing one leaves the last in place.

        It counts by when it `arrived`, however long it has waited for its check.
        """
        name = _checked_name(name, MAX_PERSONS_NAME if owner.startswith(LISTED) else MAX_NAME)
        size = sum(len(file.content) for file in bundle.files)
        arrived = arrived or datetime.now(UTC)
        if size > MAX_ENTRY_BYTES:
            raise CaboError(f"An entry may have {MAX_ENTRY_BYTES // 10**6} MB. Make it smaller.")
        with self._ledger() as ledger:
            if ledger.deadline and arrived > ledger.deadline:
                raise CaboError(f"Entries closed on {when(ledger.deadline)}. Ask the organiser.")
            self._check_room(ledger, name, owner, size)
            name = claim.name if (claim := ledger.claims.get(matching_key(name))) else name
        with tempfile.TemporaryDirectory(
            dir=self._hidden, prefix="trial-", ignore_cleanup_errors=True
        ) as trial:
            bundle = tidied(bundle).bundle
            with named(name):
                path = install(bundle, Path(trial, "built"), limits)
            with Player(Entry(name, str(path)), limits, seed=0) as self._trying:
                self._check_not_stopped()
                verdict = check(name, self._trying, CHECK_SECONDS)
            self._check_not_stopped()
            if verdict.fault:
                verdict.fault.trace = without_folders(verdict.fault.trace)
            else:
                entered = bundle.unpack(Path(trial, "entry"))
                self._enter(Claim(name, owner, source, arrived, 1), bundle, size, entered)
        return verdict

    def stop(self) -> None:
        """From another thread: end the check that is under way, and enter nothing more."""
        self._is_stopped = True
        if player := self._trying:
            player.interrupt()

    def listing(self) -> tuple[datetime | None, list[tuple[Claim, bool]]]:
        """The deadline, and each name with whether it has an entry now."""
        with self._ledger() as ledger:
            claims = [claim for _, claim in sorted(ledger.claims.items())]
            return ledger.deadline, [(claim, bool(self._current(claim.name))) for claim in claims]

    def version(self, name: str, number: int) -> Path:
        kept = self._hidden / "versions" / name / str(number)
        return kept if is_bot_folder(kept) else next(kept.iterdir())

    def set_deadline(self, deadline: datetime | None) -> None:
        with self._ledger() as ledger:
            ledger.deadline = deadline

    def remove(self, name: str) -> None:
        """Take the entry out of the tournament. Its versions and its owner stay."""
        with self._ledger() as ledger:
            self._withdraw(_claim(ledger, name).name)

    def free(self, name: str) -> None:
        """Let the next submitter have the name."""
        with self._ledger() as ledger:
            _claim(ledger, name).owner = None

    def _check_not_stopped(self) -> None:
        if self._is_stopped:
            raise CaboError("The organiser stopped collecting before the check was done.")

    def _enter(self, claim: Claim, bundle: Bundle, size: int, checked: Path) -> None:
        """The ledger comes first: an entry that it lacked would keep its author from the name."""
        with self._ledger() as ledger:
            self._check_room(ledger, claim.name, claim.owner, size)
            if old := ledger.claims.get(matching_key(claim.name)):
                claim.name, claim.versions = old.name, old.versions + 1
            kept = self._hidden / "versions" / claim.name / str(claim.versions)
            shutil.rmtree(kept, ignore_errors=True)  # Left by a failure, if it is there.
            bundle.unpack(kept)
            ledger.claims[matching_key(claim.name)] = claim
            ledger.stored_bytes += size
            self._write(ledger)
            self._withdraw(claim.name, keep_script=not bundle.is_folder)
            name = claim.name if bundle.is_folder else f"{claim.name}.py"
            files.patiently(checked.replace, self.folder / name)

    def _check_room(self, ledger: Ledger, name: str, owner: str | None, size: int) -> None:
        claim = ledger.claims.get(matching_key(name))
        if is_built_in(name) and not claim:
            raise CaboError(f"{name} is the name of a built-in bot. Choose another with --name.")
        if claim.owner not in (owner, None) if claim else self._current(name):
            raise CaboError(f"The name {name} belongs to somebody else. Choose one with --name.")
        owned = sum(each.owner == owner for each in ledger.claims.values())
        is_listed = owner and owner.startswith(LISTED)
        if not (claim or is_listed) and (
            len(ledger.claims) >= MAX_NAMES or owned >= MAX_NAMES_EACH
        ):
            raise CaboError("No more names can be taken. Replace an entry that you sent before.")
        if (claim and claim.versions >= MAX_VERSIONS) or (
            ledger.stored_bytes + size > MAX_INBOX_BYTES
        ):
            raise CaboError("There is no room for another version. Ask the organiser.")

    def _current(self, name: str) -> list[Path]:
        """Also what the organiser put there by hand, under a name that could be mistaken for it."""
        wanted = (matching_key(name), matching_key(f"{name}.py"))
        return [path for path in self.folder.iterdir() if matching_key(path.name) in wanted]

    def _withdraw(self, name: str, keep_script: bool = False) -> None:
        for path in self._current(name):
            if path.is_dir():
                files.patiently(shutil.rmtree, path)
            elif not keep_script:
                files.patiently(path.unlink)

    @contextmanager
    def _ledger(self) -> Iterator[Ledger]:
        path = self.ledger_path
        with FileLock(self._hidden / "lock"):
            ledger, self._written = Ledger(FORMAT, os.urandom(8).hex()), b""
            if path.exists():
                ledger = files.read_json(path, FORMAT, Ledger)
                self._written = msgspec.json.encode(ledger)
            yield ledger
            self._write(ledger)

    def _write(self, ledger: Ledger) -> None:
        if (encoded := msgspec.json.encode(ledger)) != self._written:
            files.write_private(self.ledger_path, msgspec.json.format(encoded), durable=True)
            self._written = encoded


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d at %H:%M %Z}"


def is_entry_name(name: str) -> bool:
    is_odd = name.startswith((".", "__")) or name.lower().endswith((".py", ".zip"))
    return is_safe_name(name, everywhere=True) and not is_odd


def _checked_name(typed: str, limit: int) -> str:
    name = clean_name(typed, limit)
    if not is_entry_name(name):
        raise CaboError(f"{name!r} cannot be an entry's name. Choose a plain one with --name.")
    return name


def _claim(ledger: Ledger, name: str) -> Claim:
    key = matching_key(name.strip().removesuffix(".py"))
    if key not in ledger.claims:
        names = [claim.name for claim in ledger.claims.values()]
        hint = files.suggest(name, names) if names else ""
        raise CaboError(f"Nobody has submitted {name!r}.{hint}")
    return ledger.claims[key]
