"""The notes that `expert` keeps on each card of a flat round, in the bits above the card's own.

A card's story is what everybody saw happen to it: how it came to its row, the lowest values that
its owner has thrown away and has left on the pile while knowing it, and how often the owner,
knowing the whole row, did not call (up to twice), or else that they have CALLED.
"""

from cabo_bots.sim import flat as f

STORY_BITS = 13
STORIES = 1 << STORY_BITS
STORY = (STORIES - 1) << f.CARD_BITS
THROWN_SHIFT, PASSED_SHIFT, ORIGIN_SHIFT, WAITED_SHIFT = (f.CARD_BITS + n for n in (0, 4, 8, 11))
DEALT, KEPT_BLIND, KEPT, KEPT_FOR_SET, GIVEN, WANTED = range(6)
CALLED = 3
NO_CEILING = 13
"""The two values are stored XOR this, so that a card with no notes has the highest."""
NO_CEILINGS = NO_CEILING << THROWN_SHIFT | NO_CEILING << PASSED_SHIFT


def story(card: int) -> int:
    return (card & STORY ^ NO_CEILINGS) >> f.CARD_BITS


def waited(card: int) -> int:
    return card >> WAITED_SHIFT & 3


def was_kept(card: int) -> bool:
    """Return whether its owner chose to put this card in their row, from the deck or the pile."""
    return card >> ORIGIN_SHIFT & 7 in (KEPT_BLIND, KEPT, KEPT_FOR_SET)


def note_move(flat: f.Flat, seat: int, move: int) -> None:
    """Add to the stories what a move gives away. Call it just before the move is played."""
    verb, slot, rest = f.unpack(move)
    top = f.PILE + flat[f.PILE_SIZE] - 1
    if verb <= f.CABO and flat[f.CALLER] == f.NONE:
        note_calling(flat, seat, verb == f.CABO)
    if verb == f.DRAW and flat[f.PILE_SIZE]:
        note_rejected(flat, seat, flat[top], PASSED_SHIFT)
    elif verb in (f.DISCARD, f.SPY):
        note_rejected(flat, seat, flat[f.HAND] & f.VALUE, THROWN_SHIFT)
    elif verb == f.SWAP:
        note_swapped(flat, seat, f.place(seat, slot), GIVEN)
        note_swapped(flat, seat, rest, WANTED)
    elif verb in (f.TAKE, f.REPLACE):
        note_exchange(flat, seat, slot, rest, top if verb == f.TAKE else f.HAND)


def note_exchange(flat: f.Flat, seat: int, slot: int, rest: int, new: int) -> None:
    """Note on the `new` card what it replaces, unless the exchange is going to fail."""
    count, kinds = f.count_named(flat, seat, slot, rest)
    old = flat[f.place(seat, slot)]
    if kinds > 1:
        return
    if count > 1:
        origin, ceiling = KEPT_FOR_SET, min(13, (old & f.VALUE) * count)
    elif old & f.seen_bit(seat):
        origin, ceiling = KEPT, old & f.VALUE
        note_rejected(flat, seat, ceiling, THROWN_SHIFT)
    else:
        origin, ceiling = KEPT_BLIND, 13
    flat[new] |= origin << ORIGIN_SHIFT | (ceiling ^ NO_CEILING) << THROWN_SHIFT


def note_swapped(flat: f.Flat, seat: int, index: int, origin: int) -> None:
    if flat[index] & f.seen_bit(seat):
        flat[index] = flat[index] & ~(7 << ORIGIN_SHIFT) | origin << ORIGIN_SHIFT


def note_rejected(flat: f.Flat, seat: int, value: int, shift: int) -> None:
    """Note on each card that this seat knows that it was preferred to `value`."""
    start, seen = f.place(seat, 0), f.seen_bit(seat)
    for index in range(start, start + flat[f.SIZES + seat]):
        card = flat[index]
        if card & seen and value < card >> shift & 15 ^ NO_CEILING:
            flat[index] = card & ~(15 << shift) | (value ^ NO_CEILING) << shift


def note_calling(flat: f.Flat, seat: int, calls: bool) -> None:
    """Note on a row's cards that its seat calls, or that it knows them all and does not."""
    start, end, seen = f.place(seat, 0), f.place(seat, flat[f.SIZES + seat]), f.seen_bit(seat)
    knows_all = True
    for index in range(start, end):
        knows_all = knows_all and flat[index] & seen != 0
    for index in range(start, end):
        if calls and flat[index] & seen:
            flat[index] |= CALLED << WAITED_SHIFT
        elif knows_all and waited(flat[index]) < CALLED - 1:
            flat[index] += 1 << WAITED_SHIFT
