"""The client's side of connecting: the handshake, which proves the code, and then CURVE."""

import errno
import socket
import sys
from contextlib import closing, suppress
from time import monotonic
from typing import TypeVar

from cabo import CaboError
from cabo_net.lan.addresses import Address, first_to_answer
from cabo_net.lan.client_socket import ClientSocket, Keys
from cabo_net.lan.key_exchange import KeyExchange, plain_code
from cabo_net.lan.refusals import TryLater, refusal
from cabo_net.lan.tickets import Ticket
from cabo_net.messages import (
    HANDSHAKE_VERSION,
    Message,
    Offer,
    Probe,
    Proof,
    Purpose,
    Reader,
    Refused,
    Welcome,
    encode,
)
from cabo_net.phrase import TranslatedError, _

ANSWER_SECONDS = 3.0

M = TypeVar("M", bound=Message)

_read = Reader[Message](Welcome | Offer | Proof | Refused)


class CodeNeeded(TranslatedError):
    """The player has given no code, and must be asked."""

    def __init__(self) -> None:
        super().__init__(_("The host needs the code that its screen shows. Give it with --code."))


def connect(
    address: Address, purpose: Purpose, name: str, code: str | None, seconds: float = ANSWER_SECONDS
) -> tuple[ClientSocket, Ticket]:
    """Connect to a table. Return the encrypted socket and its ticket, which the caller releases.

    A ticket from an earlier visit to the same host stands in for the code.
    """
    reached = _reach(address)
    with closing(ClientSocket(reached)) as handshake_socket:

        def ask(message: Message, kind: type[M]) -> M:
            answer = _ask(handshake_socket, message, seconds)
            if not isinstance(answer, kind):
                raise (
                    refusal(answer)
                    if isinstance(answer, Refused)
                    else nobody_at(address, is_listening=True)
                )
            return answer

        welcome = ask(Probe(HANDSHAKE_VERSION), Welcome)
        _check_welcome(welcome, purpose, address)
        ticket = Ticket(welcome.table, name, wait=purpose == "entries")
        stored = ticket.stored
        try:
            if welcome.open and code:  # Anybody could pose as an open table.
                raise TranslatedError(
                    _("This host takes no code. If you expect that, leave it out.")
                )
            known = stored.host_key == welcome.key
            code = plain_code(code or (stored.code if known else ""))
            if not code and not welcome.open:
                raise CodeNeeded
            if not known or code != stored.code or purpose == "entries":
                exchange = KeyExchange(False, code, ticket.key, welcome.key)
                exchange.receive(ask(Offer(ticket.key, exchange.offer), Offer).spake)
                if not exchange.accepts(ask(Proof(exchange.proof), Proof).proof):
                    raise refusal(Refused("code"))
                stored.host_key, stored.code = welcome.key, code
                ticket.save()
        except BaseException:
            ticket.release()
            raise
    keys = Keys(stored.secret_key, ticket.key, stored.host_key)
    return ClientSocket(Address(reached.host, reached.port + 1), keys), ticket


def probe(address: Address, message: Probe) -> Welcome | None:
    """Ask who hosts at an address, without joining."""
    with suppress(CaboError, OSError), closing(ClientSocket(_reach(address))) as handshake_socket:
        answer = _ask(handshake_socket, message)
        return answer if isinstance(answer, Welcome) else None
    return None


def _ask(
    handshake_socket: ClientSocket, message: Message, seconds: float = ANSWER_SECONDS
) -> Message | None:
    handshake_socket.send(encode(message))
    until, data = monotonic() + seconds, None
    while not data and not handshake_socket.was_cut and monotonic() < until:
        data = handshake_socket.receive(0.2)
    return _read(data) if data else None


def nobody_at(address: Address, is_listening: bool = False) -> TranslatedError:
    problem = _(
        "No Cabo host answers at {address}. Is one running there, and does its firewall allow "
        "TCP ports {first} and {second}?"
    )
    ports = {"first": address.port, "second": address.port + 1}
    return TryLater(problem.format(address=address, **ports), is_listening)


def _check_welcome(welcome: Welcome, purpose: Purpose, address: Address) -> None:
    if welcome.protocol != HANDSHAKE_VERSION:
        raise refusal(Refused("protocol", welcome.protocol))
    if welcome.purpose != purpose:
        problems = {
            "table": _("{address} is a table, not a tournament. Use: cabo join"),
            "entries": _("{address} collects bots for a tournament. Use: cabo submit"),
        }
        raise TranslatedError(problems[welcome.purpose].format(address=address))


def _reach(address: Address) -> Address:
    try:
        return first_to_answer([address])
    except (socket.gaierror, UnicodeError):
        problem = _("No machine is called {name}. Try the address that the host shows.")
        raise TranslatedError(problem.format(name=address.host)) from None
    except OSError as error:
        if error.errno == errno.EHOSTUNREACH and sys.platform in ("darwin",):
            problem = _(
                "macOS does not let Cabo reach {address}. Allow your terminal under System "
                "Settings, Privacy & Security, Local Network, and try again."
            )
            raise TranslatedError(problem.format(address=address)) from None
        raise nobody_at(address) from None
