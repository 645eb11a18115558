import asyncio
import inspect
import shutil

import pytest

from cabo import Rules
from cabo_net.cli.terminal import phone_server
from cabo_net.host import opening
from cabo_net.saves.setup import Seat, Setup
from cabo_net.viewer.host import HostViewer
from harness import need, write
from net.namespaces import Lan
from net.proxies import Proxy


@pytest.fixture
def lan(cabo):
    lan = Lan(cabo)
    try:
        lan.build()
        yield lan
    finally:
        cabo.end_all()
        lan.remove()


@pytest.fixture(params=["nginx", "caddy"])
def proxy(request):
    proxy = Proxy(request.param)
    yield proxy
    proxy.stop()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Each async test gets an event loop of its own."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(test(*(pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters)))
    return True


@pytest.fixture
def chromium():
    """Starts a browser, behind a command's `prefix` if there is one."""
    from playwright.sync_api import sync_playwright  # The Python under Wine lacks it.

    program = need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")

    def start(prefix=()):
        path = program
        if prefix:
            path = write(f"{prefix[-1]}.sh", f'#!/bin/sh\nexec {" ".join(prefix)} {program} "$@"\n')
            path.chmod(0o755)
        return playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])

    with sync_playwright() as playwright:
        yield start


@pytest.fixture
def hosting():
    """The viewer of a host that has no seat, and serves phones on loopback."""
    setup = Setup(rules=Rules(score_limit=500), pace=0, deck_key=b"7")
    setup.onlooker = Seat("Host", local=True)
    choice = opening.HostChoice("127.0.0.1", 0, web_port=0, phone_server=phone_server)
    viewer = HostViewer(opening.new_table(setup, None, choice))
    yield viewer
    viewer.close()
