"""Ratings, verdicts and pairing, against known strengths. `--thorough -s` prints the figures."""

from itertools import combinations

import numpy as np
import pytest

from cabo_tournaments.league.matchmaking import Matchmaker, Meeting
from tournaments.league.simulated import Simulated


def enter_anybody(league, name):
    return league.enter(name, league.rng.uniform(500, 2100), floor=league.rng.uniform(0, 0.12))


def with_field(seed, entrants, workers=1):
    league = Simulated(seed, workers)
    for number in range(entrants):
        enter_anybody(league, f"p{number}")
    return league


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_the_intervals_cover_the_truth_in_93_to_97_percent_of_cases(thorough):
    errors, covered, games = [], [], []
    for seed in range(1000 if thorough else 200):
        league = with_field(seed, 5)
        league.rest()
        for version in league.ladder.current:
            rating, truth = league.ladder.rating(version), league.truth(version)
            errors.append(rating.value - truth)
            covered.append(rating.low <= truth <= rating.high)
            games.append(league.ladder.rated_games(version))
    print(
        f"{np.mean(covered):.1%} of {len(covered)} intervals cover. The mean error is "
        f"{np.mean(errors):.1f}, its spread {np.std(errors):.0f}, after {np.mean(games):.0f} games"
    )
    assert len(covered) >= 1000 and 0.93 <= np.mean(covered) <= 0.97 and abs(np.mean(errors)) < 2


def test_copies_are_level_whenever_they_were_sent_and_whoever_else_is_in(thorough):
    level = []
    for seed in range(100 if thorough else 6):
        league = Simulated(seed)
        strength = league.rng.uniform(500, 2000)
        for number in range(9):
            league.enter(f"copy {number}", strength, floor=0.1)
            enter_anybody(league, f"other {number}")
            for _ in range(league.rng.integers(100)):
                league.step()
        league.rest()
        rows = [row for row in league.ladder.rows if row.bot.startswith("copy")]
        level += (other.bot in one.level_with for one, other in combinations(rows, 2))
    print(f"{np.mean(level):.1%} of {len(level)} pairs of copies are level")
    assert np.mean(level) >= 0.95


def verdicts(seed, gain):
    """For each of a class that sends at once: what their page says after every meeting."""
    league = with_field(seed, 10)
    pairs = [
        (league.enter(old.name, league.strength[old.id] + gain, floor=league.floor[old.id]), old)
        for old in league.ladder.current
    ]
    said = {new.id: [] for new, _ in pairs}
    while meeting := league.step():
        for new, old in pairs:
            if (meeting.seeker.id, meeting.opponent.id) == (new.id, old.id):
                said[new.id].append(league.ladder.compare(new, old))
    assert all(league.ladder.compare(new, old) == said[new.id][-1] for new, old in pairs)
    return said.values()


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_at_most_5_percent_of_equal_versions_are_ever_told_apart(thorough):
    pages = [page for seed in range(400 if thorough else 20) for page in verdicts(seed, 0)]
    apart = np.mean([bool({"better", "worse"} & set(page)) for page in pages])
    print(f"{apart:.1%} of {len(pages)} equal versions were told apart at some time")
    assert apart <= 0.05 and all(page[-1] != "too early" for page in pages)


def test_a_version_that_is_100_points_better_is_told_so(thorough):
    pages = [page for seed in range(100 if thorough else 5) for page in verdicts(seed, 100)]
    told = np.mean([page[-1] == "better" for page in pages])
    print(f"{told:.1%} of {len(pages)} better versions were told so")
    assert told >= 0.9 and not any("worse" in page for page in pages)


def test_sending_one_bot_again_until_it_looks_good_gains_nothing_lasting(thorough):
    early, lasting = [], []
    for seed in range(200 if thorough else 20):
        league = Simulated(seed)
        for _ in range(20):
            version = league.enter("lucky", 1500)
            while league.ladder.is_provisional(version):
                league.step()
            if (gain := league.ladder.rating(version).value - league.truth(version)) > 30:
                break
        early.append(gain)
        league.rest()
        lasting.append(league.ladder.rating(version).value - league.truth(version))
    print(f"a lucky copy looks {np.mean(early):.0f} better, and {np.mean(lasting):.0f} in the end")
    assert np.mean(lasting) < np.mean(early) / 2


def test_neither_a_slow_bot_nor_a_flood_of_versions_holds_up_the_others():
    league = with_field(0, 3)
    quick, slow, spent = league.ladder.current, league.enter("slow", 1500, pace=30), 0.0
    while any(league.ladder.is_provisional(each) for each in quick):
        league.enter("flood", 1500, pace=0.5)
        began, meeting = league.now, league.step()
        spent += (league.now - began) * (meeting.seeker.name == "flood")
        assert spent < 70 and league.games_of(slow) <= 4


@pytest.mark.parametrize("head_start", [0, 1, 3, 10])
def test_on_two_workers_a_quick_bot_has_games_within_a_minute_whoever_came_first(head_start):
    league = Simulated(0, workers=2)
    slow = [league.enter(f"slow {number}", 1500, pace=90) for number in range(6)]
    for _ in range(head_start):
        league.step()
    quick, sent = league.enter("quick", 1500), league.now
    while not league.games_of(quick):
        league.step()
    assert league.now - sent < 60
    while not all(map(league.games_of, slow)):
        assert league.step()


def test_after_a_restart_a_new_version_meets_its_resting_classmates():
    league = with_field(2, 4)
    league.rest()
    league.matchmaker, resting = Matchmaker(), league.ladder.current[1:]
    new = league.enter("p0", 1500)
    league.rest()
    assert all(each.id in league.ladder.opponents(new.id) for each in resting)


def test_a_new_version_plays_first_and_then_the_league_idles():
    league = with_field(1, 4)
    while league.step():
        assert league.ladder.games < 20_000
    new = league.enter("p0", league.strength[6] + 400)
    assert league.step().seeker == new
    league.rest()
    assert league.ladder.compare(new, league.ladder.previous(new)) == "better"
    assert all(each.id in league.ladder.opponents(new.id) for each in league.ladder.anchors)


def test_a_version_whose_games_were_nearly_all_with_one_built_in_plays_on():
    """Release 1.1 shared them out so."""
    league = Simulated(0)
    version = league.enter("old", 700)
    for anchor, deals in zip(league.ladder.anchors, (1000, 25, 25, 25, 25)):
        league._toss(Meeting(version, anchor, deals))
    assert league.ladder.is_provisional(version)
    league.rest()
    assert league.ladder.rating(version).margin < 65
