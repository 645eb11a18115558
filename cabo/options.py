"""The legal moves of each phase. The same positions come up often, so the lists are cached."""

from functools import lru_cache
from itertools import combinations

from cabo.deck import POWERS
from cabo.moves import Place, parse, write
from cabo.rules import ROW_SIZE
from cabo.view import View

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
    takes = _exchanges("take", row) if can_take else ()
    return ("draw", *takes, "cabo") if can_call else ("draw", *takes)


@lru_cache(maxsize=1 << 12)
def for_drawn(row: Likeness) -> Options:
    return ("discard", *_exchanges("replace", row))


@lru_cache(maxsize=1 << 12)
def for_power(
    power: str, seat: int, face_up: tuple[tuple[bool, ...], ...], locked: int | None
) -> Options:
    if power == "peek":
        return tuple(write("peek", slot) for slot, up in enumerate(face_up[seat]) if not up)
    theirs = [
        (other, slot)
        for other, row in enumerate(face_up)
        if other not in (seat, locked)
        for slot in range(len(row))
    ]
    if power == "spy":
        return tuple(f"spy {other} {slot}" for other, slot in theirs if not face_up[other][slot])
    mine = range(len(face_up[seat]))
    return tuple(f"swap {my_slot} {other} {slot}" for my_slot in mine for other, slot in theirs)


def if_drawn(view: View, value: int) -> Options:
    """List what the viewer could do with that card's power, for a bot that thinks ahead."""
    assert view.seat is not None
    if view.phase == "drawn":
        return view.options
    power = POWERS.get(value)
    locked = view.rules.locked_seat(view.caller)
    return for_power(power, view.seat, view.face_up, locked) if power else ()


@lru_cache(maxsize=1 << 12)
def targets(options: Options, verb: str) -> frozenset[Place]:
    """List the other players' cards that these options spy on, or swap with."""
    moves = map(parse, options)
    return frozenset(move.target for move in moves if move.verb == verb and move.target)


def allows(view: View, text: str) -> bool:
    """Return whether a move is legal. `options` leaves out most exchanges of several cards."""
    move = parse(text)
    if move.is_exchange:
        return all(write(move.verb, slot) in view.options for slot in move.slots)
    return move.text in view.options


def _exchanges(verb: str, alike: Likeness) -> Options:
    row = (None,) * alike if isinstance(alike, int) else alike
    groups = ([s for s, first in enumerate(row) if first == slot] for slot in range(len(row)))
    singles = (write(verb, slot) for slot in range(len(row)))
    return (*singles, *(write(verb, *group) for group in groups if len(group) > 1))
