"""Lets numba compile the functions that `expert` plays with."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from cabo_bots.ladder.expert import choices, features, reading, table

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing allocates, so reference counting can go: it took most of the time.
OPTIONS: Any = {"_nrt": False, "fastmath": {"contract", "reassoc", "arcp"}, "error_model": "numpy"}

for module in (table, reading, choices, features):
    for _, member in getmembers(module, isfunction):
        if member.__module__ == module.__name__:
            register_jitable(**OPTIONS)(member)


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**OPTIONS)(function))
