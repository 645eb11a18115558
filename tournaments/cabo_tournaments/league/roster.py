"""A class list, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cabo import CaboError, files
from cabo.text import clean_name, matching_key, plain
from cabo_tournaments.league.headings import AUTOMATIC, Headings, among

MAX_PEOPLE, MAX_COLUMNS, TITLE_ROWS = 2000, 1000, 40
MAX_ROWS = 2 * MAX_PEOPLE
"""No more are read, so that a huge file is refused at once."""
SEPARATORS = "\t;|,"

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.I)
"""What Excel makes of a long number."""
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_MARKDOWN = re.compile(r"^ *(```|~~~).*$|^(?=.*---)[ |:-]+$", re.M)
"""A fence, or the rule under a table's headings."""
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOBODY = re.compile(r"points possible|student, test|zzdemo zzstudent|total ?:.*")
_FOR_TESTING = ("test student", "demo student")
"""Names that are passed over only in a list from Canvas or Brightspace."""


class RosterRow(NamedTuple):
    """One person's row."""

    name: str
    ids: list[str]
    columns: dict[str, str]
    headings: Headings

    @property
    def key(self) -> str:
        """A key that no other row has."""
        return self.ids[0] if self.ids else matching_key(self.name)

    @classmethod
    def of(cls, columns: dict[str, str], headings: Headings | None = None) -> "RosterRow":
        headings = headings or AUTOMATIC.found_in(list(columns))
        name = " ".join(columns[heading] for heading in headings.name).strip().lstrip("#")
        cells = (columns[heading].lstrip("#") for heading in headings.ids)  # As in Brightspace.
        ids = [cell for cell in cells if cell and not _ROUNDED.fullmatch(cell)]
        name = name or "".join(ids[:1])
        return cls(name and clean_name(name, 200), list(map(matching_key, ids)), columns, headings)


def read_roster(
    path: Path, chosen: Headings = AUTOMATIC, must_have: bool = True
) -> list[RosterRow]:
    """Read a list by the `chosen` headings. Unless it `must_have` them, platforms' will do."""
    header, rows = _table(path, chosen)
    headings = chosen.found_in(header)
    seen = f"Its headings are: {', '.join(heading[:40] for heading in header[:60])}."
    for wanted in filter(None, (chosen.name, chosen.ids) if must_have else ()):
        if len(among(header, wanted)) < len(wanted) and not among(header, ["".join(wanted)]):
            lacks = next(heading for heading in wanted if not among(header, [heading]))
            raise CaboError(f"{path} has no column {lacks!r}. {seen}")
    if not headings.name:
        raise CaboError(
            f"{path} has no column of names that Cabo knows. {seen} Choose among them with "
            '--name-column FIRST,LAST and --id-column ID, or add a first row that says "name".'
        )
    if len(rows) > MAX_PEOPLE + TITLE_ROWS:
        raise CaboError(f"{path} lists over {MAX_PEOPLE:,} people, which is the most for a league.")
    listed, tokens = {}, among(header, ["token"])
    for number, row in rows:
        if any(row[len(header) :]):
            raise CaboError(
                f"{path}, row {number}, has too many cells. Put a name with a comma in quotes."
            )
        if row[: len(header)] != header:  # Two lists may stand one under the other.
            cells = zip(header, [*row, *[""] * len(header)])
            listed[number] = {heading: cell for heading, cell in cells if heading not in tokens}
    addresses = [h for h in header if _holds_addresses(row.get(h, "") for row in listed.values())]
    headings = Headings(headings.name, tuple(dict.fromkeys([*headings.ids, *addresses])))
    people = _people({n: RosterRow.of(row, headings) for n, row in listed.items()})
    return _checked(people, path)


def without_zeros(id: str) -> str:
    """Return an ID as Excel leaves it."""
    return id.lstrip("0") or "0" if id.isdigit() else id


def is_damaged_copy(cell: str, of: str) -> bool:
    """Tell whether Excel could have made this cell by dropping an ID's zeros or rounding it."""
    if _ROUNDED.fullmatch(cell) and of.isdecimal() and len(of) < 99:
        return abs(float(cell.replace(",", ".")) - int(of)) < int(of) / 100
    return cell == without_zeros(of)


def recognise(rows: Sequence[RosterRow], known: Sequence[RosterRow]) -> dict[str, int]:
    """Match each row, by its key, to the one of the `known` that it is a later copy of.

    Its name or its ID may have been corrected, and the list may have gained or lost a column.
    """
    clues: list[Callable[[RosterRow], Iterable[object]]] = [  # Nobody renumbers e-mail addresses.
        lambda row: [(matching_key(row.name), id) for id in row.ids if "@" in id],
        lambda row: [(matching_key(row.name), id) for id in row.ids],
        lambda row: [(matching_key(row.name), without_zeros(id)) for id in row.ids],
        lambda row: [id for id in row.ids if "@" in id],
        lambda row: [matching_key(row.name)],
        lambda row: [row.key],
        lambda row: [without_zeros(row.key)],
    ]
    found, left = dict[str, int](), dict(enumerate(known))
    for clue in clues:
        meant = defaultdict[object, tuple[set[str], set[int]]](lambda: (set(), set()))
        for row in (row for row in rows if row.key not in found):
            for value in clue(row):
                meant[value][0].add(row.key)
        for number, row in left.items():
            for value in clue(row):
                meant[value][1].add(number)
        for keys, numbers in meant.values():
            if len(keys) == len(numbers) == 1 and numbers <= left.keys() and keys - found.keys():
                [key], [number] = keys, numbers
                found[key] = number
                del left[number]
    for gone in (row for row in left.values() if row.key in found):
        raise CaboError(
            f"The row of {known[found[gone.key]].name} now has the ID of {gone.name}, {gone.key}, "
            "so it could be either's. List both of them, and delete a row once that has been read."
        )
    names_left = {matching_key(row.name) for row in left.values()}
    for row in (row for row in rows if row.key not in found and row.key in names_left):
        raise CaboError(
            f"Several people are called {row.name}, and a row could be any of them. {_apart(row)}"
        )
    return found


