"""Where a move left its cards, for those who show a game."""

from cabo.moves import parse
from cabo.view import Event, View

Place = tuple[int, int]


def is_miss(event: Event) -> bool:
    """Whether the move was an exchange of cards that did not match."""
    return event.move.startswith(("take", "replace")) and len(set(event.shown)) > 1


def touched_slots(event: Event, after: View) -> list[Place]:
    """The seat and slot of each card that the move touched, as the rows lie after it."""
    assert event.seat is not None
    _, verb, numbers, _ = parse(event.move)
    if verb in ("look", "peek") or is_miss(event):
        return [(event.seat, slot) for slot in numbers]
    if verb in ("take", "replace"):
        return [(event.seat, numbers[0] - sum(slot < numbers[0] for slot in numbers))]
    if verb in ("left", "right"):
        return [(event.seat, 0 if verb == "left" else len(after.rows[event.seat]) - 1)]
    if verb == "spy":
        return [(numbers[0], numbers[1])]
    return [(event.seat, numbers[0]), (numbers[1], numbers[2])] if verb == "swap" else []
