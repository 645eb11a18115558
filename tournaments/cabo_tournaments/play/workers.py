"""Playing batches on this machine's cores."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing.queues import SimpleQueue
from types import ModuleType
from typing import Any, TypeVar

from cabo import CaboError
from cabo_tournaments.play.batch import Job, play_batch
from cabo_tournaments.store.results import BatchResult, Pace

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # The most that Windows can wait for.
POLL_SECONDS = 0.5
T = TypeVar("T")

_slow_reports: "SimpleQueue[Pace]"
"""In a worker: for a bot so slow that the runner should not wait for the end of its batch."""


class Workers:
    """The place where batches are played. It names each bot that slows the run, once."""

    def __init__(
        self,
        submit: Callable[[Job], Future[BatchResult]],
        size: Callable[[], int],
        tell_slow: Callable[[Pace], None],
        slow_reports: "SimpleQueue[Pace] | None" = None,
        play_again: Callable[[Job, BatchResult], Future[BatchResult] | None] = lambda *_: None,
    ) -> None:
        """Set up the workers. If `play_again` plays a batch elsewhere, that result stands."""
        self._play_again = play_again
        self._submit, self.size, self._slow_reports = submit, size, slow_reports
        self._tell_slow = tell_slow
        self._paces: dict[str, Pace] = {}
        self._named: set[str] = set()

    def play(self, jobs: Iterable[Job]) -> Generator[BatchResult, None, None]:
        """Yield results as they come. Only a few jobs wait at a time, so memory stays flat."""
        return self.play_on_demand(partial(next, iter(jobs), None), per_worker=2)

    def play_on_demand(
        self, next_job: Callable[[], Job | None], per_worker: int = 1
    ) -> Generator[BatchResult, None, None]:
        """Ask for a job whenever there is room, and end when nothing runs and there is no job."""
        running: dict[Future[BatchResult], Job | None] = {}  # A second try has no job.
        while True:
            while len(running) < per_worker * self.size() and (job := next_job()):
                running[self._submit(job)] = job
            if not running:
                return
            # Windows lets no Ctrl-C into a wait that has no time limit.
            done = wait(running, POLL_SECONDS, FIRST_COMPLETED).done
            while self._slow_reports and not self._slow_reports.empty():
                self._name_if_slow(self._slow_reports.get())
            for future in done:
                job, result = running.pop(future), future.result()
                if job and (second_try := self._play_again(job, result)):
                    running[second_try] = None
                    continue
                for bot, seconds, games in result.paces:
                    old = self._paces.get(bot, Pace(bot, 0, 0))
                    self._paces[bot] = Pace(bot, old.seconds + seconds, old.games + games)
                    self._name_if_slow(self._paces[bot])
                yield result

    def slow_bots(self) -> list[Pace]:
        """List the bots that are slow, over all the games so far."""
        return [pace for pace in self._paces.values() if pace.is_slow]

    def _name_if_slow(self, pace: Pace) -> None:
        if pace.is_slow and pace.bot not in self._named:
            self._named.add(pace.bot)
            self._tell_slow(pace)


def cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


class Pool:
    """Worker processes, each pinned to a core if there are enough."""

    def __init__(self, count: int | None, niceness: int = 0) -> None:
        """Start the workers. With `niceness`, they and their bots give way to others, on POSIX."""
        available, context = cores(), multiprocessing.get_context("spawn")
        self.size = min(count or len(available), MAX_WORKERS)
        self._others = set(multiprocessing.active_children())
        with _starting_processes():
            self.slow_reports: SimpleQueue[Pace] = context.SimpleQueue()
            pins: SimpleQueue[int] | None = None
            if self.size <= len(available):
                pins = context.SimpleQueue()
                for core in random.SystemRandom().sample(available, self.size):
                    pins.put(core)  # Two runs should not pick the same ones.
            self._pool = ProcessPoolExecutor(
                self.size, context, _start_worker, (pins, self.slow_reports, niceness)
            )

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with _ctrl_c_deferred():
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise CaboError("A worker process was killed, perhaps for lack of memory.") from None

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        with _starting_processes():  # The first few start a worker each.
            return self._pool.submit(work, *arguments)

    def map(self, work: Callable[[Any], T], items: Iterable[object]) -> Iterator[T]:
        """Apply a function in the workers, in order, with only a few calls at work at a time."""
        waiting, running = iter(items), deque[Future[T]]()
        while True:
            running += (
                self.submit(work, item) for item in islice(waiting, 4 * self.size - len(running))
            )
            if not running:
                return
            yield interruptible_result(running.popleft())


@contextmanager
def local_workers(
    count: int | None, tell_slow: Callable[[Pace], None], niceness: int = 0
) -> Iterator[Workers]:
    with Pool(count, niceness) as pool:
        yield Workers(partial(pool.submit, _play), lambda: pool.size, tell_slow, pool.slow_reports)


def interruptible_result(future: Future[T]) -> T:
    while not future.done():  # Windows lets no Ctrl-C into a wait without a limit.
        wait([future], POLL_SECONDS)
    return future.result()


@contextmanager
def _starting_processes() -> Iterator[None]:
    """Keep a new worker from running the caller's script again, or finding its random.py."""
    main, had_safe_path = sys.modules["__main__"], "PYTHONSAFEPATH" in os.environ
    with _ctrl_c_deferred(), _children_ignoring_ctrl_c():
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            if not had_safe_path:
                del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _children_ignoring_ctrl_c() -> Iterator[None]:
    """Keep Ctrl-C from each process that is started meanwhile, and from the bots that it starts."""
    if sys.platform == "win32":
        # A child would inherit it if this process ignored Ctrl-C, but a press would then be lost.
        # A new process group ignores it too, and multiprocessing has no way to ask for one.
        import _winapi
        from subprocess import CREATE_NEW_PROCESS_GROUP

        create: Any = _winapi.CreateProcess
        vars(_winapi)["CreateProcess"] = lambda *given: create(
            *given[:5], given[5] | CREATE_NEW_PROCESS_GROUP, *given[6:]
        )
        try:
            yield
        finally:
            vars(_winapi)["CreateProcess"] = create
    else:
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _play(job: Job) -> BatchResult:
    return play_batch(job, _slow_reports.put)


def _start_worker(
    pins: "SimpleQueue[int] | None", slow_reports: "SimpleQueue[Pace]", niceness: int
) -> None:
    global _slow_reports
    _slow_reports = slow_reports
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        from cabo_bots.sandbox.job_object import end_children_with_this_process

        end_children_with_this_process()
    else:
        os.nice(niceness)
    if sys.platform == "linux" and pins:
        # A worker and its bots take turns, and waking each other across cores is slow.
        os.sched_setaffinity(0, {pins.get()})
    threading.Thread(target=_end_with_runner, daemon=True).start()


def _end_with_runner() -> None:
    if runner := multiprocessing.parent_process():
        runner.join()
        os._exit(1)
