"""A folder that collects entries. Each name belongs to whoever submitted it first.

An entry is written to the spool as it arrives, and is entered from there once it has passed its
check. Reading an inbox takes no lock and writes nothing.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from pkgutil import iter_modules
from shutil import which

import msgspec
from filelock import FileLock

from cabo import CaboError, files
from cabo.text import clean_name, matching_key, quoted
from cabo_bots.bundle import MAX_FILES, Bundle, is_safe_name
from cabo_bots.entry import INBOX, MAX_NAME, MAX_PERSONS_NAME, is_built_in
from cabo_bots.sandbox.manifest import read_command
from cabo_tournaments.entries import ledger as ledgers
from cabo_tournaments.entries import spool as spools
from cabo_tournaments.entries.ledger import (
    LISTED,
    Claim,
    Ledger,
    StoredVersion,
    entry_fingerprint,
    size_of,
)
from cabo_tournaments.entries.spool import Receipt, Sender, Spool
from cabo_tournaments.entries.times import when
from cabo_tournaments.entries.versions import VersionStore

LEDGER = "ledger.json"
MAX_ENTRY_BYTES = 5_000_000
MAX_NAMES, MAX_NAMES_EACH, MAX_VERSIONS = 200, 20, 100
MAX_INBOX_BYTES, MAX_BYTES_EACH, RESERVED_BYTES_EACH = 2_000_000_000, 100_000_000, 15_000_000
"""A person on a class list has their reserve even when the others have filled the inbox."""


class Refusal(CaboError):
    """The inbox does not take an entry. The message is for its author."""


class Inbox:
    """A folder of checked entries, with each one's owner and earlier versions."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.hidden = folder.absolute(), folder.absolute() / INBOX
        self.ledger_path = self.hidden / LEDGER
        self.spool, self.versions = Spool(self.hidden), VersionStore(self.folder)
        is_used = any((self.hidden / name).exists() for name in ("versions", "spool"))
        if self.ledger_path.exists() or is_used:
            return
        if not create:
            command = f"cabo tournament serve {quoted(folder)}"
            raise CaboError(f"{folder} collects no entries. Start: {command}")
        self.hidden.mkdir(parents=True, exist_ok=True)
        self._write(Ledger(ledgers.FORMAT, os.urandom(8).hex()))
        files.sync(self.folder, self.folder.parent)

    def ledger(self) -> Ledger:
        if not self.ledger_path.exists():
            raise lost_ledger(self.folder)
        return ledgers.read_ledger(self.ledger_path)

    @contextmanager
    def editing(self) -> Iterator[Ledger]:
        """Change the ledger, from any process."""
        with FileLock(self.hidden / "lock"):
            ledger = self.ledger()
            yield ledger
            self._write(ledger)

    def credentials(self, code: str | None, new_code: str, new_key: bytes) -> Ledger:
        """Fix the code and the key to serve under. A `code` that is given replaces the last."""
        with self.editing() as ledger:
            ledger.code = code or ledger.code or new_code
            ledger.secret_key = ledger.secret_key or new_key
        return ledger

    def earlier_receipt(self, sender: Sender, bundle: Bundle, arrived: datetime) -> Receipt | None:
        """Find the receipt of these very files, if sending them again should change nothing.

        Files that failed are checked again while there is time, since the machine may have changed.
        The same files also mend any damaged copy of them.
        """
        if restored := self.spool.restore(sender, bundle):
            return restored
        fingerprint = entry_fingerprint(bundle)
        receipts = self.spool.receipts(sender.name, sender.owner)
        ledger = self.ledger()
        deadline, claim = ledger.deadline_of(sender.owner), ledger.claim(sender.name)
        is_late, waiting = deadline and arrived > deadline, [r for r in receipts if not r.verdict]
        same = next((r for r in reversed(receipts) if r.fingerprint == fingerprint), None)
        if claim and claim.owner == sender.owner:
            self.versions.mend(claim, bundle)
        if same and not same.version and (is_late or same in waiting[-1:]):
            return same
        if (
            not claim
            or claim.owner != sender.owner
            or claim.is_removed
            or (waiting and not is_late)
        ):
            return None
        number = ledger.counted(claim)
        version = claim.history[number - 1]
        if not number or (version.fingerprint, version.owner) != (fingerprint, sender.owner):
            return None
        if same and same.version == number:
            return same
        time = version.arrived or version.written or arrived
        return Receipt(spools.FORMAT, sender, time, fingerprint, 0, "It passed its check.", number)

    def receive(self, sender: Sender, bundle: Bundle, arrived: datetime) -> Receipt:
        """Write an entry to the spool, or raise `Refusal`. It counts by when it `arrived`."""
        size, waiting, ledger = size_of(bundle), self.spool.waiting(), self.ledger()
        if (deadline := ledger.deadline_of(sender.owner)) and arrived > deadline:
            raise Refusal(f"Entries closed on {when(deadline)}. Ask the organiser.")
        check_size(bundle)
        self._check_name(ledger, sender)
        _check_room(ledger, waiting, sender, size)
        claim = ledger.claim(sender.name)
        taken = {r.arrived for r in waiting if r.sender.owner == sender.owner}
        while arrived in taken or (claim and arrived == claim.history[-1].arrived):
            arrived += timedelta(microseconds=1)  # Its time tells it from the others.
        receipt = Receipt(spools.FORMAT, sender, arrived, entry_fingerprint(bundle), size)
        self.spool.add(receipt, bundle)
        return receipt

    def is_entered(self, receipt: Receipt) -> bool:
        """Return whether a crash fell between entering it and storing its verdict."""
        claim = self.ledger().claim(receipt.sender.name)
        return bool(claim and claim.history[-1].arrived == receipt.arrived)

    def enter(self, receipt: Receipt, bundle: Bundle) -> int:
        """Keep an entry that has passed, and return its version. A crash can repeat any step."""
        sender = receipt.sender
        with self.editing() as ledger:
            if not self.spool.holds(receipt):
                raise Refusal("The organiser removed it before its check was done.")
            self._check_name(ledger, sender)
            claim = ledger.claim(sender.name) or Claim(sender.name, None, "", [])
            newest = claim.history[-1] if claim.history else StoredVersion("", 0, "")
            is_same = (newest.fingerprint, newest.owner) == (
                entry_fingerprint(bundle),
                sender.owner,
            )
            if not is_same and newest.arrived != receipt.arrived:
                fingerprint = self.versions.write(claim.name, claim.versions + 1, bundle)
                claim.history.append(
                    StoredVersion(fingerprint, size_of(bundle), sender.owner, receipt.arrived)
                )
            claim.owner, claim.source, claim.is_removed = sender.owner, sender.source, False
            ledger.claims[matching_key(claim.name)] = claim
            ledger.libraries = sorted({*ledger.libraries, *(m.name for m in iter_modules())})
            self._write(ledger)  # First, since an entry that it lacked would block the name.
            self.versions.make_current(claim.name, bundle)
        return claim.versions

    def has_lost_software(self, claim: Claim, number: int, fault: str) -> bool:
        """Return whether a fault is due to software that has gone since the bot's check.

        The fault's words are the bot's own, so they count only as far as this machine agrees.
        """
        if library := re.search(r"No module named '(\w+)", fault):
            was_there = (
                claim.history[number - 1].is_migrated or library[1] in self.ledger().libraries
            )
            return was_there and library[1] not in (module.name for module in iter_modules())
        if program := re.search(r"needs the program '(.+?)', which is not installed here", fault):
            folder = self.versions.path(claim, number)
            commands = [read_command(folder), read_command(folder, "build")]
            return any(words and words[0] == program[1] for words in commands) and not which(
                program[1]
            )
        return False

    def remove(self, name: str) -> None:
        """Take an entry out, with what waits under its name. Its versions and its owner stay."""
        with self.editing() as ledger:
            key = matching_key(name.strip().removesuffix(".py"))
            waiting = [r for r in self.spool.waiting() if matching_key(r.sender.name) == key]
            for receipt in waiting:
                self.spool.settle(receipt, "The organiser removed it before its check was done.")
            if key in ledger.claims or not waiting:
                claim = claim_called(ledger, name)
                claim.is_removed = True
                self.versions.withdraw(claim.name)

    def free(self, name: str) -> None:
        """Let the next submitter have the name."""
        with self.editing() as ledger:
            claim_called(ledger, name).owner = None

    def _check_name(self, ledger: Ledger, sender: Sender) -> None:
        name, claim = sender.name, ledger.claim(sender.name)
        if is_built_in(name) and not claim:
            raise Refusal(f"{name} is the name of a built-in bot. Choose another with --name.")
        if claim.owner not in (sender.owner, None) if claim else self.versions.current(name):
            raise _taken(name)

    def _write(self, ledger: Ledger) -> None:
        data = msgspec.json.format(msgspec.json.encode(ledger))
        if not self.ledger_path.exists() or data != self.ledger_path.read_bytes():
            files.write_private(self.ledger_path, data, durable=True)


