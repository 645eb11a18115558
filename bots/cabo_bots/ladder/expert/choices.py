"""The moves that are worth judging. There are never more than MOST, however long the rows."""

from cabo_bots.ladder.expert.reading import mean
from cabo_bots.ladder.expert.table import (
    CABO,
    CALLER,
    DISCARD,
    DRAW,
    HAND,
    HIDDEN,
    LIMIT,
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
    Table,
    pack,
    place,
)

MOST = 48


def list_choices(table: Table, seat: int, moves: list[int]) -> int:
    """Write the moves, and return their number."""
    if table[HAND] == NONE:
        count = offer(moves, 0, DRAW)
        if table[CALLER] == NONE:
            count = offer(moves, count, CABO)
        if table[PILE_SIZE]:
            top = table[PILE + table[PILE_SIZE] - 1]
            count = offer_exchanges(table, seat, TAKE, top, moves, count)
        return count
    drawn = table[HAND] & VALUE
    count = offer_exchanges(table, seat, REPLACE, drawn, moves, offer(moves, 0, DISCARD))
    if 7 <= drawn <= 8:
        for slot in range(table[SIZES + seat]):
            if table[place(seat, slot)] & VALUE == HIDDEN and is_first(table, seat, slot):
                count = offer(moves, count, pack(PEEK, slot, 0))
    elif 9 <= drawn <= 12:
        for step in range(1, table[PLAYERS]):
            other = (seat + step) % table[PLAYERS]
            count = offer_targets(table, seat, other, drawn <= 10, moves, count)
    return count


def offer_exchanges(
    table: Table, seat: int, verb: int, new: int, moves: list[int], count: int
) -> int:
    start, size = place(seat, 0), table[SIZES + seat]
    listed, first_known, unlike, known_sum = 0, NONE, NONE, 0
    for slot in range(size):
        value = table[start + slot] & VALUE
        if is_first(table, seat, slot):
            count = offer(moves, count, pack(verb, slot, 0))
        if value == HIDDEN:
            continue
        known_sum += value
        if listed >> value & 1:
            continue
        listed |= 1 << value
        twins = 0
        for other in range(slot + 1, size):
            if table[start + other] & VALUE == value:
                twins |= 1 << other
        if twins:
            count = offer(moves, count, pack(verb, slot, twins))
        if first_known == NONE:
            first_known = slot
        elif unlike == NONE:
            unlike = slot
    # Failing on purpose lengthens the row: toward the sum that resets, or a kamikaze's four cards.
    room = table[LIMIT] - table[TOTALS + seat] - known_sum - new
    may_land = table[RESET_EXACTLY] and not table[RESET_USED + seat] and -6 <= room <= 26
    if (
        unlike != NONE
        and size < 7
        and (may_land or (size == 3 and new >= 12 and listed >= 1 << 12))
    ):
        count = offer(moves, count, pack(verb, first_known, 1 << unlike))
    return count


def offer_targets(
    table: Table, seat: int, other: int, spying: bool, moves: list[int], count: int
) -> int:
    """At a larger table, only each row's lowest card and those that I could make a set with."""
    start, size = place(other, 0), table[SIZES + other]
    lowest, held = NONE, 0
    for index in range(start, start + size):
        allowed = not spying or table[index] & VALUE == HIDDEN
        if allowed and (lowest == NONE or mean(table[index]) < mean(table[lowest])):
            lowest = index
    for slot in range(table[SIZES + seat]):
        held |= 1 << (table[place(seat, slot)] & VALUE)
    for step in range(size if lowest != NONE else 0):
        index = start + (lowest - start + step) % size  # The lowest first, in case room runs out.
        value = table[index] & VALUE
        matters = step == 0 or table[PLAYERS] == 2 or (value != HIDDEN and held >> value & 1 == 1)
        if not matters or not is_first(table, other, index - start):
            continue
        if not spying:
            for slot in range(table[SIZES + seat]):
                if is_first(table, seat, slot):
                    count = offer(moves, count, pack(SWAP, slot, index))
        elif value == HIDDEN:
            count = offer(moves, count, pack(SPY, 0, index))
    return count


def is_first(table: Table, seat: int, slot: int) -> bool:
    """Whether no earlier card of the row is the same in every way."""
    start, earlier = place(seat, 0), 0
    while table[start + earlier] != table[start + slot]:
        earlier += 1
    return earlier == slot


def offer(moves: list[int], count: int, move: int) -> int:
    if count == MOST:
        return count
    moves[count] = move
    return count + 1
