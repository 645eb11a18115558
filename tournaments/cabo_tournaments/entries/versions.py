"""The files of an inbox's entries: every accepted version, and a copy of each newest one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cabo import CaboError, files
from cabo.text import matching_key
from cabo_bots.bundle import Bundle, File
from cabo_bots.entry import INBOX, is_bot_folder
from cabo_bots.sandbox.limits import MachineError
from cabo_tournaments.entries.ledger import Claim, entry_fingerprint

DRAFT = "trial-"
"""Begins the name of a folder in which an entry is checked or written. A crash may leave one."""


class VersionStore:
    """The newest versions lie in the inbox's folder itself, and all versions in a hidden one."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._hidden = folder, folder / INBOX

    def read(self, claim: Claim, number: int) -> Bundle:
        """Read a version from a copy that matches its fingerprint, or raise `MachineError`."""
        kept = self._home(claim.name, number)
        for path in (kept, *self.current(claim.name)):
            if bundle := _matching(path, claim.history[number - 1].fingerprint):
                is_folder = path.is_dir() and is_bot_folder(path)
                return Bundle(is_folder, bundle.files)
        raise MachineError(
            f"Version {number} is damaged: {kept} no longer matches its fingerprint. Restore that "
            "folder from a backup, or have its author submit the same files again, which works "
            "after the deadline too."
        )

    def path(self, claim: Claim, number: int) -> Path:
        """Return where a version lies, after mending it from the other copy if that is needed."""
        kept = self._home(claim.name, number)
        if not (bundle := _matching(kept, claim.history[number - 1].fingerprint)):
            self.write(claim.name, number, self.read(claim, number))
            bundle = Bundle.of(kept)
        return kept if is_bot_folder(kept) else kept / bundle.files[0].path

    def mend(self, claim: Claim, bundle: Bundle) -> None:
        """Restore each damaged version that had these very files."""
        wanted = entry_fingerprint(bundle)
        for number, version in enumerate(claim.history, 1):
            is_same = version.fingerprint == wanted
            if is_same and not _matching(self._home(claim.name, number), wanted):
                self.write(claim.name, number, bundle)

    def write(self, name: str, number: int, bundle: Bundle) -> str:
        """Store a version, and return its fingerprint. Whatever lay in its place is moved aside."""
        kept = self._home(name, number)
        kept.parent.mkdir(parents=True, exist_ok=True)
        with self._draft(bundle) as draft:
            if kept.exists():
                aside = kept.with_name(f"{number}.replaced-{os.urandom(4).hex()}")
                files.with_retries(kept.rename, aside)
            files.with_retries(draft.rename, kept)
        files.sync(kept.parent, kept.parents[1], self._hidden)
        return entry_fingerprint(Bundle.of(kept))

    def make_current(self, name: str, bundle: Bundle) -> None:
        """Put an entry into the folder itself. The last one goes only once this one is in place."""
        target = self._folder / (name if bundle.is_folder else f"{name}.py")
        with self._draft(bundle) as draft:
            if target.is_dir():  # No system replaces a folder in one step.
                files.with_retries(target.rename, draft.with_name("last"))
            try:
                files.with_retries(
                    (draft if bundle.is_folder else next(draft.iterdir())).replace, target
                )
            except OSError:
                with suppress(OSError):
                    draft.with_name("last").rename(target)
                raise
            files.sync(self._folder)
            self.withdraw(name, but=target)

    def current(self, name: str) -> list[Path]:
        """List what lies in the folder under this name, or one that could be mistaken for it."""
        wanted = (matching_key(name), matching_key(f"{name}.py"))
        names = os.listdir(self._folder)
        return [self._folder / each for each in names if matching_key(each) in wanted]

    def withdraw(self, name: str, but: Path | None = None) -> None:
        with self.scratch() as scratch:
            for path in self.current(name):
                if not (but and path.exists() and path.samefile(but)):
                    files.with_retries(path.rename, scratch / path.name)
            files.sync(self._folder)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory("", DRAFT, self._hidden, True) as folder:
            yield Path(folder)

    @contextmanager
    def _draft(self, bundle: Bundle) -> Iterator[Path]:
        """Write the files into a new folder, and sync them."""
        if not bundle.is_folder and bundle.files[0].path.startswith("."):  # Or it would be litter.
            bundle = Bundle(False, [File("bot.py", bundle.files[0].content)])
        with self.scratch() as scratch:
            bundle.unpack(draft := scratch / "entry")
            files.sync(*draft.rglob("*"), draft)
            yield draft

    def _home(self, name: str, number: int) -> Path:
        return self._hidden / "versions" / name / str(number)


def _matching(path: Path, fingerprint: str) -> Bundle | None:
    with suppress(CaboError):
        bundle = Bundle.of(path)
        if bundle.files and entry_fingerprint(bundle) == fingerprint:
            return bundle
    return None
