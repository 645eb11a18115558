"""Moves, and their notation."""

from functools import lru_cache
from typing import Literal

import msgspec

from cabo.errors import IllegalMove

Phase = Literal["look", "turn", "drawn", "place", "over"]
Place = tuple[int, int]
"""A seat, and a slot of its row."""

MAX_LENGTH = 200

NOTATION: dict[Phase, tuple[str, ...]] = {
    "look": ("look A B",),
    "turn": ("draw", "take SLOT...", "cabo"),
    "drawn": ("discard", "replace SLOT...", "peek SLOT", "spy SEAT SLOT", "swap MY_SLOT SEAT SLOT"),
    "place": ("left", "right"),
}

_FORMS = {form.split()[0]: (phase, form) for phase, forms in NOTATION.items() for form in forms}


class Move(msgspec.Struct, frozen=True, gc=False):
    """A move that is well written. Whether it is legal is for the game to say."""

    text: str
    """In plain notation."""
    verb: str
    phase: Phase
    slots: tuple[int, ...]
    """Of the mover's own row."""
    target: Place | None
    """The other player's card that is spied on or swapped."""

    @property
    def is_exchange(self) -> bool:
        return self.verb in ("take", "replace")

    def places(self, mover: int) -> list[Place]:
        """List every card that the move names."""
        own = [(mover, slot) for slot in self.slots]
        return [*own, self.target] if self.target else own


@lru_cache(maxsize=4096)
def parse(text: str) -> Move:
    if not isinstance(text, str):
        raise TypeError(text)
    verb, *words = text[:MAX_LENGTH].lower().split() or [""]
    if verb not in _FORMS or len(text) > MAX_LENGTH:
        raise IllegalMove(f"{text[:40]!r} is not a move; moves start with {', '.join(_FORMS)}")
    phase, form = _FORMS[verb]
    complete = bool(words) if form.endswith("...") else len(words) == form.count(" ")
    if not complete or not all(word.isascii() and word.isdigit() for word in words):
        counting = ", counting from 0" if " " in form else ""
        raise IllegalMove(f"{text[:40]!r} is not a move; write {form!r}{counting}")
    numbers = tuple(map(int, words))
    if form.endswith("SEAT SLOT"):
        return Move(write(verb, *numbers), verb, phase, numbers[:-2], (numbers[-2], numbers[-1]))
    if len(set(numbers)) < len(numbers):
        raise IllegalMove(f"{text[:40]!r} names a slot twice")
    return Move(write(verb, *numbers), verb, phase, numbers, None)


def write(verb: str, *numbers: int) -> str:
    return " ".join((verb, *map(str, numbers)))
