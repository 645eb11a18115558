"""Checking the entries that wait in an inbox's spool, fairly between people."""

import shutil
import threading
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from cabo import CaboError, Rules
from cabo_bots.authoring.check import check
from cabo_bots.bundle import Bundle
from cabo_bots.child.fault import without_folders
from cabo_bots.entry import Entry
from cabo_bots.intake.finding import tidied
from cabo_bots.intake.installing import install, named
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_tournaments.entries.inbox import Inbox, Refusal, check_size
from cabo_tournaments.entries.spool import Receipt
from cabo_tournaments.entries.versions import DRAFT

CHECK_SECONDS = 20
QUICK_SECONDS, MOST_AT_ONCE = 3.0, 6
"""Another check starts beside one that has run so long, so that slow entries hold up nobody."""
RUSH_ENTRIES = 10
"""While more entries than this wait for their check, a league plays no games."""
RETRY_SECONDS, TICK_SECONDS = 5.0, 0.5
SHUTDOWN_SECONDS = 0.5
"""A machine that shuts down may end a bot a moment before it ends this process."""


class CheckSettings(NamedTuple):
    """What an entry is checked under. By default, that is several rules and sizes of table."""

    limits: Limits
    rules: Rules | None = None
    seats: Collection[int] | None = None


@dataclass
class _Running:
    receipt: Receipt
    began: float
    player: Player | None = None


class CheckQueue:
    """Works through the spool in threads of its own. The caller holds the inbox's lock.

    An entry leaves the spool only with a verdict, so whatever is cut short is checked again.
    """

    def __init__(
        self,
        inbox: Inbox,
        settings: CheckSettings,
        on_verdict: Callable[[Receipt], None],
        on_error: Callable[[Exception], None],
        delay: float = 0,
    ) -> None:
        """Start after `delay` seconds. A check that `on_error` hears of is tried again."""
        self._inbox, self._settings = inbox, settings
        self._on_verdict, self._on_error = on_verdict, on_error
        self._running: dict[str, _Running] = {}
        self._turns, self._not_before = Counter[str](), dict[str, float]()
        """By owner: their checks since the queue was last empty, and the time of a next try."""
        self._changed, self._stopped = threading.Event(), threading.Event()
        self.wake: Callable[[], None] = self._changed.set
        for left_by_a_crash in inbox.hidden.glob(f"{DRAFT}*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)
        self._threads = [threading.Thread(target=self._dispatch, args=[delay], daemon=True)]
        self._threads[0].start()

    def in_order(self) -> list[Receipt]:
        """List what waits. People take turns, and each one's entries stay in their order."""
        turns, keyed = Counter[str](), []
        being_checked = {each.receipt.id for each in list(self._running.values())}
        for receipt in self._inbox.spool.waiting():
            owner = receipt.sender.owner
            turns[owner] += 1
            turn = 0 if receipt.id in being_checked else self._turns[owner] + turns[owner]
            keyed.append((turn, receipt))
        return [receipt for _, receipt in sorted(keyed, key=lambda each: each[0])]

    def close(self) -> None:
        """End the checks that are under way. Their entries stay in the spool."""
        self._stopped.set()
        self.wake()
        self._threads[0].join()
        for each in list(self._running.values()):
            if each.player:
                each.player.interrupt()
        until = monotonic() + 2  # A build cannot be interrupted, and ends with this process.
        for thread in self._threads:
            thread.join(max(0, until - monotonic()))

    def _dispatch(self, delay: float) -> None:
        self._stopped.wait(delay)
        while not self._stopped.is_set():
            self._changed.clear()
            try:
                self._start_next()
            except (CaboError, OSError, RuntimeError) as error:  # The last, for want of a thread.
                self._on_error(error)
            self._changed.wait(TICK_SECONDS)

    def _start_next(self) -> None:
        running, now = dict(self._running), monotonic()
        is_any_quick = any(now - each.began < QUICK_SECONDS for each in running.values())
        if is_any_quick or len(running) >= MOST_AT_ONCE:
            return
        if not (waiting := self.in_order()):
            self._turns.clear()
        for receipt in waiting:
            owner = receipt.sender.owner
            if owner not in running and self._not_before.get(owner, 0) <= now:
                self._running[owner] = started = _Running(receipt, now)
                thread = threading.Thread(target=self._work, args=[started], daemon=True)
                try:
                    thread.start()
                except RuntimeError:
                    del self._running[owner]
                    raise
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
                return

    def _work(self, running: _Running) -> None:
        receipt, owner = running.receipt, running.receipt.sender.owner
        try:
            verdict, bundle = self._check(running)
            if self._stopped.wait(0 if bundle else SHUTDOWN_SECONDS):
                return
            try:
                version = self._inbox.enter(receipt, bundle) if bundle else 0
            except Refusal as refusal:
                verdict, version = str(refusal), 0
            self._on_verdict(self._inbox.spool.settle(receipt, verdict, version))
        except (CaboError, OSError) as error:
            if self._inbox.spool.holds(receipt) and not self._stopped.is_set():
                self._not_before[owner] = monotonic() + RETRY_SECONDS
                self._on_error(error)
        finally:
            self._turns[owner] += 1
            del self._running[owner]
            self.wake()

    def _check(self, running: _Running) -> tuple[str, Bundle | None]:
        """Return the verdict, and the files to enter if they passed."""
        receipt, (limits, rules, seats) = running.receipt, self._settings
        name, is_entered = receipt.sender.name, self._inbox.is_entered(receipt)
        try:
            check_size(bundle := tidied(self._inbox.spool.files_of(receipt)).bundle)
            if is_entered:
                return "It passed its check.", bundle
            with self._inbox.versions.scratch() as scratch:
                with named(name):
                    path = install(bundle, scratch / "built", limits)
                with Player(Entry(name, str(path)), limits, seed=0) as running.player:
                    if self._stopped.is_set():
                        running.player.interrupt()
                    verdict = check(name, running.player, CHECK_SECONDS, rules, seats)
        except (MachineError, OSError):
            raise
        except CaboError as error:
            return str(error), None
        except Exception as error:  # Whatever one entry's files provoke, the others go on.
            return f"Cabo could not check these files ({error!r}). Tell the organiser.", None
        if verdict.fault:
            verdict.fault.trace = without_folders(verdict.fault.trace)
        return str(verdict), None if verdict.fault else bundle
