"""A confidence sequence for one bot's share of the wins, which stays valid under repeated looks.

For each share that might be the true one, imaginary gamblers bet on each deal that the real share
is higher, or lower. If that share is the true one the bets are fair, so by Ville's inequality their
mean wealth ever reaches 20 times the stake in at most 5% of matches. A share is ruled out when it
does.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from cabo_tournaments.rating.ratings import Floats

RISK = 0.05
STAKES = np.array([0.02, 0.04, 0.08, 0.16, 0.32, 0.6, 0.9])


class Evidence:
    """What a match's deals so far say of the first bot's share."""

    def __init__(self, scores: Mapping[float, int] | None = None) -> None:
        """Start the test. `scores` counts the deals that are already played, by score."""
        self._scores = Counter(scores)

    def add(self, score: float) -> None:
        """Add one deal: the bot's share of the wins over both seatings."""
        self._scores[score] += 1

    @property
    def deals(self) -> int:
        return self._scores.total()

    @property
    def share(self) -> float:
        return sum(score * count for score, count in self._scores.items()) / self.deals

    @property
    def decided(self) -> bool:
        return bool(self._wealth(np.array([0.5]))[0] >= 1 / RISK)

    def interval(self) -> tuple[float, float]:
        shares = np.arange(1, 1000) / 1000
        possible = shares[self._wealth(shares) < 1 / RISK]
        low, high = (possible[0], possible[-1]) if len(possible) else (self.share, self.share)
        return 0.0 if low <= 0.001 else float(low), 1.0 if high >= 0.999 else float(high)

    def _wealth(self, shares: Floats) -> Floats:
        bets = np.hstack([np.outer(1 / shares, STAKES), np.outer(-1 / (1 - shares), STAKES)])
        growth = np.zeros_like(bets)
        for score, count in self._scores.items():
            growth += count * np.log1p(bets * (score - shares)[:, None])
        wealth: Floats = np.exp(np.minimum(growth, 50)).mean(axis=1)
        return wealth
