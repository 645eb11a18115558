"""The commands that read a tournament's folder. They work in mid-run too."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o

LOGGED_FORFEITS = 20


class Result(StrEnum):
    WIN = "win"
    LOSS = "loss"
    FORFEIT = "forfeit"


def standings(folder: o.Folder, json: o.Json = False, csv: o.Csv = False) -> None:
    """Print the standings.

    \b
    Example:
      cabo tournament standings results --csv > standings.csv
    """
    from cabo.text import quoted
    from cabo_net.cli import scoreboard, terminal
    from cabo_tournaments.rating.export import write_standings
    from cabo_tournaments.rating.standings import summarise
    from cabo_tournaments.store.folder import Tournament

    tournament = Tournament(folder)
    with tournament.store() as store:
        summary = summarise(tournament, store)
    if json:
        terminal.say_json(summary)
    elif csv:
        terminal.write_utf8()
        write_standings(summary.standings, sys.stdout)
    else:
        scoreboard.print_standings(summary, quoted(folder))


def report(
    folder: o.Folder,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: DIR/report.html.")] = None,
) -> None:
    """Write one self-contained web page about the tournament.

    \b
    Example:
      cabo tournament report results
    """
    from cabo import files
    from cabo_net.cli.terminal import say
    from cabo_net.web.report import render_report
    from cabo_tournaments.store.folder import Tournament

    page, path = render_report(Tournament(folder)), out or folder / "report.html"
    files.patiently(path.write_text, page, "utf-8", "replace")
    say(path)


def games(
    folder: o.Folder,
    bot: Annotated[str | None, Option(help="Only this bot's games.")] = None,
    opponent: Annotated[str | None, Option(help="Only games with this bot too.")] = None,
    result: Annotated[Result | None, Option(case_sensitive=False, help="Of --bot.")] = None,
    csv: o.Csv = False,
) -> None:
    """Print one record a line, or a CSV row for each game.

    \b
    Examples:
      cabo tournament games results --bot mine --result loss --csv
      cabo replay results --game 17
    """
    from cabo_net.cli.terminal import write_utf8
    from cabo_tournaments.rating import export
    from cabo_tournaments.store.folder import Tournament

    if result in (Result.WIN, Result.LOSS) and not bot:
        raise BadParameter("whose? Add --bot.", param_hint="--result")
    tournament = Tournament(folder)
    one, other = (None if name is None else tournament.bot(name) for name in (bot, opponent))
    write_utf8()
    with tournament.store() as store:
        found = store.games(one, other, result.value if result else None)
        if csv:
            export.write_games(found, tournament.names, tournament.plan.settings.seats, sys.stdout)
        else:
            sys.stdout.writelines(export.record_line(game) + "\n" for game in found)


def log(folder: o.Folder, bot: Annotated[str, Argument(help="Its name in the standings.")]) -> None:
    """Show what a bot printed, and its faults with their tracebacks.

    \b
    Example:
      cabo tournament log results mine
    """
    from collections import Counter

    from cabo.text import matching_key, quoted
    from cabo_net.cli.terminal import say, tell
    from cabo_tournaments.store.folder import Tournament

    tournament = Tournament(folder)
    left_out = {matching_key(name): why for name, why in tournament.plan.left_out.items()}
    if reason := left_out.get(matching_key(bot)):
        say(f"Left out: {reason}")
        return
    index, reasons, printed = tournament.bot(bot), Counter[str | None](), False
    with tournament.store() as store:
        for batch, output in store.output(index):
            say(f"--- Output in batch {batch + 1}\n{output.rstrip()}")
            printed = True
        for game in store.games(index, outcome="forfeit"):
            reason = game.forfeit_of(index)
            reasons[reason] += 1
            if reasons[reason] == 1 and len(reasons) <= LOGGED_FORFEITS:
                is_first = game.seats[game.record.forfeits[0].seat].bot == index
                trace = game.trace if is_first else ""  # A later one is in its output.
                say(f"--- Forfeit in game {game.number}: {reason}\n{trace}".rstrip())
                say(f"See the game: cabo replay {quoted(folder)} --game {game.number}")
    if reasons:
        say(f"--- {reasons.total()} forfeits in all. A repeated reason is shown once.")
    elif not printed:
        tell(f"{tournament.names[index]} printed nothing, and had no fault.")


def verify(
    folder: o.Folder,
    announced: Annotated[
        str | None, Option("--hash", help="The secret's hash, as it was shown at the start.")
    ] = None,
) -> None:
    """Check the secret, replay every game and work out the standings again.

    \b
    Example:
      cabo tournament verify results
    """
    from cabo_net.cli.terminal import say
    from cabo_net.words.standings import caveats
    from cabo_tournaments.rating.verify import verify
    from cabo_tournaments.store.folder import Tournament

    summary = verify(Tournament(folder), announced)
    say(f"Verified: {summary.games:,} games follow from the secret and give these standings.")
    for row in summary.standings:
        say(f"{row.rank:3}. {row.bot}: rating {row.rating}, {row.wins} of {row.games} won")
    say("\n".join([*caveats(summary), f"Hash of the secret: {summary.secret_hash}"]))
    if summary.results_hash:
        say(f"Results hash: {summary.results_hash}")
