"""What a beginner would play, and why another move can be better although it looks wrong."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from cabo.moves import Move, parse
from cabo.scoring import KAMIKAZE
from cabo_bots.coach.estimates import Estimates, Figure, total

Motive = Literal[
    "kamikaze-near",
    "rival-kamikaze",
    "reset-near",
    "reset-kept",
    "rival-reset",
    "rival-set",
    "pair-made",
    "pair-kept",
    "shorter",
    "knowing",
    "feeding",
    "confusing",
]

NOTICED = 0.75
"""A beginner notices a move that saves so much less than another."""
NOTICED_OF_A_DRAW = 2
"""A draw's saving is only an average, and it may bring a power."""
WASTE = 5
"""Only a pair, a reset or a kamikaze is worth throwing away a card that would save so much."""
SURE_CALL = 0.9
NEAR_RESET = 13
"""One card can close such a gap."""
EARLY_RESET = 0.7
"""A reset that saves less than this share of what it can may be worth keeping for later."""


def saving(move: Move, known: Estimates) -> float:
    """Return the points that a move gains at once, as hints round them. A swap raises a row too."""
    before, after = known.cards(known.seat), known.cards_after(move)
    if move.verb == "draw" and not lands(before, known):
        return known.draw_saving(known.seat)
    saved = _added(before, known) - _added(after, known)
    return saved * (1 + 1 / len(known.rivals)) if move.verb == "swap" else saved


def lands(cards: list[Figure], known: Estimates) -> bool:
    """Return whether this row of mine is sure to score just what resets my total."""
    return total(cards) == Figure(wanted(known, known.seat)) and can_reset(known, known.seat)


def _added(cards: list[Figure], known: Estimates) -> int:
    """Return what a row of mine would add to my total."""
    if lands(cards, known):
        return known.view.rules.reset_to - known.view.totals[known.seat]
    return sum(round(card.value) for card in cards)


@lru_cache(maxsize=1)  # Every candidate of a position is compared with it.
def plain_move(known: Estimates) -> Move:
    """Return the move that saves most, or a call that is nearly sure, if no take would reset."""
    moves = [parse(text) for text in known.view.options if text != "cabo"]
    best = max(moves, key=lambda move: saving(move, known))
    resets = best.is_exchange and lands(known.cards_after(best), known)
    if "cabo" in known.view.options and not resets and known.chance_of_call() >= SURE_CALL:
        return parse("cabo")
    return best


def passed_over(move: Move, known: Estimates) -> Move | None:
    """Return the move that a beginner would expect instead, if this one looks wrong."""
    if move.verb == "cabo":
        return None if known.chance_of_call() >= 0.5 else plain_move(known)
    alike = (each for each in map(parse, known.view.options) if each.verb == move.verb)
    for other in (plain_move(known), max(alike, key=lambda each: saving(each, known))):
        noticed = NOTICED_OF_A_DRAW if "draw" in (move.verb, other.verb) else NOTICED
        if other.verb == "cabo" or saving(other, known) - saving(move, known) >= noticed:
            return other
    return None


def motive(move: Move, plain: Move, known: Estimates) -> tuple[Motive, int] | None:
    """Return what the move has that the plain one lacks, and the seat that this concerns."""
    seat, after, otherwise = known.seat, known.cards_after(move), known.cards_after(plain)
    if is_near_kamikaze(after) and not is_near_kamikaze(otherwise) and has_another_turn(known):
        return "kamikaze-near", seat
    for rival in known.rivals:
        if _spoils_kamikaze(move, rival, known) > _spoils_kamikaze(plain, rival, known):
            return "rival-kamikaze", rival
    if found := _reset_motive(move, plain, known):
        return found
    if "cabo" in (move.verb, plain.verb):
        return None
    return _lesser_motive(move, plain, known)


def _reset_motive(move: Move, plain: Move, known: Estimates) -> tuple[Motive, int] | None:
    seat, rules, after = known.seat, known.view.rules, known.cards_after(move)
    passes_it_up = lands(known.cards_after(plain), known)
    if passes_it_up and rules.reset_times == "once":
        given_up = saving(plain, known) - saving(move, known)
        if given_up < EARLY_RESET * (rules.score_limit - rules.reset_to):
            return "reset-kept", seat
    is_settled = total(after).is_sure and move.verb != "draw" and not has_another_turn(known)
    concerned = [] if passes_it_up or is_settled else [seat]
    concerned += [rival for rival in known.rivals if _touches(move, plain, rival, known)]
    for each in concerned:
        row = total(after) if each == seat else known.row(each)
        is_near = can_reset(known, each) and abs(wanted(known, each) - row.value) <= 2 * NEAR_RESET
        if is_near and known.hangs_on_reset(move.text, plain.text, each):
            return "reset-near" if each == seat else "rival-reset", each
    return None


def _touches(move: Move, plain: Move, rival: int, known: Estimates) -> bool:
    """Return whether the choice between two moves can decide that a rival resets."""
    if any(
        each.verb == "swap" and each.target and each.target[0] == rival for each in (move, plain)
    ):
        return True
    if rival == known.view.caller:  # A caller resets only by failing, which my row decides.
        return wanted(known, rival) >= known.view.rules.call_penalty
    return rival == known.follower or "cabo" in (move.verb, plain.verb)


