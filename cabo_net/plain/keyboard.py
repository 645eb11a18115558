"""Reading typed lines."""

import os
import sys


def read_line() -> str | None:
    """Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin."""
    line = b""
    while not line.endswith(b"\n") and len(line) < 1000 and (byte := os.read(0, 1)):
        line += byte
    return line.decode(sys.stdin.encoding, "replace") if line else None
