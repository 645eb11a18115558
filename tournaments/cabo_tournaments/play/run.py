"""Playing the batches that a tournament still lacks."""

from collections.abc import Callable

import msgspec

from cabo import files
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.rating.standings import Standings, Tally, summarise
from cabo_tournaments.store.folder import STANDINGS, Tournament


def play_rest(
    tournament: Tournament, workers: Workers, progress: Callable[[Tally], None]
) -> Standings:
    """The caller holds the folder's lock."""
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
