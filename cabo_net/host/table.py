"""The host's logic: messages and the time go in, messages come out. It has no sockets."""

from typing import Protocol

import msgspec

from cabo import IllegalMove, Record
from cabo.rules import MIN_PLAYERS
from cabo.text import plain
from cabo_net.host.attendance import Attendance, Peer
from cabo_net.host.game import FinalStates, HostedGame
from cabo_net.messages import (
    PROTOCOL,
    Alive,
    Attention,
    Back,
    Chat,
    Command,
    FromHere,
    FromHost,
    Hello,
    Leave,
    MoveMade,
    Paused,
    Refused,
    Rejected,
    Said,
    State,
)
from cabo_net.saves.setup import Seat, Setup

BOT_PACE = 0.6
SECONDS_TO_READ_SCORES = 30
TICK_SECONDS = 0.25
STALL_SECONDS = 2.0
ROUNDS_AT_ONCE = 10

Outgoing = list[tuple[bytes, FromHost]]


class TableStore(Protocol):
    """Where a table saves itself. Each method raises OSError if it cannot."""

    def write_setup(self, setup: Setup) -> None: ...
    def write_record(self, record: Record) -> None: ...
    def archive(self, record: Record) -> None: ...


class Table:
    """A `key` is the sender's authenticated public key. It alone decides the seat."""

    def __init__(self, setup: Setup, record: Record | None, store: TableStore, now: float) -> None:
        self.setup, self.attendance, self._store = setup, Attendance(setup, now), store
        self.play = HostedGame(setup, record, store.write_record) if setup.is_dealt else None
        self.last_game = record if setup.between_games else None
        """The finished one that lies in the save."""
        self.goes_on = False
        """Whether somebody is there to start another game, so that the lobby comes back."""
        self._ending: FinalStates | None = None
        self.paused: Paused | None = None
        self.save_error: OSError | None = None
        self.duplicate_host = ""
        """The address of another host of this game, if there is one."""
        setup.life += 1
        store.write_setup(setup)
        if self.play:
            store.write_record(self.play.record)
        self._serial = self._stepped = setup.life << 32  # So it grows across a resume too.
        self._kept = msgspec.json.encode(setup)
        self._told: object = None
        self.seats = self.attendance.infos(now)
        self._held: dict[int, MoveMade] = {}
        self._out: Outgoing = []
        self._now = self._moved = self._turn_began = now

    def receive(self, key: bytes, message: FromHere, now: float) -> Outgoing:
        self._advance(now)
        if isinstance(message, Hello) and message.protocol < PROTOCOL:
            return [(key, Refused("protocol", PROTOCOL))]
        if key not in self.attendance.peers and isinstance(message, Hello):
            if reason := self.attendance.welcome(key, message, now):
                return [(key, Refused(reason))]
        elif key not in self.attendance.peers:
            return []
        peer, seat = self.attendance.peers[key], self.attendance.seat_of(key)
        peer.heard, peer.connected, peer.left = now, True, False
        if isinstance(message, Hello) and self._ending:
            self._ending.note(key, message)
        if seat is not None and not (peer.away and message != Attention(True)):
            self.setup.seats[seat].vacant = False
        if isinstance(message, MoveMade) and seat is not None and self._is_next(seat, message):
            self._held[seat], peer.idle = message, False
        elif isinstance(message, Attention):
            peer.away, peer.waited = not message.is_there, 0.0 if message.is_there else peer.waited
            if seat is not None:
                self.setup.seats[seat].is_phone = True
        elif peer.messages.allow(now):
            self._handle(key, peer, message)
        return self._settle()

    def hung_up(self, key: bytes, now: float) -> Outgoing:
        if peer := self.attendance.peers.get(key):
            peer.connected = False
        return self.tick(now)

    def suspend(self, now: float) -> Outgoing:
        self.paused = "host-left"
        return self.tick(now)

    def final_messages(self) -> Outgoing:
        """The end of the game, for those who fell silent before it and may yet wake up."""
        ending = self._ending or self._end_of(self.play)
        silent = set(ending.states).difference(self._listening())
        out: Outgoing = [(key, ending.states[key]) for key in silent]
        return [*out, *((key, round_over) for key in silent for round_over in ending.rounds)]

    def tick(self, now: float) -> Outgoing:
        self._advance(now)
        return self._settle()

    def next_tick(self, now: float) -> float:
        """How long the table can wait for a message."""
        if not self.paused and any(self.seats[seat].role == "person" for seat in self._held):
            return 0.0
        if self.paused or not (self._held or self._stand_in_to_move() is not None):
            return TICK_SECONDS
        return min(TICK_SECONDS, max(0.0, self._moved + self._pace() - now))

    @property
    def all_have_heard(self) -> bool:
        """Whether every player elsewhere has the present step, or has said goodbye."""
        peers = (self.attendance.peers[seat.key] for seat in self.setup.seats if not seat.local)
        return all(peer.left or peer.serial >= self._stepped for peer in peers)

    def needs_tick(self, now: float) -> bool:
        return now - self._now >= TICK_SECONDS or self.next_tick(now) == 0

    def _advance(self, now: float) -> None:
        """A pause, or a host that slept, counts against nobody's clock or grace."""
        passed, self._now = now - self._now, now
        if self.paused or passed > STALL_SECONDS:
            self._turn_began += passed
            for peer in self.attendance.peers.values():
                if passed > STALL_SECONDS or not peer.connected:
                    peer.heard += passed
        elif absent := self.attendance.absent_phones():
            for seat in set(absent).intersection(self._waited_for()):
                self.attendance.peers[self.setup.seats[seat].key].waited += passed

    def _handle(self, key: bytes, peer: Peer, message: FromHere) -> None:
        match message:
            case Hello():
                peer.failed, peer.serial = message.failed, message.serial
                self._announce()
                if key in self._listening():
                    self._catch_up(key, message)
            case Chat(text) if peer.chat.allow(self._now):
                self._tell_all(Said(peer.name, plain(text)))
            case Chat():
                self._out.append((key, Rejected(None, "too much chat")))
            case Back() if peer.idle:
                peer.idle = False
                self._turn_began = max(self._turn_began, self._now - (self.setup.clock or 0) / 2)
            case Leave():
                peer.connected, peer.left = False, True
            case Command() if any(seat.key == key for seat in self.setup.hosts):
                self._obey(message)

    def _catch_up(self, key: bytes, hello: Hello) -> None:
        has = hello.rounds if hello.game == self.setup.game else 0
        serial, missed = self._serial, self.play.finished_rounds(has) if self.play else ()
        if self._ending and key in self._ending.states:
            serial, missed = self._ending.states[key].serial, self._ending.rounds[has:]
        self._out.append((key, Alive() if hello.serial == serial else self._state(key)))
        self._out += [(key, round_over) for round_over in missed[:ROUNDS_AT_ONCE]]

    def _obey(self, command: Command) -> None:
        setup, number = self.setup, self.attendance.seat_of(command.key)
        seat = None if number is None else setup.seats[number]
        match command.action:
            case "start" if not self.play or self.play.game.over:
                self._start()
            case "add-bot" if not self.play and self.attendance.free_seats:
                self.attendance.add(
                    Seat(command.bot, "bot", local=True, bot=command.bot), self._now
                )
            case "remove" if not self.play and seat and seat not in setup.people_here:
                self.attendance.remove(seat.key)
                self._out.append((seat.key, Refused("removed")))
            case "free-seat" if seat and self.seats[number or 0].presence in ("dropped", "left"):
                seat.vacant = True
            case "stand-in" if self.play and seat:
                self.attendance.peers[seat.key].idle = True
            case "clock":
                setup.clock, self._turn_began = command.seconds, self._now
            case "assist" if not self.play:
                setup.assist = not setup.assist
            case "rules" if not self.play and command.rules:
                setup.rules = command.rules
            case "own-seat" if not self.play:
                self.attendance.switch_own_seat()
            case "pause":
                self.paused = "by-host"
            case "carry-on":
                self.paused = self.save_error = None

    def _start(self) -> None:
        if len(self.setup.seats) < MIN_PLAYERS:
            return
        upcoming = msgspec.structs.replace(
            self.setup, game=self.setup.game + 1, between_games=False
        )
        dealt = HostedGame(upcoming, None, self._store.write_record).record
        try:
            # In this order, a crash leaves no game without its record, and no record whose later
            # decks would be those of the game before.
            if finished := self.play.record if self.play else self.last_game:
                self._store.archive(finished)
            if not self.play:
                self._store.write_record(dealt)
                self.last_game = None
            self._store.write_setup(upcoming)
            self._store.write_record(dealt)
        except OSError as error:
            self.paused, self.save_error = "cannot-save", error
            return
        if self.paused == "cannot-save":
            self.paused = self.save_error = None
        self.setup.game, self.setup.between_games, self._ending = upcoming.game, False, None
        self.play = HostedGame(self.setup, None, self._store.write_record)
        self._held.clear()
        self._moved = self._turn_began = self._now

    def _settle(self) -> Outgoing:
        self.attendance.sweep(self._now)
        starts = self.setup.starts_when_full and not self.play and not self.attendance.free_seats
        if starts and not self.paused and not self._ending:
            self._start()
        if self._clock() == 0:
            for seat in self._waited_for():
                self.attendance.peers[self.setup.seats[seat].key].idle = True
        self._announce()
        if self.play and not self.paused:
            self._make_due_moves(self.play)
        if self.goes_on and self.play and self.play.game.over:
            self._return_to_lobby(self.play)
        out, self._out = self._out, []
        return out

    def _return_to_lobby(self, play: HostedGame) -> None:
        gone = self.attendance.reset_after_game(self._now)
        self._announce()  # A client that keeps this state must not be left thinking it is idle.
        self._ending, self.last_game = self._end_of(play), play.record
        self.setup.tally = play.tally_after(self.setup.tally)
        self.play, self.setup.between_games = None, True
        self._held.clear()
        for key in gone:
            self.attendance.unseat(key)
            self._out.append((key, Refused("away")))
        self.attendance.sweep(self._now)
        self._announce()

    def _end_of(self, play: HostedGame | None) -> FinalStates:
        states = {key: self._state(key) for key in self.attendance.peers}
        return FinalStates(states, play.finished_rounds(0) if play else ())

    def _make_due_moves(self, play: HostedGame) -> None:
        is_bots_time = self._now >= self._moved + self._pace()
        for seat, held in list(self._held.items()):
            if is_bots_time or self.setup.seats[seat].role == "person":
                del self._held[seat]
                if self._is_next(seat, held):
                    self._make(play, seat, held.move)
                    return
        if is_bots_time and (absent := self._stand_in_to_move()) is not None:
            self._make(play, absent, play.stand_in_move(absent), by_stand_in=True)

    def _make(self, play: HostedGame, seat: int, move: str, by_stand_in: bool = False) -> None:
        rounds, mover = play.game.round + play.game.over, self._mover(play)
        try:
            play.make(seat, move, by_stand_in)
        except IllegalMove as error:
            self._out.append((self.setup.seats[seat].key, Rejected(play.numbers[seat], str(error))))
            return
        except OSError as error:
            self.paused, self.save_error = "cannot-save", error
        self._moved, self._stepped = self._now, self._serial + 1
        finished = play.finished_rounds(rounds - 1)
        if finished or self._mover(play) != mover:
            self._turn_began = self._now
        self._announce()
        for round_over in finished:
            self._tell_all(round_over)

    def _mover(self, play: HostedGame) -> int | None:
        """Whose clock runs. Everybody looks at the same time, on one clock."""
        return None if play.game.view(None).phase == "look" else play.game.to_move

    def _announce(self) -> None:
        """If anything has changed, save it, and only then tell everybody."""
        setup = self.setup
        if (encoded := msgspec.json.encode(setup)) != self._kept and self.paused != "cannot-save":
            try:
                self._store.write_setup(setup)
                self._kept = encoded
            except OSError as error:
                self.paused, self.save_error = "cannot-save", error
        self.seats = self.attendance.infos(self._now)
        step = self.play and self.play.step
        progress = (setup.game, step, self.paused, self.duplicate_host, setup.clock)
        news = (self.seats, self.attendance.spectators, setup.assist, setup.rules, *progress)
        if news != self._told:
            self._told, self._serial = news, self._serial + 1
            self._out += [(key, self._state(key)) for key in self._listening()]

    def _state(self, key: bytes) -> State:
        if self._ending and key in self._ending.states:
            return self._ending.states[key]
        setup, play, seat = self.setup, self.play, self.attendance.seat_of(key)
        return State(
            serial=self._serial,
            table=setup.table,
            seat=seat,
            seats=self.seats,
            size=setup.size,
            rules=setup.rules,
            assist=setup.assist,
            watchers=self.attendance.spectators,
            game=setup.game,
            step=play.step if play else 0,
            number=play.numbers[seat] if play and seat is not None else 0,
            view=play.view(seat) if play else None,
            paused=self.paused,
            clock=self._clock(),
            turn_seconds=setup.clock,
            duplicate_host=self.duplicate_host or msgspec.UNSET,
            goes_on=self.goes_on,
            tally=setup.tally,
        )

    def _tell_all(self, message: FromHost) -> None:
        self._out += [(key, message) for key in self._listening()]

    def _listening(self) -> list[bytes]:
        return [key for key, peer in self.attendance.peers.items() if peer.connected]

    def _is_next(self, seat: int, move: MoveMade) -> bool:
        play = self.play
        return bool(play and (move.game, move.number) == (self.setup.game, play.numbers[seat]))

    def _waited_for(self) -> list[int]:
        play = self.play
        return [n for n in range(len(play.numbers)) if play.game.view(n).options] if play else []

    def _stand_in_to_move(self) -> int | None:
        if not any(seat.stand_in for seat in self.seats):
            return None
        return next((seat for seat in self._waited_for() if self.seats[seat].stand_in), None)

    def _clock(self) -> float | None:
        if not self.setup.clock or not self.play or self.play.game.over:
            return None
        view = self.play.game.view(0)
        extra = SECONDS_TO_READ_SCORES if view.phase == "look" and view.round > 1 else 0
        return max(0.0, self._turn_began + self.setup.clock + extra - self._now)

    def _pace(self) -> float:
        if self.setup.pace is not None:
            return self.setup.pace
        followed = self.attendance.spectators or any(seat.role == "person" for seat in self.seats)
        return BOT_PACE if followed else 0.0
