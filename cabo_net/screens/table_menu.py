"""All that a player can do at the table besides moving."""

from typing import TYPE_CHECKING

from cabo_net.follow.words import winner_words
from cabo_net.i18n import _
from cabo_net.messages import Command
from cabo_net.screens.dialogs import Dialog
from cabo_net.screens.replay import ReplayScreen
from cabo_net.screens.settings import edit_settings
from cabo_net.screens.sheets import rules_dialog, scoresheet

if TYPE_CHECKING:
    from cabo_net.screens.table import TableScreen

RECENT_ROUNDS = 10


async def perform(screen: "TableScreen", action: str | None) -> None:
    sitting, ask = screen.sitting, screen.app.push_screen_wait
    beat, names = sitting.follower.beat, sitting.names
    if not beat:
        return
    match action:
        case "menu":
            await perform(screen, await ask(Dialog(_("Menu"), choices=_menu(screen))))
        case "rules":
            await ask(rules_dialog(beat.view.rules))
        case "scores":
            await ask(Dialog(_("Scores"), scoresheet(beat.view, names)))
        case "result":
            choices = {"rematch": _("Rematch")} if sitting.host else {}
            if not sitting.host and not sitting.ended:
                choices["wait"] = _("Wait for a rematch")
            choices |= {"review": _("Replay with the coach"), "leave": _("Leave")}
            sheet = scoresheet(beat.view, names, RECENT_ROUNDS)
            title = f"★ {winner_words(beat.view.winners, names)} ★"
            await perform(screen, await ask(Dialog(title, sheet, choices, classes="result")))
        case "review" if record := sitting.record():
            await ask(ReplayScreen(record, beat.view.seat, coach=beat.view.seat is not None))
        case "settings":
            await edit_settings(screen.app)
        case "invitation":
            await ask(Dialog(_("Address and code"), sitting.invitation()))
        case "chat":
            await screen.chat()
        case "leave":
            await screen.leave()
        case "rematch":
            sitting.send(Command("start"))
        case "pause" | "carry-on":
            sitting.send(Command(action))
        case "take-over":
            consequence = _("This round is dealt again. The others join you with a new code.")
            if await screen.confirms(_("Host from here"), consequence):
                screen.finish(action)
        case "new-host":
            screen.finish(action)
        case str() if action.startswith("free "):
            sitting.send(Command("free-seat", bytes.fromhex(action.removeprefix("free "))))


def _menu(screen: "TableScreen") -> dict[str, str]:
    sitting, state = screen.sitting, screen.sitting.state
    choices = {"close": _("Back to the game"), "scores": _("Scores"), "rules": _("Rules")}
    if sitting.is_on_lan:
        choices["chat"] = _("Chat")
    if state and sitting.host and sitting.is_on_lan:
        choices |= {"carry-on": _("Carry on")} if state.paused else {"pause": _("Pause")}
        choices["invitation"] = _("Address and code")
        for seat in state.seats:
            if seat.presence in ("dropped", "left"):
                words = _("Give the seat of {name} to a newcomer")
                choices[f"free {seat.key.hex()}"] = words.format(name=seat.name)
    return choices | {"settings": _("Settings"), "leave": _("Leave")}
