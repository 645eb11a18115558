"""What is kept of a game and of a batch."""

import zlib
from typing import NamedTuple

from cabo import Game, Record


class SeatResult(NamedTuple):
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
    number: int
    deal: int
    seats: list[SeatResult]
    packed: bytes
    """The record, compressed."""
    trace: str = ""

    @property
    def record(self) -> Record:
        return Record.from_json(zlib.decompress(self.packed), f"Game {self.number}")


class BotReport(NamedTuple):
    bot: int
    moves: int
    seconds: float
    slowest: float
    output: str


class BatchResult(NamedTuple):
    number: int
    games: list[GameResult]
    reports: list[BotReport]
    unconfined: str | None


def pack(record: Record) -> bytes:
    return zlib.compress(record.to_json())


def seat_results(game: Game, record: Record, seating: tuple[int, ...]) -> list[SeatResult]:
    """After a forfeit, the other seats share the win."""
    forfeit = record.forfeit
    winners = [s for s in range(game.players) if s != forfeit.seat] if forfeit else game.winners
    scores = game.scores
    callers = [event.caller for event in game.view(None).events if event.seat is None]
    results = []
    for seat, bot in enumerate(seating):
        called = [row[seat] for row, caller in zip(scores, callers) if caller == seat]
        results.append(
            SeatResult(
                bot=bot,
                share=1 / len(winners) if seat in winners else 0.0,
                forfeit=forfeit.reason if forfeit and forfeit.seat == seat else None,
                rounds=len(scores),
                points=sum(row[seat] for row in scores),
                total=game.totals[seat],
                calls=len(called),
                calls_won=called.count(0),
            )
        )
    return results
