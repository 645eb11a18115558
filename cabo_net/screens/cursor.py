"""Moving with the arrow keys over the cards that can be picked and the buttons below them."""

from collections.abc import Sequence

from cabo.moves import Place

Spot = Place | str


def grid(
    targets: Sequence[Place], order: Sequence[int], actions: Sequence[str]
) -> list[list[Spot]]:
    rows: list[list[Spot]] = [[place for place in targets if place[0] == seat] for seat in order]
    return [row for row in (*rows, list[Spot](actions)) if row]


def moved(rows: list[list[Spot]], cursor: Spot, key: str) -> Spot:
    y = next(index for index, row in enumerate(rows) if cursor in row)
    x = rows[y].index(cursor)
    if key in ("left", "right"):
        return rows[y][(x + (1 if key == "right" else -1)) % len(rows[y])]
    row = rows[(y + (1 if key == "down" else -1)) % len(rows)]
    return row[0] if isinstance(row[0], str) else row[min(x, len(row) - 1)]
