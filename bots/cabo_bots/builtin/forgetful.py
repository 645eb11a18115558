"""Rules of thumb, played from a memory that fades as a person's does."""

import random
from typing import NamedTuple

from cabo import Bot, View
from cabo.moves import write
from cabo.options import targets
from cabo_bots.builtin.notes import HIGHEST, Note, Notes
from cabo_bots.builtin.patience import is_overdue

AVERAGE = 6.5

Row = list[int | None]


class Habits(NamedTuple):
    """How well a forgetful bot remembers and plays."""

    fading: float
    """The chance to lose a card in one turn, for each turn since it was seen."""
    losing_track: float
    """The chance to lose a card when it moves."""
    muddling: float
    """The chance that a lost card is remembered wrongly, which leads to failed exchanges."""
    overlooking: float
    """The chance to overlook a set or a good discard."""
    calls_at: int
    """The sum that feels low enough at the start of a round."""
    wary: bool
    """Whether it looks at the other rows before it calls."""


class Forgetful(Bot):
    """Follows rules of thumb from a memory that fades."""

    def __init__(self, seed: int, habits: Habits) -> None:
        self._rng = random.Random(seed)
        self._habits = habits
        self._notes = Notes()

    def act(self, view: View) -> str:
        assert view.seat is not None
        self._notes.follow(view)
        if view.phase not in ("turn", "drawn"):
            return self._rng.choice(view.options)
        rows = [
            [self._recall(*card, view.phase == "turn") for card in zip(*row)]
            for row in zip(self._notes.rows, view.rows, view.face_up)
        ]
        if view.drawn is None:
            return self._start_turn(view, view.seat, rows)
        return self._use(view, view.seat, rows, view.drawn)

    def _recall(self, note: Note, value: int | None, face_up: bool, new_turn: bool) -> int | None:
        if face_up or value is None:
            return value
        if note.fresh:
            note.recalled, note.age, note.fresh = value, 0, False
        if new_turn:
            habits = self._habits
            risk = habits.fading * note.age + habits.losing_track * note.moved
            note.age, note.moved = note.age + 1, False
            if note.recalled is not None and self._rng.random() < risk:
                muddled = min(HIGHEST, max(0, value + self._rng.choice((-2, -1, 1, 2))))
                note.recalled = muddled if self._rng.random() < habits.muddling else None
        return note.recalled

    def _start_turn(self, view: View, seat: int, rows: list[Row]) -> str:
        if is_overdue(view) or ("cabo" in view.options and self._feels_lowest(view, seat, rows)):
            return "cabo"
        if "take 0" in view.options and not self._overlooks():
            top = view.discards[-1]
            slots, gain = self._exchange(rows[seat], top)
            if gain >= (2 if top <= 4 else 7):
                return write("take", *slots)
        return "draw"

    def _feels_lowest(self, view: View, seat: int, rows: list[Row]) -> bool:
        laps = view.turns // len(rows)
        mine = sum(map(worth, rows[seat]))
        if rows[seat].count(None) > 1 or mine > self._habits.calls_at + laps // 4:
            return False
        hidden = max(2.5, AVERAGE - laps / 2)  # Rows get better as the round goes on.
        return not self._habits.wary or all(
            mine < sum(hidden if card is None else card for card in row)
            for other, row in enumerate(rows)
            if other != seat
        )

    def _use(self, view: View, seat: int, rows: list[Row], drawn: int) -> str:
        row = rows[seat]
        slots, gain = self._exchange(row, drawn)
        if None in row and gain < 4 and view.caller is None:
            peek = write("peek", row.index(None))
            if peek in view.options:
                return peek
        theirs = [
            (card, (other, slot))
            for other in range(len(rows))
            for slot, card in enumerate(rows[other])
            if other != seat
        ]
        self._rng.shuffle(theirs)
        can_swap, can_spy = targets(view.options, "swap"), targets(view.options, "spy")
        if swaps := [(card, place) for card, place in theirs if place in can_swap]:
            worst = max(range(len(row)), key=lambda slot: worth(row[slot]))
            card, place = min(swaps, key=lambda swap: worth(swap[0]))
            if worth(row[worst]) - worth(card) > max(gain, 1):
                return write("swap", worst, *place)
        if gain > 0:
            return write("replace", *slots)
        hidden = [place for card, place in theirs if card is None and place in can_spy]
        return write("spy", *hidden[0]) if hidden else "discard"

    def _exchange(self, row: Row, new: int) -> tuple[list[int], float]:
        """Return the slots best given up for a new card, and the points that this saves."""
        choices = [[slot] for slot in range(len(row))]
        if not self._overlooks():
            choices += [
                [slot for slot, card in enumerate(row) if card == value]
                for value in dict.fromkeys(row)
                if value is not None
            ]
        slots = max(choices, key=lambda slots: worth(row[slots[0]]) * len(slots))
        return slots, worth(row[slots[0]]) * len(slots) - new

    def _overlooks(self) -> bool:
        return self._rng.random() < self._habits.overlooking


def worth(card: int | None) -> float:
    return AVERAGE if card is None else card
