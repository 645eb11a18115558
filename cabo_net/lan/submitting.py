"""Both ends of submitting a bot to a tournament over the LAN."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Thread
from time import monotonic

from cabo import CaboError
from cabo.text import plain, plain_lines
from cabo_net.allowance import Allowance
from cabo_net.lan.addresses import Address
from cabo_net.lan.dial import dial
from cabo_net.lan.incoming import Incoming
from cabo_net.lan.listener import FAREWELL_SECONDS, Listener
from cabo_net.lan.pairing import new_code, new_secret_key
from cabo_net.messages import HEARTBEAT_SECONDS, Alive, Judged, Reader, Submission, encode
from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES, Inbox

MAX_WAITING = 24
SUBMISSIONS_AT_ONCE, SUBMISSIONS_A_MINUTE = 20, 6
PATIENCE_SECONDS = 60

_read_request = Reader[Submission | Alive](Submission | Alive)
_read_answer = Reader[Judged | Alive](Judged | Alive)

Judge = Callable[[Submission, str, str, datetime], Judged]
"""Checks and enters a submission, given its sender's key and address, and when it arrived."""


class EntryDesk:
    """Takes submissions, and checks them one at a time while it goes on answering.

    It has a thread of its own, so that no Ctrl-C falls between taking an entry and noting it.
    """

    def __init__(
        self,
        inbox: Inbox,
        listener: Listener,
        code: str | None,
        judge: Judge,
        tell: Callable[[str], None],
    ) -> None:
        self._inbox, self._listener, self._enter, self._tell = inbox, listener, judge, tell
        self._admitted = deque[bytes](maxlen=1000)
        self._rates: dict[str, Allowance] = {}
        self._checker = ThreadPoolExecutor(1)
        self._waiting: dict[Future[Judged], Incoming] = {}
        self.code, secret_key = inbox.credentials(code, new_code(), new_secret_key())
        listener.serve("entries", inbox.id, secret_key, self.code, self, 2 * MAX_ENTRY_BYTES)
        self._is_closing = False
        self._thread = Thread(target=self._attend, daemon=True)
        self._thread.start()

    def admit(self, key: bytes) -> None:
        self._admitted.append(key)

    def is_admitted(self, key: bytes) -> bool:
        return key in self._admitted

    def belongs(self, incoming: Incoming) -> bool:
        return incoming in self._waiting.values()

    def close(self) -> None:
        """Whoever still waits is told that their entry is not in."""
        self._is_closing = True
        self._listener.wake()
        self._thread.join()
        self._inbox.stop()
        self._checker.shutdown()
        until = monotonic() + (FAREWELL_SECONDS if self._waiting else 0)
        for done, incoming in self._waiting.items():
            incoming.send(encode(done.result()))
        while monotonic() < until:
            self._listener.wait(0.02)
        self._listener.close()

    def _attend(self) -> None:
        while not self._is_closing:
            for incoming, data in self._listener.wait(1):
                message = data and _read_request(data)
                if isinstance(message, Submission):
                    self._receive(incoming, message)
                elif isinstance(message, Alive):
                    incoming.send(encode(message))
            for done in [future for future in self._waiting if future.done()]:
                self._waiting.pop(done).send(encode(done.result()))

    def _receive(self, incoming: Incoming, submission: Submission) -> None:
        if len(self._rates) > 1000:
            self._rates.clear()
        rate = Allowance(SUBMISSIONS_AT_ONCE, SUBMISSIONS_A_MINUTE / 60)
        if len(self._waiting) >= MAX_WAITING or not self._rates.setdefault(
            incoming.visit.source, rate
        ).spend(monotonic()):
            incoming.send(encode(Judged(False, "Too many submissions. Try again in a minute.")))
            return
        future = self._checker.submit(self._judge, submission, incoming, datetime.now(UTC))
        self._waiting[future] = incoming
        future.add_done_callback(lambda _: self._listener.wake())

    def _judge(self, submission: Submission, incoming: Incoming, arrived: datetime) -> Judged:
        assert incoming.key
        source = incoming.visit.source.removeprefix("::ffff:")
        try:
            judged = self._enter(submission, incoming.key.hex(), source, arrived)
        except CaboError as error:
            judged = Judged(False, str(error))
        except OSError as error:
            way_out = "Tell the organiser, and send it again."
            judged = Judged(False, f"The entry could not be stored: {error.strerror}. {way_out}")
        name = judged.name or submission.name
        outcome = "Entered" if judged.accepted else "Refused"
        self._tell(f"{outcome} {name!r} from {source}. {judged.verdict.splitlines()[0]}")
        return judged


def submit(
    submission: Submission, address: Address, code: str | None, tell: Callable[[str], None]
) -> Judged:
    line, ticket = dial(address, "entries", "", code)
    ticket.release()
    try:
        line.send(encode(submission))
        tell("Waiting for the check. Entries are checked one at a time.")
        heard = monotonic()
        while monotonic() - heard < PATIENCE_SECONDS and not line.was_cut:
            data = line.receive(HEARTBEAT_SECONDS)
            answer = data and _read_answer(data)
            if isinstance(answer, Judged):
                return Judged(answer.accepted, plain_lines(answer.verdict), plain(answer.name))
            if answer:
                heard = monotonic()
            else:
                line.send(encode(Alive()))
    finally:
        line.close()
    raise CaboError(f"{address} stopped answering, so the entry may not have arrived. Try again.")
