"""Stepping through a record on the table."""

import asyncio
from bisect import bisect_left
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from cabo_net.phrase import Words, _, joined
from cabo_net.screens.app import Bindings, CaboApp
from cabo_net.screens.board import Board, ButtonBar, TableArea, log_texts
from cabo_net.screens.layout import Picture
from cabo_net.viewer.choice import Button
from cabo_net.viewer.narration import round_heading
from cabo_net.viewer.replay import WELL_PLAYED, Remark, ReplayOptions, frames, player_names, remarks

PRINTED_LINES = 6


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
        ("o,O", "act('output')"),
        ("question_mark", "act('rules')"),
        ("pageup", "scroll(-3)"),
        ("pagedown", "scroll(3)"),
    ]

    def __init__(self, study: ReplayOptions) -> None:
        super().__init__()
        self._study, self._record, self._names = study, study.record, player_names(study.record)
        self.seat, self._frames = study.seat, frames(study.record, study.seat, study.prints)
        steps = [frame.step for frame in self._frames]
        self.index = min(bisect_left(steps, study.move), len(steps) - 1)
        self._remarks: dict[int, Remark] | None = None
        """By frame, once the coach has been asked."""

    def compose(self) -> ComposeResult:
        yield Static(id="header")
        yield TableArea()
        yield ButtonBar("buttons")
        yield ButtonBar("footer")

    def on_mount(self) -> None:
        self._draw()
        if self._study.coach:
            self.action_act("coach")

    def action_scroll(self, lines: int) -> None:
        self.query_one(Board).shift(lines)

    def on_button_bar_pressed(self, event: ButtonBar.Pressed) -> None:
        self.action_act(event.action)

    @work
    async def action_act(self, action: str | None) -> None:
        front, last = self.app.front, len(self._frames) - 1
        if action == "menu":
            choices = {button.action: button.label for button in self._buttons()[2:]}
            action = await front.pick(_("Menu"), choices)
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
        elif action == "output" and (printed := self._frames[self.index].printed):
            await front.choose(_("Output"), {}, body="\n".join(printed), look="wide")
        elif action == "rules":
            await front.show_rules(self._frames[0].scene.rules)
        elif action == "leave" and self.is_current:
            self.dismiss()
            return
        self._draw()

    async def _choose_eyes(self, extra: dict[str, Words]) -> bool:
        choices = extra | {str(seat): name for seat, name in enumerate(self._names)}
        if answer := await self.app.front.pick(_("See as"), choices):
            self.seat = None if answer == "all" else int(answer)
            self._frames, self._remarks = frames(self._record, self.seat, self._study.prints), None
        return bool(answer)

    async def _coach(self, seat: int) -> None:
        """Go to the next costly move, and from the last to the first."""
        is_first = self._remarks is None
        if self._remarks is None:
            made = await asyncio.to_thread(
                remarks, self._record, seat, self._frames, len(self._frames)
            )
            self._remarks = {remark.frame: remark for remark in made}
        start = self.index - 1 if self._study.move else -1  # The remark lies before its move.
        later = (
            frame for frame in self._remarks if frame >= (start if is_first else self.index + 1)
        )
        self.index = next(later, next(iter(self._remarks), self.index))
        if not self._remarks:
            await self.app.front.tell(_("Coach"), WELL_PLAYED)

    def _buttons(self) -> list[Button]:
        return [
            Button("back", _("Back"), "←"),
            Button("next", _("Next"), "→"),
            Button("coach", _("Next costly move") if self._remarks else _("Coach"), "c"),
            Button("eyes", _("See as"), "v"),
            *([Button("output", _("Output"), "o")] if self._frames[self.index].printed else []),
            Button("leave", _("Leave"), "q"),
        ]

    def _draw(self) -> None:
        (step, scene, log, printed), say = self._frames[self.index], self.app.say
        earlier = self._frames[max(0, self.index - 30) : self.index]
        texts = log_texts([line for frame in earlier for line in frame.log], log, say)
        place = _("move {number} of {count}").format(number=step, count=self._frames[-1].step)
        guide: Words = joined("\n", [*log[:1], *printed[:PRINTED_LINES]]) if printed else ""
        texts = texts[: len(texts) - len(log)] if printed and not log[1:] else texts
        if self._remarks and (remark := self._remarks.get(self.index)):
            scene, guide = remark.scene, joined("\n", remark.words)
            number = list(self._remarks).index(self.index) + 1
            place = _("costly move {number} of {count}").format(
                number=number, count=len(self._remarks)
            )
        self.query_one(TableArea).show(
            Picture(scene, self._names, self.seat, say=say), texts, guide
        )
        eyes = _("All cards open") if self.seat is None else self._names[self.seat]
        heading = [_("Replay"), round_heading(scene), place, eyes]
        self.query_one("#header", Static).update(Text(say(joined(" · ", heading))))
        buttons = self._buttons()
        self.query_one("#buttons", ButtonBar).show(buttons)
        keys = [Button("later", _("Round"), "↑↓"), Button("menu", _("Menu"), _("Enter"))]
        self.query_one("#footer", ButtonBar).show([*buttons[:3], *keys, *buttons[3:]])
