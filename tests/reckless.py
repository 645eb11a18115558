"""A player that reaches the positions that sensible ones avoid."""

import random


def reckless(seed):
    """Fails exchanges often, which makes long rows and empty piles."""
    rng = random.Random(seed)

    def act(view):
        size = len(view.rows[view.seat])
        slots = " ".join(map(str, rng.sample(range(size), rng.randint(1, min(size, 4)))))
        if view.phase == "turn" and view.discards and rng.random() < 0.4:
            return f"take {slots}"
        if view.phase == "drawn" and rng.random() < 0.5:
            return f"replace {slots}"
        return rng.choice([move for move in view.options if move != "cabo"])

    return act
