"""The moves that are worth judging. There are never more than MOST, however long the rows."""

from cabo_bots.builtin.expert.flat import (
    CABO,
    CALLER,
    DISCARD,
    DRAW,
    HAND,
    HIDDEN,
    LIMIT,
    MISS_DISCARDS,
    NONE,
    PEEK,
    PILE,
    PILE_SIZE,
    PLAYERS,
    REPLACE,
    RESET_EXACTLY,
    RESET_USED,
    SIZES,
    SPY,
    SWAP,
    TAKE,
    TOTALS,
    VALUE,
    Flat,
    pack,
    place,
)
from cabo_bots.builtin.expert.reading import mean

MOST = 48


def list_choices(flat: Flat, seat: int, moves: list[int]) -> int:
    """Write the moves, and return their number."""
    if flat[HAND] == NONE:
        count = offer(moves, 0, DRAW)
        if flat[CALLER] == NONE:
            count = offer(moves, count, CABO)
        if flat[PILE_SIZE]:
            top = flat[PILE + flat[PILE_SIZE] - 1]
            count = offer_exchanges(flat, seat, TAKE, top, moves, count)
        return count
    drawn = flat[HAND] & VALUE
    count = offer_exchanges(flat, seat, REPLACE, drawn, moves, offer(moves, 0, DISCARD))
    if 7 <= drawn <= 8:
        for slot in range(flat[SIZES + seat]):
            if flat[place(seat, slot)] & VALUE == HIDDEN and is_first(flat, seat, slot):
                count = offer(moves, count, pack(PEEK, slot, 0))
    elif 9 <= drawn <= 12:
        for step in range(1, flat[PLAYERS]):
            other = (seat + step) % flat[PLAYERS]
            count = offer_targets(flat, seat, other, drawn <= 10, moves, count)
    return count


def offer_exchanges(
    flat: Flat, seat: int, verb: int, new: int, moves: list[int], count: int
) -> int:
    start, size = place(seat, 0), flat[SIZES + seat]
    listed, first_known, unlike, known_sum = 0, NONE, NONE, 0
    for slot in range(size):
        value = flat[start + slot] & VALUE
        if is_first(flat, seat, slot):
            count = offer(moves, count, pack(verb, slot, 0))
        if value == HIDDEN:
            continue
        known_sum += value
        if listed >> value & 1:
            continue
        listed |= 1 << value
        twins = 0
        for other in range(slot + 1, size):
            if flat[start + other] & VALUE == value:
                twins |= 1 << other
        if twins:
            count = offer(moves, count, pack(verb, slot, twins))
        if first_known == NONE:
            first_known = slot
        elif unlike == NONE:
            unlike = slot
    # Failing on purpose lengthens the row: toward the sum that resets, or a kamikaze's four cards.
    room = flat[LIMIT] - flat[TOTALS + seat] - known_sum - new
    may_land = flat[RESET_EXACTLY] and not flat[RESET_USED + seat] and -6 <= room <= 26
    if (
        unlike != NONE
        and not flat[MISS_DISCARDS]
        and size < 7
        and (may_land or (size == 3 and new >= 12 and listed >= 1 << 12))
    ):
        count = offer(moves, count, pack(verb, first_known, 1 << unlike))
    return count


def offer_targets(
    flat: Flat, seat: int, other: int, spying: bool, moves: list[int], count: int
) -> int:
    """At a larger table, only each row's lowest card and those that I could make a set with."""
    start, size = place(other, 0), flat[SIZES + other]
    lowest, held = NONE, 0
    for index in range(start, start + size):
        allowed = not spying or flat[index] & VALUE == HIDDEN
        if allowed and (lowest == NONE or mean(flat[index]) < mean(flat[lowest])):
            lowest = index
    for slot in range(flat[SIZES + seat]):
        held |= 1 << (flat[place(seat, slot)] & VALUE)
    for step in range(size if lowest != NONE else 0):
        index = start + (lowest - start + step) % size  # The lowest first, in case room runs out.
        value = flat[index] & VALUE
        matters = step == 0 or flat[PLAYERS] == 2 or (value != HIDDEN and held >> value & 1 == 1)
        if not matters or not is_first(flat, other, index - start):
            continue
        if not spying:
            for slot in range(flat[SIZES + seat]):
                if is_first(flat, seat, slot):
                    count = offer(moves, count, pack(SWAP, slot, index))
        elif value == HIDDEN:
            count = offer(moves, count, pack(SPY, 0, index))
    return count


def is_first(flat: Flat, seat: int, slot: int) -> bool:
    """Whether no earlier card of the row is the same in every way."""
    start, earlier = place(seat, 0), 0
    while flat[start + earlier] != flat[start + slot]:
        earlier += 1
    return earlier == slot


def offer(moves: list[int], count: int, move: int) -> int:
    if count == MOST:
        return count
    moves[count] = move
    return count + 1
