"""The author's end of submitting: it sends an entry, and waits for its receipt and its verdict."""

import re
from collections.abc import Callable
from contextlib import closing
from functools import partial
from random import uniform
from time import monotonic, sleep

import msgspec
from msgspec.structs import replace

from cabo import CaboError, files
from cabo.text import plain, plain_lines
from cabo_net import home
from cabo_net.lan.addresses import Address
from cabo_net.lan.client_socket import ClientSocket
from cabo_net.lan.connecting import connect
from cabo_net.lan.refusals import TryLater
from cabo_net.lan.tickets import Ticket
from cabo_net.messages import (
    HEARTBEAT_SECONDS,
    Alive,
    CheckResult,
    Enquiry,
    Reader,
    Received,
    Submission,
    encode,
)
from cabo_net.web.links import Link

ANSWER_SECONDS, SILENCE_SECONDS = 15.0, 60.0
"""How long one try waits, for the handshake and after it."""
FIRST_SECONDS, LATER_SECONDS = 45.0, 180.0
"""How long it goes on trying: where nothing has ever listened, and where something has."""
NEAR_THE_FRONT, PAUSE_SECONDS_A_PLACE, LONGEST_PAUSE_SECONDS = 20, 1.0, 30.0
"""Further back in the queue it hangs up and asks now and then, so that others can connect."""

LAST_LEAGUE, FORMAT = "last-league.json", 1

_read = Reader[Received | CheckResult | Alive](Received | CheckResult | Alive)


class LastLeague(msgspec.Struct):
    """The file that says where this user last submitted."""

    format: int
    link: str
    """Empty after a submission on the LAN, where leagues are found by a search."""


def last_link() -> str | None:
    path = home.folder("") / LAST_LEAGUE
    try:
        return files.read_json(path, FORMAT, LastLeague).link or None if path.exists() else None
    except CaboError as error:
        raise CaboError(f"{error} Name the league again: cabo submit FILE LINK") from None


class Submitter:
    """Sends one entry, and tries again by itself while the organiser is busy or restarts."""

    def __init__(
        self, submission: Submission, say: Callable[[str], None], tell: Callable[[str], None]
    ) -> None:
        """Prepare a submission. `say` is given the receipt, and `tell` each piece of progress."""
        self._submission, self._say, self._tell = submission, say, tell
        self._received: Received | None = None
        self._place, self._give_up_at = 0, 0.0

    @property
    def has_receipt(self) -> bool:
        return self._received is not None

    def submit(self, address: Address | Link, code: str | None) -> CheckResult:
        address = _board_of(address) if isinstance(address, Link) else address
        began, told = monotonic(), ""
        self._give_up_at = began + FIRST_SECONDS
        while True:
            try:
                token = self._submission.token
                line, ticket = connect(address, "entries", "", code, ANSWER_SECONDS, token)
                ticket.release()
                self._submission = replace(self._submission, token=token or ticket.stored.token)
                with closing(line):
                    if judged := self._converse(line, partial(self._remember, address, ticket)):
                        return judged
                problem = f"{address} has stopped answering."
            except TryLater as error:
                problem = str(error)
                if error.is_listening:
                    self._give_up_at = max(self._give_up_at, began + LATER_SECONDS)
            if monotonic() > self._give_up_at:
                is_in = "was received" if self._received else "may not have arrived"
                raise CaboError(
                    f"{problem}\nThe entry {is_in}. Run this again later, to get its verdict."
                )
            if problem != told:
                self._tell(f"{problem} Trying again; stop with Ctrl-C.")
            told = problem
            # After a restart, those who hold a receipt let those who do not go first.
            sleep(
                uniform(1, 2 + self._pause()) + self._pause() / 2
                if self._received
                else uniform(0.1, 0.5)
            )

    def _remember(self, address: Address | Link, ticket: Ticket) -> None:
        """Keep the league and the token, now that they have proved right."""
        link = str(address) if isinstance(address, Link) else ""
        ticket.stored.token = self._submission.token
        try:
            ticket.save()
            last = msgspec.json.encode(LastLeague(FORMAT, link))
            files.write_private(home.folder("") / LAST_LEAGUE, last)
        except OSError as error:
            home.warn(f"The league and the token cannot be remembered: {error.strerror}.")

    def _converse(self, line: ClientSocket, on_receipt: Callable[[], None]) -> CheckResult | None:
        """Return the verdict, or None if the connection is lost first."""
        line.send(encode(self._request()))
        heard = monotonic()
        while monotonic() - heard < SILENCE_SECONDS:
            if not (answer := (data := line.receive(HEARTBEAT_SECONDS)) and _read(data)):
                if line.was_cut:
                    return None
                line.send(encode(Alive()))
                continue
            heard, self._give_up_at = monotonic(), monotonic() + LATER_SECONDS
            if isinstance(answer, CheckResult):
                said = self._received.receipt.splitlines() if self._received else []
                news = [each for each in answer.verdict.splitlines() if each not in said]
                return CheckResult(
                    answer.accepted, plain_lines("\n".join(news)), plain(answer.name)
                )
            if isinstance(answer, Received):
                if not self._received:
                    on_receipt()
                self._show(answer)
                if answer.place > NEAR_THE_FRONT:
                    line.reconnect()
                    sleep(self._pause())
                    line.was_cut = False
                    line.send(encode(self._request()))
        return None

    def _pause(self) -> float:
        return min(self._place * PAUSE_SECONDS_A_PLACE, LONGEST_PAUSE_SECONDS)

    def _request(self) -> Submission | Enquiry:
        """Build the next request. Files are not sent twice: they could displace a later one."""
        sent, received = self._submission, self._received
        return Enquiry(sent.name, received.fingerprint, sent.token) if received else sent

    def _show(self, received: Received) -> None:
        if not self._received:
            self._received = received
            self._say(plain_lines(received.receipt))
        if received.place and received.place != self._place:
            leave = "" if self._place else " It counts even if you stop waiting."
            self._tell(f"Waiting for the check: place {received.place} in the queue.{leave}")
        self._place = received.place


def _board_of(link: Link) -> Link:
    """Return the board's address, given that of any of a league's pages."""
    board = link._replace(path=re.sub(r"/(private/[0-9a-f]{32}\b.*|entrant/[^/]+)$", "", link.path))
    if not board.is_secure:
        secure = board._replace(scheme="https", port=443 if board.port == 80 else board.port)
        raise CaboError(f"An entry is sent only over https, so nothing was sent. Use: {secure}/")
    return board
