"""Finding the one bot among the files that were handed in."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cabo import CaboError, files
from cabo_bots.bundle import MAX_BYTES, MAX_FILES, Bundle, File
from cabo_bots.intake.listing import (
    TOO_DEEP,
    Item,
    list_path,
    opened,
    with_safe_names,
    without_litter,
)

MAX_SCRIPT_BYTES, MOST_ZIPS, MOST_NAMED = 2_000_000, 10, 6

_DEFINES_A_BOT = re.compile(
    r"^(def act\b|act\s*(:.*)?=|from .* import .*\bact\b|class \w+\(.*\bBot\b)", re.M
)
_PROGRAMS = (b"#!", b"\x7fELF")


class Found(NamedTuple):
    """A bot's files, and the litter that lay among them."""

    bundle: Bundle
    skipped: list[str]

    def note(self, name: str) -> str:
        return f"Skipped in {name}: {_some(self.skipped)}." if self.skipped else ""


def gather(path: Path, max_bytes: int = MAX_BYTES) -> Found:
    items = list_path(path)
    if path.is_dir() or path.suffix.lower() == ".zip":
        return find_among(items, max_bytes)
    return Found(Bundle(False, _read(items, max_bytes)), [])


def tidied(bundle: Bundle) -> Found:
    """Clean up a bundle that came over the network, perhaps from a Cabo that skips nothing."""
    if not bundle.is_folder:
        return Found(bundle, [])
    return find_among(
        [
            Item(tuple(f.path.split("/")), len(f.content), partial(bytes, f.content), f.executable)
            for f in bundle.files
        ]
    )


def find_among(items: list[Item], max_bytes: int = MAX_BYTES) -> Found:
    items, zips_left = without_litter(items), MOST_ZIPS
    while not (mains := _mains(items)) and (zips := [item for item in items if item.is_zip]):
        if (zips_left := zips_left - len(zips)) < 0:
            raise CaboError(f"It holds over {MOST_ZIPS} zips. Hand in one.")
        _check_size(zips, MAX_BYTES)
        items = without_litter(
            [each for item in items for each in (opened(item) if item.is_zip else [item])]
        )
    if any(item.skipped == TOO_DEEP for item in items):
        raise CaboError(f"It has {TOO_DEEP}. Move its files up, and delete the empty folders.")
    mains = mains or _scripts(items)
    if not mains:
        held = f", only {_some(item.path for item in items)}" if items else ""
        raise CaboError(f"It holds no .py script and no bot.toml{held}.")
    if len(mains) > 1:
        raise CaboError(
            f"It is not clear which is the bot: {_some(item.path for item in mains)}. "
            "Keep one, or call that one bot.py."
        )
    return _around(mains[0], items, max_bytes)


def holds_code(items: Iterable[Item]) -> bool:
    return any(
        item.is_zip or item.parts[-1] == "bot.toml" or _scripts([item]) or item.skipped == TOO_DEEP
        for item in items
    )


def _mains(items: list[Item]) -> list[Item]:
    """List the files that may start the bot. A nearer bot.toml or bot.py settles it."""
    named = [i for i in items if i.skipped is None and i.parts[-1] in ("bot.toml", "bot.py")]
    if named:
        nearest = min(len(item.parts) for item in named)
        return list({i.parts[:-1]: i for i in named if len(i.parts) == nearest}.values())
    scripts = _scripts(items)
    _check_size(scripts, MAX_BYTES)
    sources = {item: _text(item) for item in scripts}
    bots = [item for item, source in sources.items() if _DEFINES_A_BOT.search(source)]
    unused = [
        bot
        for bot in bots
        if not any(_imports(sources[other], bot) for other in bots if other != bot)
    ]
    return list({sources[bot]: bot for bot in reversed(unused or bots)}.values())[::-1]


def _scripts(items: list[Item]) -> list[Item]:
    return [item for item in items if item.skipped is None and item.path.lower().endswith(".py")]


def _text(item: Item) -> str:
    return files.decode(item.read(), "replace") if item.size <= MAX_SCRIPT_BYTES else ""


def _imports(source: str, module: Item) -> bool:
    name = re.escape(module.parts[-1][:-3])
    return bool(
        re.search(
            rf"^[ \t]*(from [\w.]*\b{name} import|(from \S+ )?import .*\b{name}\b)", source, re.M
        )
    )


def _around(main: Item, items: list[Item], max_bytes: int) -> Found:
    """Take the folder that the main file lies in as the bot."""
    home, name = main.parts[:-1], main.parts[-1]
    own = with_safe_names(
        [i.below(len(home)) for i in items if i.parts[: len(home)] == home and i.parts != home]
    )
    skipped = [
        f"{i.path!r} ({i.skipped})" if i.skipped else repr(i.path)
        for i in own
        if i.skipped is not None
    ]
    kept = [item for item in own if item.skipped is None]
    if name not in ("bot.py", "bot.toml"):
        if not any(item.parts != (name,) for item in kept):
            return Found(Bundle(False, _read([main.below(len(home))], max_bytes)), skipped)
        kept.append(main._replace(parts=("bot.py",)))
    return Found(Bundle(True, _read(kept, max_bytes)), skipped)


def _read(items: list[Item], max_bytes: int) -> list[File]:
    """Read a file, restoring a `#!` script's executable bit and line ends if Windows saved it."""
    _check_size(items, max_bytes)
    read = []
    for item in items:
        content = item.read()
        if re.match(rb"(\xef\xbb\xbf)?#![^\n]*\r\n", content) and not _scripts([item]):
            content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        read.append(File(item.path, content, item.executable or content.startswith(_PROGRAMS)))
    return read


def _check_size(items: list[Item], max_bytes: int) -> None:
    if len(items) > MAX_FILES or sum(item.size for item in items) > max_bytes:
        raise CaboError(
            f"It is too large: a bot may have {MAX_FILES} files and {max_bytes // 10**6} MB. "
            "Move out what it does not need."
        )


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - MOST_NAMED} more" if listed[MOST_NAMED:] else ""
    return ", ".join(listed[:MOST_NAMED]) + more
