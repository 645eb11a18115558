"""A card counter: it prices every move in points, and makes the best."""

from collections.abc import Iterator
from math import exp, sqrt
from typing import NamedTuple

from cabo import DECK, POWERS, Bot, View
from cabo.moves import write
from cabo.options import if_drawn, targets
from cabo_bots.builtin.notes import Notes
from cabo_bots.builtin.patience import is_overdue, patience

COPIES = [DECK.count(value) for value in range(14)]
DOUBT = 0.02
"""How likely a hidden card still is to be higher than its owner's play suggests."""


class Weights(NamedTuple):
    """What `hard` weighs, mostly in points. `python -m training.tune_hard` finds them."""

    knowing: float = 3.841  # Knowing one more of my cards.
    shrinking: float = 5.378  # Having one card fewer.
    pairing: float = 1.174  # Holding a match for another card, as a share of its points.
    mending: float = 0.189  # The share of a card's points above five that I expect to shed.
    showing: float = 1.494  # Showing a low card, which invites a swap.
    feeding: float = 0.691  # Each point that my discard offers the next player.
    spying: float = 0.944  # Seeing one of their cards.
    harming: float = 0.82  # Each point that a swap adds to the other rows, on average.
    confusing: float = 3.282  # Leaving another player with a card that they have not seen.
    patience: float = 0.346  # Drawing, over taking.
    time: float = 0.596  # How much of all this counts when another row sums to zero,
    time_by_sum: float = 0.048  # and how much more for each point in the lowest other row.
    last_turn: float = 2.016  # What another player gains after my call, at least,
    last_share: float = 0.384  # and as a share of their worst card or set.
    nerve: float = 0.615  # The chance of being lowest that a call needs,
    nerve_by_gain: float = 0.013  # and more for each point that a turn promises.


TUNED = Weights()


class Estimate(NamedTuple):
    """What a card is, or is likely to be."""

    value: int | None
    mean: float
    variance: float
    owner_knows: bool


