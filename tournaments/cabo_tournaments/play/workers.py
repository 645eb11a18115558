"""Playing batches on this machine's cores."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from multiprocessing.queues import SimpleQueue

from cabo import CaboError
from cabo_tournaments.play.batch import Job, play_batch
from cabo_tournaments.store.results import BatchResult, Pace

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # The most that Windows can wait for.
POLL_SECONDS = 0.5

_early_news: "SimpleQueue[Pace]"
"""In a worker: for a bot so slow that the runner should not wait for the end of its batch."""


class Workers:
    """Wherever batches are played. It names each bot that makes the run slow, once."""

    def __init__(
        self,
        submit: Callable[[Job], Future[BatchResult]],
        size: Callable[[], int],
        tell_slow: Callable[[Pace], None],
        early_news: "SimpleQueue[Pace] | None" = None,
    ) -> None:
        self._submit, self._size, self._early_news = submit, size, early_news
        self._tell_slow = tell_slow
        self._paces: dict[str, Pace] = {}
        self._named: set[str] = set()

    def play(self, jobs: Iterable[Job]) -> Generator[BatchResult, None, None]:
        """Results as they come. Only a few jobs wait at a time, so memory stays flat."""
        waiting, running = iter(jobs), set[Future[BatchResult]]()
        while True:
            room = max(0, 2 * self._size() - len(running))
            running.update(map(self._submit, islice(waiting, room)))
            if not running:
                return
            # Windows lets no Ctrl-C into a wait that has no time limit.
            done, running = wait(running, POLL_SECONDS, FIRST_COMPLETED)
            while self._early_news and not self._early_news.empty():
                self._name_if_slow(self._early_news.get())
            for result in (future.result() for future in done):
                for bot, seconds, games in result.paces:
                    old = self._paces.get(bot, Pace(bot, 0, 0))
                    self._paces[bot] = Pace(bot, old.seconds + seconds, old.games + games)
                    self._name_if_slow(self._paces[bot])
                yield result

    def slow_bots(self) -> list[Pace]:
        """Over all the games so far."""
        return [pace for pace in self._paces.values() if pace.is_slow]

    def _name_if_slow(self, pace: Pace) -> None:
        if pace.is_slow and pace.bot not in self._named:
            self._named.add(pace.bot)
            self._tell_slow(pace)


def cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


@contextmanager
def local_workers(count: int | None, tell_slow: Callable[[Pace], None]) -> Iterator[Workers]:
    available = cores()
    size = min(count or len(available), MAX_WORKERS)
    context = multiprocessing.get_context("spawn")
    os.environ["PYTHONSAFEPATH"] = "1"  # Or a user's random.py shadows the real one in a worker.
    others = set(multiprocessing.active_children())
    with _ctrl_c_put_off():
        early_news: SimpleQueue[Pace] = context.SimpleQueue()
        pins: SimpleQueue[int] | None = None
        if size <= len(available):
            pins = context.SimpleQueue()
            for core in random.sample(available, size):  # Two runs should not pick the same ones.
                pins.put(core)
        pool = ProcessPoolExecutor(size, context, _start_worker, (pins, early_news))

    def submit(job: Job) -> Future[BatchResult]:
        with _ctrl_c_put_off():  # The first few start a worker each.
            return pool.submit(_play, job)

    try:
        yield Workers(submit, lambda: size, tell_slow, early_news)
    except BrokenProcessPool:
        raise CaboError("A worker process was killed, perhaps for lack of memory.") from None
    finally:
        with _ctrl_c_put_off():
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """It takes effect afterwards, and never reaches a process that is started meanwhile."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    _shield(True)
    try:
        yield
    finally:
        _shield(False)
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def _shield(from_ctrl_c: bool) -> None:
    """A new process inherits this, and passes it on to the bots that it starts."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, from_ctrl_c)
    else:
        how = signal.SIG_BLOCK if from_ctrl_c else signal.SIG_UNBLOCK
        signal.pthread_sigmask(how, {signal.SIGINT})


def _play(job: Job) -> BatchResult:
    return play_batch(job, _early_news.put)


def _start_worker(pins: "SimpleQueue[int] | None", early_news: "SimpleQueue[Pace]") -> None:
    global _early_news
    _early_news = early_news
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux" and pins:
        # A worker and its bots take turns, and waking each other across cores is slow.
        os.sched_setaffinity(0, {pins.get()})
    threading.Thread(target=_end_with_runner, daemon=True).start()


def _end_with_runner() -> None:
    if runner := multiprocessing.parent_process():
        runner.join()
        os._exit(1)
