"""What a flat round needs to be a whole game: the true deck, the end of a round, and the totals.

Tests hold this to the engine, as they do the flat round.
"""

from typing import Any

from cabo.rules import MAX_TURNS
from cabo.scoring import KAMIKAZE_SUM
from cabo_bots.builtin.expert import flat as f
from training.compiled import compiled

Array = Any  # Compiled code passes arrays where play passes lists.


@compiled
def make_move(flat: Array, deck: Array, seat: int, move: int) -> None:
    """The deck's top card is its last. What a failed exchange brings goes at the right end."""
    f.play(flat, seat, move)
    while flat[f.HAND] != f.NONE:
        if flat[f.HAND] & f.VALUE == f.HIDDEN:
            flat[f.HAND] = flat[f.HAND] & ~f.VALUE | deck[flat[f.DECK_SIZE]]
        if move == f.DRAW:
            return
        f.lengthen(flat, seat, False)


@compiled
def round_is_over(flat: Array, next_seat: int) -> bool:
    """Between turns."""
    stalled = flat[f.CALLER] == f.NONE and flat[f.TURNS] >= MAX_TURNS
    return bool(next_seat == flat[f.CALLER] or flat[f.DECK_SIZE] == 0 or stalled)


@compiled
def score_round(flat: Array, scores: Array) -> None:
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
    if caller != f.NONE:
        scores[caller] = 0 if scores[caller] == lowest else scores[caller] + flat[f.CALL_PENALTY]


@compiled
def add_scores(flat: Array, scores: Array) -> bool:
    """Add up the totals, with their resets. Returns whether the game is over."""
    over = False
    for seat in range(flat[f.PLAYERS]):
        total = flat[f.TOTALS + seat] + scores[seat]
        lands = total == flat[f.LIMIT] or (total > flat[f.LIMIT] and not flat[f.RESET_EXACTLY])
        if lands and not flat[f.RESET_USED + seat]:
            total, flat[f.RESET_USED + seat] = flat[f.RESET_TO], 1
        flat[f.TOTALS + seat] = total
        over |= total >= flat[f.ENDS_AT]
    return over
