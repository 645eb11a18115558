"""The people at one keyboard or phone, seated at one table, wherever its host runs."""

import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Literal, Protocol

from cabo import Record, Rules
from cabo_net import messages as m
from cabo_net.actions import ACTIONS
from cabo_net.client.client import Contact, DuplicateHost, Mismatch, News
from cabo_net.lan.refusals import refusal
from cabo_net.phrase import TranslatedError, Words, _, joined
from cabo_net.viewer.chat import ChatLog
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.narration import note_of, table_changes
from cabo_net.viewer.playback import Playback
from cabo_net.words.actions import action_labels
from cabo_net.words.game import winner_words
from cabo_net.words.table import stand_in_words, warning_words

Stage = Literal["lobby", "playing", "result", "between-games"]
"""Where this person is. They stay at a game's result until they leave it or another is dealt."""
TRANSITIONS: dict[tuple[Stage, str], Stage] = {
    ("lobby", "playing"): "playing",
    ("lobby", "over"): "result",
    ("playing", "over"): "result",
    ("playing", "lobby"): "result",
    ("result", "playing"): "playing",
    ("result", "leave the result"): "between-games",
    ("between-games", "playing"): "playing",
    ("between-games", "over"): "result",
}
"""The events are the phase of each new state, and one choice. Any other pair changes nothing."""

Situation = Literal["secret", "round-over", "held-up", "idle", "choosing", "over", "waiting"]


class Channel(Protocol):
    """One seat's way to its host."""

    @property
    def news(self) -> SimpleQueue[News | None]: ...
    def move(self, answered: m.State, move: str) -> None: ...
    def send(self, message: m.FromHere) -> None: ...
    def close(self) -> None: ...


