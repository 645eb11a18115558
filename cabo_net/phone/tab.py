"""One open page, as the server sees it."""

import asyncio
from dataclasses import dataclass, field

import msgspec

from cabo_net.phone import pages
from cabo_net.phone.requests import Open
from cabo_net.words.catalogues import closest
from cabo_net.words.language import ENGLISH, Language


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


def language_among(wishes: str) -> Language:
    """Pick the first language that we have, from a browser's list such as "fr-CH,en;q=0.8"."""
    codes = (closest(wish.partition(";")[0].strip()) for wish in wishes.split(","))
    return Language(next(filter(None, codes), "en"))
