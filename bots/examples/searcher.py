"""A bot that searches: it plays each move out on guesses at the hidden cards.

It needs the `fast` extra. Try it: cabo match searcher.py hard
"""

import numpy as np

from cabo_bots import search

PLAYOUTS = 1600  # For each halving of the moves.
PATIENCE = 2  # Playouts play worse than we will, so a call must beat them by this many points.
tracker = search.Tracker()  # It remembers what the others' moves gave away.


def ranked(view, moves):
    """Sort moves by a rough chance of winning the game, the best first."""
    rules = view.rules
    totals = view.totals + search.playouts(view, moves, 1 + PLAYOUTS // len(moves), tracker=tracker)
    lands = totals == rules.score_limit
    lands |= (totals > rules.score_limit) & (rules.reset_when == "at-least")
    totals = np.where(lands & ~np.array(view.reset_used), rules.reset_to, totals)
    lead = np.delete(totals, view.seat, axis=2).min(axis=2) - totals[:, :, view.seat]
    lead = lead - PATIENCE * np.array([[move == "cabo"] for move in moves])
    # A lead is the safer, the fewer points are still to be played for.
    to_come = np.maximum(0, rules.score_limit + 1 - totals.max(axis=2))
    chances = np.tanh(lead / (1 + 5 * np.sqrt(to_come))).mean(axis=1)
    return [moves[index] for index in np.argsort(-chances)]


def act(view):
    tracker.follow(view)
    moves = view.options if view.phase in ("turn", "drawn") else view.options[:1]
    while len(moves) > 1:
        moves = ranked(view, moves)[: (len(moves) + 1) // 2]
    return moves[0]
