"""A token-bucket rate limiter."""

MAX_KEYS = 10_000


class RateLimiter:
    """Lets a burst through for each key, and after that so many requests a second."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._buckets: dict[object, tuple[float, float]] = {}
        """By key, its tokens and the time of that count. The longest unused is forgotten first."""

    def tokens(self, now: float, key: object = None) -> float:
        left, counted_at = self._buckets.get(key, (self._burst, now))
        return min(self._burst, left + (now - counted_at) * self._per_second)

    def allow(self, now: float, key: object = None, cost: int = 1) -> bool:
        """Take the tokens for one request, and return whether there were enough."""
        left = self.tokens(now, key)
        self._buckets.pop(key, None)
        self._buckets[key] = left - cost if left >= cost else left, now
        if len(self._buckets) > MAX_KEYS:
            del self._buckets[next(iter(self._buckets))]
        return left >= cost
