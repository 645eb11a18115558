"""What the lobby and the table share: a sitting, its news, chat and leaving."""

from typing import TYPE_CHECKING

from textual.message import Message
from textual.screen import Screen

from cabo_net.follow.sitting import Sitting
from cabo_net.i18n import _
from cabo_net.messages import MAX_CHAT, Chat
from cabo_net.screens.dialogs import Question, confirmation

if TYPE_CHECKING:
    from cabo_net.screens.app import CaboApp


class Seated(Screen[str]):
    app: "CaboApp"

    class Stirred(Message):
        pass

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self._outcome: str | None = None

    def on_mount(self) -> None:
        self.sitting.on_news = lambda: self.post_message(self.Stirred())
        self.sitting.on_news()

    def on_seated_stirred(self) -> None:
        if not self._outcome:
            self.tell([*self.sitting.update(), *self.app.new_warnings()])
            if self.sitting.ended and not self.sitting.is_over:
                self.finish("ended")

    def on_screen_resume(self) -> None:
        self.post_message(self.Stirred())

    def tell(self, lines: list[str]) -> None:
        """Show the sitting as it now is, and these lines of news."""
        raise NotImplementedError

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
            self.sitting.send(Chat(text))

    async def leave(self) -> None:
        sitting, state = self.sitting, self.sitting.state
        consequence = ""
        if state and state.view and sitting.host:
            consequence = _("The game is saved, and you can go on with it later.")
            if sitting.is_on_lan:
                consequence += " " + _("The others can wait for you, or one of them can take over.")
        elif state and state.view and state.seat is not None and sitting.guest:
            consequence = _("A bot will play for you. Join again to get your seat back.")
        if sitting.is_over or await self.confirms(_("Leave the table?"), consequence):
            self.finish("left")

    async def confirms(self, question: str, consequence: str) -> bool:
        return await self.app.push_screen_wait(confirmation(question, consequence)) == "yes"
