from cabo_net import rate_limit
from cabo_net.rate_limit import RateLimiter


def test_a_burst_goes_through_and_then_the_steady_rate():
    limiter = RateLimiter(burst=3, per_second=2)
    assert [limiter.allow(0) for _ in range(4)] == [True, True, True, False]
    assert [limiter.allow(0.5) for _ in range(2)] == [True, False]
    assert sum(limiter.allow(1000) for _ in range(9)) == 3


def test_keys_count_apart_and_a_refusal_costs_nothing():
    limiter = RateLimiter(burst=3, per_second=1)
    assert limiter.allow(0, "ana", 2) and not limiter.allow(0, "ana", 2)
    assert limiter.allow(0, "ana") and limiter.allow(0, "bao", 3)


def test_the_key_that_was_longest_unused_is_forgotten_first(monkeypatch):
    monkeypatch.setattr(rate_limit, "MAX_KEYS", 2)
    limiter = RateLimiter(burst=1, per_second=1)
    for key in ("ana", "bao", "ana", "cam"):
        limiter.allow(0, key)
    assert [limiter.tokens(0, key) for key in ("ana", "bao", "cam")] == [0, 1, 0]
