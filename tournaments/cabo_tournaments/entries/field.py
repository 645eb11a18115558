"""Who takes part: the bots that are named, a folder of entries, or a platform's download."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from cabo import CaboError
from cabo.text import clean_name, matching_key
from cabo_bots.bundle import Bundle
from cabo_bots.entry import (
    INBOX,
    MAX_NAME,
    MAX_PERSONS_NAME,
    Entry,
    find_bot,
    is_built_in,
    names_apart,
    with_folder,
)
from cabo_bots.intake.finding import Found, find_among, gather, holds_code
from cabo_bots.intake.listing import Item, list_path, without_litter
from cabo_tournaments.entries.inbox import LEDGER, Inbox
from cabo_tournaments.entries.ledger import Claim, Ledger, entry_fingerprint
from cabo_tournaments.entries.platforms import students_in


class Applicant(NamedTuple):
    """An entry that has not been admitted yet."""

    entry: Entry
    find: Callable[[], Found] | None
    """Reads its files, or says why they are no bot. A built-in has none."""
    columns: dict[str, str] | None = None
    """What is known of its author."""
    counted: dict[str, str] | None = None
    """For an entry that was submitted and checked: which version this is, and when it arrived."""
    has_lost_software: Callable[[str], bool] = lambda _fault: False
    """Whether a failure to load is due to something that this machine had at that check."""

    @classmethod
    def of(cls, entry: Entry) -> "Applicant":
        return cls(entry, partial(gather, entry.path) if entry.path else None)

    def called(self, name: str) -> "Applicant":
        return self._replace(entry=msgspec.structs.replace(self.entry, name=name))


def find_field(typed: Iterable[str], tell: Callable[[str], None]) -> list[Applicant]:
    """Find the bots that the arguments stand for, each under a name of its own."""
    field: list[Applicant] = []
    for entry in map(find_bot, typed):
        path = entry.path
        is_box = path and not entry.params and (path.is_dir() or path.suffix.lower() == ".zip")
        field += _unpacked(entry, path, tell) if path and is_box else [Applicant.of(entry)]
    return named_apart(_with_mended(field, tell))


def _with_mended(field: list[Applicant], tell: Callable[[str], None]) -> list[Applicant]:
    """Let a further entry under a student's name or ID replace what they handed in."""
    students = {
        matching_key(key): each
        for each in field
        if each.columns
        for key in (each.entry.name, each.columns["id"])
    }
    for fix in [each for each in field if each.find and not each.columns]:
        if student := students.get(matching_key(fix.entry.name)):
            tell(f"{fix.entry.source} takes the place of what {student.entry.name} handed in.")
            mended = student._replace(find=fix.find)
            field = [mended if each is student else each for each in field if each is not fix]
            students = {key: each for key, each in students.items() if each is not student}
        elif near := _students_like(fix.entry.name, field):
            tell(
                f"{fix.entry.source} is one more entry. To replace what a student handed in, call "
                f"it by their ID: {', '.join(near)}."
            )
    return field


def _students_like(name: str, field: list[Applicant]) -> list[str]:
    """Suggest students with similar names. One letter or one accent can make another person."""
    students = [each.columns for each in field if each.columns]
    near = get_close_matches(_letters(name), [_letters(each["name"]) for each in students], 1, 0.75)
    return [
        f"{each['id']} for {each['name']}" for each in students if _letters(each["name"]) in near
    ]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", matching_key(name))))


def named_as_before(field: list[Applicant], students: dict[str, dict[str, str]]) -> list[Applicant]:
    """Keep the students' earlier names, which a namesake in a later download must not change."""
    old = {columns.get("id"): name for name, columns in students.items()}
    names = [old.get(each.columns["id"]) if each.columns else None for each in field]
    return named_apart([each.called(name) if name else each for each, name in zip(field, names)])


def named_apart(field: list[Applicant]) -> list[Applicant]:
    names = names_apart([each.entry for each in field])
    return [each.called(name) for each, name in zip(field, names)]


