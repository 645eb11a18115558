"""A round as a flat list of integers, and what each move does to it.

This is the one copy of the rules outside the engine, because training must play millions of rounds
in compiled code. Tests hold it to the engine move by move. The same code serves the true round in
training and a seat's picture of one, with cards HIDDEN.
"""

from cabo.rules import BAD_MISS_SIZE, MAX_PLAYERS

Flat = list[int]

# A card is one integer. From the lowest bit: its value, who has seen it, whether it is face up,
# its story, and what `reading` makes of it.
VALUE = 15
HIDDEN = 14
SEEN_SHIFT = 4
SEEN_BY_ALL = (1 << MAX_PLAYERS) - 1 << SEEN_SHIFT
FACE_UP = 1 << SEEN_SHIFT + MAX_PLAYERS
STORY_SHIFT, STORY_BITS = SEEN_SHIFT + MAX_PLAYERS + 1, 13
STORIES = 1 << STORY_BITS
STORY = (STORIES - 1) << STORY_SHIFT

# A story is what everybody saw happen to a card: how it came to its row, the lowest values that
# its owner has thrown away and has left on the pile while knowing it, and how often the owner,
# knowing the whole row, did not call (up to twice), or else that they have CALLED.
THROWN_SHIFT, PASSED_SHIFT, ORIGIN_SHIFT = STORY_SHIFT, STORY_SHIFT + 4, STORY_SHIFT + 8
WAITED_SHIFT, CALLED = STORY_SHIFT + 11, 3
DEALT, KEPT_BLIND, KEPT, KEPT_FOR_SET, GIVEN, WANTED = range(6)
UNTOLD = 13 << THROWN_SHIFT | 13 << PASSED_SHIFT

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
    """A move. `rest` has a bit for each further slot of an exchange, or is a `place`."""
    return verb | slot << 4 | rest << 10


def unpack(move: int) -> tuple[int, int, int]:
    return move & 15, move >> 4 & 63, move >> 10


def place(seat: int, slot: int) -> int:
    """Where a card is in the list."""
    return ROWS + seat * ROW + slot


def seen_bit(seat: int) -> int:
    """The bit of a card which says that this seat has seen it."""
    return 1 << SEEN_SHIFT + seat


def story(card: int) -> int:
    return (card & STORY) >> STORY_SHIFT


def waited(card: int) -> int:
    return card >> WAITED_SHIFT & 3


def reset_worth(flat: Flat, seat: int) -> float:
    """Of landing exactly on the limit, where 1 is the usual 50 points."""
    if flat[RESET_USED + seat] or not flat[RESET_EXACTLY]:
        return 0.0
    return min(1.5, (flat[LIMIT] - flat[RESET_TO]) / 50)


def play(flat: Flat, seat: int, move: int) -> None:
    """Make a move. A drawn card is HIDDEN until the caller fills it in."""
    verb, slot, rest = unpack(move)
    if verb <= CABO and flat[CALLER] == NONE:
        note_calling(flat, seat, verb == CABO)
    if verb == DRAW:
        if flat[PILE_SIZE]:
            reject(flat, seat, flat[PILE + flat[PILE_SIZE] - 1], PASSED_SHIFT)
        flat[HAND] = HIDDEN | seen_bit(seat) | UNTOLD
        flat[DECK_SIZE] -= 1
    elif verb == CABO:
        flat[CALLER] = seat
        flat[TURNS] += 1
    elif verb == TAKE:
        flat[PILE_SIZE] -= 1
        flat[HAND] = flat[PILE + flat[PILE_SIZE]] | SEEN_BY_ALL | UNTOLD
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
            swap(flat, seat, place(seat, slot), rest)
        else:
            reject(flat, seat, flat[HAND] & VALUE, THROWN_SHIFT)
            if verb == SPY:
                flat[rest] |= seen_bit(seat)
        throw(flat, flat[HAND])
        end_turn(flat)


def play_out(flat: Flat, seat: int, move: int) -> None:
    """Make a move, and place the cards that an exchange brings if it fails."""
    play(flat, seat, move)
    while flat[HAND] != NONE and move != DRAW:
        lengthen(flat, seat, False)


def exchange(flat: Flat, seat: int, slot: int, rest: int) -> None:
    start, size = place(seat, 0), flat[SIZES + seat]
    old = flat[start + slot]
    value, count, kinds, shown = old & VALUE, 1, 1, 1 << (old & VALUE)
    for other in range(size):
        if rest >> other & 1:
            count += 1
            kinds += not shown >> (flat[start + other] & VALUE) & 1
            shown |= 1 << (flat[start + other] & VALUE)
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
    if count > 1:
        origin, ceiling = KEPT_FOR_SET, min(13, value * count)
    elif old & seen_bit(seat):
        origin, ceiling = KEPT, value
        reject(flat, seat, value, THROWN_SHIFT)
    else:
        origin, ceiling = KEPT_BLIND, 13
    told = origin << ORIGIN_SHIFT | ceiling << THROWN_SHIFT | 13 << PASSED_SHIFT
    flat[start + slot] = flat[HAND] & ~STORY | told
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
        flat[HAND], flat[PENALTY_DUE] = HIDDEN | UNTOLD, 0
        flat[DECK_SIZE] -= 1
    else:
        end_turn(flat)


def swap(flat: Flat, seat: int, mine: int, theirs: int) -> None:
    given, wanted = flat[mine], flat[theirs]
    if given & seen_bit(seat):
        given = given & ~(7 << ORIGIN_SHIFT) | GIVEN << ORIGIN_SHIFT
    if wanted & seen_bit(seat):
        wanted = wanted & ~(7 << ORIGIN_SHIFT) | WANTED << ORIGIN_SHIFT
    flat[mine], flat[theirs] = wanted, given


def reject(flat: Flat, seat: int, value: int, shift: int) -> None:
    """Add to the story of each card that this seat knowingly prefers to `value`."""
    start, seen = place(seat, 0), seen_bit(seat)
    for index in range(start, start + flat[SIZES + seat]):
        card = flat[index]
        if card & seen and value < card >> shift & 15:
            flat[index] = card & ~(15 << shift) | value << shift


def note_calling(flat: Flat, seat: int, calls: bool) -> None:
    """Add to the cards' stories that this seat calls, or that it knows them all and does not."""
    start, end, seen = place(seat, 0), place(seat, flat[SIZES + seat]), seen_bit(seat)
    knows_all = True
    for index in range(start, end):
        knows_all = knows_all and flat[index] & seen != 0
    for index in range(start, end):
        if calls and flat[index] & seen:
            flat[index] |= CALLED << WAITED_SHIFT
        elif knows_all and waited(flat[index]) < CALLED - 1:
            flat[index] += 1 << WAITED_SHIFT


def throw(flat: Flat, card: int) -> None:
    flat[PILE + flat[PILE_SIZE]] = card & VALUE
    flat[PILE_SIZE] += 1


def end_turn(flat: Flat) -> None:
    flat[HAND] = NONE
    flat[TURNS] += 1
    if flat[RESHUFFLES] and flat[DECK_SIZE] == 0 and flat[PILE_SIZE] > 1:
        # The new deck's cards are left just past the pile's end, for training to shuffle.
        flat[DECK_SIZE], flat[PILE_SIZE] = flat[PILE_SIZE] - 1, 1
        top = PILE + flat[DECK_SIZE]
        flat[PILE], flat[top] = flat[top], flat[PILE]
