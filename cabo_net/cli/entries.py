"""The commands that collect entries over the LAN."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from time import sleep
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

from cabo_net.cli import options as o

if TYPE_CHECKING:
    from cabo_bots.sandbox.limits import Limits
    from cabo_net.lan.listener import Listener
    from cabo_tournaments.entries.ledger import Ledger
    from cabo_tournaments.entries.service import EntryService

WHEN = "A time today (17:30), or a date and time, with a zone if you like, or none."
EntryName = Annotated[str, Argument(metavar="NAME")]
Deadline = Annotated[str | None, Option(metavar="WHEN", help=WHEN)]


def serve(
    folder: o.Folder,
    bind: o.Bind = None,
    port: o.Port = None,
    code: o.Code = None,
    deadline: Deadline = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Collect bots over the LAN into a folder, checking each.

    \b
    Examples:
      cabo tournament serve entries --deadline 17:30
      cabo tournament run entries --out results
    """
    from contextlib import suppress

    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli.terminal import require_confinement, tell
    from cabo_net.lan.listener import Listener
    from cabo_tournaments.entries.inbox import Inbox
    from cabo_tournaments.entries.service import EntryService
    from cabo_tournaments.league.folder import HIDDEN

    limits = o.limits(move_seconds, load_seconds, memory_mb, unconfined)
    require_confinement(limits)
    if deadline and not folder.exists():
        read_deadline(deadline)
    service = EntryService(Inbox(folder, create=True))
    if (folder / HIDDEN).exists() or service.inbox.ledger().is_league:
        raise CaboError(f"{folder} holds a league. Use: cabo league serve {quoted(folder)}")
    with service.locked():
        listener = Listener(bind, port)
        apply_deadline_flag(service, deadline)
        with take_entries(service, listener, code, limits), suppress(KeyboardInterrupt):
            tell("Authors run: cabo submit FILE. Stop with Ctrl-C.")
            while True:
                sleep(1)
    tell(f"\nPlay the entries with: cabo tournament run {quoted(folder)} --out results")


def apply_deadline_flag(service: "EntryService", typed: str | None) -> None:
    from cabo_net.cli.terminal import log
    from cabo_tournaments.entries.times import NotATime

    try:
        if typed and (note := service.apply_deadline_flag(typed)):
            log(note)
    except NotATime as error:
        raise BadParameter(str(error)) from None


@contextmanager
def take_entries(
    service: "EntryService", listener: "Listener", code: str | None, limits: "Limits"
) -> Iterator[None]:
    import signal
    import sys

    from cabo.text import clean_name
    from cabo_net.cli.terminal import log, tell
    from cabo_net.contest.submission_server import SubmissionServer
    from cabo_net.lan.discovery import Announcer, Notice
    from cabo_net.words.table import invitation_words
    from cabo_tournaments.entries.service import waiting_words

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a service is stopped.
    # After each system call, the thread that gives receipts waits so long for a busy one.
    sys.setswitchinterval(0.0005)
    summary = _summary(service)
    with (
        closing(SubmissionServer(service, listener, code, limits, log)) as server,
        closing(Announcer(listener.addresses)) as announcer,
    ):
        announcer.announce(Notice("entries", clean_name(service.inbox.folder.name)))
        log(invitation_words(listener.addresses, server.code))
        log(summary)
        yield
    if count := len(service.inbox.spool.waiting()):
        tell(f"\n{waiting_words(count)} Nothing is lost: the next start goes on with that.")


def submit(
    file: Annotated[str, Argument(help="A script, a bot's folder or a zip.")],
    address: o.Where = None,
    code: o.Code = None,
    name: Annotated[str | None, Option(help="The entry's name. Default: the file's.")] = None,
    token: Annotated[
        str, Option(help="Yours, for a league with a class list.", show_default=False)
    ] = "",
) -> None:
    """Send a bot to a tournament or a league on the LAN, to be checked.

    \b
    Examples:
      cabo submit mine.py
      cabo submit mine.py 192.168.1.20 --code K7Q-M2X
    """
    from cabo.text import clean_name
    from cabo_bots.entry import MAX_NAME, find_bot
    from cabo_bots.intake.installing import found_for
    from cabo_net.cli.finding import reach
    from cabo_net.cli.terminal import say, tell
    from cabo_net.contest.submitting import Submitter
    from cabo_net.messages import Submission
    from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES

    entry = find_bot(file)
    if not entry.path:
        raise BadParameter(f"{file} is a built-in. Name your script or your bot's folder.")
    if entry.params:
        raise BadParameter("an entry is sent as it is. Write those values into the script.")
    name = clean_name(name or entry.name, MAX_NAME)
    submission = Submission(name, found_for(entry, tell, MAX_ENTRY_BYTES).bundle, token[:200])
    submitter = Submitter(submission, say, tell)
    try:
        judged = reach("entries", address, code, submitter.submit)
    except KeyboardInterrupt:
        if submitter.has_receipt:
            tell("\nThe entry was received. Run this again later, to get its verdict.")
        raise
    say(judged.verdict)
    say(f"Entered as {judged.name or name}." if judged.accepted else "\nIt was not entered.")
    if not judged.accepted:
        raise Exit(1)


