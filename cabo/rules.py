"""The points on which tables differ (7), as one value."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from cabo import files
from cabo.errors import CaboError

MIN_PLAYERS, MAX_PLAYERS = 2, 5
ROW_SIZE = 4
MAX_TURNS = 200
BAD_MISS_SIZE = 3


class Rules(msgspec.Struct, frozen=True, gc=False):
    """The rules in force. The defaults are those of `standard`."""

    failed_cards_stay_up: bool = False
    bad_miss: Literal["cards", "values"] = "cards"
    reset_when: Literal["exactly", "at-least"] = "exactly"
    end_when: Literal["over", "at-least"] = "over"
    score_limit: int = 100
    reset_to: int = 50
    call_penalty: int = 10
    kamikaze_penalty: int = 50

    def __post_init__(self) -> None:
        for setting, low, high in (
            ("score_limit", 1, 1000),
            ("reset_to", 0, self.score_limit - 1),
            ("call_penalty", 0, 1000),
            ("kamikaze_penalty", 0, 1000),
        ):
            if not low <= getattr(self, setting) <= high:
                raise CaboError(f"{setting} must be from {low} to {high}")

    @property
    def name(self) -> str:
        """The preset's name, or `house`."""
        return next((name for name, rules in PRESETS.items() if rules == self), "house")

    def is_bad_miss(self, values: Sequence[int]) -> bool:
        return len(values if self.bad_miss == "cards" else set(values)) >= BAD_MISS_SIZE

    def resets(self, total: int) -> bool:
        return total == self.score_limit or (
            total > self.score_limit and self.reset_when == "at-least"
        )

    def ends(self, total: int) -> bool:
        return total > self.score_limit or (
            total == self.score_limit and self.end_when == "at-least"
        )


PRESETS = {
    "standard": Rules(),
    "second-chance": Rules(True, "values", "at-least", "at-least"),
}

RulesLike = Rules | str | Mapping[str, Any]


def rules_from(rules: RulesLike, where: str = "The house rules") -> Rules:
    """Read a preset's name, or house rules: a `preset` and changes to it."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str):
        name = files.keyword(rules)
        if name not in PRESETS:
            raise CaboError(f"There are no rules called {rules!r}.{files.suggest(name, PRESETS)}")
        return PRESETS[name]
    changes = {
        key: files.keyword(value) if isinstance(value, str) else value
        for key, value in files.known_settings(rules, ["preset", *SETTINGS], where).items()
    }
    preset = rules_from(str(changes.pop("preset", "standard")))
    if "score_limit" in changes:
        limit = files.convert(changes["score_limit"], int, f"{where}, score_limit")
        changes.setdefault("reset_to", limit // 2)
    return files.convert(msgspec.structs.asdict(preset) | changes, Rules, where)


def load_rules(name_or_path: str, folder: Path = Path()) -> Rules:
    """Read what a user gives as rules: a preset's name, or the path of a TOML file."""
    path = folder / name_or_path
    is_preset = files.keyword(name_or_path) in PRESETS
    if not is_preset and (path.suffix or path.exists()):
        return rules_from(files.read_toml(path), str(path))
    return rules_from(name_or_path)


SETTINGS = Rules.__struct_fields__
