"""The widgets that the table and the replay share: the cards, the log, and rows of buttons."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from cabo_net.phrase import Words, _
from cabo_net.screens.app import CaboApp
from cabo_net.screens.cards import CURSOR, FAINT, GOLD, INK
from cabo_net.screens.layout import Layout, Picture, Target, lay_out
from cabo_net.viewer.choice import Button
from cabo_net.words.language import Language

LOG_LINES = 2


class Board(Widget):
    """Scrolls only when rows are so long that they wrap."""

    app: CaboApp

    class Clicked(Message):
        """A card or a pile was clicked."""

        def __init__(self, target: Target) -> None:
            super().__init__()
            self.target = target

    def __init__(self) -> None:
        super().__init__()
        self.drawn, self._top, self._height = Layout(), 0, 0

    def draw(self, picture: Picture, width: int, height: int) -> None:
        self.drawn = lay_out(picture, width, height)
        self.styles.height = self._height = max(1, min(height, len(self.drawn.lines)))
        watched = picture.cursor or next(iter(picture.scene.marks), None)
        if watched and watched in self.drawn.boxes:
            _left, top, size = self.drawn.boxes[watched]
            self._top = min(top, max(self._top, top + size.height - self._height))
        self.shift(0)

    def shift(self, lines: int) -> None:
        self._top = max(0, min(self._top + lines, len(self.drawn.lines) - self._height))
        self.refresh()

    def render(self) -> Text:
        lines = [line.copy() for line in self.drawn.lines[self._top : self._top + self._height]]
        below = self._top + self._height < len(self.drawn.lines)
        for index, is_more, sign in ((0, self._top > 0, "↑"), (-1, below, "↓")):
            if is_more and lines:
                more = f"{sign} {self.app.say(_('more'))} "
                lines[index] = Text(more, f"bold reverse {GOLD}") + lines[index][len(more) :]
        return Text("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        if target := self.drawn.target_at(event.x, event.y + self._top):
            self.post_message(self.Clicked(target))

    def on_mouse_scroll_down(self) -> None:
        self.shift(1)

    def on_mouse_scroll_up(self) -> None:
        self.shift(-1)


class Log(Widget):
    """The newest lines, as many as fit."""

    lines: Sequence[Text] = ()

    def show(self, lines: Sequence[Text]) -> None:
        self.lines = lines
        self.refresh()

    def render(self) -> Text:
        height = self.size.height
        return Text("\n").join(
            [*[Text()] * height, *wrapped(self.lines[-height:], self.size.width)][-height:]
        )


class TableArea(Vertical):
    """The board above the log. It shares out the space again when that changes."""

    def __init__(self) -> None:
        super().__init__()
        self.board, self.log_lines = Board(), Log()
        self._picture: Picture | None = None
        self._guide: list[Text] = []

    def compose(self) -> ComposeResult:
        yield self.board
        yield self.log_lines

    def show(self, picture: Picture, log: Sequence[Text], guide: Words = "") -> None:
        self._picture = picture
        self._guide = [Text(picture.say(guide), f"bold {GOLD}")] if guide else []
        self.log_lines.show([*log, *self._guide])
        self.on_resize()

    def guide_height(self, width: int) -> int:
        """Count the lines that the guide or hint takes in an area of this width."""
        return len(wrapped(self._guide, width - 2))

    def on_resize(self) -> None:
        if self._picture:
            width, height = self.size
            below = max(LOG_LINES, height // 8, self.guide_height(width))
            self.board.draw(self._picture, width, height - below)


def log_texts(old: Sequence[Words], new: Sequence[Words], say: Language) -> list[Text]:
    return [*(Text(say(x), FAINT) for x in old), *(Text(say(x), f"bold {INK}") for x in new)]


def wrapped(lines: Sequence[Text], width: int) -> list[Text]:
    return [part for line in lines for part in line.wrap(Console(), max(width, 1))]


class ButtonBar(Widget):
    """A line of things to click. As the footer, it shows their keys."""

    app: CaboApp

    class Pressed(Message):
        """A button was clicked."""

        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.spans: dict[str, range] = {}
        self._buttons: Sequence[Button] = ()
        self._cursor: object = None

    def show(self, buttons: Sequence[Button], cursor: object = None) -> None:
        self._buttons, self._cursor = buttons, cursor
        self.refresh()

    def render(self) -> Text:
        line, self.spans = Text(), {}
        for button in self._buttons:
            action, label, key = button.action, self.app.say(button.label), self.app.say(button.key)
            if self.id == "footer":
                item = Text.assemble((key, f"bold {GOLD}"), f" {label}")
            elif action == self._cursor:
                item = Text(f"▸ {label} ◂", f"bold reverse {CURSOR}")
            else:
                item = Text(f"[ {label} ]")
            if line and line.cell_len + item.cell_len > self.size.width:
                break
            self.spans[action] = range(line.cell_len, line.cell_len + item.cell_len)
            line.append(item).append("  " if self.id == "footer" else " ")
        return line

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.styles.padding.left
        for action, span in self.spans.items():
            if x in span:
                self.post_message(self.Pressed(action))
