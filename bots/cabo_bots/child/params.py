"""Setting the names that follow a bot's own, as in `mine.py:MARGIN=3`."""

from collections.abc import Mapping
from enum import Enum
from types import ModuleType

from cabo import files
from cabo_bots.child.fault import BotFault

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_LITERALS = (tuple, list, set, frozenset, dict, type(None))
_SETTABLE = (int, float, str, Enum, *_LITERALS)


def set_params(holder: object, params: Mapping[str, str]) -> set[str]:
    """Set the parameters that a module, a class or a bot has, and return their names."""
    names = set(params).intersection(_settable(holder))
    for name in names:
        value = _like(getattr(holder, name), name, params[name])
        (setattr if isinstance(holder, type | ModuleType) else object.__setattr__)(
            holder, name, value
        )
    return names


def unknown_param(name: str, *holders: object) -> BotFault:
    choices = sorted({each for holder in holders for each in _settable(holder)})
    hint = files.suggest(name, choices).removesuffix(".") if choices else ""
    return BotFault("load", f"has no parameter {name}.{hint}".removesuffix("."))


def _settable(holder: object) -> list[str]:
    names = (name for name in dir(holder) if not name.startswith(("__", "_abc_")))
    return [name for name in names if isinstance(_stored(holder, name), _SETTABLE)]


def _stored(holder: object, name: str) -> object:
    """Read an attribute without running a property."""
    is_property = isinstance(getattr(type(holder), name, None), property)
    return holder if is_property else getattr(holder, name, holder)


def _like(old: object, name: str, text: str) -> object:
    try:
        if isinstance(old, bool):
            return _TRUTHS[text.casefold()]
        if isinstance(old, Enum):
            return {each.name.casefold(): each for each in type(old)}[text.casefold()]
        if isinstance(old, int | float | str):
            return type(old)(text)
        return _literal(old, text)
    except (KeyError, ValueError, TypeError, SyntaxError):
        hint = f" (for fractions, write {name} = {old}.0)" if type(old) is int else ""
        problem = f"has {name} of type {type(old).__name__}, which {text!r} is not"
        raise BotFault("load", problem + hint) from None


def _literal(old: object, text: str) -> object:
    from ast import literal_eval

    try:
        value = literal_eval(text)
    except (ValueError, SyntaxError):
        if old is not None:
            raise
        return text
    if isinstance(old, tuple | list | set | frozenset):
        return type(old)(value if isinstance(value, tuple | list | set) else [value])
    return dict(value) if isinstance(old, dict) else value
