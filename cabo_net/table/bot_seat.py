"""A bot in a seat at a table."""

import threading
from collections.abc import Callable
from queue import Empty
from time import monotonic

from cabo import CaboError
from cabo_bots.limits import Fault
from cabo_bots.player import Player
from cabo_bots.referee import illegal, with_legal_moves
from cabo_net.messages import Rejected, State
from cabo_net.table.client import Contact, News
from cabo_net.table.connection import Connection

PATIENCE_SECONDS = 600


class BotSeat:
    def __init__(
        self, connection: Connection, player: Player, report: Callable[[tuple[str, Fault]], None]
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
        """Until a game ends, giving its last state, or until the connection does."""
        lost_at: float | None = None
        while True:
            try:
                news = self._connection.news.get(timeout=1)
            except Empty:
                if lost_at and monotonic() - lost_at > PATIENCE_SECONDS:
                    raise CaboError("The host has not come back. Join again when it has.") from None
                continue
            if news is None:
                return None
            tell(news)
            if isinstance(news, Contact):
                lost_at = None if news.restored else monotonic()
            elif not self._connection.client.failed:
                self._react_or_give_up(news)
            if isinstance(news, State) and news.is_over:
                return news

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
        except Fault as fault:
            self._player.close()
            if not self._stopping:
                self._report((self._player.entry.name, fault))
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
            except Fault as fault:
                raise with_legal_moves(fault, view) from None
            self._answered = state, move
            self._connection.move(state, move)
