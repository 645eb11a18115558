"""The commands that run a league."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.cli.entries import WHEN
from cabo_net.cli.running import Scheduler, Tls, run_new, workers_for

if TYPE_CHECKING:
    from cabo_tournaments.league.folder import Book

Who = Annotated[str, Argument(metavar="NAME", help="As on the board or the roster, or their ID.")]


def serve(
    folder: o.Folder,
    roster: Annotated[
        Path | None, Option(metavar="CSV", help="A class list. Each person gets a token.")
    ] = None,
    bind: o.Bind = None,
    port: o.Port = None,
    web_port: Annotated[
        int | None, Option(min=0, max=65535, help="For the board. Default: 7520 or above.")
    ] = None,
    code: o.Code = None,
    deadline: Annotated[str | None, Option(metavar="WHEN", help=WHEN)] = None,
    rules: o.RulesName = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Take bots over the LAN, rate each version, and show the board. DIR remembers the settings.

    \b
    Examples:
      cabo league serve club
      cabo league serve class --roster class.csv --deadline "2031-05-20 17:30"
    """
    from msgspec.structs import replace

    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli.entries import moment, require_confinement
    from cabo_net.cli.league_host import host_league
    from cabo_net.cli.terminal import tell
    from cabo_net.lan.listener import Listener
    from cabo_net.lan.ports import open_web_port
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.roster import read_roster
    from cabo_tournaments.store.folder import locked

    closes, people = moment(deadline) if deadline else None, read_roster(roster) if roster else []
    under = find_rules(rules) if rules else None
    # Limits are remembered, but going without confinement has to be asked for each time.
    flags = {"confined": True} | o.limit_flags(move_seconds, load_seconds, memory_mb, unconfined)
    league = League(folder, create=True)
    with locked(league.hidden):
        with league.editing() as book:
            if under and under != book.rules and league.inbox.listing()[1]:
                raise CaboError(
                    f"The ratings in {folder} rest on its {book.rules.name} rules. Leave out "
                    "--rules, or start a league in another folder."
                )
            book.rules, book.limits = under or book.rules, replace(book.limits, **flags)
            require_confinement(book.limits)
            book.enrol(people, tell)
            book.roster = str(roster.absolute()) if roster else book.roster
            listener = Listener(bind or book.bind, port or book.port or port)
            pages = open_web_port(
                listener.bind, web_port or book.web_port or web_port, listener.port
            )
            book.bind, book.port, book.web_port = (
                listener.bind,
                listener.port,
                pages.getsockname()[1],
            )
        unlisted = {person.name for person in book.people if book.has_roster and not person.token}
        for claim, is_in in league.inbox.listing()[1]:
            if is_in and claim.name in unlisted:
                way_out = f"cabo tournament remove {quoted(folder)} {quoted(claim.name)}"
                tell(f"{claim.name} is from before the list, and nobody can update it: {way_out}")
        if deadline:
            league.inbox.set_deadline(closes)
        host_league(league, listener, pages, code, lambda: workers_for(workers, scheduler, tls))


def standings(folder: o.Folder, json: o.Json = False, grades: o.Grades = False) -> None:
    """Print the board.

    \b
    Example:
      cabo league standings class --grades > grades.csv
    """
    from cabo_net.cli import scoreboard, terminal
    from cabo_tournaments.league.contest import snapshot
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.rating.export import write_grades

    if grades and json:
        raise BadParameter("choose either --grades or --json.")
    league = League(folder)
    with league.results() as results:
        now = snapshot(league, results)
        summary = now.ladder.standings(now.left_out, results.unconfined())
    if json:
        terminal.say_json(summary)
    elif grades:
        terminal.write_utf8()
        write_grades(summary, _students(now.book), sys.stdout, ("version", "provisional"))
    else:
        scoreboard.print_board(now.ladder.rows, summary)


def tokens(folder: o.Folder) -> None:
    """Print the roster as CSV, with each person's token.

    \b
    Example:
      cabo league tokens class > tokens.csv
    """
    from cabo import CaboError
    from cabo_net.cli.terminal import write_utf8
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.rating.export import write_for_excel

    people = [person for person in League(folder).book().people if person.token]
    if not people:
        raise CaboError(f"{folder} has no roster, so names belong to keys. Serve it with --roster.")
    header = list(dict.fromkeys(column for person in people for column in person.columns))
    rows = ([*(p.columns.get(column, "") for column in header), p.token] for p in people)
    write_utf8()
    write_for_excel([*header, "token"], rows, sys.stdout)


def add(folder: o.Folder, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Add a person to the roster, or let a barred one back in.

    \b
    Example:
      cabo league add class "Late Comer"
    """
    from cabo import CaboError
    from cabo.text import clean_name
    from cabo_net.cli.terminal import say
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.roster import Listed, name_columns

    if not name.strip():
        raise BadParameter("give the person's name.")
    name = clean_name(name, 200)
    with League(folder).editing() as book:
        if book.known_as(name):
            person = book.person(name)
            said = f"{person.name} is {'back in' if person.is_barred else 'in already'}."
            person.is_barred = False
        elif book.has_roster:
            headings = list(next(each.columns for each in book.people if each.token))
            row = Listed.of({name_columns(headings)[-1]: name})
            said = "\n".join(f"Added {p.name}, with the token {p.token}" for p in book.enrol([row]))
        else:
            raise CaboError(f"{folder} has no roster, so anybody who has the code can submit.")
    say(said or f"{name} is in already.")


def bar(folder: o.Folder, name: Who) -> None:
    """Take a person off the board, and refuse what they send. `add` undoes it.

    \b
    Example:
      cabo league bar class "Late Comer"
    """
    from cabo_net.cli.terminal import say
    from cabo_tournaments.league.folder import League

    with League(folder).editing() as book:
        person = book.person(name)
        person.is_barred = True
    say(f"{person.name} is barred. Their versions and games are kept.")


def renew(folder: o.Folder, name: Who) -> None:
    """Give a person a new token and a new private link. The old ones stop working.

    \b
    Example:
      cabo league renew class "Late Comer"
    """
    from cabo_net.cli.terminal import say
    from cabo_tournaments.league.folder import League

    with League(folder).editing() as book:
        book.renew(person := book.person(name))
    if person.token:
        say(f"The token of {person.name} is now {person.token}")
    say(f"Their private page is the board's address with: /private/{person.link}")


def final(
    folder: o.Folder,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder.", show_default=False)],
    deals: Annotated[int, Option(min=1, help="Deals for each seating of each pair.")] = 100,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    json: o.Json = False,
) -> None:
    """Play the current versions and the built-ins on fresh deals, as an ordinary tournament.

    \b
    Example:
      cabo league final class --out final
    """
    from cabo import CaboError
    from cabo_tournaments.league.contest import finalists
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.plan.settings import Settings

    league = League(folder)
    book = league.book()
    if not any(is_in for _claim, is_in in league.inbox.listing()[1]):
        raise CaboError(f"{folder} has no entries yet, so there is no final to play.")
    settings = Settings(deals, rules=book.rules, limits=book.limits)
    run_new(out, finalists(league), settings, workers_for(workers, scheduler, tls), json)


def _students(book: "Book") -> dict[str, dict[str, str]]:
    return {person.name: person.columns for person in book.people if person.columns}
