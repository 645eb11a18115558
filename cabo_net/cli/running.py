"""The commands that play many games."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o

if TYPE_CHECKING:
    from cabo_tournaments.play.workers import Workers
    from cabo_tournaments.store.folder import Tournament

Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")]
Tls = Annotated[
    Path | None, Option(metavar="DIR", help="The cluster's ca.pem, cert.pem and key.pem.")
]


def run(
    bots: Annotated[
        list[str] | None,
        Argument(metavar="BOT_OR_FOLDER...", help="Built-ins, scripts, or folders of them."),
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
    gauntlet: Annotated[
        str | None, Option(metavar="BOT", help="Play only the tables that this bot sits at.")
    ] = None,
    max_tables: Annotated[
        int | None, Option(min=1, help="With more tables than this, play a balanced selection.")
    ] = None,
    batch: Annotated[int | None, Option(min=1, help="Deals for each bot process.")] = None,
    seed: o.Seed = None,
    secret: Annotated[str | None, Option(help="Play the deals of an earlier tournament.")] = None,
    settings: Annotated[Path | None, Option(metavar="FILE", help="A TOML file.")] = None,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play a round-robin, and print the standings.

    \b
    Examples:
      cabo tournament run entries --out results
      cabo tournament run easy medium hard mine.py --out results --seats 3 --deals 50
    """
    from datetime import datetime

    from cabo_bots.entry import find_bots
    from cabo_net.cli.terminal import tell, warn_if_unconfined
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.entries import admission
    from cabo_tournaments.plan.secret import Secret
    from cabo_tournaments.plan.settings import choose
    from cabo_tournaments.store.folder import locked

    flags = {"bots": bots or None, "deals": deals, "seats": seats, "seed": seed, "batch": batch}
    listed, chosen = choose(
        settings,
        {"rules": rules and find_rules(rules), "gauntlet": gauntlet, "max_tables": max_tables}
        | flags
        | o.limit_flags(move_seconds, load_seconds, memory_mb, unconfined),
    )
    if not listed:
        raise BadParameter("name the bots, or a folder that holds them.")
    entries, chosen = admission.with_challenger(find_bots(listed, tell), chosen)
    known = Secret(secret) if secret else None
    out = out or Path(f"results-{datetime.now():%Y%m%d-%H%M%S}")
    admission.check_unused(out)
    warn_if_unconfined(entries, chosen.limits)
    with _workers(workers, scheduler, tls) as pool:
        out.mkdir(parents=True, exist_ok=True)
        with locked(out):
            _play(admission.create(out, entries, chosen, known, tell), pool, json)


def resume(
    folder: o.Folder,
    workers: o.WorkerCount = None,
    scheduler: Scheduler = None,
    tls: Tls = None,
    json: o.Json = False,
) -> None:
    """Finish a tournament that was interrupted.

    \b
    Example:
      cabo tournament resume results
    """
    from cabo import CaboError
    from cabo_bots.player import require_loading
    from cabo_net.cli.terminal import warn_if_unconfined
    from cabo_tournaments.store.folder import STANDINGS, Tournament, locked

    tournament = Tournament(folder)
    warn_if_unconfined(tournament.entries, tournament.plan.settings.limits)
    with locked(folder), _workers(workers, scheduler, tls) as pool:
        tournament.check_entries()
        try:  # A program or a library that has gone since must not cost a bot its games.
            if not scheduler and not (folder / STANDINGS).exists():
                require_loading(tournament.entries, tournament.plan.settings.limits)
        except CaboError as error:
            raise CaboError(
                f"{error}\nIt loaded at the start. Mend this machine, and resume."
            ) from None
        _play(tournament, pool, json)


def match(
    first: Annotated[str, Argument(metavar="BOT")],
    second: Annotated[str, Argument(metavar="BOT")],
    deals: Annotated[int, Option(min=1, help="Stop after so many, decided or not.")] = 2000,
    rules: o.RulesName = None,
    seed: o.Seed = None,
    workers: o.WorkerCount = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play two bots until it is known which is better.

    \b
    Example:
      cabo match new.py old.py
    """
    from cabo_bots.entry import find_bot, named_apart
    from cabo_bots.player import require_loading
    from cabo_net.cli import scoreboard, terminal
    from cabo_net.saves.own_rules import find_rules
    from cabo_tournaments.plan.settings import Settings
    from cabo_tournaments.play.match import play_match

    limits = o.limits(move_seconds, load_seconds, memory_mb, unconfined)
    settings = Settings(deals, rules=find_rules(rules), seed=seed, limits=limits)
    entries = named_apart([find_bot(first), find_bot(second)])
    terminal.warn_if_unconfined(entries, limits)
    require_loading(entries, limits)
    with _workers(workers, None, None) as pool, scoreboard.live_match(entries[0].name) as progress:
        result = play_match(entries, settings, pool, progress)
    if json:
        terminal.say_json(result)
    else:
        terminal.say(scoreboard.match_words(result))


def _workers(
    count: int | None, scheduler: str | None, tls: Path | None
) -> AbstractContextManager["Workers"]:
    from cabo_net.cli.terminal import tell
    from cabo_net.words.standings import slow_words
    from cabo_tournaments.play.workers import local_workers

    if not scheduler:
        return local_workers(count, lambda pace: tell(slow_words(pace)))
    from cabo_tournaments.play.cluster import cluster_workers

    return cluster_workers(scheduler, tls, tell, lambda pace: tell(slow_words(pace)))


def _play(tournament: "Tournament", pool: "Workers", json: bool) -> None:

    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli import scoreboard
    from cabo_net.cli.terminal import say_json, tell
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
