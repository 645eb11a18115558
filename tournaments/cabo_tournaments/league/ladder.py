"""Who stands where: the versions, their games with each other, and the board that follows."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Literal

import numpy as np

from cabo_tournaments.league.results import Pair, Version
from cabo_tournaments.league.strengths import Strengths, fit
from cabo_tournaments.rating.ratings import Floats
from cabo_tournaments.rating.standings import FORMAT, Standing, Standings

FEW_GAMES, WIDE_MARGIN = 200, 75
"""A rating is provisional with fewer games, or with a wider margin up to five times as many."""

Verdict = Literal["better", "worse", "level", "too early"]


class Row(Standing, frozen=True):
    """One version's line on the board."""

    version: int
    provisional: bool


class Ladder:
    """It never changes, so that pages can read one while the next is made."""

    def __init__(
        self,
        versions: Mapping[int, Version],
        pairs: Iterable[Pair] | Floats,
        anchors: Mapping[str, int],
        entered: Collection[str],
        last: "Ladder | None" = None,
    ) -> None:
        """`entered` are the names whose newest version is on the board."""
        self.versions = dict(versions)
        self.pairs = pairs if isinstance(pairs, np.ndarray) else np.fromiter(pairs, (float, 4))
        self.anchors = [each for each in self.versions.values() if not each.owner]
        self.by_name: dict[str, list[Version]] = {}
        """Oldest first."""
        for version in self.versions.values():
            self.by_name.setdefault(version.name, []).append(version)
        self.current = [own[-1] for name, own in self.by_name.items() if name in entered]
        pinned = {each.id: anchors[each.name] for each in self.anchors}
        start = last.strengths.values if last else None
        self.strengths: Strengths = fit(
            max(self.versions, default=0) + 1, self.pairs, pinned, start
        )

    def pairs_with(self, pair: Pair) -> Floats:
        """The same, with new sums for one pair."""
        others = (self.pairs[:, 0] != pair.one) | (self.pairs[:, 1] != pair.other)
        return np.vstack([self.pairs[others], pair])

    def opponents(self, version: Version) -> dict[int, tuple[int, float]]:
        """By id, the games with each and the wins."""
        as_one, as_other = (
            self.pairs[self.pairs[:, side] == version.id].tolist() for side in (0, 1)
        )
        met = {int(other): (int(games), wins) for _, other, games, wins in as_one}
        return met | {int(one): (int(games), games - wins) for one, _, games, wins in as_other}

    def is_provisional(self, version: Version) -> bool:
        games, is_wide = version.tally.games, self.strengths.margin(version.id) > WIDE_MARGIN
        return bool(version.owner) and games < FEW_GAMES * (5 if is_wide else 1)

    def are_apart(self, one: Version, other: Version) -> bool:
        gap = self.strengths.rating(one.id) - self.strengths.rating(other.id)
        return abs(gap) > self.strengths.margin(one.id, other.id)

    def previous(self, version: Version) -> Version | None:
        own = self.by_name[version.name]
        return own[index - 1] if (index := own.index(version)) else None

    def compare(self, new: Version, old: Version) -> Verdict:
        """A page is looked at again and again, so a few games must show a wider gap."""
        gap = self.strengths.rating(new.id) - self.strengths.rating(old.id)
        is_early = self.is_provisional(new) or self.is_provisional(old)
        if abs(gap) > self.strengths.margin(new.id, old.id) * (1.5 if is_early else 1):
            return "better" if gap > 0 else "worse"
        return "too early" if is_early else "level"

    def row(self, version: Version, rank: int = 0, among: Collection[Version] = ()) -> Row:
        rating, margin = self.strengths.rating(version.id), self.strengths.margin(version.id)
        met, others = (
            self.opponents(version) if among else {},
            [o for o in among if o.id != version.id],
        )
        return Row(
            rank=rank,
            bot=version.name,
            rating=round(rating),
            low=round(rating - margin),
            high=round(rating + margin),
            **version.tally.figures(),
            level_with=[other.name for other in others if not self.are_apart(version, other)],
            against={o.name: round(met[o.id][1] / met[o.id][0], 4) for o in others if o.id in met},
            version=version.number,
            provisional=self.is_provisional(version),
        )

    @cached_property
    def rows(self) -> list[Row]:
        """The board. A version that has not played yet comes last."""
        ranked = sorted(
            [*self.current, *self.anchors],
            key=lambda v: (
                bool(v.owner and not v.tally.games),
                -round(self.strengths.rating(v.id), 1),
            ),
        )
        return [self.row(version, rank, ranked) for rank, version in enumerate(ranked, 1)]

    def standings(self, left_out: dict[str, str], unconfined: str | None) -> Standings:
        """In a tournament's shape. There is no one secret, and no last game."""
        games = int(self.pairs[:, 2].sum())
        return Standings(
            FORMAT, games, list(self.rows), games, False, unconfined, left_out, "", None, None
        )
