"""Boxes that ask one thing. Arrows and Enter answer them, and Esc dismisses them with None."""

from collections.abc import Mapping
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from cabo_net.i18n import _


class Choices(OptionList):
    """Marks the highlighted line with a sign too, for terminals without colour."""

    def __init__(self, choices: Mapping[str, str], start: str | None = None) -> None:
        super().__init__(markup=False)
        self._labels: Mapping[str, str] = {}
        self.offer(choices, start)

    def offer(self, choices: Mapping[str, str], start: str | None = None) -> None:
        if choices != self._labels:
            start = start or (self.highlighted_option.id if self.highlighted_option else None)
            self._labels = choices
            self.set_options([Option(Text(f"  {label}"), key) for key, label in choices.items()])
            self.highlighted = list(choices).index(start) if start and start in choices else 0
            self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        for index, label in enumerate(self._labels.values()):
            sign = "▸" if index == self.highlighted else " "
            self.replace_option_prompt_at_index(index, Text(f"{sign} {label}"))


class Box(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "answer")]

    def action_answer(self, answer: str | None = None) -> None:
        if self.is_current:
            self.dismiss(answer)


class Dialog(Box):
    AUTO_FOCUS = "Choices"

    def __init__(
        self,
        title: str,
        body: RenderableType = "",
        choices: Mapping[str, str] | None = None,
        start: str | None = None,
        classes: str = "",
    ) -> None:
        super().__init__(classes=classes)
        self.heading, self._body = title, Text(body) if isinstance(body, str) else body
        self.choices, self._start = choices or {"close": _("Close")}, start

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(Text(self.heading), classes="title")
            if self._body:
                with VerticalScroll(can_focus=False):
                    yield Static(self._body)
            yield Choices(self.choices, self._start)

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        listed = min(len(self.choices), max(3, self.app.size.height - 8))
        self.query_one(Choices).styles.max_height = listed
        for body in self.query(VerticalScroll):
            body.styles.max_height = max(1, self.app.size.height - 4 - listed)

    def on_key(self, event: events.Key) -> None:
        if (answer := {"y": "yes", "n": "no"}.get(event.key)) in self.choices:
            self.action_answer(answer)
        elif len(self.choices) == 1 or event.key.startswith("page"):
            lines = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.get(event.key, 0)
            for body in self.query(VerticalScroll):
                body.scroll_relative(y=lines, animate=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(None if event.option.id == "back" else event.option.id)


class Question(Box):
    def __init__(self, title: str, advice: str = "", value: str = "", limit: int = 200) -> None:
        super().__init__()
        self.heading, self._advice, self._value, self._limit = title, advice, value, limit

    def compose(self) -> ComposeResult:
        with Vertical(classes="box"):
            yield Static(Text(self.heading), classes="title")
            if self._advice:
                yield Static(Text(self._advice))
            yield Input(self._value, max_length=self._limit)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_answer(event.value.strip() or None)


def picker(
    title: str,
    choices: Mapping[str, str],
    start: str | None = None,
    body: str = "",
    classes: str = "",
) -> Dialog:
    """A list that can be left without Esc."""
    return Dialog(title, body, {**choices, "back": _("Back")}, start, classes)


def confirmation(question: str, consequence: str) -> Dialog:
    """No comes first, so that one Enter too many does no harm."""
    return Dialog(question, consequence, {"no": _("No"), "yes": _("Yes")})
