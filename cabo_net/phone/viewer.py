"""The viewer of one browser. It runs in the host, so that the browser is never sent a view."""

from collections.abc import Callable

from cabo import Record, View
from cabo.rules import rules_from
from cabo_net.messages import Attention
from cabo_net.phone.requests import Pick, Press
from cabo_net.phrase import TranslatedError, Words, _, joined
from cabo_net.viewer.choice import Button, Choice, as_buttons
from cabo_net.viewer.hints import Hint, hint_for
from cabo_net.viewer.narration import note_of, talk_of
from cabo_net.viewer.replay import Remark, frames, remarks
from cabo_net.viewer.viewer import Channel, Viewer
from cabo_net.words.rules import rules_name
from cabo_net.words.table import stand_in_words

PACE = 1.0
RESULT_SECONDS = 15.0
"""How long a spectator sees the winner. Nobody may be at a TV to send it on to the lobby."""


class PhoneViewer(Viewer):
    """Takes taps and the time. It has no sockets."""

    has_company = True

    def __init__(
        self,
        channel: Channel,
        pace: float | None = None,
        last_game: Callable[[], Record | None] = lambda: None,
    ) -> None:
        super().__init__([channel])
        self.advice: Hint | None = None
        """The hint, once it has been asked for."""
        self.is_advice_new = False
        """Its words are shown until the next tap, since they may cover cards. Its marks stay."""
        self.scene_number = 0
        self.news: list[Words] = []
        """The last thing that happened."""
        self.said = ""
        """The id of the last line of chat that was taken from the page."""
        self.review: list[Remark] | None = None
        """The coach's remarks on the last game, once they are ready."""
        self.playback.says_you = True
        self._shown_at = 0.0
        self._reviewed: Record | None = None
        self._last_game = last_game
        self._pace = PACE if pace is None else min(pace, PACE)
        self._advised: Choice | None = None

    @property
    def question(self) -> str:
        """An identifier for what a tap would answer now."""
        moment = self.playback.moment
        if not moment:
            return ""
        step = moment.state.step if self.playback.waiting else "move"
        return f"{moment.state.game}.{moment.state.number}.{step}.{self.situation}"

    @property
    def ended(self) -> TranslatedError | None:
        """Why the host has sent this phone away, in words that name no flag."""
        reasons = {
            "under-way": _(
                "A game is under way. Watch it, and join the next one. If you had a seat, ask the "
                "host to free it."
            ),
            "full": _("There is no seat free now. Watch, or ask the host for one."),
        }
        reason = self.refused and reasons.get(self.refused.reason)
        return TranslatedError(reason) if reason else super().ended

    def record(self) -> Record | None:
        return self._last_game()

    @property
    def awaits_record(self) -> bool:
        return (
            self.stage == "result"
            and self.record() is self._reviewed
            and self.review is None
            and self.last_seat is not None
        )

    def wants_review(self) -> bool:
        """Return True once for each game that this player has finished."""
        if self.stage == "playing":
            self.review = None
        elif (record := self.record()) is not self._reviewed:
            self._reviewed, self.review = record, None
            return True
        return False

    def make_review(self) -> None:
        """Have the coach go through the last game. This is slow, so any thread may do it."""
        record, seat = self.record(), self.last_seat
        if record and seat is not None and self.stage != "playing":
            self.review = remarks(record, seat, frames(record, seat))

    def attend(self, is_there: bool) -> None:
        self._send(Attention(is_there))

    def play_out(self, now: float, at_once: bool = False) -> float | None:
        """Take in the news, and go on to the scene that is due. Returns when the next one is."""
        playback = self.playback
        playback.log += (lines := self.update())
        self.news = lines[-1:] or self.news
        self.chat.read()  # The page has its own unread mark.
        while True:
            if playback.waiting and (at_once or self._stand_in_has_moved()):
                playback.go_on(now)
            wait = playback.due_in(now, 0 if at_once else self._pace)
            if wait != 0 or not playback.stream.moments:
                break
            scene, you = playback.advance(now), playback.moment and playback.moment.view.seat
            self._shown_at = now
            told = talk_of(scene, self.names, you, in_full=False)
            self.news = (told[len(scene.moves) :] if scene.end else told[-1:]) or self.news
            self.scene_number += 1
        if self.last_seat is None and playback.is_up_to_date and self.offered("lobby"):
            wait = max(0.0, self._shown_at + RESULT_SECONDS - now)
            if not wait:
                self.do("lobby")
                self.news = []
        if self._advised is not self.choice:
            self.advice = self._advised = None
            self.is_advice_new = False
        return wait or None

    def buttons(self) -> list[Button]:
        if self.playback.waiting:
            is_secret = self.situation == "secret"
            return [Button("go-on", _("Got it, hide it") if is_secret else _("Continue"))]
        if self.situation == "idle":
            return [Button("come-back", _("I am back"))]
        if self.situation == "over":
            review = [] if self.review is None else [Button("review", _("Ask the coach"))]
            return [*as_buttons(self.offered("lobby")), *review]
        if self.could_sit:
            return [Button("sit", _("Join the table"))]
        return self.choice.buttons() if self.choice else []

    def tap(self, request: Press | Pick, now: float) -> None:
        if not self.playback.moment or request.question != self.question:
            return
        choice, move = self.choice, None
        self.is_advice_new = False
        if isinstance(request, Pick):
            is_new = choice and (request.place in choice.picked) != request.picked
            if choice and is_new and request.place in choice.targets():
                move = choice.pick(request.place)
        elif request.action == "hint" and self.offered("hint"):
            if self._advised is not choice:  # A hint can hold up the host for a part of a second.
                self.advice, self._advised = hint_for(self.playback), choice
            self.is_advice_new = True
        elif request.action not in [button.action for button in self.buttons()]:
            return
        elif request.action == "go-on":
            self.playback.go_on(now)
        elif request.action == "lobby":
            self.do("lobby")
            self.news = []
        elif request.action == "come-back":
            self.resume_control()
        elif choice:
            move = choice.press(request.action)
        if move:
            self.move(move)

    def prompt(self) -> Words:
        """Return the prompt, reworded where the terminal's speaks of keys."""
        choice, moment, situation = self.choice, self.playback.moment, self.situation
        if situation == "secret" and moment:
            return note_of(moment.scene)
        if situation == "idle" and self.latest_state:
            return stand_in_words(self.latest_state)
        if situation == "choosing" and choice and choice.is_exchange and choice.picked:
            return _("Pick more of the same value, or tap Exchange.")
        if situation == "choosing" and choice and not choice.verb:
            return _turn_words(choice)
        return super().prompt()

    def pause_reason(self) -> Words:
        if self.has_no_host and self.latest_state and self.latest_state.seat is None:
            return _("The host has left.")
        if self.has_no_host:
            return _("The host has left. Your seat is kept for when they are back.")
        return super().pause_reason()

    def guide(self) -> Words:
        """Explain the turn to somebody who has never played."""
        moment = self.playback.moment
        if self.advice and self.is_advice_new:
            return self.advice.words
        if not moment:
            return ""
        if self.situation == "secret":
            return _("Remember! You will not see it again.")
        if self.situation == "choosing" and self.choice:
            stays_visible = moment.state.assist and moment.view.phase == "look"
            explanation = "" if stays_visible else self.choice.explanation()
            return joined(" ", [self._rules_reminder(moment.view), explanation])
        return ""

    def _rules_reminder(self, view: View) -> Words:
        """Name the rules as a game begins, for somebody who did not see the lobby change them."""
        is_first_look = view.phase == "look" and view.round == 1
        is_new = self._reviewed and rules_from(self._reviewed.rules) != view.rules
        return (
            _("Now under {rules}.").format(rules=rules_name(view.rules.name))
            if is_first_look and is_new
            else ""
        )

    def _stand_in_has_moved(self) -> bool:
        """Return whether a stand-in has moved, which makes whatever waits for a tap stale."""
        moment, state = self.playback.moment, self.latest_state
        return bool(moment and state and state.view and moment.state.number != state.number)


def _turn_words(choice: Choice) -> Words:
    """Name the player's choices, where no card has to be picked yet."""
    view, actions = choice.view, tuple(button.action for button in choice.buttons())
    if view.phase == "drawn":
        return _("You drew the {card}.").format(card=view.drawn)
    words = {
        ("draw", "take", "cabo"): _("Your turn. Draw, take the {card}, or call Cabo."),
        ("draw", "take"): _("Your last turn. Draw, or take the {card}."),
        ("draw", "cabo"): _("Your turn. Draw, or call Cabo."),
    }.get(actions)
    return (
        words.format(card=view.discards[-1] if view.discards else "") if words else choice.prompt()
    )
