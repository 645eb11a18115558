"""A round as a flat list of integers, and what each move does to it.

The same code serves the true round and one seat's picture of it, in which cards are HIDDEN.
"""

from cabo.rules import BAD_MISS_SIZE, MAX_PLAYERS

Flat = list[int]

# A card is one integer. From the lowest bit: its value, who has seen it, and whether it is face up.
VALUE = 15
HIDDEN = 14
SEEN_SHIFT = 4
SEEN_BY_ALL = (1 << MAX_PLAYERS) - 1 << SEEN_SHIFT
FACE_UP = 1 << SEEN_SHIFT + MAX_PLAYERS
CARD_BITS = SEEN_SHIFT + MAX_PLAYERS + 1
"""Higher bits are the caller's own. They stay on a card from the hand to a row, and in a swap."""

NONE = -1
PLAYERS, CALLER, HAND, DECK_SIZE, PILE_SIZE, TURNS, PENALTY_DUE = range(7)
LIMIT, RESET_TO, RESET_EXACTLY, ENDS_AT, CALL_PENALTY, KAMIKAZE_PENALTY = range(7, 13)
MISSED_STAY_UP, BAD_MISS_BY_VALUES, TAKEN_GO_DOWN, MISS_DISCARDS, RESHUFFLES = range(13, 18)
LOWEST_SCORES_ZERO, RESETS_AGAIN, CALLER_LOSES_TIES, CALLER_LOCKED, ROUNDS_LEFT = range(18, 23)
"""ROUNDS_LEFT counts this round, and is 0 if there is no limit."""
TOTALS = 23
RESET_USED = TOTALS + MAX_PLAYERS
SIZES = RESET_USED + MAX_PLAYERS
PILE = SIZES + MAX_PLAYERS
ROWS = PILE + 52
ROW = 52
FLAT_SIZE = ROWS + MAX_PLAYERS * ROW

VERBS = ("draw", "take", "cabo", "discard", "replace", "peek", "spy", "swap", "left", "right")
DRAW, TAKE, CABO, DISCARD, REPLACE, PEEK, SPY, SWAP, LEFT, RIGHT = range(len(VERBS))


def pack(verb: int, slot: int, rest: int) -> int:
    """Encode a move. `rest` has a bit for each further slot of an exchange, or is a `place`."""
    return verb | slot << 4 | rest << 10


def unpack(move: int) -> tuple[int, int, int]:
    return move & 15, move >> 4 & 63, move >> 10


def place(seat: int, slot: int) -> int:
    """Return a card's index in the list."""
    return ROWS + seat * ROW + slot


def seen_bit(seat: int) -> int:
    """Return the bit of a card which says that this seat has seen it."""
    return 1 << SEEN_SHIFT + seat


def play(flat: Flat, seat: int, move: int) -> None:
    """Make a move. A drawn card is HIDDEN until the caller fills it in."""
    verb, slot, rest = unpack(move)
    if verb == DRAW:
        flat[HAND] = HIDDEN | seen_bit(seat)
        flat[DECK_SIZE] -= 1
    elif verb == CABO:
        flat[CALLER] = seat
        flat[TURNS] += 1
    elif verb == TAKE:
        flat[PILE_SIZE] -= 1
        flat[HAND] = flat[PILE + flat[PILE_SIZE]] | SEEN_BY_ALL
        flat[HAND] |= 0 if flat[TAKEN_GO_DOWN] else FACE_UP
        exchange(flat, seat, slot, rest)
    elif verb == REPLACE:
        exchange(flat, seat, slot, rest)
    elif verb >= LEFT:
        lengthen(flat, seat, verb == LEFT)
    else:
        if verb == PEEK:
            flat[place(seat, slot)] |= seen_bit(seat)
        elif verb == SWAP:
            mine = place(seat, slot)
            flat[mine], flat[rest] = flat[rest], flat[mine]
        elif verb == SPY:
            flat[rest] |= seen_bit(seat)
        throw(flat, flat[HAND])
        end_turn(flat)


def play_out(flat: Flat, seat: int, move: int) -> None:
    """Make a move, and place the cards that an exchange brings if it fails."""
    play(flat, seat, move)
    while flat[HAND] != NONE and move != DRAW:
        lengthen(flat, seat, False)


def count_named(flat: Flat, seat: int, slot: int, rest: int) -> tuple[int, int]:
    """Count the cards that an exchange names, and their different values."""
    start = place(seat, 0)
    count, kinds, shown = 1, 1, 1 << (flat[start + slot] & VALUE)
    for other in range(flat[SIZES + seat] if rest else 0):
        if rest >> other & 1:
            count += 1
            kinds += not shown >> (flat[start + other] & VALUE) & 1
            shown |= 1 << (flat[start + other] & VALUE)
    return count, kinds


def exchange(flat: Flat, seat: int, slot: int, rest: int) -> None:
    start, size = place(seat, 0), flat[SIZES + seat]
    count, kinds = count_named(flat, seat, slot, rest)
    if kinds > 1:
        for other in range(size):
            if other == slot or rest >> other & 1:
                flat[start + other] |= SEEN_BY_ALL | (FACE_UP if flat[MISSED_STAY_UP] else 0)
        if flat[MISS_DISCARDS]:
            throw(flat, flat[HAND])
            end_turn(flat)
            return
        is_bad = (kinds if flat[BAD_MISS_BY_VALUES] else count) >= BAD_MISS_SIZE
        flat[PENALTY_DUE] = int(is_bad and flat[DECK_SIZE] > 0)
        return
    old, flat[start + slot] = flat[start + slot], flat[HAND]
    kept = 0
    for other in range(size):
        if not rest >> other & 1:
            flat[start + kept] = flat[start + other]
            kept += 1
    flat[SIZES + seat] = kept
    for _ in range(count):
        throw(flat, old)
    end_turn(flat)


def lengthen(flat: Flat, seat: int, at_left: bool) -> None:
    """Add the card in hand to the row. A penalty card is HIDDEN, as a drawn one is."""
    start, slot = place(seat, 0), flat[SIZES + seat]
    while at_left and slot:
        flat[start + slot] = flat[start + slot - 1]
        slot -= 1
    flat[SIZES + seat] += 1
    flat[start + slot] = flat[HAND]
    if flat[PENALTY_DUE]:
        flat[HAND], flat[PENALTY_DUE] = HIDDEN, 0
        flat[DECK_SIZE] -= 1
    else:
        end_turn(flat)


def throw(flat: Flat, card: int) -> None:
    flat[PILE + flat[PILE_SIZE]] = card & VALUE
    flat[PILE_SIZE] += 1


def end_turn(flat: Flat) -> None:
    flat[HAND] = NONE
    flat[TURNS] += 1
    if flat[RESHUFFLES] and flat[DECK_SIZE] == 0 and flat[PILE_SIZE] > 1:
        # The new deck's cards are left just past the pile's end, for the caller to shuffle.
        flat[DECK_SIZE], flat[PILE_SIZE] = flat[PILE_SIZE] - 1, 1
        top = PILE + flat[DECK_SIZE]
        flat[PILE], flat[top] = flat[top], flat[PILE]
