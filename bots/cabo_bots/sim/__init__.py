"""The rules again, on flat lists of integers, for code that has to play millions of moves.

`flat` and `game` use only numbers and indexing. They run on lists as they are, and `compiled` lets
numba run them on arrays. Tests hold them to the engine move by move. They know no bot.
"""
