"""Going on with a tournament that another release began, whose built-ins may play otherwise."""

import re
import shutil
from pathlib import Path

from msgspec.structs import replace

from cabo import files
from cabo_bots.builtin import EDITIONS
from cabo_tournaments.store.database import open_store
from cabo_tournaments.store.folder import RESULTS, STANDINGS, Tournament


def set_aside_changed_built_ins(tournament: Tournament) -> Path | None:
    """Move their games to a subfolder, so that they are played again. Return that folder.

    A finished tournament is left alone. Each step can be repeated after a crash.
    """
    plan = tournament.plan
    entrants = [
        each if each.hash else replace(each, source=EDITIONS.get(each.copy, ""))
        for each in plan.entrants
    ]
    changed = {bot for bot, each in enumerate(entrants) if each != plan.entrants[bot]}
    if not changed or (tournament.folder / STANDINGS).exists():
        return None
    batches = list(plan.schedule.batches())
    theirs = [batch for batch in batches if changed.intersection(batch.seating)]
    old = plan.entrants[min(changed)]
    aside = tournament.folder / re.sub(
        r"[^\w.]", "-", f"set-aside-{old.copy}-{old.source or '1.0.0'}"
    )
    with tournament.store(writing=True) as store:
        finished = store.finished_batches()
        if len(finished) == len(batches):
            return None
        if not aside.exists() and (played := [b for b in theirs if b.number in finished]):
            shutil.rmtree(draft := tournament.folder / ".set-aside", ignore_errors=True)
            draft.mkdir()
            with open_store(draft / RESULTS, writing=True) as kept:
                for batch in played:
                    kept.add(store.batch(batch))
            plan.write(draft)
            files.patiently(draft.rename, aside)
            files.sync(tournament.folder)
        store.remove(theirs)
        reused = min(plan.reused_games, sum(1 for _ in store.games()))
    tournament.plan = replace(plan, entrants=entrants, reused_games=reused)
    tournament.plan.write(tournament.folder)
    return aside if aside.exists() else None
