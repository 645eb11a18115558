"""Who plays whom next. It knows nothing of processes, so it can be simulated."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from cabo_tournaments.league.ladder import FEW_GAMES, Ladder
from cabo_tournaments.league.performance import LEAST_VARIANCE, Score
from cabo_tournaments.league.results import Version
from cabo_tournaments.plan.schedule import SMALLEST_BATCH

ENOUGH_MARGIN, ENOUGH_GAMES = 25, 1600
"""A rating is known when its 95% margin is that small, or at so many effective games."""
FIRST_DEALS, CLASSMATE_DEALS, BATCH_SECONDS, SLOW_SECONDS = 2, 10, 4.0, 1.0
"""A meeting is short while a version's pace is unknown, or a game takes it long."""
FIRST_PATIENCE_SECONDS, PATIENCE_SECONDS = 5.0, 15.0
CLASSMATE_SHARE = 0.2
"""A version's games with other entries, for each that it has played with a built-in."""
TURN_SECONDS, HALF_LIFE_SECONDS = 5.0, 600.0
USUAL_PACE, LEAST_PACE = 0.02, 0.003


class Meeting(NamedTuple):
    """A batch of fresh deals between two versions, each played from both seats."""

    seeker: Version
    """The one for whose sake it is played, and whose owner it is charged to."""
    opponent: Version
    deals: int
    patience: float | None = None
    """The seconds after which a bot that was thought quick is given up on. None if one is slow."""


class Matchmaker:
    """Chooses each next meeting, and remembers who has had the machine."""

    def __init__(self) -> None:
        self.running: list[Meeting] = []
        self._paces: dict[int, float] = {}
        self._given_up_on: set[int] = set()
        self._used: dict[str, float] = {}
        self._now = 0.0

    def next(
        self,
        ladder: Ladder,
        workers: int,
        now: float,
        can_play: Callable[[Version], bool] = lambda _: True,
    ) -> Meeting | None:
        """Choose for whoever has had least of the machine lately, or for nobody if all rest.

        So a new version is soon played, but sending version after version gains no more time.
        Slow versions together leave one worker free, and each owner's get one at a time.
        """
        self._forget(now)
        slow = [meeting.seeker.owner for meeting in self.running if not meeting.patience]
        playing = Counter(meeting.seeker.id for meeting in self.running)

        def urgency(version: Version) -> tuple[object, ...]:
            turns, games = self._used.get(version.owner, 0) // TURN_SECONDS, version.tally.games
            is_first = not games and turns * TURN_SECONDS < HALF_LIFE_SECONDS / 10
            return playing[version.id], not is_first, turns, games

        for seeker in sorted(ladder.current, key=urgency):
            if playing[seeker.id] and seeker.id not in self._paces:
                continue
            may_be_slow = seeker.owner not in slow and len(slow) < max(1, workers - 1)
            for opponent, most_deals in self._wanted(ladder, seeker):
                is_slow = self._is_slow(seeker) or self._is_slow(opponent)
                if (may_be_slow or not is_slow) and can_play(seeker) and can_play(opponent):
                    self.running.append(self._meeting(seeker, opponent, most_deals, is_slow))
                    return self.running[-1]
        return None

    def finish(self, meeting: Meeting, seconds: float, paces: Mapping[int, float]) -> None:
        """Note a finished batch. `paces` are the seconds a game that each of the two took."""
        self.running.remove(meeting)
        self._paces |= paces
        self._used[meeting.seeker.owner] = self._used.get(meeting.seeker.owner, 0) + seconds

    def give_up(self, meeting: Meeting, seconds: float, paces: Mapping[int, float]) -> None:
        """End a meeting whose patience ran out. Those in `paces` count as slow from now on.

        Their games then always stand, or a bot could void a meeting that it is losing by stalling.
        """
        self._given_up_on.update(paces)
        self.finish(meeting, seconds, paces)

    def _wanted(self, ladder: Ladder, seeker: Version) -> Iterator[tuple[Version, int]]:
        """Yield the opponents that it still needs, most urgent first, each with the most deals."""
        met, rated_games = ladder.opponents(seeker.id), ladder.rated_games(seeker)
        games = Counter({other: score.games for other, score in met.items()})
        for meeting in (each for each in self.running if each.seeker.id == seeker.id):
            games[meeting.opponent.id] += 2 * meeting.deals

        def worth(anchor: Version) -> tuple[bool, float]:
            """Estimate how fast its games narrow the interval, for the time that they take."""
            variance = max(met.get(anchor.id, Score()).variance, LEAST_VARIANCE)
            seconds = self._pace(seeker) + self._pace(anchor)
            if not games[anchor.id]:  # The middle one first, since that tells most by itself.
                return True, -abs(ladder.anchors.index(anchor) - len(ladder.anchors) // 2)
            return False, variance / games[anchor.id] ** 2 / seconds

        anchor, rating = max(ladder.anchors, key=worth), ladder.rating(seeker)
        if not rating or games[anchor.id] == 0:
            yield anchor, SMALLEST_BATCH
            return
        enough = FEW_GAMES if rating.margin <= ENOUGH_MARGIN else ENOUGH_GAMES
        is_known = ladder.effective_games(seeker) >= enough
        old = ladder.previous(seeker)
        if old and ladder.compare(seeker, old) == "too early":
            is_under_way = games[old.id] > met.get(old.id, Score()).games
            if not is_under_way and (is_known or games[old.id] <= rated_games):
                yield old, SMALLEST_BATCH
        with_others = sum(
            count
            for other, count in games.items()
            if ladder.versions[other].owner not in ("", seeker.owner)
        )
        if with_others < CLASSMATE_SHARE * rated_games:
            for classmate in self._classmates(ladder, seeker, games)[:3]:
                yield classmate, CLASSMATE_DEALS
        if not is_known:
            yield anchor, SMALLEST_BATCH

    def _classmates(self, ladder: Ladder, seeker: Version, games: Counter[int]) -> list[Version]:
        """List other owners' entries, resting or not: the least met first, and then the nearest."""
        own = ladder.rating(seeker)
        rivals = [
            (games[each.id], abs(rating.value - own.value), each.id)
            for each in ladder.current
            if each.owner != seeker.owner and not self._is_slow(each)
            if own and (rating := ladder.rating(each))
        ]
        return [ladder.versions[rival] for *_, rival in sorted(rivals)]

    def _meeting(self, seeker: Version, opponent: Version, most: int, is_slow: bool) -> Meeting:
        deals = max(1, min(most, int(BATCH_SECONDS / (self._pace(seeker) + self._pace(opponent)))))
        if is_slow:
            return Meeting(seeker, opponent, deals)
        if all(each.id in self._paces for each in (seeker, opponent) if each.owner):
            return Meeting(seeker, opponent, deals, PATIENCE_SECONDS)
        return Meeting(seeker, opponent, FIRST_DEALS, FIRST_PATIENCE_SECONDS)

    def _pace(self, version: Version) -> float:
        return max(self._paces.get(version.id, USUAL_PACE), LEAST_PACE)

    def _is_slow(self, version: Version) -> bool:
        is_entry = bool(version.owner)
        return is_entry and (version.id in self._given_up_on or self._pace(version) > SLOW_SECONDS)

    def _forget(self, now: float) -> None:
        kept, self._now = 0.5 ** ((now - self._now) / HALF_LIFE_SECONDS), now
        self._used = {owner: seconds * kept for owner, seconds in self._used.items()}
