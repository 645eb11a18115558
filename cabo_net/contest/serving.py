"""Serving an inbox or a league until Ctrl-C: the entries, and a league's games and pages."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, NamedTuple

from cabo import CaboError
from cabo.errors import UsageError
from cabo.text import clean_name, quoted
from cabo_bots.sandbox.limits import Limits
from cabo_net.contest.entry_words import summary_words
from cabo_net.contest.standings_words import counted
from cabo_net.contest.submission_server import SubmissionServer
from cabo_net.lan.discovery import Announcer, Notice
from cabo_net.lan.listener import Listener
from cabo_net.lan.ports import open_web_port
from cabo_net.output import log, tell
from cabo_net.web.links import Link, is_loopback, parse_link
from cabo_net.words.link import qr_for_terminal
from cabo_net.words.table import invitation_words
from cabo_tournaments.entries.inbox import Inbox
from cabo_tournaments.entries.service import EntryService, waiting_words
from cabo_tournaments.entries.times import read_deadline
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.folder import HIDDEN, League
from cabo_tournaments.league.runner import LeagueRunner
from cabo_tournaments.league.starting import LeagueFlags, start_league
from cabo_tournaments.play.workers import Workers

if TYPE_CHECKING:  # An inbox has no pages, and loads none of their libraries.
    from cabo_net.web.certificate import Certificate

CERTIFICATE = "certificate.pem"
RETRY_SECONDS = 5

OpenWorkers = Callable[[], AbstractContextManager[Workers]]


class ServerFlags(NamedTuple):
    """Where to listen, and until when to take entries. None keeps what the folder remembers."""

    bind: str | None
    port: int | None
    code: str | None
    deadline: str | None
    web_port: int | None = None
    public_url: str | None = None


def serve_inbox(folder: Path, flags: ServerFlags, limits: Limits) -> None:
    if flags.deadline and not folder.exists():
        read_deadline(flags.deadline)  # A typing error must leave no folder behind.
    service = EntryService(Inbox(folder, create=True))
    if (folder / HIDDEN).exists() or service.inbox.ledger().is_league:
        raise CaboError(f"{folder} holds a league. Use: cabo league serve {quoted(folder)}")
    with (
        service.locked(),
        _taking_entries(service, Listener(flags.bind, flags.port), flags, limits),
    ):
        tell("Authors run: cabo submit FILE. Stop with Ctrl-C.")
        while True:
            sleep(1)
    tell(f"\nPlay the entries with: cabo tournament run {quoted(folder)} --out results")


def serve_league(
    folder: Path, flags: ServerFlags, league_flags: LeagueFlags, open_workers: OpenWorkers
) -> None:
    from cabo_net.contest.league_pages import Pages
    from cabo_net.contest.league_server import LeagueServer
    from cabo_net.web.site import Site

    if flags.public_url and not parse_link(flags.public_url).is_secure:
        raise UsageError(
            "A league's --public-url must be https, or a loopback address: tokens and private "
            "pages travel there."
        )
    if flags.deadline and not folder.exists():
        read_deadline(flags.deadline)
    people = league_flags.people(folder)
    league = League(folder, create=True)
    with LeagueEntries(league).locked(), ExitStack() as stack:
        config = league.config()  # Port 0 asks for a free one only the first time.
        listener = Listener(flags.bind or config.bind, flags.port or config.port or flags.port)
        web_port = flags.web_port or config.web_port or flags.web_port
        web_socket = open_web_port(listener.bind, web_port, listener.port)
        runner = start_league(league, league_flags, people, tell)
        with league.editing() as config:
            config.bind, config.port = listener.bind, listener.port
            config.web_port = web_socket.getsockname()[1]
            if flags.public_url is not None:
                config.public_url = flags.public_url
        public = parse_link(config.public_url) if config.public_url else None
        board = public or Link("http", listener.addresses[0].host, config.web_port)
        certificate = _certificate_for(league, listener)
        secure = board if board.is_secure else board._replace(scheme="https")
        warning = _warning_words(certificate) if certificate and secure != board else ""
        workers = stack.enter_context(workers_stack := ExitStack()).enter_context(open_workers())
        if sys.stdout.isatty():  # First, so that what scrolls away is not the address or the code.
            print(qr_for_terminal(f"{board}/"))
        entries = LeagueEntries(league, str(secure), warning)
        submissions = stack.enter_context(
            _taking_entries(entries, listener, flags, runner.now.config.limits)
        )
        pages = Pages(league, board, secure, str(listener.addresses[0]))
        site, tls = Site(listener.bind, public), certificate and certificate.context
        server = LeagueServer(
            runner, entries, submissions, pages, web_socket, site, listener.adopt, tls
        )
        stack.enter_context(closing(server))
        log(f"Board: {board}/")
        if warning:
            log(f"Private pages and uploads are at {secure}/. {warning}")
        if listed := len(entries.tokens()):
            tell(f"Hand out {counted(listed, 'token')}: cabo league tokens {quoted(folder)}")
        password = "--token TOKEN" if listed else f"--code {submissions.code}"
        words = ("cabo submit FILE", f"{public}/" if public else "", password)
        tell(f"Authors run: {' '.join(filter(None, words))}. Stop with Ctrl-C.")
        _keep_playing(runner, workers_stack, workers, open_workers)
    tell(f"\nThe same command goes on. For a final: cabo league final {quoted(folder)} --out final")


def _certificate_for(league: League, listener: Listener) -> "Certificate | None":
    """Return the league's own certificate, unless no other machine can reach it."""
    from cabo_net.web.certificate import kept_certificate

    if is_loopback(listener.bind or ""):
        return None
    return kept_certificate(league.hidden / CERTIFICATE, [each.host for each in listener.addresses])


def _warning_words(certificate: "Certificate") -> str:
    return (
        "A browser will warn once, since the league signed its own certificate. Go on if the "
        f"SHA-256 fingerprint is:\n{certificate.fingerprint}"
    )


@contextmanager
def _taking_entries(
    service: EntryService, listener: Listener, flags: ServerFlags, limits: Limits
) -> Iterator[SubmissionServer]:
    """Take entries while the body runs. Ctrl-C or SIGTERM ends it quietly."""
    if flags.deadline and (note := service.apply_deadline_flag(flags.deadline)):
        log(note)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # After each system call, the thread that gives receipts waits so long for a busy one.
    sys.setswitchinterval(0.0005)
    summary = summary_words(service)
    with (
        closing(SubmissionServer(service, listener, flags.code, limits, log)) as server,
        closing(Announcer(listener.addresses)) as announcer,
        suppress(KeyboardInterrupt),
    ):
        announcer.announce(Notice("entries", clean_name(service.inbox.folder.name)))
        log(invitation_words(listener.addresses, server.code))
        log(summary)
        yield server
    if count := len(service.inbox.spool.waiting()):
        tell(f"\n{waiting_words(count)} Nothing is lost: the next start goes on with that.")


def _keep_playing(
    runner: LeagueRunner, stack: ExitStack, workers: Workers | None, open_workers: OpenWorkers
) -> None:
    """Play for ever. A full disk or a lost cluster stops the games only for as long as it lasts."""
    told = ""
    while True:
        try:
            with stack:
                runner.play(workers or stack.enter_context(open_workers()))
        except (CaboError, OSError) as error:
            if str(error) != told:
                tell(f"No games for now. {error} The league goes on as soon as it can.")
            told, workers = str(error), None
            sleep(RETRY_SECONDS)
