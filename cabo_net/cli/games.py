"""The commands for games on this machine."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Context, Option

from cabo_net.cli import options as o
from cabo_net.output import say, say_json, tell

if TYPE_CHECKING:
    from cabo import Record
    from cabo_net.host.host import Host
    from cabo_net.viewer.replay import Prints

LISTED_GAMES = 20


def menu(context: Context, lang: str | None, plain: bool, ascii_only: bool) -> None:
    from cabo_net.cli import terminal

    if plain or terminal.has_screen():
        from cabo_net.menus.home import menu

        terminal.follow(menu, terminal.load_preferences(None, lang), plain, ascii_only)
    else:
        print(context.get_help())


def play(
    bot: o.Bots = None,
    rules: o.RulesName = None,
    name: Annotated[
        list[str] | None,
        Option(
            "--name", metavar="NAME", help="Your name. Repeat it for people who share the keyboard."
        ),
    ] = None,
    seed: o.Seed = None,
    record: o.RecordPath = None,
    resume: o.Resume = None,
    assist: o.Assist = False,
    pace: Annotated[
        float | None, Option(callback=o.seconds, help="Seconds to show each move. Remembered.")
    ] = None,
    lang: o.Lang = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Play against bots, or with friends at one keyboard.

    \b
    Examples:
      cabo play
      cabo play --bot medium --bot hard --rules second-chance
      cabo play --name Ana --name Bao
    """
    from cabo.deck import shuffling_key
    from cabo.rules import MAX_PLAYERS
    from cabo_net.cli import terminal
    from cabo_net.host import opening
    from cabo_net.saves.own_rules import find_rules
    from cabo_net.saves.save import save_to_resume
    from cabo_net.saves.setup import Setup
    from cabo_net.viewer.host import HostViewer

    preferences = terminal.load_preferences(name[0] if name else None, lang, pace)
    limits = o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
    if resume is not None:
        refuse_with_resume(bot=bot, rules=rules, seed=seed, record=record, assist=assist or None)
        if not (save := save_to_resume(resume, "local")):
            return
        host = opening.saved_table(save, None, limits)
    else:
        people = name or [preferences.name]
        opponents = bot or ([opening.FIRST_OPPONENT] if len(people) == 1 else [])
        bots = [terminal.startable(each, limits) for each in opponents]
        if len(people) + len(bots) > MAX_PLAYERS:
            raise BadParameter(f"a table has at most {MAX_PLAYERS} seats. Name fewer players.")
        terminal.warn_if_unconfined(bots, limits)
        setup = Setup(rules=find_rules(rules), deck_key=shuffling_key(seed), assist=assist)
        host = opening.local_table(setup, opening.seats_for(people, bots, limits), record, limits)
    tell_if_displaced(host)
    terminal.attend(HostViewer(host), preferences, plain, ascii_only)


def learn(lang: o.Lang = None, plain: o.Plain = False, ascii_only: o.Ascii = False) -> None:
    """Learn the game in one guided round.

    \b
    Example:
      cabo learn --lang fr
    """
    from cabo_net.cli import terminal
    from cabo_net.menus.home import perform
    from cabo_net.viewer.lesson import Lesson

    preferences = terminal.load_preferences(None, lang)
    if terminal.has_keyboard():
        terminal.follow(lambda front: perform(front, "learn"), preferences, plain, ascii_only)
    else:
        terminal.attend(Lesson(preferences.name, preferences.say, True), preferences, True, False)


def history(json: o.Json = False, lang: o.Lang = None) -> None:
    """Show your past games, and each person's record.

    \b
    Example:
      cabo history
    """
    from cabo_net.cli import terminal
    from cabo_net.cli.columns import columns
    from cabo_net.saves.history import history
    from cabo_net.words import history as words

    past, words_of = history(), terminal.load_preferences(None, lang).say
    if json:
        say_json(past)
        return
    people, games = words.people_of(past.players), past.games[:LISTED_GAMES]
    sheets = [words.records_sheet(people), *map(words.opponents_sheet, people)] if games else []
    for sheet in sheets:
        say(columns([map(words_of, row) for row in (sheet.head, *sheet.rows)], names=0) + "\n")
    for game in games:
        say(words_of(words.game_line(game)))
    say(words_of(words.way_to_replay(len(games), len(past.games)) if games else words.NO_GAMES))


def replay(
    file: Annotated[Path, Argument(help="A record, or a tournament's folder with --game.")],
    game: Annotated[int | None, Option(min=1, help="The number of a tournament's game.")] = None,
    seat: Annotated[
        str | None, Option(help="See it as this player, by name or by seat from 0.")
    ] = None,
    move: Annotated[int, Option(min=0, help="Open at this move.", show_default=False)] = 0,
    coach: Annotated[bool, Option("--coach", help="Point out the costliest moves.")] = False,
    json: o.Json = False,
    lang: o.Lang = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
) -> None:
    """Step through a recorded game.

    \b
    Examples:
      cabo replay game.json
      cabo replay game.json --seat Ana --coach
      cabo replay results --game 17 --move 40
    """
    from cabo import CaboError
    from cabo.record import winners_despite
    from cabo_net.cli import terminal

    record, prints = read_game(file, game)
    try:
        played = record.replay(seed=0)
    except CaboError as error:
        raise CaboError(f"{file} cannot be replayed. {error}") from None
    if json:
        result = {key: getattr(played, key) for key in ("over", "scores", "totals", "winners")}
        if record.forfeit and record.forfeit.step is not None:
            result["winners"] = winners_despite(played, record.forfeits)
        say_json(result)
        return
    from cabo_net.viewer.replay import ReplayOptions, player_names, transcript
    from cabo_tournaments.store.folder import index_of

    preferences, names = terminal.load_preferences(None, lang), player_names(record)
    numbers = [str(number) for number in range(len(names))]
    eyes = None if seat is None else index_of(seat, numbers if seat in numbers else names)
    if move > (moves := sum(len(each.moves) for each in record.rounds) + bool(record.forfeit)):
        raise CaboError(f"That game has moves 1 to {moves}, not {move}.")
    study = ReplayOptions(record, eyes, coach, move, prints)
    if plain or not terminal.has_screen():
        say("\n".join(map(preferences.say, transcript(study))))
    else:
        terminal.follow(lambda front: front.replay(study), preferences, plain, ascii_only)


def read_game(file: Path, game: int | None) -> "tuple[Record, Prints]":
    """Read a game, with what its bots printed if it is a tournament's."""
    from cabo import Record

    if not file.is_dir():
        if game is not None and file.exists():
            raise BadParameter(f"{file} is one game, so leave out --game.")
        return Record.read(file), {}
    if game is None:
        raise BadParameter(f"{file} is a folder. Name a tournament's game with --game NUMBER.")
    from cabo_tournaments.store.folder import Tournament

    return Tournament(file).game(game)


def refuse_with_resume(**flags: object) -> None:
    for flag, value in flags.items():
        if value is not None:
            raise BadParameter(f"a saved game keeps its own settings, so leave out --{flag}.")


def tell_if_displaced(host: "Host") -> None:

    if host.save.displaced:
        tell(f"What was in {host.save.path} is now in {host.save.displaced}.")
