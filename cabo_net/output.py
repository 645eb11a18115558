"""Printing to the standard streams. Results go to standard output, and remarks to the other.

It imports the engine and msgspec only when it prints, so that `cabo --help` is quick.
"""

import sys
from contextlib import suppress
from typing import TextIO


def _print(text: object, stream: TextIO) -> None:
    from cabo.text import plain_lines

    print(plain_lines(str(text)), file=stream, flush=True)


def say(result: object) -> None:
    """Print a result."""
    _print(result, sys.stdout)


def tell(progress: object) -> None:
    """Print a remark. Nothing stops for its sake if the disk is full or the pipe is closed."""
    with suppress(OSError):
        _print(progress, sys.stderr)


def log(event: object) -> None:
    """Print a line of a server's log. The server goes on if nobody can take it."""
    with suppress(OSError):
        say(event)


def write_utf8() -> None:
    """Switch standard output to UTF-8, for data that other programs read."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]


def say_json(result: object) -> None:
    import msgspec

    write_utf8()
    print(msgspec.json.format(msgspec.json.encode(result), indent=0).decode())
