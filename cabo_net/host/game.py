"""One game at a table: numbered moves, each saved before it counts."""

import hashlib
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import astuple

from cabo import Bot, Game, Record, View
from cabo_bots.builtin import STAND_IN, built_in
from cabo_net.messages import RoundOver
from cabo_net.saves.setup import Setup

SPECTATOR_EVENTS = 12


class HostedGame:
    """A game, its record, and the bot that stands in at it."""

    def __init__(self, setup: Setup, record: Record | None, keep: Callable[[Record], None]) -> None:
        self._setup, self._keep = setup, keep
        players = len(setup.seats)
        if record:
            self.game = record.replay(setup.deck_seed)
        else:
            starter = drawn_number(setup, "starter") % players
            self.game = Game(players, setup.rules, setup.deck_seed, starter=starter)
        self.record = Record.of(self.game, setup.names)
        movers = [seat for played in self.record.rounds for seat, _ in played.moves]
        self.numbers = [movers.count(seat) for seat in range(players)]
        """By seat, the moves that it has made, which is the number of its next."""
        self._stand_in: Bot | None = None

    @property
    def step(self) -> int:
        return sum(self.numbers)

    def make(self, seat: int, move: str) -> None:
        """Raises IllegalMove, or OSError if it cannot be saved. Then nothing has changed."""
        after = self.game.copy()
        after.play(seat, move)
        record = Record.of(after, self._setup.names)
        self._keep(record)
        self.game, self.record = after, record
        self.numbers[seat] += 1

    def view(self, seat: int | None) -> View:
        view = self.game.view(seat)
        if seat is None:
            return msgspec.structs.replace(view, events=view.events[-SPECTATOR_EVENTS:])
        return view

    def stand_in_move(self, seat: int) -> str:
        if not self._stand_in:
            self._stand_in = built_in(STAND_IN, drawn_number(self._setup, "stand-in"))
        return self._stand_in.act(self.game.view(seat))

    def finished_rounds(self, after: int) -> Sequence[RoundOver]:
        finished = self.record.rounds[after : len(self.game.scores)]
        return [
            RoundOver(self._setup.game, number, self.record.starter, *astuple(played))
            for number, played in enumerate(finished, after + 1)
        ]


def drawn_number(setup: Setup, purpose: str) -> int:
    """A lot that is the same after a resume, and tells nothing about the decks."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:".encode() + setup.deck_seed).digest()[:6])
