"""How a round ends after a move, in guesses at the hidden cards. It needs no numba."""

import random
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from cabo import DECK, View
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.profiles import KINDS, STRONG
from cabo_bots.builtin.expert.standing import (
    POINTS_SHARE,
    chances_of_winning,
    rounds_to_come,
    worth_of_point,
)
from cabo_bots.builtin.playout_policy import play_round
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.conversion import flatten, read_move

FEW_GUESSES, GUESSES, MOST_GUESSES = 32, 128, 512

Scores = tuple[int, ...]
RowGuesser = Callable[[random.Random], list[list[int | None]]]


class Ending(NamedTuple):
    """A scored round."""

    scores: Scores
    totals: list[int]
    resets: list[int]
    """The seats whose totals fell back."""
    is_won: bool
    is_lost: bool
    """Of the game. If it goes on, neither is true."""
    worth: float
    """To the seat that moved, as the reward in points from which `expert`'s network learned."""


class Guess(NamedTuple):
    """One way in which the cards may lie."""

    flat: f.Flat
    steering: int
    """A bit for each seat that aims for its reset."""


class Playouts:
    """Every move meets the same guesses. The quick policy plays on, which suits a short rest."""

    def __init__(self, view: View, evaluator: MoveEvaluator, guess_rows: RowGuesser) -> None:
        self._view, self._evaluator, self._guess_rows = view, evaluator, guess_rows
        self._seat, self._rng = evaluator.position.seat, random.Random(0)
        self._start = flatten(view)
        self._start += [0] * (g.GAME_SIZE - len(self._start))
        [self._chance] = chances_of_winning([self._start], self._seat, evaluator.beliefs)
        self.point: float = worth_of_point(self._chance, rounds_to_come(self._start))
        """The chance of winning that an ending's worth counts as one point."""
        in_the_open = Counter(card for card in (*view.discards, view.drawn) if card is not None)
        self._rows_and_deck = list((Counter(DECK) - in_the_open).elements())
        self._guesses: list[Guess] = []
        self._played: dict[tuple[str, bool], list[Ending]] = {}
        self._scored: dict[Scores, Ending] = {}
        self._after_drawing: dict[int, int] = {}

    def endings(self, move: str, count: int = GUESSES, calls_next: bool = False) -> list[Ending]:
        """Return one for each guess. With `calls_next`, my next turn is a call."""
        self._guesses += [self._guess() for _ in range(len(self._guesses), count)]
        played, packed = self._played.setdefault((move, calls_next), []), read_move(move)
        for guess in self._guesses[len(played) : count]:
            played.append(self._play(guess, packed, calls_next))
        return played[:count]

    def is_game_likely_over(self, move: str) -> bool:
        endings = self.endings(move, FEW_GUESSES)
        return 2 * sum(end.is_won or end.is_lost for end in endings) >= len(endings)

    def pairs(self, move: str, other: str, count: int) -> list[tuple[Ending, Ending]]:
        return list(zip(self.endings(move, count), self.endings(other, count)))

    def gains_by_calling(self, instead_of: str, count: int = GUESSES) -> list[float]:
        """Return what a call gains over another move in each guess.

        The quick policy is no guide to a long rest of a round, so the network prices that move. But
        it is worth at least what a call on the next turn makes of it.
        """
        calls = [end.worth for end in self.endings("cabo", count)]
        others = [self._evaluator.worth(read_move(instead_of))] * count
        if sum(calls) > sum(others):
            later = [end.worth for end in self.endings(instead_of, count, calls_next=True)]
            others = max(others, later, key=sum)
        return [call - other for call, other in zip(calls, others)]

    def _guess(self) -> Guess:
        flat, rng, steering = self._start.copy(), self._rng, 1 << self._seat
        left = self._rows_and_deck.copy()
        for seat, row in enumerate(self._guess_rows(rng)):
            steering |= (rng.random() < self._evaluator.beliefs[seat * KINDS + STRONG]) << seat
            for index, value in enumerate(row, f.place(seat, 0)):
                assert value is not None
                flat[index] = flat[index] & ~f.VALUE | value
                left.remove(value)
        rng.shuffle(left)
        flat[g.DECK : g.DECK + len(left)] = left
        flat[g.SHUFFLES] = rng.randrange(*g.SEEDS)
        return Guess(flat, steering)

    def _play(self, guess: Guess, move: int, calls_next: bool) -> Ending:
        flat = guess.flat.copy()
        if move == f.DRAW:
            g.make_move(flat, self._seat, move)
            if (drawn := flat[f.HAND] & f.VALUE) not in self._after_drawing:
                self._after_drawing[drawn] = self._evaluator.best_after_drawing(drawn)
            move = self._after_drawing[drawn]
        play_round(flat, move, guess.steering, calls_next << self._seat)
        scores = tuple(flat[g.SCORES : g.SCORES + flat[f.PLAYERS]])
        if scores not in self._scored:
            self._scored[scores] = self._ending(flat, scores)
        return self._scored[scores]

    def _ending(self, flat: f.Flat, scores: Scores) -> Ending:
        seat, is_over = self._seat, g.finish_round(flat)
        if is_over:
            winners, count = g.winners(flat)
            chance = (winners >> seat & 1) / count
        else:
            [chance] = chances_of_winning([flat], seat, self._evaluator.beliefs)
        margin = (sum(scores) - scores[seat]) / (len(scores) - 1) - scores[seat]
        worth = POINTS_SHARE * margin + (1 - POINTS_SHARE) * (chance - self._chance) / self.point
        totals, before = flat[f.TOTALS : f.TOTALS + len(scores)], self._view.totals
        resets = [each for each, score in enumerate(scores) if totals[each] < before[each] + score]
        return Ending(scores, totals, resets, is_over and chance > 0, is_over and not chance, worth)
