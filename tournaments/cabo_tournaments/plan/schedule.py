"""Who plays whom, in which seats and on which deals. It is all fixed before the first game."""

from collections.abc import Iterator, Sequence
from itertools import count, permutations
from math import ceil
from typing import NamedTuple

import msgspec

from cabo_tournaments.plan.selection import Lineup, choose_tables
from cabo_tournaments.plan.settings import Settings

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
    def plan(
        cls,
        bots: int,
        settings: Settings,
        challenger: int | None = None,
        built_ins: Sequence[int] = (),
    ) -> "Schedule":
        seats, most = settings.seats, settings.max_tables
        if challenger is None:
            tables = choose_tables(range(bots), seats, most, built_ins)
        else:
            field = [bot for bot in range(bots) if bot != challenger]
            tables = [(challenger, *rivals) for rivals in choose_tables(field, seats - 1, most)]
        parts = ceil(ENOUGH_BATCHES / (len(tables) * seats))
        size = min(max(ceil(settings.deals / parts), SMALLEST_BATCH), LARGEST_BATCH)
        return cls(tables, settings.deals, settings.batch or size)

    @property
    def games(self) -> int:
        return sum(map(len, self.tables)) * self.deals

    def batches(self) -> Iterator[Batch]:
        """List the batches, early deals first, so that the standings are fair in mid-run too."""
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
