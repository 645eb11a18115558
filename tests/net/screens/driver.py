"""Working the application as a person does, and reading its screen."""

import asyncio
from contextlib import asynccontextmanager
from queue import SimpleQueue
from unittest.mock import patch

from cabo import Game
from cabo.deck import stacked
from cabo.moves import parse
from cabo_net.cli.terminal import phone_server
from cabo_net.host.opening import HostChoice
from cabo_net.menus.seating import sit
from cabo_net.messages import SeatInfo, State
from cabo_net.screens.board import Board, ButtonBar
from cabo_net.screens.dialogs import Choices, Dialog
from cabo_net.screens.front_end import ScreenFrontEnd
from cabo_net.screens.table import TableScreen
from cabo_net.viewer import playback
from cabo_net.viewer.preferences import Preferences
from cabo_net.viewer.viewer import Viewer


class Puppet:
    """A host whose other players make the moves that the test gives."""

    def __init__(self, top, names=("Ana", "Bảo"), rules="standard", assist=False, clock=None):
        self.game, self.news = Game(len(names), rules, 0, [stacked(*top)]), SimpleQueue()
        self._seats = tuple(SeatInfo(name, "person", b"") for name in names)
        self.step = self._own = 0
        self._assist, self._clock = assist, clock
        self.viewer = self.seat()
        self._tell()

    def seat(self):
        return Viewer([self])

    def tell(self, state):
        self.news.put(state)

    def play(self, *moves):
        for move in moves:
            self._own += self.game.to_move == 0
            self.game.play(self.game.to_move, move)
            self.step += 1
            self._tell()

    def move(self, answered, move):
        self.play(move)

    def close(self):
        self.news.put(None)

    def _tell(self):
        view, seats = self.game.view(0), self._seats
        progress = {"game": 1, "step": self.step, "number": self._own, "view": view}
        progress["clock"] = self._clock
        self.tell(State(self.step, "", 0, seats, len(seats), view.rules, self._assist, **progress))


class Driver:
    """Uses arrows and Enter alone, or with `mouse`, clicks alone."""

    def __init__(self, app, pilot, mouse):
        self.app, self.pilot, self.mouse = app, pilot, mouse
        self.press = pilot.press

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "".join(line.rstrip() + "\n" for line in self.lines)

    @property
    def table(self):
        return self.app.screen if isinstance(self.app.screen, TableScreen) else None

    async def until(self, condition):
        for _ in range(3000):
            if condition():
                return await self.pilot.pause()
            await self.pilot.pause(0.01)
        raise AssertionError(self.text)

    async def sees(self, words):
        await self.until(lambda: words in self.text)

    async def settles(self, puppet):
        shown = puppet.viewer.playback
        await self.until(
            lambda: shown.moment and (shown.waiting or shown.moment.state.step == puppet.step)
        )

    async def choose(self, answer):
        """In a dialog or the lobby."""

        def index():
            lists = self.app.screen.query(Choices)
            ids = [option.id for option in lists.first().options] if lists else []
            return ids.index(answer) if answer in ids else None

        await self.until(lambda: index() is not None)
        choices = self.app.screen.query_one(Choices)
        if self.mouse:
            await self.pilot.click(choices, (3, index()))
        else:
            await self.press(
                *["down"] * ((index() - choices.highlighted) % choices.option_count), "enter"
            )

    async def hit(self, spot):
        """A button by its action, or a card by its seat and slot."""
        table = self.table
        if self.mouse and isinstance(spot, str):
            bar = table.query_one("#buttons", ButtonBar)
            await self.until(lambda: spot in bar.spans)
            await self.pilot.click(bar, (bar.spans[spot][0] + 2, 0))
        elif self.mouse:
            left, top, _ = table.query_one(Board).drawn.boxes[spot]
            await self.pilot.click(Board, (left + 2, top + 1))
        else:
            for _ in range(60):
                if table.cursor == spot:
                    await self.press("enter")
                    return
                is_in_row = _row(table.cursor) == _row(spot)
                await self.press("right" if is_in_row else "down")
            raise AssertionError(f"the arrows do not reach {spot}\n{self.text}")

    async def make(self, move):
        await self.until(lambda: self.table and self.table.choice)
        verb, places = parse(move).verb, parse(move).places(self.table.choice.view.seat)
        for spot in (
            *([] if verb == "look" else [verb]),
            *places,
            *(["confirm"] if parse(move).is_exchange else []),
        ):
            await self.hit(spot)
        if verb == "cabo":
            await self.choose("yes")

    async def next_decision(self):
        """Goes past secrets and scores. Returns the view to move from, or None at a dialog."""
        while True:
            await self.until(
                lambda: (
                    isinstance(self.app.screen, Dialog)
                    or (self.table and (self.table.choice or self.table.playback.waiting))
                )
            )
            if not self.table or self.table.choice:
                return self.table and self.table.choice.view
            await self.hit("go-on")


@asynccontextmanager
async def driving(flow, mouse=False, size=(80, 24), ascii_only=False, reading=0, **preferences):
    """`flow` may be a viewer, to sit at it. The driver needs no time for `reading` a secret."""
    viewer = flow if isinstance(flow, Viewer) else None
    chosen = Preferences(**{"name": "Ana", "is_named": True, "pace": 0} | preferences)
    front = ScreenFrontEnd(
        (lambda front: sit(front, viewer)) if viewer else flow,
        chosen,
        HostChoice("127.0.0.1", 0, phone_server=phone_server),
        ascii_only,
    )
    try:
        with patch.object(playback, "KEY_ON_ITS_WAY", reading):
            async with front.app.run_test(size=size) as pilot:
                yield Driver(front.app, pilot, mouse)
    finally:
        if front.viewer:
            await asyncio.to_thread(front.viewer.close)


def _row(spot):
    return "buttons" if isinstance(spot, str) else spot[0]