def has_waiting_entries(folder: Path) -> bool:
    """Return whether any entries wait for their check. Raise if one cannot be checked at all."""
    (spool := Spool(folder / INBOX)).require_sound()
    if spool.waiting() and not (folder / INBOX / LEDGER).exists():
        raise CaboError(
            f"Entries wait in {folder / INBOX / 'spool'}, and cannot be checked without {LEDGER}, "
            "which is gone. Restore it from a backup or, to go on without them, move that folder."
        )
    return bool(spool.waiting())


def lost_ledger(folder: Path) -> CaboError:
    return CaboError(
        f"{folder / INBOX / LEDGER} is gone. It says who owns each entry and when it arrived, so "
        "restore it from a backup. Without it, the newest entries can still be ranked: "
        f"cabo tournament run {quoted(folder)}"
    )


def check_size(bundle: Bundle) -> None:
    if size_of(bundle) > MAX_ENTRY_BYTES or not 0 < len(bundle.files) <= MAX_FILES:
        raise Refusal(
            f"An entry may have {MAX_ENTRY_BYTES // 10**6} MB, in 1 to {MAX_FILES} files. "
            "Make it smaller."
        )


def is_entry_name(name: str) -> bool:
    is_odd = name.startswith((".", "__")) or name.lower().endswith((".py", ".zip"))
    return is_safe_name(name, everywhere=True) and not is_odd


