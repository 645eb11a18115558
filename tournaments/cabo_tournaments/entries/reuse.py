"""Taking the deals of an earlier tournament, and its games between entries that are unchanged."""

from itertools import count
from math import comb

from msgspec.structs import replace

from cabo import CaboError
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.selection import Lineup
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.rating.verify import verify
from cabo_tournaments.store.database import Store
from cabo_tournaments.store.folder import Plan, Tournament


def check_reusable(old: Tournament, settings: Settings) -> None:
    settings = replace(settings, limits=replace(settings.limits, confined=True))
    for name in ("seats", "rules", "limits", "seed"):
        if getattr(settings, name) != getattr(old.plan.settings, name):
            raise CaboError(
                f"The games of {old.folder} were played with other {name}. Leave that setting out, "
                "or leave out --reuse."
            )
    try:
        verify(old)
    except CaboError as error:
        raise CaboError(f"{old.folder} does not verify, so it cannot be reused. {error}") from None


def following(old: Tournament, plan: Plan) -> Plan:
    """Return the plan with the old secret, and the old seatings wherever the same names meet."""
    before, names = old.plan, [entrant.name for entrant in plan.entrants]
    known = [entrant.identity for entrant in before.entrants]
    latecomers = [
        each.name
        for each in plan.entrants
        if each.hash and (each.identity not in known or each.name in before.latecomers)
    ]
    seated: dict[frozenset[int], tuple[Lineup, int]] = {}
    for turn, table in zip(before.schedule.turns or count(), before.schedule.tables):
        if all(old.names[bot] in names for bot in table):
            lineup = tuple(names.index(old.names[bot]) for bot in table)
            seated[frozenset(lineup)] = lineup, turn
    fresh = [
        seated.get(frozenset(table), (table, n)) for n, table in enumerate(plan.schedule.tables)
    ]
    is_selection = len(fresh) < comb(len(names), plan.settings.seats) and not plan.settings.gauntlet
    if is_selection and not before.settings.gauntlet:  # Another one would waste the old games.
        # Before format 3 a selection could be a ring, so then the new one is played as well.
        placed = set().union(*seated) if before.format >= 3 else set()
        added = [e for e in fresh if frozenset(e[0]) not in seated and not placed.issuperset(e[0])]
        fresh = [*seated.values(), *added]
    tables, turns = [table for table, _ in fresh], [turn for _, turn in fresh]
    return replace(
        plan,
        schedule=Schedule(tables, plan.settings.deals, before.schedule.batch_size, turns),
        practice=before.practice,
        secret=before.secret,
        secret_hash=before.secret_hash,
        latecomers=latecomers,
    )


def differences(old: Tournament, plan: Plan) -> list[str]:
    """List the changes from the old tournament that the organiser may not have meant."""
    before, names = old.plan.schedule, [entrant.name for entrant in plan.entrants]
    notes = []
    if gone := [name for name in old.names if name not in names]:
        notes.append(
            f"Ranked in {old.folder}, but not here: {', '.join(gone)}. To keep them, name their "
            "files again, mended ones too."
        )
    if (cut := before.deals % before.batch_size) and plan.schedule.deals > before.deals:
        notes.append(
            f"A batch is played whole, so with more deals the last {cut} of each old seating are "
            "played again."
        )
    return notes


def copy_games(old: Tournament, plan: Plan, store: Store) -> int:
    """Copy the old games that still count, and return their number."""
    known = [entrant.identity for entrant in old.plan.entrants]
    as_before = [known.index(e.identity) if e.identity in known else None for e in plan.entrants]
    copied = 0
    with old.store() as source:
        finished = source.finished_batches()
        played = {
            (b.seating, b.deals.start): b
            for b in old.plan.schedule.batches()
            if b.number in finished
        }
        for batch in plan.schedule.batches():
            seating = tuple(as_before[bot] for bot in batch.seating)
            same = played.get((seating, batch.deals.start))  # type: ignore[arg-type]
            if same and len(same.deals) >= len(batch.deals):
                result = source.batch(same).moved(batch)
                if not (result.has_forfeit and old.plan.format == 1):  # See `migrate`.
                    store.add(result)
                    copied += len(result.games)
    return copied
