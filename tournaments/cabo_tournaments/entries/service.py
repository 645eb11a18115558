"""The one way in for an entry, to a tournament's inbox or to a league. It knows no transport."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime

from cabo import CaboError
from cabo_bots.bundle import Bundle
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.entries.checking import CheckQueue, CheckSettings
from cabo_tournaments.entries.inbox import Inbox, checked_name, claim_called
from cabo_tournaments.entries.ledger import Ledger
from cabo_tournaments.entries.spool import Receipt, Sender
from cabo_tournaments.entries.times import as_understood, has_passed, read_deadline, when
from cabo_tournaments.store.folder import Locked, locked

FINGERPRINT_DIGITS = 12


class EntryService:
    """Serves an inbox in which names belong to keys. A league adds its people to this."""

    def __init__(self, inbox: Inbox) -> None:
        self.inbox = inbox

    def identify(self, name: str, key: str, token: str, source: str) -> Sender:
        """Find out whose entry this is, or raise `Refusal`."""
        return Sender(checked_name(name, key), key, source)

    def tokens(self) -> list[str]:
        return []

    def admit(self, sender: Sender) -> None:
        """Raise `Refusal` if this sender may send nothing."""

    def receive(self, sender: Sender, bundle: Bundle, arrived: datetime) -> Receipt:
        return self.inbox.receive(sender, bundle, arrived)

    def check_settings(self, limits: Limits) -> CheckSettings:
        return CheckSettings(limits)

    def shown_names(self) -> dict[str, str]:
        """Map the names in the inbox to those that people see, where they differ."""
        return {}

    def alias_of(self, entry: str) -> str:
        """Return what public pages call an entry's author, if that is not their name."""
        return ""

    def find(self, typed: str) -> tuple[str, str | None]:
        """Return the name in the inbox and the owner of whom the organiser has named."""
        senders = {each.sender.name: each.sender for each in self.inbox.spool.waiting()}
        meant = senders.get(typed) or claim_called(self.inbox.ledger(), typed)
        return meant.name, meant.owner

    def receipt_words(self, receipt: Receipt) -> str:
        fingerprint = receipt.fingerprint[:FINGERPRINT_DIGITS]
        return f"Received on {when(receipt.arrived, seconds=True)}, fingerprint {fingerprint}."

    def verdict_words(self, receipt: Receipt) -> str:
        """Tell an author the verdict, and which of their versions now counts."""
        ledger = self.inbox.ledger()
        claim = ledger.claim(receipt.sender.name)
        counted = ledger.counted(claim) if claim and claim.owner == receipt.sender.owner else 0
        lines = [receipt.verdict]
        if receipt.version:
            lines.append(f"This is your version {receipt.version}.")
        if counted < receipt.version:
            lines.append("It does not count: it was removed, or came after the deadline.")
        if counted and counted != receipt.version:
            lines.append(f"\nYour version {counted} stays in.")
        return "\n".join(lines)

    def set_deadline(self, moment: datetime | None, person: str | None) -> str:
        """Set or lift the deadline, or a person's extension. Return the name that they go by."""
        entry, owner = self.find(person) if person is not None else ("", None)
        who = self.shown_names().get(entry, entry)
        with self.inbox.editing() as ledger:
            if not entry:
                ledger.deadline = moment
            elif not owner:
                raise CaboError(f"The name {who} is free, so nobody can be given an extension.")
            elif not moment:
                ledger.extensions.pop(owner, None)
            elif not ledger.deadline or moment <= ledger.deadline:
                raise CaboError(
                    f"An extension must end after the deadline. {deadline_words(ledger)}"
                )
            else:
                ledger.extensions[owner] = moment
        return who

    def apply_deadline_flag(self, typed: str) -> str:
        """Set the deadline if `serve` is given another than last time. Otherwise say why not.

        A service starts again with the same flag, which must not undo what was changed since.
        """
        typed = " ".join(typed.casefold().split())
        with self.inbox.editing() as ledger:
            last, ledger.deadline_flag = ledger.deadline_flag, typed
            if typed == last or (last is None and ledger.deadline):
                why = "is not new" if last else "may be older than the stored deadline"
                return f"--deadline {why}, so it changes nothing. The `deadline` command does."
            ledger.deadline = read_deadline(typed)
        return f"Understood: {as_understood(ledger.deadline)}." if ledger.deadline else ""

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the one process that checks this inbox's entries."""
        with locked(self.inbox.hidden):
            yield

    def check_waiting(self, limits: Limits, tell: Callable[[str], None]) -> None:
        """Check what waits in the spool, or raise if that cannot be done now."""
        if not (count := len(self.inbox.spool.waiting())):
            return
        errors, changed = list[Exception](), threading.Event()

        def on_verdict(receipt: Receipt) -> None:
            tell(self.log_words(receipt))
            changed.set()

        with ExitStack() as stack:
            try:
                stack.enter_context(self.locked())
            except Locked:
                raise CaboError(
                    f"{waiting_words(count)} `serve` is at work on that. Try again once it is done."
                ) from None
            tell(f"{waiting_words(count)} That comes first.")
            queue = CheckQueue(self.inbox, self.check_settings(limits), on_verdict, errors.append)
            stack.enter_context(closing(queue))
            while count := len(self.inbox.spool.waiting()):
                if errors:
                    raise CaboError(f"{waiting_words(count)} {errors[0]}")
                changed.wait(0.5)
                changed.clear()

    def log_words(self, receipt: Receipt) -> str:
        """Tell the organiser in one line what has become of an entry."""
        sender = receipt.sender
        who = f"{self.shown_names().get(sender.name, sender.name)!r} from {sender.source}"
        if not receipt.verdict:
            return f"Received {who}, fingerprint {receipt.fingerprint[:FINGERPRINT_DIGITS]}."
        outcome = "Entered" if receipt.version else "Refused"
        return f"{outcome} {who}. {receipt.verdict.splitlines()[0]}"


def waiting_words(count: int) -> str:
    if count == 1:
        return "1 entry has arrived and still waits for its check."
    return f"{count:,} entries have arrived and still wait for their check."


def deadline_words(ledger: Ledger) -> str:
    if not ledger.deadline:
        return "There is no deadline."
    words = f"The deadline is {when(ledger.deadline)}."
    if has_passed(ledger.deadline):
        but = ", except from those with an extension" if ledger.extensions else ""
        words += f" It has passed, so submissions are refused{but}."
    return words


def still_open_words(ledger: Ledger) -> str:
    """Warn that entries may yet come, if a deadline or an extension lies ahead."""
    if ledger.deadline and not has_passed(ledger.deadline):
        return f"Entries are still open, until {when(ledger.deadline)}."
    ahead = [
        each for each in ledger.extensions.values() if ledger.deadline and not has_passed(each)
    ]
    if len(ahead) == 1:
        return f"1 person may still submit, by an extension until {when(ahead[0])}."
    return (
        f"{len(ahead)} people may still submit, the last until {when(max(ahead))}." if ahead else ""
    )
