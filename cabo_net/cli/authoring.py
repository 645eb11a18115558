"""The commands for writing a bot."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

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
    bot: Annotated[str, Argument(help="A script, a bot's folder, a zip or a built-in.")],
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
    from cabo_bots.intake.installing import trial_copy
    from cabo_bots.player import Player
    from cabo_bots.sandbox.log import without_most_frames
    from cabo_net.cli.terminal import say, startable, tell, warn_if_unconfined
    from cabo_net.saves.own_rules import find_rules

    entry, limits = find_bot(bot), o.limits(move_seconds, load_seconds, memory_mb, unconfined)
    under = find_rules(rules) if rules else None
    if in_process and entry.path:
        verdict = checks.check_in_process(startable(bot, limits), under)
    else:
        warn_if_unconfined([entry], limits)
        with trial_copy(entry, limits, tell) as copy, Player(copy, limits, seed=0) as player:
            verdict = checks.check(entry.name, player, under=under)
        if verdict.fault:
            verdict.fault.trace = verdict.fault.trace.replace(copy.source, entry.source)
        lines = without_most_frames(str(player.log)).splitlines()[-20:]
        if lines and not (verdict.fault and lines[-1].strip() in verdict.fault.trace):
            tell("\n  ".join(["The end of its output:", *(line[:200] for line in lines)]) + "\n")
    say(verdict)
    if verdict.record:
        path = Path(f"{Path(entry.source).stem}-failure.json")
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
    from contextlib import ExitStack

    from cabo import Bot, CaboError, Game, IllegalMove
    from cabo_bots.authoring.retrace import fault_move, question_at
    from cabo_bots.child import libraries, script
    from cabo_bots.child.fault import BotFault
    from cabo_bots.player import Player
    from cabo_bots.sandbox.limits import Limits
    from cabo_bots.sandbox.manifest import read_command
    from cabo_net.cli.games import read_game
    from cabo_net.cli.terminal import say, startable

    entry, (record, _prints) = startable(bot, Limits()), read_game(source, game)
    if not (move := move or fault_move(record, entry.name)):
        raise BadParameter("nobody forfeited that game. Name the move with --move.")
    question = question_at(record, move, entry.name if entry.path else None)
    with ExitStack() as stack:
        try:
            player: Bot = stack.enter_context(program := Player(entry, Limits(), seed=0))
            if entry.path and not (entry.path.is_dir() and read_command(entry.path)):
                libraries.patch_libraries(seed=0)
                player = script.load(entry.path, entry.params)
            question.lead_up(player)
            mover = record.players[question.view.seat or 0]
            say(f"--- Move {move}{f', of {mover}' * (mover != entry.name)}\n{question.view}")
            say(f"Then: {question.played or 'it forfeited'}")
            now = player.act(question.view)
        except BotFault as fault:
            raise CaboError(f"{entry.name} {fault.what}.\n{fault.trace}".strip()) from None
    if printed := program.log.prints().get((1, len(question.earlier) + 3)):
        say(printed.rstrip())
    try:
        Game.from_view(question.view).play(question.view.seat or 0, now)
    except IllegalMove as error:
        raise CaboError(f"Now:  {now!r}, but {error}.") from None
    say(f"Now:  {now}")


def list_() -> None:
    """Describe the built-in bots.

    \b
    Example:
      cabo bot list
    """
    from cabo_bots.builtin import BUILT_INS

    for name, description in BUILT_INS.items():
        print(f"{name:8}{description}")
