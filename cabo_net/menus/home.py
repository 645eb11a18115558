"""The menu that `cabo` alone opens."""

from cabo import CaboError, Rules
from cabo_bots.sandbox.limits import Limits
from cabo_net.host.opening import FIRST_OPPONENT, new_table, saved_table, seats_for
from cabo_net.menus.front_end import FrontEnd
from cabo_net.menus.history import browse_history, choose_save
from cabo_net.menus.house_rules import choose_rules
from cabo_net.menus.local_game import against_bots, deal, with_anybody
from cabo_net.menus.seating import join_table, sit
from cabo_net.menus.settings import edit_settings, name_for_others
from cabo_net.phrase import Words, _, error_words
from cabo_net.saves.save import Save, unfinished
from cabo_net.saves.setup import Setup
from cabo_net.viewer.host import HostViewer
from cabo_net.viewer.lesson import Lesson
from cabo_net.viewer.viewer import Viewer


async def menu(front: FrontEnd) -> None:
    while True:
        saves = {
            "resume": list(unfinished("local", "lan")),
            "take-over": [save for save in unfinished("copy") if save.kind()],
        }
        several = _("Go on with one of {count} games").format(count=len(saves["resume"]))
        labels = {
            "resume": several if saves["resume"][1:] else _("Go on with the game that you left"),
            "play": _("Play against a bot"),
            "learn": _("Learn the game"),
            "custom": _("Play with friends or more bots here"),
            "host": _("Host a table on the network"),
            "join": _("Join a table"),
            "take-over": _("Take over from a host that is gone"),
            "history": _("History and replays"),
            "settings": _("Settings"),
            "quit": _("Quit"),
        }
        choices = {action: label for action, label in labels.items() if saves.get(action, True)}
        answer = await front.choose("C A B O", choices, look="home")
        if answer in (None, "quit"):
            return
        try:
            if answer in saves:
                await _go_on(front, choices[answer], saves[answer])
            else:
                await perform(front, answer)
        except CaboError as error:
            await front.tell(choices[answer], error_words(error))


async def perform(front: FrontEnd, answer: str) -> None:
    viewer: Viewer | None = None
    if answer == "learn" and await _learn(front):
        viewer = deal([front.preferences.name], [FIRST_OPPONENT], Setup())
    elif answer == "play":
        viewer = await against_bots(front)
    elif answer == "custom":
        viewer = await with_anybody(front)
    elif answer == "host" and (rules := await choose_rules(front, Rules())):
        setup = Setup(rules=rules, seats=seats_for([await name_for_others(front)], [], Limits()))
        viewer = HostViewer(new_table(setup, None, front.hosting))
    elif answer == "join":
        await join_table(front, "person")
    elif answer == "history":
        await browse_history(front)
    elif answer == "settings":
        await edit_settings(front)
    if viewer:
        await sit(front, viewer)


async def _go_on(front: FrontEnd, title: Words, saves: list[Save]) -> None:
    if save := await choose_save(front, title, saves):
        lan = None if save.setup().kind == "local" else front.hosting
        await sit(front, HostViewer(saved_table(save, lan)))


async def _learn(front: FrontEnd) -> bool:
    """Run the lesson, and return whether the player wants a real game next."""
    preferences = front.preferences
    if await sit(front, Lesson(preferences.name, preferences.say, front.is_typed)) != "learnt":
        return False
    more = _("During a game, ? shows the rules and h gives a hint.")
    if front.is_typed:
        more = _("During a game, type rules or hint.")
    words = _("Rounds go on until somebody's total passes 100, and the lowest total wins. {more}")
    choices = {"play": _("Play against a bot")}
    return await front.pick(_("That is Cabo!"), choices, body=words.format(more=more)) == "play"
