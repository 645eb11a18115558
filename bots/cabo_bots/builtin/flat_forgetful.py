"""`Forgetful` again, on flat games, so that `easy` and `medium` can be compiled.

It has the same habits and other dice, so a test holds it to the same choices and the same strength.
Seat 0 cannot be one. The memories of the other seats are kept on each card, in its highest bits.
"""

from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin.forgetful import AVERAGE, Habits
from cabo_bots.builtin.patience import LAST_CALL
from cabo_bots.sim import flat as f
from cabo_bots.sim.game import CHOICES, random_below, random_share

MEMORY_SHIFT, MEMORY_BITS = 28, 7
"""A memory has, from its lowest bit: the card's age, what it is taken for, and whether it moved."""
AGE, RECALL, MOVED = 7, 7 << 3, 1 << 6
LOST = 5
"""A recall of 0 is right, and 1 to 4 are wrong by -2, -1, 1 and 2."""
EVERY_SEAT = sum(1 << MEMORY_SHIFT + MEMORY_BITS * seat for seat in range(MAX_PLAYERS - 1))


def note_move(flat: f.Flat, seat: int, move: int) -> None:
    """Mark the cards that a move shows again or shifts. Call it before any seat's move."""
    verb, slot, rest = f.unpack(move)
    if verb == f.SWAP:
        flat[f.place(seat, slot)] |= MOVED * EVERY_SEAT
        flat[rest] |= MOVED * EVERY_SEAT
    elif verb in (f.PEEK, f.SPY) and seat:
        flat[rest if verb == f.SPY else f.place(seat, slot)] &= ~(AGE + RECALL << shift(seat))
    elif verb in (f.TAKE, f.REPLACE) and rest:
        is_miss = f.count_named(flat, seat, slot, rest)[1] > 1
        for other in range(flat[f.SIZES + seat]):
            if is_miss and (other == slot or rest >> other & 1):
                flat[f.place(seat, other)] &= ~((AGE + RECALL) * EVERY_SEAT)
            elif not is_miss and rest & (1 << other) - 1:
                flat[f.place(seat, other)] |= MOVED * EVERY_SEAT


def choose(flat: f.Flat, habits: Habits) -> int:
    seat = flat[f.MOVER]
    if flat[f.PHASE] == f.LOOKING:
        first = random_below(flat, CHOICES, 4)
        second = (first + 1 + random_below(flat, CHOICES, 3)) % 4
        return f.pack(f.LOOK, min(first, second), 1 << max(first, second))
    if flat[f.PHASE] == f.PLACING:
        return f.LEFT + random_below(flat, CHOICES, 2)
    if flat[f.PHASE] == f.DRAWN:
        return use(flat, seat, habits)
    fade(flat, seat, habits)
    if flat[f.CALLER] == f.NONE and (
        flat[f.TURNS] >= LAST_CALL or feels_lowest(flat, seat, habits)
    ):
        return f.CABO
    if flat[f.PILE_SIZE] and random_share(flat, CHOICES) >= habits.overlooking:
        top = flat[f.PILE + flat[f.PILE_SIZE] - 1]
        slots, points = costliest(flat, seat, habits)
        if points - top >= (2 if top <= 4 else 7):
            return f.TAKE | slots
    return f.DRAW


def shift(seat: int) -> int:
    return MEMORY_SHIFT + MEMORY_BITS * (seat - 1)


def fade(flat: f.Flat, seat: int, habits: Habits) -> None:
    for owner in range(flat[f.PLAYERS]):
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            card = flat[index]
            if card & f.seen_bit(seat) and not card & f.FACE_UP:
                memory = card >> shift(seat)
                age, recall = memory & AGE, (memory & RECALL) >> 3
                risk = habits.fading * age + (habits.losing_track if memory & MOVED else 0.0)
                if recall != LOST and random_share(flat, CHOICES) < risk:
                    is_muddled = random_share(flat, CHOICES) < habits.muddling
                    recall = 1 + random_below(flat, CHOICES, 4) if is_muddled else LOST
                card &= ~(AGE + RECALL + MOVED << shift(seat))
                flat[index] = card | (min(AGE, age + 1) | recall << 3) << shift(seat)


