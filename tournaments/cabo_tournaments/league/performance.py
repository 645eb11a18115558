"""A version's rating: its performance against the built-ins, each of which counts equally.

Real games do not follow Elo's formula, since luck gives any bot some wins. A rating that was fitted
to whatever opponents a version happened to get would therefore depend on that mix. With one fixed
mix, every copy of a bot has the same true rating whenever it is sent, no two ratings share an
error, and nobody's bot can move another's.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from cabo_tournaments.rating.ratings import SCALE, Floats

RATINGS = np.arange(0.0, 3001.0, 5.0)
"""The range of the scale."""
LEAST_VARIANCE = 0.04
"""For planning games. Without it, a built-in that won the first few would hardly be met again."""


class Score(NamedTuple):
    """One version's games against another, and how many of them it won."""

    games: int = 0
    wins: float = 0.0

    @property
    def share(self) -> float:
        return self.wins / self.games

    @property
    def variance(self) -> float:
        """One game's variance. A win and a loss are added, so that it is never 0."""
        share = (self.wins + 1) / (self.games + 2)
        return share * (1 - share)


class Rating(NamedTuple):
    """A rating on Elo's scale, and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def performance(pins: tuple[int, ...], scores: Sequence[Score]) -> Rating:
    """Find the rating for which Elo's formula predicts the sum of the shares won.

    Until every built-in has been met, the interval allows for any result against the others.
    """
    met = [(pin, score) for pin, score in zip(pins, scores) if score.games]
    total, half_a_game = sum(s.share for _, s in met), 0.5 / sum(s.games for _, s in met)
    margin = 1.96 * sqrt(sum(score.variance / score.games for _, score in met))
    short_of_perfect = min(max(total, half_a_game), len(met) - half_a_game)
    value = float(np.interp(short_of_perfect, _predicted(tuple(pin for pin, _ in met)), RATINGS))
    ends = total - margin, total + margin + len(pins) - len(met)
    low, high = np.interp(ends, _predicted(pins), RATINGS).tolist()
    return Rating(value, min(low, value), max(high, value))


def effective_games(scores: Sequence[Score]) -> float:
    """Count the games that would give as narrow an interval, if they were ideally shared out."""
    if not all(score.games for score in scores):
        return 0
    variances = [max(score.variance, LEAST_VARIANCE) for score in scores]
    return sum(map(sqrt, variances)) ** 2 / sum(v / s.games for v, s in zip(variances, scores))


@lru_cache(maxsize=128)
def _predicted(pins: tuple[int, ...]) -> Floats:
    totals: Floats = (1 / (1 + np.exp(np.subtract.outer(pins, RATINGS) / SCALE))).sum(axis=0)
    return totals
