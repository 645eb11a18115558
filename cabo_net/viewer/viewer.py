"""The people at one keyboard or phone, seated at one table, wherever its host runs."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Literal, NamedTuple, Protocol

from cabo import Record, Rules
from cabo_net.client.client import Contact, DuplicateHost, Mismatch, News
from cabo_net.lan.refusals import refusal
from cabo_net.messages import (
    MAX_CHAT,
    Back,
    Chat,
    FromHere,
    Refused,
    Rejected,
    Said,
    State,
)
from cabo_net.phrase import TranslatedError, Words, _, joined, labelled
from cabo_net.viewer.choice import Button, Choice
from cabo_net.viewer.narration import note_of
from cabo_net.viewer.playback import Playback
from cabo_net.words.game import winner_words
from cabo_net.words.rules import differences, rules_name
from cabo_net.words.table import clock_words, presence_change, warning_words

Situation = Literal["secret", "round-over", "held-up", "idle", "choosing", "over", "waiting"]


class Channel(Protocol):
    """One seat's way to its host."""

    @property
    def news(self) -> SimpleQueue[News | None]: ...
    def move(self, answered: State, move: str) -> None: ...
    def send(self, message: FromHere) -> None: ...
    def close(self) -> None: ...


class Hint(NamedTuple):
    """The coach's words, and the move that they mean."""

    words: Words
    move: str


