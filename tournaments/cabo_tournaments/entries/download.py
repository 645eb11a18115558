"""Whose file is which, in a learning platform's download."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from cabo import CaboError
from cabo.text import plain, some, without_accents
from cabo_bots.intake.finding import Found, find_among, holds_code, separate_bots, text_of
from cabo_bots.intake.listing import Item, without_litter
from cabo_tournaments.entries.platforms import LAYOUTS, MONTHS, Layout

MOST_SEARCHED = 50
"""Of a student's files, for the names of the others."""


class _Upload(NamedTuple):
    """A file in a download, and the parts of its path, by the names that `Layout` explains."""

    item: Item
    fields: defaultdict[str, str]

    @property
    def as_handed_in(self) -> Item:
        given = self.fields["file"] or self.item.parts[-1]
        return self.item._replace(parts=tuple(given.split("/")))


class Student(NamedTuple):
    """One person or team in a download, and their newest hand-in."""

    name: str
    id: str
    late: str
    """Either "yes" or "no", or nothing where the download does not say."""
    uploads: list[_Upload]
    layout: Layout

    def find(self) -> Found:
        return find_among(_own_files(self.uploads, self.layout))


class Download(NamedTuple):
    platform: str
    students: list[Student]
    strays: list[Item]
    """The files that are nobody's."""


def read_download(items: list[Item]) -> Download | None:
    """Split files into students, if they lie as one of the platforms lays them out."""
    for layout in LAYOUTS:
        uploads, strays = _matched(items, layout)
        if uploads and _is_plausible(uploads, strays, layout):
            return Download(layout.platform, _students(uploads, layout), strays)
    return None


def _matched(items: list[Item], layout: Layout) -> tuple[list[_Upload], list[Item]]:
    patterns = [re.compile(pattern, re.I | re.S) for pattern in layout.patterns]
    marked = {i.parts[0] for i in items if i.parts[1:] and re.fullmatch(layout.mark, i.parts[1])}
    uploads, strays = [], []
    for item in items:
        top = item.parts[0]
        may_fit = len(top) < 256 and top[0] != "." and top != "__MACOSX"
        matches = (pattern.fullmatch(item.path) for pattern in patterns)
        if (
            may_fit
            and (top in marked or not layout.mark)
            and (found := next(filter(None, matches), None))
        ):
            uploads.append(_Upload(item, defaultdict(str, found.groupdict(""))))
        else:
            strays.append(item)
    return uploads, without_litter(strays)


def _is_plausible(uploads: list[_Upload], strays: list[Item], layout: Layout) -> bool:
    """Rule out names that fit by chance, such as hw_1_2031_ann.py beside hw_1_2032_bo.py."""
    if not layout.share:
        return True
    fitting = len({each.item.parts[0] for each in uploads})
    others = len({item.parts[0] for item in strays if holds_code([item])})
    people = {(each.fields["name"], each.fields["id"]) for each in uploads}
    ids = [number for _name, number in people if number]
    if fitting < layout.share * (fitting + others) or len(set(ids)) < len(ids):
        return False
    if len(people) > 1 or uploads[0].fields["time"] or uploads[0].fields["member"]:
        return True
    first_uses = [
        u.item for u in uploads if _first_name(u.as_handed_in, layout) == u.as_handed_in.parts
    ]
    return len(separate_bots(first_uses)) < 2


def _students(uploads: list[_Upload], layout: Layout) -> list[Student]:
    by_owner = defaultdict[tuple[str, str], list[_Upload]](list)
    for each in uploads:  # After a group's name, Brightspace may put the member who handed in.
        name, number = each.fields["name"], each.fields["id"]
        by_owner[name.partition(" - ")[0] if number else name, number].append(each)
    title = _title([name for name, _number in by_owner], layout.after_title)
    students = []
    for own in map(_newest_hand_in, by_owner.values()):
        name, number = own[0].fields["name"], own[0].fields["id"]
        if layout.after_title:  # A repository keeps its folder's name.
            login = name.removeprefix(title)
            name, number = _on_receipt(own) or (name if layout.mark else login, login)
        else:
            name = name.replace("_", " ")
        late = "yes" if any(u.fields["late"] for u in own) else "no" if layout.says_late else ""
        name = " ".join(plain(name).split())
        students.append(Student(name, plain(number) or name, late, own, layout))
    return sorted(students, key=lambda each: (each.name.casefold(), each.id))


def _title(names: list[str], separator: str) -> str:
    """Find the words that all the names start with. The last word is never among them."""
    columns = zip(*(name.split(separator or None)[:-1] for name in names))
    return "".join(words[0] + separator for words in takewhile(lambda w: len(set(w)) == 1, columns))


