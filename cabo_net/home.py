"""What Cabo keeps for its user: preferences, saved games and the keys to seats."""

import getpass
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from cabo import CaboError, files
from cabo_net.i18n import LANGUAGES, system_language

FORMAT = 1
PACES = (0.0, 0.4, 0.8, 1.3, 2.0, 3.5)


def folder(name: str) -> Path:
    """Without a home folder that can be written, things last as long as temporary files do."""
    path = Path(os.environ.get("CABO_HOME") or user_data_path("cabo", appauthor=False), name)
    with suppress(OSError):
        path.mkdir(0o700, parents=True, exist_ok=True)
    return path if os.access(path, os.W_OK) else Path(tempfile.mkdtemp(prefix="cabo-"))


def _user_name() -> str:
    try:
        return getpass.getuser().title()
    except (OSError, KeyError):
        return "Player"


class Preferences(msgspec.Struct):
    format: int = FORMAT
    name: str = msgspec.field(default_factory=_user_name)
    is_named: bool = False
    """Whether the player chose the name."""
    language: str | None = None
    """None follows the system."""
    pace: float = 1.3
    bell: bool = False

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return files.read_json(folder("") / "preferences.json", FORMAT, cls)
        except CaboError:
            return cls()

    def save(self) -> None:
        with suppress(OSError):  # Not worth interrupting a game for.
            files.write_private(folder("") / "preferences.json", msgspec.json.encode(self))

    @property
    def spoken(self) -> str:
        return self.language if self.language and self.language in LANGUAGES else system_language()
