"""Cabo for reinforcement learning.

The environments need the `rl` extra. Observations and actions need only NumPy, so a trained policy
plays wherever Cabo is installed.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cabo.errors import missing_extra
from cabo_bots.rl.encoding import (
    ACTIONS,
    SLOTS,
    action_for,
    action_mask,
    actions,
    move_for,
    observe,
)

if TYPE_CHECKING:
    from cabo_bots.rl.multi_agent import env
    from cabo_bots.rl.single_agent import single_env
    from cabo_bots.rl.vector import vector_env

__all__ = [
    "ACTIONS",
    "SLOTS",
    "action_for",
    "action_mask",
    "actions",
    "env",
    "move_for",
    "observe",
    "single_env",
    "vector_env",
]

_ENVIRONMENTS = {"env": "multi_agent", "single_env": "single_agent", "vector_env": "vector"}


def __getattr__(name: str) -> object:
    if name not in _ENVIRONMENTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for module in ("gymnasium", "pettingzoo"):
        if not find_spec(module):
            raise missing_extra(module, "rl")
    return getattr(import_module(f"{__name__}.{_ENVIRONMENTS[name]}"), name)
