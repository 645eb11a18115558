"""Moves in few words, spoken to one player. The page shows which cards were meant."""

from collections.abc import Sequence

from cabo import Event
from cabo.effects import is_miss
from cabo.moves import parse
from cabo_net.phrase import Phrase, Words, _, joined, labelled
from cabo_net.words.game import slot_names

_MOVES = {
    "look": (_("You look at two cards."), _("{name} looks at two cards.")),
    "draw": (_("You draw a card."), _("{name} draws a card.")),
    "take": (
        _("You take the discard, and throw away the {card}."),
        _("{name} takes the discard, and throws away the {card}."),
    ),
    "replace": (
        _("You keep the new card, and throw away the {card}."),
        _("{name} keeps the new card, and throws away the {card}."),
    ),
    "set": (
        _("You get rid of {count} cards at once, each a {card}."),
        _("{name} gets rid of {count} cards at once, each a {card}."),
    ),
    "miss": (_("Your cards do not match."), _("The cards of {name} do not match.")),
    "cabo": (
        _("You call Cabo! Everybody else has one more turn."),
        _("{name} calls Cabo! Everybody else has one more turn."),
    ),
    "discard": (_("You discard the {card}."), _("{name} discards the {card}.")),
    "peek": (_("You peek at one of your cards."), _("{name} peeks at a card.")),
    "spy": (_("You spy on {other}."), _("{name} spies on {other}.")),
    "swap": (_("You swap a card with {other}."), _("{name} swaps a card with {other}.")),
    "left": (_("You add a card at the left end."), _("{name} adds a card at the left end.")),
    "right": (_("You add a card at the right end."), _("{name} adds a card at the right end.")),
}
"""Each as the mover is told it, and as the others are."""
_DONE_TO_YOU = {
    "spy": _("{name} spies on one of your cards."),
    "swap": _("{name} swaps a card with you!"),
}


def move_talk(event: Event, names: Sequence[str], you: int | None) -> Phrase:
    move = parse(event.move)
    kind = "miss" if is_miss(event) else "set" if move.is_exchange and move.slots[1:] else move.verb
    words, other = _MOVES[kind][event.seat != you], move.target and move.target[0]
    if move.target and other == you:
        words = _DONE_TO_YOU[kind]
    return words.format(
        name=names[event.seat or 0],
        other=names[other or 0],
        card=event.shown[0] if event.shown else "",
        count=len(move.slots),
    )


def places_talk(event: Event, names: Sequence[str], you: int | None) -> Words:
    """Say which cards a move named, for the log and for somebody who cannot see them move."""
    by_seat: dict[int, list[int]] = {}
    for seat, slot in parse(event.move).places(event.seat or 0):
        by_seat.setdefault(seat, []).append(slot)
    owners = {seat: _("you") if seat == you else names[seat] for seat in by_seat}
    places = joined("; ", (labelled(owners[s], slot_names(slots)) for s, slots in by_seat.items()))
    return places and joined("", ["(", places, ")"])
