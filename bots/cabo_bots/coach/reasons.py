"""Why a move is good, with the figures of its position."""

from collections import Counter
from typing import Literal, NamedTuple

from cabo.moves import Move, parse
from cabo.scoring import KAMIKAZE
from cabo_bots.coach.estimates import Estimates, Figure, total

Reason = Literal[
    "look",
    "place",
    "call",
    "call-anyway",
    "call-reset",
    "call-to-win",
    "draw",
    "draw-unknown",
    "draw-free",
    "draw-reset",
    "set",
    "shorter",
    "lower",
    "unknown",
    "learn",
    "unknown-first",
    "pair",
    "discard",
    "withhold",
    "peek",
    "spy",
    "swap",
    "confuse",
    "reset",
    "toward-reset",
    "kamikaze",
    "toward-kamikaze",
    "long-run",
]
Row = list[int | None]

NEAR_RESET = 13
"""One card can close such a gap."""
CLEARLY_HIGHER = 2


class Why(NamedTuple):
    """A reason, and the facts that its words use. Slots and seats count from 0."""

    reason: Reason
    old: Figure = Figure(0)
    """The card that is given up or looked at; for a draw or a discard, the row's highest."""
    new: Figure = Figure(0)
    slot: int = 0
    """Of `old`; for a pair, of the card that is matched."""
    mine: Figure = Figure(0)
    after: Figure = Figure(0)
    """My row's sum, before the move and after it."""
    highest: int = 0
    """Of my cards that I know."""
    rival: int = 0
    theirs: Figure = Figure(0)
    """The sum of the row that the move names, or else of the lowest other one."""
    wanted: int = 0
    """The sum that would take my total exactly to the limit."""
    chance: float | None = None
    """That a call succeeds, or that a draw is lower than `old`."""


def explain(text: str, known: Estimates) -> Why:
    move, view, seat = parse(text), known.view, known.seat
    cards, row = known.cards(seat), list(view.rows[seat])
    slot = move.slots[0] if move.slots else max(range(len(row)), key=lambda n: cards[n].value)
    rival = move.target[0] if move.target else min(known.rivals, key=lambda r: known.row(r).value)
    new, after = known.new_card(move), known.cards_after(move)
    why = Why(
        "long-run",
        old=cards[slot],
        new=new,
        slot=slot,
        mine=known.row(seat),
        after=total(after),
        highest=max(card or 0 for card in row),
        rival=rival,
        theirs=known.row(rival),
        wanted=view.rules.score_limit - view.totals[seat],
    )
    values: Row = [int(card.value) if card.is_sure else None for card in after]
    if move.verb == "cabo":
        return _for_call(why, values, known)
    if move.verb == "draw":
        return _for_draw(why, known)
    if reason := _big_prize(why, row, values, known):
        return why._replace(reason=reason)
    if move.verb in ("peek", "spy"):
        return why._replace(reason="peek" if move.verb == "peek" else "spy")
    if move.verb == "discard":
        return why._replace(reason="discard" if new.value >= round(why.old.value) else "withhold")
    return _for_new_card(why, move, row, known)


def _for_call(why: Why, row: Row, known: Estimates) -> Why:
    chance = known.chance_of_call()
    lands = why.mine == Figure(why.wanted - known.view.rules.call_penalty)
    if len(row) == _kamikaze_cards(row) == len(KAMIKAZE):
        return why._replace(reason="kamikaze")
    if lands and _can_reset(known):
        return why._replace(reason="call-reset", chance=chance)
    view = known.view
    others = [view.totals[rival] + known.row(rival).value for rival in known.rivals]
    at_worst = view.totals[known.seat] + why.mine.value + view.rules.call_penalty
    if chance < 0.5 and view.rules.ends(round(max(others))) and at_worst < min(others):
        return why._replace(reason="call-to-win", chance=chance)
    return why._replace(reason="call" if chance >= 0.5 else "call-anyway", chance=chance)


def _for_draw(why: Why, known: Estimates) -> Why:
    gap = why.wanted - why.mine.value
    if _can_reset(known) and why.mine.is_sure and 0 <= gap <= NEAR_RESET:
        return why._replace(reason="draw-reset")
    chance = known.chance_to_draw_below(round(why.old.value))
    if chance < 0.1:
        return why._replace(reason="draw-free")
    return why._replace(reason="draw" if why.old.is_sure else "draw-unknown", chance=chance)


def _big_prize(why: Why, row: Row, after: Row, known: Estimates) -> Reason | None:
    """Explain a move by the reset or the kamikaze, for which a row is raised or left high."""
    if len(after) == _kamikaze_cards(after) == len(KAMIKAZE):
        return "kamikaze"
    if why.after == Figure(why.wanted) and _can_reset(known):
        return "reset"
    if why.after.value <= why.mine.value:
        return None
    # Two alike are a pair before they are half a kamikaze.
    is_nearer = _kamikaze_cards(after) > max(_kamikaze_cards(row), 1 + (why.new.value in row))
    if is_nearer and len(after) <= len(KAMIKAZE):
        return "toward-kamikaze"
    gap_before, gap = (abs(why.wanted - each.value) for each in (why.mine, why.after))
    return "toward-reset" if _can_reset(known) and gap < min(gap_before, 2 * NEAR_RESET) else None


def _for_new_card(why: Why, move: Move, row: Row, known: Estimates) -> Why:
    saves = round(why.old.value) > round(why.new.value)
    if len(move.slots) > 1:
        if len({row[slot] for slot in move.slots}) > 1:
            return why
        return why._replace(reason="set" if why.after.value < why.mine.value else "shorter")
    if move.verb == "swap" and saves:
        return why._replace(reason="swap")
    if move.target and _takes_knowledge(move, known):
        return why._replace(reason="confuse")
    passes_over = not why.old.is_sure and why.highest >= why.old.value + CLEARLY_HIGHER
    if saves and passes_over and known.view.caller is None:
        return why._replace(reason="unknown-first")
    if saves:
        return why._replace(reason="lower" if why.old.is_sure else "unknown")
    equals = [n for n, value in enumerate(row) if value == why.new.value and n != why.slot]
    if equals and why.new.is_sure and known.view.caller is None:
        return why._replace(reason="pair", slot=equals[0])
    return why._replace(reason="learn") if why.new.is_sure and not why.old.is_sure else why


def _takes_knowledge(move: Move, known: Estimates) -> bool:
    """Return whether a swap gives the other player an unseen card for one that they knew."""
    (seat, slot), (other, theirs) = move.places(known.seat)
    seen_by = known.view.seen_by
    return other in seen_by[other][theirs] and other not in seen_by[seat][slot]


def _can_reset(known: Estimates) -> bool:
    """Return whether one sum alone resets this seat's total, to a gain."""
    view, rules = known.view, known.view.rules
    is_gain = rules.reset_to < view.totals[known.seat]
    return is_gain and rules.reset_when == "exactly" and not view.reset_used[known.seat]


def _kamikaze_cards(row: Row) -> int:
    return (Counter(row) & Counter[int | None](KAMIKAZE)).total()
