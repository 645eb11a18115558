"""The commands that run a league."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.cli.entries import Deadline
from cabo_net.cli.running import Gauntlet, MaxTables, Reuse, Scheduler, Tls, run_new, workers_for
from cabo_net.output import say, say_json, tell, write_utf8

NICENESS = 10
"""A league's games give way to its entries and its pages."""

Who = Annotated[str, Argument(metavar="NAME", help="A name, an alias, an ID or an address.")]


def serve(
    folder: o.Folder,
    roster: Annotated[
        Path | None, Option(metavar="CSV", help="A class list. Each person gets a token.")
    ] = None,
    name_column: Annotated[
        str,
        Option(
            metavar="H[,H]",
            help="The list's headings for a name, if Cabo asks.",
            show_default=False,
        ),
    ] = "",
    id_column: Annotated[
        str, Option(metavar="H", help="The list's heading for an ID.", show_default=False)
    ] = "",
    bind: o.Bind = None,
    port: o.Port = None,
    web_port: Annotated[
        int | None, Option(min=0, max=65535, help="For the board. Default: 7520 or above.")
    ] = None,
    public_url: o.PublicUrl = None,
    real_names: Annotated[
        bool, Option("--real-names", help="Show students' names in public, in place of aliases.")
    ] = False,
    code: o.Code = None,
    deadline: Deadline = None,
    rules: o.RulesName = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    fresh_results: Annotated[
        bool, Option("--fresh-results", help="Set damaged results aside, and rate everybody again.")
    ] = False,
) -> None:
    """Take bots, rate each version, and show the board. DIR remembers the settings.

    \b
    Examples:
      cabo league serve club
      cabo league serve class --roster class.csv --deadline "2031-05-20 17:30"
    """
    from cabo_net.cli.terminal import require_confinement
    from cabo_net.contest.serving import ServerFlags, serve_league
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.league.headings import Headings
    from cabo_tournaments.league.starting import LeagueFlags

    names = tuple(filter(None, map(str.strip, name_column.split(","))))
    headings = Headings(names, (id_column,) if id_column else ())
    under = find_rules(rules) if rules else None
    require_confinement(o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined))
    limits = o.limit_flags(move_seconds, game_seconds, load_seconds, memory_mb, False)
    serve_league(
        folder,
        ServerFlags(bind, port, code, deadline, web_port, public_url),
        LeagueFlags(roster, headings, under, limits, not unconfined, fresh_results, real_names),
        lambda: workers_for(workers, scheduler, tls, NICENESS),
    )


def standings(folder: o.Folder, json: o.Json = False, grades: o.Grades = False) -> None:
    """Print the board.

    \b
    Example:
      cabo league standings class --grades > grades.csv
    """
    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli import scoreboard
    from cabo_tournaments.entries.service import still_open_words, waiting_words
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.snapshot import participants, snapshot
    from cabo_tournaments.rating.export import write_grades

    if grades and json:
        raise BadParameter("choose either --grades or --json.")
    league = League(folder)
    if count := len(league.inbox.spool.waiting()):
        if grades:
            raise CaboError(
                f"{waiting_words(count)} The grades would pass over that. Keep the league running "
                f"until none waits: cabo league serve {quoted(folder)}"
            )
        tell(waiting_words(count))
    if grades:
        league.inbox.spool.require_sound()
    with league.results() as results:
        now = snapshot(league, results)
        field = participants(now.config, now.ledger, league.inbox.spool.refusals())
        left_out = {each.name: f"{each.name} {each.why_not}." for each in field if not each.version}
        summary = now.ladder.standings(left_out, results.unconfined())
    if json:
        say_json(summary)
    elif grades:
        if unrated := sum(row.rating is None for row in now.ladder.rows):
            tell(f"Unfinished: {unrated} of the entries have no games, and so no rating.")
        if warning := still_open_words(now.ledger):
            tell(warning)
        students = {each.name: each.columns for each in field if each.columns}
        counted = {each.name: each.counted for each in field}
        write_utf8()
        write_grades(summary, students, sys.stdout, ("version", "provisional"), counted)
    else:
        scoreboard.print_board(now.ladder.rows, summary)


def tokens(folder: o.Folder) -> None:
    """Print the roster as CSV, with each person's token.

    \b
    Example:
      cabo league tokens class > tokens.csv
    """
    from cabo import CaboError
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.rating.export import write_for_excel

    people = [person for person in League(folder).config().people if person.token]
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
    from cabo_tournaments.league.folder import League

    if not name.strip():
        raise BadParameter("give the person's name.")
    with League(folder).editing() as config:
        outcome = config.add(name)
    say(outcome)


def bar(folder: o.Folder, name: Who) -> None:
    """Take a person off the board, and refuse what they send. `add` undoes it.

    \b
    Example:
      cabo league bar class "Late Comer"
    """
    from cabo_tournaments.league.folder import League

    with League(folder).editing() as config:
        person = config.person(name)
        person.is_barred = True
    say(f"{person.name} is barred. Their versions and games are kept.")


def renew(folder: o.Folder, name: Who) -> None:
    """Give a person a new token and a new private link. The old ones stop working.

    \b
    Example:
      cabo league renew class "Late Comer"
    """
    from cabo_tournaments.league.folder import League

    with League(folder).editing() as config:
        config.renew(person := config.person(name))
    if person.token:
        say(f"The token of {person.name} is now {person.token}")
    say(f"Their private page is the board's address with: /private/{person.link}")


def final(
    folder: o.Folder,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder.", show_default=False)],
    deals: Annotated[
        int | None, Option(min=1, help="Deals for each seating of each pair. Default: 100.")
    ] = None,
    gauntlet: Gauntlet = None,
    max_tables: MaxTables = None,
    reuse: Reuse = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play each person's last version that was in time, and the built-ins, as a tournament.

    \b
    Examples:
      cabo league final class --out final
      cabo league final class --reuse final --out final-2
    """
    from msgspec.structs import replace

    from cabo import CaboError
    from cabo_net.cli.running import check_waiting
    from cabo_tournaments.entries.service import still_open_words
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.snapshot import finalists
    from cabo_tournaments.plan.settings import choose
    from cabo_tournaments.store.folder import Tournament

    league, old = League(folder), Tournament(reuse) if reuse else None
    config = league.config()
    config.follow_built_ins()
    flags = {"deals": deals, "gauntlet": gauntlet, "max_tables": max_tables}
    _, chosen = choose(None, flags, old.plan.settings if old else None)
    limits = config.settings(not unconfined).limits
    check_waiting(folder, limits)
    field = finalists(league, config)
    if not any(each.entry.source for each in field if each.counted):
        raise CaboError(f"{folder} has no entries that count, so there is no final to play.")
    if warning := still_open_words(league.inbox.ledger()):
        tell(f"{warning} Add what comes later with another final, and --reuse.")
    settings = replace(chosen, seats=2, rules=config.rules, limits=limits)
    pool = workers_for(workers, scheduler, tls)
    run_new(out, field, settings, pool, json, old, config.anchors)
