"""A card counter: it prices every move in points, and makes the best."""

from collections.abc import Iterator
from math import exp, sqrt
from typing import NamedTuple

from cabo import DECK, POWERS, Bot, View
from cabo.moves import write
from cabo_bots.ladder.notes import Notes

VALUES = range(14)
COPIES = [DECK.count(value) for value in VALUES]


class Weights(NamedTuple):
    """Mostly in points. `python -m training.tune_hard` finds them by self-play."""

    knowing: float = 5.803  # Knowing one more of my cards.
    shrinking: float = 4.742  # Having one card fewer.
    pairing: float = 1.068  # The share of a matching card that a later exchange will save.
    showing: float = 1.438  # Showing a low card, which invites a swap.
    feeding: float = 0.119  # Each point that my discard offers the next player.
    spying: float = -0.265
    harming: float = 0.658  # Each point that a swap adds to the other rows, on average.
    confusing: float = 2.456  # Leaving another player with a card that they have not seen.
    patience: float = 0.846  # Drawing, over taking.
    doubt: float = 0.01  # How likely a card above its ceiling still is.
    last_turn: float = 1.784  # What another player gains after my call, at least,
    last_share: float = 0.377  # and as a share of their worst card or set.
    spread: float = 0.101  # The uncertainty of that gain.
    nerve: float = 0.69  # The chance of being lowest that a call needs,
    nerve_by_gain: float = 0.002  # more when a draw promises much,
    nerve_by_sum: float = 0.008  # and by my sum,
    nerve_by_seats: float = -0.012  # and for each seat over two.


TUNED = Weights()


class Card(NamedTuple):
    value: int | None
    mean: float
    variance: float
    owner_knows: bool


class Hard(Bot):
    def __init__(self, seed: int, weights: Weights = TUNED) -> None:
        self._weights = weights
        self._notes = Notes()

    def act(self, view: View) -> str:
        self._notes.follow(view)
        if view.phase not in ("turn", "drawn"):
            return view.options[0]
        turn = Turn(view, self._notes, self._weights)
        return turn.start() if view.drawn is None else turn.use(view.drawn)[1]