def _unpacked(box: Entry, path: Path, tell: Callable[[str], None]) -> list[Applicant]:
    items = list_path(path)
    inner = _unwrapped(items)
    students, strays = students_in(inner)
    if students:
        if others := [item.path for item in without_litter(strays) if item.skipped != ""]:
            tell(f"Passed over in {path.name}, as nobody's work: {', '.join(others[:20])}")
        twice = Counter(matching_key(student.name) for student in students)
        return [
            Applicant(
                Entry(_name(each.name, each.id, twice[matching_key(each.name)] > 1), box.source),
                partial(find_among, each.items),
                {"name": each.name, "id": each.id, "late": each.late},
            )
            for each in students
        ]
    items = without_litter(items if path.is_dir() else inner)
    tops = _by_top(items)
    if {"bot.py", "bot.toml"} & set(tops) and not (path / INBOX).is_dir():
        if sum(name.lower().endswith(".py") for name in tops) > 1:
            tell(
                f"{path.name} holds bot.py or bot.toml, so all of it is one bot. If it is a folder "
                "of entries, rename that file."
            )
        return [Applicant.of(box)]
    if not path.is_dir() and _is_one_bot(items):
        return [Applicant.of(box)]
    field = _entries_in(path, tops, tell)
    if not (path / INBOX / LEDGER).exists():
        return field
    inbox = Inbox(path)
    ledger = inbox.ledger()
    return [_as_submitted(each, inbox, ledger, tell) for each in field]


def _as_submitted(
    applicant: Applicant, inbox: Inbox, ledger: Ledger, tell: Callable[[str], None]
) -> Applicant:
    """Play the version that counts, if the copy in an inbox's folder is late or has changed."""
    claim, copy = ledger.claim(applicant.entry.name), applicant.entry.path
    if not (claim and copy) or claim.is_removed:
        return applicant
    if (number := ledger.counted(claim)) == claim.versions:
        if entry_fingerprint(Bundle.of(copy)) == claim.history[-1].fingerprint:
            return applicant._replace(
                has_lost_software=partial(inbox.has_lost_software, claim, number)
            )
        tell(
            f"{copy.name} is not what was submitted, so the stored version {number} plays. To play "
            "a copy that you have mended, move it out of the folder, and name it."
        )
    return applicant._replace(find=partial(_counted_files, inbox, claim, number))


def _counted_files(inbox: Inbox, claim: Claim, number: int) -> Found:
    if not number:
        raise CaboError("It arrived after the deadline.")
    return Found(inbox.versions.read(claim, number), [])


def _entries_in(
    path: Path, tops: dict[str, list[Item]], tell: Callable[[str], None]
) -> list[Applicant]:
    field, strays = [], []
    for top, held in tops.items():
        is_file = held[0].parts == (top,)
        place = path / top
        if is_file and held[0].skipped and place.is_symlink():  # The organiser's own.
            held = (
                [item._replace(parts=(top, *item.parts)) for item in list_path(place)]
                if place.is_dir()
                else list_path(place)
            )
        if not holds_code(held):
            strays += [] if top.startswith(".") else [top]
            continue
        name = (
            re.sub(r"\.(py|zip)$", "", top, flags=re.I) if not place.is_dir() and is_file else top
        )
        entry = Entry(clean_name(name, MAX_NAME), str(place))
        entry = Entry(with_folder(entry), entry.source) if is_built_in(entry.name) else entry
        field.append(
            Applicant(
                entry, partial(gather, place) if place.exists() else partial(find_among, held)
            )
        )
    if strays:
        tell(f"Passed over in {path.name}, as no script and no bot's folder: {', '.join(strays)}")
    if not field:
        raise CaboError(f"{path} holds no .py script and no bot's folder.")
    return field


def _unwrapped(items: list[Item]) -> list[Item]:
    """Drop a folder that only holds all the rest, as unzipping often makes."""
    while len(tops := _by_top(without_litter(items) or items)) == 1 and not students_in(items)[0]:
        inside = [item.below(1) for item in items if item.parts[0] in tops and item.parts[1:]]
        if not inside:
            break
        items = inside
    return items


def _by_top(items: list[Item]) -> dict[str, list[Item]]:
    tops: dict[str, list[Item]] = {}
    for item in sorted(items, key=lambda item: item.parts):
        tops.setdefault(item.parts[0], []).append(item)
    return tops


def _is_one_bot(items: list[Item]) -> bool:
    """Return whether the files are one script that defines a bot, with any modules of its own."""
    try:
        find_among(items)
    except CaboError:
        return False
    return not any(item.is_zip or item.parts[1:] in (("bot.py",), ("bot.toml",)) for item in items)


def _name(name: str, number: str, is_shared: bool) -> str:
    short = clean_name(name, MAX_PERSONS_NAME)
    is_unclear = is_shared or is_built_in(name) or len(name) > MAX_PERSONS_NAME
    return f"{short} ({number})" if is_unclear else short
