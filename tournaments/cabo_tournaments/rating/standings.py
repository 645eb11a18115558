"""From games to standings."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import msgspec
import numpy as np

from cabo_bots.builtin import STAND_IN
from cabo_tournaments.rating.ratings import Wins
from cabo_tournaments.store.database import Store
from cabo_tournaments.store.folder import Tournament
from cabo_tournaments.store.results import GameResult, SeatResult

FORMAT = 1
WHOLE = 60  # Every share of a win is a whole number of sixtieths, so sums are exact in any order.


class Standing(msgspec.Struct, frozen=True):
    """One bot's row."""

    rank: int | None
    """Equal ratings share one. A bot with no games has no rank, no rating and no interval."""
    bot: str
    rating: int | None
    low: int | None
    high: int | None
    games: int
    wins: int | float
    forfeits: int
    calls: int
    calls_won: int
    mean_round_score: float | None
    level_with: list[str]
    """The bots from which these games cannot tell it apart."""
    forfeit_reasons: dict[str, int]
    against: dict[str, float]
    """Its share of the wins that went to it or to that bot, when they met."""


class Standings(msgspec.Struct, frozen=True):
    """The ranking, and all that a reader needs to trust it."""

    format: int
    games: int
    standings: list[Standing]
    planned_games: int
    practice: bool
    unconfined: str | None
    left_out: dict[str, str]
    secret_hash: str
    secret: str | None
    results_hash: str | None
    """This and the secret are given once the last game is played."""
    stand_in: str | None = None
    """The built-in that finishes a forfeited seat, if one does."""
    reused_games: int = 0
    latecomers: list[str] = []
    """The entries that came, or changed, after the deals were known."""


@dataclass
class BotTally:
    """One bot's running sums."""

    games: int = 0
    sixtieths: int = 0
    rounds: int = 0
    points: int = 0
    calls: int = 0
    calls_won: int = 0
    forfeits: dict[str, int] = field(default_factory=dict)

    def add(self, seat: SeatResult) -> None:
        self.games += 1
        self.sixtieths += round(seat.share * WHOLE)
        self.rounds += seat.rounds
        self.points += seat.points
        self.calls += seat.calls
        self.calls_won += seat.calls_won
        if seat.forfeit:
            kind = seat.forfeit.partition(":")[0]
            self.forfeits[kind] = self.forfeits.get(kind, 0) + 1

    def figures(self) -> dict[str, Any]:
        """Return this bot's counts, as fields of a `Standing`."""
        return {
            "games": self.games,
            "wins": self.wins,
            "forfeits": sum(self.forfeits.values()),
            "calls": self.calls,
            "calls_won": self.calls_won,
            "mean_round_score": round(self.points / self.rounds, 2) if self.rounds else None,
            "forfeit_reasons": dict(sorted(self.forfeits.items())),
        }

    @property
    def wins(self) -> int | float:
        whole, part = divmod(self.sixtieths, WHOLE)
        return round(self.sixtieths / WHOLE, 3) if part else whole


class Tally:
    """Running totals, whose size does not depend on the number of games."""

    def __init__(
        self, names: list[str], has_stand_in: bool, pins: Mapping[str, int] | None = None
    ) -> None:
        self.names, self.games, self._has_stand_in = names, 0, has_stand_in
        self.bots = [BotTally() for _ in names]
        self.wins = Wins(len(names), {names.index(name): r for name, r in (pins or {}).items()})

    @classmethod
    def of(cls, tournament: Tournament, store: Store) -> "Tally":
        tally = cls(tournament.names, tournament.plan.has_stand_in, tournament.plan.pins)
        tally.add(store.games())
        return tally

    def add(self, games: Iterable[GameResult]) -> None:
        for game in games:
            self.games += 1
            for seat in game.seats:
                self.bots[seat.bot].add(seat)
            # A game that was cut short tells nothing of how the others compare.
            is_finished = self._has_stand_in or not any(seat.forfeit for seat in game.seats)
            for one, other in permutations(game.seats, 2):
                if not one.forfeit and (other.forfeit or (one.share and is_finished)):
                    self.wins.add(game.deal, one.bot, other.bot, 0.5 if other.share else 1.0)

    def standings(self) -> list[Standing]:
        """List the standings, best first, and after them the bots that have not played."""
        ratings, beaten, names = self.wins.ratings(), self.wins.beaten, self.names
        played = [index for index, bot in enumerate(self.bots) if bot.games]
        order = np.array(sorted(played, key=lambda b: -round(float(ratings.values[b]), 3)), int)
        rows = []
        for rank, index in zip(shared_ranks([*map(round, ratings.values[order].tolist())]), order):
            met = beaten[index] + beaten[:, index]
            level = order[~ratings.apart[index, order] & (order != index)]
            rows.append(
                Standing(
                    rank=rank,
                    bot=names[index],
                    rating=round(ratings.values[index]),
                    low=round(ratings.lows[index]),
                    high=round(ratings.highs[index]),
                    **self.bots[index].figures(),
                    level_with=[names[other] for other in level],
                    against={
                        names[other]: round(float(beaten[index, other] / met[other]), 4)
                        for other in order[met[order] > 0]
                    },
                )
            )
        return rows + [
            Standing(None, name, None, None, None, **bot.figures(), level_with=[], against={})
            for name, bot in zip(names, self.bots)
            if not bot.games
        ]


def shared_ranks(ratings: Sequence[int | None]) -> list[int]:
    """Rank ratings that are sorted best first, as in 1, 2, 2, 4."""
    first: dict[int | None, int] = {}
    return [first.setdefault(rating, place) for place, rating in enumerate(ratings, 1)]


def summarise(tournament: Tournament, store: Store, tally: Tally | None = None) -> Standings:
    tally = tally or Tally.of(tournament, store)
    plan = tournament.plan
    finished = tally.games == plan.schedule.games
    return Standings(
        format=FORMAT,
        games=tally.games,
        standings=tally.standings(),
        planned_games=plan.schedule.games,
        practice=plan.practice,
        unconfined=store.unconfined(),
        left_out=plan.left_out,
        secret_hash=plan.secret_hash,
        secret=plan.secret if finished else None,
        results_hash=_results_hash(store) if finished else None,
        stand_in=STAND_IN if plan.has_stand_in else None,
        reused_games=plan.reused_games,
        latecomers=plan.latecomers,
    )


def _results_hash(store: Store) -> str:
    digest = hashlib.sha256()
    for game in store.games():
        digest.update(zlib.decompress(game.packed) + b"\n")
    return digest.hexdigest()
