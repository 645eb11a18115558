"""Who plays whom, in which seats and on which deals. It is all fixed before the first game."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count, permutations
from math import ceil, comb
from typing import NamedTuple

import msgspec

from cabo_tournaments.plan.settings import Settings

Lineup = tuple[int, ...]

MAX_PAIRINGS, MAX_BIGGER_TABLES = 2000, 200
SMALLEST_BATCH, LARGEST_BATCH, ENOUGH_BATCHES = 25, 200, 8


class Batch(NamedTuple):
    """One seating of one table over different deals: the work of one process for each bot."""

    number: int
    first_game: int
    seating: Lineup
    deals: range


class Schedule(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who meets whom, from which every batch follows."""

    tables: list[Lineup]
    deals: int
    batch_size: int
    turns: list[int] = []
    """By table, which of the orders round it comes first. By default, that of its own index."""

    @classmethod
    def plan(cls, bots: int, settings: Settings, challenger: int | None = None) -> "Schedule":
        seats = settings.seats
        most = settings.max_tables or (MAX_PAIRINGS if seats == 2 else MAX_BIGGER_TABLES)
        if challenger is None:
            tables = choose_tables(bots, seats, most)
        else:
            field = [bot for bot in range(bots) if bot != challenger]
            rivals = choose_tables(len(field), seats - 1, most)
            tables = [(challenger, *(field[rival] for rival in table)) for table in rivals]
        parts = ceil(ENOUGH_BATCHES / (len(tables) * seats))
        size = min(max(ceil(settings.deals / parts), SMALLEST_BATCH), LARGEST_BATCH)
        return cls(tables, settings.deals, settings.batch or size)

    @property
    def games(self) -> int:
        return sum(map(len, self.tables)) * self.deals

    def batches(self) -> Iterator[Batch]:
        """Early deals first, so that the standings are fair in mid-run too."""
        number, game = 0, 1
        for part, first in enumerate(range(1, self.deals + 1, self.batch_size)):
            deals = range(first, min(first + self.batch_size, self.deals + 1))
            for index, (head, *rest) in zip(self.turns or count(), self.tables):
                # Who follows whom matters at a big table, so the order round it varies too.
                orders = list(permutations(rest))
                order = (head, *orders[(index + part) % len(orders)])
                for turn in range(len(order)):
                    yield Batch(number, game, order[turn:] + order[:turn], deals)
                    number, game = number + 1, game + len(deals)


def choose_tables(bots: int, seats: int, most: int) -> list[Lineup]:
    """Every table, or a selection in which all bots play equally often and meet evenly.

    The selection stands the bots in a ring and turns a few patterns all the way round it. Each
    new pattern is the one that best evens out the distances between the bots that meet.
    """
    if comb(bots, seats) <= max(most, bots):
        return list(combinations(range(bots), seats))
    rng, met = random.Random(0), Counter[int]()
    tables: list[Lineup] = []
    used: set[Lineup] = set()

    def turned(pattern: list[int]) -> list[Lineup]:
        return [tuple(sorted((bot + step) % bots for bot in pattern)) for step in range(bots)]

    def distances(pattern: list[int]) -> Counter[int]:
        return Counter((a - b) % bots for a, b in permutations(pattern, 2))

    def unevenness(pattern: list[int]) -> tuple[bool, int, int]:
        added = distances(pattern)
        growth = sum(times * (times + 2 * met[distance]) for distance, times in added.items())
        # Short distances come first, so that even the smallest selection links every bot.
        return tuple(sorted(pattern)) in used, growth, min(added)

    for _ in range(max(1, most // bots)):
        best = min((rng.sample(range(bots), seats) for _ in range(500)), key=unevenness)
        met += distances(best)
        tables += turned(best)
        used.update(tables[-bots:])
    return tables
