"""A small process that outlives its runner just long enough to clear the runner's bots away.

It reads a line for each bot that starts or stops. The end of its input means that the runner is
gone, however that happened.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache

_LOCK = threading.Lock()


def guard(pid: int, scratch: str | None) -> None:
    """Name a bot's process and its scratch folder, or with None release it."""
    with _LOCK, suppress(OSError):
        os.write(start()[1], json.dumps([pid, scratch]).encode() + b"\n")


def kill_group(pid: int) -> None:
    """End a process and all that it started. On Windows, the end of its Job does that."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def remove_scratch(scratch: str) -> None:
    """Delete the folder, with retries: Windows keeps it while any process is still in it."""
    for _ in range(20 if sys.platform == "win32" else 1):
        with suppress(RecursionError):
            shutil.rmtree(scratch, ignore_errors=True)
        if sys.platform != "win32" and os.path.exists(scratch):
            with suppress(OSError):  # Before Python 3.13, rmtree fails on deeply nested folders.
                subprocess.run(["rm", "-rf", "--", scratch], stderr=subprocess.DEVNULL)
        if not os.path.exists(scratch):
            return
        time.sleep(0.05)


@cache
def start() -> tuple["subprocess.Popen[bytes]", int]:
    """Start the reaper, once, and return it with the pipe that it reads."""
    reading, writing = os.pipe()
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=reading,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    os.close(reading)
    return process, writing


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    bots: dict[int, str] = {}
    for line in sys.stdin:
        bot, folder = json.loads(line)
        if folder:
            bots[bot] = folder
        else:
            bots.pop(bot, None)
    for bot in bots:
        kill_group(bot)
    for folder in bots.values():
        remove_scratch(folder)
