"""Who stands where: the versions, their games with each other, and the board that follows."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Literal

from cabo_tournaments.league.performance import Rating, Score, effective_games, performance
from cabo_tournaments.league.results import Pair, Version
from cabo_tournaments.rating.evidence import Evidence
from cabo_tournaments.rating.standings import FORMAT, BotTally, Standing, Standings, shared_ranks

FEW_GAMES, WIDE_MARGIN = 200, 75
"""A rating is provisional with fewer effective games, or with a wider margin up to five times as
many."""
DUEL_DEALS = 300
"""A version plays the one before it until the games tell them apart, or for so many deals."""

Verdict = Literal["better", "worse", "level", "too early", "unchanged"]


class Row(Standing, frozen=True):
    """One version's line on the board."""

    version: int
    provisional: bool


class Ladder:
    """The league's results at one moment. Pages can read one while the next is made."""

    def __init__(
        self,
        versions: Mapping[int, Version],
        pairs: Iterable[Pair],
        pins: Mapping[int, int],
        counted: Mapping[str, int],
    ) -> None:
        """Set up with the built-ins' ratings in `pins`, and the current versions in `counted`."""
        self._pins, self._counted = pins, counted
        self._scores: dict[int, dict[int, Score]] = {}
        self._duels: dict[tuple[int, int], Evidence] = {}
        self._ratings: dict[int, Rating] = {}
        for pair in pairs:
            self._add(pair)
        self._index(dict(versions))

    def after(self, pair: Pair, tallies: Mapping[int, BotTally]) -> "Ladder":
        """Return the next ladder, with new sums for one pair and for its two versions."""
        ladder = copy(self)
        ladder.__dict__.pop("rows", None)
        ladder._scores = self._scores | {each: dict(self.opponents(each)) for each in tallies}
        ladder._duels, ladder._ratings = dict(self._duels), dict(self._ratings)
        ladder._add(pair)
        ladder._index(
            self.versions | {n: self.versions[n]._replace(tally=t) for n, t in tallies.items()}
        )
        return ladder

    def renamed(self, names: Mapping[str, str]) -> "Ladder":
        """Return this ladder under other names, in an order that tells nothing of the old ones."""
        ladder = copy(self)
        ladder.__dict__.pop("rows", None)
        ladder._counted = dict(sorted((names.get(n, n), v) for n, v in self._counted.items()))
        ladder._index(
            {n: v._replace(name=names.get(v.name, v.name)) for n, v in self.versions.items()}
        )
        return ladder

    @property
    def games(self) -> int:
        return sum(version.tally.games for version in self.versions.values()) // 2

    def opponents(self, version: int) -> Mapping[int, Score]:
        return self._scores.get(version, {})

    def rating(self, version: Version) -> Rating | None:
        """Rate a version by the newest edition that it has met of each built-in, if any."""
        if not version.owner:
            return Rating(*[self._pins[version.id]] * 3)
        if version.id not in self._ratings and self.rated_games(version):
            met, ids = self.opponents(version.id), self._rated_by(version)
            pins, scores = tuple(self._pins[n] for n in ids), [met.get(n, Score()) for n in ids]
            self._ratings[version.id] = performance(pins, scores)
        return self._ratings.get(version.id)

    def rated_games(self, version: Version) -> int:
        met = self.opponents(version.id)
        return sum(met[each].games for each in self._rated_by(version) if each in met)

    def effective_games(self, version: Version) -> float:
        met = self.opponents(version.id)
        return effective_games([met.get(each, Score()) for each in self._rated_by(version)])

    def is_provisional(self, version: Version) -> bool:
        rating = self.rating(version)
        needed = FEW_GAMES * (5 if not rating or rating.margin > WIDE_MARGIN else 1)
        return bool(version.owner) and self.effective_games(version) < needed

    def previous(self, version: Version) -> Version | None:
        return self.by_name[version.name][version.number - 2] if version.number > 1 else None

    def duel(self, new: Version, old: Version) -> Evidence:
        """Return what the two versions' games with each other say of the older one's share."""
        return self._duels.get((old.id, new.id)) or Evidence()

    def compare(self, new: Version, old: Version) -> Verdict:
        """Decide by their games with each other, with a test that may be looked at at any time."""
        if new.fingerprint and new.fingerprint == old.fingerprint:
            return "unchanged"
        if (duel := self.duel(new, old)).decided:
            return "better" if duel.share < 0.5 else "worse"
        return "too early" if duel.deals < DUEL_DEALS else "level"

    def row(
        self,
        version: Version,
        rank: int | None = None,
        among: Iterable[tuple[Version, Rating]] = (),
    ) -> Row:
        """Build a row of the board. Versions are level while their intervals overlap, as drawn."""
        rating, met = self.rating(version), self.opponents(version.id)
        others = [each for each in among if each[0] is not version]
        low, high = (rating.low, rating.high) if rating else (float("inf"), 0)
        return Row(
            rank=rank,
            bot=version.name,
            rating=round(rating.value) if rating else None,
            low=round(low) if rating else None,
            high=round(high) if rating else None,
            **version.tally.figures(),
            level_with=[
                o.name for o, theirs in others if theirs.low <= high and low <= theirs.high
            ],
            against={o.name: round(met[o.id].share, 4) for o, _ in others if o.id in met},
            version=version.number,
            provisional=self.is_provisional(version),
        )

    @cached_property
    def rows(self) -> list[Row]:
        """The board. A version that has no rating yet comes last, with no rank."""
        field = [(version, self.rating(version)) for version in (*self.current, *self.anchors)]
        rated = sorted(((v, r) for v, r in field if r), key=lambda each: -each[1].value)
        ranks = shared_ranks([round(rating.value) for _, rating in rated])
        rows = [self.row(version, rank, rated) for rank, (version, _) in zip(ranks, rated)]
        return rows + [self.row(version) for version, rating in field if not rating]

    def standings(self, left_out: dict[str, str], unconfined: str | None) -> Standings:
        """Return the board in a tournament's shape. There is no one secret, and no last game."""
        games = self.games
        return Standings(
            FORMAT, games, list(self.rows), games, False, unconfined, left_out, "", None, None
        )

    def _add(self, pair: Pair) -> None:
        one, other, games, wins, deals = pair
        for version, opponent, won in ((one, other, wins), (other, one, games - wins)):
            self._scores.setdefault(version, {})[opponent] = Score(games, won)
            self._ratings.pop(version, None)
        if deals:
            self._duels[one, other] = Evidence(deals)

    def _index(self, versions: dict[int, Version]) -> None:
        self.versions = versions
        self.by_name: dict[str, list[Version]] = {}
        """Oldest first."""
        for version in versions.values():
            self.by_name.setdefault(version.name, []).append(version)
        self.anchors = [own[-1] for own in self.by_name.values() if not own[-1].owner]
        """Today's edition of each built-in."""
        self.current = [self.by_name[name][number - 1] for name, number in self._counted.items()]

    def _rated_by(self, version: Version) -> list[int]:
        met = self.opponents(version.id)
        return [
            max(
                (each.id for each in self.by_name[anchor.name] if each.id in met), default=anchor.id
            )
            for anchor in self.anchors
        ]
