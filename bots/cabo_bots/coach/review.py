"""The moves of a finished game that cost a seat points. Bad luck is no mistake."""

from typing import Literal, NamedTuple

from cabo import CaboError, Record, View
from cabo.moves import parse
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach.advice import Advice, advise
from cabo_bots.coach.pricing import Pricing

SLIGHT = 0.75
"""A smaller cost, in points, is within what `expert` itself may misjudge."""

Kind = Literal[
    "calls too early",
    "calls too late",
    "misses the reset",
    "misses a kamikaze",
    "keeps a known pair",
    "gambles on a set",
    "leaves a good discard",
    "takes a poor discard",
    "gives up the wrong card",
    "throws away a useful card",
    "keeps a poor card",
    "wastes a power",
    "uses a power badly",
]


class Mistake(NamedTuple):
    """A move that cost points, and the better one."""

    step: int
    """The moves made in the whole game before this one: its index in `Record.steps()`."""
    round: int
    played: str
    advice: Advice
    cost: float
    """The points lost, as estimated from what the player could know."""
    kind: Kind


def review(record: Record, seat: int) -> list[Mistake]:
    """Review a seat's moves in the order of play, leaving out those that a stand-in made."""
    if seat not in range(len(record.players)):
        raise CaboError(f"The record has seats 0 to {len(record.players) - 1}, not {seat!r}.")
    record.replay()  # Only legal moves can be judged.
    moves = [move for played in record.rounds for move in played.moves]
    lost_at = [each.step for each in record.forfeits if each.seat == seat and each.step is not None]
    del moves[min(lost_at, default=len(moves)) :]
    tracker, mistakes, stood_in = Tracker(), [], set(record.stand_ins)
    for step, (game, (mover, text)) in enumerate(zip(record.steps(), moves)):
        if mover != seat:
            continue
        view, move = game.view(seat), parse(text).text
        position = tracker.follow(view)
        if view.phase not in ("turn", "drawn") or step in stood_in:
            continue
        pricing = Pricing(view, MoveEvaluator(position))
        if move == pricing.favourite and not pricing.uses_playouts:
            continue
        advice = advise(view, pricing)
        if (cost := pricing.cost(move, advice.move)) >= SLIGHT:
            kind = _kind(view, move, advice)
            mistakes.append(Mistake(step, view.round, move, advice, round(cost, 1), kind))
    return mistakes


def _kind(view: View, text: str, advice: Advice) -> Kind:
    played, better, reason = parse(text), parse(advice.move), advice.why.reason
    aside, for_reset = advice.why.aside, ("reset-near", "reset-above", "reset-by-call")
    shown = [view.rows[view.seat or 0][slot] for slot in played.slots]
    kinds: list[tuple[Kind, bool]] = [
        ("calls too early", played.verb == "cabo"),
        ("misses the reset", reason.endswith("reset") or aside in for_reset),
        ("misses a kamikaze", reason.endswith("kamikaze") or aside == "kamikaze-near"),
        ("calls too late", better.verb == "cabo"),
        ("gambles on a set", len(shown) > 1 and (None in shown or len(set(shown)) > 1)),
        ("keeps a known pair", reason == "set"),
        ("leaves a good discard", played.verb == "draw"),
        ("takes a poor discard", better.verb == "draw"),
        ("gives up the wrong card", played.is_exchange and better.is_exchange),
        ("throws away a useful card", better.is_exchange),
        ("wastes a power", better.verb not in ("discard", played.verb)),
        ("keeps a poor card", played.is_exchange),
    ]
    return next((kind for kind, applies in kinds if applies), "uses a power badly")
