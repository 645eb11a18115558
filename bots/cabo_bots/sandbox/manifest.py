"""bot.toml, which makes a folder a bot in any language."""

import shlex
from pathlib import Path

from cabo import CaboError, files


def read_command(folder: Path) -> list[str] | None:
    """The command that a folder's bot.toml names, if it has one."""
    path = folder / "bot.toml"
    if not path.is_file():
        return None
    command = files.known_settings(files.read_toml(path), ["command"], "bot.toml").get("command")
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError:
        words = None
    if not words or not isinstance(words, list) or not all(isinstance(w, str) for w in words):
        raise CaboError('bot.toml must name a command, as in: command = ["node", "bot.js"]')
    return [word.strip() for word in words]
