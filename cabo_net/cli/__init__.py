"""The `cabo` command. Each command imports what it needs itself, so that `--help` is quick."""

import _thread
import errno
import io
import os
import sys
import threading

from cabo_net.output import tell


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe would get an old code page, which lacks most people's names.
            is_windows = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_windows else None, errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are too small for threads.
    crashes: list[threading.ExceptHookArgs] = []

    def end_on_crash(crash: threading.ExceptHookArgs) -> None:
        """End the program if a thread crashes. A table would otherwise stand still for ever."""
        crashes.append(crash)
        if len(crashes) == 1:
            _thread.interrupt_main()

    threading.excepthook = end_on_crash
    try:
        _run()
    finally:
        if crashes:  # Only now is the terminal ours again.
            threading.__excepthook__(crashes[0])
            sys.exit(1)


def _run() -> None:
    try:
        from cabo_net.cli.app import app

        try:
            app(_with_resume_value(sys.argv[1:]), prog_name="cabo")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_invalid:  # Each system's closed pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        where = f": {error.filename}" if error.filename else ""
        tell(f"{error.strerror or error}{where}.")
        sys.exit(1)
    except ValueError as error:
        from cabo.errors import CaboError, UsageError

        if not isinstance(error, CaboError):
            raise
        tell(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _with_resume_value(arguments: list[str]) -> list[str]:
    """Fill in a value for a bare `--resume`, since Typer has no options with optional values."""
    following = [*arguments[1:], "-"]
    return [
        "--resume=" if word == "--resume" and after.startswith("-") else word
        for word, after in zip(arguments, following)
    ]
