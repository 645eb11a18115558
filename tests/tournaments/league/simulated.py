"""A league whose games are coin tosses between known strengths."""

import numpy as np

from cabo_tournaments.league.folder import ANCHORS
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.pairing import Meeting, Pairing
from cabo_tournaments.league.results import Pair, Version
from cabo_tournaments.rating.standings import BotTally


class Simulated:
    def __init__(self, seed):
        self.rng, self.pairing, self.now = np.random.default_rng(seed), Pairing(), 0.0
        self.versions, self.truth, self.pace, self.pairs, self.ladder = {}, {}, {}, {}, None
        for name, rating in ANCHORS.items():
            self.enter(name, rating, owner="")

    def enter(self, name, rating, owner=None, pace=0.005):
        number = 1 + sum(each.name == name for each in self.versions.values())
        version = Version(
            len(self.versions) + 1, name, number, name if owner is None else owner, BotTally()
        )
        self.versions[version.id], self.truth[version.id], self.pace[version.id] = (
            version,
            rating,
            pace,
        )
        self.rate()
        return version

    def rate(self):
        pairs = [Pair(*ids, *sums) for ids, sums in self.pairs.items()]
        names = {each.name for each in self.versions.values() if each.owner}
        self.ladder = Ladder(self.versions, pairs, ANCHORS, names, self.ladder)

    def toss(self, meeting):
        one, other = sorted((meeting.seeker.id, meeting.opponent.id))
        games, (played, won) = 2 * meeting.deals, self.pairs.get((one, other), (0, 0))
        chance = 1 / (1 + 10 ** ((self.truth[other] - self.truth[one]) / 400))
        self.pairs[one, other] = played + games, won + self.rng.binomial(games, chance)
        for each in (one, other):
            self.versions[each].tally.games += games
        self.rate()

    def step(self):
        """The meeting that was played, or None if the league idles."""
        if meeting := self.pairing.next(self.ladder, 1, self.now):
            paces = {each.id: self.pace[each.id] for each in meeting[:2]}
            seconds = 2 * meeting.deals * sum(paces.values())
            self.now += seconds
            self.pairing.finish(meeting, seconds, paces)
            self.toss(meeting)
        return meeting

    def step_evenly(self):
        """As a round-robin would, with meetings of the same length."""
        field = [*self.ladder.current, *self.ladder.anchors]
        pairs = [(a, b) for a in self.ladder.current for b in field if b.id < a.id]
        self.rng.shuffle(order := np.arange(len(pairs)))
        one, other = min(
            (pairs[n] for n in order), key=lambda p: self.pairs.get((p[1].id, p[0].id), (0,))[0]
        )
        self.toss(Meeting(one, other, 25))

    @property
    def games(self):
        return sum(games for games, _wins in self.pairs.values())

    def errors(self):
        return np.array(
            [self.ladder.strengths.rating(v.id) - self.truth[v.id] for v in self.ladder.current]
        )

    def misordered(self):
        """The share of pairs of entrants that the board has the wrong way round."""
        truth = np.array([self.truth[each.id] for each in self.ladder.current])
        rated = truth + self.errors()
        return (np.subtract.outer(truth, truth) * np.subtract.outer(rated, rated) < 0).sum() / (
            len(truth) ** 2 - len(truth)
        )
