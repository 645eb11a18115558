"""Guessing the hidden cards, and playing moves out on each guess."""

import sys

from cabo_bots.builtin import playout_policy
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.compiled import Array, allow_compiling, compiled

EVERY_CARD = sum((4 if 0 < value < 13 else 2) << 4 * value for value in range(14))
"""A set of cards is one number, with four bits for each value's count."""


@compiled
def play_guesses(
    start: Array, hidden: Array, likely: Array, moves: Array, room: Array, scores: Array
) -> None:
    guess, flat, unseen = room[0], room[1], unseen_cards(start)
    g.copy(start, guess)
    guess[g.CHOICES] = start[g.CHOICES]
    for number in range(scores.shape[1]):
        guess_cards(guess, unseen, hidden, likely)
        for index in range(len(moves)):
            g.copy(guess, flat)
            for place in range(g.DECK, g.DECK + guess[f.DECK_SIZE]):
                flat[place] = guess[place]
            flat[g.SHUFFLES] = guess[g.SHUFFLES]
            playout_policy.play_round(flat, moves[index], 1 << start[f.MOVER], 0)
            for seat in range(flat[f.PLAYERS]):
                scores[index, number, seat] = flat[g.SCORES + seat]


def unseen_cards(flat: f.Flat) -> int:
    cards = EVERY_CARD
    for index in range(f.PILE, f.PILE + flat[f.PILE_SIZE]):
        cards -= 1 << 4 * flat[index]
    for seat in range(flat[f.PLAYERS]):
        for index in range(f.place(seat, 0), f.place(seat, flat[f.SIZES + seat])):
            cards = without(cards, flat[index])
    return cards if flat[f.HAND] == f.NONE else without(cards, flat[f.HAND])


def without(cards: int, card: int) -> int:
    return cards if card & f.VALUE == f.HIDDEN else cards - (1 << 4 * (card & f.VALUE))


def guess_cards(flat: f.Flat, unseen: int, hidden: Array, likely: Array) -> None:
    """Give each hidden card an unseen value, as likely as its story says, and shuffle the rest."""
    for card in range(len(hidden)):
        whole = 0.0
        for value in range(14):
            whole += (unseen >> 4 * value & 15) * likely[card, value]
        lot, picked = whole * g.random_share(flat, g.CHOICES), 0
        for value in range(14):
            if lot >= 0 and unseen >> 4 * value & 15:
                picked, lot = value, lot - (unseen >> 4 * value & 15) * likely[card, value]
        flat[hidden[card]] = flat[hidden[card]] & ~f.VALUE | picked
        unseen = without(unseen, picked)
    place = g.DECK
    for value in range(14):
        for _ in range(unseen >> 4 * value & 15):
            flat[place], place = value, place + 1
    flat[g.SHUFFLES] = 1 + g.random_below(flat, g.CHOICES, 1 << 30) * 1000003
    g.shuffle(flat)


allow_compiling(f, g, playout_policy, sys.modules[__name__])
