"""Lets numba compile the functions that `expert` plays with, and those of its training."""

from typing import cast

import numba

from cabo_bots.builtin import flat_forgetful, playout_policy
from cabo_bots.builtin.expert import choices, features, profiles, reading, standing, stories
from cabo_bots.sim import flat, game
from cabo_bots.sim.compiled import OPTIONS, Array, Function, allow_compiling

__all__ = ["Array", "compiled"]

FAST_MATH = {"contract", "reassoc", "arcp"}

allow_compiling(flat, game, flat_forgetful, playout_policy)
allow_compiling(stories, profiles, reading, choices, features, standing, fastmath=FAST_MATH)


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**OPTIONS, fastmath=FAST_MATH)(function))
