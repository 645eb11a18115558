"""The network's inputs: a position as it looks to the seat that has just moved.

Each function writes into zeroed `out` from `at` on, and returns where it stopped. What the move
is about to show (a drawn, peeked or thrown card) is still HIDDEN here.
"""

from math import sqrt

from cabo_bots.builtin.expert.profiles import KINDS, Floats
from cabo_bots.builtin.expert.reading import ODDS, mean, reset_worth, variance
from cabo_bots.builtin.expert.stories import CALLED, story, waited
from cabo_bots.sim.flat import (
    CALL_PENALTY,
    CALLER,
    CALLER_LOCKED,
    CALLER_LOSES_TIES,
    DECK_SIZE,
    ENDS_AT,
    FACE_UP,
    HAND,
    HIDDEN,
    KAMIKAZE_PENALTY,
    LIMIT,
    LOWEST_SCORES_ZERO,
    MISS_DISCARDS,
    MISSED_STAY_UP,
    NONE,
    PILE,
    PILE_SIZE,
    PLAYERS,
    RESET_EXACTLY,
    RESET_TO,
    RESET_USED,
    RESETS_AGAIN,
    RESHUFFLES,
    ROUNDS_LEFT,
    SEEN_BY_ALL,
    SIZES,
    TAKEN_GO_DOWN,
    TOTALS,
    TURNS,
    VALUE,
    Flat,
    place,
    seen_bit,
)

OWN_WIDTH, RIVAL_WIDTH = 184, 96 + KINDS
FULL_DECK = 43


def width(players: int) -> int:
    return OWN_WIDTH + RIVAL_WIDTH * (players - 1)


def describe(
    flat: Flat, seat: int, unseen: Floats, odds: Floats, beliefs: Floats, out: Floats
) -> None:
    at = describe_round(flat, seat, unseen, out)
    at, total, spread, worst = describe_row(flat, seat, out, at)
    at = describe_own_row(flat, seat, total, worst, unseen, odds, out, at)
    at = describe_landing(flat, seat, total, spread, unseen, out, at)
    describe_waiting(flat, seat, out, describe_rules(flat, out, at))
    for step in range(1, flat[PLAYERS]):
        at = describe_rival(flat, seat, step, total, spread, out, width(step))
        for kind in range(KINDS):
            out[at + kind] = beliefs[(seat + step) % flat[PLAYERS] * KINDS + kind]


