"""A small neural network as a bot. train.py copies this file into the folder that it exports."""

from functools import cache
from pathlib import Path

import numpy as np

from cabo_bots import rl

SLOTS = 5
"""It sees so many cards of its own row and of the next one. Good rows are no longer."""
POINTS = np.array([*range(14), 6.5], np.float32)


def is_within_sight(move):
    verb, *numbers = move.split()
    is_for_next_seat = verb not in ("spy", "swap") or numbers[-2] == "1"
    return is_for_next_seat and all(int(number) < SLOTS for number in numbers)


CHOICES = np.flatnonzero([is_within_sight(move) for move in rl.ACTIONS])
NAMES = [rl.ACTIONS[action].split() for action in CHOICES]
SETS = [n for n, (verb, *slots) in enumerate(NAMES) if verb in ("take", "replace") and slots[1:]]
IN_SET = np.array([[str(slot) in NAMES[n] for n in SETS] for slot in range(SLOTS)], np.float32)


def features(observations, masks, players=2):
    """Return the inputs, in one shape for any number of players, and the choices that are open.

    Only sets that it knows to match are open. Early misses would teach it never to try one.
    """
    count = len(observations)
    table, seats = observations[:, :52], observations[:, 52:].reshape(count, players, -1)[:, :2]
    cards = seats[:, :, 5:].reshape(count, 2, rl.SLOTS, -1)[:, :, :SLOTS, :18].copy()
    alike = cards[:, 0, :, :14] @ cards[:, 0, :, :14].swapaxes(1, 2)
    allowed = masks[:, CHOICES] > 0
    allowed[:, SETS] &= (alike @ IN_SET * IN_SET).sum(axis=1) == IN_SET.sum(axis=0) ** 2
    points = cards[..., :15] @ POINTS
    in_hand_and_on_top = table[:, 5:35].reshape(count, 2, 15) @ POINTS
    callers = seats[:, :, 1]
    parts = table, callers, cards, alike, points / 4, points.sum(axis=2) / 8, in_hand_and_on_top / 4
    return np.hstack([part.reshape(count, -1) for part in parts]), allowed


def forward(weights, inputs):
    """Return every layer's values. The last has a score for each choice, and then the worth."""
    layers = [inputs]
    for matrix, bias in zip(weights[::2], weights[1::2]):
        layers.append(layers[-1] @ matrix + bias)
        if bias is not weights[-1]:
            np.maximum(layers[-1], 0, out=layers[-1])
    return layers


@cache
def trained_weights():
    return list(np.load(Path(__file__).with_name("weights.npz")).values())


def act(view):
    seen = rl.observe(view)
    inputs, allowed = features(seen["observation"][None], seen["action_mask"][None], len(view.rows))
    scores = np.where(allowed, forward(trained_weights(), inputs)[-1][:, :-1], -np.inf)
    return rl.move_for(view, CHOICES[scores.argmax()])
