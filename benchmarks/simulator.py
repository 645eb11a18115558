"""The compiled simulator: the vector environment, and playouts."""

import random
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from time import perf_counter, process_time
from typing import Any

import numpy as np

from cabo import Game
from cabo_bots import built_in, rl

BATCH, STEPS, GUESSES = 256, 8000, 400


def vector(opponent: str | None = None, clock: Callable[[], float] = process_time) -> float:
    """Count steps with observations and masks. Picking random legal actions is timed too."""
    envs, rng = rl.vector_env(BATCH, opponent=opponent), np.random.default_rng(0)
    masks = envs.reset(seed=0)[0]["action_mask"]
    _sampler()(masks, rng.random(BATCH))
    began = clock()
    for _ in range(STEPS):
        masks = envs.step(_sampler()(masks, rng.random(BATCH)))[0]["action_mask"]
    return BATCH * STEPS / (clock() - began)


def in_processes(count: int) -> float:
    with ProcessPoolExecutor(count) as pool:
        return sum(pool.map(vector, [None] * count, [perf_counter] * count))


def memory() -> float:
    """Measure the peak for each game, with its record and two steps' observations."""
    rl.vector_env(1).reset()
    tracemalloc.start()
    vector()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / BATCH / 1000


def playouts() -> float:
    """Play out every option of each decision in some games of `hard` against itself."""
    from cabo_bots import search

    views = []
    for seed in range(3):
        game, bots = Game(2, seed=seed), [built_in("hard"), built_in("hard")]
        while (seat := game.to_move) is not None:
            views.append(game.view(seat))
            game.play(seat, bots[seat].act(views[-1]))
    random.seed(0)
    began = process_time()
    count = sum(len(search.playouts(view, view.options, GUESSES)) for view in views) * GUESSES
    return count / (process_time() - began)


@cache
def _sampler() -> Any:
    """Compile the choice of actions. In NumPy it would take longer than the steps."""
    import numba

    def sample(masks: Any, lots: Any) -> Any:
        actions, before = (
            np.zeros(len(masks), np.int64),
            np.zeros(masks.shape[1] // 8 + 1, np.int64),
        )
        for game in range(len(masks)):
            mask, count = masks[game], 0
            words = mask[: len(mask) // 8 * 8].view(np.int64)
            for word in range(len(words)):  # One product adds up eight bytes.
                before[word + 1] = count = count + (words[word] * 0x0101010101010101 >> 56)
            for action in range(8 * len(words), len(mask)):
                count += mask[action]
            wanted, word = int(lots[game] * count), -1
            for each in before:
                word += each <= wanted
            action, seen = 8 * word, before[word]
            for each in mask[action : action + 8] if count else mask[:0]:
                seen += each
                action += seen <= wanted
            actions[game] = action
        return actions

    return numba.njit(sample)
