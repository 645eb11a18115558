"""Estimates: what a hidden card is likely to be, from its story, and what a reset is worth."""

from cabo_bots.builtin.expert.stories import STORY_BITS, story
from cabo_bots.sim.flat import (
    CARD_BITS,
    HAND,
    HIDDEN,
    LIMIT,
    NONE,
    PILE,
    PILE_SIZE,
    PLAYERS,
    RESET_EXACTLY,
    RESET_TO,
    RESET_USED,
    SIZES,
    VALUE,
    Flat,
    place,
)

Floats = list[float]

MEAN_SHIFT = CARD_BITS + STORY_BITS
VARIANCE_SHIFT = MEAN_SHIFT + 8
ODDS = 15
"""Per story: how much it favours each of the 14 values, and then the mean that this gives."""


def count_unseen(flat: Flat, unseen: Floats) -> None:
    """Write each value's share of the cards that the round does not show."""
    for value in range(14):
        unseen[value] = 4 if 0 < value < 13 else 2
    for index in range(PILE, PILE + flat[PILE_SIZE]):
        unseen[flat[index]] -= 1
    if flat[HAND] != NONE:
        unseen[flat[HAND] & VALUE] -= 1
    for seat in range(flat[PLAYERS]):
        for index in range(place(seat, 0), place(seat, flat[SIZES + seat])):
            if flat[index] & VALUE != HIDDEN:
                unseen[flat[index] & VALUE] -= 1
    count = 1e-9
    for value in range(14):
        count += unseen[value]
    for value in range(14):
        unseen[value] /= count


def read_rows(flat: Flat, unseen: Floats, odds: Floats) -> None:
    """Write a mean and a variance on each hidden card, so that they follow it through a swap."""
    for seat in range(flat[PLAYERS]):
        for index in range(place(seat, 0), place(seat, flat[SIZES + seat])):
            if flat[index] & VALUE == HIDDEN:
                start = story(flat[index]) * ODDS
                weight = total = squares = 0.0
                for value in range(14):
                    likely = unseen[value] * odds[start + value]
                    weight += likely
                    total += likely * value
                    squares += likely * value * value
                average = total / weight
                spread = max(0.0, squares / weight - average * average)
                flat[index] |= int(16 * average) << MEAN_SHIFT | int(4 * spread) << VARIANCE_SHIFT


def mean(card: int) -> float:
    value = card & VALUE
    return (card >> MEAN_SHIFT & 255) / 16 if value == HIDDEN else float(value)


def variance(card: int) -> float:
    return (card >> VARIANCE_SHIFT) / 4


def reset_worth(flat: Flat, seat: int) -> float:
    """Return the worth of landing exactly on the limit, where 1 is the usual 50 points."""
    if flat[RESET_USED + seat] or not flat[RESET_EXACTLY]:
        return 0.0
    return min(1.5, (flat[LIMIT] - flat[RESET_TO]) / 50)
