"""What a seat can work out about the cards that it has not seen."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import exp, prod, sqrt
from statistics import fmean
from typing import NamedTuple

from cabo import DECK, View
from cabo.moves import Move
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.coach.playouts import Playouts
from cabo_bots.sim.conversion import read_move

VALUES = range(14)
CALL_WEIGHTS = (-0.66, 1.15, 0.38, 0.18, 0.12, 0.96, -0.3, 0.26)
"""For `call_signs`. `python -m training.calibrate --fit` fits new ones."""


class Figure(NamedTuple):
    """A card's value or a row's sum."""

    value: float
    is_sure: bool = True


class Match(NamedTuple):
    """A value that a rival may hold once more, among the hidden cards that they know."""

    value: int
    chance: float
    slots: list[int]


def total(cards: list[Figure]) -> Figure:
    return Figure(sum(card.value for card in cards), all(card.is_sure for card in cards))


class Estimates:
    """One position, as the seat to move can read it."""

    def __init__(self, view: View, evaluator: MoveEvaluator) -> None:
        assert view.seat is not None
        self.view, self.seat, self._evaluator = view, view.seat, evaluator
        self.rivals = [seat for seat in range(len(view.rows)) if seat != view.seat]
        self.follower = (view.seat + 1) % len(view.rows)
        self._unseen = Counter(DECK)
        seen = (*view.discards, view.drawn, *(value for row in view.rows for value in row))
        self._unseen.subtract(value for value in seen if value is not None)
        self._likelihoods = {
            (seat, slot): evaluator.likelihoods(seat, slot)
            for seat, row in enumerate(view.rows)
            for slot, value in enumerate(row)
            if value is None
        }
        self._hidden = {at: _shares(self._weights(*at, self._unseen)) for at in self._likelihoods}
        self._matches = {rival: list(self._find_matches(rival)) for rival in self.rivals}
        for rival, matches in self._matches.items():
            for value, chance, slots in matches:
                for slot in slots:
                    shares, part = self._hidden[rival, slot], chance / len(slots)
                    shares[:] = [(1 - part) * s + part * (v == value) for v, s in enumerate(shares)]

    def card(self, seat: int, slot: int) -> Figure:
        if (value := self.view.rows[seat][slot]) is not None:
            return Figure(value)
        return Figure(_mean(self._hidden[seat, slot]), is_sure=False)

    def cards(self, seat: int) -> list[Figure]:
        return [self.card(seat, slot) for slot in range(len(self.view.rows[seat]))]

    def row(self, seat: int) -> Figure:
        return total(self.cards(seat))

    def new_card(self, move: Move) -> Figure:
        """Return the card that the move is about: swapped for, drawn, or else on offer."""
        view = self.view
        if move.verb == "swap" and move.target:
            return self.card(*move.target)
        return Figure(
            view.discards[-1] if view.drawn is None and view.discards else view.drawn or 0
        )

    def cards_after(self, move: Move) -> list[Figure]:
        """Return the cards of my row after the move, in any order."""
        cards = self.cards(self.seat)
        if not move.is_exchange and move.verb != "swap":
            return cards
        is_miss = len({cards[slot] for slot in move.slots}) > 1
        kept = (card for slot, card in enumerate(cards) if is_miss or slot not in move.slots)
        return [*kept, self.new_card(move)]

    @cached_property
    def draw_chances(self) -> list[float]:
        """The chance of drawing each value, leaving out those that others seem to have kept."""
        held = [sum(shares[value] for shares in self._hidden.values()) for value in VALUES]
        return _shares([max(1e-6, self._unseen[v] - held[v]) for v in VALUES])

    def costliest(self, seat: int) -> float:
        """Return the most points that one exchange could take out of a row."""
        cards = self.cards(seat)
        sets = [card.value * (cards.count(card) if card.is_sure else 1) for card in cards]
        return max(sets + [m.value * (1 + m.chance) for m in self._matches.get(seat, [])])

    def draw_saving(self, seat: int) -> float:
        """Return the points that a draw takes out of a row, on average."""
        costliest = self.costliest(seat)
        return sum(chance * max(0, costliest - v) for v, chance in enumerate(self.draw_chances))

    def advantage(self, move: str, instead_of: str) -> float:
        """Return the points by which the network prefers one move to another."""
        return _advantage(self._evaluator, move, instead_of)

    def hangs_on_reset(self, move: str, instead_of: str, seat: int) -> bool:
        """Return whether most of a move's advantage would go if that seat could not reset."""
        advantage = self.advantage(move, instead_of)
        without = _advantage(self._evaluator.without_reset(seat), move, instead_of)
        return advantage - without > max(0.25, advantage / 2)

    def chance_of_call(self) -> float:
        """Estimate the chance that a call now succeeds, after everybody else's last turn."""
        scores = (sum(map(prod, zip(CALL_WEIGHTS, self.call_signs(r)))) for r in self.rivals)
        return prod(1 / (1 + exp(-max(-30, min(30, score)))) for score in scores)

    @cached_property
    def playouts(self) -> Playouts:
        return Playouts(self.view, self._evaluator, self.guess_rows)

    @cached_property
    def call_ends_game(self) -> bool:
        """Whether a call now is likely to end the game."""
        view, rules = self.view, self.view.rules
        highest = max(total + self.row(seat).value for seat, total in enumerate(view.totals))
        may_end = (
            highest + rules.call_penalty >= rules.score_limit or view.round == rules.max_rounds
        )
        return may_end and self.playouts.is_game_likely_over("cabo")

    def call_beats(self, move: str) -> bool:
        return sum(self.playouts.gains_by_calling(move)) > 0

    def call_signs(self, rival: int) -> list[float]:
        """Return the features that bear on whether this rival ends up no lower than the caller."""
        view, theirs = self.view, self.cards(rival)
        mine = self.row(self.seat).value + (0.5 if view.rules.caller_loses_ties else -0.5)
        worst = self.costliest(rival)
        is_next = rival == self.follower
        offered = max(0, worst - view.discards[-1]) if is_next and view.discards else 0
        gain = max(offered, worst * worst / (worst + 14))
        spread = sqrt(self._variance(rival) + self._variance(self.seat) + 1.5 * gain + 0.5)
        margin = (self.row(rival).value - gain - mine) / spread
        # Somebody whose rows were high so far is likely to have a high one again.
        form = fmean([*(scores[rival] - scores[self.seat] for scores in view.scores), 0, 0])
        unread = sum(not card.is_sure for card in theirs) / len(theirs)
        return [
            1,
            margin,
            margin * unread,
            gain / spread,
            max(-15, min(15, form)) / 10 * unread,
            1 / (1 + max(0, mine)),
            float(mine < 0),
            float(len(self.rivals) > 1),
        ]

    def guess_rows(self, rng: random.Random) -> list[list[int | None]]:
        """Sample one way in which the hidden cards may lie."""
        rows, left = [list(row) for row in self.view.rows], self._unseen.copy()
        for seat, matches in self._matches.items():
            for value, chance, slots in matches:
                free = [slot for slot in slots if rows[seat][slot] is None]
                if free and left[value] and rng.random() < chance:
                    rows[seat][rng.choice(free)] = value
                    left[value] -= 1
        for seat, slot in self._hidden:
            if rows[seat][slot] is None:
                rows[seat][slot] = value = rng.choices(VALUES, self._weights(seat, slot, left))[0]
                left[value] -= 1
        return rows

    def _find_matches(self, rival: int) -> Iterator[Match]:
        """A good player seldom keeps a high card, unless it makes a pair."""
        row = self.view.rows[rival]
        theirs = [slot for slot, seen_by in enumerate(self.view.seen_by[rival]) if rival in seen_by]
        hidden = [slot for slot in theirs if row[slot] is None]
        for slot in theirs if hidden else ():
            if (value := row[slot]) is not None and row.count(value) == 1 and self._unseen[value]:
                yield Match(value, self._evaluator.chance_of_match(rival, slot), hidden)

    def _weights(self, seat: int, slot: int, unseen: Counter[int]) -> list[float]:
        return [unseen[v] * odds for v, odds in enumerate(self._likelihoods[seat, slot])]

    def _variance(self, seat: int) -> float:
        return sum(
            sum(share * value * value for value, share in enumerate(shares)) - _mean(shares) ** 2
            for (owner, _slot), shares in self._hidden.items()
            if owner == seat
        )


def _advantage(evaluator: MoveEvaluator, move: str, instead_of: str) -> float:
    return evaluator.worth(read_move(move)) - evaluator.worth(read_move(instead_of))


def _shares(weights: list[float]) -> list[float]:
    whole = sum(weights)
    return [weight / whole for weight in weights]


def _mean(shares: list[float]) -> float:
    return sum(share * value for value, share in enumerate(shares))
