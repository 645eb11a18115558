"""Making a Python bot's luck the same in every run."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def seed_randomness(seed: int) -> None:
    random.seed(seed)
    sys.meta_path.insert(0, _NumpySeeder(seed))


class _NumpySeeder:
    """Seeds numpy.random as it is imported, so that other bots do not pay for loading it."""

    def __init__(self, seed: int) -> None:
        self._seed = seed % 2**32

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "numpy.random" or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        run = loader.exec_module
        loader.exec_module = lambda module: (run(module), module.seed(self._seed))
        return spec
