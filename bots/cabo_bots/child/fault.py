"""The names of the ways in which a bot can fail."""

import re
from typing import Literal

from cabo.text import plain, plain_lines

FaultKind = Literal[
    "load",
    "crash",
    "exit",
    "bad-answer",
    "illegal-move",
    "time",
    "memory",
    "processes",
    "disk",
    "kept-failing",
]


class BotFault(Exception):
    """A bot failed. `what` follows its name in a sentence; `trace` shows its author's lines."""

    def __init__(self, kind: FaultKind, what: str, trace: str = "") -> None:
        super().__init__(kind, what, trace)
        self.kind, self.what, self.trace = kind, plain(what[:600]), plain_lines(trace[-6000:])

    def __str__(self) -> str:
        return f"{self.kind}: {self.what}"


def without_folders(trace: str) -> str:
    """Strip the organiser's folders from paths, since they mean nothing on another machine."""
    return re.sub(r'(?<=File ")[^"\n]*[/\\]', "", trace)
