"""A league's own file: its settings, its built-ins and its people."""

import re
import secrets
from collections.abc import Callable, Sequence
from hmac import compare_digest
from typing import Annotated

import msgspec

from cabo import CaboError, Rules
from cabo.text import clean_name, matching_key, unused_name
from cabo_bots.builtin import EDITIONS
from cabo_bots.bundle import UNSAFE
from cabo_bots.entry import MAX_PERSONS_NAME, is_built_in
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.entries.inbox import is_entry_name
from cabo_tournaments.entries.ledger import LISTED
from cabo_tournaments.league.aliases import Aliases
from cabo_tournaments.league.headings import AUTOMATIC, Headings
from cabo_tournaments.league.roster import (
    MAX_PEOPLE,
    RosterRow,
    is_damaged_copy,
    recognise,
    without_zeros,
)
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.store.folder import index_of

FORMAT = 2
ANCHORS = {"random": 500, "easy": 1250, "medium": 1475, "hard": 1800, "expert": 2025}
"""The built-ins' pins, close to what they reach among themselves under the standard rules."""

Pin = Annotated[int, msgspec.Meta(ge=0, le=4000)]
_TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def _new_token() -> str:
    return "-".join("".join(secrets.choice(_TOKEN_LETTERS) for _ in range(4)) for _ in range(4))


def _new_link() -> str:
    return secrets.token_hex(16)


class Person(msgspec.Struct):
    """Somebody who is on the roster, or has submitted."""

    name: str
    """For the organiser, and for the person. It follows a correction in the roster."""
    owner: str
    """In the inbox: the submitter's key, or after LISTED their first key on the roster."""
    link: str = msgspec.field(default_factory=_new_link)
    token: str = ""
    is_barred: bool = False
    columns: dict[str, str] = {}
    entry: str = ""
    """The name that the inbox and the results know them by, which never changes."""
    headings: Headings | None = None
    """Which of the `columns` are the name and the IDs."""
    alias: str = ""
    """What public pages call a person who is on the roster. It never changes."""

    def __post_init__(self) -> None:
        self.entry = self.entry or self.name

    @property
    def row(self) -> RosterRow:
        return RosterRow.of(self.columns, self.headings)

    def follow(self, row: RosterRow) -> None:
        """Take in a later copy of their row, but keep an ID that Excel has since damaged."""
        kept = {
            heading: old
            for heading in row.headings.ids
            if (old := self.columns.get(heading)) and is_damaged_copy(row.columns[heading], old)
        }
        self.columns, self.headings = row.columns | kept, row.headings


