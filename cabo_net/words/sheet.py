"""A small table of words and numbers, which each front end lays out in its own way."""

from collections.abc import Sequence
from typing import NamedTuple

from cabo_net.phrase import Words, joined, labelled


class Sheet(NamedTuple):
    """Headings and rows."""

    head: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    """The first cell of each names it."""
    ends_in_total: bool = False
    note: Words = ""

    def in_lines(self) -> Words:
        """Write the sheet for a screen reader: each number follows what it counts."""
        lines = [
            labelled(
                joined(" ", [self.head[0] if str(name).isdecimal() else "", name]),
                joined(", ", (joined(" ", pair) for pair in zip(self.head[1:], cells) if pair[1])),
            )
            for name, *cells in self.rows
        ]
        return joined("\n", [*lines, self.note])
