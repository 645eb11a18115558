"""The web server of a league."""

import asyncio
import hmac
import socket
import ssl
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from time import monotonic
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError

from cabo import CaboError
from cabo.text import clean_name
from cabo_bots.bundle import Bundle
from cabo_bots.intake.finding import uploaded
from cabo_net.contest.league_pages import Pages, Wanted
from cabo_net.contest.rendering import STATIC
from cabo_net.contest.signing_in import SignIn, form_key
from cabo_net.contest.submission_server import SubmissionServer
from cabo_net.messages import MESSAGES_A_SECOND, MESSAGES_AT_ONCE
from cabo_net.rate_limit import RateLimiter
from cabo_net.web.server import TunnelEnd, WebServer
from cabo_net.web.site import Site
from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES, Refusal
from cabo_tournaments.entries.times import has_passed
from cabo_tournaments.league.config import LeagueConfig, Person
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.runner import LeagueRunner
from cabo_tournaments.store.database import OUTCOMES, Outcome

MAX_CONNECTIONS, MAX_WAITING = 400, 50
BOARD_SECONDS = 1.0
"""The board is made anew at most so often, however many ask for it."""
MAX_UPLOAD_BYTES = MAX_ENTRY_BYTES + 200_000
BARRED = "The organiser has barred you from this league. Ask them."

Maker = Callable[[], str | None]


