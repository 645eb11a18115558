"""A round as a flat list of integers, and what each move does to it.

The same code serves the true round and one seat's picture of it, in which cards are HIDDEN.
"""

from cabo.rules import BAD_MISS_SIZE, MAX_PLAYERS, MAX_TURNS, ROW_SIZE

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
PHASE, MOVER, STARTER = range(23, 26)
TOTALS = 26
RESET_USED = TOTALS + MAX_PLAYERS
SIZES = RESET_USED + MAX_PLAYERS
PILE = SIZES + MAX_PLAYERS
ROWS = PILE + 52
ROW = 52
FLAT_SIZE = ROWS + MAX_PLAYERS * ROW

PHASES = ("look", "turn", "drawn", "place", "over")
LOOKING, STARTING, DRAWN, PLACING, OVER = range(len(PHASES))
VERBS = (
    *("draw", "take", "cabo", "discard", "replace"),
    *("peek", "spy", "swap", "left", "right", "look"),
)
DRAW, TAKE, CABO, DISCARD, REPLACE, PEEK, SPY, SWAP, LEFT, RIGHT, LOOK = range(len(VERBS))


def pack(verb: int, slot: int, rest: int) -> int:
    """Encode a move. `rest` has a bit for each further slot that it names, or is a `place`."""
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
    """Make a legal move. A drawn card is HIDDEN until the caller fills it in."""
    verb, slot, rest = unpack(move)
    if verb == DRAW:
        flat[HAND], flat[PHASE] = HIDDEN | seen_bit(seat), DRAWN
        flat[DECK_SIZE] -= 1
    elif verb in (TAKE, REPLACE):
        if verb == TAKE:
            flat[PILE_SIZE] -= 1
            flat[HAND] = flat[PILE + flat[PILE_SIZE]] | SEEN_BY_ALL
            flat[HAND] |= 0 if flat[TAKEN_GO_DOWN] else FACE_UP
        exchange(flat, seat, slot, rest)
    elif verb == LOOK:
        look(flat, seat, 1 << slot | rest)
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
        if verb == CABO:
            flat[CALLER] = seat
        else:
            throw(flat, flat[HAND])
        end_turn(flat, seat)


def play_out(flat: Flat, seat: int, move: int) -> None:
    """Make a move, and place the cards that an exchange brings if it fails."""
    play(flat, seat, move)
    while flat[PHASE] == PLACING:
        play(flat, seat, RIGHT)


def look(flat: Flat, seat: int, slots: int) -> None:
    for slot in range(ROW_SIZE):
        if slots >> slot & 1:
            flat[place(seat, slot)] |= seen_bit(seat)
    for step in range(flat[PLAYERS]):
        flat[MOVER] = (flat[STARTER] + step) % flat[PLAYERS]
        if not has_looked(flat, flat[MOVER]):
            return
    flat[PHASE], flat[MOVER] = STARTING, flat[STARTER]


def has_looked(flat: Flat, seat: int) -> bool:
    cards = 0
    for slot in range(ROW_SIZE):
        cards |= flat[place(seat, slot)]
    return cards & seen_bit(seat) != 0


def seen_value(card: int, seat: int) -> int:
    """Return a card's value if this seat has seen it, or else HIDDEN."""
    return card & VALUE if card & seen_bit(seat) else HIDDEN


def next_seat(flat: Flat, seat: int) -> int:
    return seat + 1 if seat + 1 < flat[PLAYERS] else 0


def can_reach(flat: Flat, other: int) -> bool:
    """Return whether another player's cards may be spied on and swapped with."""
    return other != flat[CALLER] or not flat[CALLER_LOCKED]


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
            end_turn(flat, seat)
            return
        is_bad = (kinds if flat[BAD_MISS_BY_VALUES] else count) >= BAD_MISS_SIZE
        flat[PHASE], flat[PENALTY_DUE] = PLACING, 1 if is_bad and flat[DECK_SIZE] else 0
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
    end_turn(flat, seat)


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
        end_turn(flat, seat)


def throw(flat: Flat, card: int) -> None:
    flat[PILE + flat[PILE_SIZE]] = card & VALUE
    flat[PILE_SIZE] += 1


def end_turn(flat: Flat, seat: int) -> None:
    flat[HAND], flat[PHASE], flat[MOVER] = NONE, STARTING, next_seat(flat, seat)
    flat[TURNS] += 1
    is_stalled = flat[CALLER] == NONE and flat[TURNS] >= MAX_TURNS
    is_out_of_cards = flat[DECK_SIZE] == 0 and (not flat[RESHUFFLES] or flat[PILE_SIZE] < 2)
    if flat[MOVER] == flat[CALLER] or is_stalled or is_out_of_cards:
        flat[PHASE] = OVER
    elif flat[DECK_SIZE] == 0:
        # The new deck's cards are left just past the pile's end, for the caller to shuffle.
        flat[DECK_SIZE], flat[PILE_SIZE] = flat[PILE_SIZE] - 1, 1
        top = PILE + flat[DECK_SIZE]
        flat[PILE], flat[top] = flat[top], flat[PILE]
