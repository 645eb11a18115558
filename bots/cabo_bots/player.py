"""Any entry as a bot that a runner can call. A user's code never runs in the runner's process."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from cabo import Bot, CaboError, View
from cabo_bots import builtin
from cabo_bots.child.fault import BotFault
from cabo_bots.child.protocol import Request
from cabo_bots.child.script import InProcessBot
from cabo_bots.entry import Entry
from cabo_bots.sandbox.clock import TimeSpent
from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.log import Key, Log
from cabo_bots.sandbox.process import BotProcess


class Player(Bot):
    """A bot that the referee can start, time and close. It raises `BotFault` or `MachineError`.

    After `close`, the next game starts the bot afresh. Unless the limits set one, a game as a whole
    has a time limit only if the bot `is_ranked`, which it is not at a table of people.
    """

    def __init__(self, entry: Entry, limits: Limits, seed: int, is_ranked: bool = True) -> None:
        self.entry, self.log, self.spent = entry, Log(), TimeSpent()
        self._limits, self._seed, self._is_ranked = limits, seed, is_ranked
        self._is_interrupted = False
        self._built_in: Bot | None = None
        self._process: BotProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def next_start(self) -> Key:
        """The log's number for a game that began now. A new process loads first."""
        return self._process.next_request if self._process else (self.log.lives + 1, 2)

    def load(self) -> None:
        if self._built_in or self._process:
            return
        digest = hashlib.sha256(str(self._seed).encode()).digest()
        self._seed = int.from_bytes(digest[:6])  # Small enough for JavaScript's numbers.
        if path := self.entry.path:
            self._process = BotProcess(
                path, self._limits, self._seed, self.log, self.spent, self._is_ranked
            )
            if self._is_interrupted:
                self._process.kill()
            self._process.load(self.entry.params)
        else:
            bot = builtin.built_in(self.entry.source, self._seed)
            self._built_in = InProcessBot(bot, Path(builtin.__file__).parent)

    def load_or_refuse(self) -> None:
        try:
            self.load()
        except BotFault as fault:
            raise refusal(self.entry.name, fault) from None

    def act(self, view: View) -> str:
        if self._process is None:
            assert self._built_in, "on_game_start comes first"
            return self._built_in.act(view)
        move = self._process.ask(Request("act", view))
        if move is None:
            raise BotFault("bad-answer", 'answered without a "move"')
        return move

    def on_game_start(self, view: View) -> None:
        self.load()
        if self._process:
            self._process.begin_game()
            self._process.ask(Request("game-start", view))
        elif self._built_in:
            self._built_in.on_game_start(view)

    def on_game_end(self, view: View) -> None:
        if self._process:
            self._process.ask(Request("game-end", view))
        elif self._built_in:
            self._built_in.on_game_end(view)

    def interrupt(self) -> None:
        """Make the call that is under way fail, and every later one. Any thread may do this."""
        self._is_interrupted = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process, self._built_in = self._process, None, None
        if process:
            process.close()


def refusal(name: str, fault: BotFault) -> CaboError:
    return CaboError(f"{name} {fault.what}{'' if fault.what.endswith('?') else '.'}")


def require_loading(entries: Iterable[Entry], limits: Limits) -> None:
    for entry in entries:
        if entry.path:
            with Player(entry, limits, seed=0, is_ranked=False) as player:
                player.load_or_refuse()
