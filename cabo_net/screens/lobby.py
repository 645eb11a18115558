"""The table before the first deal."""

from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from cabo.rules import MIN_PLAYERS
from cabo_net.messages import State
from cabo_net.phrase import Trouble, Words, _, joined, labelled
from cabo_net.screens.app import Bindings
from cabo_net.screens.board import Log
from cabo_net.screens.cards import FAINT, GOLD
from cabo_net.screens.dialogs import Choices, Dialog, picker
from cabo_net.screens.house_rules import choose_rules
from cabo_net.screens.sheets import qr_code, rules_dialog
from cabo_net.screens.viewer_screen import ViewerScreen
from cabo_net.words.language import Language
from cabo_net.words.link import UNENCRYPTED
from cabo_net.words.rules import differences, rules_name
from cabo_net.words.table import lobby_notes, seat_note, spectator_words


class Lobby(ViewerScreen):
    """Who is there, and for the host, the way to start."""

    BINDINGS: ClassVar[Bindings] = [("question_mark", "act('rules')"), ("escape", "act('leave')")]
    _link = ""

    def compose(self) -> ComposeResult:
        yield Static(Text(f"CABO · {self.app.say(_('Lobby'))}"), id="header")
        yield Static(id="link")
        with Horizontal(id="hall"):
            with Vertical():
                yield Static(id="invitation")
                with Horizontal(id="room"):
                    yield Static(id="seats")
                    yield Choices({"leave": _("Leave")})
                yield Static(id="differences")
                yield Log()
            yield Static(id="code")
        yield Static(Text(self.app.say(UNENCRYPTED)), id="unencrypted")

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
        self._show_link(link := viewer.link())
        welcome.append(say(viewer.hold_up() or ("" if link else advice)))
        welcome.rstrip()
        self.query_one("#invitation", Static).update(welcome)
        self.query_one("#seats", Static).update(_seat_list(state, say, is_brief=bool(link)))
        self.query_one("#differences", Static).update(Text(say(differences(state.rules)), GOLD))
        labels = self.labels(
            "start", "carry-on", "add-bot", "remove", "phones", "renew-link", "own-seat", "assist"
        )
        labels |= self.labels("change-rules")
        labels |= {"rules": _("Rules"), "chat": _("Chat"), "leave": _("Leave")}
        choices = self.query_one(Choices)
        choices.offer(labels, "start" if choices.option_count == 1 else None)

    def _show_link(self, link: str) -> None:
        if link != self._link:
            self._link = link
            self.set_class(bool(link), "phones")
            self.query_one("#link", Static).update(Text(self.app.say(labelled(_("Phones"), link))))
            self.query_one("#code", Static).update(
                qr_code(link) if link and not self.app.is_ascii else ""
            )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_act(event.option.id or "")

    @work
    async def action_act(self, action: str) -> None:
        viewer, state, ask = self.viewer, self.viewer.state, self.app.push_screen_wait
        if not state or action == "leave":
            await self.leave()
        elif action == "rules":
            await ask(rules_dialog(state.rules, self.app.say))
        elif action == "change-rules":
            viewer.set_rules(await choose_rules(self.app, state.rules) or state.rules)
        elif action == "chat":
            await self.chat()
        elif action == "start" and len(state.seats) < MIN_PLAYERS:
            await ask(Dialog(_("Start the game"), _("Wait for another player, or add a bot.")))
        elif subjects := viewer.subjects(action):
            if subject := await ask(picker(viewer.offers().get(action, ""), subjects, "medium")):
                viewer.do(action, subject)
        else:
            try:
                viewer.do(action)
            except Trouble as trouble:
                await ask(Dialog(_("Phones"), trouble.phrase))
            self.post_message(self.Stirred())


def _seat_list(state: State, say: Language, is_brief: bool) -> Text:
    lines = []
    for number in range(min(state.size, len(state.seats) + 1) if is_brief else state.size):
        line = Text(f"{number + 1}. ")
        if number >= len(state.seats):
            line.append(say(_("free seat")), f"italic {FAINT}")
        else:
            line.append(state.seats[number].name, "bold")
            if note := seat_note(state, number):
                line.append(f" ({say(note)})", FAINT)
        lines.append(line)
    notes = (
        [joined(" · ", [rules_name(state.rules.name), spectator_words(state)])]
        if is_brief
        else ["", *lobby_notes(state)]
    )
    return Text("\n", no_wrap=True).join([*lines, *(Text(say(note), FAINT) for note in notes)])
