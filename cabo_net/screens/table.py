"""The table during a game."""

from math import ceil
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widgets import Static

from cabo.moves import Place
from cabo_net.menus.settings import next_pace, pace_words
from cabo_net.phrase import Words, _, joined
from cabo_net.screens.app import Bindings
from cabo_net.screens.board import Board, ButtonBar, TableArea, log_texts
from cabo_net.screens.cards import INK
from cabo_net.screens.cursor import Spot, grid, moved
from cabo_net.screens.dialogs import Dialog
from cabo_net.screens.layout import SIZES, Picture
from cabo_net.screens.sheets import invitation_dialog
from cabo_net.screens.side import SidePanel, has_room
from cabo_net.screens.viewer_screen import ViewerScreen
from cabo_net.viewer.choice import KEYS, Button, Choice, as_buttons
from cabo_net.viewer.hints import Hint, hint_for
from cabo_net.viewer.narration import log_of, note_of, round_heading
from cabo_net.viewer.scene import pointing_at
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.rules import rules_name
from cabo_net.words.table import chat_line, presence_words, spectator_words

_LETTERS = sorted({*KEYS.values(), "h", "m"})
"""What each does depends on the buttons that are on offer."""
_BARS = 4
"""The header, the prompt, the buttons and the footer take a line each."""


