"""Every bot gets the same deals, seats and company."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from cabo_tournaments.league.config import ANCHORS
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.rating.ratings import Wins


def plan(bots, seats, challenger=None, **more):
    return Schedule.plan(bots, Settings(deals=60, seats=seats, **more), challenger)


@pytest.mark.parametrize(("bots", "seats"), [(2, 2), (7, 2), (5, 3), (6, 5), (20, 4), (50, 5)])
def test_every_bot_has_every_seat_equally_often_on_every_deal(bots, seats):
    schedule = plan(bots, seats)
    taken = Counter(
        (bot, seat, deal)
        for batch in schedule.batches()
        for seat, bot in enumerate(batch.seating)
        for deal in batch.deals
    )
    assert len(taken) == bots * seats * 60 and len(set(taken.values())) == 1
    numbers = [b.first_game + n for b in schedule.batches() for n in range(len(b.deals))]
    assert numbers == list(range(1, schedule.games + 1))


def test_a_selection_of_tables_lets_all_pairs_meet_about_equally():
    tables = plan(20, 4, max_tables=100).tables
    met = Counter(pair for table in tables for pair in combinations(table, 2))
    assert len(set(tables)) == 100 and len(met) == 190
    assert max(met.values()) - min(met.values()) <= 2


def test_a_gauntlet_seats_one_bot_at_every_table():
    assert plan(4, 2, challenger=2).tables == [(2, 0), (2, 1), (2, 3)]


def test_deals_and_bot_seeds_come_from_the_secret_and_differ():
    secret = Secret.new(None)
    assert Secret(secret.digits).deal(1) == secret.deal(1) != secret.deal(2)
    assert secret.deal(1) != Secret.new(None).deal(1) and len(secret.digits) == 64
    assert len({secret.bot_seed(batch, seat) for batch in range(9) for seat in range(5)}) == 45


def longest_chain(tables, bots):
    met = np.eye(bots, dtype=np.float32)
    for table in tables:
        met[np.ix_(table, table)] = 1
    reached, steps = met, 1
    while not reached.all() and steps < 20:
        reached, steps = np.minimum(reached @ met, 1), steps + 1
    return steps


@pytest.mark.parametrize("most", [None, 1])
@pytest.mark.parametrize(("students", "seats"), [(120, 2), (500, 2), (120, 3), (120, 6), (3, 4)])
@pytest.mark.parametrize("built_ins", [2, 5])
def test_every_entrant_meets_every_built_in_and_all_play_equally(students, seats, built_ins, most):
    settings, bots = Settings(seats=seats, max_tables=most), students + built_ins
    tables = Schedule.plan(bots, settings, built_ins=range(students, bots)).tables
    met = {pair for table in tables for pair in combinations(table, 2)}
    assert met >= set(product(range(students), range(students, bots)))
    played = Counter(bot for table in tables for bot in table if bot < students)
    assert len(set(played.values())) == 1 and {len(set(table)) for table in tables} == {seats}
    assert len(set(tables)) == len(tables)


@pytest.mark.parametrize(
    ("bots", "seats", "most", "chain"),
    [(120, 2, None, 3), (120, 2, 1, 8), (500, 2, None, 6), (1200, 2, None, 7), (500, 3, None, 6)],
)
def test_without_built_ins_any_two_entrants_are_still_linked_closely(bots, seats, most, chain):
    assert longest_chain(plan(bots, seats, max_tables=most).tables, bots) <= chain


@pytest.mark.parametrize("built_ins", [0, 5])
def test_errors_do_not_add_up_in_a_big_class(thorough, built_ins):
    """Games follow Elo's formula here, at 100 deals. `--thorough -s` prints the errors."""
    for students in (120, 500, 1200) if thorough else (120, 500):
        rng, bots = np.random.default_rng(students), students + built_ins
        truth = np.array([*rng.normal(1450, 250, students), *list(ANCHORS.values())[:built_ins]])
        wins = Wins(bots, dict(zip(range(students, bots), ANCHORS.values())))
        schedule = Schedule.plan(bots, Settings(), built_ins=range(students, bots))
        for one, other in schedule.tables:
            won = rng.binomial(200, 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400)))
            wins.add(1, one, other, won), wins.add(1, other, one, 200 - won)
        errors = (wins.point_ratings() - truth)[:students]
        error = np.sqrt(np.mean((errors if built_ins else errors - errors.mean()) ** 2))
        print(f"{students} and {built_ins} built-ins: {schedule.games:,} games, error {error:.1f}")
        assert error < 15
