"""Taking a place at a table on another machine."""

import threading
from contextlib import suppress
from typing import Any, Literal

from cabo.rules import unknown_rule
from cabo_bots.builtin import BUILT_INS, STAND_IN
from cabo_net import home
from cabo_net.client.client import Client
from cabo_net.client.connection import Connection
from cabo_net.lan.addresses import Address
from cabo_net.lan.client_socket import ClientSocket
from cabo_net.lan.connecting import ANSWER_SECONDS, connect, nobody_at
from cabo_net.lan.refusals import refusal
from cabo_net.lan.tickets import Ticket
from cabo_net.messages import (
    FromHere,
    FromHost,
    Message,
    Reader,
    Refused,
    Role,
    encode,
)
from cabo_net.saves.save import Save, retire
from cabo_net.saves.setup import Seat, Setup
from cabo_net.web.links import Link

SECONDS_TO_FIND_NEW_HOST = 120.0

_read = Reader[FromHost](FromHost)


class RemoteLink:
    """A client's link to a host on another machine. It holds the seat's ticket while it lasts."""

    def __init__(self, line: ClientSocket, ticket: Ticket) -> None:
        self._line, self._ticket = line, ticket
        self.wake, self.reconnect = line.wake, line.reconnect

    def close(self) -> None:
        self._line.close()
        self._ticket.release()

    def send(self, message: FromHere) -> None:
        self._line.send(encode(message))

    def receive(self, seconds: float) -> FromHost | None:
        data = self._line.receive(seconds)
        return (_read(data) or _refuse_unknown_rule(data)) if data else None


class _AnyState(Message, frozen=True, tag="state"):
    """All that can be read of a state whose rules are strange to us."""

    rules: dict[str, Any]


def _refuse_unknown_rule(data: bytes) -> Refused | None:
    state = Reader[_AnyState](_AnyState)(data)
    rule = state and unknown_rule(state.rules)
    return Refused(f"rule {rule}") if rule else None


class Guest:
    """A connection to a host, and this player's own copy of the game."""

    def __init__(self, address: Address | Link, code: str | None, name: str, role: Role) -> None:
        self.name, self.role, self._address = name, role, address
        self.copy: Save | None = None
        self._kept: object = None
        self._has_whole_game = threading.Event()
        # Watching must not use a seat's ticket.
        holder = f"\t{name}" if role == "watcher" else name
        line, self._ticket = connect(address, "table", holder, code)
        self.code = self._ticket.stored.code
        self.connection = Connection(RemoteLink(line, self._ticket), name, role, self._keep)
        self.connection.answered.wait(ANSWER_SECONDS * (4 if isinstance(address, Link) else 1))
        if not self.connection.client.state:
            self.close()
            refused = self.connection.refused
            if not refused:  # The host may have forgotten our key. Then the code gets it in again.
                self._ticket.stored.host_key = b""
                self._ticket.save()
            elif refused.reason == "under-way" and self._ticket.obstacle:
                refused = Refused(self._ticket.obstacle)
            raise refusal(refused) if refused else nobody_at(address)
        retire(self.connection.client.state.table)

    def release_ticket(self) -> None:
        """Release the ticket, so that a connection to this table's new host can claim our seat."""
        self._ticket.release()

    def close(self) -> None:
        state = self.connection.client.state
        if state and state.is_over:
            self._has_whole_game.wait(ANSWER_SECONDS)  # The last one follows the last state.
        self.connection.close()
        if self.connection.refused and self.connection.refused.reason == "removed":
            self._ticket.delete()

    def _keep(self, client: Client) -> None:
        state, audit = client.state, client.audit
        if client.has_every_round and state and state.is_over:
            self._has_whole_game.set()
        if not (state and state.view and client.has_every_round and audit.is_sound):
            return
        news = (state.game, len(audit.rounds), [seat.key for seat in state.seats])
        if news == self._kept:
            return
        self._kept = news
        seats = []
        for number, info in enumerate(state.seats):
            bot = info.built_in and (info.built_in if info.built_in in BUILT_INS else STAND_IN)
            role: Literal["person", "bot"] = "bot" if info.role == "bot" else "person"
            is_ours = number == state.seat and role == "person"
            seats.append(Seat(info.name, role, info.key, local=bool(bot) or is_ours, bot=bot))
        setup = Setup(
            kind="copy",
            table=state.table,
            rules=state.rules,
            size=state.size,
            tally=state.tally,
            seats=seats,
            game=state.game,
            assist=state.assist,
            clock=state.turn_seconds,
            grace=SECONDS_TO_FIND_NEW_HOST,
            former_host=str(self._address) if isinstance(self._address, Address) else "",
        )
        ours = f"{self._ticket.stored.host_key.hex()[:6]}{self._ticket.key.hex()[:6]}-g{state.game}"
        copy = Save.in_home(ours)
        try:
            copy.write_record(audit.record(state))
            if state.is_over or state.seat is None:
                copy.delete_setup()
            else:
                copy.write_setup(setup)
                self.copy = copy
        except OSError as error:  # A copy that lacks a round would deal that round again.
            self.copy = None
            with suppress(OSError):
                copy.delete_setup()
            home.warn(f"{copy.failure(error)} You can play on, but not replay it or take over.")
