"""A game is its record: the decks and the moves give everything else."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from cabo import files
from cabo.deck import Seed
from cabo.errors import CaboError, IllegalMove
from cabo.game import Game
from cabo.rules import PRESETS, SETTINGS, Rules, rules_from

FORMAT = 1


class RoundRecord(msgspec.Struct, frozen=True):
    deck: tuple[int, ...]
    moves: list[tuple[int, str]] = []


class Forfeit(msgspec.Struct, frozen=True):
    seat: int
    reason: str


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game, finished or not, as it is stored and shared."""

    format: int
    rules: str | dict[str, Any]
    players: list[str]
    starter: int
    rounds: list[RoundRecord]
    forfeit: Forfeit | None = None

    @classmethod
    def of(cls, game: Game, players: Sequence[str], forfeit: Forfeit | None = None) -> "Record":
        starter, rounds = game.history()
        return cls(
            format=FORMAT,
            rules=stored_rules(game.rules),
            players=list(players),
            starter=starter,
            rounds=[RoundRecord(deck, moves) for deck, moves in rounds],
            forfeit=forfeit,
        )

    @classmethod
    def from_json(cls, text: str | bytes, where: str = "The record") -> "Record":
        content = files.parse_json(text, FORMAT, "a Cabo record", where)
        return files.convert({"rules": "standard", "starter": 0} | content, cls, where)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Record":
        return cls.from_json(files.read_text(Path(path)), str(path))

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Only the owner can read the file, since an unfinished round's deck is a secret."""
        files.write_private(Path(path), self.to_json() + b"\n")

    def replay(self, seed: Seed = None) -> Game:
        """The game after the last move. `seed` shuffles the decks that the record lacks."""
        *_, game = self.steps(seed)
        return game

    def steps(self, seed: Seed = None) -> Iterator[Game]:
        """One game, yielded at the deal and again after each move."""
        rules = self.rules
        if isinstance(rules, dict):  # Readers ignore keys that they don't know.
            rules = {key: rules[key] for key in rules if key == "preset" or key in SETTINGS}
        decks = [played.deck for played in self.rounds]
        game = Game(len(self.players), rules_from(rules), seed, decks, self.starter)
        if self.forfeit and self.forfeit.seat not in range(game.players):
            raise CaboError(f"The forfeit names seat {self.forfeit.seat}, which is not in use.")
        yield game
        for number, played in enumerate(self.rounds, 1):
            if game.over:
                raise CaboError(f"Round {number}, move 1: the game ended with round {number - 1}.")
            if game.round < number:
                raise CaboError(
                    f"Round {number - 1}, move {len(self.rounds[number - 2].moves) + 1} is "
                    f"missing: the round is not over, yet round {number} follows."
                )
            for count, (seat, move) in enumerate(played.moves, 1):
                try:
                    if game.round > number:
                        raise IllegalMove("the round is already over")
                    game.play(seat, move)
                except IllegalMove as error:
                    raise CaboError(
                        f"Round {number}, move {count} (seat {seat}, {move[:40]!r}): {error}."
                    ) from None
                yield game


def stored_rules(rules: Rules) -> str | dict[str, Any]:
    return rules.name if rules.name in PRESETS else msgspec.structs.asdict(rules)
