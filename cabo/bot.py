"""The base class of bots."""

from abc import ABC, abstractmethod

from cabo.view import View


class Bot(ABC):
    """Takes a view and gives a move. One bot plays many games, one at a time."""

    @abstractmethod
    def act(self, view: View) -> str:
        """Return a move, such as one of `view.options`."""

    def on_game_start(self, view: View) -> None:  # noqa: B027
        """Prepare for a game. This is called before each one."""

    def on_game_end(self, view: View) -> None:  # noqa: B027
        """Learn from a game. This is called after each one."""