def describe_round(flat: Flat, seat: int, unseen: Floats, out: Floats) -> int:
    players, caller = flat[PLAYERS], flat[CALLER]
    drawing, deck_size = flat[HAND] != NONE, flat[DECK_SIZE]
    if flat[RESHUFFLES]:
        deck_size = min(FULL_DECK, deck_size + max(0, flat[PILE_SIZE] - 1))
    out[0] = drawing
    out[1] = caller == seat
    out[2] = caller != seat and caller != NONE
    out[3] = deck_size == 0 or caller == (seat + 1) % players
    out[4] = min(flat[CALL_PENALTY], 30) / 10 - 1
    out[5] = min(flat[KAMIKAZE_PENALTY], 100) / 50 - 1
    out[6] = (players - 2) / 2
    out[7] = deck_size / 20 - 1
    at = blend(out, 8, deck_size / players * 2, 7)
    at = blend(out, at, 2 * sqrt((flat[TURNS] - 1 + drawing) // players), 8)
    if flat[PILE_SIZE] and not drawing:
        out[at + flat[PILE + flat[PILE_SIZE] - 1]] = 1
    at += 15
    for value in range(14):
        out[at + value] = min(2.0, unseen[value] * 7 - 0.5)
    return at + 14


def describe_row(flat: Flat, seat: int, out: Floats, at: int) -> tuple[int, float, float, float]:
    """Write the features of a row. Return its sum, the variance of that, and its worst set."""
    start, size, owner = place(seat, 0), flat[SIZES + seat], seen_bit(seat)
    total = spread = worst = 0.0
    lowest, unaware = 13.0, 0
    for index in range(start, start + size):
        card = flat[index]
        value, worth = card & VALUE, mean(card)
        total += worth
        lowest = min(lowest, worth)
        unaware += not card & owner
        out[at + value] = min(4, out[at + value] + 1)
        if value == HIDDEN:
            spread += variance(card)
        elif card & owner:
            worth *= out[at + value]
        worst = max(worst, worth)
    kamikaze = min(2, out[at + 12]) + out[at + 13]
    out[at + 15] = size == 4 and kamikaze == 4
    out[at + 16] = size == 4 and kamikaze == 3
    out[at + 17] = min(total, 60.0) / 10 - 1.5
    out[at + 18] = min(sqrt(spread), 10.0) / 4
    out[at + 19] = min(worst, 30.0) / 6 - 1
    out[at + 20] = lowest / 4
    at = blend(out, at + 21, size - 1, 6)
    at = blend(out, at, unaware, 4)
    at = blend(out, at, 2 * sqrt(total) - 1, 12)
    room = flat[LIMIT] - flat[TOTALS + seat]
    out[at] = not flat[RESET_USED + seat] and not flat[RESET_EXACTLY]
    out[at + 1] = reset_worth(flat, seat)
    out[at + 2] = min(room, 100) / 50 - 1
    out[at + 3] = chance(total + flat[TOTALS + seat] - flat[ENDS_AT] + 0.5, spread)
    return blend(out, at + 4, sqrt(max(0, room)) * 0.6, 7), total, spread, worst


def describe_own_row(
    flat: Flat,
    seat: int,
    total: float,
    worst: float,
    unseen: Floats,
    odds: Floats,
    out: Floats,
    at: int,
) -> int:
    """Write the features of my sets, what a draw promises, and how my row looks to others."""
    start, mine = place(seat, 0), seen_bit(seat)
    follower = seen_bit((seat + 1) % flat[PLAYERS])
    held, looks, exposed = 0, 0.0, 13
    for index in range(start, start + min(8, flat[SIZES + seat])):
        card = flat[index]
        value, is_shown = card & VALUE, card & SEEN_BY_ALL & ~mine != 0
        looks += mean(card) if card & follower else odds[story(card) * ODDS + 14]
        out[at + 14] += is_shown / 2
        out[at + 15] += (card & FACE_UP != 0) / 2
        if value == HIDDEN:
            out[at + 16] += card & mine != 0
        else:
            out[at + value] += held >> value & 1
            held |= 1 << value
            if is_shown:
                exposed = min(exposed, value)
    promise = matching = 0.0
    for value in range(14):
        promise += unseen[value] * max(0.0, worst - value)
        matching += unseen[value] * (held >> value & 1)
    out[at + 17] = min(promise, 20.0) / 4
    out[at + 18] = matching * 4
    out[at + 19] = looks / 10 - 1.5
    out[at + 20] = max(-2.0, min(2.0, (looks - total) / 8))
    return blend(out, at + 21, exposed / 1.5, 6)


def describe_landing(
    flat: Flat, seat: int, total: float, spread: float, unseen: Floats, out: Floats, at: int
) -> int:
    """Write how near my row is to the sum that takes my total exactly to the limit."""
    gap = flat[LIMIT] - flat[TOTALS + seat] - total
    worth = reset_worth(flat, seat)
    if worth and -26 < gap < 40:
        blend(out, at + 5, (gap + 26) / 6, 12)
        if spread == 0:
            short, landing = int(gap), 0
            out[at] = short == 0
            out[at + 1] = short == flat[CALL_PENALTY]
            for index in range(place(seat, 0), place(seat, flat[SIZES + seat])):
                wanted = short + (flat[index] & VALUE)
                if 0 <= wanted <= 13:
                    landing |= 1 << wanted
            if 0 <= short <= 13:
                landing |= 1 << short
            for value in range(14):
                out[at + 2] += 3 * unseen[value] * (landing >> value & 1)
            out[at + 3] = short < 0
            out[at + 4] = 1
            if -8 <= short <= 15:
                blend(out, at + 17, (short + 8) / 1.5, 17)
        for index in range(at, at + 34):
            out[index] *= worth
    return at + 34


def describe_rules(flat: Flat, out: Floats, at: int) -> int:
    """Write the features of the rules, which are all 0 under the standard ones."""
    out[at] = flat[TAKEN_GO_DOWN]
    out[at + 1] = flat[MISS_DISCARDS]
    out[at + 2] = flat[MISSED_STAY_UP]
    out[at + 3] = flat[RESHUFFLES]
    out[at + 4] = flat[LOWEST_SCORES_ZERO]
    out[at + 5] = flat[RESETS_AGAIN]
    out[at + 6] = flat[CALLER_LOSES_TIES]
    out[at + 7] = flat[CALLER_LOCKED]
    out[at + 8] = flat[CALLER_LOCKED] and flat[CALLER] != NONE
    out[at + 9] = flat[ROUNDS_LEFT] == 1
    out[at + 10] = 2 / (1 + flat[ROUNDS_LEFT]) if flat[ROUNDS_LEFT] else 0
    out[at + 11] = min(1.5, (flat[LIMIT] - flat[RESET_TO]) / 50) - 1
    out[at + 12] = flat[PLAYERS] > 5
    return at + 13


def describe_waiting(flat: Flat, seat: int, out: Floats, at: int) -> int:
    """Write how often the row, as it lies, was not good enough for a call."""
    least = CALLED
    for index in range(place(seat, 0), place(seat, flat[SIZES + seat])):
        least = min(least, waited(flat[index]))
    out[at + least] = 1
    return at + 4


def describe_rival(
    flat: Flat, seat: int, step: int, mine: float, my_spread: float, out: Floats, at: int
) -> int:
    players, caller = flat[PLAYERS], flat[CALLER]
    rival = (seat + step) % players
    at, total, spread, worst = describe_row(flat, rival, out, at)
    moves_again = flat[DECK_SIZE] + flat[RESHUFFLES] > 0 and (
        caller in (NONE, seat) or step < (caller - seat + players) % players
    )
    top = HIDDEN
    if step == 1 and flat[PILE_SIZE] and flat[HAND] == NONE:
        top = flat[PILE + flat[PILE_SIZE] - 1]
    me, owner = seen_bit(seat), seen_bit(rival)
    for index in range(place(rival, 0), place(rival, min(8, flat[SIZES + rival]))):
        card = flat[index]
        if card & VALUE != HIDDEN:
            out[at] += card & VALUE == top
            if not card & owner:
                out[at + 1] += ((card & VALUE) - 6.5) / 6
        elif card & me:
            out[at + 2] = 1
            out[at + 3] = mean(card) / 4 - 1
            out[at + 4] = variance(card) / 10
    offered = 0.0 if top == HIDDEN else max(0.0, worst - top)
    gain = max(offered, worst * worst / (worst + 14)) * moves_again
    lead = flat[TOTALS + rival] - flat[TOTALS + seat]
    out[at + 5] = 1
    out[at + 6] = caller == rival
    out[at + 7] = moves_again
    out[at + 8] = min(offered, 20.0) / 5
    out[at + 9] = chance(total - mine + (-0.5 if caller == rival else 0.5), spread + my_spread)
    out[at + 10] = chance(total - gain - mine + 0.5, spread + my_spread + gain)
    out[at + 11] = max(-2.0, min(2.0, lead / 30))
    out[at + 12] = chance(lead + total - mine, spread + my_spread + 9)
    gap = flat[LIMIT] - flat[TOTALS + rival] - total
    worth = reset_worth(flat, rival)
    out[at + 13] = worth / (1 + gap * gap / (spread + 0.25)) / sqrt(1 + spread / 4)
    out[at + 14] = worth / (1 + gap * gap / 64)
    at = blend(out, at + 15, (total - mine) / 3 + 5, 12)
    at = describe_waiting(flat, rival, out, blend(out, at, lead / 15 + 3, 7))
    # What the round would add to my lead, if it ended on my call after one more turn of theirs.
    after = total - gain
    wins_call = chance(after - mine + 0.5, spread + my_spread + gain)
    swing = after - (1 - wins_call) * (mine + flat[CALL_PENALTY])
    ends = chance(after + flat[TOTALS + rival] - flat[ENDS_AT] + 0.5, spread + gain)
    out[at] = max(-2.0, min(2.0, swing / 10))
    out[at + 1] = ends
    out[at + 2] = ends * chance(lead + swing, spread + 9)
    out[at + 3] = flat[LOWEST_SCORES_ZERO] * wins_call * min(mine, 20.0) / 5
    return at + 4


def blend(out: Floats, at: int, position: float, knots: int) -> int:
    """Write a soft one-hot encoding: a position between two knots lights both."""
    if position <= 0:
        out[at] = 1
    elif position >= knots - 1:
        out[at + knots - 1] = 1
    else:
        below = int(position)
        out[at + below] = 1 - position + below
        out[at + below + 1] = position - below
    return at + knots


def chance(margin: float, spread: float) -> float:
    """Approximate the chance that a margin with this variance is above zero."""
    return 0.5 + 0.5 * margin / sqrt(margin * margin + spread + 0.01)
