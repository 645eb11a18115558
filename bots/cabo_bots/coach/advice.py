"""The hint for one position."""

from collections.abc import Iterable
from typing import NamedTuple

from cabo import CaboError, View
from cabo.moves import parse
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach import plain
from cabo_bots.coach.pricing import AS_GOOD, Pricing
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

    With `earlier`, the views from which this seat made its moves in the game, the other players and
    their rows are read from how they have played.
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
    return advise(view, Pricing(view, MoveEvaluator(tracker.follow(view))))


def advise(view: View, pricing: Pricing) -> Advice:
    best, why = _best_with_a_reason(pricing)
    for moves in (pricing.moves, view.options):
        others = [move for move in moves if _gist(move, view) != _gist(best, view)]
        # A move that was passed over for want of a reason is not offered as the next best either.
        if others := [move for move in others if pricing.cost(move, best) > -AS_GOOD]:
            cost, next_best = min((pricing.cost(move, best), move) for move in others)
            return Advice(best, why, next_best, max(0.0, cost))
    return Advice(best, why)


def _best_with_a_reason(pricing: Pricing) -> tuple[str, Why]:
    """Pick the best move that has a reason. If it looks wrong, it must be clearly the best."""
    known, unusual = pricing.estimates, None
    expected = plain.plain_move(known).text
    moves = pricing.moves if pricing.moves == ["cabo"] else [*pricing.moves, expected]
    best = pricing.best(moves)
    for move in sorted(moves, key=lambda move: pricing.cost(move, best)):
        if unusual and pricing.cost(move, unusual[0]) >= AS_GOOD:
            break
        if why := explain(move, known):
            if not plain.passed_over(parse(move), known):
                return move, why
            unusual = unusual or (move, why)
    if unusual:
        return unusual
    why = explain(expected, known)
    assert why, "the plain move needs no motive"
    return expected, why


def _gist(text: str, view: View) -> object:
    """Return a key that ignores which of two unknown or equal cards a move names."""
    move = parse(text)
    return move.verb, [view.rows[seat][slot] for seat, slot in move.places(view.seat or 0)]
