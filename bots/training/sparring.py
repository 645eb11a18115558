"""The field that `expert` trains against: card counters in many styles, from rash to careful.

None of them is `hard`, which is held out so that the figures against it mean something.
"""

from math import exp, sqrt
from random import random

from cabo_bots.ladder.expert import table as t
from cabo_bots.ladder.expert.reading import Floats, mean, variance
from training.compiled import compiled

TRAITS = 12
KNOWING, SHRINKING, PAIRING, FEEDING, SPYING, HARMING = range(6)
PATIENCE, NERVE, CALLS_AT, READS, LAST_TURN, SLIPS = range(6, TRAITS)


@compiled
def between(low: float, high: float) -> float:
    return low + (high - low) * random()


@compiled
def pick_style(style: Floats) -> None:
    simple = random() < 0.2
    style[KNOWING] = between(0.3, 3)
    style[SHRINKING] = between(0, 2.5)
    style[PAIRING] = between(0, 0.2) if simple else between(0.2, 0.7)
    style[FEEDING] = 0 if simple else between(0, 0.6)
    style[SPYING] = between(-0.5, 0.5) if simple else between(0.1, 1.5)
    style[HARMING] = between(-0.5, 0.5) if simple else between(0.4, 1.2)
    style[PATIENCE] = between(-0.5, 2)
    style[NERVE] = between(0, 0.4) if simple else between(0.45, 0.88)
    style[CALLS_AT] = between(4, 13) if simple or random() < 0.2 else 30
    style[READS] = between(0, 1) if simple else between(0.7, 1.1)
    style[LAST_TURN] = between(0.5, 4)
    style[SLIPS] = between(0, 0.08) if simple else 0


@compiled
def burden(table: t.Table, seat: int, style: Floats, future: bool) -> float:
    """What a row costs its holder."""
    cost, held = 0.0, 0
    for index in range(t.place(seat, 0), t.place(seat, table[t.SIZES + seat])):
        card = table[index]
        value = card & t.VALUE
        cost += mean(card) + future * style[SHRINKING]
        if value == t.HIDDEN:
            cost += future * style[KNOWING] * (not card & t.eyes(seat))
        elif held >> value & 1:
            cost -= future * style[PAIRING] * (value + style[SHRINKING])
        held |= 1 << value
    return cost


@compiled
def sums(table: t.Table, seat: int, reads: float) -> tuple[float, float, float]:
    """A row's sum, the variance of that, and its worst card or set."""
    total = spread = worst = 0.0
    start, end = t.place(seat, 0), t.place(seat, table[t.SIZES + seat])
    for index in range(start, end):
        card, worth = table[index], mean(table[index])
        if card & t.VALUE == t.HIDDEN:
            worth = reads * worth + (1 - reads) * 5.5
        total += worth
        spread += variance(card)
        for other in range(start, index):
            if card & t.VALUE != t.HIDDEN and table[other] & t.VALUE == card & t.VALUE:
                worth += mean(card)
        worst = max(worst, worth)
    return total, spread, worst


@compiled
def wants_to_call(table: t.Table, seat: int, style: Floats, promise: float) -> bool:
    mine, my_spread, _ = sums(table, seat, 1.0)
    lowest = 1.0
    for other in range(table[t.PLAYERS]):
        if other != seat:
            total, spread, worst = sums(table, other, style[READS])
            margin = total - style[LAST_TURN] * worst / 7 - mine + 0.5
            lowest /= 1 + exp(-1.7 * margin / sqrt(spread + my_spread + 3))
    needed = style[NERVE] + 0.02 * promise - 0.05 * (table[t.PLAYERS] - 2)
    return mine == 0 or (mine <= style[CALLS_AT] and lowest > needed)


@compiled
def spar(
    table: t.Table,
    seat: int,
    style: Floats,
    unseen: Floats,
    moves: list[int],
    count: int,
    after: t.Table,
) -> int:
    """Choose among the first `count` moves. `after` is room to try them in."""
    players, future = table[t.PLAYERS], table[t.CALLER] == t.NONE
    follower = (seat + 1) % players
    worst = sums(table, seat, 1.0)[2]
    promise = 0.0
    for value in range(14):
        promise += unseen[value] * max(0.0, worst - value)
    now, best, best_gain = burden(table, seat, style, future), moves[0], -1e9
    for index in range(count):
        move = moves[index]
        verb, _, rest = t.unpack(move)
        if verb == t.CABO:
            if wants_to_call(table, seat, style, promise):
                return move
            continue
        gain = promise + future * (style[PATIENCE] + 0.4 * style[KNOWING])
        if verb != t.DRAW:
            for field in range(t.place(players, 0)):
                after[field] = table[field]
            t.play_out(after, seat, move)
            gain = now - burden(after, seat, style, future)
            if after[t.PILE_SIZE] and follower != table[t.CALLER]:
                top = after[t.PILE + after[t.PILE_SIZE] - 1]
                wanted = sums(after, follower, style[READS])[2] - min(top, 13) - 2
                gain -= style[FEEDING] * max(0.0, wanted) / (players - 1)
            if verb == t.SPY:
                gain += style[SPYING]
            elif verb == t.SWAP:
                harm = mean(after[rest]) - mean(table[rest])
                gain += style[HARMING] * harm / (players - 1)
        if random() < style[SLIPS]:
            gain += between(-4, 4)
        if gain > best_gain:
            best, best_gain = move, gain
    return best