def recalled(card: int, seat: int) -> int:
    """Return what this seat takes a card for, or HIDDEN."""
    recall = (card >> shift(seat) & RECALL) >> 3
    if card & f.FACE_UP or not recall:
        return f.seen_value(card, seat)
    if recall == LOST:
        return f.HIDDEN
    return max(0, min(13, (card & f.VALUE) + recall - (3 if recall < 3 else 2)))


def worth(value: int) -> float:
    return AVERAGE if value == f.HIDDEN else float(value)


def row_sum(flat: f.Flat, seat: int, owner: int) -> tuple[int, int]:
    """Return the sum of the cards of a row that this seat recalls, and the number of the others."""
    total = unknown = 0
    for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
        value = recalled(flat[index], seat)
        total += 0 if value == f.HIDDEN else value
        unknown += value == f.HIDDEN
    return total, unknown


def feels_lowest(flat: f.Flat, seat: int, habits: Habits) -> bool:
    laps = flat[f.TURNS] // flat[f.PLAYERS]
    total, unknown = row_sum(flat, seat, seat)
    mine = total + AVERAGE * unknown
    if unknown > 1 or mine > habits.calls_at + laps // 4:
        return False
    for other in range(flat[f.PLAYERS] if habits.wary else 0):
        total, unknown = row_sum(flat, seat, other)
        if other != seat and mine >= total + unknown * max(2.5, AVERAGE - laps / 2):
            return False
    return True


def costliest(flat: f.Flat, seat: int, habits: Habits) -> tuple[int, float]:
    """Return the card or set that is best given up, as a move without a verb, and its points."""
    start, size = f.place(seat, 0), flat[f.SIZES + seat]
    slot = highest_slot(flat, seat)
    slots, points = f.pack(0, slot, 0), worth(recalled(flat[start + slot], seat))
    for slot in range(size if random_share(flat, CHOICES) >= habits.overlooking else 0):
        value, count, equals = recalled(flat[start + slot], seat), 1, 0
        for other in range(slot + 1, size):
            if recalled(flat[start + other], seat) == value:
                count, equals = count + 1, equals | 1 << other
        if value != f.HIDDEN and value * count > points:
            slots, points = f.pack(0, slot, equals), float(value * count)
    return slots, points


def highest_slot(flat: f.Flat, seat: int) -> int:
    highest, points = 0, -1.0
    for slot in range(flat[f.SIZES + seat]):
        each = worth(recalled(flat[f.place(seat, slot)], seat))
        if each > points:
            highest, points = slot, each
    return highest


def use(flat: f.Flat, seat: int, habits: Habits) -> int:
    drawn = flat[f.HAND] & f.VALUE
    slots, points = costliest(flat, seat, habits)
    gain = points - drawn
    if 7 <= drawn <= 8 and gain < 4 and flat[f.CALLER] == f.NONE:
        for slot in range(flat[f.SIZES + seat]):
            if recalled(flat[f.place(seat, slot)], seat) == f.HIDDEN:
                return f.pack(f.PEEK, slot, 0)
    target = pick_target(flat, seat, drawn <= 10) if 9 <= drawn <= 12 else f.NONE
    if drawn >= 11 and target != f.NONE:
        slot = highest_slot(flat, seat)
        given, got = recalled(flat[f.place(seat, slot)], seat), recalled(flat[target], seat)
        if worth(given) - worth(got) > max(gain, 1.0):
            return f.pack(f.SWAP, slot, target)
    if gain > 0:
        return f.REPLACE | slots
    return f.pack(f.SPY, 0, target) if drawn <= 10 and target != f.NONE else f.DISCARD


def pick_target(flat: f.Flat, seat: int, spying: bool) -> int:
    """Pick an unknown card to spy on, or the lowest to swap for. Lots decide between equals."""
    target, lowest = f.NONE, 99.0
    for other in range(flat[f.PLAYERS]):
        if other != seat and f.can_reach(flat, other):
            for index in range(f.place(other, 0), f.place(other, flat[f.SIZES + other])):
                value = recalled(flat[index], seat)
                rank = worth(value) + 0.4 * random_share(flat, CHOICES)
                if rank < lowest and (value == f.HIDDEN or not spying):
                    target, lowest = index, rank
    return target
