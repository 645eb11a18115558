"""Loading a Python bot into this process."""

import linecache
import reprlib
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType

from cabo import Bot, View, files
from cabo_bots.child.diagnosis import diagnose
from cabo_bots.child.fault import BotFault

MODULE = "cabo_entry"  # Not the file's own name, which may be `random`.

Hook = Callable[[View], object]


class InProcessBot(Bot):
    """A bot in this process, each of whose failures is a `BotFault`."""

    def __init__(self, bot: Bot | ModuleType, home: Path) -> None:
        self._act: Hook = bot.act
        self._on_start: Hook | None = getattr(bot, "on_game_start", None)
        self._on_end: Hook | None = getattr(bot, "on_game_end", None)
        self._home = home

    def act(self, view: View) -> str:
        move = self._call(self._act, view)
        if not isinstance(move, str):
            raise BotFault("bad-answer", f"returned {reprlib.repr(move)} instead of a move")
        return move if type(move) is str else str.__str__(move)

    def on_game_start(self, view: View) -> None:
        if self._on_start:
            self._call(self._on_start, view)

    def on_game_end(self, view: View) -> None:
        if self._on_end:
            self._call(self._on_end, view)

    def _call(self, hook: Hook, view: View) -> object:
        try:
            return hook(view)
        except (Exception, SystemExit) as error:
            raise diagnose("crash", error, self._home) from None


def load(path: Path, params: Mapping[str, str] | None = None) -> InProcessBot:
    """Run a script, or a folder's bot.py, and find the bot in it."""
    script = path / "bot.py" if path.is_dir() else path
    # What `python bot.py` has pickled names its classes as those of __main__.
    module = sys.modules[MODULE] = sys.modules["__main__"] = ModuleType(MODULE)
    module.__file__ = str(script)
    if path.is_dir():
        sys.path.insert(0, str(path))
        module.__path__, module.__package__ = [str(path)], MODULE
    try:
        exec(_compile_file(script), module.__dict__)
        return InProcessBot(_bot_in(module, params or {}), path)
    except BotFault:
        raise
    except (Exception, SystemExit) as error:
        raise diagnose("load", error, path) from None


def _compile_file(script: Path) -> CodeType:
    """Compile a script as Python would or, if Python refuses it, as Notepad may have saved it."""
    data = script.read_bytes()
    with suppress(SyntaxError, ValueError):
        return _compile(decode_source(data), str(script))
    return _compile(files.decode(data), str(script))


def _compile(source: str, path: str) -> CodeType:
    linecache.cache[path] = (len(source), None, source.splitlines(True), path)
    return compile(source, path, "exec")


def _bot_in(module: ModuleType, params: Mapping[str, str]) -> Bot | ModuleType:
    kind = None if callable(getattr(module, "act", None)) else _class_in(module)
    if not params:
        return kind() if kind else module
    from cabo_bots.child.params import set_params, unknown_param

    done = set_params(module, params) | (set_params(kind, params) if kind else set())
    bot = kind() if kind else module
    for name in sorted(set(params) - done - set_params(bot, params)):
        raise unknown_param(name, module, bot)
    return bot


def _class_in(module: ModuleType) -> type[Bot]:
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value.act is not Bot.act
    }
    own = {kind for kind in found if kind.__module__ == MODULE} or found
    leaves = [kind for kind in own if not any(kind in other.__mro__[1:] for other in own)]
    if len(leaves) == 1:
        return leaves[0]
    names = ", ".join(sorted(kind.__name__ for kind in leaves))
    problem = f"defines several bots ({names})" if leaves else "defines no bot"
    raise BotFault(
        "load",
        f"{problem}: a script must define act(view), or one subclass of cabo.Bot with that method",
    )
