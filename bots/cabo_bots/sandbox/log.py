"""What a bot printed, request by request."""

import os
import re
import threading
import time

from cabo_bots.sandbox.limits import MAX_LOG_BYTES, MAX_PRINT_BYTES

Key = tuple[int, int]
"""Which of the bot's processes, and which of its requests. Both count from 1."""

RESTING_SECONDS = 0.02
FRAMES_SHOWN = 4

_MARK = re.compile(rb"\0\x1e(\d{1,12})\0")
_CUT_MARK = re.compile(rb"\0(\x1e\d{0,12})?\Z")
_OUR_OWN = re.compile(r"^Picked up JAVA_TOOL_OPTIONS: .*\n", re.M)
_FRAME = re.compile(r"\s+(at |\d+: |\.\.\. \d+ more)|#\d+ ")
_CAUSE = re.compile(r"exception|error|panic|what\(\)|fatal|insufficient|could not|not found", re.I)


class Print:
    """The start and the end of one request's output, in whole lines."""

    def __init__(self) -> None:
        self.kept, self._cut = bytearray(), 0

    def write(self, data: bytes) -> None:
        self.kept += data
        if (excess := len(self.kept) - MAX_PRINT_BYTES) > 0:
            del self.kept[MAX_PRINT_BYTES // 2 : MAX_PRINT_BYTES // 2 + excess]
            self._cut += excess

    def __str__(self) -> str:
        data = bytes(self.kept)
        if self._cut:
            head, tail = data[: MAX_PRINT_BYTES // 2], data[MAX_PRINT_BYTES // 2 :]
            head, tail = head.rpartition(b"\n")[0] or head, tail.partition(b"\n")[2] or tail
            cut = self._cut + len(data) - len(head) - len(tail)
            data = head + f"\n[{cut:,} bytes left out]\n".encode() + tail
        return _OUR_OWN.sub("", data.decode(errors="replace").replace("\r\n", "\n"))


class Log:
    """A bot's output. Once it is full, it adds only the latest request's."""

    def __init__(self) -> None:
        self.lives = 0
        self.has_output = False
        self._prints: dict[Key, Print] = {}
        self._latest: tuple[Key, Print] = (0, 0), Print()
        self._size = 0
        self._lock = threading.Lock()

    def drain(self, descriptor: int, life: int) -> None:
        """Copy from a pipe until it closes."""
        request, held = 1, b""
        while data := os.read(descriptor, 65536):
            data, is_quiet = held + data, True
            *parts, last = _MARK.split(data)
            cut = _CUT_MARK.search(last[-16:])
            held = cut[0] if cut else b""
            for index, part in enumerate([*parts, last.removesuffix(held)]):
                if index % 2:
                    request = int(part)
                elif part:
                    is_quiet = False
                    self._write((life, request), part)
            if is_quiet and not self.has_output:
                time.sleep(RESTING_SECONDS)  # Marks alone are not worth waking for.
        os.close(descriptor)

    def prints(self) -> dict[Key, str]:
        with self._lock:
            texts = {key: str(each) for key, each in self._prints.items()}
            key, latest = self._latest
            if latest.kept and key not in texts:
                texts[key] = f"[earlier output is left out: there was too much]\n{latest}"
        return {key: text for key, text in texts.items() if text}

    def last_output(self, life: int) -> str:
        """Return what that process printed last, with long lists of frames cut short."""
        with self._lock:
            key, latest = self._latest
            return without_most_frames(str(latest)) if key[0] == life else ""

    def __str__(self) -> str:
        return "".join(self.prints().values())

    def _write(self, key: Key, data: bytes) -> None:
        with self._lock:
            if key != self._latest[0]:
                self._size += len(self._latest[1].kept) + 50  # A bot may forge any number of marks.
                self._latest = key, self._prints.get(key) or Print()
                if self._size < MAX_LOG_BYTES:
                    self._prints[key] = self._latest[1]
            self._latest[1].write(data)
            self.has_output = self.has_output or not data.startswith(b"Picked up JAVA")


def without_most_frames(text: str) -> str:
    kept, run = [], 0
    for line in text.splitlines():
        run = run + 1 if _FRAME.match(line) else 0
        if run <= FRAMES_SHOWN + 1:
            kept.append(line if run <= FRAMES_SHOWN else "    ...")
    return "\n".join(kept)


def cause_in(text: str) -> str:
    """Find the line of a crash's output that most likely says why."""
    lines = [line.strip("# \t") for line in text.splitlines() if not _FRAME.match(line)]
    causes = [line for line in lines if _CAUSE.search(line) and "hs_err" not in line]
    return causes[-1][:200] if causes else ""
