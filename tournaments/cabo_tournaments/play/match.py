"""Two bots, played until it is known which is better."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cabo import CaboError
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.run import publish
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.rating.evidence import Evidence
from cabo_tournaments.rating.standings import summarise
from cabo_tournaments.store.database import Store
from cabo_tournaments.store.folder import Tournament, locked
from cabo_tournaments.store.results import BatchResult

KEPT_MATCHES = 20


class MatchResult(msgspec.Struct):
    """What `cabo match` reports."""

    bots: list[str]
    winner: str | None
    games: int
    share: float
    """The first bot's share of the wins, with its 95% interval in `low` and `high`."""
    low: float
    high: float
    forfeits: dict[str, int]
    first_faults: dict[str, str]
    folder: str
    typical_loss: int | None
    """A game's number. The loser is the first script, or else the first bot."""


def play_match(
    tournament: Tournament,
    workers: Workers,
    progress: Callable[[Evidence], None],
    stops_early: bool,
) -> MatchResult:
    """Play a match. An early stop shortens the plan, so the folder holds a finished tournament."""
    plan, names, evidence = tournament.plan, tournament.names, Evidence()
    jobs = (
        Job.of(b, tournament.entries, plan.settings, tournament.secret)
        for b in plan.schedule.batches()
    )
    results = _in_order(workers.play(jobs))
    with tournament.store(writing=True) as store:
        for pair in zip(results, results):
            for both in zip(*(result.games for result in pair)):
                evidence.add(sum(s.share for game in both for s in game.seats if s.bot == 0) / 2)
                progress(evidence)
                if is_done := stops_early and evidence.decided:
                    break
            if is_done:
                pair = _cut_short(tournament, evidence.deals, pair)
            for result in pair:
                store.add(result)
            if is_done:
                break
        standings = summarise(tournament, store)
        faults = {
            name: next(store.games(bot, outcome="forfeit"), None) for bot, name in enumerate(names)
        }
        loss = _typical_loss(store, author_of(tournament))
    publish(tournament, standings)
    low, high = evidence.interval()
    return MatchResult(
        bots=names,
        winner=names[evidence.share < 0.5] if evidence.decided else None,
        games=standings.games,
        share=evidence.share,
        low=low,
        high=high,
        forfeits={
            name: next(r.forfeits for r in standings.standings if r.bot == name) for name in names
        },
        first_faults={
            name: game.forfeit_of(names.index(name)) for name, game in faults.items() if game
        },
        folder=str(tournament.folder),
        typical_loss=loss,
    )


def new_match_folder(matches: Path) -> Path:
    """Make the next numbered folder in `matches`, and delete the oldest that are not in use."""
    numbers = sorted(int(path.name) for path in matches.iterdir() if path.name.isdecimal())
    for number in numbers[: 1 - KEPT_MATCHES]:
        with suppress(CaboError):
            with locked(matches / str(number)):
                pass
            shutil.rmtree(matches / str(number), ignore_errors=True)
    for number in count(max(numbers, default=0) + 1):
        with suppress(FileExistsError):
            (matches / str(number)).mkdir()
            break
    return matches / str(number)


def author_of(tournament: Tournament) -> int:
    """Guess which bot the person who asked for the match is working on."""
    return next((bot for bot, entry in enumerate(tournament.entries) if entry.path), 0)


def _cut_short(
    tournament: Tournament, deals: int, pair: tuple[BatchResult, BatchResult]
) -> tuple[BatchResult, BatchResult]:
    plan = tournament.plan
    settings, schedule = replace(plan.settings, deals=deals), replace(plan.schedule, deals=deals)
    tournament.plan = replace(plan, settings=settings, schedule=schedule)
    tournament.plan.write(tournament.folder)
    *_, one, other = schedule.batches()
    return pair[0].moved(one), pair[1].moved(other)


def _typical_loss(store: Store, bot: int) -> int | None:
    """Pick the loss with the median margin, if possible one whose output was kept."""
    margins = {
        game.number: sum(seat.total if seat.bot == bot else -seat.total for seat in game.seats)
        for game in store.games(bot, outcome="loss")
    }
    printed = {each.game for each in store.prints(bot) if max(each.by_move) > 0}
    losses = sorted(
        printed.intersection(margins) or margins, key=lambda game: (margins[game], game)
    )
    return losses[len(losses) // 2] if losses else None


def _in_order(results: Iterable[BatchResult]) -> Iterator[BatchResult]:
    """Put results in order. Short games come back first, and would bias an early stop."""
    early, wanted = dict[int, BatchResult](), 0
    for result in results:
        early[result.number] = result
        while wanted in early:
            yield early.pop(wanted)
            wanted += 1
