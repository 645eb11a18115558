"""Keeping a league going: taking versions in, having them played, and storing what comes of it."""

import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from cabo import CaboError
from cabo.text import quoted
from cabo_bots.authoring.check import Verdict
from cabo_bots.bundle import Bundle
from cabo_bots.entry import Entry
from cabo_bots.intake.finding import Found, gather
from cabo_bots.intake.installing import install
from cabo_bots.sandbox.limits import Mishap
from cabo_bots.sandbox.manifest import read_command
from cabo_tournaments.entries.field import Applicant
from cabo_tournaments.league.folder import Book, League, Person
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.pairing import Meeting, Pairing
from cabo_tournaments.league.results import Results, Version
from cabo_tournaments.league.roster import read_roster
from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.workers import Workers
from cabo_tournaments.rating.standings import BotTally
from cabo_tournaments.store.results import BatchResult

IDLE_SECONDS = 0.5


class Snapshot(NamedTuple):
    """The league at one moment."""

    book: Book
    ladder: Ladder
    deadline: datetime | None

    @property
    def left_out(self) -> dict[str, str]:
        """Everybody who is not on the board, with the reason."""
        placed = {version.name for version in self.ladder.current}
        return {
            p.name: f"{p.name} {'is barred' if p.is_barred else 'has no entry'}."
            for p in self.book.people
            if p.name not in placed
        }


@dataclass
class _UnderWay:
    meeting: Meeting
    began: float
    second_seating: Job
    results: list[BatchResult] = field(default_factory=list)


def snapshot(league: League, results: Results, writing: bool = False) -> Snapshot:
    """The inbox's ledger says what was accepted, so a version that the results lack is added."""
    book, (deadline, claims), versions = league.book(), league.inbox.listing(), results.versions()
    known = {(each.name, each.number) for each in versions.values()}
    accepted = [(name, 1, "") for name in book.anchors]
    accepted += [(c.name, n, c.owner or "?") for c, _ in claims for n in range(1, c.versions + 1)]
    for name, number, owner in (each for each in accepted if each[:2] not in known):
        new = Version(max(versions, default=0) + 1, name, number, owner, BotTally())
        versions[new.id] = results.add_version(new) if writing else new
    entered = {claim.name for claim, is_in in claims if is_in} - book.barred
    return Snapshot(book, Ladder(versions, results.pairs(), book.anchors, entered), deadline)


def finalists(league: League) -> list[Applicant]:
    """With those who have no entry too, so that the final's grades have everybody."""
    with league.results() as results:
        now = snapshot(league, results)
    columns = {person.name: person.columns for person in now.book.people}
    current = {version.name: version.number for version in now.ladder.current}

    def absent(name: str) -> Found:
        raise CaboError("Barred." if name in now.book.barred else "No entry.")

    field = [Applicant.of(Entry(name, name)) for name in now.book.anchors]
    for name in dict.fromkeys([*columns, *current]):
        if name in current:
            entry = Entry(name, str(league.inbox.version(name, current[name])))
            field.append(Applicant.of(entry)._replace(columns=columns.get(name)))
        else:
            field.append(Applicant(Entry(name, ""), partial(absent, name), columns[name]))
    return field


def submit(
    league: League, name: str, key: str, token: str, source: str, bundle: Bundle, arrived: datetime
) -> tuple[Verdict, Person | None]:
    """With a roster, the token says whose entry it is. An older Cabo can send it as the name."""
    book = league.book()
    person = book.holder_of(token or name) if book.has_roster else book.called(name)
    if book.has_roster and not person:
        problem = "That token is not valid" if token else "This league needs your token"
        raise CaboError(f"{problem}. Ask the organiser for it, and add: --token TOKEN")
    name, owner = (person.name, person.owner) if person and book.has_roster else (name, key)
    if any(each.is_barred and (each.owner == owner or each is person) for each in book.people):
        raise CaboError("You are barred from this league. Ask the organiser.")
    verdict = league.inbox.submit(name, owner, source, bundle, book.limits, arrived)
    if verdict.fault:
        return verdict, None
    with league.editing() as book:
        if not (person := book.called(verdict.name)):
            book.people.append(person := Person(verdict.name, owner))
        elif person.owner != owner:  # The name was freed, and its last owner's link must end.
            person.owner = owner
            book.renew(person)
    return verdict, person


