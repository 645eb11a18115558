"""Hints during a game, and a player's costliest moves after it, both from `expert`."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from cabo import CaboError, Record, View
from cabo.moves import parse
from cabo_bots.builtin.expert.judge import Judge
from cabo_bots.builtin.expert.tracking import Tracker, read_move, write_move

Reason = Literal[
    "look",
    "place",
    "call-lowest",
    "call-now",
    "draw",
    "set",
    "lower",
    "unknown",
    "pair",
    "discard",
    "peek",
    "spy",
    "swap-lower",
    "swap-chance",
    "reset",
    "toward-reset",
    "kamikaze",
    "toward-kamikaze",
    "long-run",
]

SLIGHT = 0.75
"""A smaller cost, in points, is within what `expert` itself may misjudge."""


class Advice(msgspec.Struct, frozen=True):
    move: str
    reason: Reason
    """Each client words it in its player's language."""


class Mistake(msgspec.Struct, frozen=True):
    step: int
    """The moves made in the whole game before this one: its index in `Record.steps()`."""
    round: int
    played: str
    advice: Advice
    cost: float
    """The points lost, as estimated from what the player could know."""


def hint(view: View, earlier: Iterable[View] = ()) -> Advice:
    """What `expert` would do.

    With `earlier`, the views from which this seat made its moves in the round, it also reads the
    other rows from how they were played.
    """
    if view.seat is None or not view.options:
        raise CaboError("A hint is for the seat whose move it is.")
    if view.phase == "look":
        return Advice(view.options[0], "look")
    if view.phase == "place":
        return Advice("right", "place")
    tracker = Tracker()
    for past in earlier:
        tracker.follow(past)
    return _advise(view, Judge(tracker.follow(view), view.seat))


def review(record: Record, seat: int, most: int = 3) -> list[Mistake]:
    """This seat's costliest moves, costliest first. Bad luck is no mistake."""
    if seat not in range(len(record.players)):
        raise CaboError(f"The record has seats 0 to {len(record.players) - 1}, not {seat!r}.")
    record.replay()  # Only legal moves can be judged.
    tracker, mistakes = Tracker(), []
    moves = [move for played in record.rounds for move in played.moves]
    for step, (game, (mover, move)) in enumerate(zip(record.steps(), moves)):
        if mover != seat:
            continue
        view = game.view(seat)
        flat = tracker.follow(view)
        if view.phase in ("turn", "drawn"):
            judge = Judge(flat, seat)
            advice = _advise(view, judge)
            best, played = (judge.worth(read_move(m)) for m in (advice.move, move))
            if best - played >= SLIGHT:
                cost = round(best - played, 1)
                mistakes.append(Mistake(step, view.round, parse(move).text, advice, cost))
    return sorted(mistakes, key=lambda mistake: -mistake.cost)[: max(0, most)]


def _advise(view: View, judge: Judge) -> Advice:
    move = write_move(judge.best(view))
    return Advice(move, _explain(view, move, judge))


def _explain(view: View, move: str, judge: Judge) -> Reason:
    assert view.seat is not None
    made = parse(move)
    verb, slots, (other, theirs) = made.verb, made.slots, made.target or (0, 0)
    if verb in ("draw", "peek", "spy"):
        return "draw" if verb == "draw" else "peek" if verb == "peek" else "spy"
    row = list(view.rows[view.seat])
    after, new = row.copy(), view.discards[-1] if verb == "take" else view.drawn
    if verb == "swap":
        after[slots[0]] = new = view.rows[other][theirs]
    elif len({row[slot] for slot in slots}) > 1:
        after.append(new)
    elif slots:
        after = [card for slot, card in enumerate(row) if slot not in slots] + [new]

    if len(after) == _kamikaze_cards(after) == 4:
        return "kamikaze"
    gap = _gap_to_reset(view, after)
    if verb == "cabo":
        is_lowest = judge.chance_of_lowest() > 0.5
        if gap == view.rules.call_penalty and not is_lowest:
            return "reset"
        return "call-lowest" if is_lowest else "call-now"
    if gap == 0 and view.caller != view.seat:
        return "reset"
    if verb == "discard":
        return "discard"

    old = row[slots[0]]
    if len(after) < len(row):
        return "set"
    if verb == "swap" and judge.mean(other, theirs) < judge.mean(view.seat, slots[0]):
        return "swap-chance" if None in (old, new) else "swap-lower"
    if len(after) == len(row) and new is not None and old is not None and new < old:
        return "lower"
    if _kamikaze_cards(after) > max(2, _kamikaze_cards(row)) and len(after) <= 4:
        return "toward-kamikaze"
    if new is not None and view.caller is None and after.count(new) > max(1, row.count(new)):
        return "pair"
    if new is not None and old is None:
        return "unknown"
    gap_before = _gap_to_reset(view, row)
    if gap is not None and gap_before is not None and abs(gap) < min(abs(gap_before), 14):
        return "toward-reset"
    return "long-run"


def _kamikaze_cards(row: list[int | None]) -> int:
    return min(2, row.count(12)) + row.count(13)


def _gap_to_reset(view: View, row: list[int | None]) -> int | None:
    """What a known row lacks of the one sum that resets the total, if there is such a sum."""
    assert view.seat is not None
    if None in row or view.reset_used[view.seat] or view.rules.reset_when != "exactly":
        return None
    return view.rules.score_limit - view.totals[view.seat] - sum(card or 0 for card in row)
