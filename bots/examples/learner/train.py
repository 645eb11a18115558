"""Learn Cabo from nothing, and export a bot: python train.py FOLDER [MINUTES]

It is an actor-critic in plain NumPy, so it needs only the `rl` extra. It plays single rounds
against `medium`, and its reward is the points that it gains on it.
"""

import argparse
import shutil
import sys
import time
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import policy

from cabo_bots import rl

GAMES, STEPS = 256, 8  # Each update learns from so many steps of so many games.
HIDDEN = (192, 96)
RATE, ENTROPY, TRACE = 1.5e-3, 0.05, 0.7
rng = np.random.default_rng(1)


def new_weights(inputs):
    weights = []
    for rows, columns in pairwise((inputs, *HIDDEN, len(policy.CHOICES) + 1)):
        weights += [rng.standard_normal((rows, columns)) / rows**0.5, np.zeros(columns)]
    weights[-2] *= 0.01
    return [each.astype(np.float32) for each in weights]


def look(seen):
    return policy.features(seen["observation"], seen["action_mask"])


def play(envs, seen, weights):
    """Play some steps. Return the last observation, and all that an update needs."""
    steps = []
    for _ in range(STEPS):
        inputs, allowed = look(seen)  # A game that has ended allows nothing.
        layers = policy.forward(weights, inputs)
        scores = np.where(allowed, layers[-1][:, :-1], np.float32(-1e4))
        scores -= scores.max(axis=1, keepdims=True)
        odds = np.exp(scores)
        sums = odds.cumsum(axis=1)
        picks = (sums > rng.random((GAMES, 1)) * sums[:, -1:]).argmax(axis=1)
        seen, rewards, ended, _, _ = envs.step(policy.CHOICES[picks])
        chances = odds / sums[:, -1:]
        steps.append((10 * rewards, ended, allowed.any(axis=1), picks, scores, chances, *layers))
    return seen, [np.array(each) for each in zip(*steps)]


def gradients(weights, seen, steps, entropy):
    """Make moves that did better than expected likelier, and the expectations truer."""
    rewards, ended, is_live, picks, scores, chances, *layers = steps
    later = policy.forward(weights, look(seen)[0])[-1][:, -1]
    worths, advantage = layers[-1][:, :, -1], 0
    errors = np.zeros_like(layers[-1])
    for step in reversed(range(STEPS)):
        advantage = rewards[step] + ~ended[step] * (later + TRACE * advantage) - worths[step]
        errors[step, :, -1], later = -advantage * is_live[step], worths[step]
    surprise = scores - (chances * scores).sum(axis=2, keepdims=True)
    picked = picks[:, :, None] == np.arange(len(policy.CHOICES))
    errors[:, :, :-1] = errors[:, :, -1:] * (picked - chances) + entropy * chances * surprise
    errors, found = errors.reshape(STEPS * GAMES, -1), []
    for depth in reversed(range(len(HIDDEN) + 1)):
        inputs = layers[depth].reshape(STEPS * GAMES, -1)
        found = [inputs.T @ errors, errors.sum(axis=0), *found]
        errors = errors @ weights[2 * depth].T * (inputs > 0) if depth else None
    return found


def train(minutes):
    envs = rl.vector_env(GAMES, rules={"max_rounds": 1}, opponent="medium", reward="round")
    seen, _ = envs.reset(seed=1)
    weights = new_weights(look(seen)[0].shape[1])
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    began, reports, points, rounds = time.monotonic(), 0, 0, 0
    for update in count(1):
        left = max(0, 1 - (time.monotonic() - began) / 60 / minutes)
        seen, steps = play(envs, seen, weights)
        found = gradients(weights, seen, steps, ENTROPY * left)
        for weight, gradient, mean, square in zip(weights, found, means, squares):  # Adam
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= RATE * left * mean / (np.sqrt(square) + 1e-3)
        points, rounds = points + 10 * steps[0].sum(), rounds + steps[1].sum()
        if rounds and 10 * (1 - left) >= reports + 1:
            print(f"{update * GAMES * STEPS:>11,} steps: {points / rounds:+.1f} points a round")
            reports, points, rounds = reports + 1, 0, 0
        if not left:
            break
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("minutes", type=float, nargs="?", default=3, help="by the clock")
    args = parser.parse_args()
    folder, minutes = args.folder, args.minutes
    if not minutes > 0:
        parser.error("the minutes must be above 0")
    if (folder / "bot.py").exists():
        sys.exit(f"{folder} holds a bot already. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "weights.npz", *train(minutes))
    shutil.copy(policy.__file__, folder / "bot.py")
    print(f"Now try it: cabo match {folder} medium")
