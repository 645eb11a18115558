"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from cabo_net.words.catalogues import CODES, closest

if TYPE_CHECKING:
    from cabo_bots.sandbox.limits import Limits


def _language(typed: str | None) -> str | None:
    if typed is not None and not closest(typed):
        raise BadParameter(f"the languages are {', '.join(CODES[:-1])} and {CODES[-1]}.")
    return typed and closest(typed)


def seats(typed: int | None) -> int | None:
    from cabo.rules import MAX_PLAYERS, MIN_PLAYERS

    if typed is not None and not MIN_PLAYERS <= typed <= MAX_PLAYERS:
        raise BadParameter(f"a table has {MIN_PLAYERS} to {MAX_PLAYERS} seats.")
    return typed


def _code(typed: str | None) -> str | None:
    if typed is not None and not any(map(str.isalnum, typed)):
        raise BadParameter("a code needs letters or digits.")
    return typed and typed.strip()


def _public_url(typed: str | None) -> str | None:
    from cabo import CaboError
    from cabo_net.web.links import parse_link

    if typed is None or typed.strip().lower() in ("", "none"):
        return typed and ""
    try:
        return str(parse_link(typed))
    except CaboError as error:
        raise BadParameter(str(error)) from None


def seconds(typed: float | None) -> float | None:
    if typed is not None and not 0 <= typed <= 100_000:
        raise BadParameter("give seconds from 0 to 100000.")
    return typed


Lang = Annotated[
    str | None,
    Option(metavar="|".join(CODES), callback=_language, help="The language. Remembered."),
]
Name = Annotated[str | None, Option(help="Your name. Remembered.")]
Plain = Annotated[bool, Option("--plain", help="Play in lines of text, for screen readers.")]
Ascii = Annotated[bool, Option("--ascii", help="Draw the table without Unicode.")]
Assist = Annotated[bool, Option("--assist", help="Keep known cards visible, for everybody.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
Grades = Annotated[bool, Option("--grades", help="Print CSV for a spreadsheet, with everybody.")]
Bots = Annotated[
    list[str] | None, Option("--bot", metavar="BOT", help="A built-in or a script. Repeatable.")
]
RulesName = Annotated[
    str | None,
    Option(
        "--rules",
        metavar="RULES",
        help="standard (default), second-chance, first-edition, saved rules or a TOML file.",
    ),
]
RecordPath = Annotated[
    Path | None, Option("--record", metavar="FILE", help="Save the game here after every move.")
]
Resume = Annotated[
    str | None, Option(metavar="[FILE]", help="Go on with a saved game; without FILE, the last.")
]
Seed = Annotated[int | None, Option(help="Fix the deals, for practice.")]
Bind = Annotated[str | None, Option(metavar="ADDRESS", help="Listen on this address alone.")]
Port = Annotated[
    int | None, Option(min=0, max=65534, help="This and the next port. Default: 7420 or above.")
]
PublicUrl = Annotated[
    str | None,
    Option(
        metavar="URL", callback=_public_url, help="The address that others type, behind a proxy."
    ),
]
Code = Annotated[str | None, Option(callback=_code, help="The join code.")]
Where = Annotated[
    str | None,
    Argument(metavar="[ADDRESS[:PORT]|LINK]", help="As the host shows it. Default: search."),
]
Folder = Annotated[Path, Argument(metavar="DIR", show_default=False)]
WorkerCount = Annotated[
    int | None, Option("--workers", min=1, help="Games at a time. Default: all cores.")
]
MoveSeconds = Annotated[float | None, Option(help="CPU time for a bot's move. Default: 1.")]
GameSeconds = Annotated[
    float | None, Option(help="A bot's time for a whole game. Default: it grows with each move.")
]
LoadSeconds = Annotated[float | None, Option(help="CPU time for a bot to load. Default: 10.")]
MemoryMb = Annotated[int | None, Option(min=32, help="Memory for a bot. Default: 1024.")]
Unconfined = Annotated[bool, Option("--unconfined", help="Run bots without confinement.")]


def limit_flags(
    move: float | None, game: float | None, load: float | None, memory: int | None, unconfined: bool
) -> dict[str, object]:
    if any(limit is not None and not 0 < limit <= 100_000 for limit in (move, game, load)):
        raise BadParameter("a bot's time limit must be above 0 seconds.")
    flags = {"move_seconds": move, "game_seconds": game, "load_seconds": load, "memory_mb": memory}
    return {name: value for name, value in flags.items() if value} | (
        {"confined": False} if unconfined else {}
    )


def limits(
    move: float | None, game: float | None, load: float | None, memory: int | None, unconfined: bool
) -> "Limits":
    from cabo import files
    from cabo_bots.sandbox.limits import Limits

    return files.convert(limit_flags(move, game, load, memory, unconfined), Limits, "The limits")
