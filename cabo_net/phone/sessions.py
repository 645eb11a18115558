"""The browsers at one table: which has which seat, and what each of its tabs is shown."""

import asyncio
import hashlib
import hmac
from time import monotonic

from cabo.text import clean_name, matching_key, without_accents
from cabo_net.actions import ACTIONS
from cabo_net.client.connection import Connection
from cabo_net.host.table import Table
from cabo_net.host.transport import LocalTransport
from cabo_net.messages import Claim, Refused, Role, SeatInfo
from cabo_net.phone import pages
from cabo_net.phone.lesson import PhoneLesson
from cabo_net.phone.requests import Act, Join, Learn, Leave, Open, Pick, Press, Request, Say, Speak
from cabo_net.phone.tab import Tab, language_among
from cabo_net.phone.viewer import PhoneViewer
from cabo_net.phrase import Words, _

OLD_LINK = _("This link no longer works. Scan the code on the host's screen.")
IN_USE = _("This seat is in use on another device. Close it there, and it opens here.")
LIVE_SECONDS = 3.5
"""An open page answers a beat more often than this."""
POLL_SECONDS = 0.1
"""For what comes with no news: a granted claim, and the last round of a game's record."""
MAX_LESSONS = 40


class Sessions:
    """Lives in the server's event loop. A phone outlasts its tabs, and so keeps its secrets."""

    def __init__(self, table: Table, transport: LocalTransport) -> None:
        self._setup, self._attendance, self._transport = table.setup, table.attendance, transport
        self._tabs: set[Tab] = set()
        self._phones: dict[bytes, PhoneViewer] = {}
        self._lessons: dict[bytes, PhoneLesson] = {}
        self._claims: dict[bytes, bytes] = {}
        """By browser, the key of the seat that it asks for."""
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
                tab.say = language_among(language)
                tab.show(None if phone or tab.key in self._lessons else pages.join_page(tab.say))
                tab.changed.set()
            case Join() if not phone:
                self._join(tab, request)
                return
            case Learn(is_wanted):
                self._end_lesson(tab.key)
                if is_wanted:
                    self._start_lesson(tab)
            case Press() | Pick() if viewer := self._lessons.get(tab.key, phone):
                viewer.tap(request, monotonic())
            case Say(text, id) if phone and phone.latest_state and not (id and id == phone.said):
                phone.said = id
                if text.strip():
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
        phone = self._phones.get(tab.key)
        if not tab.key or self._tabs_of(tab.key):
            return
        if not phone or (phone.latest_state and phone.latest_state.seat is None):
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
        for key in list(self._lessons):
            self._end_lesson(key)
        for key, phone in list(self._phones.items()):
            phone.play_out(monotonic(), at_once=for_good)
            if for_good and phone.review is None and phone.is_at_game:
                phone.make_review()
            self._show(key, phone)
            phone.close()
        for timer in self._timers.values():
            timer.cancel()
        tabs, self._tabs, self._phones = self._tabs, set(), {}
        for tab in tabs if for_good else ():
            notice = _("The host has closed the table.")
            if tab.page and tab.page.get("situation") == "over":
                tab.show(tab.page | {"guide": tab.say(notice), "isLast": True})
            else:
                tab.show(pages.closed(tab.say, notice))

    def is_token(self, token: str) -> bool:
        web = self._setup.web
        return bool(web and hmac.compare_digest(token.encode(errors="replace"), web.token.encode()))

    def _open(self, tab: Tab, request: Open) -> None:
        tab.say = language_among(request.language)
        key = hashlib.sha256(f"{self._setup.table} {request.secret}".encode()).digest()
        name = self._seat_name(key)
        if name is None and not self.is_token(request.token):
            tab.show(pages.closed(tab.say, OLD_LINK))
            return
        elsewhere = [other for other in self._tabs_of(key) if other.address != tab.address]
        if name is not None and any(tab.heard - other.heard < LIVE_SECONDS for other in elsewhere):
            tab.show(pages.closed(tab.say, IN_USE) | {"waits": True})
            return
        for other in elsewhere:  # If one wakes up, it must wait in its turn.
            self._tabs.discard(other)
            other.key = b""
        tab.key = key
        self._tabs.add(tab)
        phone = self._phones.get(key)
        if request.has_left and phone and phone.latest_state and phone.latest_state.own_seat:
            self._dismiss(key, "")  # Its goodbye was lost on the way.
        elif phone:
            phone.attend(True)
        elif name is not None and not request.has_left:  # The host was resumed, or they are back.
            self._seat(key, name, "person")
        self._refresh(key)

    def _join(self, tab: Tab, request: Join) -> None:
        key, name = tab.key, clean_name(request.name) if request.name.strip() else ""
        away = self._seat_name(key) is None and self._absent_namesake(name)
        self._claim(key, b"")
        if request.watch:
            self._seat(key, name or tab.say(_("Spectator")), "watcher")
        elif not name:
            tab.show(pages.join_page(tab.say, _("Type your name first.")))
            return
        elif away and request.is_back is None:
            tab.show(pages.question_page(tab.say, away.name))
            tab.changed.set()
            return
        elif away and request.is_back:
            self._claim(key, away.key)
        else:
            self._seat(key, name, "person")
        self._refresh(key)

    def _absent_namesake(self, name: str) -> SeatInfo | None:
        people = (seat for seat in self._attendance.infos if seat.role == "person")
        absent = (seat for seat in people if seat.presence in ("dropped", "left"))
        key = matching_key(name)
        alike = [s for s in absent if without_accents(matching_key(s.name)) == without_accents(key)]
        return min(alike, key=lambda seat: matching_key(seat.name) != key, default=None)

    def _claim(self, key: bytes, seat: bytes) -> None:
        """Ask for a seat, or with none take that back."""
        if self._claims.pop(key, None) or seat:
            self._transport.post(key, Claim(seat))
        if seat:
            self._claims[key] = seat

    def _follow_claim(self, key: bytes) -> None:
        seat = next((s for s in self._attendance.infos if s.key == self._claims[key]), None)
        if (name := self._seat_name(key)) is not None:
            del self._claims[key]
            self._seat(key, name, "person")
            self._refresh(key)
        elif not seat or seat.presence not in ("dropped", "left"):
            self._dismiss(key, _("That seat is no longer waiting for anybody."))
        else:
            if not self._setup.is_dealt:  # The game has ended meanwhile, so nobody need approve.
                self._claim(key, seat.key)
            for tab in self._tabs_of(key) if seat.is_claimed else ():
                tab.show(pages.claim_page(tab.say))
            self._refresh_in(POLL_SECONDS, key)

    def _seat(self, key: bytes, name: str, role: Role) -> None:
        # Somebody who has left a game still has their seat's key, which watching must not use.
        used = hashlib.sha256(key).digest() if role == "watcher" else key
        connection = Connection(self._transport.link(used), name, role)
        phone = PhoneViewer(connection, self._setup.pace, lambda: connection.client.last_game)
        self._phones[key] = phone
        self._follow(key, phone)
        phone.attend(True)

    def _start_lesson(self, tab: Tab) -> None:
        if len(self._lessons) >= MAX_LESSONS:
            self._end_lesson(next(iter(self._lessons)))
        lesson = PhoneLesson(self._seat_name(tab.key) or tab.say(_("Player")), tab.say)
        self._lessons[tab.key] = lesson
        self._follow(tab.key, lesson)

    def _end_lesson(self, key: bytes) -> None:
        if lesson := self._lessons.pop(key, None):
            lesson.close()

    def _follow(self, key: bytes, viewer: PhoneViewer) -> None:
        loop = asyncio.get_running_loop()
        viewer.on_news = lambda: loop.call_soon_threadsafe(self._refresh, key)

    def _refresh_in(self, seconds: float, key: bytes) -> None:
        self._timers[key] = asyncio.get_running_loop().call_later(seconds, self._refresh, key)

    def _refresh(self, key: bytes) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if key in self._claims:
            self._follow_claim(key)
            return
        phone, lesson = self._phones.get(key), self._lessons.get(key)
        wait = phone.play_out(monotonic()) if phone else None
        if lesson and (lesson.is_finished or (phone and phone.is_at_game)):
            self._end_lesson(key)
        elif lesson:
            wait = lesson.play_out(monotonic())
        if phone and phone.awaits_record:
            wait = min(wait or POLL_SECONDS, POLL_SECONDS)
        if wait:
            self._refresh_in(wait, key)
        if phone and phone.ended:
            self._dismiss(key, phone.ended.phrase, phone.refused == Refused("removed"))
            return
        if phone and phone.wants_review():
            reviewing = asyncio.get_running_loop().run_in_executor(None, phone.make_review)
            reviewing.add_done_callback(lambda _done: self._refresh(key))
        self._show(key, self._lessons.get(key, phone))

    def _show(self, key: bytes, viewer: PhoneViewer | None) -> None:
        web = self._setup.web
        common = {"token": web.token if web else "", "isLesson": key in self._lessons}
        for tab in self._tabs_of(key):
            if viewer:
                page = pages.page_of(viewer, tab.say)
                tab.show(page and page | common)
            elif not tab.page or tab.page["screen"] != "join":
                tab.show(pages.join_page(tab.say))

    def _dismiss(self, key: bytes, notice: Words, forgets: bool = False) -> None:
        """Send a browser back to the join form, as a newcomer if it `forgets` its secret."""
        self._claim(key, b"")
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
