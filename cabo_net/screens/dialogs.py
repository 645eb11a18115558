"""Boxes that ask one thing. Arrows and Enter answer them, and Esc dismisses them with None."""

from collections.abc import Mapping
from typing import ClassVar

from rich.console import ConsoleRenderable, RichCast
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from cabo_net.menus.front_end import Labels
from cabo_net.phrase import Phrase, Words, _
from cabo_net.screens.app import Bindings, CaboApp
from cabo_net.words.language import ENGLISH


class Choices(OptionList):
    """Marks the highlighted line with a sign too, for terminals without colour."""

    app: CaboApp

    def __init__(self, choices: Labels, start: str | None = None) -> None:
        super().__init__(markup=False)
        self._labels: Mapping[str, str] = {}
        self.offer(choices, start)

    def offer(self, choices: Labels, start: str | None = None) -> None:
        labels = {key: self.app.say(label) for key, label in choices.items()}
        if labels != self._labels:
            start = start or (self.highlighted_option.id if self.highlighted_option else None)
            self._labels = labels
            self.set_options([Option(Text(f"  {label}"), key) for key, label in labels.items()])
            self.highlighted = list(labels).index(start) if start and start in labels else 0
            self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        for index, label in enumerate(self._labels.values()):
            sign = "▸" if index == self.highlighted else " "
            self.replace_option_prompt_at_index(index, Text(f"{sign} {label}"))


class Box(ModalScreen[str | None]):
    """Lies over another screen, until it is answered."""

    app: CaboApp
    BINDINGS: ClassVar[Bindings] = [("escape", "answer")]

    def action_answer(self, answer: str | None = None) -> None:
        if self.is_current:
            self.dismiss(answer)


class Dialog(Box):
    """A dialog with something to read, and a list to choose from."""

    AUTO_FOCUS = "Choices"
    BINDINGS: ClassVar[Bindings] = [
        Binding("up", "scroll_line(-1)", priority=True),
        Binding("down", "scroll_line(1)", priority=True),
        Binding("pageup", "scroll_page(-10)", priority=True),
        Binding("pagedown", "scroll_page(10)", priority=True),
    ]

    def __init__(
        self,
        title: Words,
        body: Words | ConsoleRenderable | RichCast = "",
        choices: Labels | None = None,
        start: str | None = None,
        classes: str = "",
    ) -> None:
        super().__init__(classes=classes)
        self.heading, self._body = title, body
        self.choices, self._start = choices or {"close": _("Close")}, start

    def compose(self) -> ComposeResult:
        say, body = self.app.say, self._body
        with Vertical(classes="box"):
            yield Static(Text(say(self.heading)), classes="title")
            if body:
                with VerticalScroll(can_focus=False):
                    yield Static(Text(say(body)) if isinstance(body, Phrase | str) else body)
            yield Choices(self.choices, self._start)

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        listed = min(len(self.choices), max(3, self.app.size.height - (8 if self._body else 3)))
        self.query_one(Choices).styles.max_height = listed
        for body in self.query(VerticalScroll):
            body.styles.max_height = max(1, self.app.size.height - 4 - listed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn off the bindings for keys that the list has a use for."""
        if action == "scroll_line":
            return len(self.choices) == 1
        return bool(self._body) if action == "scroll_page" else True

    def on_key(self, event: events.Key) -> None:
        """Take yes and no by their first letter, in the player's language or in English."""
        for say in (self.app.say, ENGLISH):
            for answer in {"yes", "no"} & set(self.choices):
                if say(self.choices[answer])[0].casefold() == (event.character or "").casefold():
                    self.action_answer(answer)
                    return

    def action_scroll_page(self, lines: int) -> None:
        for body in self.query(VerticalScroll):
            body.scroll_relative(y=lines, animate=False)

    action_scroll_line = action_scroll_page

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(event.option.id)


class TextField(Input):
    """Takes keys in the order that they were typed.

    Textual inserts a letter at once and acts on Backspace later. Vietnamese input methods send
    Backspace and the corrected letter together, and would lose that letter.
    """

    async def on_key(self, event: events.Key) -> None:
        bound = self.screen.active_bindings.get(event.key)
        if bound and bound.node is self:
            event.stop()
            event.prevent_default()
            await self.run_action(bound.binding.action)


class Question(Box):
    """Asks for a line of text."""

    def __init__(self, title: Words, advice: Words = "", value: str = "", limit: int = 200) -> None:
        super().__init__()
        self.heading, self._advice, self._value, self._limit = title, advice, value, limit

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(Text(self.app.say(self.heading)), classes="title")
            if self._advice:
                with VerticalScroll(can_focus=False, classes="advice"):
                    yield Static(Text(self.app.say(self._advice)))
            yield TextField(self._value, max_length=self._limit)

    def on_mount(self) -> None:
        for body in self.query(VerticalScroll):
            body.styles.max_height = max(1, self.app.size.height - 8)
            body.anchor()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_answer(event.value.strip() or None)
