"""What users name as a bot: a built-in, a script, or a folder."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from cabo import CaboError, files
from cabo.text import clean_name, distinct_names, matching_key
from cabo_bots.builtin import BUILT_INS

MAX_NAME = 40
INBOX = ".inbox"
"""Marks a folder of collected entries. One of those may be called bot.py."""


class Entry(msgspec.Struct, frozen=True):
    name: str
    source: str
    """A built-in's name, or an absolute path."""

    @property
    def path(self) -> Path | None:
        return None if self.source in BUILT_INS else Path(self.source)


def find_bot(typed: str) -> Entry:
    if files.keyword(typed) in BUILT_INS:
        return Entry(files.keyword(typed), files.keyword(typed))
    path = _existing(typed)
    if path.is_dir() and not is_bot_folder(path):
        raise CaboError(f"The folder {typed} is no bot: it holds neither bot.py nor bot.toml.")
    if not path.is_dir() and path.suffix.lower() not in ("", ".py"):
        raise CaboError(
            f"{typed} is not a .py script. For a bot in another language, name the folder that "
            "holds its bot.toml. A tournament's settings go after --settings."
        )
    return _entry(path)


def find_bots(typed: Iterable[str], tell: Callable[[str], None]) -> list[Entry]:
    """Each bot that is named or lies in a named folder, under a name of its own."""
    entries: list[Entry] = []
    for each in typed:
        path = None if files.keyword(each) in BUILT_INS else _existing(each)
        if path and path.is_dir() and not is_bot_folder(path):
            entries += _bots_in(path, tell)
            continue
        entries.append(find_bot(each))
        if path and path.is_dir() and sum(map(_is_entry, path.iterdir())) > 1:
            tell(
                f"{each} holds bot.py or bot.toml, so all of it is one bot. If it is a folder of "
                "entries, rename that file."
            )
    return named_apart(entries)


def named_apart(entries: list[Entry]) -> list[Entry]:
    """Two files of one name are told apart by their folders, and failing that by a number."""
    sources: dict[str, set[str]] = {}
    for entry in entries:
        sources.setdefault(entry.name.casefold(), set()).add(entry.source)
    names = distinct_names(
        _with_folder(entry).name
        if entry.path and len(sources[entry.name.casefold()]) > 1
        else entry.name
        for entry in entries
    )
    return [Entry(name, entry.source) for name, entry in zip(names, entries)]


def is_built_in(name: str) -> bool:
    """Whether a reader of the standings would take the name for a built-in's."""
    return "".join(filter(str.isalnum, matching_key(name))) in BUILT_INS


def is_bot_folder(path: Path) -> bool:
    has_bot = os.path.isfile(path / "bot.py") or os.path.isfile(path / "bot.toml")
    return has_bot and not os.path.isdir(path / INBOX)


def _existing(typed: str) -> Path:
    forms = (unicodedata.normalize(form, typed.strip()) for form in ("NFC", "NFD"))
    for spelling in (typed, typed.strip(), *forms):
        path = Path(os.path.abspath(os.path.expanduser(spelling)))
        if spelling and os.path.exists(path):
            return path
    choices = [*BUILT_INS, f"{typed}.py"] if os.path.isfile(f"{typed}.py") else list(BUILT_INS)
    hint = " Check the path." if Path(typed).suffix else files.suggest(typed, choices)
    raise CaboError(f"{typed!r} is neither a file, a folder nor a built-in bot.{hint}")


def _bots_in(folder: Path, tell: Callable[[str], None]) -> list[Entry]:
    held = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    if strays := [path.name for path in held if not _is_entry(path)]:
        tell(
            f"Passed over in {folder.name}, as neither a .py script nor a folder with bot.py or "
            f"bot.toml: {', '.join(strays)}"
        )
    if len(strays) == len(held):
        raise CaboError(f"The folder {folder} holds no .py script and no bot's folder.")
    entries = [_entry(path) for path in held if _is_entry(path)]
    return [_with_folder(entry) if is_built_in(entry.name) else entry for entry in entries]


def _with_folder(entry: Entry) -> Entry:
    assert entry.path
    return Entry(f"{entry.name} ({clean_name(entry.path.parent.name)})", entry.source)


def _is_entry(path: Path) -> bool:
    return is_bot_folder(path) if path.is_dir() else path.suffix.lower() == ".py"


def _entry(path: Path) -> Entry:
    return Entry(clean_name(path.name if path.is_dir() else path.stem, MAX_NAME), str(path))
