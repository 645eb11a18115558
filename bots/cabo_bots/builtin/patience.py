"""Where no empty deck ends a round, careful players would wait for each other for ever."""

from cabo import DECK, View
from cabo.rules import ROW_SIZE

KEPT_A_LAP = 0.6


def patience(view: View) -> float:
    """What is left of the certainty that a call needs: 1, until one deck's worth of turns is up."""
    players = len(view.rows)
    overtime = view.turns - (len(DECK) - ROW_SIZE * players)
    if view.rules.empty_deck == "ends-round" or overtime <= 0:
        return 1
    return float(KEPT_A_LAP ** (overtime / players))
