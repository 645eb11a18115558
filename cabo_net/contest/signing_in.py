"""Staying signed in to a league, in a browser.

The cookie and the form's key both follow from the token, so nothing is stored, a restart signs
nobody out, and a new token ends both.
"""

import hmac
from collections.abc import Iterable

from aiohttp import web

from cabo_net.web.site import Site
from cabo_tournaments.league.config import Person


class SignIn:
    """One league's cookie. It lasts until the browser is closed."""

    def __init__(self, league_id: str, site: Site) -> None:
        self._name, self._site = f"cabo-{league_id}", site

    def begin(self, request: web.Request, response: web.StreamResponse, person: Person) -> None:
        public = self._site.public
        response.set_cookie(
            self._name,
            _derived(person, "cookie"),
            path=f"{self._site.root}/",
            secure=request.secure or bool(public and public.scheme == "https"),
            httponly=True,
            samesite="Strict",
        )

    def end(self, response: web.StreamResponse) -> None:
        response.del_cookie(self._name, path=f"{self._site.root}/")

    def person(self, request: web.Request, people: Iterable[Person]) -> Person | None:
        """Return which of these people is signed in."""
        cookie = request.cookies.get(self._name, "").encode(errors="replace")
        listed = (person for person in people if cookie and person.token)
        return next(
            (p for p in listed if hmac.compare_digest(cookie, _derived(p, "cookie").encode())), None
        )


def form_key(person: Person) -> str:
    """Return what an upload must hold. Another site can post a form, but cannot read this."""
    return _derived(person, "form")


def _derived(person: Person, purpose: str) -> str:
    return hmac.digest(person.token.encode(), purpose.encode(), "sha256").hex()
