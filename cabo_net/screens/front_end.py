"""The menus' questions as dialogs, and their tables as screens."""

import asyncio
from collections.abc import Callable
from itertools import cycle
from typing import Any

from cabo import Rules
from cabo_net.host.opening import HostChoice
from cabo_net.menus.front_end import Flow, FrontEnd, Labels, Look, Outcome, T
from cabo_net.phrase import Words
from cabo_net.screens.app import CaboApp
from cabo_net.screens.dialogs import Dialog, Question
from cabo_net.screens.lobby import Lobby
from cabo_net.screens.replay import ReplayScreen
from cabo_net.screens.sheets import emblem, invitation_dialog, laid_out, rules_dialog
from cabo_net.screens.table import TableScreen
from cabo_net.viewer.preferences import Preferences
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.sheet import Sheet
from cabo_net.words.table import tally_words


class ScreenFrontEnd(FrontEnd):
    """The front end in Textual. Run its `app` to follow the flow."""

    def __init__(
        self, flow: Flow, preferences: Preferences, hosting: HostChoice, ascii_only: bool
    ) -> None:
        super().__init__(preferences, hosting)
        self.app = CaboApp(self, flow, ascii_only)

    async def choose(
        self,
        title: Words,
        choices: Labels,
        start: str | None = None,
        body: Words | Sheet = "",
        look: Look = "",
    ) -> str | None:
        say = self.app.say
        drawn = laid_out(body, say) if isinstance(body, Sheet) else body
        dialog = Dialog(title, emblem(say) if look == "home" else drawn, choices, start, look)
        return await self.app.push_screen_wait(dialog)

    async def ask(
        self, title: Words, advice: Words = "", value: str = "", limit: int = 200
    ) -> str | None:
        return await self.app.push_screen_wait(Question(title, advice, value, limit))

    async def tell(self, title: Words, body: Words | Sheet) -> None:
        await self.choose(title, {}, body=body)

    async def show_rules(self, rules: Rules) -> None:
        await self.app.push_screen_wait(rules_dialog(rules, self.app.say))

    async def show_invitation(self, viewer: Viewer) -> None:
        await self.app.push_screen_wait(invitation_dialog(viewer, self.app))

    async def replay(self, study: ReplayOptions) -> None:
        await self.app.push_screen_wait(ReplayScreen(study))

    async def attend(self, viewer: Viewer) -> Outcome:
        is_lobby = viewer.begins_in_lobby and not viewer.is_at_game
        first = (
            Lobby(viewer) if is_lobby else TableScreen(viewer, invites=bool(viewer.invitation()))
        )
        screens = cycle((TableScreen, Lobby) if is_lobby else (Lobby, TableScreen))
        outcome: Outcome | None = await self.app.push_screen_wait(first)
        while not outcome:
            outcome = await self.app.push_screen_wait(next(screens)(viewer))
        if (
            outcome == "ended"
            and viewer.stage in ("result", "between-games")
            and viewer.ended
            and viewer.latest_state
        ):
            await self.tell(viewer.ended.phrase, tally_words(viewer.latest_state))
            return "left"
        return outcome

    async def wait_for(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)

    async def wait_or_choose(
        self, work: Callable[[], T], title: Words, body: Words, choices: Labels
    ) -> T | str | None:
        dialog = Dialog(title, body, choices)
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        await self.app.push_screen(dialog, answer.set_result)
        result = asyncio.ensure_future(self.wait_for(work))
        either: list[asyncio.Future[Any]] = [answer, result]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
        await dialog.dismiss()
        return result.result()
