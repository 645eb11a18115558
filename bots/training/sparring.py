"""The field that `expert` trains against: card counters in many styles, and weaker players.

None of them is `hard`, which is held out so that the figures against it mean something.
"""

from math import exp, sqrt
from random import random, randrange

from cabo_bots.builtin import flat_forgetful, playout_policy
from cabo_bots.builtin.expert.profiles import HASTY, RASH, WARY, Floats
from cabo_bots.builtin.expert.reading import mean, variance
from cabo_bots.builtin.forgetful import Habits
from cabo_bots.sim import flat as f
from cabo_bots.sim.game import copy
from training.compiled import compiled

TRAITS = 19
KNOWING, SHRINKING, PAIRING, FEEDING, SPYING, HARMING = range(6)
PATIENCE, NERVE, CALLS_AT, READS, LAST_TURN, SLIPS = range(6, 12)
FORGETS, FADING, OVERLOOKING, BLIND_LAP, WHIMS, CARES, QUICK = range(12, TRAITS)


@compiled
def between(low: float, high: float) -> float:
    return low + (high - low) * random()


@compiled
def pick_style(style: Floats, kind: int) -> None:
    simple = kind in (WARY, HASTY, RASH)
    style[FORGETS] = simple and random() < 0.8
    style[CARES] = kind == WARY
    carelessness = between(0, 0.5) if kind == WARY else between(0.2, 1.3)
    style[FADING] = 0.04 * carelessness * between(0.7, 1.3) * (random() < 0.85)
    style[OVERLOOKING] = 0.35 * carelessness * between(0.3, 1.3)
    is_blind = kind == RASH and random() < 0.8
    style[BLIND_LAP] = (0 if random() < 0.7 else randrange(1, 4)) if is_blind else 1000
    style[WHIMS] = between(0.5, 1.2) if kind == RASH and (not is_blind or random() < 0.3) else 0
    style[QUICK] = not simple and random() < 0.35
    style[KNOWING] = between(0.3, 3) if simple else between(1, 5)
    style[SHRINKING] = between(0, 2.5) if simple else between(1, 5)
    style[PAIRING] = between(0, 0.2) if simple else between(0.4, 1.4)
    style[FEEDING] = 0 if simple else between(0, 0.6)
    style[SPYING] = between(-0.5, 0.5) if simple else between(0.1, 1.5)
    style[HARMING] = between(-0.5, 0.5) if simple else between(0.4, 1.2)
    style[PATIENCE] = between(-0.5, 2)
    style[NERVE] = -1 if kind == HASTY else between(0, 0.4) if simple else between(0.45, 0.8)
    style[CALLS_AT] = between(5, 13) if simple or random() < 0.05 else 30
    style[CALLS_AT] += between(0, 5) * (kind == HASTY)
    style[READS] = between(0, 1) if simple else between(0.7, 1.1)
    style[LAST_TURN] = between(0.5, 4)
    style[SLIPS] = between(0, 0.08) if simple else 0


@compiled
def quick_move(flat: f.Flat, style: Floats) -> int:
    """Return the move of a style that reads no stories, or NONE if `spar` is to choose."""
    if style[QUICK]:
        return playout_policy.choose(flat, playout_policy.TUNED, False)
    may_call = flat[f.PHASE] == f.STARTING and flat[f.CALLER] == f.NONE
    if may_call and flat[f.TURNS] // flat[f.PLAYERS] >= style[BLIND_LAP]:
        return f.CABO
    if random() < style[WHIMS]:
        slot = randrange(flat[f.SIZES + flat[f.MOVER]])
        if flat[f.PHASE] == f.DRAWN:
            return f.DISCARD if random() < 0.4 else f.pack(f.REPLACE, slot, 0)
        if may_call and random() < 0.15:
            return f.CABO
        return f.pack(f.TAKE, slot, 0) if flat[f.PILE_SIZE] and random() < 0.7 else f.DRAW
    if not style[FORGETS]:
        return f.NONE
    fading, overlooking = float(style[FADING]), float(style[OVERLOOKING])
    habits = Habits(fading, 13 * fading, 0.3, overlooking, int(style[CALLS_AT]), style[CARES] > 0)
    return flat_forgetful.choose(flat, habits)


