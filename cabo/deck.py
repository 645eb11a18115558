"""The 52 cards (1.1), their powers (4), and shuffling."""

import os
import struct
from collections import Counter
from collections.abc import Sequence
from hashlib import shake_256
from operator import mod

from cabo.errors import CaboError

Deck = tuple[int, ...]
Seed = int | str | bytes | None

DECK: Deck = (0, 0, *(value for value in range(1, 13) for _ in range(4)), 13, 13)
POWERS: dict[int, str] = {7: "peek", 8: "peek", 9: "spy", 10: "spy", 11: "swap", 12: "swap"}

_LOTS = struct.Struct(f"<{len(DECK)}I")


def shuffling_key(seed: Seed) -> bytes:
    if seed is None:
        return os.urandom(32)
    return seed if isinstance(seed, bytes) else str(seed).encode()


def shuffled(cards: Sequence[int], key: bytes, number: int) -> Deck:
    """Pick up to 52 cards by lots drawn from a hash, so that no deck gives away another."""
    lots = _LOTS.unpack(shake_256(b"%d:%b" % (number, key)).digest(_LOTS.size))
    left = list(cards)
    return tuple(map(left.pop, map(mod, lots, range(len(left), 0, -1))))


def reshuffled(cards: Sequence[int], key: bytes, number: int, earlier: int) -> Deck:
    """Shuffle the discards within a round, with randomness of which no dealt card tells."""
    return shuffled(sorted(cards), b"reshuffle %d:%b" % (earlier, key), number)


def stacked(*top: int) -> list[int]:
    """Build a full deck that starts with these cards."""
    rest = sorted((Counter(DECK) - Counter(top)).elements())
    return [*top, *rest[::3], *rest[1::3], *rest[2::3]]


def checked_deck(cards: Sequence[int], number: int) -> Deck:
    deck = tuple(cards)
    if len(deck) != len(DECK):
        problem = f"has {len(deck)} cards"
    elif strays := [card for card in deck if type(card) is not int or card not in DECK]:
        problem = f"holds {strays[0]!r}, which is no card"
    elif wrong := [value for value in DECK if deck.count(value) != DECK.count(value)]:
        problem = f"has {deck.count(wrong[0])} cards of value {wrong[0]}"
    else:
        return deck
    raise CaboError(
        f"The deck of round {number} {problem}. "
        "A deck has 52 cards: two 0s, four each of 1 to 12, and two 13s."
    )
