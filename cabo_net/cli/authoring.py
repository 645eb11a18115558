"""The commands for writing a bot."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from cabo_net.cli import options as o
from cabo_net.output import say, say_json, tell


def new(file: Annotated[Path, Argument(help="The script to write.")]) -> None:
    """Write a short working bot to start from.

    \b
    Example:
      cabo bot new mine.py
    """
    from importlib.resources import files

    from cabo import CaboError
    from cabo.text import quoted

    file = file if file.suffix or not file.name else file.with_suffix(".py")
    if file.exists():
        raise CaboError(f"{file} exists already. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(files("cabo_bots.authoring").joinpath("starter.py").read_bytes())
    path = quoted(file)
    say(f"Wrote {file}. Next:\n  cabo bot check {path}\n  cabo match {path} easy")


def check(
    bot: Annotated[str, Argument(help="A script, a bot's folder, an archive or a built-in.")],
    in_process: Annotated[
        bool,
        Option("--in-process", help="Run it unconfined in this process, so breakpoint() works."),
    ] = False,
    seats: Annotated[
        int | None, Option(callback=o.seats, help="Only this size of table. Default: 2 to 6.")
    ] = None,
    games: Annotated[
        int | None, Option(min=1, max=100_000, help="Default: one for each awkward position.")
    ] = None,
    rules: o.RulesName = None,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
    json: o.Json = False,
) -> None:
    """Play a bot through the awkward positions, and time it.

    The status is 0 if it passes, 1 if it fails, and 2 if there is no verdict.

    \b
    Examples:
      cabo bot check mine.py
      cabo bot check mine.py --in-process
      cabo bot check mine.py --rules first-edition --seats 2 --games 20 --json
    """
    import sys
    from contextlib import redirect_stdout

    from cabo.errors import CaboError, UsageError
    from cabo.text import quoted
    from cabo_bots.authoring.check import Verdict, check_confined, check_in_process
    from cabo_bots.child.fault import BotFault
    from cabo_bots.entry import NotABot, find_bot, without_ending
    from cabo_net.cli.terminal import startable, warn_if_unconfined
    from cabo_net.saves.own_rules import find_rules

    sizes = [seats] if seats else None
    try:
        entry, under = find_bot(bot), find_rules(rules) if rules else None
        limits = o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
        if in_process and entry.path:
            with redirect_stdout(sys.stderr if json else sys.stdout):
                verdict = check_in_process(startable(bot, limits), under, sizes, games)
        else:
            warn_if_unconfined([entry], limits)
            verdict = check_confined(entry, limits, under, tell, sizes, games)
    except NotABot:
        why = "cannot play. It is no .py script, no folder and no archive"
        verdict = Verdict(Path(bot).name, fault=BotFault("load", why))
    except (CaboError, OSError) as error:
        raise UsageError(f"{error}\nThe bot was not checked, so there is no verdict.") from None
    if json:
        say_json(verdict.as_json())
    else:
        say(verdict)
        if verdict.record:
            path = Path(f"{without_ending(Path(entry.source).name)}-failure.json")
            verdict.record.write(path)
            say(f"\nSee the game: cabo replay {quoted(path)}")
    if verdict.fault:
        raise Exit(1)


def debug(
    bot: Annotated[str, Argument(help="A script, a bot's folder or a built-in.")],
    source: Annotated[Path, Argument(metavar="DIR_OR_RECORD")],
    move: Annotated[
        int | None, Option(min=1, help="Its number, as a replay shows it. Default: the forfeit's.")
    ] = None,
    game: Annotated[int | None, Option(min=1, help="The number of a tournament's game.")] = None,
) -> None:
    """Ask a bot for one move of a past game again. breakpoint() stops at that move.

    \b
    Example:
      cabo bot debug mine.py results --game 17 --move 40
    """
    from cabo_bots.authoring.retrace import debug_move, fault_move
    from cabo_bots.sandbox.limits import Limits
    from cabo_net.cli.games import read_game
    from cabo_net.cli.terminal import startable

    entry, (record, _prints) = startable(bot, Limits()), read_game(source, game)
    if not (move := move or fault_move(record, entry.name)):
        raise BadParameter("nobody forfeited that game. Name the move with --move.")
    debug_move(entry, record, move, say)


def list_() -> None:
    """Describe the built-in bots.

    \b
    Example:
      cabo bot list
    """
    from cabo_bots.builtin import BUILT_INS

    for name, description in BUILT_INS.items():
        print(f"{name:8}{description}")
