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

from cabo_bots.limits import (
    MAX_DISK_BYTES,
    MAX_PROCESSES,
    MAX_SCRATCH_FILES,
    Fault,
    Limits,
    wall_seconds,
)
from cabo_bots.warden import kill_group

SURVEY_SECONDS = 0.2


class Watchdog(threading.Thread):
    def __init__(self, process: "subprocess.Popen[bytes]", scratch: Path, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.turn = 0
        """The runner adds 1 before and after each request, so it is odd while the bot thinks."""
        self.fault: Fault | None = None
        self._process, self._scratch, self._limits = process, scratch, limits
        self._members: list[psutil.Process] = []
        self._done = threading.Event()

    def stop(self) -> None:
        self._done.set()
        self.join()

    def run(self) -> None:
        tick = max(0.005, min(0.05, self._limits.move_seconds / 4))
        turn, surveyed = -1, float("-inf")
        since, cpu_before = 0.0, 0.0
        while not self._done.wait(tick) and self._process.poll() is None:
            now = monotonic()
            due = now - surveyed >= SURVEY_SECONDS
            if due:
                surveyed = now
                self.fault = self._survey()
            if turn != self.turn:
                turn, since, cpu_before = self.turn, now, self._cpu_seconds()
            elif not self.fault and (due or turn % 2):
                late = self._overtime(turn, self._cpu_seconds() - cpu_before, now - since)
                self.fault = late if turn == self.turn else None
            if self.fault:
                break
        kill_group(self._process.pid)

    def _overtime(self, turn: int, cpu: float, wall: float) -> Fault | None:
        loading = turn <= 1
        limit = self._limits.load_seconds if loading else self._limits.move_seconds
        doing = "to load" if loading else "for one move" if turn % 2 else "between its moves"
        if cpu > limit:
            return Fault("time", f"used more than {limit:g} s of CPU time {doing}")
        if turn % 2 and wall > wall_seconds(limit):
            waited = f"took more than {wall_seconds(limit):g} s on the clock {doing}"
            return Fault("time", f"{waited} (is it waiting, or is its answer not flushed?)")
        return None

    def _survey(self) -> Fault | None:
        self._members = _group(self._process.pid)
        if len(self._members) > MAX_PROCESSES:
            return Fault("processes", f"ran more than {MAX_PROCESSES} processes at once")
        memory = 0
        for member in self._members:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
        if memory > self._limits.memory_mb << 20:
            return Fault("memory", f"used more than {self._limits.memory_mb} MB of memory")
        return disk_fault(self._scratch, _deleted_bytes(self._members))

    def _cpu_seconds(self) -> float:
        seconds = 0.0
        for member in self._members:
            with suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
        return seconds


def _group(leader: int) -> list[psutil.Process]:
    members = []
    if sys.platform == "win32":
        with suppress(psutil.Error):
            members = [psutil.Process(leader), *psutil.Process(leader).children(recursive=True)]
    else:
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == leader:
                    members.append(psutil.Process(pid))
    return members


def _deleted_bytes(members: list[psutil.Process]) -> int:
    """A file that is deleted but still open takes up disk, though no folder lists it."""
    sizes = {}
    for member in members:
        with suppress(OSError), os.scandir(f"/proc/{member.pid}/fd") as descriptors:
            for status in (each.stat() for each in descriptors):
                sizes[status.st_ino] = 0 if status.st_nlink else status.st_size
    return sum(sizes.values())


def disk_fault(scratch: Path, size: int = 0) -> Fault | None:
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
            return Fault("disk", "made a folder that cannot be measured")
    if size > MAX_DISK_BYTES or count > MAX_SCRATCH_FILES:
        limit = f"{MAX_DISK_BYTES // 10**6} MB or {MAX_SCRATCH_FILES} files"
        return Fault("disk", f"wrote more than {limit} to its scratch folder")
    return None
