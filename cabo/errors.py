"""Errors whose text is written for the user."""


class CaboError(ValueError):
    """Bad input or a failure. The message names the cause and the way out."""


class IllegalMove(CaboError):
    """A move that was refused, and so changed nothing."""
