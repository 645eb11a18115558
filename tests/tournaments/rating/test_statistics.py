"""Seeded simulations of how often the ratings and the match are wrong. `-s` prints the rates."""

from itertools import permutations

import numpy as np
import pytest

from cabo_tournaments.rating.evidence import Evidence
from cabo_tournaments.rating.ratings import MEAN, SCALE, Wins


def holds(ratings, truth):
    return (ratings.lows <= truth) & (truth <= ratings.highs)


def match(rng, share, deals):
    """Looks after every deal, as `cabo match` does."""
    evidence = Evidence()
    for wins in rng.binomial(2, share, deals):
        evidence.add(wins / 2)
        if evidence.decided:
            break
    return evidence


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_equal_bots_get_a_winner_in_at_most_5_percent_of_matches(thorough):
    rng, (matches, deals) = np.random.default_rng(1), (1000, 2000) if thorough else (200, 300)
    rate = np.mean([match(rng, 0.5, deals).decided for _ in range(matches)])
    print(f"Equal bots got a winner in {rate:.1%} of {matches} matches")
    assert 0 < rate <= 0.05


def test_a_better_bot_is_found_early_and_its_share_is_covered():
    rng = np.random.default_rng(2)
    matches = [match(rng, 0.6, 2000) for _ in range(100)]
    assert all(each.decided and each.share > 0.5 for each in matches)
    assert np.median([each.deals for each in matches]) < 150
    assert sum(low <= 0.6 <= high for low, high in map(Evidence.interval, matches)) >= 95


@pytest.mark.timeout(900)
@pytest.mark.parametrize("shared_luck", [0, 0.7])
def test_the_intervals_cover_the_truth_about_95_percent_of_the_time(thorough, shared_luck):
    """With `shared_luck`, a deal often decides both seatings of a pairing the same way."""
    rng, truth, covered = np.random.default_rng(3), np.array([-0.6, -0.2, 0.2, 0.6]), []
    for _ in range(1000 if thorough else 60):
        wins = Wins(4)
        for deal in range(1, 61):
            luck = rng.random((4, 4))
            for a, b in permutations(range(4), 2):
                low, high = sorted((a, b))
                lot = luck[low, high] if rng.random() < shared_luck else rng.random()
                chance = 1 / (1 + np.exp(truth[high] - truth[low]))
                wins.add(deal, *((low, high) if lot < chance else (high, low)))
        ratings = wins.ratings()
        covered += list(holds(ratings, MEAN + SCALE * truth))
    print(f"The intervals covered the truth {np.mean(covered):.1%} of {len(covered)} times")
    assert 0.92 <= np.mean(covered) <= 0.985


@pytest.mark.parametrize("form", [0, 0.5])
def test_two_deals_give_an_interval_that_is_honest_and_tells_something(thorough, form):
    """`form` is the spread of how well a deal suits a bot, which two deals cannot show."""
    rng, truth, covered, told = np.random.default_rng(4), np.linspace(-2.5, 2.5, 10), [], []
    for _ in range(300 if thorough else 20):
        wins = Wins(10)
        for deal in (1, 2):
            today = truth + rng.normal(0, form, 10)
            for a, b in permutations(range(10), 2):
                wins.add(deal, *((a, b) if rng.logistic() < today[a] - today[b] else (b, a)))
        ratings = wins.ratings()
        covered += list(holds(ratings, MEAN + SCALE * truth))
        told.append(ratings.apart[-1].sum())
    print(
        f"2 deals: {np.mean(covered):.1%} covered; the best is apart from {np.mean(told):.1f} of 9"
    )
    assert np.mean(covered) >= 0.94 and np.mean(told) >= 3


def test_an_unbeaten_bot_has_a_finite_rating_and_a_real_interval():
    wins = Wins(3)
    for deal in range(1, 101):
        for winner, loser in ((0, 1), (0, 2), (1 + deal % 2, 2 - deal % 2)):
            wins.add(deal, winner, loser)
    values, lows, highs, apart = wins.ratings()
    assert 1800 < lows[0] < values[0] - 50 < highs[0] < 4000
    assert apart[0, 1] and not apart[1, 2]


def test_a_hopeless_bot_does_not_blur_the_others():
    wins = Wins(3)
    for deal in range(1, 401):
        for winner, loser in ((deal % 2, 1 - deal % 2), (0, 2), (1, 2)):
            wins.add(deal, winner, loser)
    values, lows, highs, _ = wins.ratings()
    assert values[:2] == pytest.approx([1500, 1500], abs=5) and max(highs[:2] - lows[:2]) < 40


def test_100_points_mean_64_percent():
    wins = Wins(2)
    for deal in range(1, 10_001):
        wins.add(deal, *((0, 1) if deal % 100 < 64 else (1, 0)))
    assert wins.point_ratings() == pytest.approx([1550, 1450], abs=0.2)
