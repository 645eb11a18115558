"""Addresses as people type them, and as they should be told."""

import ipaddress
import re
from typing import NamedTuple

from cabo_net.phrase import Trouble, _

DEFAULT_PORT = 7420
LAST_PORT = 65534  # A table takes the next port too.

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "cni", "vethernet")


class Address(NamedTuple):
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
        raise Trouble(problem.format(text=repr(typed.strip()), example="192.168.1.20:7420"))
    return Address(found[1] or found[2], int(found[3] or DEFAULT_PORT))


def own_hosts(bind: str | None) -> list[str]:
    """Where others can reach a socket that is bound to `bind`, the likeliest first."""
    if bind and bind not in ("0.0.0.0", "::"):
        return [bind]
    import ifaddr
    import psutil

    down = {name for name, stats in psutil.net_if_stats().items() if not stats.isup}
    ranked = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips if adapter.name not in down else ():
            ip = ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
            unusable = ip.version == 6 and (ip.is_link_local or bind == "0.0.0.0")
            is_virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
            if not unusable:
                ranked.append(((ip.is_loopback, is_virtual, ip.is_link_local), ip.version, str(ip)))
    best = min((rank for rank, _version, _ip in ranked), default=None)
    return [ip for rank, _version, ip in sorted(ranked) if rank == best] or ["127.0.0.1"]
