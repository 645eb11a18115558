"""Making the copy of a bot that is checked, or that plays."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from os import PathLike, fspath
from pathlib import Path

import msgspec

from cabo import Bot, CaboError, View
from cabo_bots.bundle import BUILT, MAX_BYTES, Bundle, File, fingerprint
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry, find_bot
from cabo_bots.intake.finding import PROGRAMS, Found, gather
from cabo_bots.sandbox.clock import TimeSpent
from cabo_bots.sandbox.launch import BUILD_HOME, build_command_for
from cabo_bots.sandbox.limits import BUILD_MEMORY_MB, BUILD_SECONDS, Limits, MachineError
from cabo_bots.sandbox.log import Log
from cabo_bots.sandbox.process import BotProcess
from cabo_bots.sandbox.reaper import remove_scratch

AnyBot = str | PathLike[str] | Bot | Callable[[View], str]


def install(bundle: Bundle, home: Path, limits: Limits) -> Path:
    """Write a bot into a new folder, run its `build` if it has one, and return its path there."""
    if not any(file.path == "bot.toml" for file in bundle.files):
        return bundle.unpack(home)
    trial = tempfile.mkdtemp(prefix="cabo-build-")
    try:
        folder = bundle.unpack(Path(trial, "bot"))
        _build(folder, limits)
        return _with_hidden_output(gather(folder).bundle, folder).unpack(home)
    except BotFault as fault:
        said = fault.trace.replace(f"{Path(trial, 'bot')}/", "")
        raise CaboError(f"It {fault.what}.\n{said}".strip()) from None
    finally:
        remove_scratch(trial)


@contextmanager
def named(name: str) -> Iterator[None]:
    """Add the bot's name to any error about its files."""
    try:
        yield
    except MachineError:
        raise
    except CaboError as error:
        raise CaboError(f"{name}: {error}") from None


def found_for(entry: Entry, tell: Callable[[str], None], max_bytes: int = MAX_BYTES) -> Found:
    assert entry.path
    with named(entry.name):
        found = gather(entry.path, max_bytes)
    if found.skipped:
        tell(found.note(entry.name))
    return found


@contextmanager
def trial_copy(entry: Entry, limits: Limits, tell: Callable[[str], None]) -> Iterator[Entry]:
    """Install a temporary copy of the bot, as a tournament would."""
    if not entry.path:
        yield entry
        return
    bundle = found_for(entry, tell).bundle
    with tempfile.TemporaryDirectory(prefix="cabo-trial-", ignore_cleanup_errors=True) as trial:
        with named(entry.name):
            copy = install(bundle, Path(trial, "bot"), limits)
        yield entry.at(copy)


class _Function(Bot):
    def __init__(self, act: Callable[[View], str]) -> None:
        self._act = act

    def act(self, view: View) -> str:
        return self._act(view)


def ready(bot: AnyBot, limits: Limits, stack: ExitStack) -> Entry | Bot:
    """Install a bot that is named, until the stack closes. Any other runs in this process."""
    if isinstance(bot, str | PathLike):
        return stack.enter_context(trial_copy(find_bot(fspath(bot)), limits, lambda _: None))
    if isinstance(bot, type) or not (isinstance(bot, Bot) or callable(bot)):
        raise CaboError(
            f"A bot is a name, a path, an instance of cabo.Bot or a function, not {bot!r}."
        )
    return bot if isinstance(bot, Bot) else _Function(bot)


def cached_copy(entry: Entry, limits: Limits, cache: Path, tell: Callable[[str], None]) -> Entry:
    """Install a bot into a lasting folder, unless these very files are there already."""
    bundle = found_for(entry, tell).bundle
    copy = cache / fingerprint(bundle)[:16]
    if not copy.exists():
        with tempfile.TemporaryDirectory(dir=cache) as draft, named(entry.name):
            install(bundle, Path(draft, "bot"), limits)
            Path(draft, "bot").rename(copy)
    return entry.at(copy if bundle.is_folder else next(copy.iterdir()))


def _with_hidden_output(bundle: Bundle, folder: Path) -> Bundle:
    """Add what a build wrote to such places as .build/. Hidden files are otherwise litter."""
    remove_scratch(str(folder / BUILD_HOME))
    hidden = [
        File(file.path, file.content, file.executable or file.content.startswith(PROGRAMS))
        for file in Bundle.of(folder, with_hidden=True).files
        if "/." in f"/{file.path}" and file.path != BUILT
    ]
    return Bundle(True, [*bundle.files, *hidden, File(BUILT, b"")]) if hidden else bundle


def _build(folder: Path, limits: Limits) -> None:
    if command := build_command_for(folder):
        (folder / BUILD_HOME).mkdir()
        memory = max(limits.memory_mb, BUILD_MEMORY_MB)
        roomy = msgspec.structs.replace(limits, load_seconds=BUILD_SECONDS, memory_mb=memory)
        with closing(BotProcess(folder, roomy, 0, Log(), TimeSpent(), False, command)) as process:
            try:
                process.finish_build()
            except BotFault as fault:
                what = fault.what if fault.kind == "load" else f"does not build: it {fault.what}"
                raise BotFault("load", what.replace("to load", "to build"), fault.trace) from None
