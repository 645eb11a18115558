"""A whole game: a flat round, followed in its list by the deck, the scores and two generators.

The generators are in the list so that a game depends on its seeds alone, compiled or not.
"""

from cabo.rules import MAX_PLAYERS, ROW_SIZE
from cabo.scoring import KAMIKAZE_SUM
from cabo_bots.sim import flat as f

CARDS = 52
DECK = f.FLAT_SIZE
"""Its top card is its last."""
SCORES = DECK + CARDS
"""Of the last round that was scored."""
SHUFFLES, CHOICES = SCORES + MAX_PLAYERS, SCORES + MAX_PLAYERS + 1
"""The states of the generators for the cards, and for players who use chance."""
GAME_SIZE = CHOICES + 1
SEEDS = (1, 1 << 60)
"""The range of a generator's first state."""


def random_below(flat: f.Flat, generator: int, limit: int) -> int:
    """Draw a number by Marsaglia's multiply-with-carry, which never overflows 63 bits."""
    flat[generator] = state = 2083801278 * (flat[generator] & 0xFFFFFFFF) + (flat[generator] >> 32)
    return (state & 0xFFFFFFFF) * limit >> 32


def random_share(flat: f.Flat, generator: int) -> float:
    return random_below(flat, generator, 1 << 30) / (1 << 30)


def copy(source: f.Flat, target: f.Flat) -> None:
    """Copy the round, without the deck and what follows it."""
    for field in range(f.PILE + source[f.PILE_SIZE]):
        target[field] = source[field]
    for seat in range(source[f.PLAYERS]):
        for field in range(f.place(seat, 0), f.place(seat, source[f.SIZES + seat])):
            target[field] = source[field]


def start_game(flat: f.Flat, blank: f.Flat) -> None:
    """Start a game with the seats and rules of `blank`, in which nobody has scored."""
    for field in range(f.PILE):
        flat[field] = blank[field]
    flat[f.STARTER] = random_below(flat, SHUFFLES, flat[f.PLAYERS])
    gather(flat)
    deal(flat)


def gather(flat: f.Flat) -> None:
    """Make a shuffled deck of all the cards."""
    for index in range(CARDS):
        flat[DECK + index] = (index + 2) >> 2
    flat[f.DECK_SIZE] = CARDS
    shuffle(flat)


def shuffle(flat: f.Flat) -> None:
    for count in range(flat[f.DECK_SIZE], 1, -1):
        last, other = DECK + count - 1, DECK + random_below(flat, SHUFFLES, count)
        flat[last], flat[other] = flat[other], flat[last]


def deal(flat: f.Flat) -> None:
    top = DECK + CARDS - 1
    for seat in range(flat[f.PLAYERS]):
        flat[f.SIZES + seat] = ROW_SIZE
        for slot in range(ROW_SIZE):
            flat[f.place(seat, slot)] = flat[top]
            top -= 1
    flat[f.PILE], flat[f.PILE_SIZE], flat[f.DECK_SIZE] = flat[top], 1, top - DECK
    flat[f.CALLER], flat[f.HAND], flat[f.TURNS] = f.NONE, f.NONE, 0
    flat[f.PHASE], flat[f.MOVER] = f.LOOKING, flat[f.STARTER]


def next_round(flat: f.Flat) -> bool:
    """Score a round that is over, and deal the next, or else return that the game is over."""
    if finish_round(flat):
        return True
    gather(flat)
    deal(flat)
    return False


def make_move(flat: f.Flat, seat: int, move: int) -> None:
    """Make a legal move within the round, with the deck's true cards."""
    cards_left = flat[f.DECK_SIZE]
    f.play(flat, seat, move)
    if flat[f.DECK_SIZE] < cards_left:
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | flat[DECK + flat[f.DECK_SIZE]]
    elif flat[f.DECK_SIZE] > cards_left:
        for index in range(flat[f.DECK_SIZE]):
            flat[DECK + index] = flat[f.PILE + 1 + index]
        shuffle(flat)


def finish_round(flat: f.Flat) -> bool:
    """Score the round, and return whether the game is over. If it is, all cards are turned up."""
    score_round(flat)
    if add_scores(flat):
        for seat in range(flat[f.PLAYERS]):
            for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
                flat[index] |= f.SEEN_BY_ALL | f.FACE_UP
        flat[f.MOVER] = f.NONE
        return True
    seat = flat[f.STARTER]
    for _ in range(flat[f.PLAYERS] - 1):
        seat = f.next_seat(flat, seat)
        if flat[SCORES + seat] < flat[SCORES + flat[f.STARTER]]:
            flat[f.STARTER] = seat
    return False


def score_round(flat: f.Flat) -> None:
    players, caller, lowest = flat[f.PLAYERS], flat[f.CALLER], 999
    for seat in range(players):
        points = high = 0
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            points += flat[index] & f.VALUE
            high += flat[index] & f.VALUE >= 12
        if points == KAMIKAZE_SUM and high == 4 == flat[f.SIZES + seat]:
            for other in range(players):
                flat[SCORES + other] = 0 if other == seat else flat[f.KAMIKAZE_PENALTY]
            return
        flat[SCORES + seat], lowest = points, min(lowest, points)
    is_beaten = True
    if caller != f.NONE:
        is_beaten = flat[SCORES + caller] > lowest
        for seat in range(players if flat[f.CALLER_LOSES_TIES] else 0):
            is_beaten = is_beaten or (seat != caller and flat[SCORES + seat] == lowest)
        flat[SCORES + caller] = flat[SCORES + caller] + flat[f.CALL_PENALTY] if is_beaten else 0
    for seat in range(players if flat[f.LOWEST_SCORES_ZERO] and is_beaten else 0):
        if seat != caller and flat[SCORES + seat] == lowest:
            flat[SCORES + seat] = 0


def add_scores(flat: f.Flat) -> bool:
    """Add up the totals, with their resets, and return whether the game is over."""
    over = flat[f.ROUNDS_LEFT] == 1
    flat[f.ROUNDS_LEFT] = max(0, flat[f.ROUNDS_LEFT] - 1)
    for seat in range(flat[f.PLAYERS]):
        total = flat[f.TOTALS + seat] + flat[SCORES + seat]
        lands = total == flat[f.LIMIT] or (total > flat[f.LIMIT] and not flat[f.RESET_EXACTLY])
        if lands and not flat[f.RESET_USED + seat]:
            total, flat[f.RESET_USED + seat] = flat[f.RESET_TO], 1 - flat[f.RESETS_AGAIN]
        flat[f.TOTALS + seat] = total
        over |= total >= flat[f.ENDS_AT]
    return over


def winners(flat: f.Flat) -> tuple[int, int]:
    """Return a bit for each winner of a finished game, and their number."""
    best, seats, count = 1 << 60, 0, 0
    for seat in range(flat[f.PLAYERS]):
        rank = flat[f.TOTALS + seat] << 16 | flat[SCORES + seat]
        if rank < best:
            best, seats, count = rank, 0, 0
        if rank == best:
            seats, count = seats | 1 << seat, count + 1
    return seats, count
