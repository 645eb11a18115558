"""The weakest built-in."""

import random

from cabo import Bot, View


class Random(Bot):
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)

    def act(self, view: View) -> str:
        return self._rng.choice(view.options)
