"""A bot that searches: it deals the unseen cards at random, and plays each move out."""

import random

import cabo

GUESSES = 12


def points(view):
    return [6.5 if card is None else card for card in view.rows[view.seat]]


def quick_move(view):
    """How everybody is assumed to play for the rest of the round."""
    row = points(view)
    worst = max(row)
    slots = [slot for slot, card in enumerate(view.rows[view.seat]) if card == worst]
    named = " ".join(map(str, slots or [row.index(worst)]))
    if view.phase == "drawn":
        return f"replace {named}" if view.drawn < worst * max(1, len(slots)) else "discard"
    if "cabo" in view.options and sum(row) <= 10:
        return "cabo"
    if "take 0" in view.options and view.discards[-1] < min(4, worst):
        return f"take {named}"
    return view.options[0]


def lead_after(move, seat, guess):
    game, rounds = guess.copy(), len(guess.scores)
    game.play(seat, move)
    while not game.over and game.round == guess.round:
        game.play(game.to_move, quick_move(game.view(game.to_move)))
    scores = game.scores[rounds]
    return sum(scores) / len(scores) - scores[seat]


def act(view):
    if view.phase not in ("turn", "drawn"):
        return view.options[0]
    guesses = [cabo.Game.from_view(view, seed=random.getrandbits(64)) for _ in range(GUESSES)]
    return max(view.options, key=lambda move: sum(lead_after(move, view.seat, g) for g in guesses))
