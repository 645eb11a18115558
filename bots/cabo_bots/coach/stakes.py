"""What a move decides besides the round's points, as playouts of the round's end show it."""

from collections.abc import Callable
from typing import Literal

from cabo.moves import Move
from cabo_bots.coach.estimates import Estimates
from cabo_bots.coach.plain import can_reset
from cabo_bots.coach.playouts import MOST_GUESSES, Ending

Stake = Literal[
    "reset-near", "reset-above", "rival-reset", "call-fails", "wins-game", "saves-game", "leader"
]

MEASURES: dict[Stake, Callable[[Ending, int], int]] = {
    "reset-near": lambda end, seat: seat in end.resets,
    "reset-above": lambda end, seat: seat in end.resets,
    "rival-reset": lambda end, seat: seat not in end.resets,
    "call-fails": lambda end, seat: end.scores[seat] > 0,
    "wins-game": lambda end, _seat: end.is_won,
    "saves-game": lambda end, _seat: not end.is_lost,
    "leader": lambda end, seat: end.totals[seat],
}
"""Each is higher for an ending that is better for me. The seat is the one that it concerns."""


def deciding_stake(move: Move, plain: Move, known: Estimates) -> tuple[Stake, int] | None:
    """Return the stake that brings most of a last move's gain over the plain one, and its seat."""
    pairs = known.playouts.pairs(move.text, plain.text, MOST_GUESSES)
    gain = sum(ours.worth - usual.worth for ours, usual in pairs)
    for stake, seat in _stakes(move, plain, known) if gain > 0 else ():
        rises = [
            MEASURES[stake](ours, seat) - MEASURES[stake](usual, seat) for ours, usual in pairs
        ]
        part = sum(ours.worth - usual.worth for (ours, usual), rise in zip(pairs, rises) if rise)
        if sum(rises) > 0 and part > gain / 2:
            return stake, seat
    return None


def call_loses_game(known: Estimates) -> bool:
    if not known.call_ends_game:
        return False
    endings = known.playouts.endings("cabo")
    return 2 * sum(end.is_lost for end in endings) >= len(endings)


def own_reset(known: Estimates) -> Stake:
    return "reset-near" if known.view.rules.reset_when == "exactly" else "reset-above"


def _stakes(move: Move, plain: Move, known: Estimates) -> list[tuple[Stake, int]]:
    """List what may be at stake, with the most telling first."""
    stakes: list[tuple[Stake, int]] = [(own_reset(known), known.seat)]
    if len(known.cards_after(move)) > len(known.cards(known.seat)):
        return stakes  # Only a reset makes sense of failing an exchange on purpose.
    stakes += [("rival-reset", rival) for rival in known.rivals if can_reset(known, rival)]
    if known.view.caller is not None:
        stakes.append(("call-fails", known.view.caller))
    stakes += [("wins-game", known.seat), ("saves-game", known.seat)]
    if len(known.rivals) > 1:
        usual = known.playouts.endings(plain.text)
        leader = min(known.rivals, key=lambda rival: sum(end.totals[rival] for end in usual))
        stakes.append(("leader", leader))
    return stakes
