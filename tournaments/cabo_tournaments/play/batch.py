"""Playing one batch. Its result depends on the job alone, not on where or when it runs."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from cabo import Bot, Game, Record, Rules, View
from cabo_bots.builtin import STAND_IN, built_in
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry
from cabo_bots.player import Player
from cabo_bots.referee import Faults, Stopwatch, play_game
from cabo_bots.sandbox.confine import why_unconfined
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_bots.sandbox.log import Key
from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings, has_stand_in
from cabo_tournaments.store.results import (
    AFTER,
    BEFORE,
    BatchResult,
    BotReport,
    GameResult,
    Pace,
    Prints,
    pack,
    seat_results,
)

MAX_FAULTS_IN_A_ROW = 3
SECONDS_BEFORE_RETRIES = (1, 2, 4)


class Job(NamedTuple):
    """All that a worker needs to play one batch."""

    batch: Batch
    entries: list[Entry]
    """By seat."""
    rules: Rules
    limits: Limits
    deal_seeds: list[bytes]
    bot_seeds: list[int]
    patience: float | None = None
    """If a bot's games take more seconds than this, the batch ends with its pace and no games."""

    @classmethod
    def of(
        cls,
        batch: Batch,
        entries: Sequence[Entry] | Mapping[int, Entry],
        settings: Settings,
        secret: Secret,
    ) -> "Job":
        return cls(
            batch,
            [entries[bot] for bot in batch.seating],
            settings.rules,
            settings.limits,
            [secret.deal(deal) for deal in batch.deals],
            [secret.bot_seed(batch.number, seat) for seat in range(len(batch.seating))],
        )


class _TooSlow(Exception):
    def __init__(self, pace: Pace) -> None:
        self.pace = pace


class Contestant(Player):
    """A bot through one batch, and how it has behaved in it."""

    def __init__(self, entry: Entry, job: Job, seed: int) -> None:
        super().__init__(entry, job.limits, seed)
        self.stopwatch, self._patience = Stopwatch(), job.patience
        self.faults_in_a_row = self.slow_endings = 0
        self.starts: list[Key] = []
        """By game, the request that began it, or would have."""
        self.notes: dict[int, dict[int, str]] = {}
        """By game and move, the faults that no record tells in full."""

    def on_game_start(self, view: View) -> None:
        self._check_patience()
        super().on_game_start(view)

    def act(self, view: View) -> str:
        self._check_patience()
        return super().act(view)

    def _check_patience(self) -> None:
        if self._patience:
            seconds = self.spent.seconds - min(self.spent.loading, self._limits.load_seconds)
            if seconds > self._patience:
                raise _TooSlow(Pace(self.entry.name, seconds, len(self.starts)))

    def on_game_end(self, view: View) -> None:
        """Tell the bot the result. A timeout here costs no game, so it must not hold up each."""
        if self.slow_endings < MAX_FAULTS_IN_A_ROW:
            super().on_game_end(view)
        else:
            self.close()

    def prints(self, seat: int, games: list[GameResult]) -> Iterator[Prints]:
        """Sort a closed bot's output by game and move, for the games in which it printed."""
        printed: dict[int, dict[int, str]] = {}
        for (life, request), text in sorted(self.log.prints().items()):
            index = max(0, bisect_right(self.starts, (life, max(request, 2))) - 1)
            if self.starts[index][0] == life:
                printed.setdefault(index, {})[request - self.starts[index][1]] = text
        for index, game in enumerate(games):
            notes, by_move = self.notes.get(game.number, {}), dict[int, str]()
            moves = _moves_asked(game.record, seat) if index in printed else []
            for request, text in printed.get(index, {}).items():
                move = (
                    BEFORE
                    if request <= 0
                    else AFTER
                    if request > len(moves)
                    else moves[request - 1]
                )
                by_move[move] = by_move.get(move, "") + text
            for move, note in notes.items():
                by_move[move] = by_move.get(move, "") + note
            if by_move:
                yield Prints(game.seats[seat].bot, game.number, by_move)


