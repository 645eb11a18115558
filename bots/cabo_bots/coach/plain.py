"""What a beginner would play, and which moves look wrong beside it."""

from functools import lru_cache

from cabo import View
from cabo.moves import Move, parse
from cabo_bots.coach.estimates import Estimates, Figure, total

NOTICED = 0.75
"""A beginner notices a move that saves so much less than another."""
NOTICED_OF_A_DRAW = 2
"""A draw's saving is only an average, and it may bring a power."""
SURE_CALL = 0.9
LOST_CALL = 0.15


def saving(move: Move, known: Estimates) -> float:
    """Return the points that a move gains at once, as hints round them. A swap raises a row too."""
    before, after = known.cards(known.seat), known.cards_after(move)
    if move.verb == "draw" and not lands(before, known):
        return known.draw_saving(known.seat)
    if move.verb == "cabo" and resets(move, known):
        return _added(before, known) - _added_by_reset(known)
    saved = _added(before, known) - _added(after, known)
    return saved * (1 + 1 / len(known.rivals)) if move.verb == "swap" else saved


def lands(cards: list[Figure], known: Estimates) -> bool:
    """Return whether this row of mine is sure to score just what resets my total."""
    return total(cards) == Figure(wanted(known, known.seat)) and can_reset(known, known.seat)


def lands_with_penalty(cards: list[Figure], known: Estimates) -> bool:
    """Return whether a failed call with this row would score just what resets my total."""
    needed = wanted(known, known.seat) - known.view.rules.call_penalty
    return total(cards) == Figure(needed) and can_reset(known, known.seat)


def resets(move: Move, known: Estimates) -> bool:
    """Return whether a move leads to my reset. A call does so only if it is bound to fail."""
    if move.verb != "cabo":
        return lands(known.cards_after(move), known)
    is_worth_it = lands_with_penalty(known.cards(known.seat), known) and _added_by_reset(known) < 0
    return is_worth_it and known.chance_of_call() <= LOST_CALL


def _added(cards: list[Figure], known: Estimates) -> int:
    """Return what a row of mine would add to my total."""
    if lands(cards, known):
        return _added_by_reset(known)
    return sum(round(card.value) for card in cards)


def _added_by_reset(known: Estimates) -> int:
    return known.view.rules.reset_to - known.view.totals[known.seat]


@lru_cache(maxsize=1)  # Every candidate of a position is compared with it.
def plain_move(known: Estimates) -> Move:
    """Return the move that saves most. A call that wins or resets beats all but another reset."""
    best = plain_without_call(known)
    is_reset = best.is_exchange and resets(best, known)
    return parse("cabo") if not is_reset and is_call_plain(known) else best


def is_call_plain(known: Estimates) -> bool:
    """Return whether I may call now, and that is nearly sure to win or to reset."""
    may_call = "cabo" in known.view.options
    return may_call and (known.chance_of_call() >= SURE_CALL or resets(parse("cabo"), known))


def plain_without_call(known: Estimates) -> Move:
    moves = [parse(text) for text in known.view.options if text != "cabo"]
    return max(moves, key=lambda move: saving(move, known))


def passed_over(move: Move, known: Estimates) -> Move | None:
    """Return the move that a beginner would expect instead, if this one looks wrong."""
    if move.verb == "cabo":
        is_expected = known.chance_of_call() >= 0.5 or move == plain_move(known)
        return None if is_expected else plain_move(known)
    alike = (each for each in map(parse, known.view.options) if each.verb == move.verb)
    for other in (plain_move(known), max(alike, key=lambda each: saving(each, known))):
        noticed = NOTICED_OF_A_DRAW if "draw" in (move.verb, other.verb) else NOTICED
        if other.verb == "cabo" or saving(other, known) - saving(move, known) >= noticed:
            return other
    return None


def has_another_turn(known: Estimates) -> bool:
    view = known.view
    has_cards = view.deck_size > 0 or view.rules.empty_deck == "reshuffle"
    return view.caller is None and has_cards


def is_last_lap(view: View) -> bool:
    """Return whether the round will end before my next turn, if the others draw."""
    runs_out = view.rules.empty_deck != "reshuffle" and view.deck_size < len(view.rows)
    return view.caller is not None or runs_out


def can_reset(known: Estimates, seat: int) -> bool:
    """Return whether one sum alone resets this seat's total, to a gain."""
    view, rules = known.view, known.view.rules
    is_gain = rules.reset_to < view.totals[seat] + known.row(seat).value
    return is_gain and rules.reset_when == "exactly" and not view.reset_used[seat]


def wanted(known: Estimates, seat: int) -> int:
    """Return the score that would take a seat's total exactly to the limit."""
    return known.view.rules.score_limit - known.view.totals[seat]
