"""Why a move can be better than the plain one, although it looks wrong."""

from collections import Counter
from math import inf
from typing import Literal

from cabo.moves import Move
from cabo.scoring import KAMIKAZE
from cabo_bots.coach.estimates import Estimates, Figure, total
from cabo_bots.coach.plain import (
    can_reset,
    has_another_turn,
    is_call_plain,
    is_last_lap,
    lands_with_penalty,
    plain_without_call,
    resets,
    saving,
    wanted,
)
from cabo_bots.coach.stakes import Stake, call_loses_game, deciding_stake, own_reset

Motive = Literal[
    Stake,
    "kamikaze-near",
    "rival-kamikaze",
    "reset-kept",
    "reset-unsafe",
    "reset-by-call",
    "rival-set",
    "pair-made",
    "pair-kept",
    "shorter",
    "knowing",
    "feeding",
    "confusing",
]

WASTE = 5
"""Only a pair, a reset or a kamikaze is worth throwing away a card that would save so much."""
NEAR_RESET = 13
"""One card can close such a gap."""
EARLY_RESET = 0.7
"""A reset that saves less than this share of what it can may be worth keeping for later."""
CLEAR_ADVANTAGE = 1.5
"""In points. Playouts bear the network out when it sees so much."""


def motive(move: Move, plain: Move, known: Estimates) -> tuple[Motive, int] | None:
    """Return what the move has that the plain one lacks, and the seat that this concerns."""
    seat, after, otherwise = known.seat, known.cards_after(move), known.cards_after(plain)
    if is_near_kamikaze(after) and not is_near_kamikaze(otherwise) and has_another_turn(known):
        return "kamikaze-near", seat
    for rival in known.rivals:
        if _spoils_kamikaze(move, rival, known) > _spoils_kamikaze(plain, rival, known):
            return "rival-kamikaze", rival
    if (
        _prepares_call(move, known)
        and not _prepares_call(plain, known)
        and not is_call_plain(known)
    ):
        return "reset-by-call", seat
    if resets(plain, known) and _can_keep_reset(move, plain, known):
        return "reset-kept", seat
    if is_last_lap(known.view) and (stake := deciding_stake(move, plain, known)):
        return stake
    # A call that would lose the game excuses only the move that is plain in its place.
    is_usual = plain.verb == "cabo" and move == plain_without_call(known)
    if is_usual and call_loses_game(known) and not known.call_beats(move.text):
        return "saves-game", seat
    if resets(plain, known):
        return ("reset-unsafe", seat) if _is_reset_unsafe(move, plain, known) else None
    if not has_another_turn(known):
        return _lesser_motive(move, plain, known)
    my_reset = own_reset(known)
    steers = _steers_to_reset(move, plain, known)
    if steers and _gap_to_reset(move, known) <= NEAR_RESET:
        return my_reset, seat
    for rival in known.rivals:
        is_at_stake = _may_reset(rival, known) and _touches(move, plain, rival, known)
        if is_at_stake and known.hangs_on_reset(move.text, plain.text, rival):
            return "rival-reset", rival
    if plain.verb != "cabo" and (found := _lesser_motive(move, plain, known)):
        return found
    if move.target and _burdens_leader(move, plain, known):
        return "leader", move.target[0]
    # A reset that is further off, or less clearly the cause, is named only if nothing else is.
    return (my_reset, seat) if steers or _gains_nearer_reset(move, plain, known) else None


def _is_clearly_better(move: Move, plain: Move, known: Estimates) -> bool:
    return known.advantage(move.text, plain.text) >= CLEAR_ADVANTAGE


def _prepares_call(move: Move, known: Estimates) -> bool:
    """Return whether a failed call on my next turn would reset, and beat scoring this row."""
    rules = known.view.rules
    may_call_next = move.verb != "draw" and not is_last_lap(known.view)
    is_gain = rules.reset_to < rules.score_limit - rules.call_penalty
    return may_call_next and is_gain and lands_with_penalty(known.cards_after(move), known)


def _can_keep_reset(move: Move, plain: Move, known: Estimates) -> bool:
    """Return whether my only reset, which the plain move would use, may save more later."""
    rules, given_up = known.view.rules, saving(plain, known) - saving(move, known)
    is_early = given_up < EARLY_RESET * (rules.score_limit - rules.reset_to)
    if not is_early or rules.reset_times != "once":
        return False
    return not any(known.playouts.is_game_likely_over(each.text) for each in (move, plain))


def _is_reset_unsafe(move: Move, plain: Move, known: Estimates) -> bool:
    """Return whether it is clearly better not to hold a row that resets while the round goes on.

    That is no excuse for passing over a call that wins or resets, since a call ends the round.
    """
    must_wait = not is_call_plain(known) and not is_last_lap(known.view)
    return must_wait and _is_clearly_better(move, plain, known)


def _burdens_leader(move: Move, plain: Move, known: Estimates) -> bool:
    """Return whether it is clearly better to give the plain swap's card to the leader instead."""
    if not (move.verb == plain.verb == "swap" and move.target and plain.target):
        return False
    if known.card(known.seat, move.slots[0]) != known.card(known.seat, plain.slots[0]):
        return False
    totals = known.view.totals
    lowest = min(totals[rival] for rival in known.rivals)
    is_aimed = totals[move.target[0]] == lowest < totals[plain.target[0]]
    return is_aimed and saving(move, known) > 0 and _is_clearly_better(move, plain, known)


def _steers_to_reset(move: Move, plain: Move, known: Estimates) -> bool:
    """Return whether my reset is within reach, and is why the network prefers the move."""
    gap = _gap_to_reset(move, known)
    if known.view.rules.reset_when == "exactly":
        may_help = gap <= 2 * NEAR_RESET
    else:
        may_help = gap <= NEAR_RESET and gap < _gap_to_reset(plain, known)
    return may_help and known.hangs_on_reset(move.text, plain.text, known.seat)


def _gains_nearer_reset(move: Move, plain: Move, known: Estimates) -> bool:
    """Return whether the move is clearly better, and leaves me nearer to my reset.

    `hangs_on_reset` misses such a move when my total is so high that all is lost without a reset.
    """
    is_nearer = _gap_to_reset(move, known) < min(_gap_to_reset(plain, known), NEAR_RESET)
    return is_nearer and _is_clearly_better(move, plain, known)


def _gap_to_reset(move: Move, known: Estimates) -> float:
    """Return how far a move leaves my score from one that resets, if such a reset can still pay."""
    view, seat, row = known.view, known.seat, total(known.cards_after(move))
    if move.verb == "cabo":  # It is the plain move and does not reset, so it is nearly sure to win.
        row = Figure(0)
    short = wanted(known, seat) - row.value
    gap = abs(short) if view.rules.reset_when == "exactly" else max(0, short)
    is_gain = view.rules.reset_to < view.totals[seat] + row.value and not view.reset_used[seat]
    return gap if is_gain else inf


def _may_reset(rival: int, known: Estimates) -> bool:
    gap = wanted(known, rival) - known.row(rival).value
    return abs(gap) <= NEAR_RESET and can_reset(known, rival)


def _touches(move: Move, plain: Move, rival: int, known: Estimates) -> bool:
    """Return whether the choice between two moves can decide that a rival resets."""
    if any(
        each.verb == "swap" and each.target and each.target[0] == rival for each in (move, plain)
    ):
        return True
    return rival == known.follower or plain.verb == "cabo"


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
