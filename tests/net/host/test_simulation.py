"""The host's and the clients' logic on a bad network, with crashes on both sides."""

import heapq
import random
from collections import Counter
from itertools import count
from queue import SimpleQueue

import msgspec
import pytest

from any_rules import any_rules
from cabo import Rules
from cabo_net.client.client import Client, Mismatch
from cabo_net.host.table import Table
from cabo_net.messages import FromClient, FromHost, Reader, RoundOver, State, encode
from cabo_net.phone.pages import page_of
from cabo_net.phone.requests import Pick, Press
from cabo_net.phone.viewer import PhoneViewer
from cabo_net.saves.setup import Setup
from cabo_net.words.language import ENGLISH
from net.memory_store import MemoryStore

HOST = b"host"
RULES = (
    Rules(),
    Rules(score_limit=40, reset_to=20),
    Rules(True, "values", "at-least", "at-least", 30, 9),
)
from_client, from_host = Reader(FromClient), Reader(FromHost)


class Crash(Exception):
    pass


class World:
    def __init__(self, seed, mishaps):
        self.rng, self.mishaps = random.Random(seed), mishaps
        self.now, self.in_flight, self.numbers = 0.0, [], count()
        players = self.rng.randint(2, 5)
        self.roles = {
            bytes([n]) * 32: "person" if n < players else "watcher" for n in range(players + 1)
        }
        self.clients = {key: Client("P", role, 0) for key, role in self.roles.items()}
        self.down, self.answered, self.told = {}, {}, []
        setup = Setup(
            rules=self.rng.choice(RULES),
            size=players,
            deck_key=b"%d" % seed,
            starts_when_full=True,
            pace=0,
            grace=6,
            clock=self.rng.choice((None, 8)),
        )
        self.store = MemoryStore()
        self.table = Table(setup, None, self.store, 0)
        self.store.before_write = self.store.after_write = self.may_crash

    def happens(self, mishap, chance):
        happens = self.rng.random() < chance
        self.mishaps[mishap] += happens
        return happens

    def may_crash(self):
        if self.happens("host crashes while saving", 0.005):
            raise Crash

    def post(self, sender, receiver, message):
        for _ in range(1 + self.happens("repeated", 0.1) - self.happens("dropped", 0.15)):
            delay = self.rng.random() * (8 if self.happens("late", 0.05) else 0.2)
            letter = (self.now + delay, next(self.numbers), sender, receiver, encode(message))
            heapq.heappush(self.in_flight, letter)

    def host_does(self, work):
        if self.down.get(HOST, 0) > self.now:
            return
        try:
            self.table = self.table or Table(*self.store.load(), self.store, self.now)
            for key, message in work(self.table):
                if isinstance(message, RoundOver):
                    assert message.round <= len(self.table.play.game.scores), "an unplayed deck"
                self.told.append((key, message))
                self.post(HOST, key, message)
            if self.happens("host crashes", 0.001):
                raise Crash
        except Crash:
            self.table, self.down[HOST] = None, self.now + self.rng.uniform(0, 10)

    def client_does(self, key, message):
        if self.down.get(key, 0) > self.now:
            return
        client = self.clients[key]
        news = client.receive(message, self.now) if message else client.tick(self.now)
        assert not any(isinstance(each, Mismatch) for each in news)
        self.answer(key, client, news)
        while client.outbox:
            self.post(key, HOST, client.outbox.pop(0))
        if self.happens("client crashes", 0.002):
            self.down[key] = self.now + self.rng.uniform(0, 15)
            self.clients[key] = Client("P", self.roles[key], self.down[key])
            self.answered.pop(key, None)

    def answer(self, key, client, news):
        state = client.state
        if state and state.view and state.view.options and self.answered.get(key) != state.number:
            self.answered[key] = state.number
            client.move(state, self.rng.choice(state.view.options))

    def run(self):
        while not all(
            c.state and c.state.view and c.state.view.phase == "over" and c.has_every_round
            for c in self.clients.values()
        ):
            self.now += 0.25
            assert self.now < 5000, "the game never ended"
            while self.in_flight and self.in_flight[0][0] <= self.now:
                _, _, sender, receiver, data = heapq.heappop(self.in_flight)
                if receiver == HOST:
                    self.host_does(
                        lambda t, k=sender, d=data: t.receive(k, from_client(d), self.now)
                    )
                else:
                    self.client_does(receiver, from_host(data))
            self.host_does(lambda table: table.tick(self.now))
            for key in self.clients:
                self.client_does(key, None)

    def check(self):
        """All that anybody was ever told is their own view of the game that was finally saved."""
        setup, record = self.store.load()
        seats = {seat.key: number for number, seat in enumerate(setup.seats)}
        past = [game.copy() for game in record.steps(setup.deck_seed)]
        assert past[-1].over
        for key, message in self.told:
            if isinstance(message, State) and (view := message.view):
                true = past[message.step].view(seats.get(key))
                if key not in seats:
                    true = msgspec.structs.replace(true, events=true.events[-12:])
                assert view == true
        for client in self.clients.values():
            assert client.audit.record(client.state) == record
        return past


