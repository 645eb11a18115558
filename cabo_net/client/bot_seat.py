"""A bot in a seat at a table."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty
from typing import NamedTuple

from cabo_bots.child.fault import BotFault
from cabo_bots.player import Player
from cabo_bots.referee import illegal, with_legal_moves
from cabo_bots.sandbox.limits import MachineError
from cabo_net.client.client import News
from cabo_net.client.connection import Connection
from cabo_net.messages import Rejected, State


class Failed(NamedTuple):
    """A bot cannot play on."""

    name: str
    fault: BotFault


class BotSeat:
    """Plays a connection's seat, and gives it up to the host's stand-in if the bot fails."""

    def __init__(
        self, connection: Connection, player: Player, report: Callable[[Failed], None]
    ) -> None:
        self._connection, self._player, self._report = connection, player, report
        self._started = self._ended = 0
        self._answered: tuple[State, str] | None = None
        self._thread = threading.Thread(target=self._play_on, daemon=True)
        self._stopping = False

    def start(self) -> None:
        """Play in a thread, rematches included."""
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._connection.close()
        self._thread.join(0.5)  # Time for its on_game_end.
        self._player.interrupt()
        self._thread.join()

    def play_game(self, tell: Callable[[News], None]) -> State | None:
        """Play until the game ends, and return its last state, or until the connection ends."""
        while (news := self._next_news()) is not None:
            tell(news)
            if not self._connection.client.failed:
                self._react_or_give_up(news)
            if isinstance(news, State) and news.is_over:
                return news
        return None

    def _next_news(self) -> News | None:
        while True:
            with suppress(Empty):  # Windows lets no Ctrl-C into a wait without a limit.
                return self._connection.news.get(timeout=0.5)

    def _play_on(self) -> None:
        with self._player:
            while self.play_game(lambda _: None):
                pass

    def _react_or_give_up(self, news: News) -> None:
        try:
            if isinstance(news, State):
                self._react(news)
            elif isinstance(news, Rejected) and self._answered and (view := self._answered[0].view):
                raise illegal(self._answered[1], news.reason, view)
        except (BotFault, MachineError) as error:
            self._player.close()
            if not self._stopping:
                fault = error if isinstance(error, BotFault) else _excused(error)
                self._report(Failed(self._player.entry.name, fault))
                if not (isinstance(news, State) and news.is_over):  # It may still play a rematch.
                    self._connection.give_up()

    def _react(self, state: State) -> None:
        view = state.view
        if not view:
            return
        if self._started != state.game:
            self._started = state.game
            self._player.on_game_start(view)
        if view.phase == "over" and self._ended != state.game:
            self._ended = state.game
            self._player.on_game_end(view)
        last = self._answered and self._answered[0]
        if view.options and not (last and (last.game, last.number) == (state.game, state.number)):
            try:
                move = self._player.act(view)
            except BotFault as fault:
                raise with_legal_moves(fault, view) from None
            self._answered = state, move
            self._connection.move(state, move)


def _excused(machine_error: MachineError) -> BotFault:
    return BotFault(
        "exit", f"cannot play on, through no fault of its own. {machine_error}".rstrip(".")
    )
