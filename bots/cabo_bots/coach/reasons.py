"""Why a move is good, with the figures of its position."""

from statistics import fmean
from typing import Literal, NamedTuple

from cabo.moves import Move, parse
from cabo_bots.builtin.patience import is_overdue
from cabo_bots.coach import motives, plain
from cabo_bots.coach.estimates import Estimates, Figure, total

Reason = Literal[
    "look",
    "place",
    "call",
    "call-anyway",
    "call-late",
    "call-reset",
    "call-cheap",
    "call-to-win",
    "call-to-end",
    "draw",
    "draw-unknown",
    "draw-free",
    "draw-reset",
    "set",
    "shorter",
    "lower",
    "unknown",
    "learn",
    "pair",
    "discard",
    "peek",
    "spy",
    "swap",
    "reset",
    "toward-reset",
    "kamikaze",
    "keep-kamikaze",
    "toward-kamikaze",
    "keep",
    "change",
]
"""The last two only say what happens to the row, so they always come with an aside."""
Aside = Literal[
    "can-wait",
    "pair-made",
    "pair-kept",
    "kamikaze-near",
    "reset-near",
    "reset-above",
    "reset-kept",
    "reset-unsafe",
    "reset-by-call",
    "rival-reset",
    "rival-set",
    "rival-kamikaze",
    "feeding",
    "confusing",
    "wins-game",
    "saves-game",
    "call-fails",
    "leader",
]
"""Why the move that a beginner would expect is passed over."""

FAIR_CALL = 0.3
"""A call with a smaller chance needs my reset or the game's end to justify it."""
SURE_WIN = 0.95
"""The chance of winning the game that justifies a call which is likely to fail."""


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
    rival: int = 0
    theirs: Figure = Figure(0)
    """The sum of the row that the move names, or else of the lowest other one."""
    wanted: int = 0
    """The sum that would take my total exactly to the limit."""
    chance: float | None = None
    """That a call succeeds, or that a draw is lower than `old`."""
    aside: Aside | None = None
    kept: Figure = Figure(0)
    """The card that the aside is about; for a rival's reset, the score that they need."""
    other: int = 0
    """The seat that the aside is about."""


def explain(text: str, known: Estimates) -> Why | None:
    """Give a move's reason, or None if the coach can name none that a player would accept."""
    move, cards = parse(text), known.cards(known.seat)
    why, after = _facts(move, known), known.cards_after(move)
    if motives.is_kamikaze(after):
        return why._replace(reason="keep-kamikaze" if move.verb == "draw" else "kamikaze")
    if move.verb == "cabo":
        return _for_call(move, why, known)
    if plain.lands(after, known) and move.verb != "draw":
        return why._replace(reason="reset")
    why = _for_draw(why, known) if move.verb == "draw" else _for_card(move, why, cards, known)
    expected = plain.passed_over(move, known)
    if expected is None and why.reason not in ("keep", "change"):
        return why
    expected = expected or plain.plain_move(known)
    if expected.text == move.text:
        return why
    return _with_motive(move, expected, why, known)


def _facts(move: Move, known: Estimates) -> Why:
    cards = known.cards(known.seat)
    slot = move.slots[0] if move.slots else max(range(len(cards)), key=lambda n: cards[n].value)
    rival = move.target[0] if move.target else min(known.rivals, key=lambda r: known.row(r).value)
    return Why(
        "change" if move.is_exchange or move.verb == "swap" else "keep",
        old=cards[slot],
        new=known.new_card(move),
        slot=slot,
        mine=total(cards),
        after=total(known.cards_after(move)),
        rival=rival,
        theirs=known.row(rival),
        wanted=plain.wanted(known, known.seat),
    )


def _for_call(move: Move, why: Why, known: Estimates) -> Why | None:
    view, chance = known.view, known.chance_of_call()
    why = why._replace(reason="call", chance=chance)
    if plain.lands_with_penalty(known.cards(known.seat), known):
        return why._replace(reason="call-reset")
    if (expected := plain.passed_over(move, known)) is None:
        return why
    if known.call_ends_game:
        if (wins := fmean(end.is_won for end in known.playouts.endings("cabo"))) >= SURE_WIN:
            return why._replace(reason="call-to-win")
        if wins and known.call_beats(expected.text):
            return why._replace(reason="call-to-end")
    is_caught = view.rules.reset_when == "at-least" and not view.reset_used[known.seat]
    at_worst = view.totals[known.seat] + why.mine.value + view.rules.call_penalty
    if is_caught and at_worst >= view.rules.score_limit:
        return why._replace(reason="call-cheap")
    if is_overdue(view):
        return why._replace(reason="call-late")
    can_gain = max(map(known.draw_saving, known.rivals)) >= plain.saving(expected, known)
    is_unbeatable = why.mine == Figure(0) and not view.rules.caller_loses_ties
    if is_unbeatable or (chance >= FAIR_CALL and can_gain):
        return why._replace(reason="call-anyway")
    return None


