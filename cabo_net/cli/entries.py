"""The commands that collect entries over the LAN."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from time import sleep
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

from cabo_net.cli import options as o

if TYPE_CHECKING:
    from cabo_bots.sandbox.limits import Limits
    from cabo_net.lan.listener import Listener
    from cabo_net.lan.submitting import Judge
    from cabo_tournaments.entries.inbox import Inbox

EntryName = Annotated[str, Argument(metavar="NAME")]

WHEN = "A time today (17:30), a date and time (2031-05-20 17:30), or none."


def serve(
    folder: o.Folder,
    bind: o.Bind = None,
    port: o.Port = None,
    code: o.Code = None,
    deadline: Annotated[str | None, Option(metavar="WHEN", help=WHEN)] = None,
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

    from cabo.text import quoted
    from cabo_net.cli.terminal import tell
    from cabo_net.lan.listener import Listener
    from cabo_net.messages import Judged, Submission
    from cabo_tournaments.entries.inbox import Inbox

    limits = o.limits(move_seconds, load_seconds, memory_mb, unconfined)
    require_confinement(limits)
    closes = moment(deadline) if deadline else None
    inbox, listener = Inbox(folder, create=True), Listener(bind, port)
    if deadline:
        inbox.set_deadline(closes)

    def judge(sent: Submission, key: str, source: str, arrived: datetime) -> Judged:
        verdict = inbox.submit(sent.name, key, source, sent.bundle, limits, arrived)
        return Judged(not verdict.fault, str(verdict))

    with open_desk(inbox, listener, code, judge), suppress(KeyboardInterrupt):
        entries(folder)
        tell("Authors run: cabo submit FILE. Stop with Ctrl-C.")
        while True:
            sleep(1)
    tell(f"\nPlay the entries with: cabo tournament run {quoted(folder)} --out results")


def require_confinement(limits: "Limits") -> None:
    from cabo import CaboError
    from cabo_bots.sandbox.confine import why_unconfined

    if limits.confined and (reason := why_unconfined(limits)):
        raise CaboError(
            f"Submitted bots would run unconfined: {reason}. "
            "If you trust everybody who has the code, add --unconfined."
        )


@contextmanager
def open_desk(
    inbox: "Inbox", listener: "Listener", code: str | None, judge: "Judge"
) -> "Iterator[None]":
    from cabo.text import clean_name
    from cabo_net.cli.terminal import say
    from cabo_net.lan.discovery import Announcer, Notice
    from cabo_net.lan.submitting import EntryDesk
    from cabo_net.words.table import invitation_words

    with (
        closing(EntryDesk(inbox, listener, code, judge, say)) as desk,
        closing(Announcer(listener.addresses)) as announcer,
    ):
        announcer.announce(Notice("entries", clean_name(inbox.folder.name)))
        say(invitation_words(listener.addresses, desk.code))
        yield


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
    from cabo_net.lan.submitting import submit
    from cabo_net.messages import Submission
    from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES

    entry = find_bot(file)
    if not entry.path:
        raise BadParameter(f"{file} is a built-in. Name your script or your bot's folder.")
    if entry.params:
        raise BadParameter("an entry is sent as it is. Write those values into the script.")
    name = clean_name(name or entry.name, MAX_NAME)
    submission = Submission(name, found_for(entry, tell, MAX_ENTRY_BYTES).bundle, token[:200])
    judged = reach("entries", address, code, lambda at, code: submit(submission, at, code, tell))
    say(judged.verdict)
    say(f"Entered as {judged.name or name}." if judged.accepted else "\nIt was not entered.")
    if not judged.accepted:
        raise Exit(1)


def entries(folder: o.Folder) -> None:
    """List the submitted entries, and the deadline.

    \b
    Example:
      cabo tournament entries entries
    """
    from cabo_net.cli.terminal import say
    from cabo_tournaments.entries.inbox import Inbox, when

    closes, claims = Inbox(folder).listing()
    for claim, is_in in claims:
        notes = ("" if is_in else ", removed") + ("" if claim.owner else ", the name is free")
        sent = f"sent {when(claim.sent)} from {claim.source}"
        say(f"{claim.name}: version {claim.versions}, {sent}{notes}")
    ending = f"The deadline is {when(closes)}." if closes else "There is no deadline."
    if closes and closes < datetime.now(UTC):
        ending += " It has passed, so submissions are refused."
    say(f"Entries: {sum(is_in for _, is_in in claims)}. {ending}")


def deadline(folder: o.Folder, when: Annotated[str, Argument(help=WHEN)]) -> None:
    """Set or lift the deadline for entries, also while serving.

    \b
    Examples:
      cabo tournament deadline entries 17:30
      cabo league deadline club "2031-05-20 17:30"
    """
    from cabo_tournaments.entries.inbox import Inbox

    Inbox(folder).set_deadline(moment(when))
    entries(folder)


def remove(folder: o.Folder, name: EntryName) -> None:
    """Take a submitted entry out. Its versions are kept.

    \b
    Example:
      cabo tournament remove entries mine
    """
    from cabo_tournaments.entries.inbox import Inbox

    Inbox(folder).remove(name)
    entries(folder)


def free(folder: o.Folder, name: EntryName) -> None:
    """Let the next submitter have an entry's name.

    \b
    Example:
      cabo tournament free entries mine
    """
    from cabo_tournaments.entries.inbox import Inbox

    Inbox(folder).free(name)
    entries(folder)


def moment(typed: str) -> datetime | None:
    text = " ".join(typed.upper().split())
    if text == "NONE":
        return None
    if ":" not in text:
        text += " 23:59:59"
    elif "-" not in text:
        text = f"{date.today()} {text.zfill(5)}"
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise BadParameter(f"{typed!r} is not a time. {WHEN}") from None
