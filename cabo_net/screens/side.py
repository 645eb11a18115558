"""The scores, the chat and the log beside the table, on a terminal that has the room."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.widgets import Static

from cabo_net.phrase import _
from cabo_net.screens.app import CaboApp
from cabo_net.screens.board import Log
from cabo_net.screens.cards import GOLD
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.table import chat_line, tally_words

LEAST = Size(116, 32)
NAME_WIDTH, ROUNDS = 12, 5


def has_room(size: Size) -> bool:
    return size.width >= LEAST.width and size.height >= LEAST.height


class SidePanel(Vertical):
    """The panel to the right of the cards."""

    app: CaboApp

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer, self._scores = viewer, Static(id="side-scores")
        self._chat, self._log = Log(id="side-chat"), Log()
        self._titles = {
            words: Static(classes="title") for words in (_("Scores"), _("Chat"), _("What happened"))
        }

    def compose(self) -> ComposeResult:
        for title, part in zip(self._titles.values(), (self._scores, self._chat, self._log)):
            title.display = part.display = part is not self._chat or self._viewer.has_company
            yield title
            yield part

    def show(self, log: Sequence[Text]) -> None:
        for words, title in self._titles.items():
            title.update(Text(self.app.say(words)))
        self._viewer.chat.read()
        self._chat.show([Text(chat_line(said)) for said in self._viewer.chat.lines])
        self._log.show(log)
        self._scores.update(Text("\n").join(self._score_lines()))

    def _score_lines(self) -> list[Text]:
        """Write a line for each player, since six names would not fit side by side."""
        moment, state, lines = self._viewer.playback.moment, self._viewer.latest_state, []
        assert moment and state
        for seat, name in enumerate(self._viewer.names):
            line = Text(name)
            line.truncate(NAME_WIDTH, overflow="ellipsis", pad=True)
            scores = "".join(f"{each[seat]:4}" for each in moment.view.scores[-ROUNDS:])
            line.append(scores.ljust(4 * ROUNDS))
            lines.append(line.append(f"{moment.view.totals[seat]:5}", f"bold {GOLD}"))
        return [*lines, *filter(None, [Text(self.app.say(tally_words(state)), GOLD)])]
