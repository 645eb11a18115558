"""What an organiser is told of an inbox's entries. It is in English alone."""

from cabo_tournaments.entries.ledger import Claim, Ledger
from cabo_tournaments.entries.service import FINGERPRINT_DIGITS
from cabo_tournaments.entries.spool import LoggedRefusal, Receipt
from cabo_tournaments.entries.times import when


def claim_words(ledger: Ledger, claim: Claim, with_history: bool) -> str:
    """Describe an entry's newest version, and on further lines its earlier ones."""
    lines = []
    for number, version in enumerate(claim.history, 1):
        sent = f"sent {when(version.arrived, seconds=True)}" if version.arrived else "time unknown"
        lines.append(f"version {number}, {sent}, {_short(version.fingerprint)}")
    counted, deadline = ledger.counted(claim), ledger.deadline_of(claim.owner)
    notes = [f"{lines.pop()}, from {claim.source}"]
    if claim.is_removed:
        notes.append("removed")
    elif counted < claim.versions:
        notes.append(f"late, so {f'version {counted}' if counted else 'nothing'} counts")
    if not claim.owner:
        notes.append("the name is free")
    if deadline and deadline != ledger.deadline:
        notes.append(f"extension until {when(deadline)}")
    return "\n  ".join([", ".join(notes), *(reversed(lines) if with_history else ())])


def waiting_entry_words(receipt: Receipt) -> str:
    sent = f"sent {when(receipt.arrived, seconds=True)}, {_short(receipt.fingerprint)}"
    return f"waits for its check, {sent}, from {receipt.sender.source}"


def refusal_words(refusal: LoggedRefusal) -> str:
    return f"refused {when(refusal.time, seconds=True)}, from {refusal.source}. {refusal.cause}"


def _short(fingerprint: str) -> str:
    return f"fingerprint {fingerprint[:FINGERPRINT_DIGITS] or 'unknown'}"
