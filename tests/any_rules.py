"""Rules drawn by lot, from the declarations of the settings."""

import random

from cabo import CaboError, Rules
from cabo.rules import SETTINGS


def any_rules(seed):
    """Limits are kept low, so that games are short."""
    rng = random.Random(seed)

    def draw(setting):
        if setting.between:
            high = {"score_limit": 80, "max_rounds": 3}.get(setting.name, 30)
            return rng.randint(setting.between.low, high)
        return rng.choice(setting.choices or (False, True))

    while True:
        try:
            return Rules(**{name: draw(setting) for name, setting in SETTINGS.items()})
        except CaboError:
            continue
