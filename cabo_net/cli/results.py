"""The commands that read a tournament's folder. They work in mid-run too."""

import sys
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.output import say, say_json, tell, write_utf8

LOGGED_FORFEITS, SHOWN_PAIRS, SHOWN_EXAMPLES = 20, 10, 3


class Result(StrEnum):
    """What `games --result` takes."""

    WIN = "win"
    LOSS = "loss"
    FORFEIT = "forfeit"


def standings(
    folder: o.Folder, json: o.Json = False, csv: o.Csv = False, grades: o.Grades = False
) -> None:
    """Print the standings.

    \b
    Examples:
      cabo tournament standings results --csv > standings.csv
      cabo tournament standings results --grades > grades.csv
    """
    from cabo.text import quoted
    from cabo_net.cli import scoreboard
    from cabo_net.contest.standings_words import unfinished_words
    from cabo_tournaments.rating.export import write_grades, write_standings
    from cabo_tournaments.rating.standings import summarise
    from cabo_tournaments.store.folder import Tournament

    if grades and json:
        raise BadParameter("choose either --grades or --json.")
    tournament = Tournament(folder)
    with tournament.store() as store:
        plan, summary = tournament.plan, summarise(tournament, store)
    if unfinished := unfinished_words(summary):
        tell(f"{unfinished} Go on with: cabo tournament resume {quoted(folder)}")
    if json:
        say_json(summary)
    elif grades:
        write_utf8()
        write_grades(summary, plan.students, sys.stdout, counted=plan.counted)
    elif csv:
        write_utf8()
        write_standings(summary.standings, sys.stdout)
    else:
        scoreboard.print_standings(summary, quoted(folder))


def report(
    folder: o.Folder,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: DIR/report.html.")] = None,
    real_names: Annotated[
        bool, Option("--real-names", help="For a league's final: show names, and not aliases.")
    ] = False,
) -> None:
    """Write one self-contained web page about the tournament.

    \b
    Example:
      cabo tournament report results
    """
    from cabo import files
    from cabo_net.contest.report import render_report
    from cabo_tournaments.store.folder import Tournament

    page, path = render_report(Tournament(folder), real_names), out or folder / "report.html"
    try:
        files.with_retries(path.write_text, page, "utf-8", "replace")
    except OSError as error:
        if out or Path.cwd().is_relative_to(folder.resolve()):
            raise
        tell(f"Cannot write to {folder} ({error.strerror}), so the report goes here.")
        path = Path(f"{folder.resolve().name}-report.html")
        files.with_retries(path.write_text, page, "utf-8", "replace")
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
    from cabo.text import matching_key, quoted
    from cabo_tournaments.store.folder import Tournament
    from cabo_tournaments.store.results import AFTER, BEFORE

    tournament = Tournament(folder)
    left_out = {matching_key(name): why for name, why in tournament.plan.left_out.items()}
    if reason := left_out.get(matching_key(bot)):
        say(f"Left out: {reason}")
        return
    index, reasons, printed = tournament.bot(bot), Counter[str | None](), False
    with tournament.store() as store:
        for each in store.prints(index):
            for move, text in each.by_move.items():
                when = {BEFORE: "before the first move", AFTER: "at its end"}.get(
                    move, f"move {move}"
                )
                say(f"--- Game {each.game}, {when}\n{text.rstrip()}")
                printed = True
        for batch, output in store.output_by_batch(index):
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


