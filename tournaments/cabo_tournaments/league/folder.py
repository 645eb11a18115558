"""A league's folder: an inbox, with its settings, its people and its results beside that."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from cabo import CaboError, files
from cabo.text import quoted
from cabo_bots.entry import INBOX
from cabo_bots.sandbox import confine
from cabo_tournaments.entries.inbox import LEDGER, Inbox, lost_ledger
from cabo_tournaments.league.config import FORMAT, LeagueConfig
from cabo_tournaments.league.results import Results, Version, open_results
from cabo_tournaments.rating.standings import BotTally
from cabo_tournaments.store.database import DamagedResults
from cabo_tournaments.store.folder import PLAN, RESULTS, locked

HIDDEN, CONFIG = ".league", "league.json"


class LostResults(CaboError):
    """A league's results are gone, damaged or not those of its entries."""


class League:
    """The folder, which several processes may use at once. Reading it writes nothing."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.hidden = folder, folder.absolute() / HIDDEN
        self._path, self._results = self.hidden / CONFIG, self.hidden / RESULTS
        has_ledger = (folder / INBOX / LEDGER).exists()
        if not self._path.exists():
            if self._results.exists() or (has_ledger and Inbox(folder).ledger().is_league):
                raise self._lost_config()
            if not create:
                self._refuse()
            self._create()
        elif not has_ledger:
            raise lost_ledger(folder)
        self.inbox = Inbox(folder)

    def config(self) -> LeagueConfig:
        if not self._path.exists():
            raise self._lost_config()
        content = files.read_json(self._path, FORMAT, dict[str, Any], limit=None)
        if content["format"] == 1:  # Only one release wrote that format.
            content |= {"format": FORMAT, "editions": {"expert": "1.1.0"}}
        return files.convert(content, LeagueConfig, str(self._path))

    @contextmanager
    def editing(self) -> Iterator[LeagueConfig]:
        """Change the config from any process, also while the league is served."""
        with FileLock(self.hidden / "book.lock"):
            config = self.config()
            before = msgspec.json.encode(config)
            yield config
            if msgspec.json.encode(config) != before:
                self._write(config)

    @contextmanager
    def results(self, writing: bool = False) -> Iterator[Results]:
        try:
            with open_results(self._results, writing) as results:
                yield results
        except DamagedResults as error:
            raise self.lost_results(f"is damaged ({error.__context__})") from None

    def lost_results(self, how: str) -> LostResults:
        folder = quoted(self.folder)
        return LostResults(
            f"{self._results} {how}. Restore it from a backup, or have every entry rated again: "
            f"cabo league serve {folder} --fresh-results\n"
            f"The entries are safe, and the final needs only them: cabo league final {folder} "
            "--out final"
        )

    def start_results_afresh(self) -> None:
        """Move the results aside, and begin new ones."""
        suffix = f"{datetime.now():%Y%m%d-%H%M%S}"
        for path in self.hidden.glob(f"{RESULTS}*"):
            files.with_retries(path.rename, path.with_name(f"before-{suffix}-{path.name}"))
        with self.results(writing=True) as results:
            for number, name in enumerate(self.config().anchors, 1):
                results.add_version(Version(number, name, 1, "", BotTally()))

    def last_change(self) -> tuple[object, object]:
        """Return two stamps: one changes with the people, and the other with the entries."""
        return _stamp(self._path), _stamp(self.inbox.ledger_path)

    def _create(self) -> None:
        if (self.folder / PLAN).exists():
            raise CaboError(f"{self.folder} holds a tournament. Name a new folder for the league.")
        if confine.is_readable_by_bots(self.folder):
            raise CaboError(
                f"Bots can read {self.folder}, among the system's files. Choose another."
            )
        inbox = Inbox(self.folder, create=True)
        with locked(inbox.hidden), inbox.editing() as ledger:
            self.hidden.mkdir(0o700, exist_ok=True)
            self._write(LeagueConfig())
            self.start_results_afresh()
            files.sync(self.folder)
            ledger.is_league = True

    def _refuse(self) -> None:
        folder = self.folder
        if (folder / PLAN).exists():
            raise CaboError(f"{folder} holds a tournament. Use the commands of: cabo tournament")
        raise CaboError(f"{folder} holds no league. Start: cabo league serve {quoted(folder)}")

    def _lost_config(self) -> CaboError:
        return CaboError(
            f"{self._path} is gone. It holds the league's rules, people and tokens, so restore it "
            "from a backup. Without it, the entries can still be ranked, under the --rules that "
            f"you give: cabo tournament run {quoted(self.folder)}"
        )

    def _write(self, config: LeagueConfig) -> None:
        data = msgspec.json.format(msgspec.json.encode(config))
        files.write_private(self._path, data, durable=True)


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
