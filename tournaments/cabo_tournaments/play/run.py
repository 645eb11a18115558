"""Playing the batches that a tournament still lacks."""

from collections.abc import Callable

import msgspec

from cabo import CaboError, files
from cabo_bots.player import require_loading
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.migration import migrate
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.rating.standings import Standings, Tally, summarise
from cabo_tournaments.store.folder import STANDINGS, Tournament


def prepare_resume(tournament: Tournament, plays_here: bool, tell: Callable[[str], None]) -> None:
    """Check that the bots still load, so that a lost library costs none its games, and migrate."""
    tournament.check_entries()
    try:
        if plays_here and not (tournament.folder / STANDINGS).exists():
            require_loading(tournament.entries, tournament.plan.settings.limits)
    except CaboError as error:
        raise CaboError(
            f"{error}\nIt loaded at the start. Mend this machine, and resume."
        ) from None
    if aside := migrate(tournament):
        tell(
            "A built-in or the refereeing of forfeits has changed since this tournament began, so "
            f"those games are played again. The earlier ones are kept in {aside}."
        )


def play_rest(
    tournament: Tournament, workers: Workers, progress: Callable[[Tally], None]
) -> Standings:
    """Play the batches that are not finished. The caller holds the folder's lock."""
    plan = tournament.plan
    tournament.check_entries()
    with tournament.store(writing=True) as store:
        finished = store.finished_batches()
        tally = Tally.of(tournament, store)
        progress(tally)
        jobs = (
            Job.of(batch, tournament.entries, plan.settings, tournament.secret)
            for batch in plan.schedule.batches()
            if batch.number not in finished
        )
        for result in workers.play(jobs):
            store.add(result)
            tally.add(result.games)
            progress(tally)
        standings = summarise(tournament, store, tally)
    publish(tournament, standings)
    return standings


def publish(tournament: Tournament, standings: Standings) -> None:
    published = tournament.folder / STANDINGS
    if not published.exists():  # Or resuming would bless an edited result.
        draft = published.with_suffix(".tmp")
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(standings)) + b"\n")
        files.with_retries(draft.replace, published)
