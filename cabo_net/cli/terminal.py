"""What commands ask at this terminal, and how they open the table on it."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from cabo import CaboError
from cabo.text import clean_name
from cabo_bots.entry import Entry, find_bot
from cabo_bots.sandbox.confine import why_unconfined
from cabo_bots.sandbox.limits import Limits
from cabo_net import home
from cabo_net.output import tell
from cabo_net.phrase import TranslatedError, error_words
from cabo_net.viewer.preferences import Preferences

if TYPE_CHECKING:
    from socket import socket

    from cabo_net.host.host import Host
    from cabo_net.host.transport import Phones
    from cabo_net.menus.front_end import Flow, FrontEnd
    from cabo_net.viewer.viewer import Viewer


def warn_if_unconfined(entries: Iterable[Entry], limits: Limits) -> None:
    """Warn an author whose own scripts run unconfined on this machine."""
    if any(entry.path for entry in entries) and (reason := why_unconfined(limits)):
        tell(f"Bots are not confined: {reason}. Run only scripts that you trust.")


def require_confinement(limits: Limits, entries: Iterable[Entry] | None = None) -> None:
    """Refuse to run other people's scripts unconfined, unless the organiser has agreed to it.

    Without `entries`, the scripts are still to come.
    """
    has_scripts = entries is None or any(entry.path for entry in entries)
    if has_scripts and (reason := why_unconfined(limits)):
        _agree_to_unconfined(reason, is_asked_for=not limits.confined)


@cache  # One command asks once.
def _agree_to_unconfined(reason: str, is_asked_for: bool) -> None:
    from cabo_net.plain.console import read_line

    if is_asked_for:
        tell(f"Bots are not confined: {reason}. Run only scripts that you trust.")
        return
    problem = f"These bots would run unconfined, with all your rights: {reason}."
    if has_keyboard() and sys.stderr.isatty():
        print(f"{problem}\nRun them all the same? [y/N] ", end="", file=sys.stderr, flush=True)
        if (read_line() or "").strip().lower() in ("y", "yes"):
            return
        problem = "Nothing was run."
    raise CaboError(f"{problem} Use Linux 5.13 or later or, if you trust them, add --unconfined.")


def startable(typed: str, limits: Limits) -> Entry:
    """Find the bot that was named, and build a copy of it in Cabo's folder if it needs one."""
    entry = find_bot(typed)
    if entry.plays_in_place:
        return entry
    from cabo_bots.intake.installing import cached_copy

    return cached_copy(entry, limits, home.folder("bots"), tell)


def has_keyboard() -> bool:
    return sys.stdin.isatty()


def has_screen() -> bool:
    return has_keyboard() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def load_preferences(
    name: str | None, language: str | None, pace: float | None = None
) -> Preferences:
    """Remember what the player has just told us. A name is kept once a table has taken it."""
    preferences = Preferences.load()
    if language or pace is not None:
        preferences.language = language or preferences.language
        preferences.pace = preferences.pace if pace is None else pace
        preferences.save()
    if name:
        preferences.name, preferences.is_named = clean_name(name), True
    return preferences


@contextmanager
def errors_translated_for(preferences: Preferences) -> Iterator[None]:
    """Translate errors into the language that the person has when the error comes."""
    try:
        yield
    except TranslatedError as error:
        raise CaboError(preferences.say(error.phrase)) from None


def phone_server(host: "Host", port: "socket") -> "Phones":
    """Build the phones' server. aiohttp is imported only when phones are wanted."""
    from cabo_net.phone.server import PhoneServer

    return PhoneServer(host, port)


def follow(flow: "Flow", preferences: Preferences, plain: bool, ascii_only: bool) -> None:
    """Show the table on the screen, or in plain text if that is chosen or there is no screen."""
    from cabo_net.host.opening import HostChoice

    hosting = HostChoice(phone_server=phone_server)
    if plain or not has_screen():
        from cabo_net.plain.front_end import PlainFrontEnd

        with (
            errors_translated_for(preferences),
            _closing_viewer(typed := PlainFrontEnd(preferences, hosting)),
        ):
            typed.follow(flow)
        return
    from cabo_net.screens.ascii import has_unicode
    from cabo_net.screens.front_end import ScreenFrontEnd

    front = ScreenFrontEnd(flow, preferences, hosting, ascii_only or not has_unicode())
    with _closing_viewer(front):
        error = front.app.run()
    if error:
        raise CaboError(preferences.say(error_words(error)))
    if front.app.return_code:
        sys.exit(front.app.return_code)


def attend(viewer: "Viewer", preferences: Preferences, plain: bool, ascii_only: bool) -> None:
    from cabo_net.menus.seating import sit

    follow(lambda front: sit(front, viewer), preferences, plain, ascii_only)


@contextmanager
def _closing_viewer(front: "FrontEnd") -> Iterator[None]:
    try:
        yield
    finally:
        if front.viewer:
            front.viewer.close()
            if resume_hint := front.viewer.resume_hint():
                tell(front.preferences.say(resume_hint))