class Turn:
    """One decision. A gain is the points that a move is worth, over leaving the row as it is."""

    def __init__(self, view: View, notes: Notes, weights: Weights) -> None:
        assert view.seat is not None
        self.view, self.seat, self.weights = view, view.seat, weights
        self.others = [seat for seat in range(len(view.rows)) if seat != view.seat]
        # Knowledge and sets pay only if I get another turn.
        self.future = float(view.caller is None and view.deck_size > len(view.rows))
        self.unseen = COPIES.copy()
        for value in (*view.discards, view.drawn, *(card for row in view.rows for card in row)):
            if value is not None:
                self.unseen[value] -= 1
        self._guesses: dict[int, tuple[float, float]] = {}
        self.rows = [
            [self._card(v, note.ceiling, seat in note.seen_by) for v, note in zip(*cards)]
            for seat, cards in enumerate(zip(view.rows, notes.rows))
        ]
        self.next = (self.seat + 1) % len(view.rows)
        self.next_worst = worst(self.rows[self.next])
        self.exchanges = list(self._exchanges())

    def start(self) -> str:
        weights, view = self.weights, self.view
        gains = (count * self.use(value)[0] for value, count in enumerate(self.unseen) if count)
        gain, move = sum(gains) / sum(self.unseen) + weights.patience * self.future, "draw"
        if view.discards:
            top = view.discards[-1]
            taken, slots = self._best_exchange(top)
            taken -= weights.showing * self.future * max(0, 5 - top) / 3
            if taken > gain:
                gain, move = taken, write("take", *slots)
        if view.caller is not None:
            return move
        mine = sum(card.mean for card in self.rows[self.seat])
        needed = weights.nerve + weights.nerve_by_gain * gain + weights.nerve_by_sum * mine
        needed += weights.nerve_by_seats * (len(self.others) - 1)
        return "cabo" if self.chance_of_lowest(mine) > needed else move

    def use(self, drawn: int) -> tuple[float, str]:
        """The best use of a drawn card, with its gain."""
        gain, move = max(self._powers(drawn), default=(0.0, "discard"))
        if gain <= 0:
            gain, move = 0.0, "discard"
        gain -= self._feeding(drawn)
        kept, slots = self._best_exchange(drawn)
        return (kept, write("replace", *slots)) if kept > gain else (gain, move)

    def chance_of_lowest(self, mine: float) -> float:
        weights, chance = self.weights, 1.0
        if mine == 0:
            return chance
        my_variance = sum(card.variance for card in self.rows[self.seat])
        for other in self.others:
            row = self.rows[other]
            gain = weights.last_turn + weights.last_share * worst(row)
            if other == self.next and self.view.discards:
                gain = max(gain, self.next_worst - self.view.discards[-1])
            margin = sum(card.mean for card in row) - gain - mine + 0.5
            variance = my_variance + sum(card.variance for card in row) + weights.spread**2
            chance /= 1 + exp(min(50, -1.7 * margin / sqrt(variance)))  # Close to a normal curve.
        return chance

    def _card(self, value: int | None, ceiling: int, owner_knows: bool) -> Card:
        if value is not None:
            return Card(value, value, 0, owner_knows)
        if ceiling not in self._guesses:
            doubt = max(0.01, self.weights.doubt)
            odds = [n * doubt if v > ceiling else n for v, n in enumerate(self.unseen)]
            mean = sum(v * odds[v] for v in VALUES) / sum(odds)
            self._guesses[ceiling] = (
                mean,
                sum((v - mean) ** 2 * odds[v] for v in VALUES) / sum(odds),
            )
        return Card(None, *self._guesses[ceiling], owner_knows)

    def _exchanges(self) -> Iterator[tuple[float, list[int], int | None]]:
        """Each card or known set that I could give up: the gain, the slots and their value."""
        row = self.rows[self.seat]
        for slot, card in enumerate(row):
            yield self._burden(card) - self._feeding(card.mean), [slot], card.value
            slots = [s for s, twin in enumerate(row) if twin.value == card.value]
            if card.value is not None and len(slots) > 1 and slot == slots[0]:
                extra = self._burden(card) + self.weights.shrinking * self.future
                gain = card.value + extra * (len(slots) - 1) - self._feeding(card.value)
                yield gain, slots, card.value

    def _best_exchange(self, new: int) -> tuple[float, list[int]]:
        held = self.view.rows[self.seat].count(new)
        paired = new * (1 - self.weights.pairing * self.future)
        return max(
            (gain - (paired if held > len(slots) * (value == new) else new), slots)
            for gain, slots, value in self.exchanges
        )

    def _burden(self, card: Card) -> float:
        """What it costs to hold one of my cards."""
        if card.value is None:
            return card.mean + self.weights.knowing * self.future
        is_paired = self.view.rows[self.seat].count(card.value) > 1
        return card.value * (1 - self.weights.pairing * self.future * is_paired)

    def _feeding(self, thrown: float) -> float:
        if self.next == self.view.caller:
            return 0
        wanted = self.next_worst - thrown - 2  # A draw would gain them a little anyway.
        return self.weights.feeding * max(0, wanted) / len(self.others)

    def _powers(self, drawn: int) -> Iterator[tuple[float, str]]:
        weights, power = self.weights, POWERS.get(drawn)
        row = self.rows[self.seat]
        if power == "peek" and None in (known := self.view.rows[self.seat]):
            yield weights.knowing * self.future, write("peek", known.index(None))
        elif power in ("spy", "swap"):
            theirs = [
                (c, other, s) for other in self.others for s, c in enumerate(self.rows[other])
            ]
            if power == "spy":
                for card, other, slot in theirs:
                    if card.value is None:  # A low card is the one worth swapping for later.
                        yield (
                            weights.spying * self.future / (1 + card.mean / 9),
                            f"spy {other} {slot}",
                        )
                return
            mine = max(range(len(row)), key=lambda slot: self._burden(row[slot]))
            for card, other, slot in theirs:
                gain = self._burden(row[mine]) - card.mean
                gain -= weights.knowing * self.future * (card.value is None)
                harm = weights.harming * (row[mine].mean - card.mean)
                if other == self.view.caller:
                    harm *= 2  # It may also spoil the call.
                hidden = other not in self.view.seen_by[self.seat][mine]
                harm += weights.confusing * self.future * (hidden - (not card.owner_knows))
                yield gain + harm / len(self.others), f"swap {mine} {other} {slot}"


def worst(row: list[Card]) -> float:
    """The most points that one exchange could take out of a row."""
    values = [card.value for card in row if card.owner_knows]
    return max(
        card.mean * (1 if card.value is None else max(1, values.count(card.value))) for card in row
    )
