"""The browsers at one table: which has which seat, and what each of its tabs is shown."""

import asyncio
import hashlib
import hmac
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

import msgspec

from cabo_net.actions import ACTIONS
from cabo_net.client.connection import Connection, Link
from cabo_net.messages import Refused, Role
from cabo_net.phone import pages
from cabo_net.phone.requests import Act, Join, Leave, Open, Pick, Press, Request, Say, Speak
from cabo_net.phone.viewer import PhoneViewer
from cabo_net.phrase import Words, _
from cabo_net.saves.setup import Setup
from cabo_net.words.catalogues import closest
from cabo_net.words.language import ENGLISH, Language

OLD_LINK = _("This link no longer works. Scan the code on the host's screen.")
IN_USE = _("This seat is in use on another device. Close it there, and it opens here.")
LIVE_SECONDS = 3.5
"""An open page answers a beat more often than this."""


@dataclass(eq=False)
class Tab:
    """One open page. Only its newest content is worth sending."""

    address: str = ""
    key: bytes = b""
    """Of its browser, once it has been let in."""
    heard: float = 0.0
    request: Open | None = None
    """With which it asked to be let in. It may have to wait for that."""
    say: Language = ENGLISH
    page: pages.Page | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_closed(self) -> bool:
        return bool(self.page and self.page["screen"] == "closed" and not self.page.get("waits"))

    def show(self, page: pages.Page | None) -> None:
        page = msgspec.to_builtins(page)  # A copy, or the viewer's lists would change in it.
        if page and page != self.page:
            self.page = page
            self.changed.set()


class Sessions:
    """Lives in the server's event loop. A phone outlasts its tabs, and so keeps its secrets."""

    def __init__(self, setup: Setup, link: Callable[[bytes], Link]) -> None:
        self._setup, self._link = setup, link
        self._tabs: set[Tab] = set()
        self._phones: dict[bytes, PhoneViewer] = {}
        self._timers: dict[bytes, asyncio.TimerHandle] = {}

    def receive(self, tab: Tab, request: Request) -> None:
        tab.heard = monotonic()
        if not tab.key:
            tab.request = request if isinstance(request, Open) else tab.request
            if tab.request:
                self._open(tab, tab.request)
            return
        phone = self._phones.get(tab.key)
        match request:
            case Speak(language):
                tab.say = Language(closest(language) or "en")
                tab.show(None if phone else pages.join_page(tab.say))
                tab.changed.set()
            case Join(name, watch) if not phone:
                self._seat(tab.key, name, "watcher" if watch else "person")
            case Press() | Pick() if phone:
                phone.tap(request, monotonic())
            case Say(text) if phone and text.strip():
                phone.do("chat", text)
            case Act(action, subject) if phone and action in ACTIONS:
                phone.do(action, subject)
            case Leave():
                self._dismiss(tab.key, "")
            case _:
                return
        self._refresh(tab.key)

    def part(self, tab: Tab) -> None:
        self._tabs.discard(tab)
        if (phone := self._phones.get(tab.key)) and not self._tabs_of(tab.key):
            if self._seat_name(tab.key) is None and phone.latest_state:
                self._dismiss(tab.key, "")
            else:
                phone.attend(False)

    def link_changed(self) -> None:
        """Send the new link to the players. Anybody else has to scan it."""
        for key in {tab.key for tab in self._tabs}:
            if self._seat_name(key) is None:
                self._send_away(key, OLD_LINK)
            self._refresh(key)

    def close(self, for_good: bool) -> None:
        """End every session, leaving each page with the last that there is to see."""
        for key, phone in list(self._phones.items()):
            phone.play_out(monotonic(), at_once=for_good)
            self._show(key, phone)
            phone.close()
        self._phones.clear()
        for tab in self._tabs if for_good else ():
            notice = _("The host has closed the table.")
            if tab.page and tab.page.get("situation") == "over":
                tab.show(tab.page | {"guide": tab.say(notice), "isLast": True})
            else:
                tab.show(pages.closed(tab.say, notice))

    def _open(self, tab: Tab, request: Open) -> None:
        tab.say = Language(next(filter(None, map(closest, request.language.split(","))), "en"))
        key = hashlib.sha256(f"{self._setup.table} {request.secret}".encode()).digest()
        name = self._seat_name(key)
        if name is None and not self.is_token(request.token):
            tab.show(pages.closed(tab.say, OLD_LINK))
            return
        elsewhere = (other for other in self._tabs_of(key) if other.address != tab.address)
        if name is not None and any(tab.heard - other.heard < LIVE_SECONDS for other in elsewhere):
            tab.show(pages.closed(tab.say, IN_USE) | {"waits": True})
            return
        for other in self._tabs_of(key):
            if other.address != tab.address:  # If it wakes up, it must wait in its turn.
                self._tabs.discard(other)
                other.key = b""
        tab.key = key
        self._tabs.add(tab)
        if phone := self._phones.get(key):
            phone.attend(True)
        elif name is not None:  # The host has been resumed, or the player has come back.
            self._seat(key, name, "person")
        else:
            tab.show(pages.join_page(tab.say))
        self._refresh(key)

    def is_token(self, token: str) -> bool:
        web = self._setup.web
        return bool(web and hmac.compare_digest(token.encode(errors="replace"), web.token.encode()))

    def _seat(self, key: bytes, name: str, role: Role) -> None:
        phone = self._phones[key] = PhoneViewer(
            Connection(self._link(key), name, role), self._setup.pace
        )
        loop = asyncio.get_running_loop()
        phone.on_news = lambda: loop.call_soon_threadsafe(self._refresh, key)
        phone.attend(True)

    def _refresh(self, key: bytes) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if not (phone := self._phones.get(key)):
            return
        if wait := phone.play_out(monotonic()):
            self._timers[key] = asyncio.get_running_loop().call_later(wait, self._refresh, key)
        if phone.ended:
            self._dismiss(key, phone.ended.phrase, phone.refused == Refused("removed"))
        else:
            self._show(key, phone)

    def _show(self, key: bytes, phone: PhoneViewer) -> None:
        web = self._setup.web
        for tab in self._tabs_of(key):
            page = pages.page_of(phone, tab.say)
            tab.show(page and page | {"token": web.token if web else ""})

    def _dismiss(self, key: bytes, notice: Words, forgets: bool = False) -> None:
        """Send a browser back to the join form, as a newcomer if it `forgets` its secret."""
        if phone := self._phones.pop(key, None):
            phone.close()
        for tab in self._tabs_of(key):
            tab.show(pages.join_page(tab.say, notice) | {"forget": forgets})
            tab.changed.set()

    def _send_away(self, key: bytes, notice: Words) -> None:
        self._dismiss(key, "")
        for tab in self._tabs_of(key):
            self._tabs.discard(tab)
            tab.key = b""
            tab.show(pages.closed(tab.say, notice))

    def _seat_name(self, key: bytes) -> str | None:
        return next((seat.name for seat in self._setup.seats if seat.key == key), None)

    def _tabs_of(self, key: bytes) -> list[Tab]:
        return [tab for tab in self._tabs if tab.key == key]
