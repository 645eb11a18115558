"""The games that `expert` trains on, and the example that learns."""

import os
import subprocess
import sys

import pytest

from harness import ROOT

ARENA = """
import random
import numpy as np
from cabo_bots.builtin.expert.profiles import KINDS, SIGNS
from cabo_bots.builtin.expert.reading import ODDS
from cabo_bots.builtin.expert.stories import STORIES
from cabo_bots.sim.flat import MOVER
from training import arena

arena.seed_games(1)
odds, signs = np.ones(KINDS * STORIES * ODDS, np.float32), np.zeros(KINDS * SIGNS, np.float32)
games = arena.new_arena(3, arena.Mix(2, 6, 0.2, 0.2, 0.2, 0.5, 0.5), odds, signs)
rng, ended = random.Random(1), 0
for _ in range(40):
    networks = games.seated[range(3), games.flats[:, MOVER]]
    arena.step(games, games.moves[networks, [rng.randrange(*span) for span in games.spans]])
    ended += games.counts[0]
assert ended > 3 and np.isfinite(games.inputs).all() and games.profiles.any()
"""


def test_the_arena_plays_rounds_to_their_end():
    """It runs as plain Python, which checks every index. Compiling it takes half a minute."""
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-c", ARENA], cwd=ROOT / "bots", env=env, check=True)


@pytest.mark.slow
def test_the_example_learns_and_exports_a_bot_that_passes_the_check(cabo):
    train = [sys.executable, "-B", ROOT / "bots/examples/learner/train.py", "learned", "0.1"]
    said = subprocess.check_output(train, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert "points a round" in said
    assert cabo.json("bot", "check", "learned", "--games", 1)["passed"]
    again = subprocess.run(train, capture_output=True, text=True)
    assert again.returncode and "holds a bot already" in again.stderr
