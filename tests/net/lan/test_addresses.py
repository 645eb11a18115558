"""Which addresses a host shows, and which a guest dials."""

import errno
import socket
from types import SimpleNamespace

import ifaddr
import psutil
import pytest

from cabo import CaboError
from cabo_net.lan import addresses, connecting
from cabo_net.lan.addresses import Address, first_to_answer, nearest_first, own_hosts

WINDOWS_LAPTOP = [
    ("Realtek PCIe GbE", "Ethernet", "10.0.0.5", False),
    ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "172.20.0.1", True),
    ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.1", True),
    ("Intel(R) Wi-Fi 6", "Wi-Fi", "192.168.178.23", True),
    ("USB Ethernet", "Ethernet 3", "10.1.1.1", True),
    ("Software Loopback Interface 1", "Loopback Pseudo-Interface 1", "127.0.0.1", True),
]


@pytest.fixture
def laptop(monkeypatch):
    adapters = [
        ifaddr.Adapter(f"{{GUID-{ip}}}", driver, [ifaddr.IP(ip, 24, name)])
        for driver, name, ip, _ in WINDOWS_LAPTOP
    ]
    stats = {name: SimpleNamespace(isup=is_up) for _, name, _, is_up in WINDOWS_LAPTOP}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)


@pytest.mark.parametrize(
    ("default", "shown"),
    [
        ("192.168.178.23", ["192.168.178.23", "10.1.1.1"]),
        (None, ["10.1.1.1", "192.168.178.23"]),
        ("172.20.0.1", ["172.20.0.1", "10.1.1.1", "192.168.178.23"]),
    ],
)
def test_the_default_route_comes_first_and_dead_or_virtual_adapters_not_at_all(
    laptop, monkeypatch, default, shown
):
    monkeypatch.setattr(addresses, "_default_route_host", lambda: default)
    assert own_hosts(None) == shown


def test_a_guest_tries_its_own_adapter_last(laptop):
    announced = ["192.168.56.1", "10.9.9.9", "192.168.178.40"]
    assert nearest_first(announced) == announced[::-1]


def test_the_first_address_that_answers_is_used():
    with socket.create_server(("127.0.0.1", 0)) as live:
        with socket.create_server(("127.0.0.1", 0)) as dead:
            tried = [Address(*each.getsockname()) for each in (dead, live)]
        assert first_to_answer(tried) == tried[1]


@pytest.mark.parametrize(("system", "words"), [("darwin", "Local Network"), ("linux", "firewall")])
def test_an_unreachable_host_on_macos_is_a_missing_permission(monkeypatch, system, words):
    def unreachable(*_):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(socket, "create_connection", unreachable)
    monkeypatch.setattr(connecting, "sys", SimpleNamespace(platform=system))
    with pytest.raises(CaboError, match=words):
        connecting.connect(Address("127.0.0.1"), "table", "Ana", None)
