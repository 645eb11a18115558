"""What one move costs against another, in points."""

from functools import cached_property
from math import sqrt
from statistics import fmean

from cabo import View
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.coach.estimates import Estimates
from cabo_bots.coach.plain import is_last_lap
from cabo_bots.coach.playouts import FEW_GUESSES, GUESSES, MOST_GUESSES, Ending
from cabo_bots.sim.conversion import read_move, write_move

AS_GOOD = 0.5
"""In points. The network cannot tell such moves apart."""
SHORTLIST = 4
"""In the last lap it judges so many of the network's best moves, and as many of the playouts'."""
DOUBT = 1.5
"""The network's figure stands if it lies within so many standard errors of the playouts' mean."""
MISREADING = 0.02
"""The chance of winning by which guesses at the hidden cards may misprice a call."""


class Pricing:
    """`expert`'s network prices a move. Playouts correct it where the round's end is near."""

    def __init__(self, view: View, evaluator: MoveEvaluator) -> None:
        self._view, self._evaluator = view, evaluator
        self._worths = {write_move(move): worth for worth, move in evaluator.ranked(view)}
        self._ranked = list(self._worths)
        self.favourite = self._ranked[0]
        """The network's, which is `expert`'s move."""

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self._view, self._evaluator)

    @property
    def uses_playouts(self) -> bool:
        """Whether playouts have a say here. If not, no move beats the network's favourite."""
        may_call = "cabo" in self._view.options
        return is_last_lap(self._view) or (may_call and self.estimates.call_ends_game)

    @cached_property
    def moves(self) -> list[str]:
        """Those worth judging, with the network's favourite first."""
        if not is_last_lap(self._view) or self._ranked == ["cabo"]:
            return self._ranked
        playouts = self.estimates.playouts
        tried = sorted(
            dict.fromkeys([*self._ranked, *self._view.options]),
            key=lambda move: -sum(end.worth for end in playouts.endings(move, FEW_GUESSES)),
        )
        return list(dict.fromkeys(self._ranked[:SHORTLIST] + tried[:SHORTLIST]))

    def best(self, moves: list[str]) -> str:
        best = moves[0]
        for move in moves[1:]:
            best = move if self.cost(move, best) < 0 else best
        return best

    def cost(self, move: str, instead_of: str) -> float:
        """Return the network's figure, moved as little as it takes to agree with playouts."""
        figure = self._worth(instead_of) - self._worth(move)
        if is_last_lap(self._view):
            losses, slack = self._losses_in_last_lap, 0.0
        elif (move == "cabo") != (instead_of == "cabo") and self.estimates.call_ends_game:
            losses, slack = self._losses_with_call, MISREADING / self.estimates.playouts.point
        else:
            return figure
        for count in (FEW_GUESSES, GUESSES, MOST_GUESSES):
            sample = losses(move, instead_of, count)
            mean = fmean(sample)
            doubt = DOUBT * sqrt(fmean((loss - mean) ** 2 for loss in sample) / count)
            cost = min(max(figure, mean - doubt - slack), mean + doubt + slack)
            # A few guesses can miss a rare card, so they are trusted only to confirm the network.
            is_enough = count > FEW_GUESSES or cost * figure > 0
            if is_enough and doubt < max(AS_GOOD, abs(mean) / 2):
                break
        return cost

    def _worth(self, move: str) -> float:
        if move not in self._worths:
            self._worths[move] = self._evaluator.worth(read_move(move))
        return self._worths[move]

    def _losses_in_last_lap(self, move: str, instead_of: str, count: int) -> list[float]:
        pairs = self.estimates.playouts.pairs(move, instead_of, count)
        if all(map(self._differ_in_points_alone, pairs)):
            return [self._lead(other) - self._lead(one) for one, other in pairs]
        return [other.worth - one.worth for one, other in pairs]

    def _losses_with_call(self, move: str, instead_of: str, count: int) -> list[float]:
        if move == "cabo":
            return [-gain for gain in self.estimates.playouts.gains_by_calling(instead_of, count)]
        return self.estimates.playouts.gains_by_calling(move, count)

    def _differ_in_points_alone(self, pair: tuple[Ending, Ending]) -> bool:
        """Return whether my lead over every rival changes alike, and nothing else does."""
        one, other = pair
        changes = {one.scores[rival] - other.scores[rival] for rival in self.estimates.rivals}
        ends_alike = (one.is_won, one.is_lost) == (other.is_won, other.is_lost)
        return ends_alike and one.resets == other.resets and len(changes) == 1

    def _lead(self, end: Ending) -> float:
        known = self.estimates
        return fmean(end.totals[rival] for rival in known.rivals) - end.totals[known.seat]
