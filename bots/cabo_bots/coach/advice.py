"""The hint for one position."""

from collections.abc import Iterable
from typing import NamedTuple

from cabo import CaboError, View
from cabo.moves import parse
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach.pricing import Pricing
from cabo_bots.coach.reasons import Why, explain


class Advice(NamedTuple):
    """Facts alone. Each client words them in its player's language."""

    move: str
    why: Why
    next_best: str | None = None
    cost: float = 0.0
    """Of the next best move, in points."""


def hint(view: View, earlier: Iterable[View] = ()) -> Advice:
    """Advise a move, with its reason.

    With `earlier`, the views from which this seat made its moves in the round, the other rows are
    read from how they were played.
    """
    if view.seat is None or not view.options:
        raise CaboError("A hint is for the seat whose move it is.")
    if view.phase == "look":
        return Advice(view.options[0], Why("look"))
    if view.phase == "place":
        return Advice("right", Why("place"))
    tracker = Tracker()
    for past in earlier:
        tracker.follow(past)
    return advise(view, Pricing(view, MoveEvaluator(tracker.follow(view), view.seat)))


def advise(view: View, pricing: Pricing) -> Advice:
    best = pricing.best()
    why = explain(best, pricing.estimates)
    for moves in (pricing.moves, view.options):
        if others := [move for move in moves if _gist(move, view) != _gist(best, view)]:
            cost, next_best = min((pricing.cost(move, best), move) for move in others)
            return Advice(best, why, next_best, max(0.0, cost))
    return Advice(best, why)


def _gist(text: str, view: View) -> object:
    """Return a key that ignores which of two unknown or equal cards a move names."""
    move = parse(text)
    return move.verb, [view.rows[seat][slot] for seat, slot in move.places(view.seat or 0)]
