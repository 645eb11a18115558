"""The Textual application. What it shows, and in which order, is a flow."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.theme import Theme

from cabo import CaboError
from cabo_net import home
from cabo_net.menus.front_end import Flow, FrontEnd
from cabo_net.screens.ascii import AsciiFilter
from cabo_net.screens.cards import BACKGROUND, CURSOR, GOLD, INK
from cabo_net.words.language import Language

Bindings = list[BindingType]


class CaboApp(App[CaboError | None]):
    """One person's terminal: their preferences, their language and their screens."""

    CSS_PATH = "cabo.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[Bindings] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]

    def __init__(
        self,
        front: FrontEnd,
        flow: Flow,
        ascii_only: bool = False,
    ) -> None:
        self.is_ascii, self.front = ascii_only, front
        self._extra_filters = [AsciiFilter()] if ascii_only else []
        super().__init__()
        self.preferences, self._flow = front.preferences, flow
        self._warned = 0
        self.register_theme(
            Theme("cabo", primary=CURSOR, accent=GOLD, foreground=INK, background=BACKGROUND)
        )
        self.theme = "cabo"

    @property
    def say(self) -> Language:
        return self.preferences.say

    def new_warnings(self) -> list[str]:
        """Collect the warnings to show, since the application hides standard error."""
        new, self._warned = home.warnings[self._warned :], len(home.warnings)
        return new

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        else:  # noqa: RET505  # mypy needs it, to pass over this import for Windows.
            from cabo_net.screens.driver import TolerantDriver

            return TolerantDriver

    def panic(self, *renderables: RenderableType) -> None:
        """End with a failing status, which Textual leaves at 0 when its own input fails."""
        self.exit(return_code=1)
        super().panic(*renderables)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._extra_filters]

    def on_mount(self) -> None:
        self.title = "Cabo"
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                leave = partial(self.exit, return_code=128 + number)
                asyncio.get_running_loop().add_signal_handler(number, leave)
        self.run_worker(self._follow_flow())

    async def action_interrupt(self) -> None:
        """Handle Ctrl-C. A screen may ask first, and a second Ctrl-C then leaves at once."""
        if not await self.run_action("screen.interrupt"):
            self.exit()

    async def _follow_flow(self) -> None:
        try:
            await self._flow(self.front)
        except CaboError as error:
            self.exit(error)
        else:
            self.exit()