class Line:
    """From a phone to its client."""

    def __init__(self, client):
        self.client, self.move, self.news = client, client.move, SimpleQueue()
        self.news.put(None)

    def send(self, message):
        self.client.outbox.append(message)


class WorldOfPhones(World):
    """Everybody taps at random, on pages that may be old."""

    def __init__(self, seed, mishaps):
        super().__init__(seed, mishaps)
        self.table.setup.rules = any_rules(seed)
        self.phones, self.taps, self.shown = {}, {}, []

    def answer(self, key, client, news):
        if client not in self.phones:
            self.phones[client] = PhoneViewer(Line(client), pace=0)
        phone = self.phones[client]
        for each in news:
            phone.hear(each)
        for _ in range(3):
            phone.play_out(self.now)
            if not (phone.playback.moment and (phone.buttons() or phone.choice)):
                return
            page = page_of(phone, ENGLISH)
            self.shown.append((phone.playback.moment.state.step, page))
            taps = [Press(page["question"], action) for action, _ in page["buttons"]]
            taps += [Pick(page["question"], place) for place in page["targets"]]
            if key in self.taps and self.happens("stale tap", 0.2):
                phone.tap(self.taps[key], self.now)
            self.taps[key] = self.rng.choice(taps)
            phone.tap(self.taps[key], self.now)

    def check(self):
        """A card that lies face down is on a page only while it is being looked at."""
        past, secrets = super().check(), 0
        # A look that arrives together with later moves is told in words alone.
        told = [page for _, page in self.shown if "Only you see" in page["prompt"]]
        assert all(page["situation"] == "secret" for page in told)
        for step, page in self.shown:
            picture = page["picture"]
            if picture["scores"]:
                continue
            own, public = past[step].view(page["seat"]), past[step].view(None)
            marked = {(seat, slot) for seat, slot, mark in picture["marks"] if mark == "missed"}
            for seat, row in enumerate(picture["rows"]):
                for slot, (value, _) in enumerate(row):
                    if value is not None and (seat, slot) not in marked:
                        secrets += 1
                        assert page["situation"] == "secret" or value == public.rows[seat][slot]
                        assert own.round != picture["round"] or value == own.rows[seat][slot]
        assert secrets or told
        return secrets


@pytest.mark.timeout(1800)
@pytest.mark.slow
def test_every_game_ends_loses_no_move_and_leaks_no_card(thorough):
    mishaps, games = Counter(), 1000 if thorough else 50
    for seed in range(games):
        world = World(seed, mishaps)
        world.run()
        world.check()
    print(f"{games} games: {dict(mishaps)}")
    assert len(mishaps) == 6 and min(mishaps.values()) > 10


@pytest.mark.timeout(1800)
def test_so_does_every_game_that_is_played_by_taps(thorough):
    mishaps, games, cards_shown = Counter(), 200 if thorough else 12, 0
    for seed in range(games):
        world = WorldOfPhones(seed, mishaps)
        world.run()
        cards_shown += world.check()
    assert cards_shown > games
    assert len(mishaps) == 7 and min(mishaps.values()) > 0
