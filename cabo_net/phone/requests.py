"""All that a page may send. Each is one JSON object with a `do`."""

from typing import Annotated

import msgspec
from msgspec import Meta

from cabo.moves import Place
from cabo_net.messages import MAX_CHAT, Short


class Request(msgspec.Struct, frozen=True, tag_field="do", tag=str.lower):
    """Its `do` is its class's name in lower case."""


class Open(Request, frozen=True):
    """The first. The secret is the browser's own, and holds its seat."""

    token: Short
    secret: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    language: Short = ""
    has_left: bool = False
    """Whether its person chose to leave, and so must not be put back in their seat."""


class Speak(Request, frozen=True):
    """Changes the page's language."""

    language: Short


class Join(Request, frozen=True):
    """Asks for a seat, or to watch."""

    name: Short
    watch: bool = False
    is_back: bool | None = None
    """The answer to "Are you Ann?", once it has been asked."""


class Learn(Request, frozen=True):
    """Starts the lesson, or ends it."""

    is_wanted: bool = True


class Press(Request, frozen=True):
    """A tap counts only for the `question` that was on the page, so one that is repeated is not."""

    question: Short
    action: Short


class Pick(Request, frozen=True):
    """A tap on a card in a row."""

    question: Short
    place: Place
    picked: bool = True
    """False puts the card back."""


class Act(Request, frozen=True):
    """Asks for one of a host's actions."""

    action: Short
    subject: Short = ""


class Say(Request, frozen=True):
    """A line of chat. It is repeated until a page names its `id` as said."""

    text: Annotated[str, Meta(max_length=MAX_CHAT)]
    id: Short = ""


class Leave(Request, frozen=True):
    """Gives up the place at the table."""


class Alive(Request, frozen=True):
    """Answers the server's, which shows that the page is running and not only connected."""


_decode = msgspec.json.Decoder(
    Open | Speak | Join | Learn | Press | Pick | Act | Say | Leave | Alive
).decode


def read_request(text: str) -> Request | None:
    try:
        request: Request = _decode(text)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    return request
