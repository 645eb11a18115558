"""A tournament's folder: its settings, its secret, a copy of each entry, and the results."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cabo import CaboError, Record, files
from cabo.text import matching_key, quoted
from cabo_bots.bundle import Bundle, fingerprint
from cabo_bots.entry import Entry
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings, has_stand_in
from cabo_tournaments.store.database import Store, advice_for, open_store

FORMAT = 3
PLAN = "tournament.json"
RESULTS = "results.sqlite"
STANDINGS = "standings.json"
ENTRIES = "entries"
LOCK = ".cabo-lock"


class Entrant(msgspec.Struct, frozen=True, omit_defaults=True):
    """An admitted bot."""

    name: str
    copy: str
    """A built-in's name, or a path inside the folder."""
    hash: str = ""
    params: dict[str, str] = {}
    source: str = ""
    """What tells whether it has changed, if `hash` does not: the hash of its files before a
    build, or a built-in's edition."""

    @property
    def identity(self) -> object:
        return self.name, self.source or self.hash or self.copy, self.params


class Plan(msgspec.Struct, frozen=True):
    """All that is fixed before the first game."""

    format: int
    settings: Settings
    entrants: list[Entrant]
    left_out: dict[str, str]
    schedule: Schedule
    practice: bool
    """The deals were known beforehand."""
    secret_hash: str
    secret: str
    students: dict[str, dict[str, str]] = {}
    """By entry, left out or not: what a platform or a class list says of its author."""
    reused_games: int = 0
    latecomers: list[str] = []
    """The entries that came, or changed, after an earlier tournament had shown these deals."""
    pins: dict[str, int] = {}
    """In a league's final: the built-ins' fixed ratings, which put it on the board's scale."""
    counted: dict[str, dict[str, str]] = {}
    """In a league's final, by entry: which version played and when it arrived, for the grades."""
    aliases: dict[str, str] = {}
    """In a league's final, by entry: what the report calls it."""

    def write(self, folder: Path) -> None:
        data = msgspec.json.format(msgspec.json.encode(self)) + b"\n"
        files.write_private(folder / PLAN, data, durable=True)

    @property
    def has_stand_in(self) -> bool:
        """Whether its forfeited seats are played on. In format 1, any fault ended its game."""
        return self.format > 1 and has_stand_in(self.settings.seats)


class Tournament:
    """A folder with its plan, its entries' copies and its results."""

    def __init__(self, folder: Path, confined: bool = True) -> None:
        """Open a tournament. Each command says if bots are `confined`, whatever the plan does."""
        self.folder = folder
        if not (folder / PLAN).exists():
            raise CaboError(
                f"{folder} holds no tournament: it has no {PLAN}. "
                "Name the --out folder of a `cabo tournament run`."
            )
        plan = files.read_json(folder / PLAN, FORMAT, Plan, limit=None)
        limits = replace(plan.settings.limits, confined=confined)
        self.plan = replace(plan, settings=replace(plan.settings, limits=limits))
        self.secret = Secret(self.plan.secret)
        self.names = [entrant.name for entrant in self.plan.entrants]
        self.entries = [
            Entry(
                each.name,
                str(folder.absolute() / each.copy) if each.hash else each.copy,
                each.params,
            )
            for each in self.plan.entrants
        ]

    def store(self, writing: bool = False) -> AbstractContextManager[Store]:
        return open_store(self.folder / RESULTS, writing)

    def bot(self, name: str) -> int:
        return index_of(name, self.names)

    def game(self, number: int) -> tuple[Record, dict[int, dict[int, str]]]:
        """Return one game's record, and what its bots printed, by seat and move."""
        with self.store() as store:
            if not (game := next(store.games(number=min(number, 2**62)), None)):
                listing = f"cabo tournament games {quoted(self.folder)} --csv"
                raise CaboError(f"{self.folder} has no game {number}. List them: {listing}")
            prints = (store.prints(seat.bot, range(number, number + 1)) for seat in game.seats)
            return game.record, {n: each.by_move for n, own in enumerate(prints) for each in own}

    def check_entries(self) -> None:
        for entrant, entry in zip(self.plan.entrants, self.entries):
            if entry.path and fingerprint(Bundle.of(entry.path)) != entrant.hash:
                raise CaboError(
                    f"The copy of {entry.name} in {entry.path} has changed since the start. "
                    "Put the original back, or run a new tournament."
                )


def index_of(name: str, names: list[str]) -> int:
    """Find a bot by its name or its script's path, whatever the letter case or form of accents."""
    folded = list(map(matching_key, names))
    found = re.fullmatch(r"(.+?)(:\w+=.*)?", name.strip(), re.S)
    path, params = (Path(found[1]), found[2] or "") if found else (Path(), "")
    for spelling in (name.strip(), path.name + params, path.stem + params):
        if matching_key(spelling) in folded:
            return folded.index(matching_key(spelling))
    raise CaboError(f"Nobody here is called {name!r}.{files.suggest(name, names)}")


class Locked(CaboError):
    """Another process is at work in the folder."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise Locked(f"Another run is writing to {folder}. Wait for it, or stop it.") from None
    except (OSError, NotImplementedError) as error:
        raise CaboError(
            f"Cannot lock {folder}: {error}. {advice_for(folder, writing=True)}"
        ) from None
    try:
        yield
    finally:
        lock.release()