def _for_draw(why: Why, known: Estimates) -> Why:
    gap = why.wanted - why.mine.value
    if plain.can_reset(known, known.seat) and why.mine.is_sure and 0 <= gap <= motives.NEAR_RESET:
        return why._replace(reason="draw-reset")
    return _for_any_draw(why, known)


def _for_any_draw(why: Why, known: Estimates) -> Why:
    chance = sum(known.draw_chances[: round(why.old.value)])
    if chance < 0.1:
        return why._replace(reason="draw-free")
    return why._replace(reason="draw" if why.old.is_sure else "draw-unknown", chance=chance)


def _for_card(move: Move, why: Why, cards: list[Figure], known: Estimates) -> Why:
    """Say what a move does with a card. What pays only later is no reason in a last turn."""
    saves, has_time = round(why.old.value) > round(why.new.value), plain.has_another_turn(known)
    reason = why.reason
    if move.verb == "discard":
        reason = reason if saves else "discard"
    elif move.verb in ("peek", "spy"):
        reason = ("peek" if move.verb == "peek" else "spy") if has_time else reason
    elif move.verb == "swap":
        reason = "swap" if saves else reason
    elif len(move.slots) > 1:
        if why.old.is_sure and len({cards[slot] for slot in move.slots}) == 1:
            reason = (
                "set" if why.after.value < why.mine.value else "shorter" if has_time else reason
            )
    elif saves:
        reason = "lower" if why.old.is_sure else "unknown"
    elif has_time and not why.old.is_sure:
        reason = "learn"
    return why._replace(reason=reason)


def _with_motive(move: Move, expected: Move, why: Why, known: Estimates) -> Why | None:
    """Add why the expected move is passed over. The motive may be the reason itself."""
    if not (found := motives.motive(move, expected, known)):
        return None
    (motive, other), cards, after = found, known.cards(known.seat), known.cards_after(move)
    # A card that can wait is a known one that this move keeps, and the expected move does not.
    stays = [card for slot, card in enumerate(cards) if card.is_sure and slot not in move.slots]
    kept: Figure | None = max(stays, default=None)
    if expected.slots and cards[expected.slots[0]] in stays:
        kept = cards[expected.slots[0]]
    elif kept and kept.value <= why.old.value:
        kept = None
    waiting = why._replace(aside="can-wait", kept=kept) if kept else why
    match motive:
        case "kamikaze-near" if not motives.is_near_kamikaze(cards):
            return why._replace(reason="toward-kamikaze")
        case "reset-near" if why.reason == "draw-reset":
            return why
        case "reset-unsafe" if why.reason in ("keep", "change"):
            return None  # It speaks against the expected move, and nothing speaks for this one.
        case "reset-kept" | "reset-unsafe" if why.reason == "draw-reset":
            why = _for_any_draw(why, known)
        case "reset-near" if (
            why.reason == "change" and why.mine.value < why.after.value <= why.wanted
        ):
            return why._replace(reason="toward-reset")
        case "pair-made" if move.is_exchange and why.new in cards and why.new != why.old:
            return (why if kept == why.new else waiting)._replace(
                reason="pair", slot=cards.index(why.new)
            )
        case "pair-made" | "pair-kept":
            pairs = (card for card in after if card.is_sure and after.count(card) > 1)
            lost = known.cards_after(expected)
            kept = max(pairs, key=lambda card: (after.count(card) - lost.count(card), card))
        case "shorter":
            return waiting._replace(reason="shorter") if len(move.slots) > 1 else None
        case "knowing":
            if why.reason in ("unknown", "learn", "peek") or (why.reason == "swap" and kept):
                return waiting._replace(reason="learn") if why.reason == "unknown" else waiting
            return None
        case "rival-reset":
            kept = Figure(plain.wanted(known, other))
        case "rival-set":
            kept = why.new
        case "feeding":
            kept = motives.thrown(expected, known)
    return why._replace(aside=motive, kept=kept or Figure(0), other=other)
