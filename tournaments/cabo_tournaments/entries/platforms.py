"""Whose file is which, in a download from Moodle or Canvas."""

import re
from dataclasses import dataclass, field

from cabo.text import plain
from cabo_bots.intake.listing import Item

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.I | re.S)
_CANVAS = re.compile(
    r"(?P<name>[^.].*?)_(?P<late>LATE_)?(?P<id>\d+)_((?P<upload>\d{1,18})_(?P<file>.+)|(text|link)\.html)",
    re.I | re.S,
)
_RESUBMITTED = re.compile(r"(?P<stem>.+?)-(?P<version>\d{1,3})(?P<ending>(\.\w+)*)", re.S)


@dataclass
class Student:
    """One person in a download, and what they handed in."""

    name: str
    id: str
    late: str = ""
    """Either "yes" or "no", or nothing where the download does not say."""
    items: list[Item] = field(default_factory=list)


def students_in(items: list[Item]) -> tuple[list[Student], list[Item]]:
    """Split a download into its students, with their files under their own names, and the rest."""
    students: dict[str, Student] = {}
    newest: dict[tuple[str, tuple[str, ...]], tuple[tuple[int, int], Item]] = {}
    strays = []
    for item in items:
        top, *below = item.parts
        found = _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top)
        if not found or top.startswith("."):
            strays.append(item)
            continue
        name = " ".join(plain(found["name"]).replace("_", " ").split())
        student = students.setdefault(found["id"], Student(name, found["id"]))
        file, age = found["file"] or ("" if below else top), (0, 0)
        if found.re is _CANVAS:
            student.late = "yes" if found["late"] else student.late or "no"
            again = _RESUBMITTED.fullmatch(file)
            file = again["stem"] + again["ending"] if again else file
            age = (int(again["version"]) if again else 0, int(found["upload"] or 0))
        parts = tuple(filter(None, (file, *below)))
        if age >= newest.get((student.id, parts), (age,))[0]:
            newest[student.id, parts] = age, item._replace(parts=parts)
    for (number, _parts), (_age, item) in newest.items():
        students[number].items.append(item)
    tops, odd = (
        {item.parts[0] for item in each if item.parts[0][0] not in "._"} for each in (items, strays)
    )
    if 2 * len(odd) > len(tops) and not any("_assignsubmission_" in top.lower() for top in tops):
        return [], items  # A name such as bot_1_2_final.py is Canvas's only by chance.
    return sorted(students.values(), key=lambda each: (each.name.casefold(), each.id)), strays
