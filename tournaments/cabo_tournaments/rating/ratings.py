"""Bradley-Terry ratings on an Elo-like scale, with intervals from resampling whole deals."""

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
    """By bot, on Elo's scale."""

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

    def __init__(self, bots: int) -> None:
        self._counts = np.zeros((bots, bots, 1 + RESAMPLES))
        self._deals = 0

    @property
    def beaten(self) -> Floats:
        """How often each bot beat each other in the real games."""
        return self._counts[:, :, 0]

    def add(self, deal: int, winner: int, loser: int, amount: float = 1.0) -> None:
        """Deals count from 1."""
        weights = _weights(deal)
        self._counts[winner, loser] += weights if amount == 1 else amount * weights
        self._deals = max(self._deals, deal)

    def point_ratings(self) -> Floats:
        return _on_scale(*_fit(self.beaten))

    def ratings(self) -> Ratings:
        strengths, curvature = _fit(self.beaten)
        resampled = [_fit(self._counts[:, :, n], strengths)[0] for n in range(1, RESAMPLES + 1)]
        centring = _centring(curvature)
        # An unbeaten bot is unbeaten in every resample too, so the model's own error is a floor.
        spreads = [np.cov(resampled, rowvar=False), np.linalg.inv(curvature)]
        spreads = [centring @ spread @ centring.T for spread in spreads]
        own = np.maximum(*(np.diag(spread) for spread in spreads))
        paired = np.maximum(*(np.add.outer(np.diag(s), np.diag(s)) - 2 * s for s in spreads))
        quantile = _t_quantile(self._deals - 1 + MODEL_DEALS)
        drops = quantile**2 * own * np.diag(curvature) / 2
        below, above = (_reach(self.beaten, strengths, drops, side) for side in (-1, 1))
        # The higher bot's lower margin meets the lower bot's upper one.
        toward = np.add.outer(below**2, above**2) * paired / np.add.outer(own, own)
        gaps = np.subtract.outer(strengths, strengths)
        is_above = (gaps > 0) & (gaps**2 > toward + 1e-9)
        values = _on_scale(strengths, curvature)
        return Ratings(
            values, values - SCALE * below, values + SCALE * above, is_above | is_above.T
        )


@lru_cache(maxsize=1024)
def _weights(deal: int) -> Floats:
    return np.append(1.0, default_rng(deal).poisson(1.0, RESAMPLES))


def _fit(wins: Floats, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The likeliest log-strengths and the curvature there, by Newton's method."""
    games, won = wins + wins.T, wins.sum(axis=1) + PRIOR_GAMES / 2
    strengths = np.zeros(len(wins)) if start is None else start
    for _ in range(200):
        chance = 1 / (1 + np.exp(-np.subtract.outer(strengths, strengths)))
        against_average = 1 / (1 + np.exp(-strengths))
        slope = won - (games * chance).sum(axis=1) - PRIOR_GAMES * against_average
        variance = games * chance * chance.T
        prior = PRIOR_GAMES * against_average * (1 - against_average)
        curvature = np.diag(variance.sum(axis=1) + prior) - variance
        step = np.linalg.solve(curvature, slope)
        size = np.abs(step).max()
        strengths = strengths + step / max(1.0, size)
        if size < 1e-4:
            break
    return strengths, curvature


def _reach(wins: Floats, strengths: Floats, drops: Floats, side: int) -> Floats:
    """How far each strength can move to one side before its likelihood has dropped by so much.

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


def _centring(curvature: Floats) -> Floats:
    """Takes off the field's mean, in which each bot counts by how well the games pin it down.

    In a plain mean, one bot that loses every game would blur everybody's rating.
    """
    centring: Floats = np.eye(len(curvature)) - np.diag(curvature) / np.trace(curvature)
    return centring


def _on_scale(strengths: Floats, curvature: Floats) -> Floats:
    ratings: Floats = MEAN + SCALE * _centring(curvature) @ strengths
    return ratings


def _t_quantile(freedom: int) -> float:
    """Student's t at 97.5%, by its series in 1 / freedom. Few deals need wider intervals."""
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
