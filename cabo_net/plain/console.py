"""Reading typed lines and erasing shown ones, on any system's terminal."""

import os
import sys
from contextlib import suppress

from cabo import files

MAX_LINE_BYTES = 1000


def read_line() -> str | None:
    """Read a line, or return None when the input has ended or its terminal is gone."""
    # Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin. On a
    # Windows console, this kind of file reads whole characters and hands them on as UTF-8.
    line, raw = b"", sys.stdin.buffer.raw  # type: ignore[union-attr]
    with suppress(OSError):
        while not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES and (byte := raw.read(1)):
            line += byte
    return _without_erased(files.decode(line, "replace")) if line else None


def erase_lines(count: int) -> None:
    """Erase the last lines that were written, so that the next player cannot read them."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return
    if _understands_escapes():
        print(f"\x1b[{count}F\x1b[J", end="", flush=True)
    else:
        os.system("cls")


def _without_erased(line: str) -> str:
    """Apply Backspaces, which input methods send and only some terminals apply themselves."""
    kept: list[str] = []
    for character in line:
        if character in "\b\x7f":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)


def _understands_escapes() -> bool:
    """Return whether escape sequences work. On Windows, turn on the VT mode that they need."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
    console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
    has_mode = kernel.GetConsoleMode(console, ctypes.byref(mode))
    return bool(has_mode and kernel.SetConsoleMode(console, mode.value | 0x4))
