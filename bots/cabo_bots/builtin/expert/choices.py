"""The moves that are worth judging. There are never more than MOST, however long the rows."""

from cabo_bots.builtin.expert.reading import mean, reset_worth
from cabo_bots.builtin.patience import LAST_CALL
from cabo_bots.sim.flat import (
    CABO,
    CALLER,
    CALLER_LOSES_TIES,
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
    SIZES,
    SPY,
    SWAP,
    TAKE,
    TOTALS,
    TURNS,
    VALUE,
    Flat,
    can_reach,
    pack,
    place,
)

MOST = 48
LAST_DETOUR = 30
"""From this turn of a round on, a take must lower the row: takes do not use up the deck."""
WORTH_STEERING = 0.2
"""The least `reset_worth` for which it raises its row."""


def list_choices(flat: Flat, seat: int, moves: list[int]) -> int:
    """Write the moves, and return their number."""
    if flat[HAND] == NONE:
        if flat[CALLER] == NONE and must_call(flat, seat):
            return offer(moves, 0, CABO)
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
            if can_reach(flat, other):
                count = offer_targets(flat, seat, other, drawn <= 10, moves, count)
    return count


def must_call(flat: Flat, seat: int) -> bool:
    """Decide whether to force a call: late, on a kamikaze, or on 0s with no reset on offer."""
    highest = twelves = thirteens = 0
    for index in range(place(seat, 0), place(seat, flat[SIZES + seat])):
        highest = max(highest, flat[index] & VALUE)
        twelves += flat[index] & VALUE == 12
        thirteens += flat[index] & VALUE == 13
    if twelves == 2 and thirteens == 2 and flat[SIZES + seat] == 4:
        return True
    top = flat[PILE + flat[PILE_SIZE] - 1] if flat[PILE_SIZE] else 0
    lands = reset_worth(flat, seat) >= WORTH_STEERING and flat[TOTALS + seat] + top == flat[LIMIT]
    return flat[TURNS] >= LAST_CALL or (highest == 0 and not lands and not flat[CALLER_LOSES_TIES])


def offer_exchanges(
    flat: Flat, seat: int, verb: int, new: int, moves: list[int], count: int
) -> int:
    start, size = place(seat, 0), flat[SIZES + seat]
    room, held, high = flat[LIMIT] - flat[TOTALS + seat] - new, 0, 0
    for index in range(start, start + size):
        value = flat[index] & VALUE
        room -= 0 if value == HIDDEN else value
        held |= 1 << value
        high += 12 <= value <= 13
    # A higher row may lead to the sum that resets, to a kamikaze, or to a set.
    has_time = verb == REPLACE or flat[CALLER] != NONE or flat[TURNS] < LAST_DETOUR
    may_land = has_time and reset_worth(flat, seat) >= WORTH_STEERING and room >= -26
    may_raise = (
        verb == REPLACE or (may_land and room <= 40) or (has_time and new >= 12 and high > 0)
    )
    listed, first_known, unlike = 0, NONE, NONE
    for slot in range(size):
        value = flat[start + slot] & VALUE
        pairs = has_time and value != new and held >> new & 1 == 1
        if (new < value or may_raise or pairs) and is_first(flat, seat, slot):
            count = offer(moves, count, pack(verb, slot, 0))
        if value == HIDDEN or listed >> value & 1:
            continue
        listed |= 1 << value
        equals = 0
        for other in range(slot + 1, size):
            if flat[start + other] & VALUE == value:
                equals |= 1 << other
        if equals:
            count = offer(moves, count, pack(verb, slot, equals))
        if first_known == NONE:
            first_known = slot
        elif unlike == NONE:
            unlike = slot
    # Failing on purpose lengthens the row: toward the sum that resets, or a kamikaze's four cards.
    if (
        unlike != NONE
        and has_time
        and not flat[MISS_DISCARDS]
        and size < 7
        and ((may_land and -6 <= room <= 26) or (size == 3 and new >= 12 and high > 0))
    ):
        count = offer(moves, count, pack(verb, first_known, 1 << unlike))
    return count


def offer_targets(
    flat: Flat, seat: int, other: int, spying: bool, moves: list[int], count: int
) -> int:
    """List cards to swap for: at a larger table, each row's lowest and those that make a set."""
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
    """Return whether no earlier card of the row is the same in every way."""
    start, earlier = place(seat, 0), 0
    while flat[start + earlier] != flat[start + slot]:
        earlier += 1
    return earlier == slot


def offer(moves: list[int], count: int, move: int) -> int:
    if count == MOST:
        return count
    moves[count] = move
    return count + 1
