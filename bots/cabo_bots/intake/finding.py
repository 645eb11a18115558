"""Finding the one bot among the files that were handed in."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cabo import CaboError, files
from cabo.text import MOST_NAMED, some
from cabo_bots.bundle import MAX_BYTES, MAX_FILES, Bundle, File
from cabo_bots.entry import EXPORT_NOTEBOOK, is_archive
from cabo_bots.intake.listing import (
    TOO_DEEP,
    Item,
    list_path,
    opened,
    with_safe_names,
    without_litter,
)

MAX_SCRIPT_BYTES, MOST_ARCHIVES = 2_000_000, 10

_DEFINES_A_BOT = re.compile(
    r"^(def act\b|act\s*(:.*)?=|from \S+ import .*\bact\b|class \w+\(.*\bBot\b)", re.M
)
_NAMED_AS_A_BOT = re.compile(r"(^|[-_ ])bot\.py$")
_OTHER_ARCHIVE = re.compile(r"\.(7z|rar|gz|bz2|xz|zst)$", re.I)
_UTF8_SOURCE = (".java", ".go", ".rs")
PROGRAMS = (b"#!", b"\x7fELF")


class Found(NamedTuple):
    """A bot's files, and the litter that lay among them."""

    bundle: Bundle
    skipped: list[str]

    def note(self, name: str) -> str:
        return f"Skipped in {name}: {some(self.skipped)}." if self.skipped else ""


def gather(path: Path, max_bytes: int = MAX_BYTES) -> Found:
    items = list_path(path)
    if path.is_dir() or is_archive(path.name):
        return find_among(items, max_bytes)
    return Found(Bundle(False, _read(items, max_bytes)), [])


def uploaded(name: str, content: bytes, max_bytes: int) -> Found:
    """Find the bot in one file that a browser sent, as `gather` does in a file on disk."""
    item = Item((name,), len(content), partial(bytes, content))
    if item.is_archive:
        return find_among([each.below(1) for each in opened(item)], max_bytes)
    if name.lower().endswith(".ipynb"):
        raise CaboError(f"{name} is not a bot. {EXPORT_NOTEBOOK}")
    if not name.lower().endswith(".py"):
        raise CaboError(f"{name} is not a bot. Choose a .py script, or a zip of your bot's folder.")
    return Found(Bundle(False, _read([item], max_bytes)), [])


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
    items, left = without_litter(items), MOST_ARCHIVES
    while not (mains := _mains(items)) and (packed := [item for item in items if item.is_archive]):
        if (left := left - len(packed)) < 0:
            raise CaboError(f"It holds over {MOST_ARCHIVES} archives. Hand in one.")
        _check_size(packed, MAX_BYTES)
        items = without_litter(
            [each for item in items for each in (opened(item) if item.is_archive else [item])]
        )
    if any(item.skipped == TOO_DEEP for item in items):
        raise CaboError(f"It has {TOO_DEEP}. Move its files up, and delete the empty folders.")
    mains = mains or _scripts(items)
    if not mains and (foreign := [item.path for item in items if _OTHER_ARCHIVE.search(item.path)]):
        raise CaboError(
            f"Cabo cannot unpack {some(foreign)}: it reads only zip and tar.gz. Unpack it with "
            "another program, and name the folder."
        )
    if not mains:
        held = f", only {some(item.path for item in items)}" if items else ""
        raise CaboError(f"It holds no .py script and no bot.toml{held}.")
    if len(mains) > 1:
        raise CaboError(
            f"It is not clear which is the bot: {some(item.path for item in mains)}. "
            "Keep one, or call that one bot.py."
        )
    return _around(mains[0], items, max_bytes)


def holds_code(items: Iterable[Item]) -> bool:
    """Return whether any of the files may be a bot, or hold one."""
    return any(
        item.is_archive
        or item.parts[-1] == "bot.toml"
        or _scripts([item])
        or item.skipped == TOO_DEEP
        or _OTHER_ARCHIVE.search(item.parts[-1])
        for item in items
    )


def separate_bots(items: list[Item]) -> list[Item]:
    """List the files that each start a bot, without a bot's own modules and tests."""
    manifests = [item for item in items if item.skipped is None and item.parts[-1] == "bot.toml"]
    homes = {item.parts[:-1] for item in manifests}
    scripts = [s for s in _scripts(items) if not any(s.parts[: len(h)] == h for h in homes)]
    _check_size(scripts, MAX_BYTES, len(scripts))
    bots: dict[Item, set[str]] = {}
    for script in sorted(scripts, key=lambda item: (item.parts[-1] != "bot.py", len(item.parts))):
        name, source = script.parts[-1], text_of(script)
        if _NAMED_AS_A_BOT.search(name) or _DEFINES_A_BOT.search(source):
            own = imported_by(source)
            near = (bot for bot in bots if script.parts[: len(bot.parts) - 1] == bot.parts[:-1])
            if not any(
                name in bots[bot] or bot.parts[-1] in own for bot in islice(near, MOST_NAMED)
            ):
                bots[script] = own
    return [*manifests, *bots]


def _mains(items: list[Item]) -> list[Item]:
    """List the files that may start the bot. A nearer bot.toml or bot.py settles it."""
    named = [i for i in items if i.skipped is None and i.parts[-1] in ("bot.toml", "bot.py")]
    if named:
        nearest = min(len(item.parts) for item in named)
        return list({i.parts[:-1]: i for i in named if len(i.parts) == nearest}.values())
    scripts = _scripts(items)
    _check_size(scripts, MAX_BYTES)
    sources = {item: text_of(item) for item in scripts}
    bots = [item for item, source in sources.items() if _DEFINES_A_BOT.search(source)]
    used = {name for bot in bots for name in imported_by(sources[bot]) - {bot.parts[-1]}}
    unused = [bot for bot in bots if bot.parts[-1] not in used]
    return list({sources[bot]: bot for bot in reversed(unused or bots)}.values())[::-1]


def _scripts(items: list[Item]) -> list[Item]:
    return [item for item in items if item.skipped is None and item.path.lower().endswith(".py")]


def text_of(item: Item) -> str:
    is_text = item.size <= MAX_SCRIPT_BYTES and not item.is_archive
    return files.decode(item.read(), "replace") if is_text else ""


def imported_by(source: str) -> set[str]:
    """Return the file names of all that a script's import lines mention."""
    lines = re.findall(r"^[ \t]*(?:from|import) (.*)", source, re.M)
    return {f"{word}.py" for word in re.findall(r"\w+", " ".join(lines))}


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
    """Read files, and mend what Windows does to a `#!` script and to a compiler's source."""
    _check_size(items, max_bytes)
    names_encoding = any(i.path == "bot.toml" and "encoding" in text_of(i) for i in items)
    read = []
    for item in items:
        content = item.read()
        if re.match(rb"(\xef\xbb\xbf)?#![^\n]*\r\n", content) and not _scripts([item]):
            content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        elif item.path.endswith(_UTF8_SOURCE) and not names_encoding:
            content = files.decode(content, "replace").encode()
        read.append(File(item.path, content, item.executable or content.startswith(PROGRAMS)))
    return read


def _check_size(items: list[Item], max_bytes: int, max_files: int = MAX_FILES) -> None:
    if len(items) > max_files or sum(item.size for item in items) > max_bytes:
        raise CaboError(
            f"It is too large: a bot may have {MAX_FILES} files and {max_bytes // 10**6} MB. "
            "Move out what it does not need."
        )
