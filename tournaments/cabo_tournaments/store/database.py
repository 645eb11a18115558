"""The results in SQLite. A batch is stored whole or not at all."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Literal

import msgspec

from cabo import CaboError, files
from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.store.network_folders import is_on_network
from cabo_tournaments.store.results import BatchResult, BotReport, GameResult, Prints, SeatResult

FORMAT = 1
LOCK_SECONDS = 30
MAX_OUTPUT_BYTES = 1_000_000
"""Of one bot's output over a whole tournament, compressed."""

Outcome = Literal["win", "loss", "forfeit"]

_SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
CREATE TABLE batches (number INTEGER PRIMARY KEY, unconfined TEXT);
CREATE TABLE games (number INTEGER PRIMARY KEY, deal INTEGER, record BLOB, trace TEXT);
CREATE TABLE seats (
    game INTEGER, seat INTEGER, bot INTEGER, share REAL, forfeit TEXT, rounds INTEGER,
    points INTEGER, total INTEGER, calls INTEGER, calls_won INTEGER, PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE reports (
    bot INTEGER, batch INTEGER, moves INTEGER, seconds REAL, slowest REAL, output BLOB,
    PRIMARY KEY (bot, batch)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_LATER_TABLES = """
CREATE TABLE IF NOT EXISTS prints (bot INTEGER, game INTEGER, text BLOB, PRIMARY KEY (bot, game));
"""
"""A reader that lacks these tables ignores them, so they need no new version."""
_CANNOT_WRITE = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_FULL")
OUTCOMES = {"win": "share > 0", "loss": "share = 0", "forfeit": "forfeit IS NOT NULL"}


class DamagedResults(CaboError):
    """A file of results cannot be read."""


class Store:
    """An open file of results."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database
        self._output_bytes: dict[int, int] = {}

    def add(self, result: BatchResult) -> None:
        with self._db:
            self._insert(result)

    def _insert(self, result: BatchResult) -> None:
        db, games = self._db, result.games
        db.execute("INSERT INTO batches VALUES (?, ?)", (result.number, result.unconfined))
        db.executemany(
            "INSERT INTO games VALUES (?, ?, ?, ?)",
            [(game.number, game.deal, game.packed, game.trace) for game in games],
        )
        db.executemany(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(g.number, seat, *each) for g in games for seat, each in enumerate(g.seats)],
        )
        db.executemany(
            "INSERT INTO reports VALUES (?, ?, ?, ?, ?, NULL)",
            [(bot, result.number, *times) for bot, *times in result.reports],
        )
        for bot, game, by_move in result.prints:
            if packed := self._fitted(bot, by_move):
                db.execute("INSERT INTO prints VALUES (?, ?, ?)", (bot, game, packed))

    def remove(self, batches: Iterable[Batch]) -> None:
        with self._db as db:
            for batch in batches:
                games = batch.first_game, batch.first_game + len(batch.deals) - 1
                db.execute("DELETE FROM batches WHERE number = ?", (batch.number,))
                db.execute("DELETE FROM games WHERE number BETWEEN ? AND ?", games)
                db.execute("DELETE FROM seats WHERE game BETWEEN ? AND ?", games)
                for bot in batch.seating:
                    query = "DELETE FROM prints WHERE bot = ? AND game BETWEEN ? AND ?"
                    db.execute(query, (bot, *games))
                    query = "DELETE FROM reports WHERE bot = ? AND batch = ?"
                    db.execute(query, (bot, batch.number))

    def batch(self, batch: Batch) -> BatchResult:
        """Read a finished batch."""
        numbers = range(batch.first_game, batch.first_game + len(batch.deals))
        query = "SELECT bot, moves, seconds, slowest FROM reports WHERE bot = ? AND batch = ?"
        reports = [
            row for bot in batch.seating for row in self._db.execute(query, (bot, batch.number))
        ]
        query = "SELECT unconfined FROM batches WHERE number = ?"
        return BatchResult(
            number=batch.number,
            games=[game for number in numbers for game in self.games(number=number)],
            reports=[BotReport(*row) for row in reports],
            unconfined=self._db.execute(query, (batch.number,)).fetchone()[0],
            paces=[],
            prints=[each for bot in batch.seating for each in self.prints(bot, numbers)],
        )

    def has_table(self, name: str) -> bool:
        """Return whether a table exists. An older file gains the later ones when it is written."""
        query = "SELECT 1 FROM sqlite_master WHERE name = ?"
        return bool(self._db.execute(query, (name,)).fetchone())

    def finished_batches(self) -> set[int]:
        return {number for (number,) in self._db.execute("SELECT number FROM batches")}

    def unconfined(self) -> str | None:
        """Return why bots ran unconfined, if any did."""
        (reason,) = self._db.execute("SELECT max(unconfined) FROM batches").fetchone()
        return reason and str(reason)

    def games(
        self,
        bot: int | None = None,
        opponent: int | None = None,
        outcome: Outcome | None = None,
        number: int | None = None,
    ) -> Iterator[GameResult]:
        """Read games in order. `outcome` is that of `bot`, or without one, of any seat."""
        its = [] if bot is None else ["bot = :bot"]
        if outcome:
            its.append(OUTCOMES[outcome])
        seats = [" AND ".join(its), "" if opponent is None else "bot = :opponent"]
        tests = [f"EXISTS (SELECT 1 FROM seats WHERE game = number AND {s})" for s in seats if s]
        if number is not None:
            tests.append("number = :number")
        rows = self._db.execute(
            "SELECT number, deal, record, trace, s.bot, s.share, s.forfeit, s.rounds, s.points, "
            "s.total, s.calls, s.calls_won FROM games CROSS JOIN seats AS s ON s.game = number "
            f"WHERE {' AND '.join(tests) or 1} ORDER BY number, s.seat",
            {"bot": bot, "opponent": opponent, "number": number},
        )
        for (game, deal, packed, trace), group in groupby(rows, lambda row: row[:4]):
            yield GameResult(game, deal, [SeatResult(*row[4:]) for row in group], packed, trace)

    def times(self) -> dict[int, tuple[float, float]]:
        """Return each bot's mean and longest time for a move, in seconds."""
        query = (
            "SELECT bot, sum(seconds) / max(sum(moves), 1), max(slowest) FROM reports GROUP BY 1"
        )
        return {bot: (mean, slowest) for bot, mean, slowest in self._db.execute(query)}

    def prints(self, bot: int, games: range = range(1, 2**62)) -> Iterator[Prints]:
        if self.has_table("prints"):
            query = (
                "SELECT game, text FROM prints WHERE bot = ? AND game >= ? AND game < ? ORDER BY 1"
            )
            for game, packed in self._db.execute(query, (bot, games.start, games.stop)):
                yield Prints(
                    bot, game, msgspec.json.decode(zlib.decompress(packed), type=dict[int, str])
                )

    def output_by_batch(self, bot: int) -> Iterator[tuple[int, str]]:
        """Read the bots' output as format 1 stores it."""
        query = "SELECT batch, output FROM reports WHERE bot = ? AND output IS NOT NULL ORDER BY 1"
        for batch, packed in self._db.execute(query, (bot,)):
            yield batch, zlib.decompress(packed).decode()

    def _fitted(self, bot: int, by_move: dict[int, str]) -> bytes | None:
        """Compress a bot's output, if the bot has room for more."""
        if bot not in self._output_bytes:
            query = "SELECT total(length(text)) FROM prints WHERE bot = ?"
            (self._output_bytes[bot],) = self._db.execute(query, (bot,)).fetchone()
        if self._output_bytes[bot] >= MAX_OUTPUT_BYTES:
            return None
        packed = zlib.compress(msgspec.json.encode(by_move))
        self._output_bytes[bot] += len(packed)
        return packed


@contextmanager
def open_store(path: Path, writing: bool = False) -> Iterator[Store]:
    with connected(path, writing) as database:
        yield Store(database)


@contextmanager
def connected(path: Path, writing: bool, more_tables: str = "") -> Iterator[sqlite3.Connection]:
    """Open the database. A reader sees the results as they were when it began, even in mid-run."""
    try:
        with closing(_connect(path, writing)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            files.check_format(version or FORMAT, FORMAT, str(path))
            if writing:
                db.executescript("" if version else _SCHEMA)
                db.executescript(f"BEGIN; {_LATER_TABLES} {more_tables} COMMIT;")
                if not is_on_network(path):
                    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                yield db
                with suppress(sqlite3.OperationalError):  # One file, unless somebody is reading.
                    db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
            elif version and not is_on_network(path):
                db.execute("BEGIN")
                yield db
            else:  # Without WAL, a slow reader would hold up the run. So it reads a copy.
                with closing(sqlite3.connect("")) as copy:
                    db.backup(copy) if version else copy.executescript(_SCHEMA + more_tables)
                    yield copy
    except sqlite3.OperationalError as error:
        raise CaboError(f"Cannot use {path}: {error}. {advice_for(path, writing)}") from None
    except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
        raise DamagedResults(f"{path} is damaged: {error}. Restore it from a copy.") from None


def _connect(path: Path, writing: bool) -> sqlite3.Connection:
    """Open the file. A reader also gets in where nothing can be written beside it."""
    db = sqlite3.connect(path if writing or path.exists() else ":memory:", timeout=LOCK_SECONDS)
    try:
        db.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        db.close()
        if writing or not error.sqlite_errorname.startswith(_CANNOT_WRITE):
            raise
        # WAL mode shares its index through a file. A reader that takes no locks keeps its own.
        has_log = Path(f"{path}-wal").exists()
        how = (
            f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
            if has_log
            else "immutable=1"
        )
        db = sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True)
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


def advice_for(path: Path, writing: bool) -> str:
    if is_on_network(path):
        return "It is in a network folder, which may not lock files. Use one on this machine."
    return "Is the disk full?" if writing else "Is the folder damaged?"
