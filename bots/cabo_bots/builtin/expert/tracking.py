"""Following a round from view to view, to keep each card's story."""

from cabo import Event, View
from cabo.moves import parse
from cabo_bots.builtin.expert.stories import NO_CEILING, STORY, THROWN_SHIFT, note_move
from cabo_bots.builtin.notes import this_round
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import flatten, read_move


class Tracker:
    """Replays each view's events on the last view's round, to keep the cards' stories."""

    def __init__(self) -> None:
        self._view: View | None = None
        self._flat: f.Flat = []

    def follow(self, view: View) -> f.Flat:
        if view != self._view:
            flat = with_usual_stories(view)
            if self._catch_up(view):
                for seat, row in enumerate(view.rows):
                    for index in range(f.place(seat, 0), f.place(seat, len(row))):
                        flat[index] = flat[index] & ~STORY | self._flat[index] & STORY
            self._view, self._flat = view, flat
        return self._flat.copy()

    def _catch_up(self, view: View) -> bool:
        """Apply the new events, and return whether they lead to this view. A gap breaks that."""
        last, flat = self._view, self._flat
        if last is None or view.phase == "look":
            return False
        if (last.seat, last.scores, len(last.rows)) != (view.seat, view.scores, len(view.rows)):
            return False
        if not all(replay(flat, event) for event in this_round(view)):
            return False
        sizes = flat[f.SIZES : f.SIZES + len(view.rows)]
        return flat[f.TURNS] == view.turns and sizes == list(map(len, view.rows))


def with_usual_stories(view: View) -> f.Flat:
    """Flatten a view, and give each card that its owner knows the story that is usual by now."""
    flat, laps = flatten(view), view.turns // len(view.rows)
    usual = (max(4, 13 - 2 * laps) ^ NO_CEILING) << THROWN_SHIFT
    for seat, row in enumerate(view.seen_by):
        for slot, seen_by in enumerate(row):
            flat[f.place(seat, slot)] |= usual if seat in seen_by else 0
    return flat


def replay(flat: f.Flat, event: Event) -> bool:
    """Play an event, unless it cannot follow from this round."""
    seat, shown = event.seat, event.shown
    assert seat is not None
    move = parse(event.move)
    if any(slot >= flat[f.SIZES + owner] for owner, slot in move.places(seat)):
        return False
    if (move.phase in ("drawn", "place")) != (flat[f.HAND] != f.NONE):
        return False
    if move.verb == "look":
        for slot in move.slots:
            flat[f.place(seat, slot)] |= f.seen_bit(seat)
        return True
    if move.is_exchange:
        for slot, value in zip(move.slots, shown):
            flat[f.place(seat, slot)] = flat[f.place(seat, slot)] & ~f.VALUE | value
    elif move.phase == "drawn":
        flat[f.HAND] = flat[f.HAND] & ~f.VALUE | shown[0]
    note_move(flat, seat, packed := read_move(event.move))
    f.play(flat, seat, packed)
    return True
