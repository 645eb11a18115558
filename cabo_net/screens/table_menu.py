"""All that a player can do at the table besides moving."""

from cabo_net.phrase import Words, _, joined
from cabo_net.screens.dialogs import Dialog
from cabo_net.screens.replay import ReplayScreen
from cabo_net.screens.settings import edit_settings
from cabo_net.screens.sheets import invitation_dialog, rules_dialog, scoresheet
from cabo_net.screens.viewer_screen import ViewerScreen
from cabo_net.words.game import winner_words

RECENT_ROUNDS = 10


async def perform(screen: ViewerScreen, action: str | None) -> None:
    viewer, ask, say = screen.viewer, screen.app.push_screen_wait, screen.app.say
    moment, names = viewer.playback.moment, viewer.names
    if not moment or not action:
        return
    match action:
        case "menu":
            await perform(screen, await ask(Dialog(_("Menu"), choices=_menu(screen))))
        case "rules":
            await ask(rules_dialog(moment.view.rules, say))
        case "scores":
            await ask(Dialog(_("Scores"), scoresheet(moment.view, names, say)))
        case "result":
            choices = screen.labels("rematch", "wait", "review") | {"leave": _("Leave")}
            sheet = scoresheet(moment.view, names, say, RECENT_ROUNDS)
            title = joined(" ", ["★", winner_words(moment.view.winners, names), "★"])
            await perform(screen, await ask(Dialog(title, sheet, choices, classes="result")))
        case "review" if record := viewer.record():
            await ask(ReplayScreen(record, moment.view.seat, coach=moment.view.seat is not None))
        case "settings":
            await edit_settings(screen.app)
        case "invitation" | "renew-link":
            viewer.do(action)
            await ask(invitation_dialog(viewer, screen.app))
        case "chat":
            await screen.chat()
        case "leave":
            await screen.leave()
        case "take-over":
            consequence = _("This round is dealt again. The others join you with a new code.")
            if await screen.confirms(_("Host from here"), consequence):
                screen.finish(action)
        case "new-host":
            screen.finish(action)
        case _:
            viewer.do(*action.split())


def _menu(screen: ViewerScreen) -> dict[str, Words]:
    absent = screen.viewer.subjects("free-seat")
    return {
        "close": _("Back to the game"),
        "scores": _("Scores"),
        "rules": _("Rules"),
        **screen.labels("chat", "carry-on", "pause", "invitation", "renew-link"),
        **{f"free-seat {key}": label for key, label in absent.items()},
        "settings": _("Settings"),
        "leave": _("Leave"),
    }
