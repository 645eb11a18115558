"""The host's logic: messages and the time go in, messages come out. It has no sockets."""

from typing import Literal, Protocol

import msgspec

from cabo import IllegalMove, Record, Rules
from cabo.rules import MIN_PLAYERS, changed, rules_from
from cabo.text import plain
from cabo_net import messages as m
from cabo_net.actions import ACTIONS, SHORT_GAMES
from cabo_net.host.attendance import Attendance, Peer
from cabo_net.host.company import Company
from cabo_net.host.game import HostedGame
from cabo_net.host.outbox import Outbox, Outgoing
from cabo_net.host.pacer import Pacer
from cabo_net.saves.setup import Seat, Setup

TICK_SECONDS = 0.25
STALL_SECONDS = 2.0

Stage = Literal["lobby", "playing", "over", "between-games"]
TRANSITIONS: dict[tuple[Stage, str], Stage] = {
    ("lobby", "deal"): "playing",
    ("playing", "last move"): "over",
    ("over", "deal"): "playing",
    ("over", "back to the lobby"): "between-games",
    ("between-games", "deal"): "playing",
}


class TableStore(Protocol):
    """Where a table saves itself. Each method raises OSError if it cannot."""

    def write_setup(self, setup: Setup) -> None: ...
    def write_record(self, record: Record) -> None: ...
    def archive(self, record: Record) -> None: ...


