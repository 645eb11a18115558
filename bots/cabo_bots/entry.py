"""What users name as a bot: a built-in, a script, a folder or an archive."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import msgspec

from cabo import CaboError, files
from cabo.text import clean_name, distinct_names, matching_key
from cabo_bots.builtin import BUILT_INS

MAX_NAME, MAX_PERSONS_NAME = 40, 64
MAX_PARAMS_TEXT = 200
INBOX = ".inbox"
"""Marks a folder of collected entries. One of those may be called bot.py."""

ARCHIVE_ENDINGS = (".zip", ".tar.gz", ".tgz", ".tar")

_PARAM = r"\s*[^\W\d]\w*\s*="
_OTHER_LANGUAGE = "For a bot in another language, name the folder that holds its bot.toml."
EXPORT_NOTEBOOK = "Export the notebook as a Python script, and use that."
_WAYS_OUT = {
    ".ipynb": EXPORT_NOTEBOOK,
    ".toml": f"{_OTHER_LANGUAGE} A tournament's settings go after --settings.",
}


class Entry(msgspec.Struct, frozen=True):
    """A bot as somebody named it."""

    name: str
    source: str
    """A built-in's name, or an absolute path."""
    params: dict[str, str] = {}

    @property
    def path(self) -> Path | None:
        return None if self.source in BUILT_INS else Path(self.source)

    @property
    def plays_in_place(self) -> bool:
        """Whether it needs no unpacking and no build, as a built-in or a Python bot does not."""
        if not (path := self.path) or path.is_file():
            return not path or not is_archive(path.name)
        return (path / "bot.py").is_file() and not (path / "bot.toml").exists()

    def at(self, path: Path) -> "Entry":
        return Entry(self.name, str(path), self.params)


class NotABot(CaboError):
    """A file that exists, but is of no kind that a bot can be."""


def find_bot(typed: str) -> Entry:
    """Find the bot that a user typed: a built-in, script, folder or archive, with `:parameters`."""
    found = None if os.path.exists(typed) else re.fullmatch(rf"(.+?):({_PARAM}.*)", typed, re.S)
    typed, params = (found[1], _read_params(found[2])) if found else (typed, {})
    if (name := files.keyword(typed)) in BUILT_INS:
        if params:
            raise CaboError(
                f"The built-in {name} has no parameters. Leave out the colon and the rest."
            )
        return Entry(name, name)
    path = _existing(typed)
    if not (path.is_dir() or path.suffix.lower() in ("", ".py") or is_archive(path.name)):
        way_out = _WAYS_OUT.get(path.suffix.lower(), _OTHER_LANGUAGE)
        raise NotABot(f"{typed} is not a .py script. {way_out}")
    name = clean_name(path.name if path.is_dir() else without_ending(path.name), MAX_NAME)
    listed = clean_name(",".join(map("=".join, params.items())), MAX_PARAMS_TEXT)
    return Entry(f"{name}:{listed}" if params else name, str(path), params)


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_ENDINGS)


def without_ending(name: str) -> str:
    """Return a script's or an archive's name without its .py, .zip or .tar.gz."""
    endings = [ending for ending in (".py", *ARCHIVE_ENDINGS) if name.lower().endswith(ending)]
    return name[: -len(endings[0])] if endings else name


def names_apart(entries: Sequence[Entry]) -> list[str]:
    """Make names unique: by their files' folders, and failing that by a number."""
    sources: dict[str, set[str]] = {}
    for entry in entries:
        sources.setdefault(entry.name.casefold(), set()).add(entry.source)
    return distinct_names(
        with_folder(entry) if entry.path and len(sources[entry.name.casefold()]) > 1 else entry.name
        for entry in entries
    )


def with_folder(entry: Entry) -> str:
    assert entry.path
    return f"{entry.name} ({clean_name(entry.path.parent.name)})"


def is_built_in(name: str) -> bool:
    """Return whether a reader of the standings would take the name for a built-in's."""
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
    if ":" in typed and os.path.exists(bot := typed.rpartition(":")[0]):
        raise CaboError(f"Write parameters as in {bot}:MARGIN=3,STYLE=bold")
    hint = " Check the path." if Path(typed).suffix else files.suggest(typed, choices)
    raise CaboError(f"{typed!r} is neither a file, a folder nor a built-in bot.{hint}")


def _read_params(text: str) -> dict[str, str]:
    """Parse parameters. A comma starts another only before `name=`, so a value may be a list."""
    params: dict[str, str] = {}
    for each in re.split(rf",(?={_PARAM})", text.strip().rstrip(",")):
        name, _, value = map(str.strip, each.partition("="))
        if name in params:
            raise CaboError(f"The parameter {name} is set twice. Keep one.")
        params[name] = value
    return params
