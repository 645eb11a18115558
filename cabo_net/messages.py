"""Every message on the wire. Each is one msgpack map with a `type`, checked once, on arrival."""

from typing import Annotated, Any, Generic, Literal, TypeVar

import msgpack
import msgspec
from msgspec import UNSET, Meta, UnsetType

from cabo import Rules, View
from cabo.rules import MAX_PLAYERS, MIN_PLAYERS
from cabo_bots.bundle import Bundle

HANDSHAKE_VERSION = 1
PROTOCOL = 2
"""The version of all that follows the handshake."""

HEARTBEAT_SECONDS = 1.0
SILENCE_SECONDS = 4.0
MAX_CLIENT_BYTES = 4096
MAX_HOST_BYTES = 256_000
MAX_ITEMS, MAX_KEYS = 4096, 64
"""Of one array or map. The unpacker sets room aside as soon as it reads a length."""
MESSAGES_AT_ONCE, MESSAGES_A_SECOND = 100, 20
MAX_CHAT = 200
MAX_SPECTATORS = 16
MAX_TALLY = 32

Key = Annotated[bytes, Meta(min_length=32, max_length=32)]
Short = Annotated[str, Meta(max_length=200)]
Count = Annotated[int, Meta(ge=0)]
Seconds = Annotated[float, Meta(ge=0, le=1e6)]
Role = Literal["person", "bot", "watcher"]
Presence = Literal["here", "dropped", "left", "idle", "failed", "vacant"]
Paused = Literal["by-host", "cannot-save", "host-left"]
Phase = Literal["lobby", "playing", "over"]
Authority = Literal["leader", "owner"]
"""A leader runs the table. The owner does too, and sits at the machine that hosts it."""
Purpose = Literal["table", "entries"]
TableId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]


class Message(msgspec.Struct, frozen=True, tag_field="type", tag=str.lower):
    """A message. Its `type` is its class's name in lower case, unless it names another."""


# The handshake


class Probe(Message, frozen=True, omit_defaults=True, tag="knock"):
    """Opens the handshake. The later fields are from a host that seeks a duplicate of itself."""

    protocol: int
    table: TableId | None = None
    key: Key | None = None
    port: Annotated[int, Meta(ge=0, le=65534)] = 0


class Welcome(Message, frozen=True, omit_defaults=True):
    """Answers a probe."""

    protocol: int
    purpose: Purpose
    table: TableId
    key: Key
    open: bool
    takes_tokens: bool = False
    """Whether an author's token will do in place of the code."""


class Offer(Message, frozen=True, omit_defaults=True):
    """One side's key and its half of SPAKE2."""

    key: Key
    spake: Annotated[bytes, Meta(min_length=33, max_length=33)]
    token_id: Short = ""
    """Says which token is the password, if it is not the code."""


class Proof(Message, frozen=True):
    """Shows that the sender knows the code."""

    proof: Key


class Refused(Message, frozen=True):
    """The last word: the client should go."""

    reason: Short
    protocol: int = HANDSHAKE_VERSION


# From a client at a table


class Hello(Message, frozen=True):
    """Asks for a place, and is then repeated as the heartbeat."""

    name: Short
    role: Role = "person"
    serial: int = 0
    game: int = 0
    rounds: Count = 0
    failed: bool = False
    protocol: int = PROTOCOL
    """The newest that the client speaks."""


class MoveMade(Message, frozen=True, tag="move"):
    """A player's move, which counts only as that seat's next move of that game."""

    game: int
    number: int
    move: Short


class Chat(Message, frozen=True):
    """A line for everybody at the table."""

    text: Annotated[str, Meta(max_length=MAX_CHAT)]


class Back(Message, frozen=True):
    """A player whose clock ran out takes over from the stand-in."""


class Leave(Message, frozen=True):
    """A goodbye, so that nobody waits for the sender."""


class Command(Message, frozen=True):
    """Asks for one of the actions in actions.py. The host checks that the sender may."""

    action: Short
    subject: Short | Rules = ""
    """The answer to what the action asks."""


class Attention(Message, frozen=True):
    """Whether a phone's page is open. Its client runs in the host, so this crosses no network."""

    is_there: bool


class Claim(Message, frozen=True):
    """A browser that has lost its secret asks for its seat. This too crosses no network."""

    seat: bytes
    """The seat's present key. Empty takes the claim back."""


# From the host


