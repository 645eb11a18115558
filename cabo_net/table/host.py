"""The loop that runs a table: it owns the clock, the sockets and the host's own bots."""

import threading
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING

from cabo import Record
from cabo_bots.entry import Entry
from cabo_bots.limits import Fault, Limits
from cabo_bots.player import Player
from cabo_net.messages import Command, FromClient, FromHost
from cabo_net.table.bot_seat import BotSeat
from cabo_net.table.connection import Connection
from cabo_net.table.play import drawn_number
from cabo_net.table.save import Save
from cabo_net.table.setup import Seat, Setup
from cabo_net.table.table import Outgoing, Table

if TYPE_CHECKING:
    from cabo_net.table.network import Network


class LocalLink:
    """A client's link to a host in the same process."""

    def __init__(self, post: Callable[[FromClient | Command], None]) -> None:
        self.send = post
        self.inbox = SimpleQueue[FromHost | None]()

    def receive(self, seconds: float) -> FromHost | None:
        try:
            return self.inbox.get(timeout=seconds)
        except Empty:
            return None

    def wake(self) -> None:
        self.inbox.put(None)

    def redial(self) -> None:
        pass

    def close(self) -> None:
        pass


class Host:
    def __init__(
        self, setup: Setup, record: Record | None, save: Save, limits: Limits | None = None
    ) -> None:
        self.table, self.save = Table(setup, record, save, monotonic()), save
        self.network: Network | None = None
        self.faults = SimpleQueue[tuple[str, Fault]]()
        self._limits = limits or Limits()
        self._posted = deque[tuple[bytes, FromClient | Command]]()
        self._woken, self._stopping = threading.Event(), False
        self._links: dict[bytes, LocalLink] = {}
        self._bots: dict[bytes, BotSeat] = {}
        self._thread: threading.Thread | None = None

    def connect(self, seat: Seat) -> Connection:
        """The host's own players are clients like any other."""

        def post(message: FromClient | Command) -> None:
            self._posted.append((seat.key, message))
            self._wake()

        link = self._links[seat.key] = LocalLink(post)
        return Connection(link, seat.name, seat.role)

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def step(self) -> None:
        table = self.table
        self._seat_bots()
        seconds = table.next_tick(monotonic())
        if self.network:
            for key, message in self.network.wait(seconds):
                now = monotonic()
                self._send(table.receive(key, message, now) if message else table.hung_up(key, now))
        else:
            self._woken.wait(seconds)
            self._woken.clear()
        for _ in range(len(self._posted)):
            self._send(table.receive(*self._posted.popleft(), monotonic()))
        if table.needs_tick(now := monotonic()):
            self._send(table.tick(now))

    def close(self) -> None:
        """An unfinished game stays saved, and its clients wait for it to be resumed."""
        self._stopping = True
        self._wake()
        if self._thread:
            self._thread.join()
        for bot in self._bots.values():
            bot.stop()
        is_done = not self.table.play or self.table.play.game.over
        if self.network:
            self._send(self.table.last_words() if is_done else self.table.adjourn(monotonic()))
            self.network.close(for_good=is_done)
        if is_done:
            self.save.forget_setup()
        self.save.release()

    def _run(self) -> None:
        while not self._stopping:
            self.step()

    def _wake(self) -> None:
        if self.network:
            self.network.wake()
        else:
            self._woken.set()

    def _send(self, outgoing: Outgoing) -> None:
        for key, message in outgoing:
            if link := self._links.get(key):
                link.inbox.put(message)
            elif self.network:
                self.network.send(key, message)

    def _seat_bots(self) -> None:
        setup = self.table.setup
        for number, seat in enumerate(setup.seats):
            if seat.bot and seat.key not in self._bots:
                seed = drawn_number(setup, f"bot {number}")
                player = Player(Entry(seat.name, seat.bot), self._limits, seed, is_ranked=False)
                bot = self._bots[seat.key] = BotSeat(self.connect(seat), player, self.faults.put)
                bot.start()
