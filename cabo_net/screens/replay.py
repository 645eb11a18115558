"""Stepping through a record on the table."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from cabo import Record
from cabo_net.phrase import Words, _, joined
from cabo_net.screens.app import Bindings, CaboApp
from cabo_net.screens.board import Bar, Board, Felt
from cabo_net.screens.dialogs import picker
from cabo_net.screens.layout import Picture
from cabo_net.screens.sheets import rules_dialog
from cabo_net.viewer.choice import Button
from cabo_net.viewer.replay import frames, player_names


class ReplayScreen(Screen[None]):
    """One frame of a record at a time."""

    app: CaboApp
    BINDINGS: ClassVar[Bindings] = [
        ("left", "act('back')"),
        ("right,space", "act('next')"),
        ("up", "act('earlier')"),
        ("down", "act('later')"),
        ("home", "act('first')"),
        ("end", "act('last')"),
        ("enter", "act('menu')"),
        ("escape,q,Q", "act('leave')"),
        ("v,V", "act('eyes')"),
        ("c,C", "act('coach')"),
        ("question_mark", "act('rules')"),
        ("pageup", "scroll(-3)"),
        ("pagedown", "scroll(3)"),
    ]

    def __init__(self, record: Record, seat: int | None = None, coach: bool = False) -> None:
        super().__init__()
        self._record, self._names, self._opens_coach = record, player_names(record), coach
        self.seat, self.index = seat, 0
        self._frames = frames(record, seat)
        self._advice: dict[int, Words] = {}

    def compose(self) -> ComposeResult:
        yield Static(id="header")
        yield Felt()
        yield Bar("buttons")
        yield Bar("footer")

    def on_mount(self) -> None:
        self._draw()
        if self._opens_coach:
            self.action_act("coach")

    def action_scroll(self, lines: int) -> None:
        self.query_one(Board).shift(lines)

    def on_bar_pressed(self, event: Bar.Pressed) -> None:
        self.action_act(event.action)

    @work
    async def action_act(self, action: str | None) -> None:
        ask, last = self.app.push_screen_wait, len(self._frames) - 1
        if action == "menu":
            choices = {button.action: button.label for button in self._buttons()[2:]}
            action = await ask(picker(_("Menu"), choices))
        ends = [n for n, frame in enumerate(self._frames) if frame.scene.scores]
        jumps = {
            "back": max(self.index - 1, 0),
            "next": min(self.index + 1, last),
            "earlier": max((n for n in ends if n < self.index), default=0),
            "later": min((n for n in ends if n > self.index), default=last),
            "first": 0,
            "last": last,
        }
        if action in jumps:
            self.index = jumps[action]
        elif action == "eyes":
            await self._choose_eyes({"all": _("All cards open")})
        elif action == "coach":
            if self.seat is not None or await self._choose_eyes({}):
                await self._coach(self.seat or 0)
        elif action == "rules":
            await ask(rules_dialog(self._record.replay().rules, self.app.say))
        elif action == "leave" and self.is_current:
            self.dismiss()
            return
        self._draw()

    async def _choose_eyes(self, extra: dict[str, Words]) -> bool:
        choices = extra | {str(seat): name for seat, name in enumerate(self._names)}
        answer = await self.app.push_screen_wait(picker(_("See as"), choices))
        if answer:
            self.seat = None if answer == "all" else int(answer)
            self._frames, self._advice = frames(self._record, self.seat), {}
        return bool(answer)

    async def _coach(self, seat: int) -> None:
        from cabo_bots.coach import review
        from cabo_net.words.advice import mistake_words

        choices = {}
        for mistake in await asyncio.to_thread(review, self._record, seat):
            index = max(n for n, frame in enumerate(self._frames) if frame.step == mistake.step)
            words = mistake_words(mistake, self._names)
            choices[str(index)], self._advice[index] = words[0], joined("\n", words)
        title = _("The costliest moves of {name}").format(name=self._names[seat])
        body: Words = "" if choices else _("The coach finds no costly move. Well played!")
        answer = await self.app.push_screen_wait(picker(title, choices, body=body, classes="wide"))
        if answer in choices:
            self.index = int(answer)

    def _buttons(self) -> list[Button]:
        return [
            Button("back", _("Back"), "←"),
            Button("next", _("Next"), "→"),
            Button("eyes", _("See as"), "v"),
            Button("coach", _("Coach"), "c"),
            Button("leave", _("Leave"), "q"),
        ]

    def _draw(self) -> None:
        step, scene, log = self._frames[self.index]
        earlier = self._frames[max(0, self.index - 30) : self.index]
        old = [line for frame in earlier for line in frame.log]
        picture = Picture(scene, self._names, self.seat, say=self.app.say)
        self.query_one(Felt).show(picture, old, log, self._advice.get(self.index, ""))
        heading: tuple[Words, ...] = (
            _("Replay"),
            joined(" ", [_("Round"), str(scene.round)]),
            _("move {number} of {count}").format(number=step, count=self._frames[-1].step),
            _("All cards open") if self.seat is None else self._names[self.seat],
        )
        self.query_one("#header", Static).update(Text(self.app.say(joined(" · ", heading))))
        buttons = self._buttons()
        self.query_one("#buttons", Bar).show(buttons)
        keys = [Button("later", _("Round"), "↑↓"), Button("menu", _("Menu"), _("Enter"))]
        self.query_one("#footer", Bar).show([*buttons[:2], *keys, *buttons[2:]])
