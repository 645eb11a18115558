"""The commands that collect entries over the LAN."""

from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from cabo_net.cli import options as o
from cabo_net.output import say, tell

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
    game_seconds: o.GameSeconds = None,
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
    from cabo_net.cli.terminal import require_confinement
    from cabo_net.contest.serving import ServerFlags, serve_inbox

    require_confinement(
        limits := o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
    )
    serve_inbox(folder, ServerFlags(bind, port, code, deadline), limits)


def submit(
    file: Annotated[str, Argument(help="A script, a bot's folder or an archive.")],
    address: o.Where = None,
    code: o.Code = None,
    name: Annotated[str | None, Option(help="The entry's name. Default: the file's.")] = None,
    token: Annotated[
        str, Option(help="Yours, from the organiser. Remembered.", show_default=False)
    ] = "",
) -> None:
    """Send a bot to a tournament or a league, to be checked.

    Without an address, it goes to the link that you used last, or else the LAN is searched.

    \b
    Examples:
      cabo submit mine.py
      cabo submit mine.py https://cs.example.org/cabo --token k7q2-m2xd-9fhw-a3bc
      cabo submit mine.py 192.168.1.20 --code K7Q-M2X
    """
    from cabo.text import clean_name
    from cabo_bots.entry import MAX_NAME, find_bot
    from cabo_bots.intake.installing import found_for
    from cabo_net.contest.submitting import Submitter, last_link
    from cabo_net.messages import Submission
    from cabo_net.plain.finding import reach
    from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES

    entry = find_bot(file)
    if not entry.path:
        raise BadParameter(f"{file} is a built-in. Name your script or your bot's folder.")
    if entry.params:
        raise BadParameter("an entry is sent as it is. Write those values into the script.")
    name = clean_name(name or entry.name, MAX_NAME)
    submission = Submission(name, found_for(entry, tell, MAX_ENTRY_BYTES).bundle, token[:200])
    if not (address or code) and (address := last_link()):
        tell(f"Sending to {address}, as last time.")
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
    from cabo_net.contest.entry_words import entry_lines
    from cabo_tournaments.league.entries import entry_service

    say("\n".join(entry_lines(entry_service(folder), name)))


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
    from cabo_net.contest.entry_words import summary_words
    from cabo_tournaments.entries.times import as_understood, read_deadline
    from cabo_tournaments.league.entries import entry_service

    service, moment = entry_service(folder), read_deadline(when)
    who = service.set_deadline(moment, person)
    if moment:
        say(f"{f'{who} may submit until' if who else 'Understood:'} {as_understood(moment)}.")
    elif who:
        say(f"{who} has no extension.")
    say(summary_words(service))


def remove(folder: o.Folder, name: EntryName) -> None:
    """Take a submitted entry out. Its versions are kept, and its author may submit again.

    \b
    Examples:
      cabo tournament remove entries mine
      cabo league remove class "Late Comer"
    """
    from cabo_net.contest.entry_words import summary_words
    from cabo_tournaments.league.entries import entry_service

    service = entry_service(folder)
    service.inbox.remove(entry := service.find(name)[0])
    say(f"{service.shown_names().get(entry, entry)} is removed.\n{summary_words(service)}")


def free(folder: o.Folder, name: EntryName) -> None:
    """Let the next submitter have an entry's name.

    \b
    Examples:
      cabo tournament free entries mine
      cabo league free club mine
    """
    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.contest.entry_words import summary_words
    from cabo_tournaments.entries.ledger import LISTED
    from cabo_tournaments.league.entries import entry_service

    service = entry_service(folder)
    entry, owner = service.find(name)
    if owner and owner.startswith(LISTED):
        command = f"cabo league renew {quoted(folder)} {quoted(name)}"
        raise CaboError(f"{name} is on the class list, so the name goes with a token: {command}")
    service.inbox.free(entry)
    say(f"{entry}: the name is free.\n{summary_words(service)}")
