"""The built-in bots, weakest first."""

from importlib import import_module

from cabo import Bot, CaboError, files

BUILT_INS = {
    "random": "Picks any listed move.",
    "easy": "A beginner: forgets cards quickly, and calls on a hunch.",
    "medium": "Plays sensibly, but forgets old and moved cards as people do.",
    "hard": "Counts cards, reads your row, and calls on its chance of being lowest.",
    "expert": "Learned in self-play. Plays for the whole game, resets and kamikazes included.",
}
EDITIONS = {"expert": "1.2.0"}
"""For each built-in whose play has changed, the release that last changed it. Results keep it, so
that two different players are never rated as one. A test holds each built-in to its edition."""
STAND_IN = "medium"
"""It plays for whoever has failed or is away."""


def built_in(name: str, seed: int) -> Bot:
    """Make a built-in bot. The same seed and the same views give the same moves."""
    if (name := files.keyword(str(name))) not in BUILT_INS:
        raise CaboError(f"There is no built-in bot {name!r}.{files.suggest(name, BUILT_INS)}")
    bot: Bot = getattr(import_module(f"{__name__}.{name}"), name.title())(seed)
    return bot
