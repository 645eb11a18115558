"""How every seat plays in a playout: quick rules of thumb, from the cards that it has seen."""

from typing import NamedTuple

from cabo_bots.builtin.patience import LAST_CALL
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g

AVERAGE = 6.5


class Weights(NamedTuple):
    """What the policy weighs, mostly in points. They were tuned in its games against itself."""

    knowing: float = 6.33  # Knowing one more of my cards.
    shrinking: float = 5.5  # Having one card fewer.
    pairing: float = 6.0  # Holding a match for another card,
    pairing_share: float = 2.5  # and more for each of its points.
    drawing: float = 2.95  # What a draw promises,
    drawing_share: float = 1.12  # and more, as a share of my costliest card or set.
    peeking: float = 10.54
    spying: float = 0.12
    harming: float = 0.92  # Each point that a swap adds to the other rows, on average.
    lowest: float = 2.6  # What a card that only its owner knows is taken for, at least,
    falling: float = 0.73  # and how much that falls with each lap.
    margin: float = 1.0  # The lead that a call needs,
    last_share: float = 0.8  # after the others shed this share of their costliest card or set.


TUNED = Weights()


def play_round(flat: f.Flat, move: int, steering: int, calling: int) -> None:
    """Make a move, finish the round and score it.

    `steering` has a bit for each seat that aims for its reset, and `calling` for each that calls as
    soon as it can.
    """
    while True:
        if flat[f.PHASE] == f.STARTING and move != f.DRAW:
            skip_card(flat)
        g.make_move(flat, flat[f.MOVER], move)
        if flat[f.PHASE] == f.OVER:
            break
        seat, may_call = flat[f.MOVER], flat[f.PHASE] == f.STARTING and flat[f.CALLER] == f.NONE
        if may_call and calling >> seat & 1:
            move = f.CABO
        else:
            move = choose(flat, TUNED, steering >> seat & 1 == 1)
    g.score_round(flat)


def skip_card(flat: f.Flat) -> None:
    """Put the top card under the deck, for a turn without a draw.

    The deck's order is random, so no chance changes. But each later turn then draws the same card
    after every move that is tried, which takes luck out of their differences.
    """
    top = flat[g.DECK + flat[f.DECK_SIZE] - 1]
    for place in range(g.DECK + flat[f.DECK_SIZE] - 1, g.DECK, -1):
        flat[place] = flat[place - 1]
    flat[g.DECK] = top


def choose(flat: f.Flat, weights: Weights, steers: bool) -> int:
    """Choose the mover's move. Few players aim for a reset, so only one who `steers` does."""
    seat, phase = flat[f.MOVER], flat[f.PHASE]
    if phase == f.LOOKING:
        return f.pack(f.LOOK, 0, 2)
    if phase == f.PLACING:
        return f.RIGHT
    held = total = 0  # `held` has four bits for each value's count, and more for HIDDEN.
    for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
        value = f.seen_value(flat[index], seat)
        held, total = held + (1 << 4 * value), total + (0 if value == f.HIDDEN else value)
    can_reset = flat[f.RESET_EXACTLY] and not flat[f.RESET_USED + seat]
    if steers and can_reset and not held >> 4 * f.HIDDEN:
        move = steer(flat, seat, total)
        if move != f.NONE:
            return move
    if phase == f.DRAWN:
        return use(flat, seat, held, weights)
    if flat[f.CALLER] == f.NONE and calls(flat, seat, total, held >> 4 * f.HIDDEN, weights):
        return f.CABO
    if flat[f.PILE_SIZE]:
        top = flat[f.PILE + flat[f.PILE_SIZE] - 1]
        value, gain, burden = best_exchange(flat, seat, held, top, weights)
        promise = burden * burden / (burden + 14)  # About what a draw saves.
        if flat[f.CALLER] == f.NONE:
            promise = weights.drawing + weights.drawing_share * burden
        if gain > promise:
            return exchange(flat, seat, f.TAKE, value)
    return f.DRAW


def steer(flat: f.Flat, seat: int, total: int) -> int:
    """Return a move that makes or keeps the sum that resets, or else NONE."""
    short, is_drawn = flat[f.LIMIT] - flat[f.TOTALS + seat] - total, flat[f.PHASE] == f.DRAWN
    if short > 13 or flat[f.RESET_TO] >= flat[f.TOTALS + seat] or flat[f.TURNS] >= LAST_CALL:
        return f.NONE
    if short == 0:
        return f.DISCARD if is_drawn else f.DRAW
    verb, first = f.REPLACE if is_drawn else f.TAKE, flat[f.place(seat, 0)] & f.VALUE
    new = (flat[f.HAND] if is_drawn else flat[f.PILE + flat[f.PILE_SIZE] - 1]) & f.VALUE
    for slot in range(flat[f.SIZES + seat] if is_drawn or flat[f.PILE_SIZE] else 0):
        old = flat[f.place(seat, slot)] & f.VALUE
        if new - old == short:
            return f.pack(verb, slot, 0)
        if new == short and old != first and not flat[f.MISS_DISCARDS]:
            return f.pack(verb, 0, 1 << slot)  # A miss adds the card to the row.
    return f.NONE


