"""What a person has chosen once, and need not choose again."""

import msgspec

from cabo import CaboError, files
from cabo_net.home import folder, user_name, warn
from cabo_net.words.catalogues import CODES, system_language
from cabo_net.words.language import Language

FORMAT = 1
PACES = (0.0, 0.4, 0.8, 1.3, 2.0, 3.5)


class Preferences(msgspec.Struct):
    """A player's preferences, which are kept in the user's own folder."""

    format: int = FORMAT
    name: str = msgspec.field(default_factory=user_name)
    is_named: bool = False
    """Whether the player chose the name."""
    language: str | None = None
    """None follows the system."""
    pace: float = 1.3
    bell: bool = False
    opponent: str = "easy"
    opponents: int = 1
    """Whom "Play against a bot" deals in, and how many of them."""

    @classmethod
    def load(cls) -> "Preferences":
        path = folder("") / "preferences.json"
        try:
            return files.read_json(path, FORMAT, cls) if path.exists() else cls()
        except CaboError as error:
            warn(f"{error} Your name and settings start afresh.")
            return cls()

    def save(self) -> None:
        try:
            files.write_private(folder("") / "preferences.json", msgspec.json.encode(self))
        except OSError as error:
            warn(f"Your name and settings cannot be kept in {folder('')}: {error.strerror}.")

    def keep_name(self) -> None:
        """Remember a name once a table has taken it, and not one that was turned away."""
        kept = Preferences.load()
        if self.is_named and (kept.name, kept.is_named) != (self.name, True):
            self.save()

    @property
    def spoken(self) -> str:
        return self.language if self.language and self.language in CODES else system_language()

    @property
    def say(self) -> Language:
        return Language(self.spoken)
