"""The commands for writing a bot."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cabo_net.cli import options as o


def new(file: Annotated[Path, Argument(help="The script to write.")]) -> None:
    """Write a short working bot to start from.

    \b
    Example:
      cabo bot new mine.py
    """
    from importlib.resources import files

    from cabo import CaboError
    from cabo.text import quoted
    from cabo_net.cli.terminal import say

    file = file if file.suffix or not file.name else file.with_suffix(".py")
    if file.exists():
        raise CaboError(f"{file} exists already. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(files("cabo_bots.authoring").joinpath("starter.py").read_bytes())
    path = quoted(file)
    say(f"Wrote {file}. Next:\n  cabo bot check {path}\n  cabo match {path} easy")


def check(
    bot: Annotated[str, Argument(help="A script, a bot's folder or a built-in.")],
    in_process: Annotated[
        bool,
        Option("--in-process", help="Run it unconfined in this process, so breakpoint() works."),
    ] = False,
    rules: o.RulesName = None,
    move_seconds: o.MoveSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Play a bot through the awkward positions, and time it.

    \b
    Examples:
      cabo bot check mine.py
      cabo bot check mine.py --in-process
      cabo bot check mine.py --rules first-edition
    """
    from cabo.text import quoted
    from cabo_bots.authoring import check as checks
    from cabo_bots.entry import find_bot
    from cabo_bots.player import Player
    from cabo_net.cli.terminal import say, tell, warn_if_unconfined
    from cabo_net.saves.own_rules import find_rules

    entry, limits = find_bot(bot), o.limits(move_seconds, load_seconds, memory_mb, unconfined)
    under = find_rules(rules) if rules else None
    if in_process and entry.path:
        verdict = checks.check_in_process(entry.name, entry.path, under)
    else:
        warn_if_unconfined([entry], limits)
        with Player(entry, limits, seed=0) as player:
            verdict = checks.check(entry.name, player, under=under)
        if lines := str(player.log).splitlines()[-20:]:
            tell("\n  ".join(["The end of its output:", *(line[:200] for line in lines)]) + "\n")
    say(verdict)
    if verdict.record:
        path = Path(f"{Path(entry.source).stem}-failure.json")
        verdict.record.write(path)
        say(f"\nSee the game: cabo replay {quoted(path)}")
    if verdict.fault:
        raise Exit(1)


def list_() -> None:
    """Describe the built-in bots.

    \b
    Example:
      cabo bot list
    """
    from cabo_bots.builtin import BUILT_INS

    for name, description in BUILT_INS.items():
        print(f"{name:8}{description}")
