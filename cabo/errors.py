"""Errors whose text is written for the user."""


class CaboError(ValueError):
    """Bad input or a failure. The message names the cause and the way out."""


class UsageError(CaboError):
    """A flag or an argument is wrong. The command exits with status 2."""


class IllegalMove(CaboError):
    """A move that was refused, and so changed nothing."""


def missing_extra(module: str | None, extra: str) -> ModuleNotFoundError:
    """Begin with Python's own words, by which a league knows a library that has gone."""
    return ModuleNotFoundError(
        f"No module named {module!r}. The machine that runs this needs Cabo's extra `{extra}`, so "
        f'in a contest, ask the organiser. Install ".[{extra}]" with pip in a copy of the '
        f'repository, or "cabo[{extra}] @ git+URL"',
        name=module,
    )
