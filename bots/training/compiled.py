"""Lets numba compile the functions that `expert` plays with. Without it, they run as written."""

from collections.abc import Callable
from importlib.util import find_spec
from inspect import getmembers, isfunction
from typing import Any, TypeVar, cast

from cabo_bots.builtin.expert import choices, features, reading, stories
from cabo_bots.sim import flat, game

Array = Any  # Compiled code passes arrays where play passes lists.
Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing allocates, so reference counting can go: it took most of the time.
OPTIONS: Any = {"_nrt": False, "fastmath": {"contract", "reassoc", "arcp"}, "error_model": "numpy"}

if HAS_NUMBA := bool(find_spec("numba")):
    import numba
    from numba.extending import register_jitable

    for module in (flat, game, stories, reading, choices, features):
        for _, member in getmembers(module, isfunction):
            if member.__module__ == module.__name__:
                register_jitable(**OPTIONS)(member)


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**OPTIONS)(function)) if HAS_NUMBA else function
