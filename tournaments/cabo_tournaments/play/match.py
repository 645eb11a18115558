"""Two bots, played until it is known which is better."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from cabo_bots.entry import Entry
from cabo_tournaments.plan.schedule import SMALLEST_BATCH, Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.rating.evidence import Evidence
from cabo_tournaments.store.results import BatchResult


class MatchResult(msgspec.Struct):
    bots: list[str]
    winner: str | None
    games: int
    share: float
    """The first bot's share of the wins, with its 95% interval in `low` and `high`."""
    low: float
    high: float
    forfeits: dict[str, int]
    first_faults: dict[str, str]


def play_match(
    entries: Sequence[Entry],
    settings: Settings,
    workers: Workers,
    progress: Callable[[Evidence], None],
) -> MatchResult:
    names, secret, evidence = [e.name for e in entries], Secret.new(settings.seed), Evidence()
    forfeits, first_faults = dict.fromkeys(names, 0), dict[str, str]()
    batches = Schedule([(0, 1)], settings.deals, SMALLEST_BATCH).batches()
    results = _in_order(workers.play(Job.of(b, entries, settings, secret) for b in batches))
    for both in (pair for a, b in zip(results, results) for pair in zip(a.games, b.games)):
        seats = [seat for game in both for seat in game.seats]
        evidence.add(sum(seat.share for seat in seats if seat.bot == 0) / 2)
        for seat in seats:
            if seat.forfeit:
                forfeits[names[seat.bot]] += 1
                first_faults.setdefault(names[seat.bot], seat.forfeit)
        progress(evidence)
        if evidence.decided:
            break
    winner = names[evidence.share < 0.5] if evidence.decided else None
    low, high = evidence.interval()
    games = 2 * evidence.deals
    return MatchResult(names, winner, games, evidence.share, low, high, forfeits, first_faults)


def _in_order(results: Iterable[BatchResult]) -> Iterator[BatchResult]:
    """Short games come back first, and would bias a test that may stop early."""
    early, wanted = dict[int, BatchResult](), 0
    for result in results:
        early[result.number] = result
        while wanted in early:
            yield early.pop(wanted)
            wanted += 1
