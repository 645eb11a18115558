"""Following a game from view to view, to keep each card's story and each player's profile."""

from typing import NamedTuple

from cabo import Event, View
from cabo.moves import parse
from cabo.view import ROUND_END
from cabo_bots.builtin.expert.profiles import SIGNS, Floats, note_round_end, note_signs
from cabo_bots.builtin.expert.stories import NO_CEILING, STORY, THROWN_SHIFT, note_move
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import flatten, read_move


class Position(NamedTuple):
    """A round as one seat knows it, with that seat's notes."""

    seat: int
    flat: f.Flat
    profiles: Floats


class Tracker:
    """Remembers what the others' play has shown. Give it each view from which its seat moves.

    It replays a view's events on the last view's round. After a gap, the cards get the usual
    stories. In a new game the profiles start afresh.
    """

    def __init__(self) -> None:
        self._view: View | None = None
        self._position = Position(0, [], [])

    def follow(self, view: View) -> Position:
        assert view.seat is not None
        if view == self._view:
            return self._position
        flat, profiles = with_usual_stories(view), [0.0] * (SIGNS * len(view.rows))
        if self._is_same_game(view):
            played, profiles = self._position.flat.copy(), self._position.profiles.copy()
            if not catch_up(played, profiles, view):
                profiles = self._position.profiles
            elif view.phase != "look":
                for seat, row in enumerate(view.rows):
                    for index in range(f.place(seat, 0), f.place(seat, len(row))):
                        flat[index] = flat[index] & ~STORY | played[index] & STORY
        self._view, self._position = view, Position(view.seat, flat, profiles)
        return self._position

    def _is_same_game(self, view: View) -> bool:
        last = self._view
        if last is None or (view.round, view.phase) == (1, "look"):
            return False
        is_same_seat = last.seat == view.seat and len(last.rows) == len(view.rows)
        return is_same_seat and last.scores == view.scores[: len(last.scores)]


def catch_up(flat: f.Flat, profiles: Floats, view: View) -> bool:
    """Apply a view's events to the last view's round, and return whether they lead to this one."""
    sizes = slice(f.SIZES, f.SIZES + len(view.rows))
    for event in view.events:
        if event.move == ROUND_END and event.rows:
            if flat[f.PHASE] != f.OVER or flat[sizes] != list(map(len, event.rows)):
                return False
            for seat, row in enumerate(event.rows):
                for slot, value in enumerate(row):
                    flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
            note_round_end(flat, profiles)
            return view.phase == "look"
        if event.seat is not None and not replay(flat, profiles, event):
            return False
    return flat[f.TURNS] == view.turns and flat[sizes] == list(map(len, view.rows))


def with_usual_stories(view: View) -> f.Flat:
    """Flatten a view, and give each card that its owner knows the story that is usual by now."""
    flat, laps = flatten(view), view.turns // len(view.rows)
    usual = (max(4, 13 - 2 * laps) ^ NO_CEILING) << THROWN_SHIFT
    for seat, row in enumerate(view.seen_by):
        for slot, seen_by in enumerate(row):
            flat[f.place(seat, slot)] |= usual if seat in seen_by else 0
    return flat


def replay(flat: f.Flat, profiles: Floats, event: Event) -> bool:
    """Play an event, unless it cannot follow from this round."""
    seat, shown = event.seat, event.shown
    assert seat is not None
    move = parse(event.move)
    if any(slot >= flat[f.SIZES + owner] for owner, slot in move.places(seat)):
        return False
    if move.phase != f.PHASES[flat[f.PHASE]]:
        return False
    if move.is_exchange:
        for slot, value in zip(move.slots, shown):
            flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
    elif move.phase == "drawn":
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | shown[0]
    note_signs(flat, seat, packed := read_move(event.move), profiles)
    note_move(flat, seat, packed)
    f.play(flat, seat, packed)
    return True
