"""The legal moves of each phase. The same positions come up often, so the lists are cached."""

from functools import lru_cache
from itertools import combinations

from cabo.moves import write
from cabo.rules import ROW_SIZE

Options = tuple[str, ...]
KnownRow = tuple[int | None, ...]

LOOK: Options = tuple(write("look", *slots) for slots in combinations(range(ROW_SIZE), 2))
PLACE: Options = ("left", "right")


@lru_cache(maxsize=1 << 15)
def for_turn(row: KnownRow, can_take: bool, can_call: bool) -> Options:
    takes = _exchanges("take", len(row), _groups(row)) if can_take else ()
    return ("draw", *takes, "cabo") if can_call else ("draw", *takes)


@lru_cache(maxsize=1 << 15)
def for_drawn(row: KnownRow) -> Options:
    return ("discard", *_exchanges("replace", len(row), _groups(row)))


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


def _groups(row: KnownRow) -> tuple[tuple[int, ...], ...]:
    """The slots of each value that the seat knows it has more than once."""
    slots: dict[int, list[int]] = {}
    for slot, value in enumerate(row):
        if value is not None:
            slots.setdefault(value, []).append(slot)
    return tuple([tuple(group) for group in slots.values() if len(group) > 1])


@lru_cache(maxsize=1 << 10)
def _exchanges(verb: str, size: int, groups: tuple[tuple[int, ...], ...]) -> Options:
    singles = [(slot,) for slot in range(size)]
    return tuple(write(verb, *slots) for slots in (*singles, *groups))
