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
from typing import NamedTuple

from cabo import CaboError
from cabo_tournaments.batch import Job, play_batch
from cabo_tournaments.results import BatchResult

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # The most that Windows can wait for.


class Workers(NamedTuple):
    submit: Callable[[Job], Future[BatchResult]]
    size: Callable[[], int]

    def play(self, jobs: Iterable[Job]) -> Generator[BatchResult, None, None]:
        """Results as they come. Only a few jobs wait at a time, so memory stays flat."""
        waiting, running = iter(jobs), set[Future[BatchResult]]()
        while True:
            room = max(0, 2 * self.size() - len(running))
            running.update(map(self.submit, islice(waiting, room)))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    available = cores()
    size = min(count or len(available), MAX_WORKERS)
    context = multiprocessing.get_context("spawn")
    pins: SimpleQueue[int] | None = None
    if size <= len(available):
        pins = context.SimpleQueue()
        for core in random.sample(available, size):  # Two runs should not pick the same ones.
            pins.put(core)
    os.environ["PYTHONSAFEPATH"] = "1"  # Or a user's random.py shadows the real one in a worker.
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(size, context, _start_worker, (pins,))
    try:
        yield Workers(lambda job: pool.submit(play_batch, job), lambda: size)
    except BrokenProcessPool:
        raise CaboError("A worker process was killed, perhaps for lack of memory.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker(pins: "SimpleQueue[int] | None") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux" and pins:
        # A worker and its bots take turns, and waking each other across cores is slow.
        os.sched_setaffinity(0, {pins.get()})
    threading.Thread(target=_end_with_runner, daemon=True).start()


def _end_with_runner() -> None:
    if runner := multiprocessing.parent_process():
        runner.join()
        os._exit(1)
