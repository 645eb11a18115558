"""Who plays whom next. It knows nothing of processes, so it can be simulated."""

from collections.abc import Iterable
from math import exp
from typing import NamedTuple

import numpy as np

from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.results import Version
from cabo_tournaments.plan.schedule import SMALLEST_BATCH

ENOUGH_MARGIN, ENOUGH_GAMES = 25, 2000
"""A current version rests when its 95% margin is that small, or it has played so many."""
FIRST_DEALS, BATCH_SECONDS, SLOW_SECONDS = 2, 4.0, 1.0
"""A meeting is short while a version's pace is unknown, or a game takes it long."""
ANCHOR_SHARE = 0.15
TURN_SECONDS, HALF_LIFE_SECONDS = 5.0, 600.0
USUAL_PACE = 0.02


class Meeting(NamedTuple):
    """Fresh deals, each played from both seats."""

    seeker: Version
    """The one for whose sake it is played, and whose owner it is charged to."""
    opponent: Version
    deals: int


class Pairing:
    """Chooses each next meeting, and remembers who has had the machine."""

    def __init__(self) -> None:
        self.running: list[Meeting] = []
        self._paces: dict[int, float] = {}
        self._used: dict[str, float] = {}
        self._now = 0.0

    def next(self, ladder: Ladder, workers: int, now: float) -> Meeting | None:
        """Whoever has had least of the machine lately goes first, and among equals the least known.

        So a new version is soon played, but sending version after version gains no more time.
        """
        self._forget(now)
        busy = {meeting.seeker.owner for meeting in self.running if self._is_slow(meeting.seeker)}
        is_full = sum(self._is_slow(m.seeker) for m in self.running) >= max(1, workers - 1)

        def may_play(version: Version) -> bool:
            is_known_slow = self._paces.get(version.id, 0) > SLOW_SECONDS
            return version.owner not in busy and not (is_full and is_known_slow)

        def urgency(version: Version) -> tuple[object, ...]:
            turns = self._used.get(version.owner, 0) // TURN_SECONDS
            is_first = not version.tally.games and turns * TURN_SECONDS < HALF_LIFE_SECONDS / 10
            playing = sum(meeting.seeker.id == version.id for meeting in self.running)
            return not is_first, playing, turns, -_doubt(ladder, version)

        for seeker in sorted(filter(may_play, _candidates(ladder)), key=urgency):
            if opponent := self._opponent(ladder, seeker):
                pace = self._pace(seeker) + self._pace(opponent)
                deals = max(1, min(SMALLEST_BATCH, int(BATCH_SECONDS / pace)))
                is_known = seeker.id in self._paces
                self.running.append(Meeting(seeker, opponent, deals if is_known else FIRST_DEALS))
                return self.running[-1]
        return None

    def finish(self, meeting: Meeting, seconds: float, paces: dict[int, float]) -> None:
        """`paces` are the seconds a game that each of the two took."""
        self.running.remove(meeting)
        self._paces |= paces
        self._used[meeting.seeker.owner] = self._used.get(meeting.seeker.owner, 0) + seconds

    def _opponent(self, ladder: Ladder, seeker: Version) -> Version | None:
        """None if there is nothing more to learn."""
        strengths, met = ladder.strengths, ladder.opponents(seeker)
        games = {other: count for other, (count, _wins) in met.items()}
        for meeting in (each for each in self.running if each.seeker.id == seeker.id):
            games[meeting.opponent.id] = games.get(meeting.opponent.id, 0) + 2 * meeting.deals
        unmet = [each for each in ladder.anchors if games.get(each.id, 0) < 10]
        if _is_known(ladder, seeker):
            choices = unmet if seeker in ladder.current else []
        elif sum(games.get(each.id, 0) for each in ladder.anchors) <= ANCHOR_SHARE * sum(
            games.values()
        ):
            choices = ladder.anchors
        else:  # An entry of the same owner could lose on purpose.
            rivals = (each for each in ladder.current if each.owner != seeker.owner)
            choices = [*ladder.anchors, *(each for each in rivals if not self._is_slow(each))]

        def worth(other: Version) -> float:
            chance = 1 / (1 + exp(strengths.values[other.id] - strengths.values[seeker.id]))
            for_both = 1 + (bool(other.owner) and not _is_known(ladder, other))
            novelty = 1 / (1 + games.get(other.id, 0) / 1000)
            return chance * (1 - chance) * for_both * novelty / (1 + 4 * self._pace(other))

        return max(choices, key=worth, default=None)

    def _pace(self, version: Version) -> float:
        return max(self._paces.get(version.id, USUAL_PACE), 0.001)

    def _is_slow(self, version: Version) -> bool:
        return self._paces.get(version.id, float("inf")) > SLOW_SECONDS

    def _forget(self, now: float) -> None:
        kept, self._now = 0.5 ** ((now - self._now) / HALF_LIFE_SECONDS), now
        self._used = {owner: seconds * kept for owner, seconds in self._used.items()}


def _candidates(ladder: Ladder) -> Iterable[Version]:
    """The current versions, and the one before each while that is too little known to compare."""
    for version in ladder.current:
        yield version
        old = ladder.previous(version)
        if (
            old
            and old.owner == version.owner
            and ladder.is_provisional(old)
            and not ladder.is_provisional(version)
        ):
            yield old


def _doubt(ladder: Ladder, version: Version) -> float:
    """Its variance, weighted by how many others it could be mistaken for."""
    values, variances = ladder.strengths
    ids = [each.id for each in ladder.current]
    spreads = variances[ids] + variances[version.id]
    closeness = np.exp(-((values[ids] - values[version.id]) ** 2) / (2 * spreads)).sum()
    return float(variances[version.id] * (closeness - 0.8))


def _is_known(ladder: Ladder, version: Version) -> bool:
    margin = ladder.strengths.margin(version.id)
    return margin <= ENOUGH_MARGIN or version.tally.games >= ENOUGH_GAMES
