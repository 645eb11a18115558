"""The games that `expert` trains on."""

import random

import numpy as np

from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin.expert.reading import ODDS
from cabo_bots.builtin.expert.stories import STORIES
from training import arena


def test_the_arena_plays_rounds_to_their_end():
    arena.seed_games(1)
    games = arena.new_arena(
        2, arena.Mix(2, MAX_PLAYERS, 0.3, 0.3, 0.2), np.ones(STORIES * ODDS, np.float32)
    )
    rng, ended = random.Random(1), 0
    for _ in range(40):
        networks = games.seated[range(2), games.mover]
        arena.step(games, games.moves[networks, [rng.randrange(*span) for span in games.spans]])
        ended += games.counts[0]
    assert ended > 3 and np.isfinite(games.inputs).all()
