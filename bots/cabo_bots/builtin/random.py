"""The weakest built-in."""

import random

from cabo import Bot, View
from cabo_bots.builtin.patience import is_overdue


class Random(Bot):
    """Picks any listed move."""

    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)

    def act(self, view: View) -> str:
        return "cabo" if is_overdue(view) else self._rng.choice(view.options)
