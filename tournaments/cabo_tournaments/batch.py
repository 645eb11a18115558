"""Playing one batch. Its result depends on the job alone, not on where or when it runs."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from cabo import Game, Record, Rules
from cabo.record import Forfeit
from cabo_bots.confine import why_unconfined
from cabo_bots.entry import Entry
from cabo_bots.limits import Fault, Limits
from cabo_bots.player import Player
from cabo_bots.referee import Stopwatch, play_game
from cabo_tournaments.results import BatchResult, BotReport, GameResult, pack, seat_results
from cabo_tournaments.schedule import Batch
from cabo_tournaments.secret import Secret
from cabo_tournaments.settings import Settings

MAX_FAULTS_IN_A_ROW = 3


class Job(NamedTuple):
    batch: Batch
    entries: list[Entry]
    """By seat."""
    rules: Rules
    limits: Limits
    deal_seeds: list[bytes]
    bot_seeds: list[int]

    @classmethod
    def of(
        cls, batch: Batch, entries: Sequence[Entry], settings: Settings, secret: Secret
    ) -> "Job":
        return cls(
            batch,
            [entries[bot] for bot in batch.seating],
            settings.rules,
            settings.limits,
            [secret.deal(deal) for deal in batch.deals],
            [secret.bot_seed(batch.number, seat) for seat in range(len(batch.seating))],
        )


def play_batch(job: Job) -> BatchResult:
    batch, names = job.batch, [entry.name for entry in job.entries]
    stopwatches, streaks = [Stopwatch() for _ in names], [0] * len(names)
    benched: dict[int, Fault] = {}
    games = []
    with ExitStack() as stack:
        players = [
            stack.enter_context(Player(entry, job.limits, seed))
            for entry, seed in zip(job.entries, job.bot_seeds)
        ]
        for index, seed in enumerate(job.deal_seeds):
            game = Game(len(players), job.rules, seed)
            faults = benched or play_game(game, players, stopwatches)
            forfeit, trace = None, ""
            for seat, fault in faults.items():
                if not forfeit:
                    forfeit, trace = Forfeit(seat, str(fault)), fault.trace
                players[seat].close()
                streaks[seat] += 1
                if streaks[seat] == MAX_FAULTS_IN_A_ROW and not benched:
                    what = f"was not asked again after {MAX_FAULTS_IN_A_ROW} faults ({fault})"
                    benched = {seat: Fault("kept-failing", what)}
            if not faults:
                streaks = [0] * len(names)
            record = Record.of(game, names, forfeit)
            seats = seat_results(game, record, batch.seating)
            number = batch.first_game + index
            games.append(GameResult(number, batch.deals[index], seats, pack(record), trace))
    reports = [
        BotReport(bot, watch.moves, watch.seconds, watch.slowest, str(player.log))
        for bot, watch, player in zip(batch.seating, stopwatches, players)
    ]
    has_scripts = any(entry.path for entry in job.entries)
    unconfined = why_unconfined(job.limits) if has_scripts else None
    return BatchResult(batch.number, games, reports, unconfined)
