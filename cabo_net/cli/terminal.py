"""What commands print, and how they open the table on this terminal."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import msgspec

from cabo import CaboError
from cabo.text import clean_name, plain_lines
from cabo_bots.entry import Entry
from cabo_bots.sandbox.confine import why_unconfined
from cabo_bots.sandbox.limits import Limits
from cabo_net.phrase import Trouble, error_words
from cabo_net.viewer.preferences import Preferences

if TYPE_CHECKING:
    from socket import socket

    from cabo_net.host.host import Host
    from cabo_net.host.transport import Phones
    from cabo_net.screens.app import Flow
    from cabo_net.viewer.viewer import Viewer


def say(result: object) -> None:
    print(plain_lines(str(result)), flush=True)


def tell(progress: object) -> None:
    print(plain_lines(str(progress)), file=sys.stderr, flush=True)


def write_utf8() -> None:
    """For data that other programs read, whatever the locale."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]


def say_json(result: object) -> None:
    write_utf8()
    print(msgspec.json.format(msgspec.json.encode(result), indent=0).decode())


def warn_if_unconfined(entries: Iterable[Entry], limits: Limits) -> None:
    if any(entry.path for entry in entries) and (reason := why_unconfined(limits)):
        tell(f"Bots are not confined: {reason}. Run only scripts that you trust.")


def has_keyboard() -> bool:
    return sys.stdin.isatty()


def has_screen() -> bool:
    return has_keyboard() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def greet(name: str | None, language: str | None, pace: float | None = None) -> Preferences:
    """Remember what the player has just told us."""
    preferences = Preferences.load()
    if name or language or pace is not None:
        preferences.name = clean_name(name or preferences.name)
        preferences.is_named |= bool(name)
        preferences.language = language or preferences.language
        preferences.pace = preferences.pace if pace is None else pace
        preferences.save()
    return preferences


@contextmanager
def troubles_told_to(preferences: Preferences) -> Iterator[None]:
    """In their language, as it is when the trouble comes."""
    try:
        yield
    except Trouble as trouble:
        raise CaboError(preferences.say(trouble.phrase)) from None


def phone_server(host: "Host", port: "socket") -> "Phones":
    """aiohttp is loaded only when phones are wanted."""
    from cabo_net.web.server import PhoneServer

    return PhoneServer(host, port)


def show(flow: "Flow", preferences: Preferences, ascii_only: bool) -> None:
    from cabo_net.host.opening import HostChoice
    from cabo_net.screens.app import CaboApp
    from cabo_net.screens.ascii import has_unicode

    hosting = HostChoice(phone_server=phone_server)
    app = CaboApp(flow, preferences, ascii_only or not has_unicode(), hosting)
    try:
        error = app.run()
    finally:
        _get_up(app.viewer, preferences)
    if error:
        raise CaboError(preferences.say(error_words(error)))
    if app.return_code:
        sys.exit(app.return_code)


def attend(viewer: "Viewer", preferences: Preferences, plain: bool, ascii_only: bool) -> None:
    if plain or not has_screen():
        from cabo_net.plain.table import PlainTable

        try:
            PlainTable(viewer, preferences.say).play()
        finally:
            _get_up(viewer, preferences)
    else:
        from cabo_net.screens.flows import sit

        show(lambda app: sit(app, viewer), preferences, ascii_only)


def _get_up(viewer: "Viewer | None", preferences: Preferences) -> None:
    if viewer:
        viewer.close()
        if farewell := viewer.farewell():
            tell(preferences.say(farewell))
