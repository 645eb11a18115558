"""A table with no sockets, and a clock that the test turns."""

from cabo_net.host.table import Table
from cabo_net.messages import Command, Hello, MoveMade, State
from cabo_net.saves.setup import Seat, Setup
from net.memory_store import MemoryStore

ANA, BAO, CAM = (bytes([n]) * 32 for n in range(3))


class Room:
    """Ana hosts, unless there are other `seats`."""

    def __init__(self, **settings):
        self.store, self.now, self.sent = MemoryStore(), 0.0, []
        setup = Setup(
            **{"seats": [Seat("Ana", key=ANA, local=True)], "size": 2, "pace": 0} | settings
        )
        self.table = Table(setup, None, self.store, self.now)

    def say(self, key, message):
        out = self.table.receive(key, message, self.now)
        self.sent += out
        return [each for to, each in out if to == key]

    def wait(self, seconds, *present):
        for _ in range(int(seconds * 2)):
            self.now += 0.5
            self.sent += self.table.tick(self.now)
            for key in present:
                self.say(key, Hello("any"))

    def state(self, key):
        return next(m for to, m in reversed(self.sent) if to == key and isinstance(m, State))

    def move(self, key, move):
        return self.say(key, MoveMade(self.state(key).game, self.state(key).number, move))

    def start(self):
        self.say(BAO, Hello("Bao"))
        self.say(ANA, Command("start"))
        return self
