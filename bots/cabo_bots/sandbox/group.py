"""A bot's process and all that it starts, as one thing to list and to end."""

import os
import sys
from contextlib import suppress

import psutil

from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.reaper import kill_group

if sys.platform == "win32":
    from cabo_bots.sandbox.job_object import JobObject

    Group = JobObject
else:

    class Group:
        """A process group. Its leader has started a session, and applies its own limits."""

        CREATION_FLAGS = 0

        def __init__(self, leader: int, limits: Limits) -> None:
            self.leader = leader

        def __contains__(self, pid: int) -> bool:
            with suppress(OSError):
                return os.getpgid(pid) == self.leader
            return False

        def members(self) -> list[int]:
            return [pid for pid in psutil.pids() if pid in self]

        def kill(self) -> None:
            kill_group(self.leader)

        def close(self) -> None:
            """Do nothing, since there is nothing to release."""
