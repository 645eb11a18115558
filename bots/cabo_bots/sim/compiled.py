"""Compiling functions on flat games with numba, and keeping the result between runs."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from inspect import getmembers, isfunction
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

import cabo
from cabo.errors import missing_extra

try:
    import numba
    from numba.extending import register_jitable
except ModuleNotFoundError as error:
    raise missing_extra(error.name, "fast") from None

Array = Any  # Compiled code passes arrays where plain Python passes lists.
Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing allocates, so reference counting can go: it took most of the time.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_registered: set[object] = set()


def cache_folder() -> Path:
    """Name the folder after the source. numba notices no change in a function that is called."""
    package = Path(__file__).parents[1]
    folders = [
        Path(cabo.__file__).parent,
        *(package / n for n in ("sim", "builtin", "rl", "search")),
    ]
    source = b"".join(path.read_bytes() for each in folders for path in sorted(each.glob("*.py")))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("cabo", appauthor=False)
    return Path(root, f"compiled-{hashlib.sha256(source).hexdigest()[:16]}")


def allow_compiling(*modules: ModuleType, **options: object) -> None:
    """Let compiled code call the modules' functions. From Python, they still run as written."""
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__ and function not in _registered:
                _registered.add(function)
                register_jitable(**OPTIONS, **options)(function)


def compiled(function: Function) -> Function:
    """Compile a function at its first call, unless an earlier run has done so."""
    dispatcher = numba.njit(**OPTIONS, nogil=True)(function)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    with suppress(RuntimeError, AttributeError):  # No folder is writable, or compiling is off.
        dispatcher.enable_caching()
    numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)
