"""The notation of moves."""

from functools import lru_cache
from typing import Literal

from cabo.errors import IllegalMove

Phase = Literal["look", "turn", "drawn", "place", "over"]

MAX_LENGTH = 200

NOTATION: dict[Phase, tuple[str, ...]] = {
    "look": ("look A B",),
    "turn": ("draw", "take SLOT...", "cabo"),
    "drawn": ("discard", "replace SLOT...", "peek SLOT", "spy SEAT SLOT", "swap MY_SLOT SEAT SLOT"),
    "place": ("left", "right"),
}

_FORMS = {form.split()[0]: (phase, form) for phase, forms in NOTATION.items() for form in forms}


@lru_cache(maxsize=4096)
def parse(move: str) -> tuple[str, str, tuple[int, ...], Phase]:
    """The move written plainly, its verb, its numbers, and the phase that it belongs to."""
    if not isinstance(move, str):
        raise TypeError(move)
    verb, *words = move[:MAX_LENGTH].lower().split() or [""]
    if verb not in _FORMS or len(move) > MAX_LENGTH:
        raise IllegalMove(f"{move[:40]!r} is not a move; moves start with {', '.join(_FORMS)}")
    phase, form = _FORMS[verb]
    complete = bool(words) if form.endswith("...") else len(words) == form.count(" ")
    if not complete or not all(word.isascii() and word.isdigit() for word in words):
        counting = ", counting from 0" if " " in form else ""
        raise IllegalMove(f"{move[:40]!r} is not a move; write {form!r}{counting}")
    numbers = tuple(map(int, words))
    if verb in ("look", "take", "replace") and len(set(numbers)) < len(numbers):
        raise IllegalMove(f"{move[:40]!r} names a slot twice")
    return write(verb, *numbers), verb, numbers, phase


def write(verb: str, *numbers: int) -> str:
    return " ".join((verb, *map(str, numbers)))
