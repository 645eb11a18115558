"""A league's three parts at work together: the desk, the games and the pages."""

import signal
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from datetime import datetime
from time import sleep

from cabo import CaboError
from cabo.text import quoted
from cabo_net.cli.entries import open_desk
from cabo_net.cli.terminal import say, tell
from cabo_net.lan.addresses import Address
from cabo_net.lan.listener import Listener
from cabo_net.messages import Judged, Submission
from cabo_net.web.league_pages import Pages
from cabo_net.web.league_server import LeagueServer
from cabo_net.words.link import qr_for_terminal
from cabo_net.words.standings import counted
from cabo_tournaments.entries.inbox import when
from cabo_tournaments.league import contest
from cabo_tournaments.league.folder import League
from cabo_tournaments.play.workers import Workers

RETRY_SECONDS = 5


def host_league(
    league: League,
    listener: Listener,
    port: socket.socket,
    code: str | None,
    workers: Callable[[], AbstractContextManager[Workers]],
) -> None:
    board = f"http://{Address(listener.addresses[0].host, port.getsockname()[1])}/"
    games, folder = contest.Contest(league, tell), quoted(league.folder)

    def judge(sent: Submission, key: str, source: str, arrived: datetime) -> Judged:
        verdict, person = contest.submit(
            league, sent.name, key, sent.token, source, sent.bundle, arrived
        )
        claims = league.inbox.listing()[1]
        number = next((c.versions for c, is_in in claims if is_in and c.name == verdict.name), 0)
        if not person:
            stands = f"\n\nYour version {number} stays in the league." if number else ""
            return Judged(False, f"{verdict}{stands}", verdict.name)
        games.stirred.set()
        private = f"Your private page, to keep to yourself: {board}private/{person.link}"
        return Judged(True, f"{verdict}\nThis is your version {number}.\n{private}", person.name)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a service is stopped.
    with ExitStack() as stack:
        pool = stack.enter_context(first := ExitStack()).enter_context(workers())
        pages = Pages(league, board, desk=str(listener.addresses[0]))
        stack.enter_context(closing(LeagueServer(league, games, port, listener.bind, pages)))
        if sys.stdout.isatty():  # First, so that what scrolls away is not the address or the code.
            print(qr_for_terminal(board))
        stack.enter_context(open_desk(league.inbox, listener, code, judge))
        say(f"Board: {board}")
        if games.now.deadline:
            say(f"The deadline is {when(games.now.deadline)}.")
        if listed := sum(bool(person.token) for person in games.now.book.people):
            tell(f"Hand out {counted(listed, 'token')}: cabo league tokens {folder}")
        tell(f"Authors run: cabo submit FILE{' --token TOKEN' * bool(listed)}. Stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            _keep_playing(games, first, pool, workers)
    tell(f"\nThe same command goes on. For a final: cabo league final {folder} --out final")


def _keep_playing(
    games: contest.Contest,
    stack: ExitStack,
    pool: Workers | None,
    workers: Callable[[], AbstractContextManager[Workers]],
) -> None:
    """A full disk or a lost cluster stops the games for as long as it lasts, and nothing else."""
    told = ""
    while True:
        try:
            with stack:
                games.play(pool or stack.enter_context(workers()))
        except (CaboError, OSError) as error:
            if str(error) != told:
                tell(f"No games for now. {error} The league goes on as soon as it can.")
            told, pool = str(error), None
            sleep(RETRY_SECONDS)
