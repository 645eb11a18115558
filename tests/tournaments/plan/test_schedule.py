"""Every bot gets the same deals, seats and company."""

from collections import Counter
from itertools import combinations

import pytest

from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings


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
