"""The languages: English, and one for each file in locales/."""

import locale
import os
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "locales"
CODES = ("en", *sorted(path.stem for path in FOLDER.glob("*.po")))


@cache
def language_name(code: str) -> str:
    """Return what its speakers call a language, from its file's header."""
    if code == "en":
        return "English"
    header = (FOLDER / f"{code}.po").read_text(encoding="utf-8")
    found = re.search(r"X-Language-Name: *(.+?)\\n", header)
    return found[1] if found else code


def closest(wanted: str) -> str | None:
    """Find the language code for a locale such as fr_CA, pt-BR or Windows's French_France."""
    spelt = wanted.strip().replace("-", "_").casefold()
    fitting = (code for code in CODES if spelt.startswith(code.casefold()))
    return max(fitting, key=len, default=None)


def system_language() -> str:
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    wanted = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return next(filter(None, map(closest, wanted.split(":"))), "en")
