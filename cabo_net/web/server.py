"""A web server, with its guards. It runs in a thread of its own."""

import asyncio
import logging
import socket
import ssl
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web

from cabo_net.messages import MAX_CLIENT_BYTES
from cabo_net.web.site import Site
from cabo_net.web.tunnel import CHUNK_BYTES, carry

FIRST_BYTE_SECONDS = 30
_TLS_HANDSHAKE = b"\x16"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
    "connect-src 'self' {sockets}; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With no-referrer, a form would send no Origin.
    "X-Content-Type-Options": "nosniff",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
TunnelEnd = Callable[[socket.socket, str, bool], None]
"""Takes a connection, the client's address, and whether it is for the handshake."""


class WebServer(ABC):
    """Serves pages only to requests that name its site and come from its own origin."""

    most_connections: int
    static: Iterable[Path]
    """The files in these folders appear together under /static/."""

    def __init__(
        self,
        port: socket.socket,
        site: Site,
        tunnel_end: TunnelEnd,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        """Start serving. With `tls`, the one port speaks both HTTP and HTTPS."""
        self._port, self._site, self._tunnel_end, self._tls = port, site, tunnel_end, tls
        paths = (path for folder in self.static for path in folder.iterdir())
        self._files = {path.name: path.read_bytes() for path in paths if path.suffix in _TYPES}
        self._clients: dict[object, str] = {}
        """The real client of each connection that is being answered."""
        self._tunnels: set[object] = set()
        self._loop = asyncio.SelectorEventLoop()  # Windows's usual loop cannot peek at a socket.
        self._closing: asyncio.Future[bool] = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self, for_good: bool = True) -> None:
        self._loop.call_soon_threadsafe(self._closing.set_result, for_good)
        self._thread.join()

    @abstractmethod
    def _routes(self) -> list[web.RouteDef]: ...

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
        routes = [
            web.get("/static/{name}", self._file),
            web.get("/tunnel/{name:handshake|curve}", self._tunnel),
            *self._routes(),
        ]
        for root in dict.fromkeys([unquote(self._site.root), ""]):
            for route in routes:
                for path in filter(None, {root + route.path, (root + route.path).rstrip("/")}):
                    web.route(route.method, path, route.handler).register(app.router)
        quiet = logging.Logger(__name__, logging.CRITICAL)  # A stranger must not fill the terminal.
        runner = web.AppRunner(
            app, handle_signals=False, access_log=None, logger=quiet, shutdown_timeout=0.1
        )
        await runner.setup()
        assert runner.server
        with self._port:
            self._port.listen(max(100, self.most_connections))
            accepting = asyncio.create_task(self._accept(runner.server))
            for_good = await self._closing
            accepting.cancel()
            await asyncio.wait([accepting])
        await self._on_shutdown(for_good)
        await runner.cleanup()

    async def _accept(self, server: web.Server) -> None:
        arriving: list[asyncio.Task[None]] = []
        while True:
            try:
                connection, _address = await self._loop.sock_accept(self._port)
            except OSError:  # Such as too many open files, which passes.
                await asyncio.sleep(0.1)
                continue
            arriving = [task for task in arriving if not task.done()]
            if len(arriving) >= self.most_connections:
                arriving.pop(0).cancel()
            arriving.append(asyncio.create_task(self._hand_over(connection, server)))
            await asyncio.sleep(0)

    async def _hand_over(self, connection: socket.socket, server: web.Server) -> None:
        with ExitStack() as undo, suppress(OSError):
            undo.callback(connection.close)
            async with asyncio.timeout(FIRST_BYTE_SECONDS):
                is_tls = self._tls and await self._first_byte(connection) == _TLS_HANDSHAKE
                undo.pop_all()
                tls = self._tls if is_tls else None
                await self._loop.connect_accepted_socket(server, connection, ssl=tls)
            self._close_surplus(server)

    async def _first_byte(self, connection: socket.socket) -> bytes:
        readable = asyncio.Event()
        self._loop.add_reader(connection, readable.set)
        try:
            await readable.wait()
        finally:
            self._loop.remove_reader(connection)
        return connection.recv(1, socket.MSG_PEEK)

    def _close_surplus(self, server: web.Server) -> None:
        """Close connections past the limit: strangers first, and the busiest client's oldest.

        Tunnels have a limit of their own, at their other end.
        """
        earlier = [c for c in server.connections if c.transport and c not in self._tunnels][:-1]
        if (surplus := len(earlier) + 1 - self.most_connections) > 0:
            held = Counter(map(self._clients.get, earlier))
            earlier.sort(key=lambda c: (self._is_worth_keeping(c), -held[self._clients.get(c)]))
            for connection in earlier[:surplus]:
                connection.force_close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._site.check(request)
            self._clients[request.protocol] = self._site.client(request)
            response = await handler(request)
        except web.HTTPException as refusal:
            refusal.headers.update(_HEADERS)
            raise
        finally:
            self._clients.pop(request.protocol, None)
            self._tunnels.discard(request.protocol)
        if not response.prepared:
            public = self._site.public  # Old Safari does not take a socket for 'self'.
            origins = [f"http://{request.host}", *([public.origin] if public else [])]
            sockets = " ".join(origin.replace("http", "ws", 1) for origin in origins)
            response.headers.update(_HEADERS)
            response.headers["Content-Security-Policy"] = _POLICY.format(sockets=sockets)
            response.force_close()
        return response

    async def _tunnel(self, request: web.Request) -> web.StreamResponse:
        link = web.WebSocketResponse(max_msg_size=2 * CHUNK_BYTES, compress=False, timeout=1)
        await link.prepare(request)
        self._tunnels.add(request.protocol)
        ours, theirs = socket.socketpair()
        self._tunnel_end(
            theirs, self._site.client(request), request.match_info["name"] == "handshake"
        )
        await carry(link, ours)
        return link

    async def _file(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in self._files:
            raise web.HTTPNotFound
        return self._response(request.match_info["name"])

    def _response(self, name: str) -> web.Response:
        kind = _TYPES[Path(name).suffix]
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")