def _lesser_motive(move: Move, plain: Move, known: Estimates) -> tuple[Motive, int] | None:
    """Return a motive that pays in later turns, if it is worth the points that are given up."""
    seat, after, otherwise = known.seat, known.cards_after(move), known.cards_after(plain)
    given_up, follower = saving(plain, known) - saving(move, known), known.follower
    is_waste = move.verb in ("discard", "peek", "spy") and saving(plain, known) >= WASTE - 0.5
    if has_another_turn(known):
        if move.target and _broken_set(move, known) - _broken_set(plain, known) >= max(1, given_up):
            return "rival-set", move.target[0]
        pairs = paired_points(after) - paired_points(otherwise)
        if pairs > 0 and given_up <= pairs + max(3, pairs):
            is_new = paired_points(after) > paired_points(known.cards(seat))
            return "pair-made" if is_new else "pair-kept", seat
        if len(after) < len(otherwise) and given_up <= 10:
            return "shorter", seat
        if _unknown(move, known) < _unknown(plain, known) and given_up <= 7 and not is_waste:
            return "knowing", seat
    offered = _offered(plain, known) - _offered(move, known)
    if follower != known.view.caller and offered >= max(2, given_up) and not is_waste:
        return "feeding", follower
    confuses = move.target and _confuses(move, known) and not _confuses(plain, known)
    if confuses and move.target and given_up <= 4 and has_another_turn(known):
        return "confusing", move.target[0]
    return None


def has_another_turn(known: Estimates) -> bool:
    view = known.view
    has_cards = view.deck_size > 0 or view.rules.empty_deck == "reshuffle"
    return view.caller is None and has_cards


def can_reset(known: Estimates, seat: int) -> bool:
    """Return whether one sum alone resets this seat's total, to a gain."""
    view, rules = known.view, known.view.rules
    is_gain = rules.reset_to < view.totals[seat] + known.row(seat).value
    return is_gain and rules.reset_when == "exactly" and not view.reset_used[seat]


def wanted(known: Estimates, seat: int) -> int:
    """Return the score that would take a seat's total exactly to the limit."""
    return known.view.rules.score_limit - known.view.totals[seat]


def kamikaze_cards(cards: list[Figure]) -> int:
    return (Counter(cards) & Counter(map(Figure, KAMIKAZE))).total()


def is_kamikaze(cards: list[Figure]) -> bool:
    return len(cards) == kamikaze_cards(cards) == len(KAMIKAZE)


def is_near_kamikaze(cards: list[Figure]) -> bool:
    return kamikaze_cards(cards) == len(KAMIKAZE) - 1 and len(cards) <= len(KAMIKAZE)


def paired_points(cards: list[Figure]) -> float:
    """Return the points of the known cards that match an earlier one, and one more for each."""
    counts = Counter(card.value for card in cards if card.is_sure)
    return sum((value + 1) * (count - 1) for value, count in counts.items())


def thrown(move: Move, known: Estimates) -> Figure | None:
    """Return the card that a move leaves on top of the pile, if that is known beforehand."""
    if move.is_exchange:
        return known.card(known.seat, move.slots[0])
    return None if known.view.drawn is None else Figure(known.view.drawn)


def _unknown(move: Move, known: Estimates) -> int:
    return sum(not card.is_sure for card in known.cards_after(move)) - (move.verb == "peek")


def _offered(move: Move, known: Estimates) -> float:
    """Return what the next player gains, over a draw, by taking the card that is thrown away."""
    if (card := thrown(move, known)) is None:
        return 0
    follower = known.follower
    makes_pair = card.is_sure and card in known.cards(follower) and known.view.caller is None
    lowers = known.costliest(follower) - card.value - known.draw_saving(follower)
    return max(0, lowers + (card.value if makes_pair else 0))


def _spoils_kamikaze(move: Move, rival: int, known: Estimates) -> bool:
    theirs = known.cards(rival)
    if move.verb != "swap" or not move.target or move.target[0] != rival:
        return False
    after = theirs.copy()
    after[move.target[1]] = known.card(known.seat, move.slots[0])
    is_threat = is_near_kamikaze(theirs) or is_kamikaze(theirs)
    return is_threat and kamikaze_cards(after) < kamikaze_cards(theirs)


def _broken_set(move: Move, known: Estimates) -> float:
    """Return the value of a card that a swap takes out of a rival's set."""
    if move.verb != "swap" or not move.target:
        return 0
    card = known.card(*move.target)
    return card.value * (card.is_sure and known.cards(move.target[0]).count(card) > 1)


def _confuses(move: Move, known: Estimates) -> bool:
    """Return whether a swap gives the other player an unseen card for one that they knew."""
    if move.verb != "swap":
        return False
    (seat, slot), (other, theirs) = move.places(known.seat)
    seen_by = known.view.seen_by
    return other in seen_by[other][theirs] and other not in seen_by[seat][slot]