def entries(
    folder: o.Folder,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Only this one's.")] = None,
) -> None:
    """List the entries, those that wait for their check, and every refusal with its cause.

    \b
    Examples:
      cabo tournament entries entries
      cabo league entries class "Late Comer"
    """
    from cabo.text import matching_key
    from cabo_net.cli.terminal import say
    from cabo_net.contest.entry_words import claim_words, refusal_words, waiting_entry_words
    from cabo_tournaments.league.entries import entry_service

    service = entry_service(folder)
    inbox, shown = service.inbox, service.shown_names()
    waiting, ledger, refusals = inbox.spool.waiting(), inbox.ledger(), inbox.spool.refusals()
    is_only_refused = name and any(name == each.name for each in refusals)
    wanted = name and matching_key(name if is_only_refused else service.find(name)[0])
    lines = [
        *((c.name, claim_words(ledger, c, bool(name))) for _, c in sorted(ledger.claims.items())),
        *((each.sender.name, waiting_entry_words(each)) for each in waiting),
        *((each.name, refusal_words(each)) for each in refusals),
    ]
    for entry, words in lines:
        if not wanted or matching_key(entry) == wanted:
            say(f"{shown.get(entry, entry) or 'Somebody'}: {words}")
    say(_summary(service))


def deadline(
    folder: o.Folder,
    when: Annotated[str, Argument(help=WHEN)],
    person: Annotated[
        str | None, Option("--for", metavar="NAME", help="Give this person an extension.")
    ] = None,
) -> None:
    """Set or lift the deadline for entries, or one person's extension, also while serving.

    \b
    Examples:
      cabo tournament deadline entries 17:30
      cabo league deadline class "20 May 2031 5:30 PM Europe/Paris"
      cabo league deadline class 2031-05-27 --for "Late Comer"
    """
    from cabo import CaboError
    from cabo_net.cli.terminal import say
    from cabo_tournaments.entries.times import as_understood
    from cabo_tournaments.league.entries import entry_service

    service, moment = entry_service(folder), read_deadline(when)
    entry, owner = service.find(person) if person is not None else ("", None)
    who = service.shown_names().get(entry, entry)
    with service.inbox.editing() as ledger:
        if not entry:
            ledger.deadline = moment
        elif not owner:
            raise CaboError(f"The name {who} is free, so there is nobody to give an extension to.")
        elif not moment:
            ledger.extensions.pop(owner, None)
        elif not ledger.deadline or moment <= ledger.deadline:
            raise CaboError(f"An extension must end after the deadline. {_deadline_words(ledger)}")
        else:
            ledger.extensions[owner] = moment
    if moment:
        say(f"{f'{who} may submit until' if entry else 'Understood:'} {as_understood(moment)}.")
    elif entry:
        say(f"{who} has no extension.")
    say(_summary(service))


def remove(folder: o.Folder, name: EntryName) -> None:
    """Take a submitted entry out. Its versions are kept, and its author may submit again.

    \b
    Examples:
      cabo tournament remove entries mine
      cabo league remove class "Late Comer"
    """
    from cabo_net.cli.terminal import say
    from cabo_tournaments.league.entries import entry_service

    service = entry_service(folder)
    service.inbox.remove(entry := service.find(name)[0])
    say(f"{service.shown_names().get(entry, entry)} is removed.\n{_summary(service)}")


def free(folder: o.Folder, name: EntryName) -> None:
    """Let the next submitter have an entry's name.

    \b
    Examples:
      cabo tournament free entries mine
      cabo league free club mine
    """
    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli.terminal import say
    from cabo_tournaments.entries.ledger import LISTED
    from cabo_tournaments.league.entries import entry_service

    service = entry_service(folder)
    entry, owner = service.find(name)
    if owner and owner.startswith(LISTED):
        command = f"cabo league renew {quoted(folder)} {quoted(name)}"
        raise CaboError(f"{name} is on the class list, so the name goes with a token: {command}")
    service.inbox.free(entry)
    say(f"{entry}: the name is free.\n{_summary(service)}")


def read_deadline(typed: str) -> datetime | None:
    from cabo_tournaments.entries import times

    try:
        return times.read_deadline(typed)
    except times.NotATime as error:
        raise BadParameter(str(error)) from None


def _summary(service: "EntryService") -> str:
    from cabo_tournaments.entries.service import waiting_words

    waiting, ledger = len(service.inbox.spool.waiting()), service.inbox.ledger()
    counted = sum(bool(ledger.counted(claim)) for claim in ledger.claims.values())
    parts = [f"Entries: {counted}.", waiting_words(waiting) if waiting else ""]
    return " ".join(filter(None, [*parts, _deadline_words(ledger)]))


def _deadline_words(ledger: "Ledger") -> str:
    from cabo_tournaments.entries.times import when

    if not ledger.deadline:
        return "There is no deadline."
    words = f"The deadline is {when(ledger.deadline)}."
    if ledger.deadline < datetime.now(UTC):
        but = ", except from those with an extension" if ledger.extensions else ""
        words += f" It has passed, so submissions are refused{but}."
    return words
