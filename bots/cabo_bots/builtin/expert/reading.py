"""Estimates: what a hidden card is likely to be, from its story, and what a reset is worth."""

from cabo_bots.builtin.expert.profiles import KINDS, Floats
from cabo_bots.builtin.expert.stories import STORIES, STORY_BITS, story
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
    next_seat,
    place,
)

MEAN_SHIFT = CARD_BITS + STORY_BITS
VARIANCE_SHIFT = MEAN_SHIFT + 8
ODDS = 15
"""Per kind of player and story: how much it favours each of the 14 values, and then their mean."""
NEGLIGIBLE = 0.01


def count_unseen(flat: Flat, unseen: Floats) -> None:
    """Write each value's share of the cards that the round does not show."""
    for value in range(14):
        unseen[value] = 4 if 0 < value < 13 else 2
    for index in range(PILE, PILE + flat[PILE_SIZE]):
        unseen[flat[index]] -= 1
    if flat[HAND] != NONE and flat[HAND] & VALUE != HIDDEN:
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


def teller(flat: Flat, seat: int, owner: int) -> int:
    """Return the seat whose play wrote the story of a card that is hidden from `seat`."""
    return next_seat(flat, seat) if owner == seat else owner


def read_card(card: int, teller: int, odds: Floats, beliefs: Floats, likely: Floats) -> None:
    """Write how much a card's story favours each value, given who may have told it."""
    for value in range(14):
        likely[value] = 0.0
    for kind in range(KINDS):
        belief, start = beliefs[teller * KINDS + kind], (kind * STORIES + story(card)) * ODDS
        if belief > NEGLIGIBLE:
            for value in range(14):
                likely[value] += belief * odds[start + value]


def read_rows(
    flat: Flat, seat: int, unseen: Floats, odds: Floats, beliefs: Floats, likely: Floats
) -> None:
    """Write a mean and a variance on each hidden card, so that they follow it through a swap."""
    for owner in range(flat[PLAYERS]):
        for index in range(place(owner, 0), place(owner, flat[SIZES + owner])):
            if flat[index] & VALUE == HIDDEN:
                read_card(flat[index], teller(flat, seat, owner), odds, beliefs, likely)
                weight = total = squares = 0.0
                for value in range(14):
                    share = unseen[value] * likely[value]
                    weight += share
                    total += share * value
                    squares += share * value * value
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
