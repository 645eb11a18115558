"""Starting a tournament: copying the entries, trying that they load, and fixing the plan."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import msgspec

from cabo import CaboError, files
from cabo.text import matching_key, quoted
from cabo_bots.bundle import Bundle
from cabo_bots.entry import Entry, find_bot, named_apart
from cabo_bots.player import Player
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.limits import Limits, Mishap
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.workers import POLL_SECONDS, cores
from cabo_tournaments.store.folder import (
    ENTRIES,
    FORMAT,
    LOCK,
    PLAN,
    RESULTS,
    Entrant,
    Plan,
    Tournament,
    fingerprint,
    index_of,
)

DRAFT = ".cabo-draft"
"""Marks a folder whose start was cut short, so that another run may clear it."""


def with_challenger(entries: list[Entry], settings: Settings) -> tuple[list[Entry], Settings]:
    """A gauntlet's bot may be given by its name in the field, or as one more entry."""
    typed = settings.gauntlet
    if not typed or matching_key(typed) in (matching_key(entry.name) for entry in entries):
        return entries, settings
    challenger = find_bot(typed)
    entries = named_apart([challenger, *(e for e in entries if e.source != challenger.source)])
    return entries, msgspec.structs.replace(settings, gauntlet=entries[0].name)


def check_unused(folder: Path) -> None:
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if held & {PLAN, RESULTS}:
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
    entries: Sequence[Entry],
    settings: Settings,
    secret: Secret | None,
    tell: Callable[[str], None],
) -> Tournament:
    """The caller holds the folder's lock."""
    check_unused(folder)
    (folder / DRAFT).touch()
    shutil.rmtree(folder / ENTRIES, ignore_errors=True)
    homes = [folder.absolute() / ENTRIES / str(number) for number in range(1, len(entries) + 1)]
    entrants, left_out, trying = [], {}, list[Player]()
    pool = ThreadPoolExecutor(len(cores()))
    try:
        admissions = [
            pool.submit(_admit, home, entry, settings.limits, trying)
            for home, entry in zip(homes, entries)
        ]
        for entry, admission in zip(entries, admissions):
            while not admission.done():  # Windows lets no Ctrl-C into a wait without a limit.
                wait([admission], POLL_SECONDS)
            try:
                entrants.append(admission.result())
            except Mishap:
                raise
            except CaboError as error:
                left_out[entry.name] = str(error)
                tell(f"Left out: {error}")
    finally:  # After Ctrl-C, nobody waits for a slow entry.
        pool.shutdown(wait=False, cancel_futures=True)
        for player in trying:
            player.interrupt()
    if len(entrants) < settings.seats:
        raise CaboError(
            f"A table needs {settings.seats} bots, but {len(entrants)} can play. "
            "Add more: `cabo bot list` names the built-ins."
        )
    names = [entrant.name for entrant in entrants]
    challenger = index_of(settings.gauntlet, names) if settings.gauntlet else None
    schedule = Schedule.plan(len(names), settings, challenger)
    practice = secret is not None or settings.seed is not None
    secret = secret or Secret.new(settings.seed)
    plan = Plan(
        FORMAT, settings, entrants, left_out, schedule, practice, secret.hash, secret.digits
    )
    files.write_private(
        folder / PLAN, msgspec.json.format(msgspec.json.encode(plan)) + b"\n", durable=True
    )
    files.patiently((folder / DRAFT).unlink)
    return Tournament(folder)


def _admit(home: Path, entry: Entry, limits: Limits, trying: list[Player]) -> Entrant:
    if not entry.path:
        return Entrant(entry.name, entry.source)
    copy = Bundle.of(entry.path).unpack(home)
    with Player(Entry(entry.name, str(copy)), limits, seed=0) as player:
        trying.append(player)
        player.load_or_refuse()
    place = copy.relative_to(home.parents[1]).as_posix()
    return Entrant(entry.name, place, fingerprint(Bundle.of(copy)))
