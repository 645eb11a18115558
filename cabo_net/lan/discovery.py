"""Announcing a host on the LAN, and finding the ones that are announced."""

import ipaddress
import os
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from cabo.text import clean_name
from cabo_net.lan.addresses import Address, first_to_answer, nearest_first
from cabo_net.messages import HANDSHAKE_VERSION, Purpose

if TYPE_CHECKING:
    from zeroconf import Zeroconf

SERVICE = "_cabo._tcp.local."
SEARCH_SECONDS = 2.0
MOST_ADDRESSES = 8


class Notice(NamedTuple):
    """What a host announces of itself."""

    purpose: Purpose
    host: str
    rules: str = ""
    free_seats: int = 0


class Found(NamedTuple):
    """An announced host, and the best way to it."""

    address: Address
    notice: Notice


class Announcer:
    """Works in a thread and never fails: a typed address works without it."""

    def __init__(self, addresses: list[Address]) -> None:
        self._addresses = addresses
        self._last: Notice | None = None
        self._notices = SimpleQueue[Notice | None]()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def announce(self, notice: Notice) -> None:
        if notice != self._last:
            self._last = notice
            self._notices.put(notice)

    def close(self) -> None:
        self._notices.put(None)
        self._thread.join(1)

    def _run(self) -> None:
        import zeroconf

        name, hosts = f"cabo-{os.urandom(6).hex()}", [each.host for each in self._addresses]
        with suppress(OSError, ValueError, RuntimeError, zeroconf.Error), _mdns(hosts) as responder:
            while notice := self._notices.get():
                if self._notices.empty():
                    responder.update_service(
                        zeroconf.ServiceInfo(
                            SERVICE,
                            f"{name}.{SERVICE}",
                            port=self._addresses[0].port,
                            properties={"protocol": HANDSHAKE_VERSION, **notice._asdict()},
                            server=f"{name}.local.",
                            parsed_addresses=hosts,
                        )
                    )


def _mdns(hosts: list[str] | None) -> "Zeroconf":
    """Start mDNS on the interfaces that have these addresses, or on all."""
    from zeroconf import Zeroconf

    if not hosts:
        return Zeroconf()
    ipv4 = [host for host in hosts if ipaddress.ip_address(host).version == 4]
    return Zeroconf(interfaces=ipv4 or hosts)


def search(purpose: Purpose, own_hosts: list[str] | None = None) -> list[Found]:
    import zeroconf

    names: set[str] = set()
    found = []
    with suppress(OSError, ValueError, RuntimeError, zeroconf.Error), _mdns(own_hosts) as querier:
        zeroconf.ServiceBrowser(querier, SERVICE, [lambda name, **_: names.add(name)])
        threading.Event().wait(SEARCH_SECONDS)
        for name in sorted(names)[:50]:
            with suppress(zeroconf.Error, ValueError, IndexError):
                info = querier.get_service_info(SERVICE, name, timeout=300)
                said = {k: v or "" for k, v in info.decoded_properties.items()} if info else {}
                if info and info.port and said.get("purpose") == purpose:
                    host, rules = (clean_name(said.get(key, "")) for key in ("host", "rules"))
                    notice = Notice(purpose, host, rules, int(said.get("free_seats", "0")[:1]))
                    hosts = nearest_first(info.parsed_addresses())[:MOST_ADDRESSES]
                    found.append(Found(_reachable([Address(h, info.port) for h in hosts]), notice))
    return sorted(found)


def _reachable(addresses: list[Address]) -> Address:
    """Pick an address that answers, or else the likeliest, so that joining it says why not."""
    with suppress(OSError):
        if len(addresses) > 1:
            return first_to_answer(addresses)
    return addresses[0]
