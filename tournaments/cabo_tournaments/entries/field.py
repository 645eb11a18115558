"""Who takes part: the bots that are named, a folder of entries, or a platform's download."""

from collections import Counter
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from cabo import CaboError
from cabo.text import clean_name, matching_key, some, without_accents
from cabo_bots.bundle import Bundle
from cabo_bots.entry import (
    INBOX,
    MAX_NAME,
    MAX_PERSONS_NAME,
    Entry,
    find_bot,
    is_archive,
    is_built_in,
    names_apart,
    with_folder,
    without_ending,
)
from cabo_bots.intake.finding import Found, find_among, gather, holds_code
from cabo_bots.intake.listing import Item, list_path
from cabo_bots.sandbox.limits import MachineError
from cabo_tournaments.entries import grouping
from cabo_tournaments.entries.download import Download, read_download
from cabo_tournaments.entries.inbox import LEDGER, Inbox
from cabo_tournaments.entries.ledger import Claim, Ledger, entry_fingerprint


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
    alias: str = ""
    """What a report calls it, if its name is not to be shown."""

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
        is_box = path and not entry.params and (path.is_dir() or is_archive(path.name))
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
    return "".join(filter(str.isalnum, without_accents(matching_key(name))))


def named_as_before(field: list[Applicant], students: dict[str, dict[str, str]]) -> list[Applicant]:
    """Keep the students' earlier names, which a namesake in a later download must not change."""
    old = {columns.get("id"): name for name, columns in students.items()}
    names = [old.get(each.columns["id"]) if each.columns else None for each in field]
    return named_apart([each.called(name) if name else each for each, name in zip(field, names)])


def named_apart(field: list[Applicant]) -> list[Applicant]:
    names = names_apart([each.entry for each in field])
    return [each.called(name) for each, name in zip(field, names)]


def _unpacked(box: Entry, path: Path, tell: Callable[[str], None]) -> list[Applicant]:
    """Find the entries in a folder or an archive."""
    items = list_path(path)
    if (path / INBOX).is_dir():
        field = _entries_in(path, _own_links_followed(path, items), {}, True, tell)
        if not (path / INBOX / LEDGER).exists():
            return field
        inbox = Inbox(path)
        ledger = inbox.ledger()
        return [_as_submitted(each, inbox, ledger, tell) for each in field]
    if not path.is_dir():
        items = [item._replace(read=partial(_read_or_stop, item.read)) for item in items]
    levels = grouping.unwrappings(items)
    for download in filter(None, map(read_download, levels)):
        return _students_in(download, box, tell)
    inner = levels[-1]
    has_main = bool(grouping.MAIN_FILES & set(grouping.by_top(inner)))
    # In a folder, a subfolder is an entry, unless it holds several: unpacking often makes one.
    if path.is_dir() and levels[1:] and (has_main or not grouping.rival_bots(inner)[1:]):
        inner, has_main = items, False
    if has_main:
        grouping.refuse_bots_beside_a_main_file(path.name, inner)
    if has_main or (not path.is_dir() and grouping.is_one_bot(inner)):
        return [Applicant.of(box)]
    is_on_disk = path.is_dir() and inner is items
    tops = _own_links_followed(path, items) if is_on_disk else grouping.by_top(inner)
    grouping.refuse_crowded_folders(path.name, {t: h for t, h in tops.items() if holds_code(h)})
    loose = [held[0] for top, held in tops.items() if held[0].parts == (top,)]
    return _entries_in(path, tops, grouping.files_by_prefix(loose), is_on_disk, tell)


def _read_or_stop(read: Callable[[], bytes]) -> bytes:
    """Read a file of a download. If that fails, it is no fault of the student whose file it is."""
    try:
        return read()
    except CaboError as error:
        raise MachineError(str(error)) from None


def _students_in(download: Download, box: Entry, tell: Callable[[str], None]) -> list[Applicant]:
    others = [item.path for item in download.strays if item.skipped != ""]
    tell(
        f"{Path(box.source).name} is a download from {download.platform}."
        + (f" Passed over, as nobody's work: {some(others)}" if others else "")
    )
    twice = Counter(matching_key(student.name) for student in download.students)
    return [
        Applicant(
            Entry(_name(each.name, each.id, twice[matching_key(each.name)] > 1), box.source),
            each.find,
            {"name": each.name, "id": each.id, "late": each.late},
        )
        for each in download.students
    ]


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


def _own_links_followed(folder: Path, items: list[Item]) -> dict[str, list[Item]]:
    """Group a folder's files by their top name. A link up there is the organiser's own."""
    tops = grouping.by_top(items)
    for top, held in tops.items():
        if held[0].skipped and (place := folder / top).is_symlink() and place.exists():
            is_box = place.is_dir() or is_archive(top)
            inside = list_path(place)
            tops[top] = [i._replace(parts=(top, *i.parts)) for i in inside] if is_box else inside
    return tops


def _entries_in(
    path: Path,
    tops: dict[str, list[Item]],
    own_files: dict[str, list[tuple[Item, str]]],
    is_on_disk: bool,
    tell: Callable[[str], None],
) -> list[Applicant]:
    """Make an entry of each top folder, script or archive. A script may have `own_files`."""
    field, folders, strays = list[Applicant](), list[str](), list[str]()
    taken = {item.path for found in own_files.values() for item, _name in found}
    for top, held in tops.items():
        if top in taken or top.startswith("."):
            continue
        place = path / top
        is_file = not place.is_dir() if is_on_disk else held[0].parts == (top,)
        if not holds_code(held):
            (strays if is_file else folders).append(top)
            continue
        entry = Entry(clean_name(without_ending(top) if is_file else top, MAX_NAME), str(place))
        entry = Entry(with_folder(entry), entry.source) if is_built_in(entry.name) else entry
        held = held + [item._replace(parts=(name,)) for item, name in own_files.get(top, [])]
        is_whole = is_on_disk and top not in own_files
        find = partial(gather, place) if is_whole else partial(find_among, held)
        field.append(Applicant(entry, find))
    if passed := [*folders, some(strays)] if strays else folders:
        tell(f"Passed over in {path.name}, as no script and no bot's folder: {', '.join(passed)}")
    if not field:
        raise CaboError(f"{path} holds no .py script and no bot's folder.")
    return field


def _name(name: str, number: str, is_shared: bool) -> str:
    short = clean_name(name, MAX_PERSONS_NAME)
    is_unclear = is_shared or is_built_in(name) or len(name) > MAX_PERSONS_NAME
    return f"{short} ({number})" if is_unclear else short
