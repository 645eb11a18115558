"""The commands that play many games."""

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.output import say, say_json, tell

if TYPE_CHECKING:
    from cabo_bots.sandbox.limits import Limits
    from cabo_tournaments.entries.field import Applicant
    from cabo_tournaments.plan.secret import Secret
    from cabo_tournaments.plan.settings import Settings
    from cabo_tournaments.play.workers import Workers
    from cabo_tournaments.store.folder import Tournament

Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
Gauntlet = Annotated[
    str | None, Option(metavar="BOT", help="Play only the tables that this bot sits at.")
]
MaxTables = Annotated[
    int | None, Option(min=1, help="With more tables than this, play a balanced selection.")
]
Reuse = Annotated[
    Path | None,
    Option(metavar="OLD_DIR", help="Take its deals, and its games between unchanged entries."),
]
Tls = Annotated[
    Path | None, Option(metavar="DIR", help="The cluster's ca.pem, cert.pem and key.pem.")
]


def run(
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="BOT_OR_FOLDER...",
            help="Built-ins, scripts, folders of them, or a class's zip.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A new folder. Default: results-DATE-TIME.")
    ] = None,
    deals: Annotated[
        int | None, Option(min=1, help="Deals for each seating of each table. Default: 100.")
    ] = None,
    seats: Annotated[
        int | None, Option(callback=o.seats, help="At each table. Default: 2.")
    ] = None,
    rules: o.RulesName = None,
    gauntlet: Gauntlet = None,
    max_tables: MaxTables = None,
    batch: Annotated[int | None, Option(min=1, help="Deals for each bot process.")] = None,
    seed: o.Seed = None,
    secret: Annotated[str | None, Option(help="Play the deals of an earlier tournament.")] = None,
    reuse: Reuse = None,
    settings: Annotated[Path | None, Option(metavar="FILE", help="A TOML file.")] = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play a round-robin, and print the standings.

    \b
    Examples:
      cabo tournament run entries --out results
      cabo tournament run class.zip late.py --reuse results --out results-2
      cabo tournament run easy medium hard mine.py --out results --seats 3 --deals 50
    """

    from cabo_bots.entry import INBOX, find_bot
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.entries.field import find_field, named_as_before
    from cabo_tournaments.plan.secret import Secret
    from cabo_tournaments.plan.settings import choose
    from cabo_tournaments.store.folder import Tournament

    if reuse and (secret or batch):
        raise BadParameter(
            "--reuse takes the old deals and batches. Leave out --secret and --batch."
        )
    old = Tournament(reuse) if reuse else None
    flags = {"bots": bots or None, "deals": deals, "seats": seats, "seed": seed, "batch": batch}
    listed, chosen = choose(
        settings,
        {"rules": rules and find_rules(rules), "gauntlet": gauntlet, "max_tables": max_tables}
        | flags
        | o.limit_flags(move_seconds, game_seconds, load_seconds, memory_mb, unconfined),
        old.plan.settings if old else None,
    )
    if not listed:
        raise BadParameter("name the bots, or a folder that holds them.")
    for path in (find_bot(each).path for each in listed):
        if path and (path / INBOX).is_dir():
            check_waiting(path, chosen.limits)
    field = find_field(listed, tell)
    if old:
        field = named_as_before(field, old.plan.students)
    deals_from = Secret(secret) if secret else old
    out = out or Path(f"results-{datetime.now():%Y%m%d-%H%M%S}")
    run_new(out, field, chosen, workers_for(workers, scheduler, tls), json, deals_from)


def check_waiting(folder: Path, limits: "Limits") -> None:
    """Check the entries that still wait in an inbox or a league, so that none is passed over."""
    from cabo_net.cli.terminal import require_confinement
    from cabo_tournaments.entries.inbox import has_waiting_entries
    from cabo_tournaments.league.entries import entry_service

    if has_waiting_entries(folder):
        require_confinement(limits)
        service = entry_service(folder)
        service.check_waiting(limits, tell)
        service.inbox.spool.require_sound()


def run_new(
    out: Path,
    field: "list[Applicant]",
    settings: "Settings",
    workers: AbstractContextManager["Workers"],
    json: bool,
    deals_from: "Secret | Tournament | None" = None,
    pins: dict[str, int] | None = None,
) -> None:
    from cabo_net.cli.terminal import require_confinement
    from cabo_tournaments.entries import admission
    from cabo_tournaments.entries.reuse import check_reusable
    from cabo_tournaments.store.folder import Tournament, locked

    field, settings = admission.with_challenger(field, settings)
    if isinstance(deals_from, Tournament):
        check_reusable(deals_from, settings)
    admission.check_unused(out)
    require_confinement(settings.limits, [each.entry for each in field])
    with workers as pool:
        out.mkdir(parents=True, exist_ok=True)
        with locked(out):
            _play(admission.create(out, field, settings, tell, deals_from, pins=pins), pool, json)


def resume(
    folder: o.Folder,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Finish a tournament that was interrupted.

    \b
    Example:
      cabo tournament resume results
    """
    from cabo_net.cli.terminal import require_confinement
    from cabo_tournaments.play.run import prepare_resume
    from cabo_tournaments.store.folder import Tournament, locked

    tournament = Tournament(folder, confined=not unconfined)
    require_confinement(tournament.plan.settings.limits, tournament.entries)
    with locked(folder), workers_for(workers, scheduler, tls) as pool:
        prepare_resume(tournament, not scheduler, tell)
        _play(tournament, pool, json)


