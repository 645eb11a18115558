"""What the lobby and the table share: a viewer, its news, chat and leaving."""

from textual.message import Message
from textual.screen import Screen

from cabo_net.messages import MAX_CHAT
from cabo_net.phrase import Words, _
from cabo_net.screens.app import CaboApp
from cabo_net.screens.dialogs import Question, confirmation
from cabo_net.viewer.viewer import Viewer


class ViewerScreen(Screen[str]):
    """Shows a viewer, and is dismissed with a word for how that ended."""

    app: CaboApp

    class Stirred(Message):
        """The viewer has news."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self.viewer = viewer
        self._outcome: str | None = None

    def on_mount(self) -> None:
        self.viewer.on_news = lambda: self.post_message(self.Stirred())
        self.viewer.on_news()

    def on_viewer_screen_stirred(self) -> None:
        if not self._outcome:
            self.tell([*self.viewer.update(), *self.app.new_warnings()])
            if self.viewer.ended and not self.viewer.is_over:
                self.finish("ended")

    def on_screen_resume(self) -> None:
        self.post_message(self.Stirred())

    def action_interrupt(self) -> None:
        self.run_worker(self.leave())

    def tell(self, lines: list[Words]) -> None:
        """Show the viewer as it now is, and these lines of news."""
        raise NotImplementedError

    def labels(self, *actions: str) -> dict[str, Words]:
        return {button.action: button.label for button in self.viewer.offered(*actions)}

    def finish(self, outcome: str) -> None:
        if not self._outcome:
            self._outcome = outcome
            self.uncover()
            self.dismiss(outcome)

    def uncover(self) -> None:
        while self.app.screen is not self:
            self.app.pop_screen()

    async def chat(self) -> None:
        if text := await self.app.push_screen_wait(Question(_("Chat"), limit=MAX_CHAT)):
            self.viewer.do("chat", text)

    async def leave(self) -> None:
        viewer = self.viewer
        if viewer.is_over or await self.confirms(_("Leave the table?"), viewer.cost_of_leaving()):
            self.finish("left")

    async def confirms(self, question: Words, consequence: Words) -> bool:
        return await self.app.push_screen_wait(confirmation(question, consequence)) == "yes"
