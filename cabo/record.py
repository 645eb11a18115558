"""A game is its record: the decks and the moves give everything else."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from cabo import files, scoring
from cabo.deck import Seed
from cabo.errors import CaboError, IllegalMove
from cabo.game import Game
from cabo.rules import PRESETS, Rules, rules_from, unknown_rule

FORMAT = 2


class RoundRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    """One round's deck, from the top, and its moves with their seats."""

    deck: tuple[int, ...]
    moves: list[tuple[int, str]] = msgspec.field(default_factory=lambda: [])  # noqa: PIE807
    """Written even if there are none, which a plain default would not be."""
    reshuffles: tuple[tuple[int, ...], ...] = ()


class Forfeit(msgspec.Struct, frozen=True, omit_defaults=True):
    """A bot's fault, which cost it the game."""

    seat: int
    reason: str
    step: int | None = None
    """If a stand-in played on: the moves made in the whole game before it took the seat."""


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game, finished or not, as it is stored and shared."""

    format: int
    rules: str | dict[str, Any]
    players: list[str]
    starter: int
    rounds: list[RoundRecord]
    forfeit: Forfeit | None = None
    later_forfeits: tuple[Forfeit, ...] = ()
    stand_ins: tuple[int, ...] = ()
    """The moves that a bot made for an absent player, each as the count of moves before it."""

    @classmethod
    def of(
        cls, game: Game, players: Sequence[str], forfeit: Forfeit | None = None, *later: Forfeit
    ) -> "Record":
        starter, rounds = game.history()
        return cls(
            format=FORMAT,
            rules=stored_rules(game.rules),
            players=list(players),
            starter=starter,
            rounds=[RoundRecord(*each, game.reshuffles(n)) for n, each in enumerate(rounds, 1)],
            forfeit=forfeit,
            later_forfeits=later,
        )

    @property
    def forfeits(self) -> tuple[Forfeit, ...]:
        return (self.forfeit, *self.later_forfeits) if self.forfeit else self.later_forfeits

    def seats_played_by_stand_ins(self) -> set[int]:
        """Return the seats whose last move, or most of whose moves, a stand-in made."""
        stood_in, by_seat = set(self.stand_ins), dict[int, list[bool]]()
        for step, (seat, _) in enumerate(move for played in self.rounds for move in played.moves):
            by_seat.setdefault(seat, []).append(step in stood_in)
        return {seat for seat, made in by_seat.items() if made[-1] or 2 * sum(made) > len(made)}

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
        """Save the record for its owner's eyes only: an unfinished round's deck is secret."""
        files.write_private(Path(path), self.to_json() + b"\n")

    def replay(self, seed: Seed = None) -> Game:
        """Return the game after the last move. `seed` shuffles the decks that the record lacks."""
        *_, game = self.steps(seed)
        return game

    def steps(self, seed: Seed = None) -> Iterator[Game]:
        """Yield one game object at the deal, and again after each move."""
        if rule := unknown_rule(self.rules):
            raise CaboError(
                f"The game was played under a rule that this Cabo does not know: {rule}. "
                "Upgrade Cabo."
            )
        decks = [played.deck for played in self.rounds]
        rules, reshuffles = rules_from(self.rules), [each.reshuffles for each in self.rounds]
        game = Game(len(self.players), rules, seed, decks, self.starter, reshuffles=reshuffles)
        for forfeit in self.forfeits:
            if forfeit.seat not in range(game.players):
                raise CaboError(f"The forfeit names seat {forfeit.seat}, which is not in use.")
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
                if rules.empty_deck == "reshuffle" and count < len(played.moves):
                    _check_reshuffles(game, number, played, is_whole=False)
                yield game
            _check_reshuffles(game, number, played, is_whole=True)


def _check_reshuffles(game: Game, number: int, played: RoundRecord, is_whole: bool) -> None:
    """Refuse a move after a reshuffle that is not listed, since its cards would be made up."""
    made, listed = len(game.reshuffles(number)), len(played.reshuffles)
    if made < listed if is_whole else made > listed:
        raise CaboError(f"Round {number} lists {listed} reshuffles, but its moves lead to {made}.")


def winners_despite(game: Game, forfeits: Sequence[Forfeit]) -> list[int]:
    """Return the winners, with forfeited seats last. With no stand-in, the others all win."""
    if not forfeits:
        return game.winners
    others = [s for s in range(game.players) if all(s != forfeit.seat for forfeit in forfeits)]
    if forfeits[0].step is None:
        return others
    if not game.over or not others:
        return []
    totals, last = (tuple(row[seat] for seat in others) for row in (game.totals, game.scores[-1]))
    return [others[index] for index in scoring.winners(totals, last)]


def stored_rules(rules: Rules) -> str | dict[str, Any]:
    return rules.name if rules.name in PRESETS else dict(msgspec.to_builtins(rules))
