"""A league whose games are coin tosses between known strengths, with a floor of luck."""

from collections import Counter
from dataclasses import replace

import numpy as np

from cabo_tournaments.league.config import ANCHORS
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.matchmaking import Matchmaker
from cabo_tournaments.league.results import Pair, Version
from cabo_tournaments.rating.standings import BotTally

ANCHORS_PACES = {"random": 0.001, "easy": 0.004, "medium": 0.006, "hard": 0.02, "expert": 0.1}


def by_elo(gap):
    return 1 / (1 + 10 ** (-gap / 400))


class Simulated:
    """Each bot wins at least its `floor` against anybody, as one that calls blind does."""

    def __init__(self, seed, workers=1):
        self.rng, self.matchmaker, self.now = np.random.default_rng(seed), Matchmaker(), 0.0
        self.strength, self.floor, self.pace, self.pairs = {}, {}, {}, {}
        self.workers, self.ends, self.ladder = workers, [], Ladder({}, [], {}, {})
        for name, rating in ANCHORS.items():
            self.enter(name, rating, owner="", pace=ANCHORS_PACES[name], floor=0.004)

    def enter(self, name, strength, owner=None, pace=0.005, floor=0.05):
        versions = self.ladder.versions
        number, owner = len(self.ladder.by_name.get(name, ())) + 1, name if owner is None else owner
        new = Version(len(versions) + 1, name, number, owner, BotTally(), name)
        self.strength[new.id], self.floor[new.id], self.pace[new.id] = strength, floor, pace
        versions = versions | {new.id: new}
        pins = {each.id: ANCHORS[each.name] for each in versions.values() if not each.owner}
        counted = {each.name: each.number for each in versions.values() if each.owner}
        self.ladder = Ladder(versions, self.pairs.values(), pins, counted)
        return new

    def chance(self, one, other):
        skill = by_elo(self.strength[one] - self.strength[other])
        return self.floor[one] + (1 - self.floor[one] - self.floor[other]) * skill

    def truth(self, version):
        """The rating that endless games would give, found without the code that is tested."""
        total = sum(self.chance(version.id, each.id) for each in self.ladder.anchors)
        low, high = 0.0, 3000.0
        while high - low > 0.01:
            middle = (low + high) / 2
            is_low = sum(by_elo(middle - pin) for pin in ANCHORS.values()) < total
            low, high = (middle, high) if is_low else (low, middle)
        return low

    def step(self):
        """Fill the workers, and end the next meeting. Return it, or None if the league rests."""
        while len(self.ends) < self.workers and (
            meeting := self.matchmaker.next(self.ladder, self.workers, self.now)
        ):
            paces = {each.id: self.pace[each.id] for each in meeting[:2]}
            seconds = 2 * meeting.deals * sum(paces.values())
            limit = meeting.patience or float("inf")
            slow = {n: pace for n, pace in paces.items() if meeting.deals * pace > limit}
            seconds = limit if slow else seconds
            self.ends.append((self.now + seconds, seconds, meeting, paces, slow))
        if not self.ends:
            return None
        self.ends.sort(key=lambda each: each[0])
        self.now, seconds, meeting, paces, slow = self.ends.pop(0)
        if slow:
            self.matchmaker.give_up(meeting, seconds, slow)
        else:
            self.matchmaker.finish(meeting, seconds, paces)
            self._toss(meeting)
        return meeting

    def rest(self):
        while self.step():
            pass

    def games_of(self, version):
        return self.ladder.versions[version.id].tally.games

    def _toss(self, meeting):
        one, other = sorted((meeting.seeker.id, meeting.opponent.id))
        by_deal = self.rng.binomial(2, self.chance(one, other), meeting.deals).tolist()
        old, games = self.pairs.get((one, other), Pair(one, other, 0, 0)), 2 * meeting.deals
        deals = Counter(old.deals) + Counter(won / 2 for won in by_deal)
        is_duel = meeting.seeker.entry == meeting.opponent.entry
        pair = Pair(
            one, other, old.games + games, old.wins + sum(by_deal), deals if is_duel else None
        )
        tallies = {n: self.ladder.versions[n].tally for n in (one, other)}
        self.pairs[one, other] = pair
        self.ladder = self.ladder.after(
            pair, {n: replace(tally, games=tally.games + games) for n, tally in tallies.items()}
        )
