"""A round as a flat list of integers, and what each move does to it.

The same code serves a true table in training and a seat's picture of one, with cards HIDDEN.
"""

from cabo.rules import MAX_PLAYERS

Table = list[int]

# A card is one integer. From the lowest bit: its value, who has seen it, whether it is face up,
# its story, and what `reading` makes of it.
VALUE = 15
HIDDEN = 14
SEEN_SHIFT = 4
SEEN_BY_ALL = 31 << SEEN_SHIFT
FACE_UP = 1 << 9
STORY_SHIFT = 10
STORIES = 1 << 11
STORY = (STORIES - 1) << STORY_SHIFT

# A story is what everybody saw happen to a card: how it came to its row, and the lowest values
# that its owner has thrown away and has left on the pile while knowing it.
THROWN_SHIFT, PASSED_SHIFT, ORIGIN_SHIFT = STORY_SHIFT, STORY_SHIFT + 4, STORY_SHIFT + 8
DEALT, KEPT_BLIND, KEPT, KEPT_FOR_SET, GIVEN, WANTED = range(6)
UNTOLD = 13 << THROWN_SHIFT | 13 << PASSED_SHIFT

NONE = -1
PLAYERS, CALLER, HAND, DECK_SIZE, PILE_SIZE, TURNS = range(6)
LIMIT, RESET_TO, RESET_EXACTLY, ENDS_AT, CALL_PENALTY, KAMIKAZE_PENALTY = range(6, 12)
TOTALS = 12
RESET_USED = TOTALS + MAX_PLAYERS
SIZES = RESET_USED + MAX_PLAYERS
PILE = SIZES + MAX_PLAYERS
ROWS = PILE + 52
ROW = 52
TABLE_SIZE = ROWS + MAX_PLAYERS * ROW

VERBS = ("draw", "take", "cabo", "discard", "replace", "peek", "spy", "swap", "left", "right")
DRAW, TAKE, CABO, DISCARD, REPLACE, PEEK, SPY, SWAP, LEFT, RIGHT = range(len(VERBS))


def pack(verb: int, slot: int, rest: int) -> int:
    """A move. `rest` has a bit for each further slot of an exchange, or is a `place`."""
    return verb | slot << 4 | rest << 10


def unpack(move: int) -> tuple[int, int, int]:
    return move & 15, move >> 4 & 63, move >> 10


def place(seat: int, slot: int) -> int:
    """Where a card is in the table."""
    return ROWS + seat * ROW + slot


def eyes(seat: int) -> int:
    """The bit of a card which says that this seat has seen it."""
    return 1 << SEEN_SHIFT + seat


def story(card: int) -> int:
    return (card & STORY) >> STORY_SHIFT


def play(table: Table, seat: int, move: int) -> None:
    """Make a move. A drawn card is HIDDEN until the caller fills it in."""
    verb, slot, rest = unpack(move)
    if verb == DRAW:
        if table[PILE_SIZE]:
            reject(table, seat, table[PILE + table[PILE_SIZE] - 1], PASSED_SHIFT)
        table[HAND] = HIDDEN | eyes(seat) | UNTOLD
        table[DECK_SIZE] -= 1
    elif verb == CABO:
        table[CALLER] = seat
        table[TURNS] += 1
    elif verb == TAKE:
        table[PILE_SIZE] -= 1
        table[HAND] = table[PILE + table[PILE_SIZE]] | SEEN_BY_ALL | FACE_UP | UNTOLD
        exchange(table, seat, slot, rest)
    elif verb == REPLACE:
        exchange(table, seat, slot, rest)
    elif verb >= LEFT:
        lengthen(table, seat, verb == LEFT)
    else:
        if verb == PEEK:
            table[place(seat, slot)] |= eyes(seat)
        elif verb == SWAP:
            swap(table, seat, place(seat, slot), rest)
        else:
            reject(table, seat, table[HAND] & VALUE, THROWN_SHIFT)
            if verb == SPY:
                table[rest] |= eyes(seat)
        throw(table, table[HAND])
        end_turn(table)


def play_out(table: Table, seat: int, move: int) -> None:
    """Make a move, and place the card if it was an exchange that failed."""
    play(table, seat, move)
    if table[HAND] != NONE and move != DRAW:
        lengthen(table, seat, False)


def exchange(table: Table, seat: int, slot: int, rest: int) -> None:
    start, size = place(seat, 0), table[SIZES + seat]
    old = table[start + slot]
    value, count, matches = old & VALUE, 1, True
    for other in range(size):
        if rest >> other & 1:
            count += 1
            matches = matches and table[start + other] & VALUE == value
    if not matches:
        for other in range(size):
            if other == slot or rest >> other & 1:
                table[start + other] |= SEEN_BY_ALL
        return
    if count > 1:
        origin, ceiling = KEPT_FOR_SET, min(13, value * count)
    elif old & eyes(seat):
        origin, ceiling = KEPT, value
        reject(table, seat, value, THROWN_SHIFT)
    else:
        origin, ceiling = KEPT_BLIND, 13
    told = origin << ORIGIN_SHIFT | ceiling << THROWN_SHIFT | 13 << PASSED_SHIFT
    table[start + slot] = table[HAND] & ~STORY | told
    kept = 0
    for other in range(size):
        if not rest >> other & 1:
            table[start + kept] = table[start + other]
            kept += 1
    table[SIZES + seat] = kept
    for _ in range(count):
        throw(table, old)
    end_turn(table)


def lengthen(table: Table, seat: int, at_left: bool) -> None:
    """Add the card in hand to the row, or with an empty hand a penalty card."""
    start, slot = place(seat, 0), table[SIZES + seat]
    while at_left and slot:
        table[start + slot] = table[start + slot - 1]
        slot -= 1
    table[SIZES + seat] += 1
    if table[HAND] == NONE:
        table[start + slot] = HIDDEN | UNTOLD
    else:
        table[start + slot] = table[HAND]
        end_turn(table)


def swap(table: Table, seat: int, mine: int, theirs: int) -> None:
    given, wanted = table[mine], table[theirs]
    if given & eyes(seat):
        given = given & ~(7 << ORIGIN_SHIFT) | GIVEN << ORIGIN_SHIFT
    if wanted & eyes(seat):
        wanted = wanted & ~(7 << ORIGIN_SHIFT) | WANTED << ORIGIN_SHIFT
    table[mine], table[theirs] = wanted, given


def reject(table: Table, seat: int, value: int, shift: int) -> None:
    """Add to the story of each card that this seat knowingly prefers to `value`."""
    start, seen = place(seat, 0), eyes(seat)
    for index in range(start, start + table[SIZES + seat]):
        card = table[index]
        if card & seen and value < card >> shift & 15:
            table[index] = card & ~(15 << shift) | value << shift


def throw(table: Table, card: int) -> None:
    table[PILE + table[PILE_SIZE]] = card & VALUE
    table[PILE_SIZE] += 1


def end_turn(table: Table) -> None:
    table[HAND] = NONE
    table[TURNS] += 1
