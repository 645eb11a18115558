"""An opponent that a beginner can beat."""

from cabo_bots.builtin.forgetful import Forgetful, Habits

HABITS = Habits(
    fading=0.04, losing_track=0.5, muddling=0.35, overlooking=0.35, calls_at=14, wary=False
)


class Easy(Forgetful):
    """A forgetful beginner."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, HABITS)
