"""A web server for a LAN, with its guards. It runs in a thread of its own."""

import asyncio
import ipaddress
import logging
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from cabo_net.messages import MAX_CLIENT_BYTES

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


class WebServer(ABC):
    """Serves pages only to requests that name this machine and come from its own origin."""

    def __init__(
        self, port: socket.socket, bind: str | None, most_connections: int, static: Iterable[Path]
    ) -> None:
        """Start serving. The files in the `static` folders appear together under /static/."""
        self._port, self._most_connections = port, most_connections
        own_name = socket.gethostname().lower()
        self._names = {"localhost", own_name, f"{own_name}.local", bind}
        paths = (path for folder in static for path in folder.iterdir())
        self._files = {path.name: path.read_bytes() for path in paths if path.suffix in _TYPES}
        self._loop = asyncio.new_event_loop()
        self._closing: asyncio.Future[bool] = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self, for_good: bool = True) -> None:
        self._loop.call_soon_threadsafe(self._closing.set_result, for_good)
        self._thread.join()

    @abstractmethod
    def _routes(self) -> dict[str, Handler]: ...

    def _is_worth_keeping(self, connection: object) -> bool:
        """Return whether to keep a connection when there are too many."""
        return False

    async def _on_shutdown(self, for_good: bool) -> None:
        """Finish up after the last connection has been accepted."""
        await asyncio.sleep(0)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_CLIENT_BYTES)
        for path, handler in ({"/static/{name}": self._file} | self._routes()).items():
            app.router.add_get(path, handler)
        quiet = logging.Logger(__name__, logging.CRITICAL)  # A stranger must not fill the terminal.
        runner = web.AppRunner(
            app, handle_signals=False, access_log=None, logger=quiet, shutdown_timeout=0.1
        )
        await runner.setup()
        listener = await self._loop.create_server(
            lambda: self._accept(runner), sock=self._port, backlog=max(100, self._most_connections)
        )
        for_good = await self._closing
        listener.close()
        await self._on_shutdown(for_good)
        await runner.cleanup()

    def _accept(self, runner: web.AppRunner) -> asyncio.Protocol:
        assert runner.server
        self._loop.call_later(0, self._close_surplus, runner.server)  # Only then is it listed.
        return runner.server()

    def _close_surplus(self, server: web.Server) -> None:
        """Close connections past the limit: the oldest strangers, or else the oldest of all."""
        earlier = [each for each in server.connections if each.transport][:-1]
        surplus = max(0, len(earlier) + 1 - self._most_connections)
        for connection in sorted(earlier, key=self._is_worth_keeping)[:surplus]:
            connection.force_close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Check `Host` and `Origin`, or any site that somebody visits could reach this one."""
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
        """Return whether the browser asked for this machine, not for a name aimed at it."""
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

    async def _file(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in self._files:
            raise web.HTTPNotFound
        return self._response(request.match_info["name"])

    def _response(self, name: str) -> web.Response:
        kind = _TYPES[Path(name).suffix]
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")
