"""The files that a league's versions play from: checked against their fingerprints, and built."""

import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from cabo import CaboError
from cabo_bots.bundle import Bundle
from cabo_bots.entry import Entry
from cabo_bots.intake.installing import install
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_bots.sandbox.manifest import read_command
from cabo_tournaments.entries.ledger import entry_fingerprint
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.results import Version
from cabo_tournaments.league.snapshot import Snapshot, finalists, participants

BUILDS_AT_ONCE = 2
DAMAGED_SECONDS, BROKEN_SECONDS = 5.0, 300.0
"""How long a version sits out when its files are damaged, or when this machine cannot run it."""


class PlayingCopies:
    """The installed copies of versions. One that cannot play now sits out and loses nothing."""

    def __init__(self, league: League, tell: Callable[[str], None]) -> None:
        self._league, self._tell, self._builds = league, tell, league.hidden / "builds"
        self._building: set[int] = set()
        self._sitting_out: dict[int, tuple[float, str]] = {}
        """By id, until when and why."""

    @property
    def is_building(self) -> bool:
        return bool(self._building)

    def entry(self, now: Snapshot, version: Version) -> Entry | None:
        """Return what to play, or None for now. A build runs in a thread, and holds up nobody."""
        if not version.owner:
            return Entry(version.label, version.name)
        if version.id in self._building or self._sitting_out.get(version.id, (0,))[0] > monotonic():
            return None
        claim = now.ledger.claim(version.entry)
        assert claim
        try:
            path = self._league.inbox.versions.path(claim, version.number)
            needs_build = path.is_dir() and read_command(path, "build")
        except CaboError as error:
            self.sit_out(version, str(error), DAMAGED_SECONDS)
            return None
        if not needs_build:
            return Entry(version.label, str(path))
        for built in self._builds.glob(f"{version.id}-*"):
            if built.name == _name_of(version, built):
                return Entry(version.label, str(built))
            shutil.rmtree(built, ignore_errors=True)
        if len(self._building) < BUILDS_AT_ONCE:
            self._building.add(version.id)
            arguments = version, path, now.config.limits
            threading.Thread(target=self._build, args=arguments, daemon=True).start()
        return None

    def sit_out(self, version: Version, reason: str, seconds: float = BROKEN_SECONDS) -> None:
        if reason != self._sitting_out.get(version.id, (0, ""))[1]:
            self._tell(f"{version.label} sits out, and loses nothing by it. {reason}")
        self._sitting_out[version.id] = monotonic() + seconds, reason

    def keep_only(self, needed: Collection[int]) -> None:
        """Delete the built copies of all other versions."""
        for path in self._builds.glob("[0-9]*"):
            if int(path.name.partition("-")[0]) not in {*needed, *self._building}:
                shutil.rmtree(path, ignore_errors=True)

    def _build(self, version: Version, source: Path, limits: Limits) -> None:
        try:
            shutil.rmtree(draft := self._builds / f"{version.id}-draft", ignore_errors=True)
            install(Bundle.of(source), draft, limits)
            draft.rename(self._builds / _name_of(version, draft))
        except (CaboError, OSError) as error:
            self.sit_out(version, f"It built when it was checked, so mend this machine. {error}")
        finally:
            self._building.discard(version.id)


@contextmanager
def counted_copies(
    league: League, limits: Limits, tell: Callable[[str], None]
) -> Iterator[list[Entry]]:
    """Install a temporary copy of each person's version that counts."""
    field = [each for each in finalists(league, league.config()) if each.entry.source]
    with tempfile.TemporaryDirectory(prefix="cabo-copies-", ignore_cleanup_errors=True) as folder:
        copies = []
        for number, each in enumerate(field):
            try:
                if each.find:
                    copy = install(each.find().bundle, Path(folder, str(number)), limits)
                    copies.append(each.entry.at(copy))
            except MachineError:
                raise
            except CaboError as error:
                tell(f"Left out: {each.entry.name}: {error}")
        yield copies


def copies_of_earlier_versions(league: League) -> dict[str, list[str]]:
    """Pair each version that counts with others' versions that have its files and do not count."""
    field = participants(league.config(), league.inbox.ledger())
    counted, earlier = [], defaultdict[str, list[tuple[str, int]]](list)
    for each in field:
        for number, version in enumerate(each.claim.history if each.claim else (), 1):
            if number == each.version:
                counted.append((each.name, number, version.fingerprint))
            elif version.fingerprint:
                earlier[version.fingerprint].append((each.name, number))
    return {
        f"{name} v{number}": others
        for name, number, fingerprint in counted
        if (others := [f"{other} v{n}" for other, n in earlier[fingerprint] if other != name])
    }


def _name_of(version: Version, built: Path) -> str:
    return f"{version.id}-{entry_fingerprint(Bundle.of(built))[:16]}"
