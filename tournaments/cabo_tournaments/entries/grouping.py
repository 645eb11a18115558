"""Which files belong together, in a folder or an archive that has no platform's layout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from cabo import CaboError
from cabo.text import some
from cabo_bots.bundle import MAX_BYTES
from cabo_bots.intake.finding import (
    find_among,
    holds_code,
    imported_by,
    separate_bots,
    text_of,
)
from cabo_bots.intake.listing import Item, opened, without_litter
from cabo_bots.sandbox.limits import MachineError
from cabo_tournaments.entries.download import read_download

MAIN_FILES = {"bot.py", "bot.toml"}

_PROJECT_FOLDER = re.compile(
    r"(src|source|code|lib|bin|build|dist|test|example|sample|starter|template|opponent|agent|bot"
    r"|player|script|tool|train|training|experiment|old|new|final|backup|archive|v\d+)s?",
    re.I,
)
"""Names that one person gives to the parts of their work."""


def by_top(items: list[Item]) -> dict[str, list[Item]]:
    tops: dict[str, list[Item]] = {}
    for item in sorted(without_litter(items), key=lambda item: item.parts):
        tops.setdefault(item.parts[0], []).append(item)
    return tops


def unwrappings(items: list[Item]) -> list[list[Item]]:
    """List the files, then what is in the one folder or archive that holds the rest, and so on."""
    boxes = {
        top: held[0] for top, held in by_top(items).items() if holds_code(held) or held[0].parts[1:]
    }
    if len(boxes) != 1:
        return [items]
    [(top, first)] = boxes.items()
    held = _with_opened([first]) if first.parts == (top,) else items
    inside = [item.below(1) for item in held if item.parts[0] == top and item.parts[1:]]
    return [items, *unwrappings(inside)] if inside else [items]


def rival_bots(items: list[Item]) -> list[Item]:
    """List the bots that may each be another person's."""
    with _left_to_admission():
        bots = separate_bots(without_litter(_with_opened(items)))
        return [b for b in bots if not (b.parts[1:] and _PROJECT_FOLDER.fullmatch(b.parts[0]))]
    return []


def is_one_bot(items: list[Item]) -> bool:
    """Return whether the files are one script that defines a bot, with any modules of its own."""
    rivals = rival_bots(items)
    if rivals[1:] or any(bot.parts[1:] for bot in rivals) or any(i.is_archive for i in items):
        return False
    with _left_to_admission():
        return bool(find_among(items))
    return False


def refuse_bots_beside_a_main_file(name: str, items: list[Item]) -> None:
    if len(rivals := rival_bots(items)) > 1:
        raise CaboError(
            f"It is not clear whether {name} is one bot or several people's. A folder with bot.py "
            f"is one bot, but this one holds: {some(bot.path for bot in rivals)}.\n"
            "If they are entries, give bot.py its author's name. If it is one bot, move the "
            "others into a subfolder called old."
        )


def refuse_crowded_folders(name: str, tops: dict[str, list[Item]]) -> None:
    """Stop where what would be one entrant may be a whole group's or a whole class's work."""
    crowded = {}
    for top, held in tops.items():
        levels = unwrappings(held)[1:]
        for download in filter(None, map(read_download, levels)):
            if download.students[1:] and not MAIN_FILES & set(by_top(levels[0])):
                raise CaboError(
                    f"{top}, in {name}, is a download from {download.platform}, with the work of "
                    f"{some(each.name for each in download.students)}. Name it by itself, beside "
                    "any other entries."
                )
        is_settled = not levels or MAIN_FILES & set(by_top(levels[-1]))
        if not is_settled and len(rivals := rival_bots(levels[-1])) > 1:
            crowded[top] = rivals
    for top, rivals in crowded.items():
        if len({bot.parts[:-1] for bot in rivals}) > 1 or 2 * len(crowded) > len(tops):
            raise CaboError(
                f"It is not clear whether {top}, in {name}, is one person's work or several "
                f"people's. It holds: {some(bot.path for bot in rivals)}.\n"
                "Each top folder is one entrant. So unpack any archive, and give each person a "
                f"top folder of their own, or keep only one bot in {top}."
            )


def files_by_prefix(loose: list[Item]) -> dict[str, list[tuple[Item, str]]]:
    """Find each script's own files, such as ann_plan.py for an ann_bot.py that imports plan.

    Return them by the script's name, each with the name that the script knows it by.
    """
    found: dict[str, list[tuple[Item, str]]] = {}
    if not any(_prefixes(item.path) for item in loose):
        return found
    with _left_to_admission():
        bots = {bot for item in loose for bot in separate_bots([item])}
        by_prefix = defaultdict[str, list[Item]](list)
        for item in loose:
            for prefix in _prefixes(item.path):
                by_prefix[prefix].append(item)
        owners = {prefix: bots.intersection(kin) for prefix, kin in by_prefix.items()}
        for item in (item for item in loose if item not in bots):
            for prefix in (prefix for prefix in _prefixes(item.path) if len(owners[prefix]) == 1):
                kin = [each for each in by_prefix[prefix] if each != item]
                code = "\n".join(text_of(each) for each in kin if each.path.endswith(".py"))
                if names := [n for n in (item.path, item.path[len(prefix) :]) if _is_used(n, code)]:
                    [owner] = owners[prefix]
                    found.setdefault(owner.path, []).append((item, names[0]))
                    break
    return found


def _prefixes(name: str) -> list[str]:
    return [name[: separator.end()] for separator in re.finditer(r"(?<=.)[-_ ]+", name)]


def _is_used(name: str, code: str) -> bool:
    if name.endswith(".py"):
        return name in imported_by(code)
    return bool(re.search(rf"""["'/]{re.escape(name)}["']""", code))


def _with_opened(items: list[Item]) -> list[Item]:
    """Replace each archive with its files, if it can be opened."""
    unpacked = []
    for item in items:
        inside = [item]
        with _left_to_admission():
            inside = opened(item) if item.is_archive and item.size <= MAX_BYTES else inside
        unpacked += inside
    return unpacked


@contextmanager
def _left_to_admission() -> Iterator[None]:
    """Pass over a fault in one entry's files. It is told when that entry is read."""
    try:
        yield
    except MachineError:
        raise
    except CaboError:
        pass
