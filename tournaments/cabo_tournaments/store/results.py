"""What is kept of a game and of a batch."""

import zlib
from itertools import accumulate
from typing import NamedTuple

from cabo import Game, Record
from cabo.record import winners_despite
from cabo.view import ROUND_END
from cabo_tournaments.plan.schedule import Batch

BEFORE, AFTER = 0, -1
SLOW_GAME_SECONDS = 0.25
"""A whole game of quick scripts takes about a fortieth of this."""


class SeatResult(NamedTuple):
    """How one bot fared in one game."""

    bot: int
    share: float
    """Of the win: 1, 0, or an equal part of a shared one."""
    forfeit: str | None
    rounds: int
    points: int
    """The sum of its rounds' scores. Its `total` is lower after a reset."""
    total: int
    calls: int
    calls_won: int


class GameResult(NamedTuple):
    """A game's record, and who played it."""

    number: int
    deal: int
    seats: list[SeatResult]
    packed: bytes
    """The record, compressed."""
    trace: str = ""
    """Of its first fault."""

    def forfeit_of(self, bot: int) -> str:
        return next(seat.forfeit or "" for seat in self.seats if seat.bot == bot)

    @property
    def record(self) -> Record:
        return Record.from_json(zlib.decompress(self.packed), f"Game {self.number}")


class BotReport(NamedTuple):
    """One bot's time over a batch."""

    bot: int
    moves: int
    seconds: float
    slowest: float


class Prints(NamedTuple):
    """What one bot printed in one game."""

    bot: int
    game: int
    by_move: dict[int, str]
    """Moves count from 1 through the whole game. There are also BEFORE and AFTER."""


class Pace(NamedTuple):
    """The time that counted against a bot in some games. Loading is not part of a game."""

    bot: str
    seconds: float
    games: int

    @property
    def is_slow(self) -> bool:
        return self.seconds >= max(2.0, SLOW_GAME_SECONDS * self.games)


class BatchResult(NamedTuple):
    """What a worker sends back, which is stored whole or not at all."""

    number: int
    games: list[GameResult]
    reports: list[BotReport]
    unconfined: str | None
    paces: list[Pace]
    prints: list[Prints]

    @property
    def has_forfeit(self) -> bool:
        return any(seat.forfeit for game in self.games for seat in game.seats)

    def moved(self, batch: Batch) -> "BatchResult":
        """Copy under another batch's numbers and seating, with as many games as that has."""
        shift = batch.first_game - self.games[0].number
        bots = dict(zip((seat.bot for seat in self.games[0].seats), batch.seating))
        games = [
            game._replace(
                number=game.number + shift,
                seats=[seat._replace(bot=bots[seat.bot]) for seat in game.seats],
            )
            for game in self.games[: len(batch.deals)]
        ]
        prints = [Prints(bots[p.bot], p.game + shift, p.by_move) for p in self.prints]
        return self._replace(
            number=batch.number,
            games=games,
            reports=[report._replace(bot=bots[report.bot]) for report in self.reports],
            prints=[each for each in prints if each.game <= games[-1].number],
        )


def pack(record: Record) -> bytes:
    return zlib.compress(record.to_json())


def seat_results(game: Game, record: Record, seating: tuple[int, ...]) -> list[SeatResult]:
    """Work out each seat's result. A forfeited seat gets no credit for its stand-in's rounds."""
    winners, forfeits = winners_despite(game, record.forfeits), {f.seat: f for f in record.forfeits}
    callers = [event.caller for event in game.view(None).events if event.move == ROUND_END]
    results = []
    for seat, bot in enumerate(seating):
        scores, forfeit = game.scores, forfeits.get(seat)
        if forfeit and forfeit.step is not None:
            ends = accumulate(len(played.moves) for played in record.rounds)
            scores = [row for row, end in zip(scores, ends) if end <= forfeit.step]
        called = [row[seat] for row, caller in zip(scores, callers) if caller == seat]
        results.append(
            SeatResult(
                bot=bot,
                share=1 / len(winners) if seat in winners else 0.0,
                forfeit=forfeit.reason if forfeit else None,
                rounds=len(scores),
                points=sum(row[seat] for row in scores),
                total=game.totals[seat],
                calls=len(called),
                calls_won=called.count(0),
            )
        )
    return results
