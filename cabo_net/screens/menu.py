"""The menu that `cabo` alone opens."""

import asyncio
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from rich.align import Align
from rich.text import Text

from cabo import CaboError, Record, Rules
from cabo.rules import MAX_PLAYERS
from cabo.text import MAX_NAME
from cabo_bots.entry import find_bot
from cabo_bots.sandbox.limits import Limits
from cabo_net.host.opening import (
    FIRST_OPPONENT,
    local_table,
    new_table,
    saved_table,
    seats_for,
)
from cabo_net.phrase import Words, _, error_words, labelled
from cabo_net.saves import save
from cabo_net.saves.setup import Setup
from cabo_net.screens.app import CaboApp
from cabo_net.screens.cards import CardLook, Size, draw_card
from cabo_net.screens.dialogs import Dialog, Question, picker
from cabo_net.screens.flows import join_table, learn, sit
from cabo_net.screens.house_rules import choose_rules
from cabo_net.screens.replay import ReplayScreen
from cabo_net.screens.settings import edit_settings, name_for_others
from cabo_net.viewer.hosting import HostViewer
from cabo_net.viewer.replay import player_names
from cabo_net.viewer.scene import Face
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.language import Language
from cabo_net.words.rules import rules_name
from cabo_net.words.table import assist_words, bot_choices

LISTED_RECORDS = 30


async def menu(app: CaboApp) -> None:
    while True:
        left = save.latest("local", "lan")
        copy = next((each for each in save.unfinished("copy") if each.kind()), None)
        choices = {"resume": _("Go on with the game that you left")} if left else {}
        choices |= {
            "play": _("Play against a bot"),
            "learn": _("Learn the game"),
            "custom": _("Play with friends or more bots here"),
            "host": _("Host a table on the network"),
            "join": _("Join a table"),
            **({"take-over": _("Take over from a host that is gone")} if copy else {}),
            "replay": _("Replay a game"),
            "settings": _("Settings"),
            "quit": _("Quit"),
        }
        answer = await app.push_screen_wait(
            Dialog("C A B O", _emblem(app.say), choices, classes="home opaque")
        )
        if answer in (None, "quit"):
            return
        try:
            await perform(app, answer, copy if answer == "take-over" else left)
        except CaboError as error:
            await app.push_screen_wait(Dialog(choices[answer], error_words(error)))


async def perform(app: CaboApp, answer: str, left: save.Save | None = None) -> None:
    name = app.preferences.name
    viewer: Viewer | None = None
    if answer == "play" or (answer == "learn" and await learn(app)):
        viewer = _deal([name], [FIRST_OPPONENT], Setup())
    elif answer == "custom":
        viewer = await _set_up(app)
    elif answer in ("resume", "take-over") and left:
        lan = None if left.setup().kind == "local" else app.hosting
        viewer = HostViewer(saved_table(left, lan))
    elif answer == "host" and (rules := await choose_rules(app, Rules())):
        setup = Setup(rules=rules, seats=seats_for([await name_for_others(app)], [], Limits()))
        viewer = HostViewer(new_table(setup, None, app.hosting))
    elif answer == "join":
        await join_table(app, "person")
    elif answer == "replay":
        await _replay(app)
    elif answer == "settings":
        await edit_settings(app)
    if viewer:
        await sit(app, viewer)


def _deal(people: list[str], bots: list[str], setup: Setup) -> Viewer:
    seats = seats_for(people, [find_bot(bot) for bot in bots], Limits())
    return HostViewer(local_table(setup, seats))


async def _set_up(app: CaboApp) -> Viewer | None:
    people, bots, setup = [app.preferences.name], list[str](), Setup()
    ask = app.push_screen_wait
    answer: str | None = "bot"
    while True:
        seated = [*people, *bots]
        choices = {"start": _("Start the game")} if len(seated) > 1 else {}
        if len(seated) < MAX_PLAYERS:
            choices |= {"bot": _("Add a bot"), "person": _("Add a person at this keyboard")}
        if len(seated) > 1:
            choices["remove"] = _("Remove a player or a bot")
        choices["rules"] = labelled(_("Rules"), rules_name(setup.rules.name))
        choices["assist"] = assist_words(setup.assist)
        answer = await ask(picker(_("At the table:"), choices, answer, ", ".join(seated)))
        match answer:
            case "start":
                return _deal(people, bots, setup)
            case "bot":
                bots += filter(None, [await ask(picker(_("Add a bot"), bot_choices(), "easy"))])
            case "person":
                people += filter(None, [await ask(Question(_("Name"), limit=MAX_NAME))])
            case "remove":
                others = {str(number): name for number, name in enumerate(seated) if number}
                if number := int(await ask(picker(choices[answer], others)) or 0):
                    people.pop(number) if number < len(people) else bots.pop(number - len(people))
            case "rules":
                setup.rules = await choose_rules(app, setup.rules) or setup.rules
            case "assist":
                setup.assist = not setup.assist
            case _:
                return None


async def _replay(app: CaboApp) -> None:
    games = await asyncio.to_thread(_recent_games)
    choices: dict[str, Words] = {**games, "file": _("Open a file")}
    answer = await app.push_screen_wait(picker(_("Replay a game"), choices))
    if answer == "file":
        answer = await app.push_screen_wait(Question(_("Open a file"), limit=1000))
    if answer:
        await app.push_screen_wait(ReplayScreen(Record.read(Path(answer).expanduser())))


def _recent_games() -> dict[str, str]:
    """Without a round that is still being played: its deck is a secret."""
    games = {}
    for path in islice(save.records(), LISTED_RECORDS):
        with suppress(CaboError):
            if not save.Save(path).can_resume and (record := Record.read(path)).rounds:
                day = datetime.fromtimestamp(path.stat().st_mtime)
                games[str(path)] = f"{day:%Y-%m-%d %H:%M}  {', '.join(player_names(record))}"
    return games


def _emblem(say: Language) -> Align:
    faces = (Face(0, True), Face(None), Face(7, True), Face(None), Face(13, True))
    cards = [draw_card(CardLook(face), Size(7, 5), say) for face in faces]
    return Align.center(Text("\n").join(Text().join(pieces) for pieces in zip(*cards)))
