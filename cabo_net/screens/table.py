"""The table during a game."""

from math import ceil
from time import monotonic

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.timer import Timer
from textual.widgets import Static

from cabo.marks import Place
from cabo_net.follow.choice import Button, Choice
from cabo_net.follow.lesson import Lesson
from cabo_net.follow.rule_words import rules_name
from cabo_net.follow.sitting import Sitting
from cabo_net.follow.words import presence_words, winner_words
from cabo_net.i18n import _
from cabo_net.screens import table_menu
from cabo_net.screens.board import Bar, Board, Felt
from cabo_net.screens.cursor import Spot, grid, moved
from cabo_net.screens.dialogs import Dialog
from cabo_net.screens.layout import Picture
from cabo_net.screens.seated import Seated
from cabo_net.screens.settings import next_pace, pace_words

_ARROWS = ("left", "right", "up", "down")


class TableScreen(Seated):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.follower = sitting.follower
        self.choice: Choice | None = None
        self.cursor: Spot = "menu"
        self._asked: object = None
        self._was_over = self._was_closed = False
        self._hint = ""
        self._timer: Timer | None = None
        self._clock: tuple[object, float] = (None, 0.0)

    def compose(self) -> ComposeResult:
        yield Static(id="header")
        yield Felt()
        yield Static(id="prompt")
        yield Bar("buttons")
        yield Bar("footer")

    # Following the game

    def tell(self, lines: list[str]) -> None:
        self.follower.log += lines
        self._drop_outdated_dialogs()
        wait = self._play_out()
        self._renew_choice()
        self._draw()
        if self._timer:
            self._timer.stop()
        if wait or (self.sitting.state and self.sitting.state.clock):
            self._timer = self.set_timer(min(wait or 1, 1), lambda: self.tell([]))

    def _drop_outdated_dialogs(self) -> None:
        is_over, is_closed = self.sitting.is_over, bool(self.sitting.ended)
        is_rematch = not is_over
        offer_lapsed = is_closed and not self._was_closed and self.app.screen.has_class("result")
        if self._was_over and (is_rematch or offer_lapsed):
            self.uncover()
        self._was_over, self._was_closed = is_over, is_closed

    def _play_out(self) -> float | None:
        """Show each scene that is due. Behind a dialog, the game waits."""
        follower = self.follower
        while self.app.screen is self:
            if (wait := follower.due_in(monotonic(), self.app.preferences.pace)) != 0:
                return wait
            if follower.stream.beats:
                follower.advance(monotonic())
            else:
                self._hand_over()
        return None

    def _hand_over(self) -> None:
        holder = self.follower.next_holder()
        state = self.follower.streams[holder or 0].latest
        assert holder is not None and state
        name = state.seats[state.seat or 0].name
        title = _("Pass the keyboard to {name}.").format(name=name)
        ready = {"ready": _("I am {name}").format(name=name)}
        dialog = Dialog(
            title, _("The others look away from secret cards."), ready, classes="opaque"
        )
        self.app.push_screen(dialog, lambda _answer: self.follower.hand_over(holder))

    def _renew_choice(self) -> None:
        beat = self.follower.beat
        if not beat or not self.sitting.can_move:
            self.choice, self._hint = None, ""
        elif not self.choice or self._asked != (beat.view.seat, beat.state.number):
            self.choice, self._hint = Choice(beat.view), ""
            self._asked = (beat.view.seat, beat.state.number)
            self._place_cursor()
            if self.app.preferences.bell and beat.view.phase == "turn":
                self.app.bell()

    def _place_cursor(self) -> None:
        if choice := self.choice:
            targets = [place for place in choice.targets() if place not in choice.picked]
            self.cursor = targets[0] if choice.verb and targets else self._buttons()[0].action

    # Drawing

    def _draw(self) -> None:
        beat, state, choice = self.follower.beat, self.sitting.state, self.choice
        if not beat or not state:
            return
        if not any(self.cursor in row for row in self._grid()):
            self.cursor = self._buttons()[0].action
        scene, log = beat.scene, list(self.follower.log)
        fresh = max(1, len(scene.log)) if scene.scores else 1
        if scene.note and not scene.covered:
            log, fresh = [*log, scene.note], 2
        picture = Picture(
            scene,
            self.sitting.names,
            beat.view.seat,
            [presence_words(seat) for seat in state.seats],
            choice.picked if choice else (),
            None if isinstance(self.cursor, str) else self.cursor,
        )
        guide = self._hint or self.sitting.guide()
        self.query_one(Felt).show(picture, log[:-fresh], log[-fresh:], guide)
        self.query_one("#header", Static).update(Text(" · ".join(self._heading())))
        self.query_one("#prompt", Static).update(Text(self._prompt()))
        self.query_one("#buttons", Bar).show(self._buttons(), self.cursor)
        self.query_one("#footer", Bar).show(self._keys())

    def _heading(self) -> list[str]:
        beat, state = self.follower.beat, self.sitting.state
        assert beat and state
        parts = ["CABO", f"{_('Round')} {beat.scene.round}", rules_name(state.rules.name)]
        parts += [_("Spectators: {count}").format(count=state.watchers)] * bool(state.watchers)
        if state.clock and not self.sitting.hold_up():
            if self._clock[0] != state.serial:
                self._clock = (state.serial, monotonic() + state.clock)
            left = max(0, ceil(self._clock[1] - monotonic()))
            parts.append(_("{seconds} s left").format(seconds=left))
        return parts

    def _prompt(self) -> str:
        sitting, beat, state = self.sitting, self.follower.beat, self.sitting.state
        assert beat and state
        if self.follower.waiting and beat.scene.covered:
            return f"{beat.scene.note} {_('Remember, then press any key.')}"
        if self.follower.waiting:
            return _("The round is over.")
        if hold_up := sitting.hold_up():
            return hold_up
        if state.seat is not None and state.seats[state.seat].presence == "idle":
            return _("Your time ran out, and a bot plays for you. Press any key to take over.")
        if self.choice:
            return self.choice.prompt()
        if beat.view.to_move is None:
            return f"{winner_words(beat.view.winners, sitting.names)} {sitting.ended or ''}"
        return _("Waiting for {name}…").format(name=sitting.names[beat.view.to_move])

    def _buttons(self) -> list[Button]:
        sitting, state = self.sitting, self.sitting.state
        menu = Button("menu", _("Menu"))
        if self.follower.waiting:
            return [Button("go-on", _("Continue"))]
        if self.choice:
            wants_hint = sitting.allows_hints and not self.choice.is_half_made
            return [*self.choice.buttons(), *[Button("hint", _("Hint"), "h")] * wants_hint, menu]
        if sitting.has_no_host:
            can_host = bool(sitting.guest and sitting.guest.copy)
            ways = [Button("take-over", _("Host from here"))] * can_host
            return [menu, *ways, Button("new-host", _("Join the new host"))]
        if state and state.paused and sitting.host:
            return [Button("carry-on", _("Carry on")), menu]
        if sitting.is_over and self.follower.is_up_to_date:
            return [Button("result", _("Result")), menu]
        return [Button("wait", "…"), menu]

    def _keys(self) -> list[Button]:
        if self.follower.waiting:
            return [Button("go-on", _("Continue"), _("Enter"))]
        choice = self.choice
        keys = [button for button in self._buttons() if button.key]
        if choice and choice.verb:
            keys[:0] = [Button("", _("Pick"), f"←→ {_('Enter')}")]
        if choice and choice.is_half_made:
            keys.append(Button("back", _("Back"), "Esc"))
        keys += [Button("rules", _("Rules"), "?"), Button("scores", _("Scores"), "s")]
        keys += [Button("chat", _("Chat"), "m")] * self.sitting.is_on_lan
        return [*keys, Button("leave", _("Leave"), "q"), Button("settings", _("Pace"), "+/-")]

    def _grid(self) -> list[list[Spot]]:
        beat = self.follower.beat
        assert beat
        order = Picture(beat.scene, self.sitting.names, beat.view.seat).order
        targets = self.choice.targets() if self.choice else []
        return grid(targets, order, [button.action for button in self._buttons()])

    # Keys and the mouse

    def on_key(self, event: events.Key) -> None:
        event.stop()
        key, beat = event.key, self.follower.beat
        if not beat or self.sitting.come_back():
            return
        typed, choice = (event.character or "").lower(), self.choice
        shortcuts = {button.key: button.action for button in self._keys()} | {"q": "leave"}
        if self.follower.waiting and (beat.scene.covered or key in ("enter", "space")):
            self.press("go-on")
        elif key in ("pageup", "pagedown") or (key in ("up", "down") and len(self._grid()) == 1):
            self.query_one(Board).shift(3 if key.endswith("down") else -3)
            return
        elif key in _ARROWS:
            self.cursor = moved(self._grid(), self.cursor, key)
        elif key in ("enter", "space") and isinstance(self.cursor, str):
            self.press(self.cursor)
        elif key in ("enter", "space") and choice and isinstance(self.cursor, tuple):
            confirms = key == "enter" and choice.is_exchange and self.cursor in choice.picked
            self.press("confirm") if confirms else self._pick(self.cursor)
        elif key in ("escape", "backspace"):
            self.press("back" if choice and choice.is_half_made else "menu")
        elif typed in ("+", "=", "-"):
            self._change_pace(1 if typed == "-" else -1)
        elif typed.isdecimal() and choice and choice.targets():
            seat = self.cursor[0] if isinstance(self.cursor, tuple) else choice.targets()[0][0]
            self._pick((seat, (int(typed) - 1) % 10))
        elif typed in shortcuts or typed in ("?", "s"):
            self.press(shortcuts.get(typed) or {"?": "rules", "s": "scores"}[typed])
        self.tell([])

    def on_bar_pressed(self, event: Bar.Pressed) -> None:
        offered = [button.action for button in (*self._buttons(), *self._keys())]
        if event.action in offered and not self.sitting.come_back():
            self.press(event.action)
            self.tell([])

    def on_board_clicked(self, event: Board.Clicked) -> None:
        target, choice, beat = event.target, self.choice, self.follower.beat
        if self.follower.waiting and beat and beat.scene.covered:
            self.press("go-on")
        elif choice and isinstance(target, tuple):
            self._pick(target)
        elif choice:
            meant = {"deck": ("draw",), "discard": ("take", "discard"), "hand": ("replace",)}
            for button in choice.buttons():
                if button.action in meant[str(target)]:
                    self.press(button.action)
        self.tell([])

    def press(self, action: str) -> None:
        choice = self.choice
        if action == "go-on":
            self._go_on()
        elif action == "hint":
            self._hint = self.sitting.hint()
        elif action == "cabo":
            self._call_cabo()
        elif choice and action in [button.action for button in choice.buttons()]:
            self._send(choice.press(action))
            self._place_cursor()
        else:
            self.run_worker(table_menu.perform(self, action))

    def _pick(self, place: Place) -> None:
        if (choice := self.choice) and place in choice.targets():
            self.cursor = place
            self._send(choice.pick(place))
            if not choice.is_exchange:
                self._place_cursor()

    def _send(self, move: str | None) -> None:
        if move:
            self.sitting.move(move)
            self.choice = None

    @work
    async def _call_cabo(self) -> None:
        asked, consequence = self._asked, _("Everybody else gets one more turn.")
        if await self.confirms(_("Call Cabo?"), consequence):
            is_still_asked = self.sitting.can_move and asked == self._asked
            self._send("cabo" if is_still_asked else None)

    def _go_on(self) -> None:
        self.follower.go_on(monotonic())
        if isinstance(self.sitting, Lesson) and self.sitting.is_learnt:
            self.finish("learnt")
        elif self.sitting.is_over and self.follower.is_up_to_date:
            self.press("result")

    def _change_pace(self, steps: int) -> None:
        preferences = self.app.preferences
        preferences.pace = next_pace(preferences.pace, steps)
        preferences.save()
        self.follower.log.append(pace_words(preferences.pace))
