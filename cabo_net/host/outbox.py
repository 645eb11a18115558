"""What a table sends: each new state once, and to each client whatever it has missed."""

from collections.abc import Callable, Sequence

from cabo_net.host.attendance import Attendance
from cabo_net.messages import Alive, FromHost, Hello, RoundOver, State

ROUNDS_AT_ONCE = 10

Outgoing = list[tuple[bytes, FromHost]]


class Outbox:
    """Numbers the table's states, and queues messages until the table's caller takes them."""

    def __init__(self, attendance: Attendance, state_for: Callable[[bytes], State], serial: int):
        self._attendance, self._state_for = attendance, state_for
        self.serial = serial
        self._summary: object = None
        self._queued: Outgoing = []
        self._final_states: dict[bytes, State] = {}
        """By key, the last game's end, for clients that have not yet got all of that game."""
        self._final_rounds: Sequence[RoundOver] = ()

    def take(self) -> Outgoing:
        queued, self._queued = self._queued, []
        return queued

    def send(self, key: bytes, message: FromHost) -> None:
        self._queued.append((key, message))

    def broadcast(self, message: FromHost) -> None:
        self._queued += [(key, message) for key in self._attendance.connected()]

    def publish(self, summary: object) -> None:
        """Send everybody a new state, if this summary of the table differs from the last."""
        if summary != self._summary:
            self._summary, self.serial = summary, self.serial + 1
            self._queued += [(key, self._state(key)) for key in self._attendance.connected()]

    def hold_game_end(self, rounds: Sequence[RoundOver]) -> None:
        """Keep each client at the present state until it has these rounds. No rounds frees all."""
        keys = self._attendance.peers if rounds else ()
        self._final_states, self._final_rounds = {k: self._state_for(k) for k in keys}, rounds

    def note_hello(self, key: bytes, hello: Hello) -> None:
        """Let a client on to the lobby once it has the whole last game, or is a new process."""
        if final := self._final_states.get(key):
            has_all = (hello.game, hello.rounds) == (final.game, len(self._final_rounds))
            if has_all or not hello.serial:
                del self._final_states[key]

    def catch_up(self, key: bytes, hello: Hello, has: int, missed: Sequence[RoundOver]) -> None:
        """Answer a heartbeat from a client that `has` so many rounds, and has `missed` these."""
        serial = self.serial
        if final := self._final_states.get(key):
            serial, missed = final.serial, self._final_rounds[has:]
        self.send(key, Alive() if hello.serial == serial else self._state(key))
        self._queued += [(key, round_over) for round_over in missed[:ROUNDS_AT_ONCE]]

    def for_the_silent(self) -> Outgoing:
        """List the game's end for those who fell silent before it, and may yet wake up."""
        outgoing: Outgoing = []
        for key in self._final_states.keys() - self._attendance.connected():
            outgoing.append((key, self._final_states[key]))
            outgoing += [(key, round_over) for round_over in self._final_rounds]
        return outgoing

    def _state(self, key: bytes) -> State:
        return self._final_states.get(key) or self._state_for(key)