def match(
    first: Annotated[str, Argument(metavar="BOT")],
    second: Annotated[str, Argument(metavar="BOT")],
    deals: Annotated[int, Option(min=1, help="Stop after so many, decided or not.")] = 2000,
    plays_all: Annotated[
        bool, Option("--all", help="Play all the deals, even once it is decided.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Keep the games here. Default: in Cabo's own folder."),
    ] = None,
    rules: o.RulesName = None,
    seed: o.Seed = None,
    workers: o.WorkerCount = None,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play two bots until it is known which is better.

    \b
    Examples:
      cabo match new.py old.py
      cabo match mine.py:MARGIN=3 hard --all --deals 500 --out trial
    """
    from cabo.text import quoted
    from cabo_bots.entry import find_bot
    from cabo_net import home
    from cabo_net.cli import scoreboard, terminal
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.entries import admission
    from cabo_tournaments.entries.field import Applicant, named_apart
    from cabo_tournaments.plan.schedule import SMALLEST_BATCH
    from cabo_tournaments.plan.settings import Settings
    from cabo_tournaments.play.match import author_of, new_match_folder, play_match
    from cabo_tournaments.store.folder import locked

    limits = o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
    settings = Settings(deals, 2, find_rules(rules), batch=SMALLEST_BATCH, seed=seed, limits=limits)
    field = named_apart([Applicant.of(find_bot(each)) for each in (first, second)])
    terminal.warn_if_unconfined([each.entry for each in field], limits)
    admission.check_unused(out := out or new_match_folder(home.folder("matches")))
    out.mkdir(parents=True, exist_ok=True)
    with workers_for(workers, None, None) as pool, locked(out):
        tournament = admission.create(out, field, settings, tell, needs_all=True)
        with scoreboard.live_match(tournament.names[0]) as progress:
            result = play_match(tournament, pool, progress, stops_early=not plays_all)
    if json:
        say_json(result)
    else:
        author = tournament.names[author_of(tournament)]
        say(scoreboard.match_words(result, author, quoted(out)))


def workers_for(
    size: int | None, scheduler: str | None, tls: Path | None, niceness: int = 0
) -> AbstractContextManager["Workers"]:
    from cabo_net.contest.standings_words import slow_words
    from cabo_tournaments.play.workers import local_workers

    if not scheduler:
        return local_workers(size, lambda pace: tell(slow_words(pace)), niceness)
    from cabo_tournaments.play.cluster import cluster_workers

    return cluster_workers(scheduler, tls, tell, lambda pace: tell(slow_words(pace)))


def _play(tournament: "Tournament", pool: "Workers", json: bool) -> None:
    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli import scoreboard
    from cabo_tournaments.play.run import play_rest

    plan, folder = tournament.plan, quoted(tournament.folder)
    tell(f"{len(plan.entrants)} bots, {plan.schedule.games:,} games, kept in {folder}.")
    tell(f"Hash of the secret: {plan.secret_hash}")
    way_on = f"The finished games are safe. Go on with: cabo tournament resume {folder}"
    try:
        with scoreboard.live_tournament(plan.schedule.games) as progress:
            standings = play_rest(tournament, pool, progress)
    except KeyboardInterrupt:
        tell(f"Stopped. {way_on}")
        raise
    except (CaboError, OSError) as error:
        raise CaboError(f"{error}\n{way_on}") from None
    if json:
        tell(f"The secret: {standings.secret}")
        say_json(standings)
    else:
        scoreboard.print_standings(standings, folder, pool.slow_bots())
