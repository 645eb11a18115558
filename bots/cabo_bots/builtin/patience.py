"""Takes use up no deck, and neither do reshuffled ones: careful players could wait for ever."""

from cabo import DECK, View
from cabo.rules import ROW_SIZE

KEPT_A_LAP = 0.6
LAST_CALL = 70
"""The turn of a round from which a built-in calls, whatever it holds."""


def is_overdue(view: View) -> bool:
    return view.turns >= LAST_CALL and "cabo" in view.options


def patience(view: View) -> float:
    """Return how certain a call must be: 1, and less once one deck's worth of turns is up."""
    players = len(view.rows)
    overtime = view.turns - (len(DECK) - ROW_SIZE * players)
    if view.rules.empty_deck == "ends-round" or overtime <= 0:
        return 1
    return float(KEPT_A_LAP ** (overtime / players))
