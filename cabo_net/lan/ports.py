"""Opening a table's ports: two neighbouring ones, and one for phones."""

import errno
import socket
from itertools import repeat

from cabo_net.lan.addresses import DEFAULT_PORT, LAST_PORT
from cabo_net.phrase import TranslatedError, _

TRIES = 50
DEFAULT_WEB_PORT = 7520


def open_ports(bind: str | None, port: int | None) -> tuple[socket.socket, socket.socket]:
    """Open a pair of ports: by default the first free from the usual one, and with 0 any pair."""
    usual = range(DEFAULT_PORT, DEFAULT_PORT + 2 * TRIES, 2)
    for number in usual if port is None else [port] if port else repeat(0, TRIES):
        if first := _listen(bind, number):
            taken = first.getsockname()[1]
            if taken <= LAST_PORT and (second := _listen(bind, taken + 1)):
                return first, second
            first.close()
    problem = _("Port {port} or the next is in use. Stop what uses it, or choose another --port.")
    raise TranslatedError(problem.format(port=port or DEFAULT_PORT))


def open_web_port(bind: str | None, port: int | None, pair: int) -> socket.socket:
    """Open the port for web pages. `pair` is the first of the two that are open already."""
    if port in (pair, pair + 1):
        problem = _("Cabo itself takes ports {first} and {second}. Choose another --web-port.")
        raise TranslatedError(problem.format(first=pair, second=pair + 1))
    for number in range(DEFAULT_WEB_PORT, DEFAULT_WEB_PORT + TRIES) if port is None else [port]:
        if opened := _listen(bind, number):
            return opened
    problem = _("Port {port} is in use. Stop what uses it, or choose another --web-port.")
    raise TranslatedError(problem.format(port=port or DEFAULT_WEB_PORT))


def _listen(bind: str | None, port: int) -> socket.socket | None:
    """Listen on a port, or return None if it is in use."""
    host = bind or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _type, _protocol, _name, address = min(found, key=lambda each: each[0])
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            return None
        problem = _("Cannot listen on {address}: {reason}. Check --bind and --port.")
        raise TranslatedError(
            problem.format(address=f"{bind or '*'}:{port}", reason=error)
        ) from None
    listener.setblocking(False)
    return listener
