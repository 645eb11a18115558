"""Where Cabo keeps its user's preferences, saved games and the keys to seats."""

import getpass
import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

from cabo import files
from cabo.text import plain

warnings: list[str] = []
"""All that `warn` has said. A front end that hides standard error shows these itself."""


def warn(text: str) -> None:
    """Warn that something is not stored as it should be, though play can go on."""
    if (line := plain(text)) not in warnings:
        warnings.append(line)
        print(line, file=sys.stderr, flush=True)


def folder(name: str) -> Path:
    """Return a folder in Cabo's home, or a temporary one if the home cannot be written."""
    root = Path(os.environ.get("CABO_HOME") or user_data_path("cabo", appauthor=False)).absolute()
    with suppress(OSError):
        (root / name).mkdir(0o700, parents=True, exist_ok=True)
    if os.path.isdir(root / name) and os.access(root / name, os.W_OK):
        return root / name
    spare = _spare_for(root)
    warn(
        f"Cannot write to {root}, so seats and saved games are kept in {spare}, which may not "
        "outlast a restart. Set CABO_HOME to a folder that you can write to."
    )
    (spare / name).mkdir(0o700, exist_ok=True)
    return spare / name


@cache
def _spare_for(root: Path) -> Path:
    """Return a private temporary home, the same for every run, with the keys and preferences."""
    tag = hashlib.sha256(f"{user_name()} {root}".encode(errors="replace")).hexdigest()[:8]
    spare = Path(tempfile.gettempdir(), f"cabo-{tag}")
    try:
        spare.mkdir(0o700)
    except FileExistsError:
        status = spare.lstat()
        if sys.platform == "win32" or (status.st_uid, status.st_mode) == (os.getuid(), 0o40700):
            return spare
        spare = Path(tempfile.mkdtemp(prefix="cabo-"))
    with suppress(OSError):
        for path in (*root.glob("*.json"), *root.glob("tickets/*.json")):
            copy = spare / path.relative_to(root)
            copy.parent.mkdir(0o700, exist_ok=True)
            files.write_private(copy, path.read_bytes())
    return spare


def user_name() -> str:
    try:
        return getpass.getuser().title()
    except (OSError, KeyError):
        return "Player"
