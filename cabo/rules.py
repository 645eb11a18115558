"""The points on which tables differ (7 and 8), as one value."""

import reprlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec
from msgspec.structs import asdict, astuple, force_setattr

from cabo import files
from cabo.errors import CaboError
from cabo.text import plain

MIN_PLAYERS, MAX_PLAYERS = 2, 6
ROW_SIZE = 4
MAX_TURNS = 200
BAD_MISS_SIZE = 3


class Between(NamedTuple):
    """The range of a setting that is a number, both ends included."""

    low: int
    high: int


class Endless(CaboError):
    """Rules under which a game would never end."""


class Rules(msgspec.Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """The rules in force. The defaults are those of `standard`.

    Each field declares a setting: its type, its range or choices, and its default.
    """

    failed_cards_stay_up: bool = False
    bad_miss: Literal["cards", "values"] = "cards"
    reset_when: Literal["exactly", "at-least"] = "exactly"
    end_when: Literal["over", "at-least"] = "over"
    score_limit: Annotated[int, Between(1, 1000)] = 100
    reset_to: Annotated[int, Between(0, 999)] = None  # type: ignore[assignment]
    """Left out, it becomes half the limit."""
    call_penalty: Annotated[int, Between(0, 1000)] = 10
    kamikaze_penalty: Annotated[int, Between(0, 1000)] = 50
    taken_cards_stay_up: bool = True
    after_miss: Literal["keep", "discard"] = "keep"
    lowest_scores_zero: bool = False
    empty_deck: Literal["ends-round", "reshuffle"] = "ends-round"
    reset_times: Literal["once", "always", "never"] = "once"
    caller_loses_ties: bool = False
    caller_locked: bool = False
    max_rounds: Annotated[int, Between(0, 1000)] = 0

    def __post_init__(self) -> None:
        try:
            corrections = _corrections(*astuple(self))
        except TypeError:  # A list, say, which cannot be remembered.
            corrections = _corrections.__wrapped__(*astuple(self))
        for name, value in corrections:
            force_setattr(self, name, value)

    @property
    def name(self) -> str:
        """The preset's name, or `house`."""
        return next((name for name, rules in PRESETS.items() if rules == self), "house")

    def locked_seat(self, caller: int | None) -> int | None:
        """Return the seat that no spy or swap can reach."""
        return caller if self.caller_locked else None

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


class Setting(NamedTuple):
    """One field of `Rules`, as it is declared there."""

    name: str
    kind: type[Any]
    choices: tuple[str, ...] = ()
    between: Between | None = None

    @classmethod
    def declared(cls, name: str, hint: Any) -> "Setting":
        if get_origin(hint) is Literal:
            return cls(name, str, choices=get_args(hint))
        if get_origin(hint) is Annotated:
            return cls(name, int, between=get_args(hint)[1])
        return cls(name, hint)

    def read(self, given: Any) -> Any:
        """Parse the value that somebody meant, whether they wrote it in a file or in Python."""
        value = given.item() if hasattr(given, "item") else given  # One of NumPy's numbers.
        if isinstance(value, str) and self.kind is not int:
            value = files.keyword(value)
        try:
            value = self.kind(msgspec.convert(value, self.kind, strict=False))
        except msgspec.ValidationError:
            value = None
        if self.between:
            is_right = value is not None and self.between.low <= value <= self.between.high
            wanted = "a whole number from {} to {}".format(*self.between)
        elif self.choices:
            is_right = value in self.choices
            wanted = " or ".join(f'"{choice}"' for choice in self.choices)
        else:
            is_right, wanted = value is not None, "true or false"
        if not is_right:
            raise CaboError(f"{self.name} must be {wanted}, not {reprlib.repr(given)}")
        return value


SETTINGS = {name: Setting.declared(name, hint) for name, hint in Rules.__annotations__.items()}


@lru_cache(maxsize=256, typed=True)
def _corrections(*values: Any) -> tuple[tuple[str, Any], ...]:
    """Check and normalise settings. It is cached, since a bot rebuilds the rules for every view."""
    given = dict(zip(SETTINGS, values))
    limit = SETTINGS["score_limit"].read(given["score_limit"])
    defaults = {"reset_to": limit // 2} if given["reset_to"] is None else {}
    meant = {name: SETTINGS[name].read(value) for name, value in (given | defaults).items()}
    if meant["reset_to"] >= limit:
        raise CaboError(f"reset_to must be from 0 to {limit - 1}, below the score_limit")
    is_endless = (meant["reset_times"], meant["reset_when"]) == ("always", "at-least")
    if is_endless and not meant["max_rounds"]:
        raise Endless(
            'with reset_times = "always" and reset_when = "at-least", no total ends the game; '
            "change one of them, or set max_rounds"
        )
    return tuple(
        (name, value)
        for name, value in meant.items()
        if (type(value), value) != (type(given[name]), given[name])
    )


PRESETS = {
    "standard": Rules(),
    "second-chance": Rules(True, "values", "at-least", "at-least"),
    "first-edition": Rules(
        call_penalty=5,
        taken_cards_stay_up=False,
        after_miss="discard",
        lowest_scores_zero=True,
        empty_deck="reshuffle",
        reset_times="always",
    ),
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
    changes = files.known_settings(rules, ["preset", *SETTINGS], where)
    preset = rules_from(str(changes.pop("preset", "standard")))
    changes.setdefault("reset_to", None)
    try:
        return Rules(**asdict(preset) | changes)
    except CaboError as error:
        raise CaboError(f"{where}: {error}.") from None


def changed(rules: Rules, name: str, given: object) -> Rules:
    """Copy with one setting changed. Unless it was set apart, `reset_to` stays half the limit."""
    value = SETTINGS[name].read(given)
    changes = {name: value}
    follows = rules.reset_to == rules.score_limit // 2
    if name == "score_limit" and (follows or rules.reset_to >= value):
        changes["reset_to"] = value // 2
    return Rules(**asdict(rules) | changes)


def unknown_rule(stored: object) -> str | None:
    """Find the first setting, or choice of one, that a later release wrote and this one lacks."""
    for key, value in stored.items() if isinstance(stored, dict) else ():
        setting = SETTINGS.get(files.keyword(str(key)).replace("-", "_"))
        if not setting and key != "preset":
            return plain(str(key)[:60])
        if setting and setting.choices and files.keyword(str(value)) not in setting.choices:
            return plain(f"{key} = {reprlib.repr(value)}")
    return None


def load_rules(given: RulesLike | PathLike[str], folder: Path = Path()) -> Rules:
    """Read what a user gives as rules: what `rules_from` takes, or the path of a TOML file."""
    given = fspath(given) if isinstance(given, PathLike) else given
    if isinstance(given, str) and files.keyword(given) not in PRESETS:
        path = folder / given
        if path.suffix or path.exists():
            return rules_from(files.read_toml(path), str(path))
    return rules_from(given)
