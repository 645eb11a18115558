"""The commands that run a league."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.cli.entries import Deadline
from cabo_net.cli.running import Gauntlet, MaxTables, Reuse, Scheduler, Tls, run_new, workers_for

NICENESS = 10
"""A league's games give way to its entries and its pages."""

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
    deadline: Deadline = None,
    rules: o.RulesName = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    fresh_results: Annotated[
        bool, Option("--fresh-results", help="Set damaged results aside, and rate everybody again.")
    ] = False,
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
    from cabo_net.cli.entries import apply_deadline_flag, read_deadline
    from cabo_net.cli.league_host import host_league
    from cabo_net.cli.terminal import require_confinement, tell
    from cabo_net.lan.listener import Listener
    from cabo_net.lan.ports import open_web_port
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.league.entries import LeagueEntries
    from cabo_tournaments.league.folder import League, LostResults
    from cabo_tournaments.league.roster import read_roster
    from cabo_tournaments.league.runner import LeagueRunner

    people, under = read_roster(roster) if roster else [], find_rules(rules) if rules else None
    if deadline and not folder.exists():
        read_deadline(deadline)
    # Limits are remembered, but going without confinement has to be asked for each time.
    flags = o.limit_flags(move_seconds, load_seconds, memory_mb, False) | {"confined": True}
    require_confinement(o.limits(move_seconds, load_seconds, memory_mb, unconfined))
    league = League(folder, create=True)
    with (service := LeagueEntries(league)).locked():
        with league.inbox.editing() as ledger:  # This migrates a ledger of an earlier format.
            has_entries = ledger.claims or league.inbox.spool.waiting()
        with league.editing() as config:
            if under and under != config.rules and has_entries:
                raise CaboError(
                    f"The ratings in {folder} rest on its {config.rules.name} rules. Leave out "
                    "--rules, or start a league in another folder."
                )
            config.rules, config.limits = under or config.rules, replace(config.limits, **flags)
            config.enrol(people, tell)
            config.roster = str(roster.absolute()) if roster else config.roster
            for name in config.follow_built_ins():
                tell(f"This release's {name} plays otherwise, so it is a new version on the board.")
            listener = Listener(bind or config.bind, port or config.port or port)
            pages = open_web_port(
                listener.bind, web_port or config.web_port or web_port, listener.port
            )
            config.bind, config.port = listener.bind, listener.port
            config.web_port = pages.getsockname()[1]
        unlisted = {
            person.entry for person in config.people if config.has_roster and not person.token
        }
        for claim in ledger.claims.values():
            if not claim.is_removed and claim.name in unlisted:
                way_out = f"cabo league remove {quoted(folder)} {quoted(claim.name)}"
                tell(f"{claim.name} is from before the list, and nobody can update it: {way_out}")
        try:
            games = LeagueRunner(league, tell, confined=not unconfined)
        except LostResults:  # Sound results stay, since a service may keep the flag.
            if not fresh_results:
                raise
            league.start_results_afresh()
            games = LeagueRunner(league, tell, confined=not unconfined)
        apply_deadline_flag(service, deadline)
        host_league(
            league,
            games,
            listener,
            pages,
            code,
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
    from cabo_net.cli import scoreboard, terminal
    from cabo_tournaments.entries.service import waiting_words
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
        terminal.tell(waiting_words(count))
    if grades:
        league.inbox.spool.require_sound()
    with league.results() as results:
        now = snapshot(league, results)
        summary = now.ladder.standings(now.left_out, results.unconfined())
    if json:
        terminal.say_json(summary)
    elif grades:
        if unrated := sum(row.rating is None for row in now.ladder.rows):
            terminal.tell(f"Unfinished: {unrated} of the entries have no games, and so no rating.")
        field = participants(now.config, now.ledger)
        students = {each.name: each.columns for each in field if each.columns}
        counted = {each.name: each.counted for each in field}
        terminal.write_utf8()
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
    from cabo_net.cli.terminal import write_utf8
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
    from cabo import CaboError
    from cabo.text import clean_name
    from cabo_net.cli.terminal import say
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.roster import RosterRow, name_columns

    if not name.strip():
        raise BadParameter("give the person's name.")
    name = clean_name(name, 200)
    with League(folder).editing() as config:
        if config.known_as(name):
            person = config.person(name)
            said = f"{person.name} is {'back in' if person.is_barred else 'in already'}."
            person.is_barred = False
        elif config.has_roster:
            headings = list(next(each.columns for each in config.people if each.token))
            row = RosterRow.of({name_columns(headings)[-1]: name})
            said = "\n".join(
                f"Added {p.name}, with the token {p.token}" for p in config.enrol([row])
            )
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
    from cabo_net.cli.terminal import say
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
    from cabo_tournaments.league.folder import League
    from cabo_tournaments.league.snapshot import finalists
    from cabo_tournaments.plan.settings import choose
    from cabo_tournaments.store.folder import Tournament

    league, old = League(folder), Tournament(reuse) if reuse else None
    config = league.config()
    config.follow_built_ins()
    flags = {"deals": deals, "gauntlet": gauntlet, "max_tables": max_tables}
    _, chosen = choose(None, flags, old.plan.settings if old else None)
    limits = replace(config.limits, confined=not unconfined)
    check_waiting(folder, limits)
    field = finalists(league, config)
    if not any(each.entry.source for each in field if each.counted):
        raise CaboError(f"{folder} has no entries that count, so there is no final to play.")
    settings = replace(chosen, seats=2, rules=config.rules, limits=limits)
    pool = workers_for(workers, scheduler, tls)
    run_new(out, field, settings, pool, json, old, config.anchors)
