"""Starting a tournament: copying the entries, trying that they load, and fixing the plan."""

import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from cabo import CaboError, files
from cabo.text import matching_key, quoted, some
from cabo_bots.builtin import EDITIONS
from cabo_bots.bundle import Bundle, fingerprint
from cabo_bots.entry import find_bot
from cabo_bots.intake.installing import install, named
from cabo_bots.player import Player
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_tournaments.entries import reuse
from cabo_tournaments.entries.field import Applicant, named_apart
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.workers import cores, interruptible_result
from cabo_tournaments.store.database import open_store
from cabo_tournaments.store.folder import (
    ENTRIES,
    FORMAT,
    LOCK,
    PLAN,
    RESULTS,
    Entrant,
    Plan,
    Tournament,
    index_of,
)

DRAFT = ".cabo-draft"
"""Marks a folder whose start was cut short, so that another run may clear it."""


def with_challenger(field: list[Applicant], settings: Settings) -> tuple[list[Applicant], Settings]:
    """Add a gauntlet's bot, which is given by its name in the field or as one more entry."""
    typed = settings.gauntlet
    if not typed or matching_key(typed) in (matching_key(each.entry.name) for each in field):
        return field, settings
    bot = find_bot(typed)
    others = [e for e in field if (e.entry.source, e.entry.params) != (bot.source, bot.params)]
    field = named_apart([Applicant.of(bot), *others])
    return field, replace(settings, gauntlet=field[0].entry.name)


def check_unused(folder: Path) -> None:
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if PLAN in held or (RESULTS in held and DRAFT not in held):
        raise CaboError(
            f"{folder} already holds a tournament. Choose another --out, or finish that one "
            f"with: cabo tournament resume {quoted(folder)}"
        )
    if held - {LOCK} and DRAFT not in held:
        raise CaboError(f"{folder} is not empty. Choose a new folder for --out.")
    if confine.is_readable_by_bots(folder):
        raise CaboError(f"Bots can read {folder}, among the system's files. Choose another --out.")


def create(
    folder: Path,
    field: Sequence[Applicant],
    settings: Settings,
    tell: Callable[[str], None],
    deals_from: Secret | Tournament | None = None,
    needs_all: bool = False,
    pins: Mapping[str, int] | None = None,
) -> Tournament:
    """Create a tournament, reusing any earlier one's games. The caller holds the folder's lock."""
    check_unused(folder)
    (folder / DRAFT).touch()
    shutil.rmtree(folder / ENTRIES, ignore_errors=True)
    for path in folder.glob(f"{RESULTS}*"):
        path.unlink()
    entrants, left_out = _admit_all(folder, field, settings.limits, tell, needs_all)
    if len(entrants) < settings.seats:
        raise CaboError(
            f"A table needs {settings.seats} bots, but {len(entrants)} can play. "
            "Add more: `cabo bot list` names the built-ins."
        )
    aliases = {each.entry.name: each.alias for each in field if each.alias}
    entrants.sort(key=lambda each: aliases.get(each.name, ""))  # Or games' numbers would tell.
    names = [entrant.name for entrant in entrants]
    challenger = index_of(settings.gauntlet, names) if settings.gauntlet else None
    built_ins = [number for number, entrant in enumerate(entrants) if not entrant.hash]
    secret = deals_from if isinstance(deals_from, Secret) else Secret.new(settings.seed)
    plan = Plan(
        format=FORMAT,
        settings=settings,
        entrants=entrants,
        left_out=left_out,
        schedule=Schedule.plan(len(names), settings, challenger, built_ins),
        practice=secret is deals_from or settings.seed is not None,
        secret_hash=secret.hash,
        secret=secret.digits,
        students={each.entry.name: each.columns for each in field if each.columns},
        pins=dict(pins or {}),
        counted={each.entry.name: each.counted for each in field if each.counted},
        aliases=aliases,
    )
    if isinstance(deals_from, Tournament):
        plan = reuse.following(deals_from, plan)
        for note in reuse.differences(deals_from, plan):
            tell(note)
        with open_store(folder / RESULTS, writing=True) as store:
            plan = replace(plan, reused_games=reuse.copy_games(deals_from, plan, store))
    plan.write(folder)
    files.with_retries((folder / DRAFT).unlink)
    return Tournament(folder, settings.limits.confined)


def _admit_all(
    folder: Path,
    field: Sequence[Applicant],
    limits: Limits,
    tell: Callable[[str], None],
    needs_all: bool,
) -> tuple[list[Entrant], dict[str, str]]:
    """Check every entry. A fault in parameters stops the command, since its user typed them."""
    entrants, left_out, trying, skipped = [], {}, list[Player](), dict[str, list[str]]()
    pool = ThreadPoolExecutor(len(cores()))
    try:
        admissions = [
            pool.submit(
                _admit, folder.absolute() / ENTRIES / str(number), each, limits, skipped, trying
            )
            for number, each in enumerate(field, 1)
        ]
        for applicant, admission in zip(field, admissions):
            entry = applicant.entry
            try:
                entrants.append(interruptible_result(admission))
            except CaboError as error:
                if needs_all or entry.params or isinstance(error, MachineError):
                    raise
                if applicant.has_lost_software(str(error)):
                    raise MachineError(
                        f"{error}\nIt passed its check, so this machine has changed since. "
                        "Install what it lacks, and run this again."
                    ) from None
                left_out[entry.name] = str(error)
                if entry.source:  # The standings name those of a class who sent nothing.
                    tell(f"Left out: {error}")
    finally:  # After Ctrl-C, nobody waits for a slow entry.
        pool.shutdown(wait=False, cancel_futures=True)
        for player in trying:
            player.interrupt()
    if skipped:
        kinds = Counter(each for paths in skipped.values() for each in paths)
        where = some(sorted(skipped)) if len(skipped) < 4 else f"{len(skipped)} entries"
        tell(f"Skipped in {where}: {some(kind for kind, _count in kinds.most_common())}.")
    return entrants, left_out


def _admit(
    home: Path,
    applicant: Applicant,
    limits: Limits,
    skipped: dict[str, list[str]],
    trying: list[Player],
) -> Entrant:
    entry = applicant.entry
    if not applicant.find:
        return Entrant(entry.name, entry.source, source=EDITIONS.get(entry.source, ""))
    with named(entry.name):
        found = applicant.find()
        if found.skipped:
            skipped[entry.name] = found.skipped
        copy = install(found.bundle, home, limits)
    with Player(entry.at(copy), limits, seed=0) as player:
        trying.append(player)
        player.load_or_refuse()
    place, stored = copy.relative_to(home.parents[1]).as_posix(), Bundle.of(copy)
    is_built = {f.content for f in stored.files} != {f.content for f in found.bundle.files}
    source = (
        fingerprint(Bundle(True, sorted(found.bundle.files, key=lambda f: f.path)))
        if is_built
        else ""
    )
    return Entrant(entry.name, place, fingerprint(stored), entry.params, source)
