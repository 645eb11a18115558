"""The legal moves of each phase. The same positions come up often, so the lists are cached."""

from functools import lru_cache
from itertools import combinations

from cabo.moves import write
from cabo.rules import ROW_SIZE

Options = tuple[str, ...]
KnownRow = tuple[int | None, ...]
Likeness = KnownRow | int
"""All of a row that its options depend on: for each known card, the first slot with its value.
If no two are alike, the row's length says it all."""

LOOK: Options = tuple(write("look", *slots) for slots in combinations(range(ROW_SIZE), 2))
PLACE: Options = ("left", "right")


def likeness(row: KnownRow) -> Likeness:
    if len({None, *row}) + row.count(None) > len(row):
        return len(row)
    return _first_slots(row)


@lru_cache(maxsize=1 << 14)
def _first_slots(row: KnownRow) -> KnownRow:
    return tuple([None if value is None else row.index(value) for value in row])


@lru_cache(maxsize=1 << 12)
def for_turn(row: Likeness, can_take: bool, can_call: bool) -> Options:
    return ("draw", *_exchanges("take", row) * can_take, *("cabo",) * can_call)


@lru_cache(maxsize=1 << 12)
def for_drawn(row: Likeness) -> Options:
    return ("discard", *_exchanges("replace", row))


@lru_cache(maxsize=1 << 12)
def for_power(power: str, seat: int, face_up: tuple[tuple[bool, ...], ...]) -> Options:
    if power == "peek":
        return tuple(write("peek", slot) for slot, up in enumerate(face_up[seat]) if not up)
    theirs = [
        (other, slot)
        for other, row in enumerate(face_up)
        if other != seat
        for slot in range(len(row))
    ]
    if power == "spy":
        return tuple(f"spy {other} {slot}" for other, slot in theirs if not face_up[other][slot])
    mine = range(len(face_up[seat]))
    return tuple(f"swap {my_slot} {other} {slot}" for my_slot in mine for other, slot in theirs)


def _exchanges(verb: str, alike: Likeness) -> Options:
    row = (None,) * alike if isinstance(alike, int) else alike
    groups = ([s for s, first in enumerate(row) if first == slot] for slot in range(len(row)))
    singles = (write(verb, slot) for slot in range(len(row)))
    return (*singles, *(write(verb, *group) for group in groups if len(group) > 1))
