"""The organiser's end of submitting: from terminals and browsers to the entry service."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from threading import Lock, Thread
from time import monotonic

from msgspec.structs import replace

from cabo import CaboError
from cabo_bots.bundle import Bundle
from cabo_bots.sandbox.limits import Limits
from cabo_net.lan.handshake import Handshake
from cabo_net.lan.key_exchange import new_code, new_secret_key, token_id
from cabo_net.lan.listener import Listener
from cabo_net.lan.peer_socket import PeerSocket
from cabo_net.messages import Alive, CheckResult, Enquiry, Reader, Received, Submission, encode
from cabo_net.rate_limit import RateLimiter
from cabo_tournaments.entries.checking import RUSH_ENTRIES, CheckQueue
from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES, Refusal
from cabo_tournaments.entries.ledger import LISTED
from cabo_tournaments.entries.service import EntryService
from cabo_tournaments.entries.spool import Receipt, Sender

SUBMISSIONS_AT_ONCE, SUBMISSIONS_A_MINUTE = 20, 6
"""For each person on a class list, and for anybody else, each address."""
MAX_CONNECTIONS, MAX_ADMITTED = 100, 10_000
HEAD_START_SECONDS = 5.0
"""After a restart in a rush, those who could not get through have the machine first."""
WRONG_CODES_A_MINUTE_IN_A_CLASS = 300
"""A class shares one address, and must not be locked out by its own typing errors."""

_read = Reader[Submission | Enquiry | Alive](Submission | Enquiry | Alive)


class SubmissionServer:
    """Stores each entry as it arrives, and tells its author the receipt, the place and the verdict.

    It has a thread of its own, so that no Ctrl-C falls between taking an entry and storing it.
    """

    def __init__(
        self,
        service: EntryService,
        listener: Listener,
        code: str | None,
        limits: Limits,
        log: Callable[[str], None],
    ) -> None:
        self._service, self._spool, self._listener = service, service.inbox.spool, listener
        self._log, self._last_error = log, ""
        self._admitted = deque[bytes](maxlen=MAX_ADMITTED)
        self._rates = RateLimiter(SUBMISSIONS_AT_ONCE, SUBMISSIONS_A_MINUTE / 60)
        self._waiting: dict[PeerSocket, tuple[Receipt, int]] = {}
        """Who waits for a verdict, each with the place that they were last told."""
        self._has_news = self._is_closing = False
        self._lock = Lock()
        ledger = service.inbox.credentials(code, new_code(), new_secret_key())
        self.code = ledger.code
        listener.serve(
            "entries", ledger.id, ledger.secret_key, self.code, self, 2 * MAX_ENTRY_BYTES
        )
        listener.max_connections = MAX_CONNECTIONS
        listener.handshakes.on_wrong_password = self._on_wrong_password
        if service.tokens():
            listener.handshakes.welcome = replace(listener.handshakes.welcome, takes_tokens=True)
            listener.handshakes.allow_guesses(WRONG_CODES_A_MINUTE_IN_A_CLASS)
        settings = service.check_settings(limits)
        delay = HEAD_START_SECONDS if len(self._spool.waiting()) > RUSH_ENTRIES else 0
        self._queue = CheckQueue(service.inbox, settings, self._on_verdict, self._on_error, delay)
        self._thread = Thread(target=self._attend, daemon=True)
        self._thread.start()

    def token_for(self, handshake: Handshake, wanted: str) -> str | None:
        if not wanted:
            return None
        with suppress(CaboError):
            return next((each for each in self._service.tokens() if token_id(each) == wanted), "")
        return ""

    def admit(self, handshake: Handshake) -> None:
        self._admitted.append(handshake.key)

    def is_admitted(self, key: bytes) -> bool:
        return key in self._admitted

    def belongs(self, peer: PeerSocket) -> bool:
        """Return whether to keep a connection. One with a receipt loses nothing by going."""
        return peer not in self._waiting

    def upload(self, token: str, source: str, read: Callable[[], Bundle], arrived: datetime) -> str:
        """Take an entry from a browser, in any thread. Return why it is refused, if it is."""
        sender = None
        try:
            sender = self._service.identify("", "", token, source)
            self._service.admit(sender)
            try:
                submission = Submission(sender.name, read())
            except CaboError as error:
                raise Refusal(str(error)) from None
            with self._lock:
                self._receipt_for(sender, submission, arrived)
        except (CaboError, OSError) as error:
            return self.refuse(sender, source, error, arrived).verdict
        return ""

    def refuse(
        self, sender: Sender | None, source: str, error: Exception, time: datetime
    ) -> CheckResult:
        """Log a refusal. A flood of them has a limit of its own, which no entry counts against."""
        cause = str(error)
        if not isinstance(error, Refusal):
            self._on_error(error)
            problem = error.strerror if isinstance(error, OSError) else "its folder is damaged"
            cause = (
                f"The entry could not be stored: {problem}. Tell the organiser, and send it again."
            )
        name = sender.name if sender else ""
        with self._lock:
            is_flood = not self._rates.allow(monotonic(), ("refused", sender or source))
            self._spool.log_refusal(name, source, cause, time, is_flood)
        if not is_flood:
            with suppress(CaboError):
                name = self._service.shown_names().get(name, name)
            self._log(f"Refused {repr(name) if name else 'somebody'} from {source}. {cause}")
        return CheckResult(False, cause)

    def close(self) -> None:
        """Stop. What waits for its check stays on disk, and is checked at the next start."""
        self._is_closing = True
        self._listener.wake()
        self._thread.join()
        self._queue.close()
        self._listener.close()

    def _attend(self) -> None:
        while not self._is_closing:
            messages = self._listener.wait(1)
            arrived = datetime.now(UTC)
            for peer, data in messages:
                message = data and _read(data)
                if data is None:
                    self._waiting.pop(peer, None)
                elif isinstance(message, Alive):
                    peer.send(encode(message))
                elif message:
                    self._answer(peer, message, arrived)
            if self._has_news:
                self._has_news = False
                try:
                    self._tell_news()
                except (CaboError, OSError) as error:
                    self._on_error(error)

    def _answer(self, peer: PeerSocket, message: Submission | Enquiry, arrived: datetime) -> None:
        assert peer.key
        source, sender = peer.handshake.source, None
        try:
            sender = self._service.identify(message.name, peer.key.hex(), message.token, source)
            self._service.admit(sender)
            with self._lock:
                receipt, is_new = self._receipt_for(sender, message, arrived)
            words = self._service.receipt_words(receipt)
            if isinstance(message, Submission) and not is_new:
                words = f"These files are unchanged since you last sent them.\n{words}"
            place = 0 if receipt.verdict else self._places().get(receipt.id, 1)
            peer.send(encode(Received(words, receipt.fingerprint, place)))
            if receipt.verdict:
                peer.send(encode(self._with_verdict(receipt)))
            else:  # Its check may have ended meanwhile.
                self._waiting[peer], self._has_news = (receipt, place), True
        except (CaboError, OSError) as error:
            peer.send(encode(self.refuse(sender, source, error, arrived)))

    def _receipt_for(
        self, sender: Sender, message: Submission | Enquiry, arrived: datetime
    ) -> tuple[Receipt, bool]:
        """Return the receipt, and whether it is a new one."""
        if isinstance(message, Enquiry):
            for receipt in reversed(self._spool.receipts(sender.name, sender.owner)):
                if receipt.fingerprint == message.fingerprint:
                    return receipt, False
            raise Refusal("The organiser's folder no longer holds this entry. Send it again.")
        if earlier := self._service.inbox.earlier_receipt(sender, message.bundle, arrived):
            return earlier, False
        counted_for = sender.owner if sender.owner.startswith(LISTED) else sender.source
        if not self._rates.allow(monotonic(), counted_for):
            raise Refusal("Too many submissions. Try again in a minute.")
        receipt = self._service.receive(sender, message.bundle, arrived)
        self._queue.wake()
        self._log(self._service.log_words(receipt))
        return receipt, True

    def _tell_news(self) -> None:
        places = self._places()
        for peer, (receipt, told) in list(self._waiting.items()):
            if receipt.id not in places:
                known = self._spool.receipts(receipt.sender.name, receipt.sender.owner)
                judged = next((each for each in known if each.id == receipt.id), None)
                lost = CheckResult(
                    False, "The organiser's folder has lost this entry. Send it again."
                )
                peer.send(encode(self._with_verdict(judged) if judged else lost))
                del self._waiting[peer]
            elif (place := places[receipt.id]) != told:
                self._waiting[peer] = receipt, place
                peer.send(encode(Received("", receipt.fingerprint, place)))

    def _places(self) -> dict[str, int]:
        return {receipt.id: place for place, receipt in enumerate(self._queue.in_order(), 1)}

    def _with_verdict(self, receipt: Receipt) -> CheckResult:
        service, name = self._service, receipt.sender.name
        words = f"{service.verdict_words(receipt)}\n{service.receipt_words(receipt)}"
        return CheckResult(bool(receipt.version), words, service.shown_names().get(name, name))

    def _on_verdict(self, receipt: Receipt) -> None:
        self._has_news, self._last_error = True, ""
        self._listener.wake()
        self._log(self._service.log_words(receipt))

    def _on_error(self, error: Exception) -> None:
        if str(error) != self._last_error:
            self._log(f"Entries are held up. {error} Those that were received are safe.")
        self._last_error = str(error)

    def _on_wrong_password(self, handshake: Handshake) -> None:
        cause = "The code was wrong." if handshake.is_guessable else "That token is not valid."
        self.refuse(None, handshake.source, Refusal(cause), datetime.now(UTC))
