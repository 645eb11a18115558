"""A class list, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cabo import CaboError, files
from cabo.text import clean_name, matching_key, plain

MAX_PEOPLE, TITLE_ROWS = 2000, 10
MAX_ROWS = 2 * MAX_PEOPLE
"""No more are read, so that a huge file is refused at once."""
SEPARATORS = "\t;|,"

_NAMES = ("name", "full name", "student", "student name", "nom complet", "họ và tên", "họ tên")
_FIRST = ("first name", "given name", "forename", "prénom", "prenom", "vorname", "tên")
_LAST = ("last name", "surname", "family name", "nom", "nom de famille", "nachname", "họ")
_IDS = ("id", "student id", "id number", "student number", "sis user id", "identifier", "mssv")
_IDS_OF_A_KIND = (
    *_IDS,
    "email",
    "e mail",
    "email address",
    "adresse de courriel",
    "courriel",
    "username",
)


class RosterRow(NamedTuple):
    """One row."""

    name: str
    ids: list[str]
    columns: dict[str, str]

    @property
    def key(self) -> str:
        """A key that no other row has."""
        return self.ids[0] if self.ids else matching_key(self.name)

    @classmethod
    def of(cls, columns: dict[str, str]) -> "RosterRow":
        header = list(columns)
        name = " ".join(columns[heading] for heading in name_columns(header)).strip()
        ids = [columns[heading] for heading in _among(header, _IDS_OF_A_KIND) if columns[heading]]
        name = name or "".join(ids[:1])
        return cls(name and clean_name(name, 200), list(map(matching_key, ids)), columns)


def read_roster(path: Path) -> list[RosterRow]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise CaboError(f"{path} is a spreadsheet's own file. Save it as CSV, and name that.")
    header, rows = _table(path)
    if not name_columns(header):
        raise CaboError(
            f'{path} has no column of names. It needs a row of headings: "name", or '
            f'"first name" and "last name". It has: {", ".join(header[:8])}.'
        )
    if len(rows) > MAX_PEOPLE + TITLE_ROWS:
        raise CaboError(f"{path} lists over {MAX_PEOPLE:,} people, which is the most for a league.")
    people = []
    for number, row in rows:
        if any(row[len(header) :]):
            raise CaboError(
                f"{path}, row {number}, has too many cells. Put a name with a comma in quotes."
            )
        if row[: len(header)] == header:  # Two lists, one under the other.
            continue
        cells = zip(header, [*row, *[""] * len(header)])
        person = RosterRow.of(
            {heading: cell for heading, cell in cells if _key(heading) != "token"}
        )
        if not person.key:
            raise CaboError(f"{path}, row {number}, has no name. Fill it in, or delete the row.")
        if person.name != "Points Possible":  # Canvas puts that under its headings.
            people.append(person)
    return _checked(people, path)


def recognise(rows: Sequence[RosterRow], known: Sequence[RosterRow]) -> dict[str, int]:
    """Match each row, by its key, to the one of the `known` that it is a later copy of.

    Its name or its ID may have been corrected, and the list may have gained or lost a column.
    """
    clues: list[Callable[[RosterRow], object]] = [
        lambda row: (matching_key(row.name), *row.ids[-1:]),  # Nobody renumbers e-mail addresses.
        lambda row: (matching_key(row.name), row.key),
        lambda row: matching_key(row.name),
        lambda row: row.key,
    ]
    found, left = dict[str, int](), dict(enumerate(known))
    for clue in clues:
        meant = defaultdict[object, tuple[list[str], list[int]]](lambda: ([], []))
        for row in (row for row in rows if row.key not in found):
            meant[clue(row)][0].append(row.key)
        for number, row in left.items():
            meant[clue(row)][1].append(number)
        for keys, numbers in meant.values():
            if len(keys) == len(numbers) == 1:
                found[keys[0]] = numbers[0]
                del left[numbers[0]]
    for gone in (row for row in left.values() if row.key in found):
        raise CaboError(
            f"The row of {known[found[gone.key]].name} now has the ID of {gone.name}, {gone.key}, "
            "so it could be either's. List both of them, and delete a row once that has been read."
        )
    return found


def name_columns(header: list[str]) -> list[str]:
    """Find the one or two columns that make up a name. Beside a first name, "name" is the last."""
    first, last, whole = (_among(header, each)[:1] for each in (_FIRST, _LAST, _NAMES))
    return first + last if first and last else first + whole or last


def _among(header: list[str], wanted: tuple[str, ...]) -> list[str]:
    known = {_key(heading): heading for heading in reversed(header)}
    return [known[each] for each in map(_key, wanted) if each in known]


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the headings, which may stand under a title, and the numbered rows below them."""
    text = files.read_text(path)
    reader = csv.reader(
        io.StringIO(text), delimiter=_separator(text), skipinitialspace=True, strict=True
    )
    filled = ((n, row) for n, row in enumerate(reader, 1) if "".join(row).strip(" " + SEPARATORS))
    try:
        rows = [
            (n, [" ".join(plain(cell).split()) for cell in row])
            for n, row in islice(filled, MAX_ROWS)
        ] or [(1, [""])]
    except csv.Error as error:
        raise CaboError(
            f"{path} is not CSV: {error}. Save it again from the spreadsheet."
        ) from None
    top = next((n for n, (_, row) in enumerate(rows[:TITLE_ROWS]) if name_columns(row)), 0)
    return _headings(rows[top][1]), rows[top + 1 :]


def _separator(text: str) -> str:
    """Sniff the line of headings, since a title or a "Last, First" would mislead the sniffer."""
    lines = [line[:2000].strip().replace(",\t", ",") for line in text.split("\n", 100)[:100]]
    cells = {line: re.split(f"[{SEPARATORS}]", line) for line in lines}
    headings = max(lines, key=lambda line: len(cells[line]) if name_columns(cells[line]) else 0)
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=headings.count, reverse=True)
    try:
        return sniffer.sniff(headings, SEPARATORS).delimiter
    except csv.Error:  # There is one column, which Excel may save as Last, First without quotes.
        return "," if re.search(",(?! )", text) else ";"


def _headings(cells: list[str]) -> list[str]:
    """Make the headings distinct, without the empty ones that a spreadsheet adds at the end."""
    while cells[1:] and not cells[-1]:
        cells = cells[:-1]
    return [
        c if c and c not in cells[:n] else f"{c or 'column'} {n + 1}" for n, c in enumerate(cells)
    ]


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", matching_key(heading))


def _checked(people: list[RosterRow], path: Path) -> list[RosterRow]:
    if not 0 < len(people) <= MAX_PEOPLE:
        raise CaboError(
            f"{path} lists {len(people)} people, and a league takes 1 to {MAX_PEOPLE:,}."
        )
    counts = Counter(person.key for person in people)
    for twice in (person for person in people if counts[person.key] > 1):
        raise CaboError(
            f"{path} has {twice.key!r} twice. Delete one row, or tell the two apart by a column "
            '"id" or "email".'
        )
    return people
