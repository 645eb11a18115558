"""The totals between rounds, as the inputs of a small network that gives the chance of winning."""

from math import tanh
from typing import Any

from cabo_bots.builtin.expert.features import blend
from cabo_bots.builtin.expert.network import POINTS, network_for
from cabo_bots.builtin.expert.profiles import KINDS, Floats
from cabo_bots.builtin.expert.reading import reset_worth
from cabo_bots.sim import flat as f

STANDING_WIDTH = 72 + KINDS
HIGHEST_LIMIT = 130
"""Training meets none above this, so a longer game is described as one of this length."""
POINTS_SHARE = 0.05
"""The part of a round's reward that is its margin in points. The rest is the chance of winning."""


def chances_of_winning(flats: list[f.Flat], seat: int, beliefs: Floats) -> Floats:
    """Return the seat's chance in each of these games, which are between two rounds."""
    standings = [[0.0] * STANDING_WIDTH for _ in flats]
    for flat, out in zip(flats, standings):
        describe_standing(flat, seat, beliefs, out)
    scores = network_for(flats[0][f.PLAYERS], "standing").worth(standings)
    return [(1 + tanh(score / POINTS / 2)) / 2 for score in scores]


def rounds_to_come(flat: f.Flat) -> float:
    highest = 0
    for seat in range(flat[f.PLAYERS]):
        highest = max(highest, flat[f.TOTALS + seat])
    return min(1 + min(flat[f.LIMIT] - highest, HIGHEST_LIMIT) / 10, flat[f.ROUNDS_LEFT] or 1000)


def worth_of_point(chance: Any, rounds: Any) -> Any:
    """Return about what a point adds to the chance of winning, for numbers or for tensors."""
    return 1.6 * (chance * (1 - chance) + 0.03) / (13 * rounds**0.5)


def describe_standing(flat: f.Flat, seat: int, beliefs: Floats, out: Floats) -> None:
    """Write into zeroed `out` my total, the best and worst of the others, and their kinds."""
    players, mine = flat[f.PLAYERS], flat[f.TOTALS + seat]
    best = worst = (seat + 1) % players
    for other in range(players):
        if other != seat:
            out[0] += (flat[f.TOTALS + other] - mine) / (players - 1) / 30
            for kind in range(KINDS):
                out[STANDING_WIDTH - KINDS + kind] += beliefs[other * KINDS + kind] / (players - 1)
            best = other if flat[f.TOTALS + other] < flat[f.TOTALS + best] else best
            worst = other if flat[f.TOTALS + other] > flat[f.TOTALS + worst] else worst
    out[1] = (flat[f.TOTALS + best] - mine) / 20
    out[2] = flat[f.STARTER] == seat
    out[3] = min(flat[f.RESET_TO], HIGHEST_LIMIT) / 50 - 1
    out[2 + min(players, 5)] = 1
    at = 8
    for who in (seat, best, worst):
        room = min(flat[f.LIMIT] - flat[f.TOTALS + who], HIGHEST_LIMIT)
        out[at] = room / 50 - 1
        out[at + 1] = not flat[f.RESET_USED + who] and not flat[f.RESET_EXACTLY]
        out[at + 2] = reset_worth(flat, who)
        at = blend(out, at + 3, 1.4 * max(0, room) ** 0.5, 15)
    ending = 2 / (1 + flat[f.ROUNDS_LEFT]) if flat[f.ROUNDS_LEFT] else 0
    out[at + 2], out[at + 3] = ending, ending * out[1]
    out[at + 4], out[at + 5] = flat[f.RESETS_AGAIN], flat[f.LOWEST_SCORES_ZERO]
    out[at + 6], out[at + 7] = players > 5, min(flat[f.CALL_PENALTY], 30) / 10 - 1