class Hard(Bot):
    """Counts the cards, and prices each move in points."""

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
        self.next = (self.seat + 1) % len(view.rows)
        self.unseen = COPIES.copy()
        for value in (*view.discards, view.drawn, *(card for row in view.rows for card in row)):
            if value is not None:
                self.unseen[value] -= 1
        self.rows = [
            [self._card(v, note.ceiling, seat in note.seen_by) for v, note in zip(*cards)]
            for seat, cards in enumerate(zip(view.rows, notes.rows))
        ]
        self.sums = [sum(card.mean for card in row) for row in self.rows]
        rival_sum = min(self.sums[other] for other in self.others)
        # Knowledge and sets pay only in later turns, and a low row elsewhere means few of those.
        self.future = weights.time + weights.time_by_sum * min(rival_sum, 18)
        runs_out = view.deck_size <= len(view.rows) and view.rules.empty_deck == "ends-round"
        if view.caller is not None or runs_out:
            self.future = 0
        self.next_worst = worst(self.rows[self.next])
        self.exchanges = list(self._exchanges())

    def start(self) -> str:
        weights, view = self.weights, self.view
        if is_overdue(view):
            return "cabo"
        gains = (count * self.use(value)[0] for value, count in enumerate(self.unseen) if count)
        gain, move = sum(gains) / sum(self.unseen) + weights.patience * self.future, "draw"
        if "take 0" in view.options:
            top = view.discards[-1]
            taken, slots = self._best_exchange(top)
            taken -= weights.showing * self.future * max(0, 5 - top) / 3
            if taken > gain:
                gain, move = taken, write("take", *slots)
        needed = (weights.nerve + weights.nerve_by_gain * gain) * patience(view)
        return "cabo" if "cabo" in view.options and self.chance_of_lowest() > needed else move

    def use(self, drawn: int) -> tuple[float, str]:
        """Return the best use of a drawn card, with its gain."""
        gain, move = max(self._powers(drawn), default=(0.0, "discard"))
        if gain <= 0:
            gain, move = 0.0, "discard"
        gain -= self._feeding(drawn)
        kept, slots = self._best_exchange(drawn)
        return (kept, write("replace", *slots)) if kept > gain else (gain, move)

    def chance_of_lowest(self) -> float:
        """Estimate my chance of being lowest if I call now, and everybody has one more turn."""
        weights, chance, mine = self.weights, 1.0, self.sums[self.seat]
        if mine == 0:
            return chance
        tie = -0.5 if self.view.rules.caller_loses_ties else 0.5
        for other in self.others:
            row = self.rows[other]
            gain = weights.last_turn + weights.last_share * worst(row)
            if other == self.next and self.view.discards:
                gain = max(gain, self.next_worst - self.view.discards[-1])
            margin = max(0, self.sums[other] - gain) - mine + tie
            variance = 1 + sum(card.variance for card in row + self.rows[self.seat])
            chance /= 1 + exp(min(50, -1.7 * margin / sqrt(variance)))  # Close to a normal curve.
        return chance

    def _card(self, value: int | None, ceiling: int, owner_knows: bool) -> Estimate:
        if value is not None:
            return Estimate(value, value, 0, owner_knows)
        count = total = squares = 0.0
        for guess, copies in enumerate(self.unseen):
            odds = copies * DOUBT if guess > ceiling else copies
            count, total, squares = count + odds, total + odds * guess, squares + odds * guess**2
        return Estimate(None, total / count, squares / count - (total / count) ** 2, owner_knows)

    def _exchanges(self) -> Iterator[tuple[float, list[int], int | None]]:
        """List each card or known set that I could give up: the gain, the slots and their value."""
        row = self.rows[self.seat]
        for slot, card in enumerate(row):
            burden, feeding = self._burden(card), self._feeding(card.mean)
            yield burden - feeding, [slot], card.value
            slots = [s for s, equal in enumerate(row) if equal.value == card.value]
            if card.value is not None and len(slots) > 1 and slot == slots[0]:
                equals = (burden + self.weights.shrinking * self.future) * (len(slots) - 1)
                yield self._cost(card.value, False) + equals - feeding, slots, card.value

    def _best_exchange(self, new: int) -> tuple[float, list[int]]:
        held = self.view.rows[self.seat].count(new)
        costs = self._cost(new, False), self._cost(new, True)
        return max(
            (gain - costs[held > (len(slots) if value == new else 0)], slots)
            for gain, slots, value in self.exchanges
        )

    def _cost(self, value: float, is_paired: bool) -> float:
        """Return what it costs to hold a card that I know."""
        cost = value - self.weights.mending * self.future * max(0, value - 5)
        return cost * (1 - self.weights.pairing * min(1, self.future) * is_paired)

    def _burden(self, card: Estimate, equals: int = 1) -> float:
        if card.value is None:
            return card.mean + self.weights.knowing * self.future
        return self._cost(card.value, self.view.rows[self.seat].count(card.value) > equals)

    def _feeding(self, thrown: float) -> float:
        if self.next == self.view.caller:
            return 0
        wanted = self.next_worst - thrown - 2  # A draw would gain them a little anyway.
        return self.weights.feeding * max(0, wanted) / len(self.others)

    def _powers(self, drawn: int) -> Iterator[tuple[float, str]]:
        weights, power = self.weights, POWERS.get(drawn)
        if not power:
            return
        options = if_drawn(self.view, drawn)
        theirs = ((self.rows[other][s], other, s) for other, s in targets(options, power))
        if power == "peek" and None in (known := self.view.rows[self.seat]):
            if (peek := write("peek", known.index(None))) in options:
                yield weights.knowing * self.future, peek
        elif power == "spy":
            for card, other, slot in theirs:
                if card.value is None:  # A low card is the one worth swapping for later.
                    gain = max(0.01, weights.spying) * self.future / (1 + card.mean / 9)
                    yield gain, f"spy {other} {slot}"
        elif power == "swap":
            row = self.rows[self.seat]
            mine = max(range(len(row)), key=lambda slot: self._burden(row[slot]))
            for card, other, slot in theirs:
                gain = self._burden(row[mine]) - self._burden(card, card.value == row[mine].value)
                harm = weights.harming * (row[mine].mean - card.mean)
                if other == self.view.caller:
                    harm *= 2  # It may also spoil the call.
                hidden = other not in self.view.seen_by[self.seat][mine]
                harm += weights.confusing * self.future * (hidden - (not card.owner_knows))
                yield gain + harm / len(self.others), f"swap {mine} {other} {slot}"


def worst(row: list[Estimate]) -> float:
    """Return the most points that one exchange could take out of a row."""
    values = [card.value for card in row if card.owner_knows]
    return max(
        card.mean * (1 if card.value is None else max(1, values.count(card.value))) for card in row
    )
