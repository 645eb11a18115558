"""Rows of text in aligned columns."""

import shutil
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text


def columns(rows: Iterable[Iterable[object]], names: int = 1) -> str:
    """Lay out rows. The column of `names` stands to the left, and wraps on a narrow terminal."""
    table = Table.grid(padding=(0, 2))
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    for index, column in enumerate(table.columns):
        column.justify, column.no_wrap = ("left", False) if index == names else ("right", True)
        column.overflow = "fold"
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000
    lines = Console(width=width).render_lines(table, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)
