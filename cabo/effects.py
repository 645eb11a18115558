"""What an event did to the cards, for those who show a game or keep notes on it."""

from typing import TypeVar

from cabo.moves import Place, parse
from cabo.view import Event, View

T = TypeVar("T")


def is_miss(event: Event) -> bool:
    """Return whether the move was an exchange of cards that did not match."""
    if event.seat is None:
        return False
    move = parse(event.move)
    return move.is_exchange and len(set(event.shown[: len(move.slots)])) > 1


def thrown_after_miss(event: Event) -> int | None:
    """Return the new card of a failed exchange, under rules that discard it."""
    is_thrown = is_miss(event) and len(event.shown) > len(parse(event.move).slots)
    return event.shown[-1] if is_thrown else None


def secret_of(event: Event) -> tuple[int, ...]:
    """Return the values that the move showed to the mover alone, if this is the mover's event."""
    verb = "" if event.seat is None else parse(event.move).verb
    if verb in ("look", "draw"):
        return event.shown
    return event.shown[1:] if verb in ("peek", "spy") else ()


def without_secret(event: Event) -> Event:
    secret = secret_of(event)
    return Event(event.seat, event.move, event.shown[: -len(secret)]) if secret else event


def looked_at(event: Event) -> list[Place]:
    """Return the cards that were seen and put back: by everybody in a miss, else by the mover."""
    assert event.seat is not None
    move = parse(event.move)
    is_look = move.verb in ("look", "peek", "spy") or is_miss(event)
    return move.places(event.seat) if is_look else []


def touched_slots(event: Event, after: View) -> list[Place]:
    """Return the seat and slot of each card that the move touched, as the rows lie after it."""
    assert event.seat is not None
    move = parse(event.move)
    if move.is_exchange and not is_miss(event):
        return [(event.seat, move.slots[0] - sum(slot < move.slots[0] for slot in move.slots))]
    if move.phase == "place":
        return [(event.seat, 0 if move.verb == "left" else len(after.rows[event.seat]) - 1)]
    return move.places(event.seat)


def rearrange(rows: list[list[T]], event: Event, in_hand: T) -> None:
    """Move things that stand for the cards, as the event moved the cards."""
    assert event.seat is not None
    move, row = parse(event.move), rows[event.seat]
    if move.phase == "place":
        row.insert(0 if move.verb == "left" else len(row), in_hand)
    elif move.verb == "swap" and move.target:
        (mine,), (other, theirs) = move.slots, move.target
        row[mine], rows[other][theirs] = rows[other][theirs], row[mine]
    elif move.is_exchange and not is_miss(event):
        row[move.slots[0]] = in_hand
        for slot in sorted(move.slots[1:], reverse=True):
            del row[slot]
