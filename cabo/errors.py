"""Errors whose text is written for the user."""


class CaboError(ValueError):
    """Bad input or a failure. The message names the cause and the way out."""


class UsageError(CaboError):
    """A flag or an argument is wrong. The command exits with status 2."""


class IllegalMove(CaboError):
    """A move that was refused, and so changed nothing."""
