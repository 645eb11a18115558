"""What each player has shown in this game, and the kind of player that this suggests.

A profile counts signs that the whole table can see. Learned weights turn it into a belief: a chance
for each kind of player. `expert` reads cards, and values positions, by those beliefs.
"""

from math import exp

from cabo_bots.builtin.expert.stories import NO_CEILING, THROWN_SHIFT
from cabo_bots.sim import flat as f

Floats = list[float]

KINDS = 5
STRONG, COUNTER, WARY, HASTY, RASH = range(KINDS)
"""A network; a card counter; a forgetful player who looks at the other rows before a call, and one
who does not; and one who calls blind or plays at random."""

SIGNS = 30
ALWAYS, ROUNDS, DRAWS, LOW_PASSED, TAKES, HIGH_TAKES, MISSES, SETS, BLIND, LOW_THROWN = range(10)
HIGH_KEPT, LOW_DISCARDS, PEEKS, SPIES, SWAPS, BLIND_SWAPS, WASTED, LOOKED_AGAIN = range(10, 18)
CALLS, EARLY_CALLS, BLIND_CALLS, BAD_CALLS, CALLED_SUM, END_SUM, END_UNSEEN = range(18, 25)
END_SIZE, END_PAIRS, WAITED_LOW, RAISING_TAKES, PAIRING_TAKES = range(25, SIGNS)
KEPT_A_ROUND = 0.92
"""Old signs fade, so that a long game gives no false certainty, and a new player is noticed."""


def note_signs(flat: f.Flat, seat: int, move: int, profiles: Floats) -> None:
    """Count what a move shows of its player. Call it before the move, with what it will show."""
    verb, slot, rest = f.unpack(move)
    at, seen = seat * SIGNS, f.seen_bit(seat)
    top = flat[f.PILE + flat[f.PILE_SIZE] - 1] if flat[f.PILE_SIZE] else 13
    own = flat[f.place(seat, slot)]
    if verb == f.DRAW:
        profiles[at + DRAWS] += 0.25
        profiles[at + LOW_PASSED] += top <= 3
    elif verb == f.CABO:
        profiles[at + CALLS] += 1
        profiles[at + EARLY_CALLS] += flat[f.TURNS] < 2 * flat[f.PLAYERS]
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            profiles[at + BLIND_CALLS] += not flat[index] & seen
    elif verb in (f.TAKE, f.REPLACE):
        note_exchange(flat, seat, slot, rest, top if verb == f.TAKE else f.NONE, profiles)
    elif verb == f.DISCARD:
        profiles[at + LOW_DISCARDS] += flat[f.HAND] & f.VALUE <= 4
        profiles[at + WASTED] += 0.5 * (7 <= flat[f.HAND] & f.VALUE <= 10)
    elif verb in (f.PEEK, f.SPY):
        profiles[at + (PEEKS if verb == f.PEEK else SPIES)] += 0.5
        profiles[at + LOOKED_AGAIN] += (own if verb == f.PEEK else flat[rest]) & seen != 0
    elif verb == f.SWAP:
        profiles[at + SWAPS] += 0.5
        profiles[at + BLIND_SWAPS] += not flat[rest] & seen


def note_exchange(
    flat: f.Flat, seat: int, slot: int, rest: int, taken: int, profiles: Floats
) -> None:
    at, old = seat * SIGNS, flat[f.place(seat, slot)]
    count, kinds = f.count_named(flat, seat, slot, rest)
    is_known = old & f.seen_bit(seat) != 0
    profiles[at + MISSES] += kinds > 1
    profiles[at + SETS] += kinds == 1 and count > 1
    profiles[at + BLIND] += 0.5 * (not is_known)
    profiles[at + LOW_THROWN] += is_known and count == 1 and old & f.VALUE <= 3
    profiles[at + HIGH_KEPT] += excess(old) * (count == 1)
    if taken != f.NONE:
        profiles[at + TAKES] += 0.5
        profiles[at + HIGH_TAKES] += taken >= 5
        profiles[at + RAISING_TAKES] += is_known and taken >= (old & f.VALUE) * count
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            profiles[at + PAIRING_TAKES] += (
                flat[index] & f.FACE_UP != 0 and flat[index] & f.VALUE == taken
            )


def note_round_end(flat: f.Flat, profiles: Floats) -> None:
    """Count what the open rows show. Every card must have its true value."""
    lowest = called = 999
    for seat in range(flat[f.PLAYERS]):
        at, total, held, waited = seat * SIGNS, 0, 0, True
        for sign in range(at, at + SIGNS):
            profiles[sign] *= KEPT_A_ROUND
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            card = flat[index]
            total += card & f.VALUE
            waited = waited and card & f.seen_bit(seat) != 0
            profiles[at + HIGH_KEPT] += excess(card)
            profiles[at + END_UNSEEN] += not card & f.seen_bit(seat)
            profiles[at + END_PAIRS] += held >> (card & f.VALUE) & 1
            held |= 1 << (card & f.VALUE)
        profiles[at + ROUNDS] += 1
        profiles[at + END_SIZE] += max(-3, min(3, flat[f.SIZES + seat] - 4))
        if seat == flat[f.CALLER]:
            called = total
            profiles[at + CALLED_SUM] += min(total, 30) / 6 - 1.5
        else:
            lowest = min(lowest, total)
            profiles[at + END_SUM] += min(total, 30) / 8 - 2
            profiles[at + WAITED_LOW] += waited and total <= 8
    if flat[f.CALLER] != f.NONE:
        profiles[flat[f.CALLER] * SIGNS + BAD_CALLS] += called > lowest


def excess(card: int) -> float:
    """Return how far a card lies above the lowest that its owner threw away while knowing it."""
    return max(0, (card & f.VALUE) - (card >> THROWN_SHIFT & 15 ^ NO_CEILING)) / 4


def believe(players: int, profiles: Floats, weights: Floats, beliefs: Floats) -> None:
    """Write each seat's chance of being each kind, by a softmax of its signs."""
    for seat in range(players):
        at, highest, whole = seat * KINDS, -1e9, 0.0
        for kind in range(KINDS):
            score = weights[kind * SIGNS + ALWAYS]
            for sign in range(ALWAYS + 1, SIGNS):
                score += weights[kind * SIGNS + sign] * profiles[seat * SIGNS + sign]
            beliefs[at + kind], highest = score, max(highest, score)
        for index in range(at, at + KINDS):
            beliefs[index] = exp(beliefs[index] - highest)
            whole += beliefs[index]
        for index in range(at, at + KINDS):
            beliefs[index] /= whole
