"""A value network, learned in self-play, that values the position after each candidate move.

`stories`, `profiles`, `reading`, `choices` and `features` use only numbers and indexing. In play
they run on lists. In training numba compiles them for arrays, so the two cannot drift apart.
"""

from cabo_bots.builtin.expert.evaluator import Expert

__all__ = ["Expert"]
