"""The table before the first deal."""

from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from cabo.rules import MIN_PLAYERS
from cabo_net.messages import State
from cabo_net.phrase import Words, _
from cabo_net.screens.app import Bindings
from cabo_net.screens.board import Log
from cabo_net.screens.cards import FAINT, GOLD
from cabo_net.screens.dialogs import Choices, Dialog, picker
from cabo_net.screens.sheets import rules_dialog
from cabo_net.screens.viewer_screen import ViewerScreen
from cabo_net.words.language import Language
from cabo_net.words.table import lobby_notes, seat_note


class Lobby(ViewerScreen):
    """Who is there, and for the host, the way to start."""

    BINDINGS: ClassVar[Bindings] = [("question_mark", "act('rules')"), ("escape", "act('leave')")]

    def compose(self) -> ComposeResult:
        yield Static(Text(f"CABO · {self.app.say(_('Lobby'))}"), id="header")
        yield Static(id="invitation")
        with Horizontal(id="room"):
            yield Static(id="seats")
            with Vertical():
                yield Choices({"leave": _("Leave")})
        yield Log()

    def tell(self, lines: list[Words]) -> None:
        viewer, state, say = self.viewer, self.viewer.state, self.app.say
        log = self.query_one(Log)
        log.lines = [*log.lines[-50:], *(Text(say(line)) for line in lines)]
        log.refresh()
        if not state:
            return
        if state.view:
            self.finish("started")
            return
        welcome, advice = Text(), _("The host starts the game.")
        if invitation := viewer.invitation():
            welcome.append(f"{say(invitation)}\n", f"bold {GOLD}")
            advice = _("On the other machines, run: cabo join")
        self.query_one("#invitation", Static).update(welcome + say(viewer.hold_up() or advice))
        self.query_one("#seats", Static).update(_seat_list(state, say))
        labels = self.labels("start", "carry-on", "add-bot", "remove", "assist")
        labels |= {"rules": _("Rules"), "chat": _("Chat"), "leave": _("Leave")}
        choices = self.query_one(Choices)
        choices.offer(labels, "start" if choices.option_count == 1 else None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_act(event.option.id or "")

    @work
    async def action_act(self, action: str) -> None:
        viewer, state, ask = self.viewer, self.viewer.state, self.app.push_screen_wait
        if not state or action == "leave":
            await self.leave()
        elif action == "rules":
            await ask(rules_dialog(state.rules, self.app.say))
        elif action == "chat":
            await self.chat()
        elif action == "start" and len(state.seats) < MIN_PLAYERS:
            await ask(Dialog(_("Start the game"), _("Wait for another player, or add a bot.")))
        elif subjects := viewer.subjects(action):
            if subject := await ask(picker(viewer.offers().get(action, ""), subjects, "medium")):
                viewer.do(action, subject)
        else:
            viewer.do(action)


def _seat_list(state: State, say: Language) -> Text:
    lines = []
    for number in range(state.size):
        line = Text(f"{number + 1}. ")
        if number >= len(state.seats):
            line.append(say(_("free seat")), f"italic {FAINT}")
        else:
            line.append(state.seats[number].name, "bold")
            if note := seat_note(state, number):
                line.append(f" ({say(note)})", FAINT)
        lines.append(line)
    return Text("\n").join([*lines, Text(), *(Text(say(x), FAINT) for x in lobby_notes(state))])
