"""The awkward positions that a bot must cope with, each as a deck and the moves that reach it."""

from collections.abc import Iterator
from typing import NamedTuple

from cabo import DECK
from cabo.deck import stacked


class Position(NamedTuple):
    """A game's start, up to a decision of `seat`."""

    name: str
    seat: int
    deck: list[int] | None
    moves: list[str]
    """Made in turn, from seat 0 on."""


_OTHER_ROWS = [1, 2, 3, 4] * 4 + [7, 9, 11, 12] * 3


def positions(players: int) -> Iterator[Position]:
    last, looks, skip = players - 1, ["look 0 1"] * players, ["draw", "discard"]
    others_skip = skip * last
    rest = [*_OTHER_ROWS[: 4 * last], 6]  # With the first discard.
    mixed = stacked(0, 8, 10, 13, *rest)
    miss = ["draw", "replace 0 1 2", "right", "right"]

    yield Position("a whole game", last, None, [])
    yield Position("an empty pile", 1, mixed, [*looks, "take 0 1", "left"])
    alike = stacked(5, 5, 5, 5, *rest)
    yield Position("a row of one", 0, alike, [*looks, "draw", "replace 0 1 2 3", *others_skip])
    yield Position("a long row", 0, mixed, looks + (miss + others_skip) * 4)
    yield Position("a failed exchange", 0, mixed, looks + miss[:2])
    yield Position("the last turn", last, mixed, [*looks, "cabo", *skip * (last - 1)])
    turns = len(DECK) - 4 * players - 2
    yield Position("the deck's last card", turns % players, mixed, looks + skip * turns)
    all_up = [f"take {slot}" for slot in range(4) for _ in range(players)]
    for power, value in (("peek", 7), ("spy", 9), ("swap", 11)):
        deck = stacked(0, 8, 10, 13, *rest, value)
        yield Position(f"a {power} with every card face up", 0, deck, [*looks, *all_up, "draw"])
