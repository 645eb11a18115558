"""The table before the first deal."""

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from cabo_net.follow.rule_words import rules_name
from cabo_net.i18n import _
from cabo_net.messages import Command, State
from cabo_net.screens.board import Log
from cabo_net.screens.cards import FAINT, GOLD
from cabo_net.screens.dialogs import Choices, Dialog, picker
from cabo_net.screens.seated import Seated
from cabo_net.screens.settings import assist_words, bot_choices
from cabo_net.screens.sheets import rules_dialog


class Lobby(Seated):
    def compose(self) -> ComposeResult:
        yield Static(Text(f"CABO · {_('Lobby')}"), id="header")
        yield Static(id="invitation")
        with Horizontal(id="room"):
            yield Static(id="seats")
            with Vertical():
                yield Choices({"leave": _("Leave")})
        yield Log()

    def tell(self, lines: list[str]) -> None:
        sitting, state = self.sitting, self.sitting.state
        log = self.query_one(Log)
        log.lines = [*log.lines[-50:], *map(Text, lines)]
        log.refresh()
        if not state:
            return
        if state.view:
            self.finish("started")
            return
        advice = (
            _("On the other machines, run: cabo join")
            if sitting.host
            else _("The host starts the game.")
        )
        welcome = Text.assemble((sitting.invitation(), f"bold {GOLD}"), "\n" * bool(sitting.host))
        self.query_one("#invitation", Static).update(welcome + (sitting.hold_up() or advice))
        self.query_one("#seats", Static).update(_seat_list(state))
        choices = self.query_one(Choices)
        choices.offer(self._choices(state), "start" if choices.option_count == 1 else None)

    def _choices(self, state: State) -> dict[str, str]:
        choices = {}
        if self.sitting.host:
            choices["start"] = _("Start the game")
            if state.paused:
                choices["carry-on"] = _("Carry on")
            if len(state.seats) < state.size:
                choices["add-bot"] = _("Add a bot")
            if len(state.seats) > 1:
                choices["remove"] = _("Remove a player or a bot")
            choices["assist"] = assist_words(state.assist)
        return choices | {"rules": _("Rules"), "chat": _("Chat"), "leave": _("Leave")}

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.act(event.option.id or "")

    def key_question_mark(self) -> None:
        self.act("rules")

    def key_escape(self) -> None:
        self.act("leave")

    @work
    async def act(self, action: str) -> None:
        sitting, state, ask = self.sitting, self.sitting.state, self.app.push_screen_wait
        if not state or action == "leave":
            await self.leave()
        elif action == "start" and len(state.seats) < 2:
            await ask(Dialog(_("Start the game"), _("Wait for another player, or add a bot.")))
        elif action == "start":
            sitting.send(Command("carry-on"))
            sitting.send(Command("start"))
        elif action == "assist":
            sitting.send(Command("assist"))
        elif action == "carry-on":
            sitting.send(Command("carry-on"))
        elif action == "add-bot":
            if bot := await ask(picker(_("Add a bot"), bot_choices(), "medium")):
                sitting.send(Command("add-bot", bot=bot))
        elif action == "remove":
            others = {s.key.hex(): s.name for n, s in enumerate(state.seats) if n != state.seat}
            if key := await ask(picker(_("Remove a player or a bot"), others)):
                sitting.send(Command("remove", bytes.fromhex(key)))
        elif action == "rules":
            await ask(rules_dialog(state.rules))
        else:
            await self.chat()


def _seat_list(state: State) -> Text:
    lines = []
    for number in range(state.size):
        line = Text(f"{number + 1}. ")
        if number >= len(state.seats):
            line.append(_("free seat"), f"italic {FAINT}")
        else:
            seat = state.seats[number]
            note = _("you") if number == state.seat else _("bot") * (seat.role == "bot")
            line.append(seat.name, "bold").append(f" ({note})" * bool(note), FAINT)
        lines.append(line)
    notes = ["", rules_name(state.rules.name), assist_words(state.assist)]
    notes += [_("Spectators: {count}").format(count=state.watchers)] * bool(state.watchers)
    return Text("\n").join([*lines, *(Text(note, FAINT) for note in notes)])
