"""A league's results: a tournament's tables, in which a bot is a version, and running sums."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.rating.standings import BotTally
from cabo_tournaments.store.database import OUTCOMES, Outcome, Store, connected
from cabo_tournaments.store.results import BatchResult, GameResult

MAX_BYTES, PRUNED_GAMES = 2_000_000_000, 5000
"""Past that size, the oldest games go. Their sums stay."""

_TABLES = """
CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY, name TEXT, number INTEGER, owner TEXT, tally BLOB, UNIQUE (name, number)
);
CREATE TABLE IF NOT EXISTS pairs (
    one INTEGER, other INTEGER, games INTEGER, wins REAL, PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS duels (
    one INTEGER, other INTEGER, score REAL, deals INTEGER, PRIMARY KEY (one, other, score)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS seats_by_bot ON seats (bot, game);
"""


class Version(NamedTuple):
    """One accepted submission, or a built-in."""

    id: int
    name: str
    number: int
    owner: str
    """Empty for a built-in."""
    tally: BotTally
    entry: str = ""
    """Its name in the inbox and in the stored results. A correction changes only `name`."""
    fingerprint: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} v{self.number}" if self.owner or self.number > 1 else self.name


class Pair(NamedTuple):
    """All the games of two versions. `one` has the lower id, and the `wins`."""

    one: int
    other: int
    games: int
    wins: float
    deals: Mapping[float, int] | None = None
    """For two versions of one entry: their deals, counted by `one`'s share of both games."""


class Results(Store):
    """A store that also keeps each version's and each pair's sums."""

    def versions(self) -> dict[int, Version]:
        query = "SELECT id, name, number, owner, tally FROM versions"
        rows = self._db.execute(query) if self.has_table("versions") else ()
        return {
            id: Version(id, name, number, owner, msgspec.json.decode(tally, type=BotTally))
            for id, name, number, owner, tally in rows
        }

    def pairs(self) -> Iterator[Pair]:
        duels = self._duels("1")
        for row in self._db.execute("SELECT one, other, games, wins FROM pairs"):
            yield Pair._make((*row, duels.get(row[:2])))

    def add_version(self, version: Version) -> Version:
        with self._db as db:
            row = (*version[:4], msgspec.json.encode(version.tally))
            db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", row)
        return version

    def add_meeting(
        self, results: Sequence[BatchResult], is_duel: bool = False
    ) -> tuple[Pair, dict[int, BotTally]]:
        """Store both seatings or neither, under the next numbers. Return what the sums now are."""
        games = [game for result in results for game in result.games]
        one, other = sorted(seat.bot for seat in games[0].seats)
        by_deal = [
            sum(seat.share for game in both for seat in game.seats if seat.bot == one)
            for both in zip(*(result.games for result in results))
        ]
        with self._db as db:
            for result in results:
                batch, game = (self._highest("number", table) + 1 for table in ("batches", "games"))
                seating = tuple(seat.bot for seat in result.games[0].seats)
                self._insert(result.moved(Batch(batch, game, seating, range(len(result.games)))))
            db.execute(
                "INSERT INTO pairs VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT (one, other) DO UPDATE SET games = games + ?3, wins = wins + ?4",
                (one, other, len(games), sum(by_deal)),
            )
            db.executemany(
                "INSERT INTO duels VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT (one, other, score) DO UPDATE SET deals = deals + ?4",
                [(one, other, won / 2, n) for won, n in Counter(by_deal).items() if is_duel],
            )
            tallies = {bot: self._add_to_tally(bot, games) for bot in (one, other)}
            self._prune()
            query = "SELECT one, other, games, wins FROM pairs WHERE one = ? AND other = ?"
            deals = self._duels("one = ? AND other = ?", one, other).get((one, other))
            return Pair._make((*db.execute(query, (one, other)).fetchone(), deals)), tallies

    def latest(
        self, bot: int, count: int, before: int = 2**62, outcome: Outcome | None = None
    ) -> list[GameResult]:
        """List a version's games, newest first."""
        test = OUTCOMES[outcome] if outcome else "1"
        query = f"SELECT game FROM seats WHERE bot = ? AND game < ? AND {test} ORDER BY 1 DESC"
        numbers = self._db.execute(f"{query} LIMIT ?", (bot, before, count)).fetchall()
        return [game for (number,) in numbers for game in self.games(number=number)]

    def _duels(self, test: str, *values: int) -> dict[tuple[int, int], dict[float, int]]:
        found: dict[tuple[int, int], dict[float, int]] = {}
        if self.has_table("duels"):
            query = f"SELECT one, other, score, deals FROM duels WHERE {test}"
            for one, other, score, deals in self._db.execute(query, values):
                found.setdefault((one, other), {})[score] = deals
        return found

    def _add_to_tally(self, bot: int, games: Sequence[GameResult]) -> BotTally:
        (stored,) = self._db.execute("SELECT tally FROM versions WHERE id = ?", (bot,)).fetchone()
        tally = msgspec.json.decode(stored, type=BotTally)
        for seat in (seat for game in games for seat in game.seats if seat.bot == bot):
            tally.add(seat)
        self._db.execute(
            "UPDATE versions SET tally = ? WHERE id = ?", (msgspec.json.encode(tally), bot)
        )
        return tally

    def _highest(self, column: str, table: str) -> int:
        return int(self._db.execute(f"SELECT max({column}) FROM {table}").fetchone()[0] or 0)

    def _prune(self) -> None:
        db = self._db
        pages, free, size = (
            db.execute(f"PRAGMA {p}").fetchone()[0]
            for p in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > MAX_BYTES:
            oldest = db.execute("SELECT min(number) FROM games").fetchone()[0]
            kept = min(oldest + PRUNED_GAMES, self._highest("number", "games"))
            for table, column in (("games", "number"), ("seats", "game"), ("prints", "game")):
                db.execute(f"DELETE FROM {table} WHERE {column} < ?", (kept,))
            for table, column in (("batches", "number"), ("reports", "batch")):
                db.execute(
                    f"DELETE FROM {table} WHERE {column} < ?", (self._highest("number", "batches"),)
                )


@contextmanager
def open_results(path: Path, writing: bool) -> Iterator[Results]:
    with connected(path, writing, _TABLES) as database:
        yield Results(database)