def checked_name(typed: str, owner: str) -> str:
    name = clean_name(typed, MAX_PERSONS_NAME if owner.startswith(LISTED) else MAX_NAME)
    if not is_entry_name(name):
        raise Refusal(f"{name!r} cannot be an entry's name. Choose a plain one with --name.")
    return name


def claim_called(ledger: Ledger, name: str) -> Claim:
    if not (claim := ledger.claim(name.strip().removesuffix(".py"))):
        names = [claim.name for claim in ledger.claims.values()]
        hint = files.suggest(name, names) if names else ""
        raise CaboError(f"Nobody has submitted {name!r}.{hint}")
    return claim


def _taken(name: str) -> Refusal:
    return Refusal(f"The name {name} belongs to somebody else. Choose one with --name.")


def _check_room(ledger: Ledger, waiting: list[Receipt], sender: Sender, size: int) -> None:
    """Refuse what is past a limit. What waits for its check counts as if it had passed."""
    key, is_listed = matching_key(sender.name), sender.owner.startswith(LISTED)
    queued = [each.sender for each in waiting if matching_key(each.sender.name) == key]
    if any(each.owner != sender.owner for each in queued):
        raise _taken(sender.name)
    owners = {name: claim.owner for name, claim in ledger.claims.items()}
    owners |= {matching_key(each.sender.name): each.sender.owner for each in waiting}
    owned = sum(owner == sender.owner for owner in owners.values())
    if not (key in owners or is_listed) and (len(owners) >= MAX_NAMES or owned >= MAX_NAMES_EACH):
        raise Refusal("No more names can be taken. Replace an entry that you sent before.")
    if len(queued) + (ledger.claims[key].versions if key in ledger.claims else 0) >= MAX_VERSIONS:
        raise Refusal(f"An entry may have {MAX_VERSIONS} versions. Ask the organiser.")
    sizes = [(each.owner, each.size) for claim in ledger.claims.values() for each in claim.history]
    sizes += [(sender.owner, size), *((each.sender.owner, each.size) for each in waiting)]
    own = sum(size for owner, size in sizes if owner == sender.owner)
    if own > MAX_BYTES_EACH:
        raise Refusal(
            f"Your versions may have {MAX_BYTES_EACH // 10**6} MB together. Make this one smaller."
        )
    is_in_reserve = is_listed and own <= RESERVED_BYTES_EACH
    if sum(size for _, size in sizes) > MAX_INBOX_BYTES and not is_in_reserve:
        raise Refusal("There is no room for another version. Ask the organiser.")
