"""A policy for the PettingZoo environment, as a bot script. It needs the `rl` extra.

Put your trained model in `policy`, then try it: cabo match policy_bot.py easy
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cabo import View
from cabo_bots import rl


@cache
def weights(actions: int, inputs: int) -> NDArray[np.float32]:
    """Load your own here. Their shape depends on the number of seats."""
    return np.random.default_rng(0).standard_normal((actions, inputs), np.float32)


def policy(observation: NDArray[np.float32], actions: int) -> NDArray[np.float32]:
    """A score for each action. This stand-in is one linear layer, never trained."""
    return weights(actions, len(observation)) @ observation


def act(view: View) -> str:
    seen = rl.observe(view)
    allowed = seen["action_mask"]
    scores = np.where(allowed, policy(seen["observation"], len(allowed)), -np.inf)
    return rl.move_for(view, int(scores.argmax()))
