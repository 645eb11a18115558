"""Drawing on terminals that have no Unicode."""

import locale
import os
import sys
import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_LIKENESSES = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝",
    "-": "─–—",
    "=": "═",
    "#": "┏┓┗┛━┃█",
    "|": "│║",
    ".": "·┄…",
    ":": "░┆",
    ">": "▸▶→»",
    "<": "◂←«",
    "^": "↑",
    "v": "↓▼",
    "*": "★✓",
    "o": "◉œ",
    "x": "×",
    "~": "↔",
    "'": "’",
    "d": "đ",
    "D": "Đ",
    " ": "▁▂▃▄▅▆▇▊▎▔▀",
}
_ASCII = {fancy: plain for plain, fancies in _LIKENESSES.items() for fancy in fancies}


def has_unicode() -> bool:
    if os.environ.get("TERM", "").startswith("vt"):
        return False
    if sys.platform == "win32":
        return True
    if sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX"):
        return False  # Python has quietly turned that locale into a UTF-8 one.
    return all("utf" in name.lower() for name in (locale.getencoding(), sys.stdout.encoding or ""))


class AsciiFilter(LineFilter):
    """Keeps each character's width, so that columns stay aligned."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [each._replace(text="".join(map(_likeness, each.text))) for each in segments]


@lru_cache(maxsize=4096)
def _likeness(character: str) -> str:
    base = _ASCII.get(character) or unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() else "?") * cell_len(character)
