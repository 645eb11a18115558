"""The web server for phones, with its guards. It runs in a thread of the host's process."""

import asyncio
import ipaddress
import logging
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

import msgspec
from aiohttp import WSMsgType, web

from cabo_net.allowance import Allowance
from cabo_net.host.host import Host
from cabo_net.host.transport import LocalTransport
from cabo_net.lan.listener import FAREWELL_SECONDS, MAX_CONNECTIONS
from cabo_net.messages import MAX_CLIENT_BYTES, MESSAGES_A_SECOND, MESSAGES_AT_ONCE
from cabo_net.web import pages
from cabo_net.web.browsers import Browsers, Tab
from cabo_net.web.requests import read_request

STATIC = Path(__file__).parent / "static"
BEAT_SECONDS, SILENCE_SECONDS = 2.0, 7.0

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class PhoneServer(LocalTransport):
    """Each browser's client runs here, so for the host this is one more local transport."""

    def __init__(self, host: Host, port: socket.socket) -> None:
        super().__init__(host.wake)
        setup = host.table.setup
        self._browsers, self._port = Browsers(setup, self.link), port
        own_name = socket.gethostname().lower()
        self._names = {"localhost", own_name, f"{own_name}.local", setup.lan and setup.lan.bind}
        self._files = {
            path.name: path.read_bytes() for path in STATIC.iterdir() if path.suffix in _TYPES
        }
        self._tabs: dict[object, Tab] = {}  # By connection.
        self._loop = asyncio.new_event_loop()
        self._closing: asyncio.Future[bool] = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def link_changed(self) -> None:
        self._loop.call_soon_threadsafe(self._browsers.link_changed)

    def close(self, for_good: bool) -> None:
        self._loop.call_soon_threadsafe(self._closing.set_result, for_good)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_CLIENT_BYTES)
        app.router.add_get("/socket", self._talk)
        app.router.add_get("/static/{name}", self._file)
        app.router.add_get("/{token:[^/]*}", self._page)
        quiet = logging.Logger(__name__, logging.CRITICAL)  # A stranger must not fill the terminal.
        runner = web.AppRunner(
            app, handle_signals=False, access_log=None, logger=quiet, shutdown_timeout=0.1
        )
        await runner.setup()
        listener = await self._loop.create_server(lambda: self._accept(runner), sock=self._port)
        for_good = await self._closing
        listener.close()
        await asyncio.sleep(FAREWELL_SECONDS / 3)  # The table's last state is on its way.
        self._browsers.close(for_good)
        await asyncio.sleep(FAREWELL_SECONDS / 3)
        await runner.cleanup()

    def _accept(self, runner: web.AppRunner) -> asyncio.Protocol:
        """Past the limit, the oldest stranger makes way, and failing that the oldest of all."""
        assert runner.server
        open_ones = [each for each in runner.server.connections if each.transport]
        if len(open_ones) >= MAX_CONNECTIONS:
            min(open_ones, key=lambda each: bool(self._tabs.get(each, Tab()).key)).force_close()
        return runner.server()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Without these checks, any site that a player visits could reach the table."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        needs_origin = origin is not None or request.path == "/socket"
        if not self._is_ours(request) or (needs_origin and origin != f"http://{host}"):
            raise web.HTTPForbidden(text="Open the link that the host's screen shows.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(
                _HEADERS | {"Content-Security-Policy": _POLICY.format(host=host)}
            )
            response.force_close()
        return response

    def _is_ours(self, request: web.Request) -> bool:
        """Whether the browser asked for this machine, and not for a name that was pointed at it."""
        if not request.transport:
            return False
        here, port, *_ = request.transport.get_extra_info("sockname")
        host = request.headers.get("Host", "").lower()
        name = host.removesuffix(f":{port}").strip("[]")
        if port != 80 and not host.endswith(f":{port}"):
            return False
        with suppress(ValueError):
            return ipaddress.ip_address(name) == ipaddress.ip_address(
                here.removeprefix("::ffff:").partition("%")[0]
            )
        return name in self._names

    async def _page(self, request: web.Request) -> web.Response:
        """It holds no secret. Under an old link it is still sent, for a player who has a seat."""
        response = self._response("page.html")
        response.set_status(200 if self._browsers.is_token(request.match_info["token"]) else 404)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in self._files:
            raise web.HTTPNotFound
        return self._response(request.match_info["name"])

    def _response(self, name: str) -> web.Response:
        kind = _TYPES[Path(name).suffix]
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        link = web.WebSocketResponse(max_msg_size=MAX_CLIENT_BYTES, compress=False, timeout=1)
        await link.prepare(request)
        tab = self._tabs[request.protocol] = Tab()
        allowance = Allowance(MESSAGES_AT_ONCE, MESSAGES_A_SECOND)
        telling = asyncio.create_task(_tell(link, tab))
        try:
            with suppress(TimeoutError):
                while (message := await link.receive(SILENCE_SECONDS)).type == WSMsgType.TEXT:
                    if not allowance.spend(monotonic()):
                        break  # A page is never that fast, and it can always connect again.
                    if (sent := read_request(message.data)) and not tab.is_closed:
                        self._browsers.receive(tab, sent)
        finally:
            telling.cancel()
            del self._tabs[request.protocol]
            self._browsers.part(tab)
        return link


async def _tell(link: web.WebSocketResponse, tab: Tab) -> None:
    """A tab that reads slowly misses pages, and so nothing piles up for it."""
    spoken, beaten = None, monotonic()
    with suppress(ConnectionError):
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(tab.changed.wait(), beaten + BEAT_SECONDS - monotonic())
            message: pages.Page = {}
            if tab.changed.is_set():
                tab.changed.clear()
                message["page"] = tab.page
                if spoken != tab.say.code:
                    spoken, message["words"] = tab.say.code, pages.labels(tab.say)
            if monotonic() >= beaten + BEAT_SECONDS:
                beaten, message["beat"] = monotonic(), True
            await link.send_str(msgspec.json.encode(message).decode())