class Table:
    """One table. A `key` is the sender's authenticated public key, which alone decides the seat."""

    def __init__(self, setup: Setup, record: Record | None, store: TableStore, now: float) -> None:
        self.setup, self.attendance, self._store = setup, Attendance(setup, now), store
        self.play = HostedGame(setup, record, store.write_record) if setup.is_dealt else None
        self.stage: Stage = "between-games" if setup.between_games else "lobby"
        self.last_game = record if setup.between_games else None
        """The finished one that lies in the save."""
        self.goes_on = bool(setup.stays)
        """Whether somebody can start another game, so that the lobby comes back."""
        self.leader: Seat | None = None
        """At a table that stays up, the guest who runs it."""
        self._company = Company(setup, self.attendance, now)
        self.paused: m.Paused | None = None
        self.save_error: OSError | None = None
        self.duplicate_host = ""
        """The address of another host of this game, if there is one."""
        setup.life += 1
        store.write_setup(setup)
        if self.play:
            store.write_record(self.play.record)
            self.stage = "over" if self.play.game.over else "playing"
        self._saved, self._now = msgspec.json.encode(setup), now
        self._pacer = Pacer(setup, self.attendance, now)
        # The serial starts higher in each life, so that it grows across a resume too.
        self._outbox = Outbox(self.attendance, self._state, setup.life << 32)
        self._last_move_serial = self._outbox.serial

    def receive(self, key: bytes, message: m.FromHere, now: float) -> Outgoing:
        self._advance(now)
        if isinstance(message, m.Claim):
            self.attendance.note_claim(key, message.seat)
            if not self.play:  # In a lobby, a seat holds no secret.
                self._let_back(message.seat)
            return self._settle()
        if isinstance(message, m.Hello):
            if message.protocol < m.PROTOCOL:
                return [(key, m.Refused("protocol", m.PROTOCOL))]
            is_new = key not in self.attendance.peers
            is_person = is_new and message.role == "person" and key not in self.setup.removed
            if is_person and self._company.makes_way_for(key, now):
                self._set_back()
            if is_new and (reason := self.attendance.welcome(key, message, now)):
                return [(key, m.Refused(reason))]
            self._outbox.note_hello(key, message)
        if not (peer := self.attendance.peers.get(key)):
            return []
        seat, play = self.attendance.seat_of(key), self.play
        peer.heard, peer.connected, peer.left = now, True, False
        if seat is not None and not (peer.away and message != m.Attention(True)):
            self.setup.seats[seat].vacant = False
        match message:
            case m.MoveMade() if play and seat is not None and play.is_next(seat, message):
                self._pacer.held[seat], peer.idle = message, False
            case m.Attention(is_there):
                peer.away, peer.waited = not is_there, 0.0 if is_there else peer.waited
                if seat is not None:
                    self.setup.seats[seat].is_phone = True
            case _ if peer.messages.allow(now):
                self._handle(key, peer, message)
        return self._settle()

    def hung_up(self, key: bytes, now: float) -> Outgoing:
        if peer := self.attendance.peers.get(key):
            peer.connected = False
        return self.tick(now)

    def tick(self, now: float) -> Outgoing:
        self._advance(now)
        return self._settle()

    def close(self, now: float) -> Outgoing:
        """Return the last messages: that the host has left in mid-game, or how the game ended."""
        if self.stage == "playing":
            self.paused = "host-left"
            return self.tick(now)
        if self.play:
            self._outbox.hold_game_end(self.play.finished_rounds(0))
        return self._outbox.for_the_silent()

    def next_tick(self, now: float) -> float:
        """Return how long the table can wait for a message."""
        if self.paused or not self.play:
            return TICK_SECONDS
        return min(TICK_SECONDS, self._pacer.seconds_to_next_move(self.play, now))

    def needs_tick(self, now: float) -> bool:
        return now - self._now >= TICK_SECONDS or self.next_tick(now) == 0

    @property
    def all_have_heard(self) -> bool:
        """Whether every player elsewhere has the last move, or has said goodbye."""
        peers = (self.attendance.peers[seat.key] for seat in self.setup.seats if not seat.local)
        return all(peer.left or peer.serial >= self._last_move_serial for peer in peers)

    def _advance(self, now: float) -> None:
        """Move the time on. A pause, or a host that slept, costs nobody's clock or grace."""
        passed, self._now = now - self._now, now
        if self.paused or passed > STALL_SECONDS:
            self._pacer.turn_began += passed
            for peer in self.attendance.peers.values():
                if passed > STALL_SECONDS or not peer.connected:
                    peer.heard += passed
        elif self.play and (absent := self.attendance.absent_phones()):
            for seat in set(absent).intersection(self.play.waited_for()):
                self.attendance.peer_at(seat).waited += passed

    def _handle(self, key: bytes, peer: Peer, message: m.FromHere) -> None:
        match message:
            case m.Hello():
                peer.failed, peer.serial = message.failed, message.serial
                self._announce()
                has = message.rounds if message.game == self.setup.game else 0
                missed = self.play.finished_rounds(has) if self.play else ()
                self._outbox.catch_up(key, message, has, missed)
            case m.Chat(text) if peer.chat.allow(self._now):
                self._outbox.broadcast(m.Said(peer.name, plain(text)))
            case m.Chat():
                self._outbox.send(key, m.Rejected(None, "too much chat"))
            case m.Back() if peer.idle:
                half_a_turn_ago = self._now - (self.setup.clock or 0) / 2
                peer.idle = False
                self._pacer.turn_began = max(self._pacer.turn_began, half_a_turn_ago)
            case m.Leave():
                peer.connected, peer.left = False, True
            case m.Command(action, subject) if action in ACTIONS:
                if ACTIONS[action].accepts(self._state(key), subject):
                    self._perform(action, subject)

    def _perform(self, action: str, subject: str | Rules) -> None:
        """Carry out an action that has been checked against its declaration."""
        setup, attendance = self.setup, self.attendance
        player = next((seat for seat in setup.seats if seat.key.hex() == subject), None)
        match action:
            case "start" | "rematch":
                self._deal()
            case "carry-on":
                self.paused = self.save_error = None
            case "let-back" if player:
                self._let_back(player.key)
            case "add-bot":
                attendance.add(Seat(str(subject), "bot", local=True, bot=str(subject)), self._now)
            case "remove" if player and player not in setup.people_here:
                attendance.remove(player.key)
                self._outbox.send(player.key, m.Refused("removed"))
            case "pause":
                self.paused = "by-host"
            case "stand-in" if player:
                attendance.peers[player.key].idle = True
            case "own-seat":
                attendance.switch_own_seat()
            case "assist":
                setup.assist = not setup.assist
            case "clock":
                setup.clock, self._pacer.turn_began = float(str(subject)) or None, self._now
            case "change-rules" if subject in SHORT_GAMES:
                setup.rules = changed(setup.rules, "max_rounds", SHORT_GAMES[str(subject)])
            case "change-rules":
                setup.rules = rules_from(subject)
            case "free-seat" if player:
                player.vacant = True

    def _let_back(self, old: bytes) -> None:
        if self.attendance.grant_claim(old, self._now):
            self._outbox.send(old, m.Refused("removed"))

    def _settle(self) -> Outgoing:
        """Do all that is due now, and return the messages that have gathered."""
        self._company.look(self._now)  # Before the sweep, which unseats those who said goodbye.
        self.attendance.sweep(self._now)
        has_gone = bool(self.setup.stays) and self._company.has_gone(self._now)
        self._pacer.is_hurried = has_gone  # Stand-ins finish a game that everybody has left.
        if has_gone:
            self.paused = None if self.paused == "by-host" else self.paused
            self._set_back()
        self.leader = self._company.leader(self._now) if self.setup.stays else None
        is_waiting = self.stage == "lobby" or (self.stage == "between-games" and not self.goes_on)
        is_full = not self.attendance.free_seats
        if is_waiting and is_full and self.setup.starts_when_full and not self.paused:
            self._deal()
        if (play := self.play) and self._pacer.seconds_left(play, self._now) == 0:
            for seat in play.waited_for():
                self.attendance.peer_at(seat).idle = True
        self._announce()
        if play and not self.paused and (due := self._pacer.take_due_move(play, self._now)):
            self._make_move(play, *due)
        if play and self.stage == "over" and self.goes_on:
            self._return_to_lobby(play)
        return self._outbox.take()

    def _set_back(self) -> None:
        """Empty the lobby of a table that stays up. Bots on other machines keep their seats."""
        setup, defaults = self.setup, self.setup.stays
        if not defaults or self.play or self._company.is_empty:
            return
        for seat in [seat for seat in setup.seats if seat.role == "person" or seat.local]:
            self.attendance.unseat(seat.key)
            self._outbox.send(seat.key, m.Refused("away"))
        setup.rules, setup.assist, setup.clock = defaults.rules, defaults.assist, defaults.clock
        setup.size, setup.tally = max(defaults.size, len(setup.seats)), ()
        for bot in defaults.bots[: self.attendance.free_seats]:
            self.attendance.add(
                Seat(bot.name, "bot", local=True, bot=bot.bot, params=bot.params), self._now
            )
        self._company.disband()

    def _deal(self) -> None:
        if len(self.setup.seats) < MIN_PLAYERS:
            return
        setup, store = self.setup, self._store
        upcoming = msgspec.structs.replace(setup, game=setup.game + 1, between_games=False)
        dealt = HostedGame(upcoming, None, store.write_record).record
        try:
            # In this order, a crash leaves no game without its record, and no record whose later
            # decks would be those of the game before.
            if finished := self.play.record if self.play else self.last_game:
                store.archive(finished)
            if not self.play:
                store.write_record(dealt)
                self.last_game = None
            store.write_setup(upcoming)
            store.write_record(dealt)
        except OSError as error:
            self.paused, self.save_error = "cannot-save", error
            return
        if self.paused == "cannot-save":
            self.paused = self.save_error = None
        setup.game, setup.between_games = upcoming.game, False
        self.stage = TRANSITIONS[self.stage, "deal"]
        self.play = HostedGame(setup, None, store.write_record)
        self._pacer = Pacer(setup, self.attendance, self._now)
        self._outbox.hold_game_end(())

    def _make_move(self, play: HostedGame, seat: int, move: str, by_stand_in: bool) -> None:
        rounds, mover = len(play.game.scores), play.mover
        try:
            play.make(seat, move, by_stand_in)
        except IllegalMove as error:
            key = self.setup.seats[seat].key
            self._outbox.send(key, m.Rejected(play.numbers[seat], str(error)))
            return
        except OSError as error:
            self.paused, self.save_error = "cannot-save", error
        self._pacer.moved_at, self._last_move_serial = self._now, self._outbox.serial + 1
        finished = play.finished_rounds(rounds)
        if finished or play.mover != mover:
            self._pacer.turn_began = self._now
        if finished and play.game.over:
            self.stage = TRANSITIONS[self.stage, "last move"]
        self._announce()
        for round_over in finished:
            self._outbox.broadcast(round_over)

    def _return_to_lobby(self, play: HostedGame) -> None:
        gone = self.attendance.reset_after_game(self._now)
        self._announce()  # A client that keeps this state must not be left thinking it is idle.
        self._outbox.hold_game_end(play.finished_rounds(0))
        self.stage = TRANSITIONS[self.stage, "back to the lobby"]
        self.play, self.last_game = None, play.record
        self.setup.tally, self.setup.between_games = play.tally_after(self.setup.tally), True
        for key in gone:
            self.attendance.unseat(key)
            self._outbox.send(key, m.Refused("away"))
        self.attendance.sweep(self._now)
        self._announce()

    def _announce(self) -> None:
        """Save any change, and only then tell everybody."""
        setup, attendance = self.setup, self.attendance
        if (encoded := msgspec.json.encode(setup)) != self._saved and self.paused != "cannot-save":
            try:
                self._store.write_setup(setup)
                self._saved = encoded
            except OSError as error:
                self.paused, self.save_error = "cannot-save", error
        attendance.refresh_infos(self._now)
        people = (
            attendance.infos,
            attendance.spectators,
            self.leader and self.leader.key,
            self.duplicate_host,
        )
        progress = (setup.game, self.play and self.play.step, self.paused)
        self._outbox.publish(
            (people, progress, setup.assist, setup.rules, setup.clock, setup.size, setup.tally)
        )

    def _state(self, key: bytes) -> m.State:
        setup, play, seat = self.setup, self.play, self.attendance.seat_of(key)
        is_owner, leader = any(each.key == key for each in setup.hosts), self.leader
        return m.State(
            serial=self._outbox.serial,
            table=setup.table,
            seat=seat,
            seats=self.attendance.infos,
            size=setup.size,
            rules=setup.rules,
            assist=setup.assist,
            watchers=self.attendance.spectators,
            game=setup.game,
            step=play.step if play else 0,
            number=play.numbers[seat] if play and seat is not None else 0,
            view=play.view(seat) if play else None,
            paused=self.paused,
            clock=self._pacer.seconds_left(play, self._now) if play else None,
            turn_seconds=setup.clock,
            duplicate_host=self.duplicate_host or msgspec.UNSET,
            goes_on=self.goes_on,
            tally=setup.tally,
            authority="owner" if is_owner else "leader" if leader and key == leader.key else None,
            leader=leader.name if leader else "",
            starts_when_full=setup.starts_when_full and not self.goes_on and not setup.hosts,
        )
