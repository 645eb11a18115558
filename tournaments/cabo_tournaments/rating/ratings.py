"""Bradley-Terry ratings on an Elo-like scale, with intervals from resampling whole deals."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng  # Not lazily: that import can swallow a Ctrl-C.
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MEAN = 1500
SCALE = 400 / log(10)
RESAMPLES = 300
PRIOR_GAMES = 1.0
"""Each bot also draws this many games with an average one, which keeps its rating finite."""
MODEL_DEALS = 5
"""The model's own error rests on no resample, and is trusted as much as so many deals."""
FARTHEST = 1000 / SCALE


class Ratings(NamedTuple):
    """Each bot's rating, on Elo's scale."""

    values: Floats
    lows: Floats
    highs: Floats
    """The ends of each 95% interval."""
    apart: NDArray[np.bool_]
    """For each two bots, whether the interval of their difference excludes zero."""


class Wins:
    """Who beat whom, in the real games and in every resample at once.

    A resample counts each deal a Poisson number of times that depends on the deal alone. So games
    can be added in any order, and memory does not grow with their number.
    """

    def __init__(self, bots: int, pins: Mapping[int, float] | None = None) -> None:
        """Start with no games. `pins` fixes some ratings. Without any, the mean is 1500."""
        self.beaten: Floats = np.zeros((bots, bots))
        """How often each bot beat each other in the real games."""
        self._resampled = defaultdict[tuple[int, int], NDArray[np.float32]](
            lambda: np.zeros(RESAMPLES, np.float32)
        )
        """The same in each resample, for the pairs that met. In a big field most never do."""
        self._pins, self._deals = dict(pins or {}), 0
        self._free = [bot for bot in range(bots) if bot not in self._pins]

    def add(self, deal: int, winner: int, loser: int, amount: float = 1.0) -> None:
        """Add a game's result. Deals count from 1."""
        weights = _weights(deal)
        self.beaten[winner, loser] += amount
        self._resampled[winner, loser] += weights if amount == 1 else np.float32(amount) * weights
        self._deals = max(self._deals, deal)

    def point_ratings(self) -> Floats:
        strengths, curvature = self._fit()
        return MEAN + SCALE * self._centred(strengths, curvature)

    def ratings(self) -> Ratings:
        strengths, curvature = self._fit()
        own, paired = self._variances(strengths, curvature)
        quantile = _t_quantile(self._deals - 1 + MODEL_DEALS)
        drops = quantile**2 * own * np.diag(curvature) / 2
        below, above = (_reach(self.beaten, strengths, drops, side) * (own > 0) for side in (-1, 1))
        # The higher bot's lower margin meets the lower bot's upper one.
        toward = np.add.outer(below**2, above**2) * paired / (np.add.outer(own, own) + 1e-12)
        gaps = np.subtract.outer(strengths, strengths)
        is_above = (gaps > 0) & (gaps**2 > toward + 1e-9)
        values = MEAN + SCALE * self._centred(strengths, curvature)
        return Ratings(
            values, values - SCALE * below, values + SCALE * above, is_above | is_above.T
        )

    def _fit(self) -> tuple[Floats, Floats]:
        """Find the likeliest log-strengths and the curvature there, by Newton's method."""
        wins, free = self.beaten, self._free
        games, won = wins + wins.T, wins.sum(axis=1) + PRIOR_GAMES / 2
        strengths = np.zeros(len(wins))
        for bot, rating in self._pins.items():
            strengths[bot] = (rating - MEAN) / SCALE
        for _ in range(200):
            chance = 1 / (1 + np.exp(-np.subtract.outer(strengths, strengths)))
            against_average = 1 / (1 + np.exp(-strengths))
            slope = won - (games * chance).sum(axis=1) - PRIOR_GAMES * against_average
            variance = games * chance * chance.T
            prior = PRIOR_GAMES * against_average * (1 - against_average)
            curvature = np.diag(variance.sum(axis=1) + prior) - variance
            step = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
            size = np.abs(step).max(initial=0)
            strengths[free] += step / max(1.0, size)
            if size < 1e-4:
                break
        return strengths, curvature

    def _variances(self, strengths: Floats, curvature: Floats) -> tuple[Floats, Floats]:
        """Return the variance of each strength, and of each difference of two.

        A resample's strengths are one Newton step from the real ones. An unbeaten bot is unbeaten
        in every resample too, so the model's own error is a floor.
        """
        free, inverse = np.ix_(self._free, self._free), np.zeros_like(curvature)
        inverse[free] = np.linalg.inv(curvature[free])
        slopes = np.zeros((len(strengths), RESAMPLES))
        for (winner, loser), counts in self._resampled.items():
            surprise = counts / (1 + np.exp(strengths[winner] - strengths[loser]))
            slopes[winner] += surprise
            slopes[loser] -= surprise
        spreads = [
            self._centred(self._centred(spread, curvature).T, curvature)
            for spread in (np.cov(inverse @ slopes), inverse)
        ]
        own = np.maximum(*(np.diag(spread) for spread in spreads))
        paired = np.maximum(*(np.add.outer(np.diag(s), np.diag(s)) - 2 * s for s in spreads))
        return own, paired

    def _centred(self, by_bot: Floats, curvature: Floats) -> Floats:
        """Take off the field's mean, in which each bot counts by how well the games pin it down.

        In a plain mean, one bot that loses every game would blur everybody's rating.
        """
        mean = np.diag(curvature) / np.trace(curvature) @ by_bot
        return by_bot if self._pins else by_bot - mean


@lru_cache(maxsize=1024)
def _weights(deal: int) -> NDArray[np.float32]:
    return default_rng(deal).poisson(1.0, RESAMPLES).astype(np.float32)


def _reach(wins: Floats, strengths: Floats, drops: Floats, side: int) -> Floats:
    """Find how far each strength can move to one side before its likelihood drops by so much.

    Unlike a margin of error, this knows that a bot which nearly always wins cannot be weak.
    """

    def likelihood(own: Floats) -> Floats:
        gaps = np.subtract.outer(own, strengths)
        lost = (wins * np.logaddexp(0, -gaps) + wins.T * np.logaddexp(0, gaps)).sum(axis=1)
        value: Floats = -lost - PRIOR_GAMES / 2 * (np.logaddexp(0, own) + np.logaddexp(0, -own))
        return value

    floor, reach = likelihood(strengths) - drops, np.zeros(len(strengths))
    for step in FARTHEST / 2 ** np.arange(1, 16):
        reach += step * (likelihood(strengths + side * (reach + step)) > floor)
    return reach


def _t_quantile(freedom: int) -> float:
    """Approximate Student's t at 97.5%, by its series in 1 / freedom. It widens for few deals."""
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
