"""bot.toml, which makes a folder a bot in any language."""

import shlex
from pathlib import Path
from typing import Literal

from cabo import CaboError, files

_EXAMPLES = {"command": '["node", "bot.js"]', "build": '["javac", "Bot.java"]'}


def read_command(folder: Path, key: Literal["command", "build"] = "command") -> list[str] | None:
    """Return the command that a folder's bot.toml names under that key, if it has one."""
    path = folder / "bot.toml"
    if not path.is_file():
        return None
    command = files.known_settings(files.read_toml(path), _EXAMPLES, "bot.toml").get(key)
    if command is None and key == "build":
        return None
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError:
        words = None
    if not words or not isinstance(words, list) or not all(isinstance(w, str) for w in words):
        raise CaboError(f"bot.toml must name a command, as in: {key} = {_EXAMPLES[key]}")
    return [word.strip() for word in words]
