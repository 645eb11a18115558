"""The player's language, through gettext catalogues that are compiled as they are read."""

import gettext
import io
import locale
import os
from pathlib import Path

LANGUAGES = {"en": "English", "fr": "Français", "vi": "Tiếng Việt"}
CATALOGUES = Path(__file__).parent / "locales"

_catalogue = gettext.NullTranslations()


def _(message: str) -> str:
    return _catalogue.gettext(message)


def labelled(label: str, value: object) -> str:
    return _("{label}: {value}").format(label=label, value=value)


def use_language(language: str) -> None:
    global _catalogue
    if language == "en":
        _catalogue = gettext.NullTranslations()
    else:
        import polib

        compiled = polib.pofile(str(CATALOGUES / f"{language}.po")).to_binary()
        _catalogue = gettext.GNUTranslations(io.BytesIO(compiled))


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    wanted = next(filter(None, names), None) or locale.getlocale()[0] or ""
    codes = (name[:2].lower() for name in wanted.split(":"))  # Windows says French_France.
    return next((code for code in codes if code in LANGUAGES), "en")
