"""The tree of commands."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from cabo_net import __version__
from cabo_net.cli import authoring, entries, games, lan, league, results, running
from cabo_net.cli.options import Ascii, Lang, Plain


def _group(summary: str, *commands: Callable[..., None], **extra: Any) -> typer.Typer:
    group = typer.Typer(
        help=summary,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **extra,
    )
    for command in commands:
        group.command(command.__name__.rstrip("_"))(command)
    return group


app = _group(
    "Play the card game Cabo, or rank bots that play it. Without a command, opens the menu.\n\n"
    "\b\nExamples:\n  cabo learn\n  cabo play\n  cabo host\n  cabo bot new mine.py",
    *(games.play, games.learn, lan.host, lan.join, games.replay, games.history),
    *(running.match, entries.submit),
)
app.add_typer(
    _group(
        "Write and check bots.\n\n\b\nExample:\n  cabo bot new mine.py",
        *(authoring.new, authoring.check, authoring.debug, authoring.list_),
        no_args_is_help=True,
    ),
    name="bot",
)
app.add_typer(
    _group(
        "Rank bots, and collect entries.\n\n\b\nExample:\n  cabo tournament run bots --out results",
        *(running.run, running.resume, results.standings, results.report, results.games),
        *(results.log, results.review, results.alike, results.verify),
        *(entries.serve, entries.entries, entries.deadline, entries.remove, entries.free),
        no_args_is_help=True,
    ),
    name="tournament",
)
app.add_typer(
    _group(
        "Run a contest that stays up.\n\n\b\nExample:\n  cabo league serve club",
        *(league.serve, league.standings, league.final, league.tokens, league.add, league.bar),
        *(league.renew, entries.entries, entries.deadline, entries.remove, entries.free),
        no_args_is_help=True,
    ),
    name="league",
)


@app.callback(invoke_without_command=True)
def _menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    lang: Lang = None,
    plain: Plain = False,
    ascii_only: Ascii = False,
) -> None:
    if version:
        print(f"cabo {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        games.menu(context, lang, plain, ascii_only)
    elif lang or plain or ascii_only:
        context.fail(f"Put --lang, --plain and --ascii after `{context.invoked_subcommand}`.")
