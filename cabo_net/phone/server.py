"""The web server for phones. It runs in a thread of the host's process."""

import asyncio
import html
import socket
from contextlib import suppress
from pathlib import Path
from time import monotonic

import msgspec
from aiohttp import WSMsgType, web

from cabo_net.browser import TABLE_FILES
from cabo_net.host.host import Host
from cabo_net.host.transport import LocalTransport
from cabo_net.lan.listener import FLUSH_SECONDS, MAX_CONNECTIONS
from cabo_net.messages import MAX_CLIENT_BYTES, MESSAGES_A_SECOND, MESSAGES_AT_ONCE
from cabo_net.phone import pages
from cabo_net.phone.requests import read_request
from cabo_net.phone.sessions import Sessions
from cabo_net.phone.tab import Tab, language_among
from cabo_net.rate_limit import RateLimiter
from cabo_net.web.links import parse_link
from cabo_net.web.server import WebServer
from cabo_net.web.site import Site

STATIC = (Path(__file__).parent / "static", TABLE_FILES)
BEAT_SECONDS, SILENCE_SECONDS = 2.0, 7.0


class PhoneServer(WebServer, LocalTransport):
    """The web server for phones. Their clients run here, so it is one more local transport."""

    most_connections, static = MAX_CONNECTIONS, STATIC

    def __init__(self, host: Host, port: socket.socket) -> None:
        LocalTransport.__init__(self, host.wake)
        setup = host.table.setup
        self._sessions = Sessions(host.table, self)
        self._tabs: dict[object, Tab] = {}  # By connection.
        assert setup.lan and setup.web and host.tunnel_end
        public = parse_link(setup.web.public_url) if setup.web.public_url else None
        WebServer.__init__(self, port, Site(setup.lan.bind, public), host.tunnel_end)

    def link_changed(self) -> None:
        self._loop.call_soon_threadsafe(self._sessions.link_changed)

    def _routes(self) -> list[web.RouteDef]:
        return [web.get("/socket", self._talk), web.get("/{token:[^/]*}", self._page)]

    def _is_worth_keeping(self, connection: object) -> bool:
        return bool(self._tabs.get(connection, Tab()).key)

    async def _on_shutdown(self, for_good: bool) -> None:
        await asyncio.sleep(FLUSH_SECONDS / 3)  # The table's last state is on its way.
        self._sessions.close(for_good)
        await asyncio.sleep(FLUSH_SECONDS / 3)

    async def _page(self, request: web.Request) -> web.Response:
        """Serve the page, which holds no secret. A seated player gets it under an old link too."""
        response = self._response("page.html")
        say = language_among(request.headers.get("Accept-Language", ""))
        text = (response.text or "").replace('"/static/', f'"{self._site.root}/static/')
        response.text = text.replace("{too old}", html.escape(say(pages.TOO_OLD)))
        response.set_status(200 if self._sessions.is_token(request.match_info["token"]) else 404)
        return response

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        if "Origin" not in request.headers:
            raise web.HTTPForbidden(text="This socket is for the table's own page.")
        link = web.WebSocketResponse(max_msg_size=MAX_CLIENT_BYTES, compress=False, timeout=1)
        await link.prepare(request)
        tab = self._tabs[request.protocol] = Tab(self._site.client(request))
        limiter = RateLimiter(MESSAGES_AT_ONCE, MESSAGES_A_SECOND)
        telling = asyncio.create_task(_tell(link, tab))
        try:
            with suppress(TimeoutError):
                while (message := await link.receive(SILENCE_SECONDS)).type == WSMsgType.TEXT:
                    if not limiter.allow(monotonic()):
                        break  # A page is never that fast, and it can always connect again.
                    if (sent := read_request(message.data)) and not tab.is_closed:
                        self._sessions.receive(tab, sent)
        finally:
            telling.cancel()
            del self._tabs[request.protocol]
            self._sessions.part(tab)
        return link


async def _tell(link: web.WebSocketResponse, tab: Tab) -> None:
    """Send a tab its newest page. One that reads slowly misses pages, so nothing piles up."""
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