class LeagueServer(WebServer):
    """Pages other than the board are made in other threads, so that none holds the board up."""

    most_connections, static = MAX_CONNECTIONS, STATIC

    def __init__(
        self,
        runner: LeagueRunner,
        entries: LeagueEntries,
        submissions: SubmissionServer,
        pages: Pages,
        port: socket.socket,
        site: Site,
        tunnel_end: TunnelEnd,
        tls: ssl.SSLContext | None,
    ) -> None:
        self._runner, self._entries, self._submissions = runner, entries, submissions
        self._pages, self._sign_in = pages, SignIn(entries.inbox.ledger().id, site)
        self._board: tuple[object, float, bytes] = (None, float("-inf"), b"")
        self._limiter = RateLimiter(MESSAGES_AT_ONCE, MESSAGES_A_SECOND)
        self._quick, self._slow, self._waiting = ThreadPoolExecutor(2), ThreadPoolExecutor(1), 0
        super().__init__(port, site, tunnel_end, tls)

    def _routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._show_board),
            web.get("/entrant/{name:[^/]+}", self._show_public),
            web.get("/private/{link}", self._show_private),
            web.get(r"/private/{link}/game/{number:[0-9]{1,15}}", self._show_game),
            web.get(r"/private/{link}/review/{number:[0-9]{1,15}}", self._show_review),
            web.get("/submit", self._show_sign_in),
            web.post("/sign-in", self._take_token),
            web.post("/sign-out", self._sign_out),
            web.post("/submit", self._take_upload),
        ]

    async def _on_shutdown(self, for_good: bool) -> None:
        for threads in (self._quick, self._slow):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _tunnel(self, request: web.Request) -> web.StreamResponse:
        self._require_encryption(request)
        return await super()._tunnel(request)

    async def _show_board(self, request: web.Request) -> web.Response:
        now, is_idle = self._runner.now, self._runner.is_idle
        facts = (now.ladder, is_idle, has_passed(now.ledger.deadline))
        if self._board[0] != facts and monotonic() - self._board[1] >= BOARD_SECONDS:
            self._board = facts, monotonic(), self._pages.board(now, is_idle).encode()
        return _html(self._board[2])

    async def _show_public(self, request: web.Request) -> web.Response:
        page = partial(self._pages.public, self._runner.now, request.match_info["name"])
        absent = "Nobody on the board has this name."
        return await self._made(page, self._quick, self._site.client(request), absent=absent)

    async def _show_private(self, request: web.Request) -> web.Response:
        person, query = self._person(request), request.query
        version, before = (_number_in(request, key) for key in ("version", "before"))
        outcome = cast(Outcome, query["show"]) if query.get("show") in OUTCOMES else None
        wanted = Wanted(version, outcome, before or Wanted().before)
        key = form_key(person) if self._sign_in.person(request, [person]) else ""
        page = partial(self._pages.private, self._runner.now, person, wanted, key)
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

    async def _show_sign_in(self, request: web.Request) -> web.Response:
        self._require_encryption(request)
        if person := self._sign_in.person(request, self._config().people):
            raise self._to_page_of(person)
        return self._form("", 200)

    async def _take_token(self, request: web.Request) -> web.Response:
        self._require_encryption(request)
        person = self._config().holder_of(str((await _form_in(request)).get("token", "")))
        if not person or person.is_barred:
            problem = BARRED if person else "That token is not valid. Ask the organiser for yours."
            source, cause = self._site.client(request), Refusal(problem)
            self._submissions.refuse(None, source, cause, datetime.now(UTC))
            return self._form(problem, 403)
        self._sign_in.begin(request, onward := self._to_page_of(person), person)
        raise onward

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._sign_in.end(onward := web.HTTPSeeOther(f"{self._site.root}/"))
        raise onward

    async def _take_upload(self, request: web.Request) -> web.Response:
        """Take an entry. It needs the cookie, and the key that only the person's own form has."""
        self._require_encryption(request)
        if not (person := self._sign_in.person(request, self._config().people)):
            return self._form("You are not signed in, so nothing was entered.", 403)
        self._limit(person.token, 10)
        source = self._site.client(request)
        try:
            form = await _form_in(request.clone(client_max_size=MAX_UPLOAD_BYTES))
        except web.HTTPRequestEntityTooLarge:
            form = None
        arrived, key = datetime.now(UTC), form_key(person)
        if form is not None and not hmac.compare_digest(_encoded(form.get("key")), key.encode()):
            return self._form("This form is not your own, so nothing was entered.", 403, key)

        def read() -> Bundle:
            if form is None:
                raise Refusal(f"An entry may have {MAX_ENTRY_BYTES // 10**6} MB. Make it smaller.")
            if not isinstance(file := form.get("file"), web.FileField):
                raise Refusal("No file came with the form. Choose your script or your zip.")
            name = clean_name(file.filename.replace("\\", "/").rpartition("/")[2], 200)
            with file.file:
                return uploaded(name, file.file.read(), MAX_ENTRY_BYTES).bundle

        upload = self._submissions.upload
        if problem := await asyncio.to_thread(upload, person.token, source, read, arrived):
            return self._form(problem, 400, key)
        raise self._to_page_of(person)

    def _form(self, problem: str, status: int, key: str = "") -> web.Response:
        page = self._pages.submit(self._runner.now, problem, key)
        return _html(page.encode(errors="replace"), status)

    def _to_page_of(self, person: Person) -> web.HTTPSeeOther:
        return web.HTTPSeeOther(f"{self._site.root}/private/{person.link}")

    def _require_encryption(self, request: web.Request) -> None:
        """Send a request that came in the clear on to HTTPS. What it has posted is not used."""
        site, secure = self._site, self._pages.secure
        if site.is_encrypted(request):
            return
        is_proxied = "X-Forwarded-Proto" in request.headers or site.is_public_host(request)
        if is_proxied and not (site.public and request.headers.get("X-Forwarded-Proto") == "http"):
            raise web.HTTPForbidden(
                text="This page is served only over HTTPS. Give the league an https --public-url, "
                "and have a proxy on another machine connect to it by HTTPS."
            )
        path = request.path_qs if request.method == "GET" else "/submit"
        if site.public:
            raise web.HTTPSeeOther(f"{secure}{path.removeprefix(site.root)}")
        raise web.HTTPSeeOther(f"https://{request.host}{':80' * (secure.port == 80)}{path}")

    def _config(self) -> LeagueConfig:
        """Look in the folder, so that a new link or token works at once and an old one stops."""
        try:
            return self._entries.config()
        except CaboError:
            raise web.HTTPServiceUnavailable(text="The league cannot be read just now.") from None

    def _person(self, request: web.Request) -> Person:
        self._require_encryption(request)
        link = _encoded(request.match_info["link"])
        for person in self._config().people:
            if hmac.compare_digest(link, person.link.encode()):
                if person.is_barred:
                    raise web.HTTPNotFound(text=BARRED)
                return person
        raise web.HTTPNotFound(text="This link does not work. `cabo submit` prints yours.")

    def _limit(self, asker: object, cost: int) -> None:
        if not self._limiter.allow(monotonic(), asker, cost):
            raise _too_many()

    async def _made(
        self,
        page: Maker,
        threads: ThreadPoolExecutor,
        asker: object,
        cost: int = 1,
        absent: str = "There is no such page. The oldest games are not kept.",
    ) -> web.Response:
        if self._waiting >= MAX_WAITING:
            raise _too_many()
        self._limit(asker, cost)
        self._waiting += 1
        try:
            text = await asyncio.get_running_loop().run_in_executor(threads, page)
        except (CaboError, OSError):
            raise web.HTTPServiceUnavailable(text="The results cannot be read just now.") from None
        finally:
            self._waiting -= 1
        if text is None:
            raise web.HTTPNotFound(text=absent)
        return _html(text.encode(errors="replace"))


def _number_in(request: web.Request, key: str) -> int | None:
    text = request.query.get(key, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else None


async def _form_in(request: web.Request) -> Mapping[str, object]:
    try:
        return await request.post()
    except (ValueError, LookupError, AssertionError, RuntimeError, HttpProcessingError):
        raise web.HTTPBadRequest(text="The form did not arrive whole. Send it again.") from None


def _too_many() -> web.HTTPException:
    return web.HTTPTooManyRequests(text="Too many requests. Try again in a moment.")


def _encoded(text: object) -> bytes:
    return str(text).encode(errors="replace")


def _html(page: bytes, status: int = 200) -> web.Response:
    return web.Response(body=page, status=status, content_type="text/html", charset="utf-8")
