"""What one move costs against another, in points."""

import random
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from cabo import Game, View
from cabo.moves import parse
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.coach.estimates import Estimates
from cabo_bots.sim.conversion import read_move, write_move

GUESSES = 24
AS_GOOD = 0.5
"""In points. The network cannot tell such moves apart."""


class Outcome(NamedTuple):
    """The result of a seat's last move of a round, for one guess at the hidden cards."""

    table: object
    """All that still matters: the winners if the round is scored, or else the cards."""
    lead: float = 0
    """Over the others' mean total, if the round is scored."""


class Pricing:
    """`expert`'s network prices a move. Where the engine can say what follows, it is asked too."""

    def __init__(self, view: View, evaluator: MoveEvaluator) -> None:
        self._view, self._evaluator = view, evaluator
        self._worths = {write_move(move): worth for worth, move in evaluator.ranked(view)}
        self.moves = list(self._worths)
        """Those worth judging, with the network's favourite first."""
        self._outcomes: dict[str, list[Outcome]] = {}

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self._view, self._evaluator)

    def best(self, moves: list[str]) -> str:
        best = moves[0]
        for move in moves[1:]:
            best = move if self.cost(move, best) < 0 else best
        return best

    def cost(self, move: str, instead_of: str) -> float:
        cost = self._worth(instead_of) - self._worth(move)
        if not self._is_last_turn or "draw" in (move, instead_of):
            return cost
        pairs = list(zip(self._played_out(move), self._played_out(instead_of)))
        if any(one.table != other.table for one, other in pairs):
            return cost
        return fmean(other.lead - one.lead for one, other in pairs)

    @property
    def _is_last_turn(self) -> bool:
        view = self._view
        return view.caller is not None or (not view.deck_size and view.phase == "drawn")

    @cached_property
    def _guesses(self) -> list[Game]:
        rng = random.Random(0)
        return [
            Game.from_view(self._view, seed, rows=self.estimates.guess_rows(rng))
            for seed in range(GUESSES)
        ]

    def _worth(self, move: str) -> float:
        if move not in self._worths:
            self._worths[move] = self._evaluator.worth(read_move(move))
        return self._worths[move]

    def _played_out(self, move: str) -> list[Outcome]:
        if move not in self._outcomes:
            self._outcomes[move] = [self._outcome(game.copy(), move) for game in self._guesses]
        return self._outcomes[move]

    def _outcome(self, game: Game, move: str) -> Outcome:
        seat, estimates = self.estimates.seat, self.estimates
        game.play(seat, move)
        while parse(move).is_exchange and game.view(seat).phase == "place":
            game.play(seat, "right")
        if len(game.scores) == len(self._view.scores):
            rows, _hand = game.open_cards()
            return Outcome(([sorted(row) for row in rows], game.view(seat).discards[-1:]))
        totals = game.totals
        return Outcome(game.winners, fmean(totals[r] for r in estimates.rivals) - totals[seat])
