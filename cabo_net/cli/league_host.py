"""A league's three parts at work together: the entries, the games and the pages."""

import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from time import sleep

from cabo import CaboError
from cabo.text import quoted
from cabo_net.cli.entries import take_entries
from cabo_net.cli.terminal import log, tell
from cabo_net.contest.league_pages import Pages
from cabo_net.contest.league_server import LeagueServer
from cabo_net.contest.standings_words import counted
from cabo_net.lan.addresses import Address
from cabo_net.lan.listener import Listener
from cabo_net.words.link import qr_for_terminal
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.runner import LeagueRunner
from cabo_tournaments.play.workers import Workers

RETRY_SECONDS = 5


def host_league(
    league: League,
    games: LeagueRunner,
    listener: Listener,
    port: socket.socket,
    code: str | None,
    workers: Callable[[], AbstractContextManager[Workers]],
) -> None:
    board = f"http://{Address(listener.addresses[0].host, port.getsockname()[1])}/"
    service, folder = LeagueEntries(league, board), quoted(league.folder)
    with ExitStack() as stack:
        pool = stack.enter_context(first := ExitStack()).enter_context(workers())
        pages = Pages(league, board, entry_address=str(listener.addresses[0]))
        stack.enter_context(closing(LeagueServer(league, games, port, listener.bind, pages)))
        if sys.stdout.isatty():  # First, so that what scrolls away is not the address or the code.
            print(qr_for_terminal(board))
        stack.enter_context(take_entries(service, listener, code, games.now.config.limits))
        log(f"Board: {board}")
        if listed := sum(bool(person.token) for person in games.now.config.people):
            tell(f"Hand out {counted(listed, 'token')}: cabo league tokens {folder}")
        tell(f"Authors run: cabo submit FILE{' --token TOKEN' * bool(listed)}. Stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            _keep_playing(games, first, pool, workers)
    tell(f"\nThe same command goes on. For a final: cabo league final {folder} --out final")


def _keep_playing(
    games: LeagueRunner,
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
