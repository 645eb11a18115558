"""Judging moves by the positions that they lead to."""

import random
from math import prod
from statistics import fmean

from cabo import Bot, Rules, View
from cabo_bots.ladder.expert import table as t
from cabo_bots.ladder.expert.choices import MOST, list_choices
from cabo_bots.ladder.expert.features import chance, describe, width
from cabo_bots.ladder.expert.network import network_for
from cabo_bots.ladder.expert.reading import Floats, count_unseen, mean, read_rows, variance
from cabo_bots.ladder.expert.watching import Watcher, write_move

GUESSES = 32


class Expert(Bot):
    def __init__(self, seed: int) -> None:
        self._watcher = Watcher()

    def act(self, view: View) -> str:
        assert view.seat is not None
        table = self._watcher.follow(view)
        if view.phase not in ("turn", "drawn"):
            return view.options[-1]
        return write_move(Judge(table, view.seat).best())


class Judge:
    """Prices a seat's moves in points, of which the chance of winning the game is a part."""

    def __init__(self, table: t.Table, seat: int) -> None:
        self._table, self._seat = table, seat
        self._network = network_for(table[t.PLAYERS])
        self._unseen = [0.0] * 14
        count_unseen(table, self._unseen)
        read_rows(table, self._unseen, self._network.odds)

    def best(self) -> int:
        moves = [0] * MOST
        del moves[list_choices(self._table, self._seat, moves) :]
        worths = self._network.worth([self._describe(self._after(move)) for move in moves])
        return moves[worths.index(max(worths))]

    def worth(self, move: int, rules: Rules) -> float:
        """Of any legal move, even an exchange that gambles on unseen cards matching."""
        verb, slot, rest = t.unpack(move)
        if verb not in (t.TAKE, t.REPLACE) or not rest:
            return self._network.worth([self._describe(self._after(move))])[0]
        picked = [slot, *(other for other in range(rest.bit_length()) if rest >> other & 1)]
        places = [t.place(self._seat, slot) for slot in picked]
        rng, positions = random.Random(0), []
        for _ in range(GUESSES):
            table = self._table.copy()
            for index in places:
                if table[index] & t.VALUE == t.HIDDEN:
                    guess = rng.choices(range(14), self._unseen)[0]
                    table[index] = table[index] & (t.STORY | t.SEEN_BY_ALL) | guess
            values = [table[index] & t.VALUE for index in places]
            t.play_out(table, self._seat, move)
            if len(set(values)) > 1 and rules.is_bad_miss(values) and table[t.DECK_SIZE]:
                t.lengthen(table, self._seat, at_left=False)
                table[t.DECK_SIZE] -= 1
                read_rows(table, self._unseen, self._network.odds)
            positions.append(self._describe(table))
        return fmean(self._network.worth(positions))

    def mean(self, seat: int, slot: int) -> float:
        return mean(self._table[t.place(seat, slot)])

    def chance_of_lowest(self) -> float:
        """Roughly, as the rows lie now."""
        rows = [
            self._table[t.place(seat, 0) : t.place(seat, self._table[t.SIZES + seat])]
            for seat in range(self._table[t.PLAYERS])
        ]
        mine = rows.pop(self._seat)
        return prod(
            chance(sum(map(mean, row)) - sum(map(mean, mine)) + 0.5, sum(map(variance, row + mine)))
            for row in rows
        )

    def _after(self, move: int) -> t.Table:
        table = self._table.copy()
        t.play_out(table, self._seat, move)
        return table

    def _describe(self, table: t.Table) -> Floats:
        position = [0.0] * width(table[t.PLAYERS])
        describe(table, self._seat, self._unseen, self._network.odds, position)
        return position
