"""What a flat round needs to be a whole game: the true deck, the end of a round, and the totals."""

from random import randrange

from cabo.rules import MAX_TURNS
from cabo.scoring import KAMIKAZE_SUM
from cabo_bots.sim import flat as f


def copy(source: f.Flat, target: f.Flat) -> None:
    for field in range(f.PILE + source[f.PILE_SIZE]):
        target[field] = source[field]
    for seat in range(source[f.PLAYERS]):
        for field in range(f.place(seat, 0), f.place(seat, source[f.SIZES + seat])):
            target[field] = source[field]


def make_move(flat: f.Flat, deck: list[int], seat: int, move: int) -> None:
    """Apply a move. The deck's top card is its last, and a miss adds cards at the right end."""
    cards_left = flat[f.DECK_SIZE]
    f.play(flat, seat, move)
    while flat[f.HAND] != f.NONE:
        if flat[f.HAND] & f.VALUE == f.HIDDEN:
            flat[f.HAND] = flat[f.HAND] & ~f.VALUE | deck[flat[f.DECK_SIZE]]
        if move == f.DRAW:
            return
        f.lengthen(flat, seat, False)
    if flat[f.DECK_SIZE] > cards_left:
        for index in range(flat[f.DECK_SIZE]):
            deck[index] = flat[f.PILE + 1 + index]
        shuffle(deck, flat[f.DECK_SIZE])


def shuffle(cards: list[int], count: int) -> None:
    for index in range(count - 1, 0, -1):
        other = randrange(index + 1)
        cards[index], cards[other] = cards[other], cards[index]


def round_is_over(flat: f.Flat, next_seat: int) -> bool:
    """Return whether the round has ended. Ask only between turns."""
    stalled = flat[f.CALLER] == f.NONE and flat[f.TURNS] >= MAX_TURNS
    return bool(next_seat == flat[f.CALLER] or flat[f.DECK_SIZE] == 0 or stalled)


def score_round(flat: f.Flat, scores: list[int]) -> None:
    players, caller, lowest = flat[f.PLAYERS], flat[f.CALLER], 999
    for seat in range(players):
        scores[seat] = high = 0
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            scores[seat] += flat[index] & f.VALUE
            high += flat[index] & f.VALUE >= 12
        if scores[seat] == KAMIKAZE_SUM and high == 4 == flat[f.SIZES + seat]:
            for other in range(players):
                scores[other] = 0 if other == seat else flat[f.KAMIKAZE_PENALTY]
            return
        lowest = min(lowest, scores[seat])
    is_beaten = True
    if caller != f.NONE:
        is_beaten = scores[caller] > lowest
        for seat in range(players * flat[f.CALLER_LOSES_TIES]):
            is_beaten = is_beaten or (seat != caller and scores[seat] == lowest)
        scores[caller] = scores[caller] + flat[f.CALL_PENALTY] if is_beaten else 0
    for seat in range(players * flat[f.LOWEST_SCORES_ZERO]):
        if is_beaten and seat != caller and scores[seat] == lowest:
            scores[seat] = 0


def add_scores(flat: f.Flat, scores: list[int]) -> bool:
    """Add up the totals, with their resets. Returns whether the game is over."""
    over = flat[f.ROUNDS_LEFT] == 1
    flat[f.ROUNDS_LEFT] = max(0, flat[f.ROUNDS_LEFT] - 1)
    for seat in range(flat[f.PLAYERS]):
        total = flat[f.TOTALS + seat] + scores[seat]
        lands = total == flat[f.LIMIT] or (total > flat[f.LIMIT] and not flat[f.RESET_EXACTLY])
        if lands and not flat[f.RESET_USED + seat]:
            total, flat[f.RESET_USED + seat] = flat[f.RESET_TO], 1 - flat[f.RESETS_AGAIN]
        flat[f.TOTALS + seat] = total
        over |= total >= flat[f.ENDS_AT]
    return bool(over)
