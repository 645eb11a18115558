"""Ratings and pairing, against known strengths. `--thorough -s` prints the figures."""

import numpy as np

from tournaments.league.simulated import Simulated


def with_field(seed, entrants):
    league = Simulated(seed)
    for number in range(entrants):
        league.enter(f"p{number}", league.rng.normal(1450, 250))
    return league


def test_ratings_do_not_drift_while_everybody_improves(thorough):
    errors, covered = [], []
    for seed in range(10 if thorough else 1):
        league = with_field(seed, 12)
        for _ in range(300 if thorough else 60):
            old = league.ladder.current[league.rng.integers(12)]
            league.enter(old.name, min(2100, league.truth[old.id] + league.rng.normal(25, 50)))
            for _ in range(league.rng.integers(12)):
                league.step()
        while league.step():
            pass
        errors += list(league.errors())
        margins = [league.ladder.strengths.margin(each.id) for each in league.ladder.current]
        covered += list(np.abs(league.errors()) <= margins)
    print(f"mean error {np.mean(errors):.1f}, {np.mean(covered):.1%} of {len(covered)} are covered")
    assert abs(np.mean(errors)) < (4 if thorough else 12) and np.mean(covered) >= (
        0.9 if thorough else 0.75
    )


def test_sending_one_bot_again_until_it_looks_good_gains_nothing_lasting(thorough):
    early, lasting = [], []
    for seed in range(40 if thorough else 4):
        league = with_field(seed, 0)
        for _ in range(20):
            version = league.enter("lucky", 1500)
            while version.tally.games < 200:
                league.step()
            if league.errors()[0] > 30:
                break
        early.append(league.errors()[0])
        while league.step():
            pass
        lasting.append(league.errors()[0])
    print(f"a lucky copy looks {np.mean(early):.0f} better, and {np.mean(lasting):.0f} in the end")
    assert np.mean(lasting) < np.mean(early) / 2


def test_neither_a_slow_bot_nor_a_flood_of_versions_holds_up_the_others():
    league = with_field(0, 3)
    league.enter("slow", 1500, pace=30)
    quick, spent = league.ladder.current[:3], 0.0
    while any(league.ladder.is_provisional(each) for each in quick):
        league.enter("flood", 1500, pace=0.5)
        began, meeting = league.now, league.step()
        spent += (league.now - began) * (meeting.seeker.name == "flood")
        assert spent < 70 and league.versions[9].tally.games <= 4


def test_a_new_version_plays_first_and_then_the_league_idles():
    league = with_field(1, 4)
    while league.step():
        assert league.games < 20_000
    new = league.enter("p0", 1900)
    assert league.step().seeker == new
    while league.step():
        pass
    assert league.ladder.compare(new, league.ladder.previous(new)) == "better"
    assert all(each.id in league.ladder.opponents(new) for each in league.ladder.anchors)