class Viewer:
    """All that a front end needs: what to show, what this person may do, and the way to do it.

    It speaks in phrases, which the front end puts into this person's language. A host's or a
    guest's viewer adds to what it offers.
    """

    has_company = False
    """Whether people elsewhere can be at the table."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self._channels = channels
        self.playback = Playback(len(channels))
        self.is_lost = False
        self.ended: TranslatedError | None = None
        self.on_news: Callable[[], object] = lambda: None
        """Called from another thread, when `update` has work to do."""
        self._inbox = SimpleQueue[tuple[int, News]]()
        self.chat = deque[Said](maxlen=100)
        self.unread = 0
        self.has_played = False
        """A game to its end."""
        self.last_seat: int | None = None
        """In the last such game."""
        self._choice: tuple[object, Choice] | None = None
        self._is_closed = False
        for index in range(len(channels)):
            threading.Thread(target=self._listen, args=[index], daemon=True).start()

    # What there is to show

    @property
    def state(self) -> State | None:
        """The newest, which may be ahead of the scene."""
        return self.playback.stream.latest

    @property
    def table(self) -> State | None:
        """The newest of the game that is shown. A later one may have other seats."""
        moment, state = self.playback.moment, self.state
        is_later = moment and state and (not state.view or state.game != moment.state.game)
        return moment.state if moment and is_later else state

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.table.seats] if self.table else []

    @property
    def is_at_game(self) -> bool:
        """Otherwise this person is in the lobby."""
        return bool(self.playback.moment or self.playback.stream.moments)

    @property
    def is_over(self) -> bool:
        """Whether the game that this person is at has ended, and no other has begun."""
        state = self.state
        return bool(state and self.is_at_game and (state.is_over or not state.view))

    @property
    def has_seen_it_through(self) -> bool:
        """Whether a game has been played and none is under way, so that closing is no failure."""
        return self.has_played and (self.is_over or not self.is_at_game)

    @property
    def is_finished(self) -> bool:
        """Whether there is nothing more to stay for, as at the end of a lesson."""
        return False

    @property
    def begins_in_lobby(self) -> bool:
        return self.has_company

    @property
    def has_no_host(self) -> bool:
        return self.is_lost or bool(self.state and self.state.paused == "host-left")

    @property
    def has_stand_in(self) -> bool:
        state = self.state
        return bool(state and state.seat is not None and state.seats[state.seat].presence == "idle")

    @property
    def could_sit(self) -> bool:
        """Whether this person only watches, and a seat is free."""
        state = self.state
        if not state or state.seat is not None or self.has_no_host:
            return False
        is_vacant = any(seat.presence == "vacant" for seat in state.seats)
        return is_vacant if state.view else len(state.seats) < state.size

    @property
    def can_move(self) -> bool:
        is_held_up = self.is_lost or bool(self.state and self.state.paused)
        return self.playback.can_move and not is_held_up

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
        """During a game."""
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
        moment = self.playback.moment
        assert moment
        match self.situation:
            case "secret":
                return joined(" ", [note_of(moment.scene), _("Remember, then press any key.")])
            case "round-over":
                return _("The round is over.")
            case "held-up":
                return self.pause_reason()
            case "idle":
                return joined(" ", [self.stand_in_reason(), _("Press any key to take over.")])
            case "choosing" if choice := self.choice:
                return choice.prompt()
            case "over":
                winners = winner_words(moment.view.winners, self.names)
                return joined(" ", [winners, self.ended.phrase if self.ended else ""])
        return _("Waiting for {name}…").format(name=self.names[moment.view.to_move or 0])

    def stand_in_reason(self) -> Words:
        if self.state and self.state.turn_seconds:
            return _("Your time ran out, and a bot plays for you.")
        return _("The host has let a bot play for you.")

    def pause_reason(self) -> Words:
        """Why the game stands still, if it does."""
        paused = self.state and self.state.paused
        if paused == "host-left":
            return _("The host has left. Wait for them, or let one of you host from here.")
        if self.is_lost:
            return _("The host does not answer. Waiting for it to come back.")
        if paused == "cannot-save":
            return _("Paused: the host cannot save the game. Is its disk full?")
        return _("The host has paused the game.") if paused else ""

    def invitation(self) -> Words:
        """For a host to tell the others."""
        return ""

    def link(self) -> str:
        """For a host to show to phones."""
        return ""

    def guide(self) -> Words:
        """What a lesson has to say now."""
        return ""

    def hint(self) -> Hint:
        from cabo_bots.coach.advice import hint
        from cabo_net.words.advice import hint_words

        assert self.playback.moment
        view = self.playback.moment.view
        earlier = [past for past in self.playback.stream.asked if past.scores == view.scores]
        advice = hint(view, earlier)
        return Hint(hint_words(advice, view.rules, self.names), advice.move)

    def read_chat(self) -> list[Said]:
        """What was unread."""
        unread, self.unread = self.unread, 0
        return list(self.chat)[max(0, len(self.chat) - unread) :]

    def record(self) -> Record | None:
        """The last game that was played to its end."""
        return None

    def leave_warning(self) -> Words:
        state = self.state
        is_playing = state and state.view and state.seat is not None and not self.is_over
        kept = _("A bot will play for you. Join again to get your seat back.")
        return kept if self.has_company and is_playing else ""

    def resume_hint(self) -> Words:
        """How to go on with a game that was left."""
        return ""

    # What this person may do

    def offers(self) -> dict[str, Words]:
        """By action, the label of each thing that this person may do now, besides moving."""
        chat = joined(" ", [_("Chat"), f"({self.unread})" if self.unread else ""])
        offers: dict[str, Words] = {"chat": chat} if self.has_company else {}
        state = self.state
        # Against bots alone, or with the assist setting.
        is_fair = state and (state.assist or sum(s.role == "person" for s in state.seats) == 1)
        if is_fair and self.can_move:
            offers["hint"] = _("Hint")
        if self.is_over or (not self.is_at_game and self.record()):
            offers["review"] = _("Replay with the coach")
        if state and self.is_over and state.goes_on and not self.ended:
            offers["lobby"] = _("On to the next game")
        return offers

    def offered(self, *actions: str) -> list[Button]:
        """Those of these actions that are on offer, in this order."""
        offers = self.offers()
        return [Button(action, offers[action]) for action in actions if action in offers]

    def labels(self, *actions: str) -> dict[str, Words]:
        return {button.action: button.label for button in self.offered(*actions)}

    def subjects(self, action: str) -> dict[str, Words]:
        """For an action that needs a bot or a player: those that it can be done to."""
        return {}

    def do(self, action: str, subject: str = "") -> bool:
        """Returns whether this person has such a power at all. The host judges if it is timely."""
        if action == "chat":
            self._send(Chat(subject[:MAX_CHAT]))
        elif action == "lobby" and self.is_over:
            self.playback.clear()
        return action in ("chat", "lobby")

    def set_rules(self, rules: Rules) -> None:
        """For one who is offered `change-rules`."""

    def move(self, move: str) -> None:
        moment, stream = self.playback.moment, self.playback.stream
        assert moment
        stream.answered, self._choice = (moment.state.game, moment.state.number), None
        stream.asked.append(moment.view)
        self._channels[self.playback.holder].move(moment.state, move)

    def resume_control(self) -> bool:
        """Take over from the bot that plays for us, if one does."""
        if has_stand_in := self.has_stand_in:
            self._send(Back())
        return has_stand_in

    # Keeping up

    def hear(self, news: News, channel: int = 0) -> None:
        """From any thread."""
        self._inbox.put((channel, news))
        self.on_news()

    def update(self) -> list[Words]:
        """Take in the news. Returns what is worth a line in the log."""
        lines: list[Words | None] = []
        while not self._inbox.empty():
            index, news = self._inbox.get()
            stream, is_first = self.playback.streams[index], index == 0
            match news:
                case State():
                    last = stream.latest
                    if is_first and last and last.view and news.view and last.game == news.game:
                        if not news.is_over:  # Then all stand-ins get up, whoever is there.
                            has_clock = [bool(news.turn_seconds)] * len(news.seats)
                            lines += map(presence_change, last.seats, news.seats, has_clock)
                        if last.turn_seconds != news.turn_seconds:
                            lines.append(clock_words(news.turn_seconds))
                    if news.is_over and index == self.playback.holder:
                        self.has_played, self.last_seat = True, news.seat
                    if self.has_company and news.view and not stream.latest:
                        lines.append(differences(news.rules))  # There was no lobby to show them.
                    elif self.has_company and news.view and last and last.game != news.game:
                        lines += self._missed_in_lobby(news)
                    stream.add(news)
                case Said(name) if is_first:
                    self.chat.append(news)
                    state = stream.latest
                    is_own = (
                        state and state.seat is not None and state.seats[state.seat].name == name
                    )
                    self.unread += bool(self.unread or not is_own)
                case Rejected(None):
                    lines.append(_("That was too much chat at once. Wait a moment."))
                case Rejected(reason=reason):
                    stream.answered = None
                    words = _("That move was refused: {reason}")
                    lines.append(words.format(reason=self._why_refused(reason)))
                case Contact(restored):
                    self._note_contact(restored)
                case Mismatch() | DuplicateHost():
                    lines.append(warning_words(news))
                case Refused():
                    self.ended = self._why_sent_away(news)
        return [line for line in lines if line]

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed, self.on_news = True, lambda: None
            self._disconnect()

    def _missed_in_lobby(self, dealt: State) -> list[Words]:
        """For somebody who is still at the last game when the next is dealt."""
        playback = self.playback
        last = playback.stream.moments[-1] if playback.stream.moments else playback.moment
        if not last:
            return []
        lines: list[Words] = []
        if last.view.winners and not playback.is_up_to_date:
            lines.append(winner_words(last.view.winners, [seat.name for seat in last.state.seats]))
        if playback.waiting:
            lines.append(_("The next game has begun."))
        if dealt.rules != last.state.rules:
            name = labelled(_("Rules"), rules_name(dealt.rules.name))
            lines.append(differences(dealt.rules) or name)
        return lines

    def _disconnect(self) -> None:
        for channel in self._channels:
            channel.close()

    def _why_sent_away(self, refused: Refused) -> TranslatedError:
        return refusal(refused)

    def _why_refused(self, reason: str) -> Words:
        return reason

    def _note_contact(self, restored: bool) -> None:
        """Only a host on another machine can be lost."""

    def _send(self, message: FromHere) -> None:
        self._channels[self.playback.holder].send(message)

    def _listen(self, index: int) -> None:
        while (news := self._channels[index].news.get()) is not None:
            self.hear(news, index)
