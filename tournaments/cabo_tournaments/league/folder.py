"""A league's folder: an inbox, with its settings, its people and its results beside that."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from hmac import compare_digest
from pathlib import Path

import msgspec
from filelock import FileLock

from cabo import CaboError, Rules, files
from cabo.text import clean_name, matching_key, quoted, unused_name
from cabo_bots.bundle import UNSAFE
from cabo_bots.entry import MAX_PERSONS_NAME, is_built_in
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.entries.inbox import LISTED, Inbox, is_entry_name
from cabo_tournaments.league.results import Results, open_results
from cabo_tournaments.league.roster import MAX_PEOPLE, Listed, recognise
from cabo_tournaments.store.folder import PLAN, index_of

FORMAT = 1
HIDDEN = ".league"
ANCHORS = {"random": 500, "easy": 1250, "medium": 1475, "hard": 1800, "expert": 1950}
"""Close to what the built-ins reach among themselves under the standard rules. `expert` is as far
above `hard` as their own games put it, since the best entries meet mostly those two."""

_TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def _new_token() -> str:
    return "-".join("".join(secrets.choice(_TOKEN_LETTERS) for _ in range(4)) for _ in range(4))


def _new_link() -> str:
    return secrets.token_hex(16)


class Person(msgspec.Struct):
    """Somebody who is on the roster, or has submitted."""

    name: str
    """Of their entry, too."""
    owner: str
    """In the inbox: the submitter's key, or after LISTED their first key on the roster."""
    link: str = msgspec.field(default_factory=_new_link)
    token: str = ""
    is_barred: bool = False
    columns: dict[str, str] = {}

    @property
    def row(self) -> Listed:
        return Listed.of(self.columns)

    @property
    def aliases(self) -> set[str]:
        listed = (self.row.name, self.row.key) if self.token else ()
        return set(map(matching_key, (self.name, *listed)))


class Book(msgspec.Struct):
    """All that a league remembers besides its entries and its games."""

    format: int = FORMAT
    rules: Rules = msgspec.field(default_factory=Rules)
    limits: Limits = msgspec.field(default_factory=Limits)
    anchors: dict[str, int] = msgspec.field(default_factory=ANCHORS.copy)
    bind: str | None = None
    port: int | None = None
    web_port: int | None = None
    roster: str | None = None
    """The path of the class list."""
    people: list[Person] = []

    @property
    def has_roster(self) -> bool:
        return any(person.token for person in self.people)

    @property
    def barred(self) -> set[str]:
        return {person.name for person in self.people if person.is_barred}

    def known_as(self, name: str) -> list[Person]:
        """By their name on the board or on the roster, or by their ID."""
        key = matching_key(clean_name(name, 200))
        return [person for person in self.people if key in person.aliases]

    def person(self, name: str) -> Person:
        meant = self.known_as(name)
        if len(meant) > 1:
            ids = ", ".join(person.row.key for person in meant if person.token)
            raise CaboError(f"Several people are called {name!r}. Give one's ID instead: {ids}.")
        return meant[0] if meant else self.people[index_of(name, [p.name for p in self.people])]

    def called(self, name: str) -> Person | None:
        return next((p for p in self.people if matching_key(p.name) == matching_key(name)), None)

    def holder_of(self, token: str) -> Person | None:
        typed = "".join(filter(str.isalnum, token.casefold())).encode(errors="replace")
        listed = (person for person in self.people if person.token)
        return next(
            (p for p in listed if compare_digest(typed, p.token.replace("-", "").encode())), None
        )

    def enrol(
        self, rows: Sequence[Listed], tell: Callable[[str], None] = lambda _: None
    ) -> list[Person]:
        """Returns the new ones. Those who are known keep their name and their token."""
        listed, new = [person for person in self.people if person.token], []
        known = {key: listed[n] for key, n in recognise(rows, [p.row for p in listed]).items()}
        for row in rows:
            if not (person := known.get(row.key)):
                if sum(bool(each.token) for each in self.people) >= MAX_PEOPLE:
                    raise CaboError(f"A league takes {MAX_PEOPLE} people.")
                owner = unused_name(LISTED + row.key, [each.owner for each in self.people])
                person = Person(self._entry_name(row.name), owner, token=_new_token())
                self.people.append(person)
                new.append(person)
            elif change := _correction(person.row, row):
                tell(
                    f"{change}, with the same token and entry. If that is somebody else, undo it, "
                    "and then add a row of their own."
                )
            person.columns = row.columns
        return new

    def renew(self, person: Person) -> None:
        person.link, person.token = _new_link(), person.token and _new_token()

    def _entry_name(self, name: str) -> str:
        fitted = name[: MAX_PERSONS_NAME - 4].encode()[:180].decode(errors="ignore")  # For a file.
        name = " ".join(UNSAFE.sub(" ", fitted).split()).strip("._ ")
        name = (
            name
            if is_entry_name(name) and not is_built_in(name)
            else f"Entry {name.replace('.', ' ')[:28]}".strip()
        )
        return unused_name(name, [person.name for person in self.people])


def _correction(old: Listed, new: Listed) -> str:
    if matching_key(old.name) != matching_key(new.name):
        return f"{old.name} is now {new.name}, except on the board"
    is_other = old.ids and new.ids and not set(old.ids) & set(new.ids)
    return f"The ID of {old.name} is now {new.key}" if is_other else ""


class League:
    """The folder, which several processes may use at once."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.hidden = folder, folder.absolute() / HIDDEN
        self._path = self.hidden / "league.json"
        if create and not self._path.exists():
            if (folder / PLAN).exists():
                raise CaboError(f"{folder} holds a tournament. Name a new folder for the league.")
            if confine.is_readable_by_bots(folder):
                raise CaboError(
                    f"Bots can read {folder}, among the system's files. Choose another."
                )
            self.hidden.mkdir(0o700, parents=True, exist_ok=True)
            with self.editing():
                pass
        if not self._path.exists():
            if (folder / PLAN).exists():
                raise CaboError(
                    f"{folder} holds a tournament. Use the commands of: cabo tournament"
                )
            raise CaboError(f"{folder} holds no league. Start: cabo league serve {quoted(folder)}")
        self.inbox = Inbox(folder, create=True)

    def book(self) -> Book:
        return files.read_json(self._path, FORMAT, Book)

    @contextmanager
    def editing(self) -> Iterator[Book]:
        """From any process, also while the league is served."""
        with FileLock(self.hidden / "book.lock"):
            book = self.book() if self._path.exists() else Book()
            before = self._path.exists() and msgspec.json.encode(book)
            yield book
            if (after := msgspec.json.encode(book)) != before:
                files.write_private(self._path, msgspec.json.format(after), durable=True)

    def results(self, writing: bool = False) -> AbstractContextManager[Results]:
        return open_results(self.hidden / "results.sqlite", writing)

    def last_change(self) -> object:
        """It differs after any change to the people or the entries."""
        paths = (self._path, self.folder, self.inbox.ledger_path)
        return [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, paths)]
