"""Preparing an unfinished tournament of an earlier release, so that today's can finish it."""

import re
import shutil
from pathlib import Path

from msgspec.structs import replace

from cabo import files
from cabo_bots.builtin import EDITIONS
from cabo_tournaments.store.database import open_store
from cabo_tournaments.store.folder import RESULTS, STANDINGS, Tournament


def migrate(tournament: Tournament) -> Path | None:
    """Move the batches that today's release would play otherwise to a subfolder, and return it.

    They are those of a built-in that has changed and, in format 1, those with a forfeit, which
    was refereed differently. The caller then plays them again. A finished tournament is left alone.
    Each step can be repeated after a crash.
    """
    plan = tournament.plan
    entrants = [
        each if each.hash else replace(each, source=EDITIONS.get(each.copy, ""))
        for each in plan.entrants
    ]
    migrated = replace(plan, format=max(plan.format, 2), entrants=entrants)
    if migrated == plan or (tournament.folder / STANDINGS).exists():
        return None
    changed = [bot for bot, each in enumerate(entrants) if each != plan.entrants[bot]]
    names = (f"{plan.entrants[bot].copy}-{plan.entrants[bot].source or '1.0.0'}" for bot in changed)
    aside = tournament.folder / re.sub(r"[^\w.]", "-", f"set-aside-{next(names, 'format-1')}")
    with tournament.store(writing=True) as store:
        batches, finished = list(plan.schedule.batches()), store.finished_batches()
        if len(finished) == len(batches):
            return None
        outdated = [
            batch
            for batch in batches
            if batch.number in finished
            if set(changed) & set(batch.seating)
            or (plan.format == 1 and store.batch(batch).has_forfeit)
        ]
        if outdated and not aside.exists():
            shutil.rmtree(draft := tournament.folder / ".set-aside", ignore_errors=True)
            draft.mkdir()
            with open_store(draft / RESULTS, writing=True) as kept:
                for batch in outdated:
                    kept.add(store.batch(batch))
            plan.write(draft)
            files.with_retries(draft.rename, aside)
            files.sync(tournament.folder)
        store.remove(outdated)
        reused = min(plan.reused_games, sum(1 for _ in store.games()))
    tournament.plan = replace(migrated, reused_games=reused)
    tournament.plan.write(tournament.folder)
    return aside if aside.exists() else None
