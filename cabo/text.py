"""Users' text stays text: nothing in it can steer a terminal or pass for somebody else."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Collection, Iterable

MAX_NAME, MOST_NAMED = 24, 6

_JOINERS = "\u200c\u200d"  # Persian and emoji need them, and they steer nothing.


def plain(text: str) -> str:
    """Make text one line, with each control character replaced."""
    composed = unicodedata.normalize("NFC", text)
    if composed.isprintable():
        return composed
    return "".join(map(_harmless, composed))


def plain_lines(text: str) -> str:
    return "\n".join(map(plain, text.replace("\r\n", "\n").expandtabs(4).split("\n")))


def clean_name(name: str, limit: int = MAX_NAME) -> str:
    return " ".join(plain(name).split())[:limit].strip() or "?"


def matching_key(name: str) -> str:
    """Return a key that is the same however a name's letter case and accents were typed."""
    return unicodedata.normalize("NFKC", name).casefold()


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def some(names: Iterable[str], most: int = MOST_NAMED) -> str:
    """List the first few names, and count the rest. Semicolons part names such as "Roy, Ana"."""
    listed = list(names)
    separator = "; " if any("," in name for name in listed[:most]) else ", "
    more = f" and {len(listed) - most} more" if listed[most:] else ""
    return separator.join(listed[:most]) + more


def quoted(word: object) -> str:
    """Quote text as one word of a command that the user can paste into this system's shell."""
    if sys.platform != "win32":
        return shlex.quote(str(word))
    # cmd.exe knows only double quotes, and PowerShell takes them too.
    return str(word) if re.fullmatch(r"[\w.:/\\+-]+", str(word)) else f'"{word}"'


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return the name itself, or with the first free number after it."""
    folded = {other.casefold() for other in taken}
    numbered = (f"{name} {number}" for number in range(2, len(folded) + 2))
    return next(each for each in (name, *numbered) if each.casefold() not in folded)


def distinct_names(names: Iterable[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        distinct.append(unused_name(name, distinct))
    return distinct


def _harmless(character: str) -> str:
    if character.isspace():
        return " "
    steers = unicodedata.category(character) in ("Cc", "Cf", "Cs")
    return "?" if steers and character not in _JOINERS else character
