"""The table before a game, and between games."""

from typing import ClassVar

from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static

from cabo_net.menus.table import menu_of
from cabo_net.messages import State
from cabo_net.phrase import Words, _, joined, labelled
from cabo_net.screens.app import Bindings
from cabo_net.screens.board import Log
from cabo_net.screens.cards import FAINT, GOLD
from cabo_net.screens.dialogs import Choices
from cabo_net.screens.sheets import qr_code
from cabo_net.screens.viewer_screen import ViewerScreen
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.language import Language
from cabo_net.words.link import caution
from cabo_net.words.rules import differences, rules_name
from cabo_net.words.table import (
    chat_line,
    lobby_notes,
    seat_note,
    spectator_words,
    start_words,
    tally_words,
)


class Lobby(ViewerScreen):
    """Who is there, and for the host, the way to start."""

    BINDINGS: ClassVar[Bindings] = [
        ("question_mark", "act('rules')"),
        ("m,M", "act('chat')"),
        ("escape,q,Q", "act('leave')"),
    ]

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._link, self._notices = "", list[Words]()

    def compose(self) -> ComposeResult:
        yield Static(Text(f"CABO · {self.app.say(_('Lobby'))}"), id="header")
        yield Static(id="link")
        with Horizontal(id="hall"):
            with Vertical():
                yield Static(id="invitation")
                with Horizontal(id="room"):
                    yield Static(id="seats")
                    yield Choices({"leave": _("Leave")})
                yield Static(id="tally")
                yield Static(id="differences")
                yield Log()
            yield Static(id="code")
        yield Static(id="unencrypted")

    def tell(self, lines: list[Words]) -> None:
        viewer, state, say = self.viewer, self.viewer.latest_state, self.app.say
        log = self.query_one(Log)
        self._notices = [*(each for each in self._notices if each not in lines), *lines]
        viewer.chat.read()
        log.show(
            [Text(say(line)) for line in (*map(chat_line, viewer.chat.lines), *self._notices[-2:])]
        )
        if not state:
            return
        if viewer.is_at_game:
            self.finish(None)
            return
        welcome, advice = Text(), start_words(state)
        if invitation := viewer.invitation():
            welcome.append(f"{say(invitation)}\n", f"bold {GOLD}")
            advice = _("On the other machines, run: cabo join")
        self.set_class(not invitation, "guest")
        self._show_link(link := viewer.link())
        notes = [rules_name(state.rules.name), spectator_words(state)] if link else []
        self.query_one("#header", Static).update(
            Text(say(joined(" · ", ["CABO", _("Lobby"), *notes])))
        )
        welcome.append(say(viewer.pause_reason() or ("" if link else advice)))
        welcome.rstrip()
        self.query_one("#invitation", Static).update(welcome)
        self.query_one("#seats", Static).update(_seat_list(state, say, is_brief=bool(link)))
        self.query_one("#differences", Static).update(Text(say(differences(state.rules)), GOLD))
        self.query_one("#differences").display = bool(differences(state.rules) and not link)
        self.query_one("#tally", Static).update(Text(say(tally_words(state))))
        choices = self.query_one(Choices)
        choices.offer(menu_of(viewer), "start" if choices.option_count == 1 else None)

    def _show_link(self, link: str) -> None:
        if link != self._link:
            self._link = link
            self.set_class(bool(link), "phones")
            self.query_one("#link", Static).update(Text(self.app.say(labelled(_("Phones"), link))))
            self.query_one("#unencrypted", Static).update(Text(self.app.say(caution(link))))
            self.query_one("#code", Static).update(
                qr_code(link) if link and not self.app.is_ascii else ""
            )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_act(event.option.id or "")


def _seat_list(state: State, say: Language, is_brief: bool) -> Text | Table:
    """List the seats. Beside a QR code they stand two abreast, and the header has the notes."""
    lines = []
    for number in range(min(state.size, len(state.seats) + 1) if is_brief else state.size):
        line = Text(f"{number + 1}. ", no_wrap=True, overflow="ellipsis")
        if number >= len(state.seats):
            line.append(say(_("free seat")), f"italic {FAINT}")
        else:
            line.append(state.seats[number].name, "bold")
            if note := seat_note(state, number):
                line.append(f" ({say(note)})", FAINT)
        lines.append(line)
    if not is_brief:
        notes = (Text(say(note), FAINT) for note in ("", *lobby_notes(state)))
        return Text("\n", no_wrap=True).join([*lines, *notes])
    across = 2 if len(lines) > 3 else 1
    grid = Table.grid(*(Column(ratio=1) for _n in range(across)), padding=(0, 1), expand=True)
    for start in range(0, len(lines), across):
        grid.add_row(*lines[start : start + across])
    return grid
