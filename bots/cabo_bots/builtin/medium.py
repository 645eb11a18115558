"""A sensible player with an ordinary memory."""

from cabo_bots.builtin.forgetful import Forgetful, Habits

HABITS = Habits(
    fading=0.008, losing_track=0.15, muddling=0.25, overlooking=0.05, calls_at=10, wary=True
)


class Medium(Forgetful):
    """A sensible player with a human memory."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, HABITS)
