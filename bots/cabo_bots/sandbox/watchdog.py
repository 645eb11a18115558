"""A thread that holds one bot's processes to their limits.

It ends a bot that passes one, which wakes the runner from its blocking read. So a quick move
costs no system call for timing, and no platform needs `select` on pipes.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic

import psutil

from cabo_bots.child.fault import BotFault
from cabo_bots.sandbox.clock import Clock
from cabo_bots.sandbox.group import Group
from cabo_bots.sandbox.limits import (
    MAX_DISK_BYTES,
    MAX_PROCESSES,
    MAX_SCRATCH_FILES,
    Limits,
    MachineError,
)
from cabo_bots.sandbox.machine import disk_error
from cabo_bots.sandbox.meter import Meter, Usage

SCAN_SECONDS = 0.2
PROMPT_SECONDS = 0.002
"""Before this, a bot that sleeps may simply not have been handed its request yet."""
PAUSE_SECONDS, MOST_PAUSES = 1.0, 10
"""A longer gap means Ctrl-Z or a sleeping laptop, and costs nothing. The number is limited because
a bot with thousands of busy threads can cause such gaps too."""


class Watchdog(threading.Thread):
    """Samples a bot's use of the machine, and keeps the reason if it has to end it."""

    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        group: Group,
        scratch: Path,
        limits: Limits,
        clock: Clock,
        needs_disk: bool,
    ) -> None:
        super().__init__(daemon=True)
        self.turn = 0
        """The runner adds 1 before and after each request, so it is odd while the bot thinks."""
        self.asked_at = 0.0
        self.game_began = 0
        self.fault: BotFault | None = None
        self.machine_error: MachineError | None = None
        self._process, self._scratch, self._limits = process, scratch, limits
        self._clock, self._meter, self._needs_disk = clock, Meter(group, process.pid), needs_disk
        self._group = group
        self._done = threading.Event()

    def stop(self) -> None:
        self._done.set()
        self.join()

    def run(self) -> None:
        tick = max(0.005, min(0.05, self._limits.move_seconds / 4))
        read, surveyed, pauses = monotonic(), float("-inf"), 0
        while not self._done.wait(tick) and self._process.poll() is None:
            now, game_began, turn = monotonic(), self.game_began, self.turn
            passed, read = now - read, now
            if now - surveyed >= SCAN_SECONDS:
                surveyed, self.fault = now, self._scan()
            owes_answer = bool(turn % 2) and now - self.asked_at > PROMPT_SECONDS
            # A reading that comes late stands for no more time than usual: the machine was busy.
            usage = self._meter.read(min(passed, 1.5 * tick), owes_answer)
            if passed > PAUSE_SECONDS and pauses < MOST_PAUSES:
                usage, pauses = Usage(), pauses + 1
            elif turn != self.turn:
                usage = Usage(usage.cpu)
            self.fault = self.fault or self._clock.count(usage, max(turn, 1), game_began)
            if self._needs_disk:
                self.machine_error = disk_error(self._scratch)
            if self.fault or self.machine_error:
                break
        self._group.kill()

    def _scan(self) -> BotFault | None:
        self._meter.find_members()
        members = self._meter.members
        if len(members) > MAX_PROCESSES:
            return BotFault("processes", f"ran more than {MAX_PROCESSES} processes at once")
        # Only a reading above the limit is worth the slow one. That is made twice, since a process
        # that ends in the middle of it leaves its share of a page to be counted again.
        readings = (_resident_bytes, _proportional_bytes, _proportional_bytes)
        if all(sum(map(read, members)) > self._limits.memory_mb << 20 for read in readings):
            return BotFault("memory", f"used more than {self._limits.memory_mb} MB of memory")
        return disk_fault(self._scratch, _deleted_bytes(members))


def _resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _proportional_bytes(process: psutil.Process) -> int:
    """Measure a process's memory, with each page split among the processes that share it."""
    if sys.platform == "linux":
        with suppress(psutil.Error):
            return process.memory_full_info().pss
    return _resident_bytes(process)


def _deleted_bytes(members: list[psutil.Process]) -> int:
    """Sum the files that are deleted but still open, which take up disk in no folder."""
    sizes = {}
    for member in members:
        with suppress(OSError), os.scandir(f"/proc/{member.pid}/fd") as descriptors:
            for status in (each.stat() for each in descriptors):
                sizes[status.st_ino] = 0 if status.st_nlink else status.st_size
    return sum(sizes.values())


def disk_fault(scratch: Path, size: int = 0) -> BotFault | None:
    count, folders = 0, [str(scratch)]
    while folders and size <= MAX_DISK_BYTES and count <= MAX_SCRATCH_FILES:
        try:
            with os.scandir(folders.pop()) as files:
                for file in files:
                    size, count = size + file.stat(follow_symlinks=False).st_size, count + 1
                    if file.is_dir(follow_symlinks=False):
                        folders.append(file.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return BotFault("disk", "made a folder that cannot be measured")
    if size > MAX_DISK_BYTES or count > MAX_SCRATCH_FILES:
        limit = f"{MAX_DISK_BYTES // 10**6} MB or {MAX_SCRATCH_FILES} files"
        return BotFault("disk", f"wrote more than {limit} to its scratch folder")
    return None
