"""Lines out and lines in, for one person's terminal or a pipe."""

import shutil
import sys
import threading
from collections import deque
from collections.abc import Callable

from rich.cells import cell_len

from cabo_net.phrase import Words
from cabo_net.plain.console import erase_lines, read_line
from cabo_net.viewer.preferences import Preferences


class InputEnded(Exception):
    """The input has ended."""


class Lines:
    """A terminal is read all the time, so that commands work out of turn. A pipe is not."""

    def __init__(self, preferences: Preferences) -> None:
        self.is_live = sys.stdin.isatty()
        self.wakeup = threading.Event()
        self.on_wakeup: Callable[[], None] = lambda: None
        """Called whenever a line or a message has arrived."""
        self.is_obsolete: Callable[[], bool] = lambda: False
        """Whether the question that is being asked has been overtaken."""
        self._preferences, self._typed = preferences, deque[str | None]()
        self._wanted, self._written = threading.Semaphore(0), 0
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def has_typed(self) -> bool:
        return self.is_live and bool(self._typed)

    def say(self, *lines: Words) -> None:
        columns = shutil.get_terminal_size().columns
        for text in map(self._preferences.say, lines):
            print(text, flush=True)
            self._written += sum(1 + max(cell_len(x) - 1, 0) // columns for x in text.split("\n"))

    def read(self) -> str | None:
        """Read a line, or return None if the question no longer needs an answer."""
        if not self.is_live:
            self._wanted.release()
        while not self._typed:
            if self.is_obsolete():
                return None
            self.wait()
        if self._typed[0] is None:
            raise InputEnded
        self._written += 1
        return self._typed.popleft()

    def wait(self) -> None:
        self.wakeup.wait(1)
        self.wakeup.clear()
        self.on_wakeup()

    def begin_secret(self) -> None:
        self._written = 0

    def erase_secret(self) -> None:
        if self.is_live:
            erase_lines(self._written)

    def _read(self) -> None:
        while self.is_live or self._wanted.acquire():
            self._typed.append(line := read_line())
            self.wakeup.set()
            if line is None:
                return
