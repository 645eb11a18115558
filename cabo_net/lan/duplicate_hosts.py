"""Noticing that a game has two hosts: two players took over, or the old host came back."""

import threading
from collections.abc import Callable

from cabo_net.lan.addresses import Address
from cabo_net.lan.connecting import probe
from cabo_net.lan.discovery import search
from cabo_net.messages import HANDSHAKE_VERSION, Probe, Welcome
from cabo_net.web.links import is_loopback

SECONDS_BETWEEN_ROUNDS = 3.0


class DuplicateHostDetector:
    """Probes the former host and every announced one. A probe tells a duplicate about us, too."""

    def __init__(
        self,
        ours: Welcome,
        addresses: list[Address],
        former: Address | None,
        found: Callable[[Address], None],
    ) -> None:
        self._ours, self._addresses, self._former, self._found = ours, addresses, former, found
        self._done = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def close(self) -> None:
        self._done.set()

    def _run(self) -> None:
        hosts = [address.host for address in self._addresses]
        is_local = all(map(is_loopback, hosts))
        while not self._done.is_set():
            if self._former:
                self._try(self._former)
            for found in search("table", hosts):
                if is_loopback(found.address.host) == is_local:
                    self._try(found.address)
            self._done.wait(SECONDS_BETWEEN_ROUNDS)

    def _try(self, address: Address) -> None:
        if address in self._addresses or self._done.is_set():
            return
        ours = self._ours
        theirs = probe(
            address, Probe(HANDSHAKE_VERSION, ours.table, ours.key, self._addresses[0].port)
        )
        if theirs and theirs.table == ours.table and theirs.key != ours.key:
            self._found(address)