class SeatInfo(msgspec.Struct, frozen=True):
    """All that the others are told of a player."""

    name: Short
    role: Role
    key: Key
    presence: Presence = "here"
    stand_in: bool = False
    built_in: Short | None = None
    """For a bot that the host runs, the built-in that another host would seat."""
    is_claimed: bool = False
    """Whether a newcomer says that they are this player, who is away."""


class Tally(msgspec.Struct, frozen=True):
    """One name's games at this table."""

    name: Short
    games: Count
    wins: Count


class State(Message, frozen=True):
    """All that one client needs, so a lost one is made good by the next."""

    serial: int
    table: TableId
    seat: int | None
    seats: Annotated[tuple[SeatInfo, ...], Meta(max_length=MAX_PLAYERS)]
    size: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
    rules: Rules
    assist: bool = False
    watchers: Count = 0
    game: Count = 0
    step: Count = 0
    number: Count = 0
    view: View | None = None
    paused: Paused | None = None
    clock: Seconds | None = None
    """What is left of `turn_seconds`."""
    turn_seconds: Seconds | None = None
    duplicate_host: Short | UnsetType = msgspec.field(default=UNSET, name="twin")
    """The address of another host of this same game."""
    goes_on: bool = False
    """Whether the table returns to its lobby after a game."""
    tally: Annotated[tuple[Tally, ...], Meta(max_length=MAX_TALLY)] = ()
    authority: Authority | None = None
    """What this client may command."""
    leader: Short = ""
    """The name of the guest who runs the table, if a guest does."""
    starts_when_full: bool = False

    @property
    def phase(self) -> Phase:
        return "lobby" if not self.view else "over" if self.view.phase == "over" else "playing"

    @property
    def is_over(self) -> bool:
        return self.phase == "over"

    @property
    def own_seat(self) -> SeatInfo | None:
        return None if self.seat is None else self.seats[self.seat]

    @property
    def has_free_seat(self) -> bool:
        is_vacant = any(seat.presence == "vacant" for seat in self.seats)
        return is_vacant if self.view else len(self.seats) < self.size


class Alive(Message, frozen=True):
    """Answers a heartbeat when there is no news."""


class Rejected(Message, frozen=True):
    """A move that is not legal, or with `number` None, a message past a limit."""

    number: int | None
    reason: str


class Said(Message, frozen=True):
    """A line of chat, with its sender."""

    name: Short
    text: Short


class RoundOver(Message, frozen=True, omit_defaults=True):
    """A finished round's share of the record."""

    game: int
    round: int
    starter: int
    """Of the game's first round."""
    deck: tuple[int, ...]
    moves: list[tuple[int, str]]
    reshuffles: tuple[tuple[int, ...], ...] = ()
    stand_ins: tuple[Count, ...] = ()
    """This round's share of the record's."""


# Submitting an entry


class Submission(Message, frozen=True, omit_defaults=True):
    """A bot for an inbox or a league."""

    name: Short
    bundle: Bundle
    token: Short = ""


class Enquiry(Message, frozen=True, omit_defaults=True):
    """Asks after a submission that was received, without sending its files again."""

    name: Short
    fingerprint: Short
    token: Short = ""


class Received(Message, frozen=True):
    """A submission is on the organiser's disk. It is sent again whenever `place` changes."""

    receipt: str
    fingerprint: Short
    place: Count
    """In the queue for the check, from 1. It is 0 if the verdict follows at once."""


class CheckResult(Message, frozen=True, tag="judged", omit_defaults=True):
    """The outcome of a submission's check."""

    accepted: bool
    verdict: str
    name: Short = ""
    """Under which it was entered, if a league chose that."""


FromClient = Hello | MoveMade | Chat | Back | Leave | Command
FromHere = FromClient | Attention | Claim
"""From a client in the host's own process."""
FromHost = State | Alive | Rejected | Said | RoundOver | Refused

M = TypeVar("M")


def encode(message: Message) -> bytes:
    packed: bytes = msgpack.packb(msgspec.to_builtins(message, builtin_types=[bytes]))
    return packed


class Reader(Generic[M]):
    """Unpacks within limits, and then checks the types."""

    def __init__(self, kinds: Any) -> None:
        self._kinds = kinds

    def __call__(self, data: bytes) -> M | None:
        """Decode a message. Return None unless it is well formed, and of the expected kinds."""
        try:
            content = msgpack.unpackb(
                data, max_array_len=min(len(data), MAX_ITEMS), max_map_len=MAX_KEYS, max_ext_len=0
            )
            message: M = msgspec.convert(content, self._kinds, builtin_types=[bytes])
        except (msgspec.DecodeError, ValueError, TypeError, RecursionError, OverflowError):
            return None
        return message
