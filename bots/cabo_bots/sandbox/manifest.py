"""bot.toml, which makes a folder a bot in any language."""

import os
import shlex
from pathlib import Path
from typing import Literal

from cabo import CaboError, files

_EXAMPLES = {"command": '["node", "bot.js"]', "build": '["javac", "Bot.java"]'}


def read_command(folder: Path, key: Literal["command", "build"] = "command") -> list[str] | None:
    """The command that a folder's bot.toml names under that key, if it has one."""
    path = folder / "bot.toml"
    if not path.is_file():
        return None
    command = files.known_settings(files.read_toml(path), _EXAMPLES, "bot.toml").get(key)
    if command is None and key == "build":
        return None
    try:
        words = _split(command, folder) if isinstance(command, str) else command
    except ValueError:
        words = None
    if not words or not isinstance(words, list) or not all(isinstance(w, str) for w in words):
        raise CaboError(f"bot.toml must name a command, as in: {key} = {_EXAMPLES[key]}")
    return [_as_own_file(word.strip(), folder) or word.strip() for word in words]


def _split(command: str, folder: Path) -> list[str]:
    """As a POSIX shell would, unless its backslashes are those of a path to one of the files."""
    literally = shlex.split(command.replace("\\", "\\\\")) if "\\" in command else []
    is_windows = any(_as_own_file(word, folder) for word in literally)
    return literally if is_windows else shlex.split(command)


def _as_own_file(word: str, folder: Path) -> str | None:
    """A path that was written on Windows, for any system."""
    path = word.replace("\\", "/")
    return path if path != word and os.path.isfile(folder / path) else None
