"""The `cabo` command. Each command imports what it needs itself, so that `--help` is quick."""

import io
import os
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are too small for threads.
    try:
        from cabo_net.cli.app import app

        try:
            app(_with_resume_value(sys.argv[1:]), prog_name="cabo")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        _fail(f"{error.strerror or error}{where}.")
    except ValueError as error:
        from cabo import CaboError

        if not isinstance(error, CaboError):
            raise
        _fail(str(error))


def _fail(message: str) -> None:
    from cabo.text import plain_lines

    sys.exit(plain_lines(message))


def _with_resume_value(arguments: list[str]) -> list[str]:
    """Typer has no options whose value may be left out, and `--resume` is one."""
    following = [*arguments[1:], "-"]
    return [
        "--resume=" if word == "--resume" and after.startswith("-") else word
        for word, after in zip(arguments, following)
    ]
