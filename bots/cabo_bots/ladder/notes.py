"""Notes on each card in the rows, which follow it through exchanges and swaps."""

from dataclasses import dataclass

from cabo import Event, View
from cabo.moves import parse
from cabo.rules import ROW_SIZE

HIGHEST = 13


@dataclass(slots=True)
class Note:
    seen_by: set[int]
    ceiling: int = HIGHEST
    """What its owner's play suggests that the card is at most."""
    age: int = 0
    """The turns that the note's keeper has had since last seeing the card."""
    moved: bool = False
    """Whether it has changed its place since the keeper's last turn."""
    recalled: int | None = None
    """What a forgetful keeper takes it for."""
    fresh: bool = True
    """Whether the keeper has seen it since last consulting the notes."""


class Notes:
    """One seat's notes, by seat and slot. After a gap in the views they start afresh."""

    def __init__(self) -> None:
        self.rows: list[list[Note]] = []
        self._seat: int | None = None
        self._round = self._turns = 0
        self._placing: set[int] = set()  # Who has seen the card that a failed exchange adds.

    def follow(self, view: View) -> None:
        events = this_round(view)
        if view.round != self._round or view.seat != self._seat or view.phase == "look":
            self.rows = [[Note(set()) for _ in range(ROW_SIZE)] for _ in view.rows]
            self._seat, self._round, self._turns = view.seat, view.round, 0
        try:
            for event in events:
                self._note(event)
            in_step = list(map(len, self.rows)) == list(map(len, view.rows))
        except IndexError:
            in_step = False
        if not in_step or (self._turns != view.turns and view.phase != "place"):
            self.rows = [[Note(set(seats)) for seats in row] for row in view.seen_by]
            self._turns = view.turns

    def _note(self, event: Event) -> None:
        seat = event.seat
        assert seat is not None
        _, verb, numbers, _ = parse(event.move)
        row = self.rows[seat]
        match verb:
            case "draw":
                return
            case "look":
                self._show([row[slot] for slot in numbers], {seat})
                return
            case "take" | "replace" if len(set(event.shown)) > 1:
                self._show([row[slot] for slot in numbers], set(range(len(self.rows))))
                self._placing = set(range(len(self.rows))) if verb == "take" else {seat}
                return
            case "left" | "right":
                row.insert(0 if verb == "left" else len(row), Note(self._placing))
                is_penalty, self._placing = not self._placing, set()
                if is_penalty:
                    return
            case "take" | "replace":
                self._exchange(seat, numbers, event.shown[0], verb == "take")
            case "discard":
                self._reject(seat, event.shown[0])
            case "peek":
                self._show([row[numbers[0]]], {seat})
            case "spy":
                self._reject(seat, event.shown[0])
                self._show([self.rows[numbers[0]][numbers[1]]], {seat})
            case "swap":
                mine, other, theirs = numbers
                row[mine], self.rows[other][theirs] = self.rows[other][theirs], row[mine]
                row[mine].moved = self.rows[other][theirs].moved = True
        self._turns += 1

    def _exchange(self, seat: int, slots: tuple[int, ...], thrown: int, taken: bool) -> None:
        row = self.rows[seat]
        new = Note(set(range(len(self.rows))) if taken else {seat})
        if len(slots) > 1:
            new.ceiling = min(HIGHEST, thrown * len(slots))
        elif seat in row[slots[0]].seen_by:
            self._reject(seat, thrown)
            new.ceiling = max(0, thrown - 1)
        else:
            new.ceiling = 7  # Few give up an unknown card for a high one.
        row[slots[0]] = new
        if len(slots) > 1:
            for note in row[min(slots[1:]) :]:
                note.moved = note is not new
            row[:] = [note for slot, note in enumerate(row) if slot not in slots[1:]]

    def _reject(self, seat: int, value: int) -> None:
        """Whoever throws a card away is unlikely to know of a higher one in their row."""
        for note in self.rows[seat]:
            if seat in note.seen_by:
                note.ceiling = min(note.ceiling, value)

    def _show(self, notes: list[Note], seats: set[int]) -> None:
        for note in notes:
            note.seen_by |= seats
            note.fresh |= self._seat in seats


def this_round(view: View) -> tuple[Event, ...]:
    """The view's events since the last deal."""
    for index in range(len(view.events), 0, -1):
        if view.events[index - 1].seat is None:
            return view.events[index:]
    return view.events