class TableScreen(ViewerScreen):
    """Draws the viewer's scenes at the player's pace, and turns keys and clicks into choices."""

    BINDINGS: ClassVar[Bindings] = [
        *((arrow, f"cursor('{arrow}')") for arrow in ("left", "right", "up", "down")),
        ("enter", "select(True)"),
        ("space", "select(False)"),
        ("escape,backspace", "back"),
        ("pageup", "scroll(-3)"),
        ("pagedown", "scroll(3)"),
        ("plus,equals_sign", "pace(-1)"),
        ("minus", "pace(1)"),
        ("question_mark", "press('rules')"),
        ("s,S", "press('scores')"),
        ("q,Q", "press('leave')"),
        *((str(slot % 10), f"slot({slot - 1})") for slot in range(1, 11)),
        *((f"{letter},{letter.upper()}", f"shortcut('{letter}')") for letter in _LETTERS),
    ]

    def __init__(self, viewer: Viewer, invites: bool = False) -> None:
        """Set up the screen. One that `invites` shows the address and code until all are back."""
        super().__init__(viewer)
        self._invitation = invitation_dialog(viewer, self.app) if invites else None
        self._has_missed_anybody = False
        self.playback = viewer.playback
        self.choice: Choice | None = None
        self.cursor: Spot = "menu"
        self._was_over = self._was_closed = False
        self._hint: Hint | None = None
        self._timer: Timer | None = None
        self._clock: tuple[object, float] = (None, 0.0)

    def compose(self) -> ComposeResult:
        yield Static(id="header")
        with Horizontal(id="middle"):
            yield TableArea()
            yield SidePanel(self.viewer)
        yield Static(id="prompt")
        yield ButtonBar("buttons")
        yield ButtonBar("footer")

    def on_mount(self) -> None:
        if self._invitation:
            self.app.push_screen(self._invitation)

    # Following the game

    def tell(self, lines: list[Words]) -> None:
        if self.viewer.latest_state and not self.viewer.is_at_game:
            self.finish(None)
            return
        self.playback.log += lines
        self._drop_outdated_dialogs()
        wait = self._play_out()
        self._renew_choice()
        self._draw()
        if self._timer:
            self._timer.stop()
        if wait or (self.viewer.latest_state and self.viewer.latest_state.clock):
            self._timer = self.set_timer(min(wait or 1, 1), lambda: self.tell([]))

    def on_resize(self) -> None:
        self.set_class(has_room(self.size), "roomy")
        self._draw()

    def _drop_outdated_dialogs(self) -> None:
        is_over, is_closed = self.viewer.stage == "result", bool(self.viewer.ended)
        is_rematch = self.viewer.stage == "playing"
        offer_lapsed = is_closed and not self._was_closed and self.app.screen.has_class("result")
        if self._was_over and (is_rematch or offer_lapsed):
            self.uncover()
        self._was_over, self._was_closed = is_over, is_closed
        if self.app.screen is self._invitation and (state := self.viewer.latest_state):
            is_anybody_away = any(seat.presence in ("dropped", "left") for seat in state.seats)
            if self._has_missed_anybody and not is_anybody_away:
                self.uncover()
            self._has_missed_anybody |= is_anybody_away

    def _play_out(self) -> float | None:
        """Show each scene that is due. Behind a dialog, the game waits."""
        playback = self.playback
        while self.app.screen is self:
            if (wait := playback.due_in(monotonic(), self.app.preferences.pace)) != 0:
                return wait
            if playback.stream.moments:
                playback.advance(monotonic())
            else:
                self._hand_over()
        return None

    def _hand_over(self) -> None:
        holder = self.playback.next_holder()
        state = self.playback.streams[holder or 0].latest
        assert holder is not None and state
        name = state.seats[state.seat or 0].name
        title = _("Pass the keyboard to {name}.").format(name=name)
        ready = {"ready": _("I am {name}").format(name=name)}
        dialog = Dialog(
            title, _("The others look away from secret cards."), ready, classes="opaque"
        )
        self.app.push_screen(dialog, lambda _answer: self.playback.hand_over(holder))

    def _renew_choice(self) -> None:
        if (choice := self.viewer.choice) is not self.choice:
            self.choice, self._hint = choice, None
            self._place_cursor()
            if choice and self.app.preferences.bell and choice.view.phase == "turn":
                self.app.bell()

    def _place_cursor(self) -> None:
        if choice := self.choice:
            targets = [place for place in choice.targets() if place not in choice.picked]
            self.cursor = targets[0] if choice.verb and targets else self._buttons()[0].action

    # Drawing

    def _draw(self) -> None:
        viewer, moment, choice, say = self.viewer, self.playback.moment, self.choice, self.app.say
        if not moment or not viewer.shown_state:
            return
        if not any(self.cursor in row for row in self._grid()):
            self.cursor = self._buttons()[0].action
        scene, log = moment.scene, list(self.playback.log)
        fresh = max(1, len(log_of(scene, viewer.names))) if scene.scores else 1
        if (note := note_of(scene)) and not scene.covered:
            log, fresh = [*log, note], 2
        if self._hint and moment.view.seat is not None:
            scene = pointing_at(scene, self._hint.move, moment.view.seat)
        picture = Picture(
            scene,
            viewer.names,
            moment.view.seat,
            [presence_words(seat) for seat in viewer.shown_state.seats],
            choice.picked if choice else (),
            None if isinstance(self.cursor, str) else self.cursor,
            say,
        )
        texts, header = log_texts(log[:-fresh], log[-fresh:], say), Text(say(self._heading()))
        if self.has_class("roomy"):
            self.query_one(SidePanel).show(texts)
            texts = texts[-fresh:]
        elif viewer.chat.unread:
            header = Text(say(self._heading(is_brief=True)))
            header.append("  ").append(f" {chat_line(viewer.chat.lines[-1])} ", f"reverse {INK}")
        self.query_one(TableArea).show(
            picture, texts, self._hint.words if self._hint else viewer.guide()
        )
        self.query_one("#header", Static).update(header)
        self.query_one("#prompt", Static).update(Text(say(viewer.prompt())))
        self.query_one("#buttons", ButtonBar).show(self._buttons(), self.cursor)
        self.query_one("#footer", ButtonBar).show(self._keys())
        self._make_room_for_hint(has_clock=bool(viewer.shown_state.clock))

    def _make_room_for_hint(self, has_clock: bool) -> None:
        """Hide up to two bars where a hint would push a row of cards out of view.

        The footer goes first, and then the header. If the header shows a clock, the prompt goes.
        """
        missing = 0
        if self._hint:
            hint = self.query_one(TableArea).guide_height(self.size.width)
            rows = SIZES[-1].height * len(self.viewer.names)
            missing = rows + hint + _BARS - self.size.height
        self.query_one("#footer").display = missing < 1
        self.query_one("#header").display = missing < 2 or has_clock
        self.query_one("#prompt").display = missing < 2 or not has_clock

    def _heading(self, is_brief: bool = False) -> Words:
        moment, state = self.playback.moment, self.viewer.shown_state
        assert moment and state
        number = round_heading(moment.scene)
        parts = ["CABO", number, rules_name(state.rules.name), spectator_words(state)]
        parts = [number] if is_brief else parts
        if state.clock and not self.viewer.pause_reason():
            if self._clock[0] != state.serial:
                self._clock = (state.serial, monotonic() + state.clock)
            left = max(0, ceil(self._clock[1] - monotonic()))
            parts.append(_("{seconds} s left").format(seconds=left))
        return joined(" · ", parts)

    def _buttons(self) -> list[Button]:
        viewer, menu = self.viewer, Button("menu", _("Menu"))
        if self.playback.waiting:
            return [Button("go-on", _("Continue"))]
        if self.choice:
            hints = [] if self.choice.is_half_made else as_buttons(viewer.offered("hint"), "h")
            return [*self.choice.buttons(), *hints, menu]
        if ways_on := viewer.offered("take-over", "new-host"):
            return [menu, *as_buttons(ways_on)]
        if carry_on := viewer.offered("carry-on"):
            return [*as_buttons(carry_on), menu]
        if viewer.stage == "result" and self.playback.is_up_to_date:
            return [Button("result", _("Result")), menu]
        return [Button("wait", "…"), menu]

    def _keys(self) -> list[Button]:
        if self.playback.waiting:
            return [Button("go-on", _("Continue"), _("Enter"))]
        choice = self.choice
        keys = [button for button in self._buttons() if button.key]
        if choice and choice.verb:
            keys[:0] = [Button("", _("Pick"), joined(" ", ["←→", _("Enter")]))]
        if choice and choice.is_half_made:
            keys.append(Button("back", _("Back"), "Esc"))
        sheets = [Button("rules", _("Rules"), "?"), Button("scores", _("Scores"), "s")]
        chat = as_buttons(self.viewer.offered("chat"), "m")
        keys += [*chat, *sheets] if self.viewer.chat.unread else [*sheets, *chat]
        return [*keys, Button("leave", _("Leave"), "q"), Button("settings", _("Pace"), "+/-")]

    def _grid(self) -> list[list[Spot]]:
        moment = self.playback.moment
        assert moment
        order = Picture(moment.scene, self.viewer.names, moment.view.seat).order
        targets = self.choice.targets() if self.choice else []
        return grid(targets, order, [button.action for button in self._buttons()])

    # Keys and the mouse

    def on_key(self, event: events.Key) -> None:
        """Take a key as "any key" where the prompt asks for one, instead of running its binding."""
        if not self.playback.moment or self.viewer.resume_control():
            event.stop()
        elif self.viewer.situation == "secret":
            event.stop()
            self.action_press("go-on")

    def action_cursor(self, arrow: str) -> None:
        if arrow in ("up", "down") and len(self._grid()) == 1:
            self.action_scroll(3 if arrow == "down" else -3)
        else:
            self.cursor = moved(self._grid(), self.cursor, arrow)
            self.tell([])

    def action_scroll(self, lines: int) -> None:
        self.query_one(Board).shift(lines)

    def action_select(self, may_confirm: bool) -> None:
        choice = self.choice
        if isinstance(self.cursor, str):
            self.action_press(self.cursor)
        elif may_confirm and choice and choice.is_exchange and self.cursor in choice.picked:
            self.action_press("confirm")
        else:
            self._pick(self.cursor)

    def action_back(self) -> None:
        self.action_press("back" if self.choice and self.choice.is_half_made else "menu")

    def action_slot(self, slot: int) -> None:
        if self.choice and (targets := self.choice.targets()):
            self._pick((targets[0][0] if isinstance(self.cursor, str) else self.cursor[0], slot))

    def action_shortcut(self, letter: str) -> None:
        if action := next((each.action for each in self._keys() if each.key == letter), None):
            self.action_press(action)

    def action_pace(self, steps: int) -> None:
        preferences = self.app.preferences
        preferences.pace = next_pace(preferences.pace, steps)
        preferences.save()
        self.tell([pace_words(preferences.pace)])

    def action_press(self, action: str) -> None:
        choice = self.choice
        if action == "go-on":
            self._go_on()
        elif action == "hint":
            self._hint = hint_for(self.playback)
        elif action == "cabo":
            self._call_cabo()
        elif choice and action in [button.action for button in choice.buttons()]:
            self._send(choice.press(action))
            self._place_cursor()
        else:
            self.action_act(action)
        self.tell([])

    def on_button_bar_pressed(self, event: ButtonBar.Pressed) -> None:
        offered = [button.action for button in (*self._buttons(), *self._keys())]
        if event.action in offered and not self.viewer.resume_control():
            self.action_press(event.action)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.playback.moment and self.viewer.situation == "secret":
            self.action_press("go-on")
        elif isinstance(event.target, tuple):
            self._pick(event.target)
        elif self.choice and (action := self.choice.action_for(event.target)):
            self.action_press(action)

    def _pick(self, place: Place) -> None:
        if (choice := self.choice) and place in choice.targets():
            self.cursor = place
            self._send(choice.pick(place))
            if not choice.is_exchange:
                self._place_cursor()
            self.tell([])

    def _send(self, move: str | None) -> None:
        if move:
            self.viewer.move(move)
            self.choice = self._hint = None

    @work
    async def _call_cabo(self) -> None:
        asked = self.choice
        if await self.app.front.confirms(_("Call Cabo?"), _("Everybody else gets one more turn.")):
            self._send("cabo" if asked is self.viewer.choice else None)

    def _go_on(self) -> None:
        if self.playback.is_meant_for_the_last_scene(monotonic()):
            return
        self.playback.go_on(monotonic())
        if self.viewer.is_finished:
            self.finish("learnt")
        elif self.viewer.stage == "result" and self.playback.is_up_to_date:
            self.action_press("result")
