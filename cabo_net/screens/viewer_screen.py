"""What the lobby and the table share: a viewer, its news, and its menu's actions."""

from textual.message import Message
from textual.screen import Screen

from cabo_net.menus import table
from cabo_net.menus.front_end import Outcome
from cabo_net.phrase import Words
from cabo_net.screens.app import CaboApp
from cabo_net.viewer.viewer import Viewer


class ViewerScreen(Screen[Outcome | None]):
    """Shows a viewer. It is dismissed with None when it is the other screen's turn."""

    app: CaboApp

    class NewsArrived(Message):
        """The viewer has news."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self.viewer = viewer
        self._is_done = False

    def on_mount(self) -> None:
        self.viewer.on_news = lambda: self.post_message(self.NewsArrived())
        self.viewer.on_news()

    def on_viewer_screen_news_arrived(self) -> None:
        if not self._is_done:
            self.tell([*self.viewer.update(), *self.app.new_warnings()])
            if self.viewer.ended and self.viewer.stage != "result":
                self.finish("ended")

    def on_screen_resume(self) -> None:
        self.post_message(self.NewsArrived())

    def action_interrupt(self) -> None:
        self.action_act("leave")

    def action_act(self, action: str) -> None:
        self.run_worker(self._perform(action))

    def tell(self, lines: list[Words]) -> None:
        """Show the viewer as it now is, and these lines of news."""
        raise NotImplementedError

    def finish(self, outcome: Outcome | None) -> None:
        if not self._is_done:
            self._is_done = True
            self.uncover()
            self.dismiss(outcome)

    def uncover(self) -> None:
        while self.app.screen is not self:
            self.app.pop_screen()

    async def _perform(self, action: str) -> None:
        if outcome := await table.perform(self.app.front, self.viewer, action):
            self.finish(outcome)
        self.post_message(self.NewsArrived())
