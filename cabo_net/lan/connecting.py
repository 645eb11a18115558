"""The client's side of connecting: the handshake, which proves the code, and then CURVE."""

import errno
import socket
import sys
from contextlib import closing, suppress
from copy import copy
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from cabo import CaboError
from cabo_net.lan.addresses import Address, first_to_answer
from cabo_net.lan.client_socket import ClientSocket, Keys
from cabo_net.lan.key_exchange import KeyExchange, plain_code, token_id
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
from cabo_net.web.links import Link

if TYPE_CHECKING:  # A game on the LAN loads no HTTP library.
    from cabo_net.web.tunnel import Tunnel

ANSWER_SECONDS = 3.0

M = TypeVar("M", bound=Message)

_read = Reader[Message](Welcome | Offer | Proof | Refused)


class CodeNeeded(TranslatedError):
    """The player has given no code, and must be asked."""

    def __init__(self) -> None:
        super().__init__(_("The host needs the code that its screen shows. Give it with --code."))


def connect(
    address: Address | Link,
    purpose: Purpose,
    name: str,
    code: str | None,
    seconds: float = ANSWER_SECONDS,
    token: str = "",
) -> tuple[ClientSocket, Ticket]:
    """Connect to a host. Return the encrypted socket and its ticket, which the caller releases.

    The password is the end of a table's link, an author's `token` or the code. It is proved and
    never sent. A ticket from an earlier visit to the same host stands in for it.
    """
    if isinstance(address, Link) and purpose == "table":
        code = address.path.rpartition("/")[2]
    with closing(_Handshake(address, purpose, seconds)) as handshake:
        welcome = handshake.ask(Probe(HANDSHAKE_VERSION), Welcome)
        _check_welcome(welcome, purpose, address)
        ticket = Ticket(welcome.table, name, wait=purpose == "entries")
        try:
            handshake.get_in(welcome, ticket, code, token)
        except BaseException:
            ticket.release()
            raise
    keys = Keys(ticket.stored.secret_key, ticket.key, ticket.stored.host_key)
    return ClientSocket(handshake.way_on, keys), ticket


class _Handshake:
    """The conversation in the clear, by which each side comes to trust the other's key."""

    def __init__(self, address: Address | Link, purpose: Purpose, seconds: float) -> None:
        self._address, self._purpose, self._seconds = address, purpose, seconds
        self._is_table_link = isinstance(address, Link) and purpose == "table"
        self.way_on: Address | Tunnel
        if isinstance(address, Link):
            from cabo_net.web import tunnel

            root = address.path.rpartition("/")[0] if self._is_table_link else address.path
            site = address._replace(path=root)
            self._socket = ClientSocket(tunnel.Tunnel(site, "handshake"))
            self.way_on = tunnel.Tunnel(site, "curve")
            self._seconds = max(seconds, tunnel.CONNECT_SECONDS + 1)
        else:
            self._socket = ClientSocket(reached := _reach(address))
            self.way_on = Address(reached.host, reached.port + 1)

    def close(self) -> None:
        self._socket.close()

    def ask(self, message: Message, kind: type[M]) -> M:
        answer = _ask(self._socket, message, self._seconds)
        if isinstance(answer, kind):
            return answer
        if isinstance(answer, Refused):
            is_old_link = self._is_table_link and answer.reason == "token"
            raise refusal(Refused("link") if is_old_link else answer)
        if not isinstance(way := self._socket.way, Address) and way.error:
            raise _tunnel_problem(self._address, way.error)
        raise nobody_at(self._address, is_listening=True)

    def get_in(self, welcome: Welcome, ticket: Ticket, code: str | None, token: str) -> None:
        """Prove the best password that there is, and note on the ticket what worked."""
        stored, before, by_link = (
            ticket.stored,
            copy(ticket.stored),
            isinstance(self._address, Link),
        )
        if welcome.open and (code or token or by_link):  # Anybody could pose as an open table.
            raise TranslatedError(_("This host takes no code. If you expect that, leave it out."))
        if not (known := stored.host_key == welcome.key):
            stored.code = stored.token = ""
        token, password = token or stored.token, plain_code(code or stored.code)
        if token and welcome.takes_tokens and not code:
            self._prove(welcome, ticket, token, token_id(token))
        elif not password and self._is_table_link:
            raise refusal(Refused("link"))
        elif not password and not welcome.open:
            raise refusal(Refused("no-token")) if by_link and welcome.takes_tokens else CodeNeeded()
        elif not known or password != stored.code or self._purpose == "entries":
            self._prove(welcome, ticket, password)
            stored.code = password
        stored.host_key = welcome.key
        if stored != before:
            ticket.save()

    def _prove(self, welcome: Welcome, ticket: Ticket, password: str, its_id: str = "") -> None:
        exchange = KeyExchange(False, password, ticket.key, welcome.key)
        exchange.receive(self.ask(Offer(ticket.key, exchange.offer, its_id), Offer).spake)
        if not exchange.accepts(self.ask(Proof(exchange.proof), Proof).proof):
            raise refusal(Refused("link" if self._is_table_link else "code"))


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


def nobody_at(address: Address | Link, is_listening: bool = False) -> TranslatedError:
    if isinstance(address, Link):
        problem = _("No Cabo host answers at {link}. Check the link, and that the host is running.")
        return TryLater(problem.format(link=address), is_listening)
    problem = _(
        "No Cabo host answers at {address}. Is one running there, and does its firewall allow "
        "TCP ports {first} and {second}?"
    )
    ports = {"first": address.port, "second": address.port + 1}
    return TryLater(problem.format(address=address, **ports), is_listening)


def _tunnel_problem(link: Address | Link, error: Exception) -> TranslatedError:
    status = getattr(error, "status", 0)
    if cause := getattr(error, "certificate_error", None):
        problem = _(
            "The certificate of {link} is not trusted: {reason}. Tell whoever runs it, or name "
            "its authority's file in SSL_CERT_FILE."
        )
        return TranslatedError(problem.format(link=link, reason=cause.verify_message))
    if isinstance(getattr(error, "os_error", None), socket.gaierror):
        return _no_such_machine(link.host)
    if not status or status == 429 or status >= 500:  # A proxy says 502 while its host restarts.
        return nobody_at(link, is_listening=bool(status))
    problem = _(
        "{link} refuses with HTTP status {status}. Check the link. Its host needs Cabo 1.2 or "
        "later, and behind a proxy, --public-url and a proxy that passes WebSockets on."
    )
    return TranslatedError(problem.format(link=link, status=status))


def _no_such_machine(name: str) -> TranslatedError:
    problem = _("No machine is called {name}. Try the address that the host shows.")
    return TranslatedError(problem.format(name=name))


def _check_welcome(welcome: Welcome, purpose: Purpose, address: Address | Link) -> None:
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
        raise _no_such_machine(address.host) from None
    except OSError as error:
        if error.errno == errno.EHOSTUNREACH and sys.platform in ("darwin",):
            problem = _(
                "macOS does not let Cabo reach {address}. Allow your terminal under System "
                "Settings, Privacy & Security, Local Network, and try again."
            )
            raise TranslatedError(problem.format(address=address)) from None
        raise nobody_at(address) from None
