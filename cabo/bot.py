"""The base class of bots."""

from abc import ABC, abstractmethod

from cabo.view import View


class Bot(ABC):
    """Takes a view and gives a move. One bot plays many games, one at a time."""

    @abstractmethod
    def act(self, view: View) -> str:
        """Return a move, such as one of `view.options`."""

    def on_game_start(self, view: View) -> None:  # noqa: B027
        """Called before each game."""

    def on_game_end(self, view: View) -> None:  # noqa: B027
        """Called after each game."""
