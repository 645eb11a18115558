"""A rate limit."""

from functools import lru_cache

MAX_ASKERS = 10_000


class Allowance:
    """Lets a burst through, and after that so many a second."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._at = burst, float("-inf")

    def has_room(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        return self._left >= 1

    def spend(self, now: float) -> bool:
        has_room = self.has_room(now)
        self._left -= has_room
        return has_room


class Allowances:
    """An allowance for each asker. Those who have not asked for longest are forgotten first."""

    def __init__(self, burst: float, per_second: float) -> None:
        self.of = lru_cache(MAX_ASKERS)(lambda _asker: Allowance(burst, per_second))
