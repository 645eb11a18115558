"""One game at a table: numbered moves, each saved before it counts."""

import hashlib
from collections.abc import Callable, Sequence

import msgspec

from cabo import Bot, Game, Record, View
from cabo_bots.builtin import STAND_IN, built_in
from cabo_net.messages import MAX_TALLY, MoveMade, RoundOver, Tally
from cabo_net.saves.setup import Setup

SPECTATOR_EVENTS = 12


class HostedGame:
    """A game, its record, and the bot that stands in at it."""

    def __init__(self, setup: Setup, record: Record | None, save: Callable[[Record], None]) -> None:
        self._setup, self._save = setup, save
        players = len(setup.seats)
        if record:
            self.game = record.replay(setup.deck_seed)
        else:
            starter = drawn_number(setup, "starter") % players
            self.game = Game(players, setup.rules, setup.deck_seed, starter=starter)
        self.record = self._record_of(self.game, record.stand_ins if record else ())
        movers = [seat for played in self.record.rounds for seat, _ in played.moves]
        self.numbers = [movers.count(seat) for seat in range(players)]
        """By seat, the moves that it has made, which is the number of its next."""
        self._stand_in: Bot | None = None

    @property
    def step(self) -> int:
        return sum(self.numbers)

    def make(self, seat: int, move: str, by_stand_in: bool = False) -> None:
        """Make and save a move. After IllegalMove, or OSError from saving, nothing has changed."""
        after = self.game.copy()
        after.play(seat, move)
        stand_ins = self.record.stand_ins
        record = self._record_of(after, (*stand_ins, self.step) if by_stand_in else stand_ins)
        self._save(record)
        self.game, self.record = after, record
        self.numbers[seat] += 1

    @property
    def mover(self) -> int | None:
        """The seat whose clock runs. Everybody looks at the same time, on one clock."""
        return None if self.game.view(None).phase == "look" else self.game.to_move

    def waited_for(self) -> list[int]:
        """List the seats that have a move to make."""
        return [seat for seat in range(self.game.players) if self.game.view(seat).options]

    def is_next(self, seat: int, move: MoveMade) -> bool:
        """Return whether a move answers the present state, and is not stale or repeated."""
        return (move.game, move.number) == (self._setup.game, self.numbers[seat])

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
        record, told, start = self.record, [], 0
        for number, played in enumerate(record.rounds[: len(self.game.scores)], 1):
            steps = range(start, start := start + len(played.moves))
            if number > after:
                stand_ins = tuple(step for step in record.stand_ins if step in steps)
                head = (self._setup.game, number, record.starter)
                told.append(
                    RoundOver(*head, played.deck, played.moves, played.reshuffles, stand_ins)
                )
        return told

    def tally_after(self, tally: Sequence[Tally]) -> tuple[Tally, ...]:
        """Add this game, with its players last, so that the long gone drop out first."""
        lines = {line.name: line for line in tally}
        for seat, name in enumerate(self.record.players):
            old = lines.pop(name, Tally(name, 0, 0))
            lines[name] = Tally(name, old.games + 1, old.wins + (seat in self.game.winners))
        return tuple(lines.values())[-MAX_TALLY:]

    def _record_of(self, game: Game, stand_ins: tuple[int, ...]) -> Record:
        return msgspec.structs.replace(Record.of(game, self._setup.names), stand_ins=stand_ins)


def drawn_number(setup: Setup, purpose: str) -> int:
    """Draw a number that is the same after a resume, and tells nothing about the decks."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:".encode() + setup.deck_seed).digest()[:6])
