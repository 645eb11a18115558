"""A client's logic: messages and the time go in, messages and news come out. It has no sockets."""

from typing import NamedTuple

from cabo import Record
from cabo.text import clean_name, plain
from cabo_net.client.audit import Audit
from cabo_net.client.validation import checked
from cabo_net.messages import (
    HEARTBEAT_SECONDS,
    SILENCE_SECONDS,
    FromHere,
    FromHost,
    Hello,
    MoveMade,
    Refused,
    Rejected,
    Role,
    RoundOver,
    Said,
    State,
)

PATIENCE_SECONDS = 600
PATIENCE_AFTER_SLEEP = 20
"""Long enough to find the Wi-Fi again. A table that is gone by then has most likely ended."""


class Contact(NamedTuple):
    """The host fell silent, or is heard again."""

    restored: bool


class Mismatch(NamedTuple):
    """The host's record of a round is not what it showed us."""

    round: int


class DuplicateHost(NamedTuple):
    """Somebody else hosts this game too."""

    address: str


News = State | Said | Rejected | Refused | Contact | Mismatch | DuplicateHost


class Client:
    """What one client knows of its table, and what it still has to say."""

    def __init__(self, name: str, role: Role, now: float) -> None:
        self.state: State | None = None
        self.audit = Audit()
        self.last_game: Record | None = None
        """The latest that was played to its end, if its record holds."""
        self.failed = False
        self.is_lost = False
        self.outbox: list[FromHere] = []
        self._name, self._role = name, role
        self._pending: MoveMade | None = None
        self._heard, self._hello_sent_at = now, float("-inf")
        self._ticked, self._woke = now, float("-inf")

    @property
    def has_every_round(self) -> bool:
        view = self.state and self.state.view
        return bool(view and len(self.audit.rounds) == len(view.scores))

    def move(self, answered: State, move: str) -> None:
        """Send a move, and repeat it with each heartbeat until the host takes or rejects it."""
        self._pending = MoveMade(answered.game, answered.number, move[:200])
        self.outbox.append(self._pending)

    def tick(self, now: float) -> list[News]:
        if now - self._ticked > SILENCE_SECONDS:  # It was this machine that fell silent.
            self._heard = self._woke = now
        self._ticked = now
        if now - self._hello_sent_at >= HEARTBEAT_SECONDS:
            self.send_hello(now)
        if not self.is_lost and now - self._heard > SILENCE_SECONDS:
            self.is_lost = True
            return [Contact(restored=False)]
        return [Refused("gone")] if now - self._heard > self._patience() else []

    def send_hello(self, now: float) -> None:
        self._hello_sent_at = now
        serial, game = (self.state.serial, self.state.game) if self.state else (0, 0)
        rounds = len(self.audit.rounds)
        self.outbox.append(Hello(self._name, self._role, serial, game, rounds, self.failed))
        if self._pending:
            self.outbox.append(self._pending)

    def receive(self, message: FromHost, now: float) -> list[News]:
        news: list[News] = [Contact(restored=True)] if self.is_lost else []
        self._heard, self.is_lost = now, False
        match message:
            case State() if not self.state or message.serial > self.state.serial:
                if state := checked(message):
                    is_new_duplicate = state.duplicate_host and not (
                        self.state and self.state.duplicate_host
                    )
                    self._adopt(state)
                    news += (
                        [state, DuplicateHost(plain(str(state.duplicate_host)))]
                        if is_new_duplicate
                        else [state]
                    )
            case RoundOver() if self.state and self._is_next(message, self.state):
                if not self.audit.add(message, self.state):
                    news.append(Mismatch(message.round))
                if self.state.is_over and self.has_every_round:
                    self.last_game = self.audit.record(self.state) if self.audit.is_sound else None
                    self.send_hello(now)  # The host waits for this, to close or to show its lobby.
            case Rejected(number, reason):
                if number is None or (self._pending and self._pending.number == number):
                    self._pending = self._pending if number is None else None
                    news.append(Rejected(number, plain(reason[:300])))
            case Said(name, text):
                news.append(Said(clean_name(name, 40), plain(text)))
            case Refused():
                news.append(message)
        return news

    def _patience(self) -> float:
        if self._heard - self._woke < SILENCE_SECONDS:  # What came so soon was sent long ago.
            return PATIENCE_AFTER_SLEEP
        was_told_to_wait = self.state and self.state.paused == "host-left"
        return float("inf") if was_told_to_wait and self._role != "bot" else PATIENCE_SECONDS

    def _adopt(self, state: State) -> None:
        if not self.state or (state.game, state.seat) != (self.state.game, self.state.seat):
            self.audit = Audit()
        self.state = state
        self.audit.saw(state)
        pending = self._pending
        if pending and (pending.game, pending.number) != (state.game, state.number):
            self._pending = None

    def _is_next(self, round_over: RoundOver, state: State) -> bool:
        """Return whether this state is the next. The heartbeat asks again for any other."""
        finished = len(state.view.scores) if state.view else 0
        wanted = len(self.audit.rounds) + 1
        return round_over.game == state.game and round_over.round == wanted <= finished
