"""Notes on each card in the rows, which follow it through exchanges and swaps."""

from dataclasses import dataclass

from cabo import Event, View
from cabo.effects import is_miss, looked_at, rearrange
from cabo.moves import parse
from cabo.rules import ROW_SIZE
from cabo.view import ROUND_END

HIGHEST = 13


@dataclass(slots=True)
class Note:
    """What one seat has noticed about one card."""

    seen_by: set[int]
    ceiling: int = HIGHEST
    """What its owner's play suggests that the card is at most."""
    age: int = 0
    """The turns that the bot has had since last seeing the card."""
    moved: bool = False
    """Whether it has changed its place since the bot's last turn."""
    recalled: int | None = None
    """What a forgetful bot takes it for."""
    fresh: bool = True
    """Whether the bot has seen it since last consulting the notes."""


class Notes:
    """One seat's notes, by seat and slot. After a gap in the views they start afresh."""

    def __init__(self) -> None:
        self.rows: list[list[Note]] = []
        self._seat: int | None = None
        self._round = self._turns_begun = 0
        self._in_hand = Note(set())

    def follow(self, view: View) -> None:
        if view.round != self._round or view.seat != self._seat or view.phase == "look":
            self.rows = [[Note(set()) for _ in range(ROW_SIZE)] for _ in view.rows]
            self._seat, self._round, self._turns_begun = view.seat, view.round, 0
        try:
            for event in this_round(view):
                self._note(event)
            in_step = list(map(len, self.rows)) == list(map(len, view.rows))
        except IndexError:
            in_step = False
        turns_begun = view.turns + (view.phase in ("drawn", "place"))
        if not in_step or self._turns_begun != turns_begun:
            self.rows = [[Note(set(seats)) for seats in row] for row in view.seen_by]
            self._turns_begun = turns_begun

    def _note(self, event: Event) -> None:
        seat, move, everybody = event.seat, parse(event.move), range(len(self.rows))
        assert seat is not None
        if move.phase == "turn":
            self._turns_begun += 1
            self._in_hand = Note(set(everybody) if move.verb == "take" else {seat})
        missed = is_miss(event)
        if move.is_exchange and not missed:
            self._read_exchange(seat, move.slots, event.shown[0])
        elif move.verb in ("discard", "spy"):
            self._reject(seat, event.shown[0])
        elif move.verb == "swap":
            for owner, slot in move.places(seat):
                self.rows[owner][slot].moved = True
        for owner, slot in looked_at(event):
            note = self.rows[owner][slot]
            note.seen_by.update(everybody if missed else (seat,))
            note.fresh |= missed or seat == self._seat
        rearrange(self.rows, event, self._in_hand)
        if move.phase == "place":
            self._in_hand = Note(set())  # Any card that follows has been seen by nobody.

    def _read_exchange(self, seat: int, slots: tuple[int, ...], thrown: int) -> None:
        """Infer the card that was kept from the cards that were given up."""
        row, new = self.rows[seat], self._in_hand
        if len(slots) > 1:
            new.ceiling = min(HIGHEST, thrown * len(slots))
            for note in row[min(slots[1:]) :]:
                note.moved = True
        elif seat in row[slots[0]].seen_by:
            self._reject(seat, thrown)
            new.ceiling = max(0, thrown - 1)
        else:
            new.ceiling = 7  # Few give up an unknown card for a high one.

    def _reject(self, seat: int, value: int) -> None:
        """Note a card that was thrown away: its player is unlikely to know of a higher one."""
        for note in self.rows[seat]:
            if seat in note.seen_by:
                note.ceiling = min(note.ceiling, value)


def this_round(view: View) -> list[Event]:
    """Return the view's moves since the last deal."""
    moves: list[Event] = []
    for event in view.events:
        if event.seat is not None:
            moves.append(event)
        elif event.move == ROUND_END:
            moves.clear()
    return moves