class Contest:
    """Lives in one thread. Others may read `now`, and set `stirred`."""

    def __init__(self, league: League, tell: Callable[[str], None]) -> None:
        self._league, self._tell = league, tell
        self._seen: object = None
        self._roster_seen: int | None = None
        self._unlisted: set[str] = set()
        with league.results(writing=True) as results:
            self.now = snapshot(league, results, writing=True)
        self.is_idle, self.stirred = False, threading.Event()
        self._numbers = count()

    def play(self, workers: Workers) -> None:
        """For ever, or until the machine fails. Deals that were under way are then dropped."""
        self._pairing, self._under_way, self._due = Pairing(), dict[int, _UnderWay](), list[Job]()
        self._seen, self.is_idle = None, False
        with self._league.results(writing=True) as results:
            while True:
                for result in workers.play_on_demand(lambda: self._next_job(results, workers)):
                    self._take(result, results)
                self.is_idle = True
                self.stirred.wait(IDLE_SECONDS)
                self.stirred.clear()

    def _next_job(self, results: Results, workers: Workers) -> Job | None:
        if self._due:
            return self._due.pop()
        if self.is_idle and self._league.last_change() == self._seen and not self._reread_roster():
            return None
        self._keep_up(results)
        book, ladder, _deadline = self.now
        if not (meeting := self._pairing.next(ladder, workers.size(), monotonic())):
            return None
        self.is_idle, pair = False, (meeting.seeker, meeting.opponent)
        entries = {version.id: self._entry(version) for version in pair}
        settings, secret = Settings(rules=book.rules, limits=book.limits), Secret.new(None)
        first, second = (
            Job.of(
                Batch(next(self._numbers), 1, seating, range(1, meeting.deals + 1)),
                entries,
                settings,
                secret,
            )
            for seating in (tuple(entries), tuple(reversed(entries)))
        )
        under_way = _UnderWay(meeting, monotonic(), second)
        self._under_way |= dict.fromkeys((first.batch.number, second.batch.number), under_way)
        return first

    def _take(self, result: BatchResult, results: Results) -> None:
        """Nothing is stored, and so nothing is shown, until both seatings are played."""
        under_way = self._under_way.pop(result.number)
        under_way.results.append(result)
        if len(under_way.results) == 1:
            self._due.append(under_way.second_seating)
            return
        pair, tallies = results.add_meeting(under_way.results)
        paces = {
            report.bot: pace.seconds / pace.games
            for report, pace in zip(result.reports, result.paces)
        }
        self._pairing.finish(under_way.meeting, monotonic() - under_way.began, paces)
        book, old, deadline = self.now
        versions = old.versions | {n: old.versions[n]._replace(tally=t) for n, t in tallies.items()}
        entered = {version.name for version in old.current}
        self.now = Snapshot(
            book, Ladder(versions, old.pairs_with(pair), book.anchors, entered, old), deadline
        )
        self._keep_up(results)

    def _keep_up(self, results: Results) -> None:
        self._reread_roster()
        if (change := self._league.last_change()) != self._seen:
            self._seen, self.now = change, snapshot(self._league, results, writing=True)
            self._clear_old_builds()

    def _reread_roster(self) -> bool:
        """Whether its file has changed. People who were added to it are enrolled."""
        path = Path(self.now.book.roster or "")
        stamp = path.stat().st_mtime_ns if self.now.book.roster and path.is_file() else None
        if stamp in (None, self._roster_seen):
            return False
        self._roster_seen = stamp
        try:
            rows = read_roster(path)
            with self._league.editing() as book:
                for person in book.enrol(rows, self._tell):
                    self._tell(f"Added from the roster: {person.name}.")
            listed = [row.columns for row in rows]
            unlisted = {p.name for p in book.people if p.token and p.columns not in listed}
            for name in sorted(unlisted - self._unlisted - book.barred):
                way_out = f"cabo league bar {quoted(self._league.folder)} {quoted(name)}"
                self._tell(f"{name} is not in {path.name}, but takes part until you run: {way_out}")
            self._unlisted = unlisted
        except CaboError as error:
            self._tell(f"The roster stays as it was. {error}")
        return True

    def _entry(self, version: Version) -> Entry:
        if not version.owner:
            return Entry(version.name, version.name)
        path, built = (
            self._league.inbox.version(version.name, version.number),
            self._builds / str(version.id),
        )
        if path.is_dir() and not built.exists() and read_command(path, "build"):
            shutil.rmtree(draft := self._builds / "draft", ignore_errors=True)
            try:
                install(gather(path).bundle, draft, self.now.book.limits).rename(built)
            except Mishap:
                raise
            except CaboError as error:  # It built when it was checked. It now forfeits.
                self._tell(f"{version.label}: {error}")
                gather(path).bundle.unpack(built)
        return Entry(version.label, str(built if built.exists() else path))

    def _clear_old_builds(self) -> None:
        needed = {each.id for own in self.now.ladder.by_name.values() for each in own[-2:]}
        needed |= {
            each.id
            for way in self._under_way.values()
            for each in (way.meeting.seeker, way.meeting.opponent)
        }
        for path in self._builds.glob("[0-9]*"):
            if int(path.name) not in needed:
                shutil.rmtree(path, ignore_errors=True)

    @property
    def _builds(self) -> Path:
        return self._league.hidden / "builds"
