"""Rows of text in aligned columns."""

import shutil
import sys
from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size

SHORTEST_NAME = 10


def columns(rows: Iterable[Iterable[object]], names: int = 1) -> str:
    """The column of `names` stands to the left, and all else to the right."""
    texts = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts)]

    if sys.stdout.isatty():  # Long names give way, so that no line wraps.
        excess = sum(widths) + 2 * len(widths) - 2 - shutil.get_terminal_size().columns
        widths[names] = min(widths[names], max(SHORTEST_NAME, widths[names] - excess))

    def padded(index: int, text: str) -> str:
        if cell_len(text) > widths[index]:
            end = set_cell_size(text[::-1], widths[index] // 2 - 1)[::-1]  # Names may begin alike.
            return f"{set_cell_size(text, widths[index] - 2 - cell_len(end))}..{end}"
        padding = " " * (widths[index] - cell_len(text))
        return text + padding if index == names else padding + text

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in texts)
