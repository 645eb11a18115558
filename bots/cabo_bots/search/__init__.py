"""Trying moves out on guesses at the hidden cards, at compiled speed. It needs the `fast` extra."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cabo import CaboError, Game, View
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.search.guesses import play_guesses
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.conversion import flatten, read_move

__all__ = ["Tracker", "playouts"]


def playouts(
    view: View,
    moves: Sequence[str],
    n: int,
    seed: int | None = None,
    tracker: Tracker | None = None,
) -> NDArray[np.int64]:
    """Play each move to the round's end in the same `n` guesses: scores[move, guess, seat].

    Without a `seed`, one is drawn from the `random` module, which a bot's own seed fixes. A
    `tracker` that has followed the game makes the guesses fit what the others' play has shown.
    """
    if view.seat is None or not view.options:
        raise CaboError("Playouts are for the seat whose move it is.")
    if isinstance(moves, str):
        raise CaboError(f"Give a list of moves, such as [{moves!r}] or view.options.")
    if not isinstance(n, int | np.integer) or n < 1:
        raise CaboError(f"The number of guesses must be an int of 1 or more, not {n!r}.")
    if isinstance(seed, Tracker):
        raise CaboError("The fourth argument is the seed. Write tracker= before the tracker.")
    for move in moves:
        if move not in view.options:
            Game.from_view(view, 0).play(view.seat, move)  # The engine says why it is illegal.
    start, known = np.zeros(g.GAME_SIZE, np.int64), flatten(view)
    start[: len(known)], start[f.MOVER] = known, view.seat
    rng = random.Random(random.getrandbits(64) if seed is None else int(seed))
    start[g.CHOICES] = rng.randrange(*g.SEEDS)
    hidden, likely = _hidden_cards(view, known, tracker or Tracker())
    scores = np.empty((len(moves), n, len(view.rows)), np.int64)
    packed = np.array([read_move(move) for move in moves], np.int64)
    play_guesses(start, hidden, likely, packed, np.empty((2, g.GAME_SIZE), np.int64), scores)
    return scores


def _hidden_cards(
    view: View, known: f.Flat, tracker: Tracker
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """List the places of the hidden cards, and how much each one's story favours each value."""
    reader = MoveEvaluator(tracker.follow(view))
    cards = {
        f.place(seat, slot): reader.likelihoods(seat, slot)
        for seat, row in enumerate(view.rows)
        for slot, value in enumerate(row)
        if value is None
    }
    if known[f.HAND] != f.NONE and view.drawn is None:
        cards[f.HAND] = [1.0] * 14
    return np.array(list(cards), np.int64), np.array(list(cards.values()), float).reshape(-1, 14)


# A bot has ten times as long to load as to move, so the compiled code is readied on import.
playouts(Game(2, seed=0).view(0), ["look 0 1"], 1, seed=0)
