"""Opening the two neighbouring ports of a table."""

import errno
import socket
from itertools import repeat

from cabo_net.lan.addresses import DEFAULT_PORT, LAST_PORT
from cabo_net.phrase import Trouble, _

TRIES = 50


def open_ports(bind: str | None, port: int | None) -> tuple[socket.socket, socket.socket]:
    """Without a port, the first free pair from the default on. Port 0 is any free pair."""
    usual = range(DEFAULT_PORT, DEFAULT_PORT + 2 * TRIES, 2)
    for first in usual if port is None else [port] if port else repeat(0, TRIES):
        opened: list[socket.socket] = []
        try:
            opened.append(_listen(bind, first))
            if (taken := opened[0].getsockname()[1]) <= LAST_PORT:
                return opened[0], _listen(bind, taken + 1)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                problem = _("Cannot listen on {address}: {reason}. Check --bind and --port.")
                where = f"{bind or '*'}:{first}"
                raise Trouble(problem.format(address=where, reason=error)) from None
        for each in opened:
            each.close()
    problem = _("Port {port} or the next is in use. Stop what uses it, or choose another --port.")
    raise Trouble(problem.format(port=port or DEFAULT_PORT))


def _listen(bind: str | None, port: int) -> socket.socket:
    host = bind or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, _type, _protocol, _name, address = min(found, key=lambda each: each[0])
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server(address, family=family, dualstack_ipv6=both)
    listener.setblocking(False)
    return listener
