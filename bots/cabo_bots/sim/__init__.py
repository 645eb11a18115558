"""The rules again, on flat lists of integers, for code that has to play millions of moves.

`flat` and `game` use only numbers and indexing, so numba can compile them for arrays. Tests hold
them to the engine move by move. They know no bot.
"""