@compiled
def burden(flat: f.Flat, seat: int, style: Floats, future: bool) -> float:
    """Return what a row costs its holder."""
    cost, held = 0.0, 0
    for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
        card = flat[index]
        value = card & f.VALUE
        cost += mean(card) + future * style[SHRINKING]
        if value == f.HIDDEN:
            cost += future * style[KNOWING] * (not card & f.seen_bit(seat))
        elif held >> value & 1:
            cost -= future * style[PAIRING] * (value + style[SHRINKING])
        held |= 1 << value
    return cost


@compiled
def sums(flat: f.Flat, seat: int, reads: float) -> tuple[float, float, float]:
    """Return a row's sum, the variance of that, and its worst card or set."""
    total = spread = worst = 0.0
    start, end = f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])
    for index in range(start, end):
        card, worth = flat[index], mean(flat[index])
        if card & f.VALUE == f.HIDDEN:
            worth = reads * worth + (1 - reads) * 5.5
        total += worth
        spread += variance(card)
        for other in range(start, index):
            if card & f.VALUE != f.HIDDEN and flat[other] & f.VALUE == card & f.VALUE:
                worth += mean(card)
        worst = max(worst, worth)
    return total, spread, worst


@compiled
def wants_to_call(flat: f.Flat, seat: int, style: Floats, promise: float) -> bool:
    mine, my_spread, _ = sums(flat, seat, 1.0)
    lowest = 1.0
    for other in range(flat[f.PLAYERS]):
        if other != seat:
            total, spread, worst = sums(flat, other, style[READS])
            margin = total - style[LAST_TURN] * worst / 7 - mine + 0.5
            lowest /= 1 + exp(-1.7 * margin / sqrt(spread + my_spread + 3))
    needed = style[NERVE] + 0.02 * promise - 0.05 * (flat[f.PLAYERS] - 2)
    return mine == 0 or (mine <= style[CALLS_AT] and lowest > needed)


@compiled
def spar(
    flat: f.Flat,
    seat: int,
    style: Floats,
    unseen: Floats,
    moves: list[int],
    count: int,
    after: f.Flat,
) -> int:
    """Choose among the first `count` moves. `after` is room to try them in."""
    players, future = flat[f.PLAYERS], flat[f.CALLER] == f.NONE
    follower = (seat + 1) % players
    worst = sums(flat, seat, 1.0)[2]
    promise = 0.0
    for value in range(14):
        promise += unseen[value] * max(0.0, worst - value)
    now, best, best_gain = burden(flat, seat, style, future), moves[0], -1e9
    for index in range(count):
        move = moves[index]
        verb, _, rest = f.unpack(move)
        if verb == f.CABO:
            if wants_to_call(flat, seat, style, promise):
                return move
            continue
        gain = promise + future * (style[PATIENCE] + 0.4 * style[KNOWING])
        if verb != f.DRAW:
            copy(flat, after)
            f.play_out(after, seat, move)
            gain = now - burden(after, seat, style, future)
            if after[f.PILE_SIZE] and follower != flat[f.CALLER]:
                top = after[f.PILE + after[f.PILE_SIZE] - 1]
                wanted = sums(after, follower, style[READS])[2] - min(top, 13) - 2
                gain -= style[FEEDING] * max(0.0, wanted) / (players - 1)
            if verb == f.SPY:
                gain += style[SPYING]
            elif verb == f.SWAP:
                harm = mean(after[rest]) - mean(flat[rest])
                gain += style[HARMING] * harm / (players - 1)
        if random() < style[SLIPS]:
            gain += between(-4, 4)
        if gain > best_gain:
            best, best_gain = move, gain
    return best
