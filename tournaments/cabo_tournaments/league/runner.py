"""Keeping a league's games going, and storing what comes of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from time import monotonic, sleep

from msgspec.structs import replace

from cabo import CaboError
from cabo.text import quoted
from cabo_bots.entry import Entry
from cabo_tournaments.entries.checking import RUSH_ENTRIES
from cabo_tournaments.league.copies import PlayingCopies
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.matchmaking import Matchmaker, Meeting
from cabo_tournaments.league.results import Results, Version
from cabo_tournaments.league.roster import read_roster
from cabo_tournaments.league.snapshot import Snapshot, snapshot
from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.store.results import BatchResult

IDLE_SECONDS = 0.5
MOST_SECONDS_BEHIND = 3.0
"""When many entries come at once, reading the league after each would hold up their receipts."""


@dataclass
class _UnderWay:
    meeting: Meeting
    began: float
    second_seating: Job
    results: list[BatchResult] = field(default_factory=list)


class LeagueRunner:
    """Plays a league's meetings, in one thread. Others may read `now` and `is_idle`."""

    def __init__(self, league: League, tell: Callable[[str], None], confined: bool = True) -> None:
        self._league, self._tell, self._confined = league, tell, confined
        self._copies = PlayingCopies(league, tell)
        self._seen: object = None
        self._next_snapshot = 0.0
        self._roster_seen: int | None = None
        self._unlisted: set[str] = set()
        with league.results(writing=True) as results:
            self.now = self._snapshot(results)
        self.is_idle = False
        self._numbers = count()

    def play(self, workers: Workers) -> None:
        """Play for ever, or until the machine fails. Deals that were under way are then dropped."""
        self._matchmaker = Matchmaker()
        self._under_way = dict[int, _UnderWay]()
        self._due = list[Job]()
        self._seen, self.is_idle, self._is_anybody_out = None, False, False
        with self._league.results(writing=True) as results:
            while True:
                for result in workers.play_on_demand(lambda: self._next_job(results, workers)):
                    self._take(result, results)
                is_held = self._copies.is_building or self._is_anybody_out or self._is_rush()
                self.is_idle = not is_held
                sleep(IDLE_SECONDS)

    def _next_job(self, results: Results, workers: Workers) -> Job | None:
        if self._due:
            return self._due.pop()
        self._take_in_changes(results)
        if self.is_idle or self._is_rush():
            return None
        ready: dict[int, Entry | None] = {}

        def can_play(version: Version) -> bool:
            if version.id not in ready:
                ready[version.id] = self._copies.entry(self.now, version)
            return ready[version.id] is not None

        meeting = self._matchmaker.next(self.now.ladder, workers.size(), monotonic(), can_play)
        self._is_anybody_out = None in ready.values()
        if not meeting:
            return None
        self.is_idle, pair = False, (meeting.seeker.id, meeting.opponent.id)
        entries = {number: entry for number, entry in ready.items() if entry}
        settings = Settings(rules=self.now.config.rules, limits=self.now.config.limits)
        secret, deals = Secret.new(None), range(1, meeting.deals + 1)
        first, second = (
            Job.of(
                Batch(next(self._numbers), 1, seating, deals), entries, settings, secret
            )._replace(patience=meeting.patience)
            for seating in (pair, pair[::-1])
        )
        self._under_way[first.batch.number] = _UnderWay(meeting, monotonic(), second)
        return first

    def _is_rush(self) -> bool:
        return len(self._league.inbox.spool.waiting()) > RUSH_ENTRIES

    def _take(self, result: BatchResult, results: Results) -> None:
        """Take a batch's results. Nothing is stored, or shown, until both seatings are played."""
        under_way = self._under_way.pop(result.number)
        meeting, seconds = under_way.meeting, monotonic() - under_way.began
        pair = {version.label: version for version in (meeting.seeker, meeting.opponent)}
        paces = {pair[pace.bot].id: pace.seconds / pace.games for pace in result.paces}
        if not result.games:
            self._matchmaker.give_up(meeting, seconds, paces)
            return
        if self._lacks_software(result):
            self._matchmaker.finish(meeting, seconds, {})
            return
        under_way.results.append(result)
        if len(under_way.results) == 1:
            self._under_way[under_way.second_seating.batch.number] = under_way
            self._due.append(under_way.second_seating)
            return
        is_duel = meeting.seeker.entry == meeting.opponent.entry
        sums = results.add_meeting(under_way.results, is_duel)
        for report in result.reports:  # A built-in has no process of its own to be timed by.
            if not self.now.ladder.versions[report.bot].owner:
                paces[report.bot] = report.seconds / len(result.games)
        self._matchmaker.finish(meeting, seconds, paces)
        self.now = self.now._replace(ladder=self.now.ladder.after(*sums))

    def _lacks_software(self, result: BatchResult) -> bool:
        """Make a version sit out that passed its check, and now finds a library or a program gone.

        It must have failed before any round was scored, so that it cannot void games that it loses.
        """
        for seats in zip(*(game.seats for game in result.games)):
            version, reason = self.now.ladder.versions[seats[0].bot], seats[0].forfeit or ""
            is_unplayed = all(seat.forfeit and not seat.rounds for seat in seats)
            claim = self.now.ledger.claim(version.entry) if is_unplayed else None
            if claim and self._league.inbox.has_lost_software(claim, version.number, reason):
                advice = f"It ran when it was checked, so mend this machine ({reason})."
                self._copies.sit_out(version, advice)
                return True
        return False

    def _take_in_changes(self, results: Results) -> None:
        """Take in any change to the people or the entries."""
        self._reread_roster()
        began, change = monotonic(), self._league.last_change()
        if change == self._seen or began < self._next_snapshot:
            return
        self._seen, self.now = change, self._snapshot(results)
        self._next_snapshot = began + min(20 * (monotonic() - began), MOST_SECONDS_BEHIND)
        ladder, meetings = self.now.ladder, [each.meeting for each in self._under_way.values()]
        needed = [*ladder.current, *map(ladder.previous, ladder.current)]
        needed += [each for meeting in meetings for each in (meeting.seeker, meeting.opponent)]
        self._copies.keep_only({version.id for version in needed if version})
        self.is_idle = False

    def _snapshot(self, results: Results) -> Snapshot:
        now = snapshot(self._league, results, writing=True)
        now.config.limits = replace(now.config.limits, confined=self._confined)
        return now

    def _reread_roster(self) -> None:
        """Enrol the people who were added to its file, and take in its corrections."""
        path = Path(self.now.config.roster or "")
        stamp = path.stat().st_mtime_ns if self.now.config.roster and path.is_file() else None
        if stamp in (None, self._roster_seen):
            return
        self._roster_seen = stamp
        try:
            rows = read_roster(path, self.now.config.headings, must_have=False)
            with self._league.editing() as config:
                for person in config.enrol(rows, self._tell):
                    self._tell(f"Added from the roster: {person.name}.")
            unlisted = config.missing_from(rows)
            for name in sorted(unlisted - self._unlisted - config.barred):
                way_out = f"cabo league bar {quoted(self._league.folder)} {quoted(name)}"
                self._tell(f"{name} is not in {path.name}, but takes part until you run: {way_out}")
            self._unlisted = unlisted
        except CaboError as error:
            self._tell(f"The roster stays as it was. {error}")