def review(
    folder: o.Folder, bot: Annotated[str, Argument(help="Its name in the standings.")]
) -> None:
    """Sum up what the coach finds in a bot's games, costliest first.

    \b
    Example:
      cabo tournament review results mine
    """
    from cabo.text import quoted
    from cabo_net.cli.columns import columns
    from cabo_net.cli.scoreboard import live_count
    from cabo_tournaments.play.workers import Pool
    from cabo_tournaments.store.folder import Tournament
    from cabo_tournaments.study.findings import Reviewed, findings, review_game

    tournament = Tournament(folder)
    index = tournament.bot(bot)
    with tournament.store() as store, Pool(None) as pool, live_count("games") as progress:
        total, jobs = sum(1 for _ in store.games(index)), ((g, index) for g in store.games(index))

        def reviewed() -> Iterator[Reviewed]:
            for done, each in enumerate(pool.map(review_game, jobs), 1):
                progress(done, total)
                yield each

        found = findings(reviewed())
    name = tournament.names[index]
    if not found:
        say(f"The coach finds no costly move in the {total:,} games of {name}.")
        return
    say(f"What cost {name} most in {total:,} games, judged by what it could know:\n")
    rows = [
        [
            f.kind,
            f"{f.points / total:.2f}",
            f"{f.times / total:.2f}",
            f"game {f.game}, move {f.example.step + 1}",
        ]
        for f in found
    ]
    say(columns([["Your bot", "Points a game", "Times a game", "Look at"], *rows], names=0))
    first = found[0].example
    where = f"{quoted(folder)} --game {found[0].game} --move {first.step + 1}"
    say(f"\nAt the first, it played {first.played!r}, and {first.advice.move!r} is better.")
    say("Moves count slots from 0, and a replay counts them from 1.")
    say(f"See it: cabo replay {where} --seat {quoted(name)} --coach")
    entry = tournament.entries[index]
    script = entry.path.name if entry.path and entry.path.is_file() else "BOT"
    params = "".join(name.partition(":")[1:]) if entry.params else ""
    say(f"Debug it: cabo bot debug {quoted(script + params)} {where}")


def alike(folder: o.Folder, unconfined: o.Unconfined = False, json: o.Json = False) -> None:
    """Find entries of a tournament or a league that play like each other, or like a built-in.

    \b
    Examples:
      cabo tournament alike results
      cabo tournament alike class
    """
    from contextlib import ExitStack

    from cabo.text import some
    from cabo_net.cli.scoreboard import live_count
    from cabo_net.cli.terminal import require_confinement
    from cabo_tournaments.league.copies import copies_of_earlier_versions, counted_copies
    from cabo_tournaments.league.folder import HIDDEN, League
    from cabo_tournaments.play.workers import Pool
    from cabo_tournaments.store.folder import Tournament
    from cabo_tournaments.study.likeness import alike, families

    same_files = {}
    with ExitStack() as stack:
        if (folder / HIDDEN).is_dir():
            same_files = copies_of_earlier_versions(league := League(folder))
            settings = league.config().settings(not unconfined)
            require_confinement(settings.limits)
            scripts = stack.enter_context(counted_copies(league, settings.limits, tell))
        else:
            tournament = Tournament(folder, confined=not unconfined)
            settings, scripts = tournament.plan.settings, [e for e in tournament.entries if e.path]
            require_confinement(settings.limits, scripts)
            tournament.check_entries()
        with Pool(None) as pool, live_count("trials") as progress:
            pairs = alike(scripts, settings, pool, progress)
    if json:
        say_json({"pairs": pairs} | ({"same_files": same_files} if same_files else {}))
        return
    for version, others in same_files.items():
        say(f"{version}, which counts, has the same files as {some(others)}.\n")
    groups = families(pairs)
    for group in groups:
        names = dict.fromkeys(name for pair in group for name in pair.bots)
        best, worst = group[0], group[-1]
        share = f"{best.agreement:.1%} of {best.positions:,}"
        if len(group) > 1:
            share = f"{worst.agreement:.1%} to {best.agreement:.1%} of the"
        say(
            f"{' and '.join(names) if len(names) == 2 else some(names, len(names))} make the same "
            f"move in {share} positions in which sensible bots differ."
        )
        for pair in group[:SHOWN_PAIRS] if len(group) > 1 else ():
            say(f"  {pair.agreement:6.1%} {' and '.join(pair.bots)}")
        say(f"  --json lists all {len(group)} pairs.\n" if group[SHOWN_PAIRS:] else "")
    for pair, *_ in groups[:SHOWN_EXAMPLES]:
        say(f"For example, {' and '.join(pair.bots)}:\n{pair.example}\n")
    caution = "This is evidence, not a verdict: bots that grew from one example can be alike too."
    say(caution if pairs or same_files else "No entry plays like another, or like a built-in.")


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
    from cabo_net.contest.standings_words import caveats
    from cabo_tournaments.rating.verify import verify
    from cabo_tournaments.store.folder import Tournament

    summary = verify(Tournament(folder), announced)
    say(f"Verified: {summary.games:,} games follow from the secret and give these standings.")
    for row in summary.standings:
        result = f"rating {row.rating}, {row.wins} of {row.games} won" if row.games else "no games"
        say(f"{row.rank or '-':>3}. {row.bot}: {result}")
    say("\n".join([*caveats(summary), f"Hash of the secret: {summary.secret_hash}"]))
    if summary.results_hash:
        say(f"Results hash: {summary.results_hash}")
