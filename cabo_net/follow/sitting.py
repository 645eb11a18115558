"""The people at this keyboard, seated at one table, wherever its host runs."""

import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import TYPE_CHECKING, Protocol

from cabo import CaboError, Record
from cabo_net.follow.follower import Follower
from cabo_net.follow.words import invitation_words, presence_change
from cabo_net.i18n import _
from cabo_net.lan.refusals import refusal
from cabo_net.messages import Back, Command, FromClient, Refused, Rejected, Said, State
from cabo_net.table.client import Contact, Mismatch, News, Twin
from cabo_net.table.host import Host

if TYPE_CHECKING:
    from cabo_net.table.joining import Guest


class Channel(Protocol):
    @property
    def news(self) -> SimpleQueue[News | None]: ...
    def move(self, answered: State, move: str) -> None: ...
    def send(self, message: FromClient | Command) -> None: ...
    def close(self) -> None: ...


class Sitting:
    def __init__(
        self, channels: Sequence[Channel], host: Host | None = None, guest: "Guest | None" = None
    ) -> None:
        self.host, self.guest, self._channels = host, guest, channels
        self.follower = Follower(len(channels))
        self.is_lost = False
        self.ended: CaboError | None = None
        self.on_news: Callable[[], object] = lambda: None
        """Called from another thread, when `update` has work to do."""
        self._inbox = SimpleQueue[tuple[int, News]]()
        self._is_closed = False
        for index in range(len(channels)):
            threading.Thread(target=self._listen, args=[index], daemon=True).start()

    @classmethod
    def hosting(cls, host: Host) -> "Sitting":
        sitting = cls([host.connect(seat) for seat in host.table.setup.people_here], host)
        host.start()
        return sitting

    @classmethod
    def visiting(cls, guest: "Guest") -> "Sitting":
        return cls([guest.connection], guest=guest)

    @property
    def state(self) -> State | None:
        """The newest, which may be ahead of the scene."""
        return self.follower.stream.latest

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.state.seats] if self.state else []

    @property
    def is_over(self) -> bool:
        return bool(self.state and self.state.is_over)

    @property
    def is_on_lan(self) -> bool:
        return bool(self.guest or (self.host and self.host.network))

    @property
    def has_no_host(self) -> bool:
        return self.is_lost or bool(self.state and self.state.paused == "host-left")

    @property
    def can_move(self) -> bool:
        is_held_up = self.is_lost or bool(self.state and self.state.paused)
        return self.follower.can_move and not is_held_up

    @property
    def allows_hints(self) -> bool:
        """Against bots alone, or with the assist setting."""
        state = self.state
        return bool(state and (state.assist or sum(s.role == "person" for s in state.seats) == 1))

    def invitation(self) -> str:
        network = self.host and self.host.network
        return invitation_words(network.addresses, network.code) if network else ""

    def guide(self) -> str:
        """What a lesson has to say now."""
        return ""

    def hint(self) -> str:
        from cabo_bots.coach import hint
        from cabo_net.follow.advice import advice_words

        assert self.follower.beat
        view = self.follower.beat.view
        earlier = [past for past in self.follower.stream.asked if past.scores == view.scores]
        return advice_words(hint(view, earlier), self.names)

    def record(self) -> Record | None:
        """The game, once it is over."""
        if self.is_over and self.host and self.host.table.play:
            return self.host.table.play.record
        client = self.guest and self.guest.connection.client
        if self.is_over and client and client.state and client.audit.is_sound:
            return client.audit.record(client.state)
        return None

    def move(self, move: str) -> None:
        beat, stream = self.follower.beat, self.follower.stream
        assert beat
        stream.answered = (beat.state.game, beat.state.number)
        stream.asked.append(beat.view)
        self._channels[self.follower.holder].move(beat.state, move)

    def send(self, message: FromClient | Command) -> None:
        self._channels[self.follower.holder].send(message)

    def come_back(self) -> bool:
        """Take over from the bot that plays since our clock ran out, if one does."""
        state = self.state
        if state and state.seat is not None and state.seats[state.seat].presence == "idle":
            self.send(Back())
            return True
        return False

    def update(self) -> list[str]:
        """Take in the news. Returns what is worth a line, such as chat."""
        lines: list[str | None] = []
        while not self._inbox.empty():
            index, news = self._inbox.get()
            stream, is_first = self.follower.streams[index], index == 0
            match news:
                case State():
                    if is_first and stream.latest and stream.latest.view:
                        lines += map(presence_change, stream.latest.seats, news.seats)
                    stream.add(news)
                case Said(name, text) if is_first:
                    lines.append(f"<{name}> {text}")
                case Rejected(None):
                    lines.append(_("That was too much chat at once. Wait a moment."))
                case Rejected(reason=reason):
                    stream.answered = None
                    lines.append(_("That move was refused: {reason}").format(reason=reason))
                case Contact(restored):
                    self.is_lost = not restored and not self.is_over and not self.host
                case Mismatch() | Twin():
                    lines.append(str(news))
                case Refused():
                    self.ended = refusal(news)
        while self.host and not self.host.faults.empty():
            name, fault = self.host.faults.get()
            lines.append(f"{name} {fault.what}.")
        return [line for line in lines if line]

    def hold_up(self) -> str:
        """Why the game stands still, if it does."""
        if self.state and self.state.paused == "host-left":
            return _("The host has left. Wait for them, or let one of you host from here.")
        if self.is_lost:
            return _("The host does not answer. Waiting for it to come back.")
        if not self.state or not self.state.paused:
            return ""
        if self.state.paused == "by-host":
            return _("The host has paused the game.")
        error = self.host and self.host.table.save_error
        if error:
            return _("Cannot save ({reason}). Make room, then carry on.").format(
                reason=error.strerror
            )
        return _("Paused: the host cannot save the game. Is its disk full?")

    def farewell(self) -> str:
        """How to go on with a game that was left."""
        if not self.host or self.is_over or not (self.state and self.state.view):
            return ""
        command = "host" if self.host.network else "play"
        words = _("The game is saved. Go on with it from the menu, or with: {command}")
        return words.format(command=f"cabo {command} --resume")

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed, self.on_news = True, lambda: None
        if self.host:
            self.host.close()
        for channel in [self.guest] if self.guest else self._channels:
            channel.close()

    def _listen(self, index: int) -> None:
        while (news := self._channels[index].news.get()) is not None:
            self._inbox.put((index, news))
            self.on_news()