class Viewer:
    """All that a front end needs: what to show, what this person may do, and the way to do it.

    It speaks in phrases, which the front end puts into this person's language. A host's or a
    guest's viewer adds to what it offers.
    """

    has_company = False
    """Whether people elsewhere can be at the table."""
    is_remote = False
    """Whether the host runs on another machine, and so can be lost."""
    begins_in_lobby = False

    def __init__(self, channels: Sequence[Channel]) -> None:
        self._channels = channels
        self.stage: Stage = "lobby"
        self.playback, self.chat = Playback(len(channels)), ChatLog()
        self.is_lost = False
        self.refused: m.Refused | None = None
        self.last_seat: int | None = None
        """This person's seat in the last game that was played to its end."""
        self.on_news: Callable[[], object] = lambda: None
        """Called from another thread, when `update` has work to do."""
        self._inbox = SimpleQueue[tuple[int, News]]()
        self._choice: tuple[object, Choice] | None = None
        self._is_closed = False
        for index in range(len(channels)):
            threading.Thread(target=self._listen, args=[index], daemon=True).start()

    # What there is to show

    @property
    def latest_state(self) -> m.State | None:
        """The newest state, which may be ahead of the scene."""
        return self.playback.stream.latest

    @property
    def shown_state(self) -> m.State | None:
        """The newest state of the game that is shown. A later game may have other seats."""
        moment, state = self.playback.moment, self.latest_state
        is_later = moment and state and (not state.view or state.game != moment.state.game)
        return moment.state if moment and is_later else state

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in state.seats] if (state := self.shown_state) else []

    @property
    def is_at_game(self) -> bool:
        return self.stage in ("playing", "result")

    @property
    def is_finished(self) -> bool:
        """Whether there is nothing more to stay for, as at the end of a lesson."""
        return False

    @property
    def ended(self) -> TranslatedError | None:
        """Why the host has sent this person away, if it has."""
        return refusal(self.refused) if self.refused else None

    @property
    def has_no_host(self) -> bool:
        return self.is_lost or bool(self.latest_state and self.latest_state.paused == "host-left")

    @property
    def has_stand_in(self) -> bool:
        seat = self.latest_state and self.latest_state.own_seat
        return bool(seat and seat.presence == "idle")

    @property
    def could_sit(self) -> bool:
        """Whether this person only watches, and a seat is free."""
        state = self.latest_state
        return bool(state and state.seat is None and state.has_free_seat and not self.has_no_host)

    @property
    def can_move(self) -> bool:
        return self.playback.can_move and not self.pause_reason()

    @property
    def choice(self) -> Choice | None:
        """The move in the making, if this person is asked for one."""
        moment = self.playback.moment
        if not moment or not self.can_move:
            return None
        question = (moment.state.game, moment.view.seat, moment.state.number)
        if not self._choice or self._choice[0] != question:
            self._choice = question, Choice(moment.view)
        return self._choice[1]

    @property
    def situation(self) -> Situation:
        """What this person is waiting for, or is waited for to do, during a game."""
        moment = self.playback.moment
        assert moment
        if self.playback.waiting:
            return "secret" if moment.scene.covered else "round-over"
        if self.pause_reason():
            return "held-up"
        if self.has_stand_in:
            return "idle"
        if self.can_move:
            return "choosing"
        return "over" if moment.view.to_move is None else "waiting"

    def prompt(self) -> Words:
        moment, state = self.playback.moment, self.latest_state
        assert moment and state
        match self.situation:
            case "secret":
                return joined(" ", [note_of(moment.scene), _("Remember, then press any key.")])
            case "round-over":
                return _("The round is over.")
            case "held-up":
                return self.pause_reason()
            case "idle":
                return joined(" ", [stand_in_words(state), _("Press any key to take over.")])
            case "choosing" if choice := self.choice:
                return choice.prompt()
            case "over":
                you = moment.view.seat if self.playback.says_you else None
                winners = winner_words(moment.view.winners, self.names, you)
                return joined(" ", [winners, self.ended.phrase if self.ended else ""])
        return _("Waiting for {name}…").format(name=self.names[moment.view.to_move or 0])

    def pause_reason(self) -> Words:
        """Say why the game stands still, if it does."""
        paused = self.latest_state and self.latest_state.paused
        if paused == "host-left":
            return _("The host has left. Wait for them, or let one of you host from here.")
        if self.is_lost:
            return _("The host does not answer. Waiting for it to come back.")
        if paused == "cannot-save":
            return _("Paused: the host cannot save the game. Is its disk full?")
        return _("The host has paused the game.") if paused else ""

    def invitation(self) -> Words:
        """Return the address and the code, for a host to tell the others."""
        return ""

    def link(self) -> str:
        """Return the link for a host to show to phones."""
        return ""

    def guide(self) -> Words:
        """Return any advice for a learner."""
        return ""

    def record(self) -> Record | None:
        """Return the last game that was played to its end."""
        return None

    def leave_warning(self) -> Words:
        is_seated = self.latest_state and self.latest_state.own_seat
        kept = _("A bot will play for you. Join again to get your seat back.")
        return kept if self.has_company and is_seated and self.stage == "playing" else ""

    def resume_hint(self) -> Words:
        """Say how to go on with a game that was left."""
        return ""

    # What this person may do

    def offers(self) -> dict[str, Words]:
        """Label each thing that this person may do now, besides moving, by its action."""
        chat = joined(" ", [_("Chat"), f"({self.chat.unread})" if self.chat.unread else ""])
        offers: dict[str, Words] = {"chat": chat} if self.has_company else {}
        if not (state := self.latest_state):
            return offers
        is_alone_with_bots = sum(seat.role == "person" for seat in state.seats) == 1
        if self.can_move and (state.assist or is_alone_with_bots):
            offers["hint"] = _("Hint")
        if self.stage == "result" or (not self.is_at_game and self.record()):
            offers["review"] = _("Replay with the coach")
        if self.stage == "result" and state.goes_on and not self.refused:
            offers["lobby"] = _("On to the next game")
        for name, label in action_labels(state).items():
            action = ACTIONS[name]
            if action.is_allowed(state) and (self.has_company or not action.needs_company):
                offers[name] = label
        return offers

    def offered(self, *actions: str) -> dict[str, Words]:
        """Return those of these actions that are on offer, in this order, with their labels."""
        offers = self.offers()
        return {action: offers[action] for action in actions if action in offers}

    def do(self, action: str, subject: str | Rules = "") -> None:
        """Carry out an offer. The host ignores one of its actions that is not allowed."""
        if action in ACTIONS:
            self._send(m.Command(action, subject))
        elif action == "chat":
            self._send(m.Chat(str(subject)[: m.MAX_CHAT]))
        elif action == "lobby" and self.stage == "result":
            self.stage = TRANSITIONS[self.stage, "leave the result"]
            self.playback.clear()

    def move(self, move: str) -> None:
        moment, stream = self.playback.moment, self.playback.stream
        assert moment
        stream.answered, self._choice = (moment.state.game, moment.state.number), None
        stream.asked.append(moment.view)
        self._channels[self.playback.holder].move(moment.state, move)

    def resume_control(self) -> bool:
        """Take over from the bot that plays for us, and return whether one did."""
        if had_stand_in := self.has_stand_in:
            self._send(m.Back())
        return had_stand_in

    # Following the table

    def hear(self, news: News, channel: int = 0) -> None:
        """Queue news for `update`. Any thread may call this."""
        self._inbox.put((channel, news))
        self.on_news()

    def update(self) -> list[Words]:
        """Take in the news, and return what is worth a line in the log."""
        lines: list[Words] = []
        while not self._inbox.empty():
            index, news = self._inbox.get()
            stream = self.playback.streams[index]
            match news:
                case m.State():
                    lines += table_changes(stream.latest, news) if index == 0 else ()
                    lines += self.playback.missed_in_lobby(news) if self.has_company else ()
                    is_new = stream.add(news) or not news.view
                    if is_new and index == self.playback.holder:
                        self.stage = TRANSITIONS.get((self.stage, news.phase), self.stage)
                        self.last_seat = news.seat if news.is_over else self.last_seat
                case m.Said(name) if index == 0:
                    own = stream.latest and stream.latest.own_seat
                    self.chat.add(news, bool(own and own.name == name))
                case m.Rejected(None):
                    lines.append(_("That was too much chat at once. Wait a moment."))
                case m.Rejected(reason=reason):
                    stream.answered = None
                    lines.append(_("That move was refused: {reason}").format(reason=reason))
                case Contact(restored):
                    self.is_lost = self.is_remote and not restored and self.stage != "result"
                case Mismatch() | DuplicateHost():
                    lines.append(warning_words(news))
                case m.Refused():
                    self.refused = news
        return [line for line in lines if line]

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed, self.on_news = True, lambda: None
            self._disconnect()

    def _disconnect(self) -> None:
        for channel in self._channels:
            channel.close()

    def _send(self, message: m.FromHere) -> None:
        self._channels[self.playback.holder].send(message)

    def _listen(self, index: int) -> None:
        while (news := self._channels[index].news.get()) is not None:
            self.hear(news, index)
