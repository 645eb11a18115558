"""The learner's latest decisions, and what each turned out to be worth."""

from math import exp
from random import random, randrange
from typing import NamedTuple

import numpy as np

from cabo_bots.builtin.expert.network import POINTS
from cabo_bots.sim.flat import MOVER
from training.arena import LEARNER, SPARRING, Arena
from training.compiled import Array, compiled

TRACE = 0.6
"""The lambda of TD(lambda)."""
HEAT = 0.4
"""In points. Between two best moves that lie within three times this, a weighted lot decides."""
WHIM = 0.01
"""The chance of any move at all, so that poor ones keep a true price for the coach."""
CLUMSY_WHIM = 0.2
"""That chance in an eighth of the games against sparring partners. The coach is asked about the
positions that poor play leads to."""


class Memory(NamedTuple):
    """By decision, in a ring. Those of other players leave gaps."""

    made: Array  # The position after the move that was made.
    passed: Array  # After the other of the two best.
    share: Array  # The chance that the lot gave that other move, or 0 if there was no lot.
    previous: Array  # The same seat's decision before it in the round.
    best: Array  # What the network thought of the best move, and of the one that was made.
    chosen: Array
    target: Array  # NaN until the round is over.
    stake: Array  # How much a point mattered to that game. 1 is usual.


def new_memory(size: int, inputs: int) -> Memory:
    made, passed = np.zeros((2, size, inputs), np.float32)
    share, best, chosen, target, stake = np.full((5, size), np.nan, np.float32)
    return Memory(made, passed, share, np.zeros(size, np.int64), best, chosen, target, stake)


@compiled
def choose(
    arena: Arena, values: tuple[Array, Array], memory: Memory, at: int, moves: Array
) -> None:
    """Pick each game's move, and keep the learner's from `at` on."""
    for game in range(len(moves)):
        seat, slot = arena.flats[game, MOVER], at + game
        who, start, end = arena.seated[game, seat], arena.spans[game, 0], arena.spans[game, 1]
        picked = other = start
        best = second = -1e9
        for index in range(start, end):
            if values[who][index] > best:
                second, other = best, picked
                best, picked = values[who][index], index
            elif values[who][index] > second:
                second, other = values[who][index], index
        memory.target[slot], memory.share[slot] = np.nan, 0
        if who == LEARNER:
            gap = (best - second) * POINTS / HEAT
            is_clumsy = game % 8 == 0 and arena.seated[game, 1] == SPARRING
            if random() < (CLUMSY_WHIM if is_clumsy else WHIM):
                picked = randrange(start, end)
            elif gap < 3:
                memory.share[slot] = share = 1 / (1 + exp(gap))
                if random() < share:
                    picked, other = other, picked
                    memory.share[slot] = 1 - share
                keep(arena.inputs[who, other], memory.passed[slot])
            keep(arena.inputs[who, picked], memory.made[slot])
            memory.previous[slot], arena.last[game, seat] = arena.last[game, seat], slot
            memory.best[slot], memory.chosen[slot] = best, values[who][picked]
        moves[game] = arena.moves[who, picked]


@compiled
def keep(position: Array, place: Array) -> None:
    for index in range(len(place)):
        place[index] = position[index]


@compiled
def settle(memory: Memory, ended: Array, rewards: Array, stakes: Array) -> None:
    """Work back through each finished round. An exploring move is not held against earlier ones."""
    for row in range(len(rewards)):
        slot, target = ended[row], rewards[row]
        while slot >= 0:
            memory.target[slot], memory.stake[slot] = target, stakes[row]
            target = memory.best[slot] + TRACE * (target - memory.chosen[slot])
            slot = memory.previous[slot]
