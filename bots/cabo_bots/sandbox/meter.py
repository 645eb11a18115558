"""Measuring what a bot's processes do with their time."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

import psutil

from cabo_bots.sandbox.group import Group

MOST_THREADS = 256


class Usage(NamedTuple):
    """What a bot used in one short stretch of time, in seconds."""

    cpu: float = 0.0
    waiting: float = 0.0
    """Asleep by its own choice, while it owed an answer."""
    held: float = 0.0
    """Stopped from outside, or kept by the disk, while it owed an answer."""


class _Seen(NamedTuple):
    own: float
    reaped: float
    """The CPU time of the children that it has waited for."""
    is_running: bool


class Meter:
    """Follows one process and all that it starts."""

    def __init__(self, group: Group, leader: int) -> None:
        self._group, self._newest = group, leader
        self._seen: dict[int, _Seen] = {}
        self._idle = psutil.cpu_times().idle if sys.platform != "linux" else 0.0
        self.members: list[psutil.Process] = []

    def find_members(self) -> None:
        self.members = []
        for pid in self._group.members():
            with suppress(psutil.Error):
                self.members.append(psutil.Process(pid))

    def read(self, seconds: float, owes_answer: bool) -> Usage:
        """Measure the usage since the last reading, which was `seconds` ago."""
        if self._has_started_something():
            self.find_members()
        cpu = self._cpu(seconds)
        if sys.platform != "linux":  # A bot that left a core idle could have had it.
            before, self._idle = self._idle, psutil.cpu_times().idle
            rest = max(0.0, seconds - cpu) if owes_answer else 0.0
            waiting = min(rest, self._idle - before)
            return Usage(cpu, waiting, rest - waiting)
        states = self._thread_states() if owes_answer else set()
        if not states or "R" in states:  # Running, or in the queue for a core.
            return Usage(cpu)
        is_held = "D" in states or states <= {"T", "t"}
        return Usage(cpu, held=seconds) if is_held else Usage(cpu, waiting=seconds)

    def _cpu(self, seconds: float) -> float:
        before, self._seen = self._seen, {}
        own = reaped = 0.0
        for member in self.members:
            with suppress(psutil.Error), member.oneshot():
                times, old = member.cpu_times(), before.get(member.pid, _Seen(0, 0, False))
                is_running = sys.platform == "linux" and member.status() == psutil.STATUS_RUNNING
                new = self._seen[member.pid] = _Seen(sum(times[:2]), sum(times[2:4]), is_running)
                own += max(0.0, new.own - old.own)
                reaped += max(0.0, new.reaped - old.reaped)
        gone = [seen for pid, seen in before.items() if pid not in self._seen]
        if reaped:
            return own + max(0.0, reaped - sum(seen.own + seen.reaped for seen in gone))
        # A child that nobody waited for takes its last figures with it. Charging a whole stretch
        # for each one that was caught running makes up, on average, for those that were missed.
        return own + (seconds if any(seen.is_running for seen in gone) else 0.0)

    def _has_started_something(self) -> bool:
        """Return whether the bot has children, far more cheaply than by listing all processes."""
        if sys.platform != "linux":
            return False
        with suppress(OSError, ValueError), open("/proc/loadavg", "rb") as load:
            before, self._newest = self._newest, int(load.read().split()[-1])
            return any(pid in self._group for pid in range(before + 1, self._newest + 1)[-1000:])
        return False

    def _thread_states(self) -> set[str]:
        states = set()
        for member in self.members:
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{member.pid}/task")[:MOST_THREADS]:
                    with (
                        suppress(OSError),
                        open(f"/proc/{member.pid}/task/{thread}/stat", "rb") as f,
                    ):
                        states.add(f.read().rpartition(b") ")[2][:1].decode())
        return states - {"", "Z", "X"}
