"""One round: the true state of the cards, and what each move does to it (1 to 5.1).

Every move checks first and changes after. It returns what it showed to everybody, and what it
showed to the mover alone.
"""

from collections.abc import Callable
from typing import Any

from cabo import card
from cabo.card import FACE_UP, VALUE, Card
from cabo.deck import POWERS, Deck
from cabo.errors import IllegalMove
from cabo.moves import Move, Phase
from cabo.rules import MAX_TURNS, ROW_SIZE, Rules

Numbers = tuple[int, ...]
Shown = tuple[Numbers, Numbers]

NOTHING: Shown = ((), ())


class Round:
    """The cards of one round, and whose move it is."""

    def __init__(self, deck: Deck, players: int, starter: int, rules: Rules) -> None:
        self.players = players
        self.rules = rules
        self.deck = list(deck[: players * ROW_SIZE : -1])  # Top card last.
        self.discards: Numbers = (deck[players * ROW_SIZE],)
        self.hand: Card | None = None
        self.phase: Phase = "look"
        self.starter = self.to_move = starter
        self.yet_to_look = [*range(starter, players), *range(starter)]
        self.caller: int | None = None
        self.turns = 0
        self.penalty_due = False
        unseen = card.face_down(players)
        dealt = [unseen[value] for value in deck[: players * ROW_SIZE]]
        self.lay([dealt[first : first + ROW_SIZE] for first in range(0, len(dealt), ROW_SIZE)])

    def lay(self, rows: list[list[Card]]) -> None:
        self.rows = rows
        self._columns = [[*zip(*row)] for row in rows]
        # For each field of a card, that field by seat and slot: values, faces, each viewer's rows.
        self.layers: list[Any] = [*zip(*self._columns)]

    def copy(self) -> "Round":
        copy = Round.__new__(Round)
        copy.__dict__.update(self.__dict__)
        copy.deck = self.deck.copy()
        copy.yet_to_look = self.yet_to_look.copy()
        copy.rows = [row.copy() for row in self.rows]
        copy._columns = self._columns.copy()
        return copy

    def turn_all_up(self) -> None:
        face_up = card.seen_by_all(self.players, True)
        self.lay([[face_up[value] for value in row] for row in self.layers[VALUE]])

    def renew_deck(self, deck: Deck) -> None:
        """Make a deck of all discards but the top one (8.4), when a turn would have none."""
        self.deck, self.discards = list(reversed(deck)), self.discards[-1:]

    def look(self, seat: int, move: Move) -> Shown:
        self._check_slots(seat, move.slots)
        row = self.rows[seat]
        a, b = move.slots
        row[a] = card.shown_to(row[a], seat)
        row[b] = card.shown_to(row[b], seat)
        self._row_changed(seat)
        self.yet_to_look.remove(seat)
        if self.yet_to_look:
            self.to_move = self.yet_to_look[0]
        else:
            self.phase, self.to_move = "turn", self.starter
        return (), (row[a][VALUE], row[b][VALUE])

    def draw(self, seat: int, _: Move) -> Shown:
        value = self.deck.pop()
        self.hand = card.face_down(self.players, seat)[value]
        self.phase = "drawn"
        return (), (value,)

    def take(self, seat: int, move: Move) -> Shown:
        if not self.discards:
            raise IllegalMove("the discard pile is empty")
        self._check_slots(seat, move.slots)
        cards = card.seen_by_all(self.players, self.rules.taken_cards_stay_up)
        taken, self.discards = cards[self.discards[-1]], self.discards[:-1]
        return self._exchange(seat, move.slots, taken)

    def cabo(self, seat: int, _: Move) -> Shown:
        if self.caller is not None:
            raise IllegalMove(f"seat {self.caller} has already called in this round")
        self.caller = seat
        self._end_turn()
        return NOTHING

    def discard(self, seat: int, _: Move) -> Shown:
        return self._discard_hand(), ()

    def replace(self, seat: int, move: Move) -> Shown:
        assert self.hand
        self._check_slots(seat, move.slots)
        return self._exchange(seat, move.slots, self.hand)

    def peek(self, seat: int, move: Move) -> Shown:
        self._check_power("peek")
        return self._show_secretly(seat, seat, move.slots[0])

    def spy(self, seat: int, move: Move) -> Shown:
        assert move.target
        other, slot = move.target
        self._check_power("spy")
        self._check_other(seat, other)
        return self._show_secretly(seat, other, slot)

    def swap(self, seat: int, move: Move) -> Shown:
        assert move.target
        (my_slot,), (other, slot) = move.slots, move.target
        self._check_power("swap")
        self._check_other(seat, other)
        self._check_slots(seat, (my_slot,))
        self._check_slots(other, (slot,))
        mine, theirs = self.rows[seat], self.rows[other]
        mine[my_slot], theirs[slot] = theirs[slot], mine[my_slot]
        self._row_changed(seat)
        self._row_changed(other)
        return self._discard_hand(), ()

    def left(self, seat: int, _: Move) -> Shown:
        return self._place(seat, 0)

    def right(self, seat: int, _: Move) -> Shown:
        return self._place(seat, len(self.rows[seat]))

    def _exchange(self, seat: int, slots: Numbers, new: Card) -> Shown:
        row = self.rows[seat]
        values: Numbers = ()
        for slot in slots:
            values += (row[slot][VALUE],)
        if values.count(values[0]) == len(values):
            self.discards += values
            row[slots[0]] = new
            if len(slots) > 1:
                for slot in sorted(slots[1:], reverse=True):
                    del row[slot]
            self._end_turn()
        else:
            for slot in slots:
                row[slot] = card.shown_to_all(row[slot], self.rules.failed_cards_stay_up)
            self.hand = new
            if self.rules.after_miss == "discard":
                values += self._discard_hand()
            else:
                self.penalty_due = self.rules.is_bad_miss(values) and bool(self.deck)
                self.phase = "place"
        self._row_changed(seat)
        return values, ()

    def _place(self, seat: int, slot: int) -> Shown:
        assert self.hand
        self.rows[seat].insert(slot, self.hand)
        self._row_changed(seat)
        if self.penalty_due:
            self.penalty_due = False
            self.hand = card.face_down(self.players)[self.deck.pop()]
        else:
            self._end_turn()
        return NOTHING

    def _show_secretly(self, seat: int, owner: int, slot: int) -> Shown:
        self._check_slots(owner, (slot,))
        row = self.rows[owner]
        if row[slot][FACE_UP]:
            raise IllegalMove(f"slot {slot} of seat {owner} lies face up")
        row[slot] = card.shown_to(row[slot], seat)
        self._row_changed(owner)
        return self._discard_hand(), (row[slot][VALUE],)

    def _discard_hand(self) -> Numbers:
        assert self.hand
        discarded = (self.hand[VALUE],)
        self.discards += discarded
        self._end_turn()
        return discarded

    def _end_turn(self) -> None:
        self.hand = None
        self.turns += 1
        self.to_move = (self.to_move + 1) % self.players
        stalled = self.caller is None and self.turns >= MAX_TURNS
        over = self.to_move == self.caller or stalled
        if not self.deck and (self.rules.empty_deck == "ends-round" or len(self.discards) < 2):
            over = True
        self.phase = "over" if over else "turn"

    def _row_changed(self, seat: int) -> None:
        self._columns[seat] = [*zip(*self.rows[seat])]
        self.layers = [*zip(*self._columns)]

    def _check_slots(self, seat: int, slots: Numbers) -> None:
        size = len(self.rows[seat])
        for slot in slots:
            if slot >= size:
                has = "only slot 0" if size == 1 else f"slots 0 to {size - 1}"
                raise IllegalMove(f"the row of seat {seat} has {has}")

    def _check_other(self, seat: int, other: int) -> None:
        if other >= self.players:
            raise IllegalMove(f"the table has seats 0 to {self.players - 1}")
        if other == seat:
            raise IllegalMove(f"seat {seat} is the mover's own; name another player's")
        if other == self.rules.locked_seat(self.caller):
            raise IllegalMove(f"seat {other} has called, and its cards are locked")

    def _check_power(self, power: str) -> None:
        assert self.hand
        if POWERS.get(self.hand[VALUE]) != power:
            needed = " or ".join(str(value) for value in POWERS if POWERS[value] == power)
            raise IllegalMove(f"{power} needs a drawn {needed}, not a {self.hand[VALUE]}")


MOVES: dict[str, Callable[[Round, int, Move], Shown]] = {
    "look": Round.look,
    "draw": Round.draw,
    "take": Round.take,
    "cabo": Round.cabo,
    "discard": Round.discard,
    "replace": Round.replace,
    "peek": Round.peek,
    "spy": Round.spy,
    "swap": Round.swap,
    "left": Round.left,
    "right": Round.right,
}
