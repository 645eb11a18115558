"""Tournaments between bots: schedule, run, store, rate and report."""

from typing import TYPE_CHECKING

__all__ = ["evaluate"]

if TYPE_CHECKING:
    from cabo_tournaments.evaluation import evaluate
else:

    def __getattr__(name):  # Lazily, since a worker needs little of the package.
        if name != "evaluate":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cabo_tournaments.evaluation import evaluate

        return evaluate
