"""Addresses as people type them, as they should be told, and which of several to use."""

import ipaddress
import re
import socket
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import IPv4Interface, IPv6Interface
from threading import Thread
from typing import NamedTuple

from cabo_net.phrase import TranslatedError, _
from cabo_net.web.links import Link, parse_link

DEFAULT_PORT = 7420
LAST_PORT = 65534  # A table takes the next port too.

CONNECT_SECONDS = 3.0

_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|lxc|cni|bridge1\d\d)"
    r"|hyper-v|virtualbox|vmware|wsl|bluetooth",
    re.IGNORECASE,
)
_NOWHERE = "192.0.0.8"  # Set aside as a dummy address, so only a default route leads there.
_NUMERIC = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV


class Address(NamedTuple):
    """Where a host listens."""

    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(typed: str) -> Address:
    text = "".join(typed.split()).removeprefix("tcp://").rstrip("/")
    if text.count(":") > 1 and not text.startswith("["):
        text = f"[{text}]"
    found = re.fullmatch(r"(?:\[([\w:.%-]+)\]|([\w.-]+))(?::(\d{1,5}))?", text)
    if not found or not 0 < int(found[3] or DEFAULT_PORT) <= LAST_PORT:
        problem = _("{text} is not an address. Type it as the host shows it: {example}")
        raise TranslatedError(problem.format(text=repr(typed.strip()), example="192.168.1.20:7420"))
    return Address(found[1] or found[2], int(found[3] or DEFAULT_PORT))


def parse_destination(typed: str) -> Address | Link:
    """Read what somebody types to reach a host: its address on the LAN, or a link."""
    return parse_link(typed) if re.match(r"\W*https?:/", typed, re.I) else parse_address(typed)


def own_hosts(bind: str | None) -> list[str]:
    """List where others can reach a socket that is bound to `bind`, the likeliest first."""
    if bind and bind not in ("0.0.0.0", "::"):
        return [bind]
    default, ranked = _default_route_host(), []
    for ip, names in _own_addresses():
        if ip.version == 4 or not (ip.is_link_local or bind == "0.0.0.0"):
            is_virtual = str(ip.ip) != default and any(_VIRTUAL.search(name) for name in names)
            rank = (ip.is_loopback, is_virtual, ip.is_link_local)
            ranked.append((rank, str(ip.ip) != default, ip.version, str(ip.ip)))
    best = min((rank for rank, *_rest in ranked), default=None)
    return [host for rank, *_rest, host in sorted(ranked) if rank == best] or ["127.0.0.1"]


def nearest_first(hosts: Iterable[str]) -> list[str]:
    """Sort another machine's addresses, with those on a network that we share first.

    One that we have too comes last: VirtualBox and Docker give every machine the same one.
    """
    ours = [ip for ip, _names in _own_addresses()]

    def farness(host: str) -> tuple[bool, bool, int, str]:
        ip = ipaddress.ip_address(host)
        is_shared = any(ip in own.network for own in ours)
        return any(ip == own.ip for own in ours), not is_shared, ip.version, host

    return sorted(hosts, key=farness)


def _own_addresses() -> Iterator[tuple[IPv4Interface | IPv6Interface, tuple[str, ...]]]:
    """List the addresses of the adapters that are up, each with its adapter's names."""
    import ifaddr
    import psutil

    down = {name for name, stats in psutil.net_if_stats().items() if not stats.isup}
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            # On Windows the first is a GUID, the second the driver's, and psutil uses the third.
            names = (str(adapter.name), adapter.nice_name, each.nice_name)
            host = each.ip if isinstance(each.ip, str) else each.ip[0]
            if not down.intersection(names):
                yield ipaddress.ip_interface((host, each.network_prefix)), names


def _default_route_host() -> str | None:
    """Find the address of the default route. Connecting a datagram socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((_NOWHERE, 9))
        return str(probe.getsockname()[0])
    return None


def first_to_answer(addresses: Sequence[Address]) -> Address:
    """Return the first address that connects, in numeric form, or raise the first one's error.

    All are tried at once, in threads, because looking up a name has no time limit of its own.
    """
    outcomes = [Future[str]() for _address in addresses]

    def connect(address: Address, outcome: Future[str]) -> None:
        try:
            with socket.create_connection(address, CONNECT_SECONDS / 2) as probe:
                outcome.set_result(socket.getnameinfo(probe.getpeername(), _NUMERIC)[0])
        except (OSError, UnicodeError) as error:
            outcome.set_exception(error)

    for each in zip(addresses, outcomes):
        Thread(target=connect, args=each, daemon=True).start()
    errors = []
    for address, outcome in zip(addresses, outcomes):
        try:
            return Address(outcome.result(CONNECT_SECONDS), address.port)
        except (OSError, UnicodeError) as error:
            errors.append(error)
    raise errors[0]
