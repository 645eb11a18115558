"""What a bot printed."""

import os
import threading

from cabo_bots.sandbox.limits import MAX_LOG_BYTES


class Log:
    """Keeps the start and the end of the output, up to a fixed size."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._cut = 0
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            self._kept += data
            if (excess := len(self._kept) - MAX_LOG_BYTES) > 0:
                del self._kept[MAX_LOG_BYTES // 2 : MAX_LOG_BYTES // 2 + excess]
                self._cut += excess

    def drain(self, descriptor: int) -> None:
        """Copy from a pipe until it closes."""
        while data := os.read(descriptor, 65536):
            self.write(data)
        os.close(descriptor)

    def __str__(self) -> str:
        with self._lock:
            head, tail = self._kept[: MAX_LOG_BYTES // 2], self._kept[MAX_LOG_BYTES // 2 :]
            gap = f"\n[{self._cut:,} bytes left out]\n".encode() if self._cut else b""
        return (head + gap + tail).decode(errors="replace")
