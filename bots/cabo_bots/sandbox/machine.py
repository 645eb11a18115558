"""Telling the machine's failures from a bot's faults.

A bot's own word is never enough, or it could void a game that it is losing.
"""

import errno
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from cabo_bots.sandbox.limits import MAX_DISK_BYTES, MachineError

FULL_BYTES = 64_000

_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EIO)
_NO_ROOM = re.compile(
    "no space left|enospc|not enough space|disk is full|quota exceeded|file too large", re.I
)


def is_shortage(error: OSError) -> bool:
    return error.errno in _SHORTAGES


def disk_error(scratch: Path, output: str = "") -> MachineError | None:
    """Return an error if the disk is full, or a bot that says so has less room than promised."""
    if _free_bytes(scratch) >= FULL_BYTES and not (
        _NO_ROOM.search(output) and _lacks_promised_room(scratch)
    ):
        return None
    return MachineError(
        f"The disk that holds {scratch.parent} is too full for the bots' scratch folders. "
        "Make room there, or name another folder in TMPDIR."
    )


def memory_kills() -> int:
    """Count the processes that Linux has ended because the machine ran out of memory."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_text().split("\noom_kill ")[1].split()[0])
    return 0


def _free_bytes(scratch: Path) -> float:
    try:
        if sys.platform == "win32":
            return shutil.disk_usage(scratch.parent).free
        disk = os.statvfs(scratch.parent)
    except OSError:
        return float("inf")
    if disk.f_files and not disk.f_favail:
        return 0
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else float("inf")


def _lacks_promised_room(scratch: Path) -> bool:
    if _free_bytes(scratch) < MAX_DISK_BYTES:
        return True
    try:  # A quota or a limit on this user's files shows only in the attempt.
        with tempfile.TemporaryFile(dir=scratch.parent) as trial:
            trial.write(bytes(FULL_BYTES))
            trial.truncate(MAX_DISK_BYTES)
    except OSError:
        return True
    return False