def estimate(card: int, seat: int, owner: int, usual: float) -> float:
    """Return what a seat takes a card for. `usual` is for those that only their owner knows."""
    if card & f.seen_bit(seat):
        return float(card & f.VALUE)
    return usual if card & f.seen_bit(owner) else AVERAGE


def usual_card(flat: f.Flat, weights: Weights) -> float:
    return max(weights.lowest, AVERAGE - weights.falling * flat[f.TURNS] / flat[f.PLAYERS])


def calls(flat: f.Flat, seat: int, total: int, unknown: int, weights: Weights) -> bool:
    if flat[f.TURNS] >= LAST_CALL or total + unknown == 0:
        return True
    mine, usual = total + AVERAGE * unknown, usual_card(flat, weights)
    for other in range(flat[f.PLAYERS]):
        if other != seat:
            theirs, costliest, held = 0.0, 0.0, 0
            for index in range(f.place(other, 0), f.place(other, flat[f.SIZES + other])):
                worth, value = (
                    estimate(flat[index], seat, other, usual),
                    f.seen_value(flat[index], seat),
                )
                held += 0 if value == f.HIDDEN else 1 << 4 * value
                theirs, costliest = (
                    theirs + worth,
                    max(costliest, worth * max(1, held >> 4 * value & 15)),
                )
            if mine + weights.margin > theirs - weights.last_share * costliest:
                return False
    return True


def best_exchange(
    flat: f.Flat, seat: int, held: int, new: int, weights: Weights
) -> tuple[int, float, float]:
    """Return the value best given up for a new card, the gain, and the costliest card or set."""
    future = 1.0 if flat[f.CALLER] == f.NONE else 0.0
    pair = weights.pairing + weights.pairing_share * new if held >> 4 * new & 15 else 0.0
    best, best_gain, costliest = 0, -99.0, 0.0
    for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
        value = f.seen_value(flat[index], seat)
        count = held >> 4 * value & 15
        burden = value * count + weights.shrinking * future * (count - 1)
        if value == f.HIDDEN:
            burden = AVERAGE + weights.knowing * future
        gain, costliest = (
            burden - new + (0.0 if value == new else pair * future),
            max(costliest, burden),
        )
        if gain > best_gain:
            best, best_gain = value, gain
    return best, best_gain, costliest


def exchange(flat: f.Flat, seat: int, verb: int, value: int) -> int:
    """Name all my cards of that value, or one that is HIDDEN."""
    first, rest = f.NONE, 0
    for slot in range(flat[f.SIZES + seat]):
        if f.seen_value(flat[f.place(seat, slot)], seat) == value:
            if first == f.NONE:
                first = slot
            elif value != f.HIDDEN:
                rest |= 1 << slot
    return f.pack(verb, first, rest)


def use(flat: f.Flat, seat: int, held: int, weights: Weights) -> int:
    drawn, has_future = flat[f.HAND] & f.VALUE, flat[f.CALLER] == f.NONE
    value, gain, _ = best_exchange(flat, seat, held, drawn, weights)
    if 7 <= drawn <= 8 and has_future and held >> 4 * f.HIDDEN and gain < weights.peeking:
        return exchange(flat, seat, f.PEEK, f.HIDDEN)
    if 9 <= drawn <= 10 and has_future and gain < weights.spying:
        target, _ = lowest_other(flat, seat, True, weights)
        if target != f.NONE:
            return f.pack(f.SPY, 0, target)
    if 11 <= drawn <= 12:
        target, theirs = lowest_other(flat, seat, False, weights)
        slot, mine = 0, -1.0
        for each in range(flat[f.SIZES + seat]):
            worth = estimate(flat[f.place(seat, each)], seat, seat, AVERAGE)
            if worth > mine:
                slot, mine = each, worth
        swing = (mine - theirs) * (1 + weights.harming / (flat[f.PLAYERS] - 1))
        if target != f.NONE and swing > max(0.0, gain):
            return f.pack(f.SWAP, slot, target)
    return exchange(flat, seat, f.REPLACE, value) if gain > 0 else f.DISCARD


def lowest_other(flat: f.Flat, seat: int, spying: bool, weights: Weights) -> tuple[int, float]:
    """Return the place and the worth of the lowest card of another row. A spy skips known ones."""
    target, lowest, usual = f.NONE, 99.0, usual_card(flat, weights)
    for other in range(flat[f.PLAYERS]):
        if other != seat and f.can_reach(flat, other):
            for index in range(f.place(other, 0), f.place(other, flat[f.SIZES + other])):
                worth = estimate(flat[index], seat, other, usual)
                if worth < lowest and not (spying and flat[index] & f.seen_bit(seat)):
                    target, lowest = index, worth
    return target, lowest