def _moves_asked(record: Record, seat: int) -> list[int]:
    """List the numbers of the moves that the bot was asked for, with any at which it failed."""
    movers = [mover for played in record.rounds for mover, _move in played.moves]
    if record.forfeit and record.forfeit.step is None:
        movers.append(record.forfeit.seat)
    return [number for number, mover in enumerate(movers, 1) if mover == seat]


def play_batch(job: Job, tell_if_slow: Callable[[Pace], None] = lambda _: None) -> BatchResult:
    """Play a batch. After a failure of the machine's, new processes play all of it again."""
    try:
        for seconds in SECONDS_BEFORE_RETRIES:
            try:
                return _play(job, tell_if_slow)
            except MachineError:
                time.sleep(seconds)
        return _play(job, tell_if_slow)
    except _TooSlow as slow:
        return BatchResult(job.batch.number, [], [], None, [slow.pace], [])


def _play(job: Job, tell_if_slow: Callable[[Pace], None]) -> BatchResult:
    batch, names = job.batch, [entry.name for entry in job.entries]
    benched: dict[int, BotFault] = {}
    games, paces, told = [], [], set[str]()
    with ExitStack() as stack:
        players = [
            stack.enter_context(Contestant(entry, job, seed))
            for entry, seed in zip(job.entries, job.bot_seeds)
        ]
        stopwatches = [player.stopwatch for player in players]
        for index, seed in enumerate(job.deal_seeds):
            game, number = Game(len(players), job.rules, seed), batch.first_game + index
            for player in players:
                player.starts.append(player.next_start)
            outcome = play_game(game, players, stopwatches, _stand_ins(job, index), benched)
            _follow_up(number, outcome, players, benched)
            record = Record.of(game, names, *outcome.forfeits)
            trace = next((fault.trace for fault in outcome.faults.values()), "")
            seats = seat_results(game, record, batch.seating)
            games.append(GameResult(number, batch.deals[index], seats, pack(record), trace))
            paces = [
                Pace(each.entry.name, each.spent.seconds - each.spent.loading, index + 1)
                for each in players
            ]
            for pace in paces:
                if pace.is_slow and pace.bot not in told:
                    told.add(pace.bot)
                    tell_if_slow(pace)
    reports = [
        BotReport(bot, watch.moves, watch.seconds, watch.slowest)
        for bot, watch in zip(batch.seating, stopwatches)
    ]
    prints = [each for seat, player in enumerate(players) for each in player.prints(seat, games)]
    has_scripts = any(entry.path for entry in job.entries)
    unconfined = why_unconfined(job.limits) if has_scripts else None
    return BatchResult(batch.number, games, reports, unconfined, paces, prints)


def _stand_ins(job: Job, index: int) -> Callable[[int], Bot] | None:
    if not has_stand_in(len(job.entries)):
        return None
    return lambda seat: built_in(STAND_IN, job.bot_seeds[seat] + index)


def _follow_up(
    number: int, outcome: Faults, players: list[Contestant], benched: dict[int, BotFault]
) -> None:
    """Give a bot that failed a new process, or bench it if it keeps failing."""
    for seat, fault in outcome.late_faults.items():
        players[seat].close()
        players[seat].notes[number] = {
            AFTER: f"[The game stands, but it {fault.what}]\n{fault.trace}"
        }
        players[seat].slow_endings += fault.kind == "time"
    for later in outcome.forfeits[1:]:  # A game keeps the trace of its first fault alone.
        if (fault := outcome.faults[later.seat]).trace:
            note = f"[It {fault.what}]\n{fault.trace}"
            players[later.seat].notes[number] = {(later.step or 0) + 1: note}
    for seat, fault in outcome.faults.items():
        player = players[seat]
        player.close()
        player.faults_in_a_row += 1
        if player.faults_in_a_row == MAX_FAULTS_IN_A_ROW:
            what = f"was not asked again after {MAX_FAULTS_IN_A_ROW} faults ({fault})"
            benched[seat] = BotFault("kept-failing", what)
    if not outcome.faults or has_stand_in(len(players)):
        for seat, player in enumerate(players):
            if seat not in outcome.faults:
                player.faults_in_a_row = 0
