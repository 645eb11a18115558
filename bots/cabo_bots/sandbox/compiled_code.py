"""Giving a bot that searches its compiled code, since it has no lasting folder to keep it in."""

import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

FOLDER = ".numba"
"""In the scratch folder, numba's cache. The bot gets a copy, so it can change nobody else's."""

_COMPILE = """
import cabo_bots.search
from cabo_bots.sim.compiled import cache_folder
print(cache_folder())
"""


def copy_for(bot: Path, scratch: Path) -> None:
    """Copy the cache if the bot's source names `cabo_bots.search`. Without it, the bot compiles."""
    with suppress(OSError):
        scripts = [path for path in bot.rglob("*.py") if path.is_file()] if bot.is_dir() else [bot]
        sources = map(Path.read_bytes, scripts)
        if any(b"cabo_bots" in text and b"search" in text for text in sources) and _compiled():
            shutil.copytree(_compiled(), scratch / FOLDER / Path(_compiled()).name)


@cache
def _compiled() -> str:
    """Return the cache's folder, or nothing without numba. This process stays small without it."""
    command = [sys.executable, "-P", "-X", "utf8", "-c", _COMPILE]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    return done.stdout.strip()
