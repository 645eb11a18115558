"""Whether a host's state hangs together. msgpack's types alone let nonsense through."""

from typing import TypeVar

import msgspec

from cabo import Event, IllegalMove, View
from cabo.moves import parse
from cabo.text import clean_name
from cabo.view import RESHUFFLE, ROUND_END
from cabo_net.messages import SeatInfo, State, Tally

Named = TypeVar("Named", SeatInfo, Tally)

_VALUES = {None, *range(14)}
_LONGEST_ROW, _MOST_EVENTS, _MOST_ROUNDS = 52, 200, 2000
_SHOWN = {"take": 1, "replace": 1, "discard": 1, "peek": 1, "spy": 1, "swap": 1}


def checked(state: State) -> State | None:
    """Return the state with harmless names, or None if it cannot be shown."""
    seats = {None, *range(len(state.seats))}
    try:
        if state.seat not in seats or (state.view and not _is_sane(state.view, state, seats)):
            return None
    except IllegalMove:
        return None
    return msgspec.structs.replace(state, seats=_cleaned(state.seats), tally=_cleaned(state.tally))


def _cleaned(named: tuple[Named, ...]) -> tuple[Named, ...]:
    return tuple(msgspec.structs.replace(each, name=clean_name(each.name, 40)) for each in named)


def _is_sane(view: View, state: State, seats: set[int | None]) -> bool:
    players, shape = len(state.seats), list(map(len, view.rows))
    per_seat = (view.rows, view.totals, view.reset_used, *view.scores)
    return (
        players > 1
        and view.seat == state.seat
        and all(len(each) == players for each in per_seat)
        and all(0 < size <= _LONGEST_ROW for size in shape)
        and shape == list(map(len, view.face_up)) == list(map(len, view.seen_by))
        and {view.to_move, view.starter, view.caller, *view.winners} <= seats
        and (view.to_move is None) == (view.phase == "over") == bool(view.winners)
        and _VALUES.issuperset(value for row in view.rows for value in row)
        and _VALUES.issuperset((view.drawn, *view.discards))
        and 0 <= view.deck_size <= _LONGEST_ROW
        and len(view.scores) == view.round - (view.phase != "over") < _MOST_ROUNDS
        and len(view.events) < _MOST_EVENTS
        and all(_is_sane_event(event, players, seats) for event in view.events)
        and all(view.seat is not None and _fits(move, view) for move in view.options)
    )


def _is_sane_event(event: Event, players: int, seats: set[int | None]) -> bool:
    if event == Event(None, RESHUFFLE, ()):
        return True
    if event.seat is None:
        rows, scores = event.rows or (), event.scores or ()
        return (
            event.move == ROUND_END
            and len(rows) == len(scores) == players
            and all(0 < len(row) <= _LONGEST_ROW and _VALUES.issuperset(row) for row in rows)
            and {event.caller, event.kamikaze, *event.resets} <= seats
        )
    move = parse(event.move)
    return (
        event.seat in seats
        and move.text == event.move
        and _SHOWN.get(move.verb, 0) <= len(event.shown) <= _LONGEST_ROW
        and _VALUES.issuperset(event.shown)
        and (not move.target or move.target[0] in seats)
    )


def _fits(text: str, view: View) -> bool:
    move = parse(text)
    return (move.text, move.phase) == (text, view.phase) and all(
        seat < len(view.rows) and slot < len(view.rows[seat])
        for seat, slot in move.places(view.seat or 0)
    )
