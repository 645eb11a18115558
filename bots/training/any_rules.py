"""The rules of the games in training: the standard ones most, and every setting now and then."""

from random import random, randrange

from cabo_bots.builtin.expert.standing import HIGHEST_LIMIT
from cabo_bots.sim import flat as f
from training.compiled import Array, compiled

STANDARD, NO_RESET, SECOND_CHANCE, FIRST_EDITION, HOUSE = RULE_KINDS = range(5)
KIND_NAMES = ("standard", "no reset", "second-chance", "first-edition", "house")
OTHER_KINDS = (NO_RESET, SECOND_CHANCE, SECOND_CHANCE, FIRST_EDITION, HOUSE)
"""`second-chance` is drawn twice as often, since its last rounds are least like the standard's."""
RARE_KINDS = (SECOND_CHANCE, FIRST_EDITION, FIRST_EDITION, HOUSE, HOUSE)
"""Another choice of kinds, which favours those that the first one draws least."""


@compiled
def pick_rules(flat: Array, standard_share: float, others: tuple[int, ...]) -> int:
    """Write rules into a cleared round that has its players, and return their kind."""
    kind = STANDARD if random() < standard_share else others[randrange(len(others))]
    later, boxed = kind == SECOND_CHANCE, kind == FIRST_EDITION
    odd = 0.25 * (kind == HOUSE)
    limit = randrange(30, HIGHEST_LIMIT) if random() < odd else 100
    flat[f.LIMIT], flat[f.RESET_TO] = limit, randrange(limit) if random() < odd else limit // 2
    flat[f.RESET_EXACTLY] = differs(not later, odd)
    flat[f.ENDS_AT] = limit + differs(not later, odd)
    flat[f.MISSED_STAY_UP] = differs(later, odd)
    flat[f.BAD_MISS_BY_VALUES] = differs(later, odd)
    for setting in (f.TAKEN_GO_DOWN, f.MISS_DISCARDS, f.RESHUFFLES, f.LOWEST_SCORES_ZERO):
        flat[setting] = differs(boxed, odd)
    flat[f.RESETS_AGAIN] = differs(boxed, odd) * flat[f.RESET_EXACTLY]
    flat[f.CALLER_LOSES_TIES] = differs(False, odd)
    flat[f.CALLER_LOCKED] = differs(False, odd)
    flat[f.ROUNDS_LEFT] = randrange(1, 13) if random() < odd else 0
    flat[f.CALL_PENALTY] = randrange(31) if random() < odd else 5 if boxed else 10
    flat[f.KAMIKAZE_PENALTY] = randrange(101) if random() < odd else 50
    if kind == NO_RESET and random() < 0.3:
        flat[f.RESET_TO] = limit - 1
    elif kind == NO_RESET or random() < odd:
        flat[f.RESETS_AGAIN] = 0
        for seat in range(flat[f.PLAYERS]):
            flat[f.RESET_USED + seat] = 1
    return kind


@compiled
def differs(usual: bool, chance: float) -> int:
    return int(usual != (random() < chance))