def _holds_addresses(column: Iterable[str]) -> bool:
    """Tell whether each person has an e-mail address of their own here, under any heading."""
    cells = [matching_key(cell) for cell in column if cell]
    return 0 < len(cells) == len(set(cells)) and all(map(_ADDRESS.fullmatch, cells))


def _people(rows: dict[int, RosterRow]) -> dict[int, RosterRow]:
    """Leave out the rows that platforms add: notes on the columns, and students for testing."""
    people = dict[int, RosterRow]()
    for number, row in rows.items():
        is_note = {"ID", "Section"} <= row.columns.keys() and not row.ids and not people  # Canvas.
        is_preview = any(id.endswith("_previewuser") for id in row.ids)  # Blackboard.
        name, is_platforms = (
            matching_key(row.name),
            {"Section", "OrgDefinedId"} & row.columns.keys(),
        )
        is_preview |= bool(is_platforms) and name in _FOR_TESTING
        if not (is_note or is_preview or _NOBODY.fullmatch(name)):
            people[number] = row
    # Canvas translates its test student's name, but gives it a login that no person has.
    logins = {number: row.columns.get("SIS Login ID", "") for number, row in people.items()}
    made_up = [number for number, login in logins.items() if re.fullmatch("[0-9a-f]{40}", login)]
    if len(made_up) == 1 < len(people):
        del people[made_up[0]]
    return people


def _table(path: Path, chosen: Headings) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the headings, which may stand under a title, and the numbered rows below them."""
    with suppress(OSError), path.open("rb") if path.is_file() else io.BytesIO() as file:
        if file.read(4) in _WORKBOOKS:  # The name cannot tell: Blackboard's .xls is text.
            raise CaboError(f"{path} is a spreadsheet's own file. Save it as CSV, and name that.")
    text = _MARKDOWN.sub("", files.read_text(path, code_pages=files.EXCEL))
    reader = csv.reader(
        io.StringIO(text), delimiter=_separator(text, chosen), skipinitialspace=True, strict=True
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
    if any(any(row[MAX_COLUMNS:]) for _, row in rows):
        raise CaboError(f"{path} has over {MAX_COLUMNS:,} columns. Keep the names and the IDs.")
    top = max(range(len(rows[:TITLE_ROWS])), key=lambda n: _likeness(rows[n][1], chosen))
    return _headings(rows[top][1]), rows[top + 1 :]


def _likeness(cells: list[str], chosen: Headings) -> tuple[int, int]:
    """Rank a row as the headings: by how many are known, or else by its width."""
    found = chosen.found_in(cells)
    return (len(found.name + found.ids), 0) if found.name else (0, sum(map(bool, cells)))


def _separator(text: str, chosen: Headings) -> str:
    """Sniff the line of headings, since a title or a "Last, First" would mislead the sniffer."""
    lines = [line[:2000].strip().replace(",\t", ",") for line in text.split("\n", 100)[:100]]
    lines = [line for line in lines if line.strip(" " + SEPARATORS)][:TITLE_ROWS] or [""]
    cells = {line: re.split(f"[{SEPARATORS}]", line) for line in lines}
    headings = max(
        lines, key=lambda line: (bool(chosen.found_in(cells[line]).name), len(cells[line]))
    )
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=headings.count, reverse=True)
    try:
        return sniffer.sniff(headings, SEPARATORS).delimiter
    except csv.Error:  # There is one column, which Excel may save as Last, First without quotes.
        return "," if re.search(",(?! )", text) else ";"


def _headings(cells: list[str]) -> list[str]:
    """Make the headings distinct, without the empty ones that a spreadsheet adds at the end."""
    cells = cells[: 1 + max((n for n, cell in enumerate(cells) if cell), default=0)]
    return [
        c if c and c not in cells[:n] else f"{c or 'column'} {n + 1}" for n, c in enumerate(cells)
    ]


def _checked(rows: dict[int, RosterRow], path: Path) -> list[RosterRow]:
    if not 0 < len(rows) <= MAX_PEOPLE:
        raise CaboError(f"{path} lists {len(rows)} people, and a league takes 1 to {MAX_PEOPLE:,}.")
    keys = Counter(row.key for row in rows.values())
    namesakes = Counter((matching_key(r.name), without_zeros(r.key)) for r in rows.values())
    for number, row in rows.items():
        if not row.key:
            raise CaboError(f"{path}, row {number}, has no name. Fill it in, or delete the row.")
        if max(keys[row.key], namesakes[matching_key(row.name), without_zeros(row.key)]) > 1:
            raise CaboError(f"{path} has {row.key if row.ids else row.name!r} twice. {_apart(row)}")
    return list(rows.values())


def _apart(row: RosterRow) -> str:
    """Say how to tell a row from another."""
    for cell in filter(_ROUNDED.fullmatch, (row.columns[each] for each in row.headings.ids)):
        return (
            f"Excel has rounded the ID to {cell}. Use the list as it was downloaded, without "
            "saving it from Excel, or add a column of e-mail addresses."
        )
    return 'Delete one row, or tell the two apart by --id-column, or by a column "id" or "email".'
