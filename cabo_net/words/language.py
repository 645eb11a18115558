"""Putting phrases into one person's language."""

import gettext
import io
from functools import cache

from cabo_net.phrase import Phrase, Words
from cabo_net.words.catalogues import FOLDER


class Language:
    """One person's language. Call it with a phrase to get the text."""

    def __init__(self, code: str) -> None:
        self.code, self._catalogue = code, _catalogue(code)

    def __call__(self, words: Words) -> str:
        return words.spoken(self._catalogue.gettext) if isinstance(words, Phrase) else words


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Load a language's translations straight from its .po file, so that there is no build step."""
    if code == "en":
        return gettext.NullTranslations()
    import polib

    compiled = polib.pofile(str(FOLDER / f"{code}.po")).to_binary()
    return gettext.GNUTranslations(io.BytesIO(compiled))


ENGLISH = Language("en")
