"""The client's side: knocking at a host's door, proving the code, and the encrypted line."""

import socket
from collections.abc import Callable
from concurrent.futures import Future
from math import ceil
from threading import Thread
from typing import Any, TypeVar

import zmq

from cabo import CaboError
from cabo_net.i18n import _
from cabo_net.lan.addresses import Address
from cabo_net.lan.pairing import Pairing, plain_code
from cabo_net.lan.refusals import refusal
from cabo_net.lan.tickets import Ticket
from cabo_net.lan.waker import Waker
from cabo_net.messages import (
    MAX_HOST_BYTES,
    PROTOCOL,
    Knock,
    Message,
    Offer,
    Proof,
    Purpose,
    Reader,
    Refused,
    Welcome,
    encode,
)

CONNECT_SECONDS, ANSWER_SECONDS = 3.0, 3.0

M = TypeVar("M", bound=Message)

_IN = int(zmq.POLLIN)
_read = Reader[Message](Welcome | Offer | Proof | Refused)


class CodeNeeded(CaboError):
    def __init__(self) -> None:
        super().__init__(_("The host needs the code that its screen shows. Give it with --code."))


class Line:
    """The encrypted link to a host. Only `wake` may be called from another thread."""

    def __init__(self, address: Address, ticket: Ticket) -> None:
        self._address, self._ticket = Address(address.host, address.port + 1), ticket
        self._waker = Waker()
        self.wake: Callable[[], None] = self._waker.wake
        self._socket = self._connect()

    def send(self, data: bytes) -> None:
        try:
            self._socket.send(data, zmq.NOBLOCK)
        except zmq.Again:
            return  # Whatever matters is repeated with the next heartbeat.

    def receive(self, seconds: float) -> bytes | None:
        watched: list[tuple[Any, int]] = [(self._socket, _IN), (self._waker.descriptor, _IN)]
        ready: dict[Any, int] = dict(zmq.zmq_poll(watched, ceil(1000 * seconds)))
        if self._waker.descriptor in ready:
            self._waker.clear()
        return self._socket.recv() if self._socket in ready else None

    def redial(self) -> None:
        """TCP can take minutes to notice that the other end is gone."""
        self._socket.close(0)
        self._socket = self._connect()

    def close(self) -> None:
        self._socket.close(200)
        self._waker.close()
        self._ticket.release()

    def _connect(self) -> zmq.Socket[bytes]:
        dealer, stub = _dealer(), self._ticket.stub
        dealer.curve_secretkey, dealer.curve_publickey = stub.secret_key, self._ticket.key
        dealer.curve_serverkey = stub.host_key
        dealer.connect(f"tcp://{self._address}")
        return dealer


def dial(address: Address, purpose: Purpose, name: str, code: str | None) -> tuple[Line, Ticket]:
    """A ticket from an earlier visit to the same host stands in for the code."""
    reached = _reach(address)
    with _dealer() as door:
        door.connect(f"tcp://{reached}")

        def ask(message: Message, kind: type[M]) -> M:
            door.send(encode(message))
            if not door.poll(int(1000 * ANSWER_SECONDS)):
                raise nobody_at(address)
            answer = _read(door.recv())
            if not isinstance(answer, kind):
                raise refusal(answer) if isinstance(answer, Refused) else nobody_at(address)
            return answer

        welcome = ask(Knock(PROTOCOL), Welcome)
        _check_welcome(welcome, purpose, address)
        ticket = Ticket(welcome.table, name, wait=purpose == "entries")
        stub = ticket.stub
        try:
            if welcome.open and code:  # Anybody could pose as an open table.
                raise CaboError(_("This host takes no code. If you expect that, leave it out."))
            known = stub.host_key == welcome.key
            code = plain_code(code or (stub.code if known else ""))
            if not code and not welcome.open:
                raise CodeNeeded
            if not known or code != stub.code or purpose == "entries":
                pairing = Pairing(False, code, ticket.key, welcome.key)
                pairing.receive(ask(Offer(ticket.key, pairing.offer), Offer).spake)
                if not pairing.accepts(ask(Proof(pairing.proof), Proof).proof):
                    raise refusal(Refused("code"))
                stub.host_key, stub.code = welcome.key, code
                ticket.save()
        except BaseException:
            ticket.release()
            raise
    return Line(reached, ticket), ticket


def nobody_at(address: Address) -> CaboError:
    problem = _(
        "No Cabo host answers at {address}. Is one running there, and does its firewall allow "
        "TCP ports {first} and {second}?"
    )
    return CaboError(problem.format(address=address, first=address.port, second=address.port + 1))


def _check_welcome(welcome: Welcome, purpose: Purpose, address: Address) -> None:
    if welcome.protocol != PROTOCOL:
        raise refusal(Refused("protocol", welcome.protocol))
    if welcome.purpose != purpose:
        problems = {
            "table": _("{address} is a table, not a tournament. Use: cabo join"),
            "entries": _("{address} collects bots for a tournament. Use: cabo submit"),
        }
        raise CaboError(problems[welcome.purpose].format(address=address))


def _dealer() -> zmq.Socket[bytes]:
    dealer: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    dealer.linger, dealer.ipv6, dealer.maxmsgsize, dealer.sndhwm = 0, True, MAX_HOST_BYTES, 100
    return dealer


def _reach(address: Address) -> Address:
    """The numeric address that takes a connection. ZeroMQ would retry for ever, in silence."""
    outcome = Future[str]()

    def connect() -> None:  # In a thread, because looking up a name has no time limit.
        try:
            with socket.create_connection(address, CONNECT_SECONDS / 2) as probe:
                outcome.set_result(socket.getnameinfo(probe.getpeername(), _NUMERIC)[0])
        except (OSError, UnicodeError) as error:
            outcome.set_exception(error)

    Thread(target=connect, daemon=True).start()
    try:
        return Address(outcome.result(CONNECT_SECONDS), address.port)
    except (socket.gaierror, UnicodeError):
        problem = _("No machine is called {name}. Try the address that the host shows.")
        raise CaboError(problem.format(name=address.host)) from None
    except OSError:
        raise nobody_at(address) from None


_NUMERIC = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV
