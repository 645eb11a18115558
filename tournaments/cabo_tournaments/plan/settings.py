"""What an organiser chooses, from flags or a TOML file."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from cabo import CaboError, Rules, files
from cabo.rules import MAX_PLAYERS, MIN_PLAYERS, load_rules, rules_from
from cabo_bots.builtin import BUILT_INS
from cabo_bots.sandbox.limits import Limits


class Settings(msgspec.Struct, frozen=True):
    """What an organiser chooses, by flags or in a file."""

    deals: int = 100
    seats: int = 2
    rules: Rules = msgspec.field(default_factory=Rules)
    gauntlet: str | None = None
    """The name of the one bot that sits at every table."""
    max_tables: int | None = None
    batch: int | None = None
    """The deals that one process plays."""
    seed: int | None = None
    limits: Limits = msgspec.field(default_factory=Limits)

    def __post_init__(self) -> None:
        if not MIN_PLAYERS <= self.seats <= MAX_PLAYERS:
            raise CaboError(f"seats must be from {MIN_PLAYERS} to {MAX_PLAYERS}")
        for name in ("deals", "max_tables", "batch"):
            if (value := getattr(self, name)) is not None and not 1 <= value <= 10_000_000:
                raise CaboError(f"{name} must be from 1 to 10,000,000")


def has_stand_in(seats: int) -> bool:
    """Whether a forfeited seat is played on. At two seats, there is nobody left to rank."""
    return seats > 2


_LIMITS = Limits.__struct_fields__
_TYPED = ("bots", *Settings.__struct_fields__[:-1], *_LIMITS)


def choose(
    path: Path | None, flags: dict[str, Any], usual: Settings | None = None
) -> tuple[list[str], Settings]:
    """Read the bots and settings in the file, if any. A flag that is not None overrides it."""
    chosen = asdict(usual) | asdict(usual.limits) if usual else {}
    chosen |= _read(path) if path else {}
    chosen |= {name: value for name, value in flags.items() if value is not None}
    where = str(path or "The settings")
    bots = files.convert(chosen.pop("bots", []), list[str], f"{where}, bots")
    chosen["limits"] = {name: chosen.pop(name) for name in _LIMITS if name in chosen}
    return bots, files.convert(chosen, Settings, where)


def _read(path: Path) -> dict[str, Any]:
    """Read a settings file, whose paths are relative to its folder."""
    typed = files.known_settings(files.read_toml(path), _TYPED, str(path))
    for name in (name for name, value in typed.items() if value == "" and name != "gauntlet"):
        raise CaboError(f"{path}: {name} is empty. Give it a value, or delete that line.")
    if isinstance(rules := typed.get("rules"), str):
        typed["rules"] = load_rules(rules, path.parent)
    elif isinstance(rules, dict):
        typed["rules"] = rules_from(rules, f"{path}, rules")
    if "bots" in typed:
        listed = [typed["bots"]] if isinstance(typed["bots"], str) else typed["bots"]
        typed["bots"] = [
            bot if files.keyword(bot) in BUILT_INS else str(path.parent / bot.strip())
            for bot in files.convert(listed, list[str], f"{path}, bots")
        ]
    return typed
