"""What commands print, and how they open the table on this terminal."""

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from cabo.text import clean_name, plain_lines
from cabo_bots.confine import why_unconfined
from cabo_bots.entry import Entry
from cabo_bots.limits import Limits
from cabo_net.home import Preferences
from cabo_net.i18n import use_language

if TYPE_CHECKING:
    from cabo_net.follow.sitting import Sitting
    from cabo_net.screens.app import Flow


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
    """Remember what the player has just told us, and speak their language."""
    preferences = Preferences.load()
    if name or language or pace is not None:
        preferences.name = clean_name(name or preferences.name)
        preferences.is_named |= bool(name)
        preferences.language = language or preferences.language
        preferences.pace = preferences.pace if pace is None else pace
        preferences.save()
    use_language(preferences.spoken)
    return preferences


def show(flow: "Flow", preferences: Preferences, ascii_only: bool) -> None:
    from cabo_net.screens.app import CaboApp
    from cabo_net.screens.ascii import has_unicode

    app = CaboApp(flow, preferences, ascii_only or not has_unicode())
    try:
        error = app.run()
    finally:
        _get_up(app.sitting)
    if error:
        raise error
    if app.return_code:
        sys.exit(app.return_code)


def attend(sitting: "Sitting", preferences: Preferences, plain: bool, ascii_only: bool) -> None:
    if plain or not has_screen():
        from cabo_net.follow.plain import PlainTable

        try:
            PlainTable(sitting).play()
        finally:
            _get_up(sitting)
    else:
        from cabo_net.screens.flows import sit

        show(lambda app: sit(app, sitting), preferences, ascii_only)


def _get_up(sitting: "Sitting | None") -> None:
    if sitting:
        sitting.close()
        if farewell := sitting.farewell():
            tell(farewell)
