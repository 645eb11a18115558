"""All about a table that its record does not hold."""

import os
import secrets
from typing import Literal

import msgspec

from cabo import Rules
from cabo.rules import MAX_PLAYERS
from cabo_net.messages import Tally

FORMAT = 1
GRACE_SECONDS = 30.0


class Seat(msgspec.Struct):
    """A player, as the table remembers them."""

    name: str
    role: Literal["person", "bot"] = "person"
    key: bytes = msgspec.field(default_factory=lambda: os.urandom(32))
    local: bool = False
    """Played in the host's own process: at its keyboard, or by a bot that it runs."""
    bot: str | None = None
    """A built-in's name or a path, for a bot that the host runs."""
    params: dict[str, str] = {}
    vacant: bool = False
    """The next newcomer gets it."""
    is_phone: bool = False
    """Phones come and go, so it is kept in the lobby too, and waited for only on its turn."""


class Lan(msgspec.Struct):
    """What lets guests find a resumed table again, and get back in."""

    secret_key: bytes
    code: str
    """Empty at an open table."""
    bind: str | None
    port: int
    admitted: list[bytes] = []


class Web(msgspec.Struct):
    """How the page for phones is served."""

    port: int
    token: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(16))
    public_url: str = ""
    admitted: list[bytes] = []
    """The keys of terminals that have proved the token."""


class Defaults(msgspec.Struct):
    """How a table that stays up is set, each time that everybody has gone."""

    rules: Rules
    size: int
    bots: list[Seat]
    assist: bool
    clock: float | None


class Setup(msgspec.Struct, kw_only=True):
    """The private file beside a record."""

    format: int = FORMAT
    kind: Literal["local", "lan", "copy"] = "local"
    """A copy is what a client keeps, to host from if the host is gone."""
    table: str = msgspec.field(default_factory=lambda: os.urandom(8).hex())
    rules: Rules = msgspec.field(default_factory=Rules)
    size: int = MAX_PLAYERS
    seats: list[Seat] = []
    removed: list[bytes] = []
    deck_key: bytes = msgspec.field(default_factory=lambda: os.urandom(32))
    game: int = 0
    """How many have been dealt."""
    between_games: bool = False
    """The table is back in its lobby, and its record is that of the last game."""
    tally: tuple[Tally, ...] = ()
    life: int = 0
    """How often the table has been started or resumed."""
    starts_when_full: bool = False
    stays: Defaults | None = None
    """A table with these stays up between games and restarts, and a guest runs it."""
    assist: bool = False
    pace: float | None = None
    grace: float = GRACE_SECONDS
    clock: float | None = None
    lan: Lan | None = None
    web: Web | None = None
    onlooker: Seat | None = None
    """The host's own person, if they have no seat and only run the table."""
    former_host: str = ""
    """In a copy, and after a take-over: the address at which the game was hosted before."""

    @property
    def is_dealt(self) -> bool:
        return self.game > 0 and not self.between_games

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def people_here(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.local and seat.role == "person"]

    @property
    def hosts(self) -> list[Seat]:
        """The players at the host's keyboard, who may give it commands."""
        return [self.onlooker] if self.onlooker else self.people_here

    @property
    def deck_seed(self) -> bytes:
        return self.deck_key if self.game <= 1 else b"%b/%d" % (self.deck_key, self.game)