class LeagueConfig(msgspec.Struct):
    """All that a league remembers besides its entries and its games."""

    format: int = FORMAT
    rules: Rules = msgspec.field(default_factory=Rules)
    limits: Limits = msgspec.field(default_factory=Limits)
    anchors: dict[str, Pin] = msgspec.field(default_factory=ANCHORS.copy)
    editions: dict[str, str] = msgspec.field(default_factory=EDITIONS.copy)
    """Of the built-ins that `anchors` pins."""
    earlier_pins: dict[str, list[Pin]] = {}
    """Of each built-in's earlier editions, oldest first. Each is a version of its own."""
    bind: str | None = None
    port: int | None = None
    web_port: int | None = None
    roster: str | None = None
    """The path of the class list."""
    headings: Headings = AUTOMATIC
    """Those that the organiser chose, for a list that Cabo cannot read by itself."""
    people: list[Person] = []
    public_url: str = ""
    real_names: bool = False
    """Whether it was last served with real names in place of aliases."""

    def __post_init__(self) -> None:
        self._give_aliases()  # Format 1 had none. They are the same each time that it is read.

    @property
    def aliases(self) -> dict[str, str]:
        """Map real names to those that public pages show."""
        listed = () if self.real_names else self.people
        return {person.name: person.alias for person in listed if person.alias}

    @property
    def has_roster(self) -> bool:
        return any(person.token for person in self.people)

    @property
    def barred(self) -> set[str]:
        return {person.name for person in self.people if person.is_barred}

    def settings(self, confined: bool) -> Settings:
        """Return the settings of a tournament that is played as this league is."""
        return Settings(
            rules=self.rules, limits=msgspec.structs.replace(self.limits, confined=confined)
        )

    def follow_built_ins(self) -> list[str]:
        """Make a new version of each built-in that this release plays otherwise, and name them."""
        changed = [name for name in self.anchors if self.editions.get(name) != EDITIONS.get(name)]
        for name in changed:
            self.earlier_pins.setdefault(name, []).append(self.anchors[name])
            self.anchors[name] = ANCHORS[name]
        self.editions = dict(EDITIONS)
        return changed

    def known_as(self, name: str) -> list[Person]:
        """Find people by their name, their alias, or any ID or address."""
        key = matching_key(clean_name(name, 200))
        rows = [(person, person.row) for person in self.people]
        named = [p for p, row in rows if key in map(matching_key, (p.name, row.name, row.key))]
        named = named or [person for person in self.people if key == matching_key(person.alias)]
        id = key.lstrip("#")
        return (
            named
            or [person for person, row in rows if id in row.ids]
            or [p for p, row in rows if without_zeros(id) in map(without_zeros, row.ids)]
        )

    def person(self, name: str) -> Person:
        meant = self.known_as(name)
        if len(meant) > 1:
            ids = ", ".join(person.row.key for person in meant if person.token)
            raise CaboError(f"Several people are called {name!r}. Give one's ID instead: {ids}.")
        return meant[0] if meant else self.people[index_of(name, [p.name for p in self.people])]

    def with_entry(self, entry: str) -> Person | None:
        key = matching_key(entry)
        return next((person for person in self.people if matching_key(person.entry) == key), None)

    def holder_of(self, token: str) -> Person | None:
        typed = "".join(filter(str.isalnum, token.casefold())).encode(errors="replace")
        listed = (person for person in self.people if person.token)
        return next(
            (p for p in listed if compare_digest(typed, p.token.replace("-", "").encode())), None
        )

    def enrol(
        self, rows: Sequence[RosterRow], tell: Callable[[str], None] = lambda _: None
    ) -> list[Person]:
        """Return the new ones. Those who are known keep their token and their entry."""
        listed, new = [person for person in self.people if person.token], list[Person]()
        known = {key: listed[n] for key, n in recognise(rows, [p.row for p in listed]).items()}
        for row in rows:
            if not (person := known.get(row.key)):
                if len(listed) + len(new) >= MAX_PEOPLE:
                    raise CaboError(f"A league takes {MAX_PEOPLE:,} people.")
                owner = unused_name(LISTED + row.key, [each.owner for each in self.people])
                entry = unused_name(_entry_name(row.name), [each.entry for each in self.people])
                person = Person("", owner, token=_new_token(), entry=entry)
                self.people.append(person)
                new.append(person)
            elif change := _correction(person.row, row):
                tell(
                    f"{change}, with the same token and entry. If that is somebody else, undo it, "
                    "and then add a row of their own."
                )
            person.follow(row)
        self._name_apart([*listed, *new])
        self._give_aliases()
        return new

    def missing_from(self, rows: Sequence[RosterRow]) -> set[str]:
        """Name the people with a token whom these rows do not list."""
        listed = [person for person in self.people if person.token]
        present = set(recognise(rows, [person.row for person in listed]).values())
        return {person.name for number, person in enumerate(listed) if number not in present}

    def add(self, name: str) -> str:
        """Enrol one person by their name, or let a barred one back in. Say what was done."""
        name = clean_name(name, 200)
        if self.known_as(name):
            person = self.person(name)
            was_barred, person.is_barred = person.is_barred, False
            return f"{person.name} is {'back in' if was_barred else 'in already'}."
        if not self.has_roster:
            raise CaboError("This league has no roster, so anybody who has the code can submit.")
        column = next(each.row.headings.name for each in self.people if each.token)[-1]
        for person in self.enrol([RosterRow.of({column: name}, Headings((column,)))]):
            return f"Added {person.name}, with the token {person.token}"
        return f"{name} is in already."

    def renew(self, person: Person) -> None:
        person.link, person.token = _new_link(), person.token and _new_token()

    def _give_aliases(self) -> None:
        if lacking := [person for person in self.people if person.token and not person.alias]:
            aliases = Aliases(
                name for person in self.people for name in (person.name, person.alias)
            )
            for person in lacking:
                person.alias = aliases.new(person.link)

    def _name_apart(self, listed: list[Person]) -> None:
        """Name everybody as the roster does. A namesake keeps the number that they have."""
        wanted = [(person, _entry_name(person.row.name)) for person in listed]
        renamed = [
            (person, name)
            for person, name in wanted
            if not re.fullmatch(rf"{re.escape(name)}( \d+)?", person.name)
        ]
        for person, _ in renamed:
            person.name = ""
        for person, name in renamed:
            person.name = unused_name(name, [each.name for each in self.people])


def _entry_name(name: str) -> str:
    fitted = name[: MAX_PERSONS_NAME - 4].encode()[:180].decode(errors="ignore")  # For a file.
    name = " ".join(UNSAFE.sub(" ", fitted).split()).strip("._ ")
    is_usable = is_entry_name(name) and not is_built_in(name)
    return name if is_usable else f"Entry {name.replace('.', ' ')[:28]}".strip()


def _correction(old: RosterRow, new: RosterRow) -> str:
    if matching_key(old.name) != matching_key(new.name):
        return f"{old.name} is now {new.name}"
    is_other = (
        old.ids
        and new.ids
        and set(map(without_zeros, old.ids)).isdisjoint(map(without_zeros, new.ids))
    )
    return f"The ID of {old.name} is now {new.key}" if is_other else ""
