"""The commands for games on a LAN."""

from functools import partial
from typing import Annotated

from typer import BadParameter, Option

from cabo_net.cli import options as o
from cabo_net.cli.games import refuse_with_resume, tell_if_displaced


def host(
    seats: Annotated[
        int | None, Option(callback=o.seats, help="Default: a full table, or 2 with --headless.")
    ] = None,
    bot: o.Bots = None,
    rules: o.RulesName = None,
    name: o.Name = None,
    bind: o.Bind = None,
    port: o.Port = None,
    code: o.Code = None,
    is_open: Annotated[bool, Option("--open", help="Let anybody join, without a code.")] = False,
    web: Annotated[bool, Option("--web", help="Let phones join from a browser.")] = False,
    web_port: Annotated[
        int | None, Option(min=0, max=65535, help="For phones. Default: 7520 or above.")
    ] = None,
    public_url: o.PublicUrl = None,
    watch: Annotated[bool, Option("--watch", help="Take no seat, and show the table.")] = False,
    headless: Annotated[
        bool, Option("--headless", help="Take no seat, and start when the seats are full.")
    ] = False,
    stay: Annotated[
        bool, Option("--stay", help="With --headless: stay up, and let a guest run the lobby.")
    ] = False,
    pace: Annotated[
        float | None, Option(callback=o.seconds, help="Seconds before each move of a bot.")
    ] = None,
    clock: Annotated[
        float | None, Option(callback=o.seconds, help="Seconds for a turn. Default: no limit.")
    ] = None,
    grace: Annotated[
        float | None,
        Option(callback=o.seconds, help="Seconds until a bot plays for the absent. Default: 30."),
    ] = None,
    assist: o.Assist = False,
    record: o.RecordPath = None,
    resume: o.Resume = None,
    take_over: Annotated[
        bool, Option("--take-over", help="Host the game that you were in, if its host is gone.")
    ] = False,
    lang: o.Lang = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Open a table that others on the LAN can join.

    \b
    Examples:
      cabo host
      cabo host --web
      cabo host --headless --seats 3 --bot hard --record game.json
      cabo host --headless --web --stay --public-url https://games.example.org/cabo
      cabo host --resume
    """
    from cabo.rules import MAX_PLAYERS, MIN_PLAYERS
    from cabo_net.cli import terminal
    from cabo_net.host import opening
    from cabo_net.saves.own_rules import find_rules
    from cabo_net.saves.save import save_to_resume
    from cabo_net.saves.setup import Seat, Setup

    if code and is_open:
        raise BadParameter("choose either --code or --open.")
    if stay and not headless:
        raise BadParameter("--stay is for a table that nobody sits at. Add --headless.")
    if watch and headless:
        raise BadParameter("choose either --watch or --headless.")
    preferences = terminal.load_preferences(None if headless else name, lang)
    limits = o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
    choice = opening.HostChoice(
        *(bind, port, "" if is_open else code, pace, clock, grace, headless),
        *(web, web_port, terminal.phone_server, public_url),
    )
    if resume is not None or take_over:
        if not (resume and record and record.absolute() == record.cwd() / resume):
            refuse_with_resume(
                seats=seats, bot=bot, rules=rules, record=record, watch=watch or None
            )
        if not (save := save_to_resume(resume or "", "copy" if take_over else "lan")):
            return
        with terminal.errors_translated_for(preferences):
            table = opening.saved_table(save, choice, limits, stay)
    else:
        people = [] if headless or watch else [preferences.name]
        bots = [terminal.startable(each, limits) for each in bot or ()]
        usual = MIN_PLAYERS if headless and not stay else MAX_PLAYERS
        size = seats or min(max(len(people) + len(bots), usual), MAX_PLAYERS)
        if len(people) + len(bots) > size:
            raise BadParameter(f"that is more players than the {size} seats. Name fewer bots.")
        terminal.warn_if_unconfined(bots, limits)
        setup = Setup(rules=find_rules(rules), size=size, assist=assist)
        setup.seats = opening.seats_for(people, bots, limits)
        setup.onlooker = Seat(preferences.name, local=True) if watch else None
        setup.starts_when_full = headless or not terminal.has_keyboard()
        with terminal.errors_translated_for(preferences):
            table = (opening.staying_table if stay else opening.new_table)(
                setup, record, choice, limits
            )
    tell_if_displaced(table)
    if table.table.setup.hosts:
        from cabo_net.viewer.host import HostViewer

        terminal.attend(HostViewer(table, terminal.has_keyboard()), preferences, plain, ascii_only)
    else:
        from cabo_net.plain.unattended import run_host

        run_host(table, preferences.say)


def join(
    address: o.Where = None,
    code: o.Code = None,
    name: o.Name = None,
    bot: Annotated[
        str | None, Option("--bot", metavar="BOT", help="Seat a built-in or a script instead.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Look on as a spectator.")] = False,
    lang: o.Lang = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    move_seconds: o.MoveSeconds = None,
    game_seconds: o.GameSeconds = None,
    load_seconds: o.LoadSeconds = None,
    memory_mb: o.MemoryMb = None,
    unconfined: o.Unconfined = False,
) -> None:
    """Join a table, on the LAN or by its link. After a break, the same command gets your seat back.

    \b
    Examples:
      cabo join
      cabo join https://games.example.org/cabo/Jx4mK0qLw9aZb7TtR2cVdg
      cabo join 192.168.1.20 --code K7Q-M2X --name Bao
      cabo join 192.168.1.20 --code K7Q-M2X --bot mine.py
    """
    from cabo_net.cli import terminal
    from cabo_net.messages import Role
    from cabo_net.plain.finding import reach

    if bot and watch:
        raise BadParameter("choose either --bot or --watch.")
    preferences = terminal.load_preferences(None if bot else name, lang)
    role: Role = "watcher" if watch else "person"
    with terminal.errors_translated_for(preferences):
        if bot:
            from cabo_net.plain.unattended import run_bot

            limits = o.limits(move_seconds, game_seconds, load_seconds, memory_mb, unconfined)
            terminal.warn_if_unconfined([entry := terminal.startable(bot, limits)], limits)
            run_bot(entry, name, address, code, limits, preferences.say)
        elif terminal.has_keyboard():
            from cabo_net.lan.addresses import parse_destination
            from cabo_net.menus.seating import join_table

            at = parse_destination(address) if address else None
            flow = partial(join_table, role=role, code=code, address=at)
            terminal.follow(flow, preferences, plain, ascii_only)
        else:
            from cabo_net.viewer.guest import GuestViewer

            enter = partial(GuestViewer, name=preferences.name, role=role)
            viewer = reach("table", address, code, enter, preferences.say)
            terminal.attend(viewer, preferences, plain, ascii_only)
