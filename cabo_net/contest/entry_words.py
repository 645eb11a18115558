"""What an organiser is told of an inbox's entries. It is in English alone."""

from collections.abc import Iterator

from cabo.text import matching_key
from cabo_tournaments.entries.ledger import Claim, Ledger
from cabo_tournaments.entries.service import (
    FINGERPRINT_DIGITS,
    EntryService,
    deadline_words,
    waiting_words,
)
from cabo_tournaments.entries.spool import LoggedRefusal, Receipt
from cabo_tournaments.entries.times import when


def summary_words(service: EntryService) -> str:
    """Say how many entries count and how many wait, and when the deadline is."""
    waiting, ledger = len(service.inbox.spool.waiting()), service.inbox.ledger()
    counted = sum(bool(ledger.counted(claim)) for claim in ledger.claims.values())
    parts = [f"Entries: {counted}.", waiting_words(waiting) if waiting else ""]
    return " ".join(filter(None, [*parts, deadline_words(ledger)]))


def entry_lines(service: EntryService, name: str | None) -> Iterator[str]:
    """List the entries, what waits and every refusal, of everybody or of one name."""
    inbox, shown = service.inbox, service.shown_names()
    waiting, ledger, refusals = inbox.spool.waiting(), inbox.ledger(), inbox.spool.refusals()
    is_only_refused = name and any(name == each.name for each in refusals)
    wanted = name and (name if is_only_refused else service.find(name)[0])
    told = [
        (entry, words)
        for entry, words in (
            *(
                (c.name, claim_words(ledger, c, bool(name)))
                for _, c in sorted(ledger.claims.items())
            ),
            *((each.sender.name, waiting_entry_words(each)) for each in waiting),
            *((each.name, refusal_words(each)) for each in refusals),
        )
        if not wanted or matching_key(entry) == matching_key(wanted)
    ]
    if wanted:
        told = told or [(wanted, "nothing has arrived.")]
        if alias := service.alias_of(wanted):
            told.append((wanted, f"shown in public as {alias}."))
    for entry, words in told:
        yield f"{shown.get(entry, entry) or 'Somebody'}: {words}"
    yield summary_words(service)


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
