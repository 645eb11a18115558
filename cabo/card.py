"""A card in play, which carries how it looks from every seat.

A card is a plain tuple, so that `zip` turns rows of cards into everybody's view of them in one
step: (value, face up, the seats that have seen it, what a spectator knows, what seat 0 knows, ...).
"""

from collections.abc import Collection
from functools import cache
from typing import Any

Card = tuple[Any, ...]

VALUE, FACE_UP, SEEN_BY, PUBLIC, SEAT_0 = range(5)


def card(
    value: int, players: int, seen_by: Collection[int], public: bool = False, face_up: bool = False
) -> Card:
    known = (value if seat in seen_by else None for seat in range(players))
    return (value, face_up, tuple(sorted(seen_by)), value if public else None, *known)


@cache
def face_down(players: int, *seen_by: int) -> tuple[Card, ...]:
    """Return, by value, the cards that only these seats have seen."""
    return tuple(card(value, players, seen_by) for value in range(14))


@cache
def seen_by_all(players: int, lies_up: bool) -> tuple[Card, ...]:
    """Return, by value, the cards that lie open, or that everybody saw being turned over."""
    return tuple(card(value, players, range(players), True, lies_up) for value in range(14))


@cache
def shown_to(old: Card, seat: int) -> Card:
    seen_by = {*old[SEEN_BY], seat}
    return card(old[VALUE], len(old) - SEAT_0, seen_by, old[PUBLIC] is not None, old[FACE_UP])


@cache
def shown_to_all(old: Card, stays_up: bool) -> Card:
    players = len(old) - SEAT_0
    return card(old[VALUE], players, range(players), True, stays_up or old[FACE_UP])
