"""Fitting libraries to a bot's process, each as it is imported, so that other bots do not pay."""

import random
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any

SEMAPHORE_BYTES = 64


def patch_libraries(seed: int) -> None:
    random.seed(seed)
    patches: dict[str, Callable[[Any], object]] = {"numpy.random": lambda m: _seed_numpy(m, seed)}
    if sys.platform == "linux":  # /dev/shm is shared with everybody, so no bot may use it.
        patches |= {
            "multiprocessing": _fork_by_default,
            "multiprocessing.synchronize": _use_private_semaphores,
            "multiprocessing.heap": lambda module: setattr(module.Arena, "_dir_candidates", []),
        }
    sys.meta_path.insert(0, _ImportPatcher(patches))


class _ImportPatcher:
    def __init__(self, patches: dict[str, Callable[[Any], object]]) -> None:
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._patches or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        run = loader.exec_module
        loader.exec_module = lambda module: (run(module), self._patches[name](module))
        return spec


def _seed_numpy(module: Any, seed: int) -> None:
    """Seed NumPy's global generator, and the source of each `default_rng()`."""
    module.seed(seed % 2**32)
    module.bit_generator.randbits = random.Random(seed).getrandbits


def _fork_by_default(module: Any) -> None:
    module.context._default_context._default_context = module.get_context("fork")


def _use_private_semaphores(module: Any) -> None:
    """Make semaphores nameless, in memory that only this process's forks share."""
    import ctypes
    import mmap

    real, pages = module._multiprocessing.SemLock, []

    def make(kind: int, value: int, most: int, name: str, is_for_forks: bool) -> object:
        if not is_for_forks:
            raise OSError('a bot can start processes only by multiprocessing\'s "fork" method')
        pages.append(page := mmap.mmap(-1, SEMAPHORE_BYTES))
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return real._rebuild(address, kind, most, None)

    module._multiprocessing = SimpleNamespace(SemLock=make)
