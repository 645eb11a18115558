"""The web server of a league."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hmac import compare_digest
from time import monotonic
from typing import cast

from aiohttp import web

from cabo import CaboError
from cabo_net.contest.league_pages import Pages, Wanted
from cabo_net.contest.rendering import STATIC
from cabo_net.messages import MESSAGES_A_SECOND, MESSAGES_AT_ONCE
from cabo_net.rate_limit import RateLimiter
from cabo_net.web.server import Handler, WebServer
from cabo_tournaments.league.config import Person
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.runner import LeagueRunner
from cabo_tournaments.store.database import OUTCOMES, Outcome

MAX_CONNECTIONS, MAX_WAITING = 400, 50
BOARD_SECONDS = 1.0
"""The board is made anew at most so often, however many ask for it."""

Maker = Callable[[], str | None]


class LeagueServer(WebServer):
    """Pages other than the board are made in other threads, so that none holds the board up."""

    def __init__(
        self,
        league: League,
        runner: LeagueRunner,
        port: socket.socket,
        bind: str | None,
        pages: Pages,
    ) -> None:
        self._league, self._runner, self._pages = league, runner, pages
        self._board: tuple[object, float, bytes] = (None, float("-inf"), b"")
        self._limiter = RateLimiter(MESSAGES_AT_ONCE, MESSAGES_A_SECOND)
        self._quick, self._slow, self._waiting = ThreadPoolExecutor(2), ThreadPoolExecutor(1), 0
        super().__init__(port, bind, MAX_CONNECTIONS, STATIC)

    def _routes(self) -> dict[str, Handler]:
        return {
            "/": self._show_board,
            "/entrant/{name:[^/]+}": self._show_public,
            "/private/{link}": self._show_private,
            r"/private/{link}/game/{number:[0-9]{1,15}}": self._show_game,
            r"/private/{link}/review/{number:[0-9]{1,15}}": self._show_review,
        }

    async def _on_shutdown(self, for_good: bool) -> None:
        for threads in (self._quick, self._slow):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _show_board(self, request: web.Request) -> web.Response:
        now, is_idle = self._runner.now, self._runner.is_idle
        made_of, made_at, _page = self._board
        if made_of != (now.ladder, is_idle) and monotonic() - made_at >= BOARD_SECONDS:
            page = self._pages.board(now, is_idle).encode()
            self._board = (now.ladder, is_idle), monotonic(), page
        return _html(self._board[2])

    async def _show_public(self, request: web.Request) -> web.Response:
        page = partial(self._pages.public, self._runner.now, request.match_info["name"])
        return await self._made(page, self._quick, request.remote)

    async def _show_private(self, request: web.Request) -> web.Response:
        person, query = self._person(request), request.query
        version, before = (_number_in(request, key) for key in ("version", "before"))
        outcome = cast(Outcome, query["show"]) if query.get("show") in OUTCOMES else None
        wanted = Wanted(version, outcome, before or Wanted().before)
        page = partial(self._pages.private, self._runner.now, person, wanted)
        return await self._made(page, self._quick, person.link)

    async def _show_game(self, request: web.Request) -> web.Response:
        person, number = self._person(request), int(request.match_info["number"])
        version = _number_in(request, "version")
        page = partial(self._pages.game, self._runner.now, person, number, version)
        return await self._made(page, self._quick, person.link, cost=5)

    async def _show_review(self, request: web.Request) -> web.Response:
        person, number = self._person(request), int(request.match_info["number"])
        page = partial(self._pages.review, self._runner.now, person, number)
        return await self._made(page, self._slow, person.link, cost=40)

    def _person(self, request: web.Request) -> Person:
        """Look a link up in the folder, so that a new one works at once and an old one stops."""
        link = request.match_info["link"].encode(errors="replace")
        try:
            people = self._league.config().people
        except CaboError:
            raise web.HTTPServiceUnavailable(text="The league cannot be read just now.") from None
        for person in people:
            if compare_digest(link, person.link.encode()) and not person.is_barred:
                return person
        raise web.HTTPNotFound(text="This link does not work. `cabo submit` prints yours.")

    async def _made(
        self, page: Maker, threads: ThreadPoolExecutor, asker: object, cost: int = 1
    ) -> web.Response:
        if self._waiting >= MAX_WAITING or not self._limiter.allow(monotonic(), asker, cost):
            raise web.HTTPTooManyRequests(text="Too many requests. Try again in a moment.")
        self._waiting += 1
        try:
            text = await asyncio.get_running_loop().run_in_executor(threads, page)
        except (CaboError, OSError):
            raise web.HTTPServiceUnavailable(text="The results cannot be read just now.") from None
        finally:
            self._waiting -= 1
        if text is None:
            raise web.HTTPNotFound(text="There is no such page. The oldest games are not kept.")
        return _html(text.encode(errors="replace"))


def _number_in(request: web.Request, key: str) -> int | None:
    text = request.query.get(key, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else None


def _html(page: bytes) -> web.Response:
    return web.Response(body=page, content_type="text/html", charset="utf-8")
