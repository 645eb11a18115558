"""Bradley-Terry strengths for thousands of versions, on the scale that the built-ins pin."""

from collections.abc import Callable, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from cabo_tournaments.rating.ratings import MEAN, PRIOR_GAMES, SCALE, Floats


class Strengths(NamedTuple):
    """By id, in the natural unit: a gap of 1 means odds of e to 1."""

    values: Floats
    variances: Floats

    def rating(self, version: int) -> float:
        return MEAN + SCALE * float(self.values[version])

    def margin(self, *versions: int) -> float:
        """Half of the 95% interval of a rating, or of the difference of two."""
        return 1.96 * SCALE * sqrt(sum(self.variances[each] for each in versions))


def fit(
    size: int, pairs: Floats, anchors: Mapping[int, float], start: Floats | None = None
) -> Strengths:
    """`pairs` has rows as `Pair` does. Most versions never meet, so there is no matrix of them."""
    one, other, (games, wins) = (
        pairs[:, 0].astype(np.intp),
        pairs[:, 1].astype(np.intp),
        pairs.T[2:],
    )
    values, is_free = np.zeros(size), np.ones(size)
    if start is not None:
        values[: len(start)] = start
    for version, rating in anchors.items():
        values[version], is_free[version] = (rating - MEAN) / SCALE, 0

    def summed(for_one: Floats, for_other: Floats) -> Floats:
        return np.add(
            np.bincount(one, for_one, size), np.bincount(other, for_other, size), dtype=float
        )

    for _ in range(100):  # Newton's method.
        chance, against_average = _logistic(values[one] - values[other]), _logistic(values)
        surprise, weights = wins - games * chance, games * chance * (1 - chance)
        slope = is_free * (summed(surprise, -surprise) + PRIOR_GAMES * (0.5 - against_average))
        prior = PRIOR_GAMES * against_average * (1 - against_average)
        diagonal = summed(weights, weights) + prior
        step = _solve(
            lambda x, w=weights, d=diagonal: is_free * (d * x - summed(w * x[other], w * x[one])),  # type: ignore[misc]
            slope,
            diagonal,
        )
        longest = np.abs(step).max()
        values += step / max(1.0, longest)
        if longest < 1e-4:
            break
    variances = is_free / diagonal
    for _ in range(8):  # Games against somebody who is not well known tell less.
        told = (weights / (1 + weights * variances[each]) for each in (other, one))
        variances = is_free / (summed(*told) + prior)
    return Strengths(values, variances)


def _solve(times: Callable[[Floats], Floats], target: Floats, diagonal: Floats) -> Floats:
    """By conjugate gradients."""
    solution, rest = np.zeros(len(target)), target.copy()
    direction = rest / diagonal
    first = size = rest @ direction
    for _ in range(len(target)):
        if size <= 1e-6 * first:
            break
        image = times(direction)
        length = size / (direction @ image)
        solution += length * direction
        rest -= length * image
        last, size = size, rest @ (rest / diagonal)
        direction = rest / diagonal + size / last * direction
    return solution


def _logistic(gaps: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-gaps))
    return chances