def _on_receipt(uploads: list[_Upload]) -> tuple[str, str] | None:
    for each in (each for each in uploads if each.fields["receipt"]):
        found = re.match(r"[^:\n]{1,40}: *(.{1,200}) \((\S+)\)\s*$", text_of(each.item), re.M)
        if found and each.fields["name"].endswith(f"_{found[2]}"):
            return found[1], found[2]
    return None


def _newest_hand_in(uploads: list[_Upload]) -> list[_Upload]:
    """Keep the newest hand-in that holds code. A report or a comment may follow it."""
    with_code = [each for each in uploads if holds_code([each.as_handed_in])]
    times = {each.fields["time"] for each in with_code or uploads}
    moments = {time: _moment(time) for time in times}
    if len(times) > 1 and not all(moments.values()):
        raise CaboError(
            f"Cabo cannot read these dates, so it cannot tell which hand-in is the newest: "
            f"{some(sorted(times))}. Download it with the platform set to English, or unpack it "
            "and delete the older hand-ins."
        )
    newest = max(times, key=moments.__getitem__)
    return [each for each in uploads if each.fields["time"] == newest]


def _moment(time: str) -> tuple[int, ...]:
    """Turn 2031-05-19-15-10-00 or "May 19, 2031 310 PM" into numbers that sort, or into none."""
    text = without_accents(time).casefold()
    month = [n for n, starts in enumerate(MONTHS, 1) if re.search(rf"\b({starts})", text)]
    numbers = re.findall(r"\d+", text)
    if month and (year := next((n for n in numbers[:2] if len(n) == 4), None)):
        numbers.remove(year)
        numbers = [year, str(month[0]), *numbers]
    if len(numbers) < 4 or len(numbers[0]) != 4:
        return ()
    hour, *rest = numbers[3:] if numbers[4:] else (numbers[3][:-2] or "0", numbers[3][-2:])
    if half := re.search(r"\d\s?([ap])\.?\s?m", text):
        hour = str(int(hour) % 12 + (12 if half[1] == "p" else 0))
    return tuple(map(int, (*numbers[:3], hour, *rest)))


def _first_name(item: Item, layout: Layout) -> tuple[str, ...]:
    """Return a file's path without what the platform adds to a repeated name."""
    if not layout.repeat or item.parts[1:]:
        return item.parts
    return (re.sub(rf"(?<=.)({layout.repeat})(?=(\.\w+)*$)", "", item.path, count=1),)


def _own_files(uploads: list[_Upload], layout: Layout) -> list[Item]:
    """Give each name to the newest file that was handed in under it.

    A number such as the 2 in table-2.csv may be the student's own, so the file keeps that name too.
    """
    _refuse_clashes(uploads)
    items = [each.as_handed_in for each in sorted(uploads, key=_age) if not each.fields["receipt"]]
    given = {item.parts for item in items}
    firsts = [_first_name(item, layout) for item in items]
    searched = items[:MOST_SEARCHED] if given != set(firsts) else []
    code = "\n".join(text_of(item) for item in searched if holds_code([item]))
    own = {}
    for item, first in zip(items, firsts):
        is_data = not holds_code([item._replace(parts=first)])
        if is_data or item.path in code:
            own[item.parts] = item
        before_number = first[0].partition(".")[0] + "-"
        if not (is_data and first in given and before_number in code):  # Or the bot opens both.
            own[first] = item._replace(parts=first)
    return _without_older_bots(list(own.values()), uploads)


def _without_older_bots(items: list[Item], uploads: list[_Upload]) -> list[Item]:
    """Where only numbers tell uploads apart, let the newest bot replace those of other names.

    They may be one hand-in, so a bot.py gives way only to a bot that came after the deadline.
    """
    sent = {each.item.read: each for each in uploads if each.fields["upload"]}
    numbered = [item for item in items if item.read in sent]
    bots = separate_bots(numbered)
    bots.sort(key=lambda bot: _age(sent[bot.read]))
    late = [bot for bot in bots if sent[bot.read].fields["late"]] or bots
    counted = next(
        (bot for bot in late if bot.path in ("bot.py", "bot.toml")), late[-1] if late else None
    )
    code = text_of(counted) if counted else ""
    return [item for item in items if item not in bots or item == counted or item.path in code]


def _age(upload: _Upload) -> tuple[int, bool, int, str]:
    """Sort the oldest first. Without a number for the upload, "bot (2).py" follows "bot.py"."""
    fields = upload.fields
    return int(fields["upload"] or 0), bool(fields["late"]), len(fields["file"]), fields["file"]


def _refuse_clashes(uploads: list[_Upload]) -> None:
    seen: dict[str, _Upload] = {}
    for each in (each for each in uploads if each.fields["member"] and holds_code([each.item])):
        other = seen.setdefault(each.fields["file"], each)
        if (
            other.fields["member"] != each.fields["member"]
            and other.item.read() != each.item.read()
        ):
            raise CaboError(
                f"It is not clear which {each.fields['file']} counts: members of the team handed "
                "in different ones. Unpack the download, and keep one."
            )
