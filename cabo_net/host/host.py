"""The loop that runs a table: it owns the clock, the transports and the host's own bots."""

import socket
import threading
from collections.abc import Callable
from queue import SimpleQueue
from time import monotonic
from typing import NamedTuple

from cabo import Record
from cabo_bots.entry import Entry
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits
from cabo_net.client.bot_seat import BotSeat, Failed
from cabo_net.client.connection import Connection
from cabo_net.host.game import drawn_number
from cabo_net.host.outbox import Outgoing
from cabo_net.host.table import Table
from cabo_net.host.transport import LocalTransport, Phones, Transport
from cabo_net.lan.addresses import Address
from cabo_net.lan.ports import open_web_port
from cabo_net.saves.save import Save
from cabo_net.saves.setup import Seat, Setup, Web

PhoneServer = Callable[["Host", socket.socket], Phones]


class Invitation(NamedTuple):
    """What others need to join."""

    addresses: list[Address]
    code: str


class Host:
    """One table, served over any number of transports."""

    def __init__(
        self, setup: Setup, record: Record | None, save: Save, limits: Limits | None = None
    ) -> None:
        self.table, self.save = Table(setup, record, save, monotonic()), save
        self.invitation: Invitation | None = None
        """Only a table on the LAN has one."""
        self.phone_server: PhoneServer | None = None
        self.tunnel_end: Callable[[socket.socket, str, bool], None] | None = None
        """Takes the connections of terminals that join by the link."""
        self._phones: Phones | None = None
        self.bot_failures = SimpleQueue[Failed]()
        """For whoever runs the table to be told."""
        self._public_url = setup.web.public_url if setup.web else ""
        self._limits = limits or Limits()
        self._local = LocalTransport(self.wake)
        self._transports: list[Transport] = [self._local]
        self._bots: dict[bytes, BotSeat] = {}
        self._thread: threading.Thread | None = None
        self._stopping = False

    def add(self, transport: Transport, has_sockets: bool = False) -> None:
        """Add a transport to the host's loop.

        The loop waits in one transport, which must be the one that `has_sockets` for it to watch.
        Any other calls `wake` when something arrives.
        """
        others = self._transports
        self._transports = [transport, *others] if has_sockets else [*others, transport]

    @property
    def link(self) -> str:
        """The link for phones, if they are served."""
        web = self.table.setup.web
        if not (web and self._phones and self.invitation):
            return ""
        on_lan = f"http://{Address(self.invitation.addresses[0].host, web.port)}"
        return f"{web.public_url or on_lan}/{web.token}"

    def serve_phones(self, port: socket.socket | None = None) -> None:
        """Start the web server for phones, on that port or on the first that is free."""
        setup = self.table.setup
        assert self.phone_server and setup.lan
        port = port or open_web_port(setup.lan.bind, None, setup.lan.port)
        setup.web = setup.web or Web(0, public_url=self._public_url)
        setup.web.port = port.getsockname()[1]
        self._phones = self.phone_server(self, port)
        self.add(self._phones)

    def renew_link(self) -> None:
        """Make a new link. The old one lets nobody else in, but those who have a seat keep it."""
        setup = self.table.setup
        if setup.web and self._phones:
            seated = [seat.key for seat in setup.seats if seat.key in setup.web.admitted]
            setup.web = Web(setup.web.port, public_url=self._public_url, admitted=seated)
            self._phones.link_changed()

    def stop_phones(self) -> None:
        """Stop the web server, and unseat every phone."""
        phones, self._phones = self._phones, None
        if phones:
            phones.close(for_good=True)
            for key, message in phones.collect(0):
                self._local.post(key, message)
            self._transports = [each for each in self._transports if each is not phones]
        self.table.setup.web = None

    def wake(self) -> None:
        self._transports[0].wake()

    def connect(self, seat: Seat) -> Connection:
        return Connection(self._local.link(seat.key), seat.name, seat.role)

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def step(self) -> None:
        table = self.table
        self._seat_bots()
        seconds = table.next_tick(monotonic())
        for transport in self._transports:
            for key, message in transport.collect(seconds):
                now = monotonic()
                self._send(table.receive(key, message, now) if message else table.hung_up(key, now))
            seconds = 0
        if table.needs_tick(now := monotonic()):
            self._send(table.tick(now))

    def close(self) -> None:
        """Close the table. An unfinished game stays saved, and its clients wait for a resume."""
        self._stopping = True
        self.wake()
        if self._thread:
            self._thread.join()
        for bot in self._bots.values():
            bot.stop()
        is_done = self.table.stage != "playing" and not self.table.setup.stays
        if self.invitation:
            self._send(self.table.close(monotonic()))
        for transport in self._transports:
            transport.close(for_good=is_done)
        if is_done:
            self.save.delete_setup()
        self.save.release()

    def _run(self) -> None:
        while not self._stopping:
            self.step()

    def _send(self, outgoing: Outgoing) -> None:
        for key, message in outgoing:
            for transport in self._transports:
                transport.send(key, message)

    def _seat_bots(self) -> None:
        setup = self.table.setup
        for key in self._bots.keys() - {seat.key for seat in setup.seats}:
            self._bots.pop(key).stop()
        for number, seat in enumerate(setup.seats):
            if seat.bot and seat.key not in self._bots:
                seed = drawn_number(setup, f"bot {number}")
                player = Player(
                    Entry(seat.name, seat.bot, seat.params), self._limits, seed, is_ranked=False
                )
                bot = self._bots[seat.key] = BotSeat(
                    self.connect(seat), player, self.bot_failures.put
                )
                bot.start()
