"""One life of a bot's process, as its runner sees it."""

import os
import signal
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic

from cabo_bots.child.fault import Fault
from cabo_bots.child.protocol import VERSION, Request, encode, read_answer
from cabo_bots.sandbox import confine, launch, machine, sweeper
from cabo_bots.sandbox.clock import Clock, Spent
from cabo_bots.sandbox.group import Group
from cabo_bots.sandbox.limits import MAX_ANSWER_BYTES, Limits, Mishap
from cabo_bots.sandbox.log import Log
from cabo_bots.sandbox.watchdog import Watchdog, disk_fault


class BotProcess:
    """Its methods raise `Fault` for the bot's failures, and `Mishap` for the machine's."""

    def __init__(
        self, path: Path, limits: Limits, seed: int, log: Log, spent: Spent, is_ranked: bool
    ) -> None:
        self._command = launch.command_for(path)
        self._seed, self._log, self._memory_kills = seed, log, machine.memory_kills()
        with ExitStack() as undo:
            try:
                self._start(limits, undo)
                clock = Clock(limits, is_ranked, spent)
                self._watchdog = Watchdog(
                    self._process, self._group, self._scratch, limits, clock, is_ranked
                )
                self._watchdog.start()
            except (OSError, RuntimeError) as error:  # The second, for want of a thread.
                raise _cannot_start(error) from None
            undo.callback(self._watchdog.stop)
            self.close = undo.pop_all().close
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin.fileno(), self._process.stdout

    def load(self) -> None:
        self.ask(Request("hello", protocol=VERSION, seed=self._seed))

    def begin_game(self) -> None:
        self._watchdog.game_began = self._watchdog.turn

    def ask(self, request: Request) -> str | None:
        """The move in the bot's answer, if it has one."""
        watchdog = self._watchdog
        watchdog.asked_at = monotonic()
        watchdog.turn += 1
        try:
            os.write(self._requests, encode(request) + b"\n")
        except OSError:
            line = b""
        else:
            line = self._answers.readline(MAX_ANSWER_BYTES)
        watchdog.turn += 1
        try:
            return read_answer(line)
        except Fault as fault:
            raise self._blame(fault if line else self._silence()) from None

    def kill(self) -> None:
        """From any thread. A request that is under way then fails."""
        self._group.kill()

    def _start(self, limits: Limits, undo: ExitStack) -> None:
        """`undo` learns how to clear each thing away as soon as it exists."""
        self._scratch = Path(tempfile.mkdtemp(prefix="cabo-bot-"))
        undo.callback(sweeper.remove_scratch, str(self._scratch))
        with ExitStack() as theirs:
            self._complaints, complaining = _pipe(undo, theirs)
            log_reading, log_writing = _pipe(undo, theirs)
            orders = theirs.enter_context(
                confine.orders_for(limits, self._command.readable, self._scratch, complaining)
            )
            try:
                self._process = subprocess.Popen(
                    self._command.line(orders.text),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log_writing,
                    cwd=self._scratch,
                    env=launch.environment(self._scratch, self._seed),
                    start_new_session=True,
                    creationflags=Group.CREATION_FLAGS,
                    pass_fds=orders.descriptors,
                )
            except (OSError, ValueError) as error:
                raise self._unstartable(error) from None
            undo.callback(self._end)
            self._group = Group(self._process.pid, limits)
            undo.callback(self._group.close)
            undo.callback(self.kill)
            self._drain = threading.Thread(
                target=self._log.drain, args=[os.dup(log_reading)], daemon=True
            )
        sweeper.guard(self._process.pid, str(self._scratch))
        self._drain.start()
        undo.callback(self._drain.join, 1)
        undo.callback(self.kill)

    def _end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # Closes its pipes, and waits for it.
            pass
        sweeper.guard(self._process.pid, None)

    def _blame(self, fault: Fault | Mishap) -> Fault | Mishap:
        if own := self._watchdog.fault or disk_fault(self._scratch):
            return own
        if isinstance(fault, Mishap):
            return fault
        complaint = f"{fault.what} {fault.trace}"
        return self._watchdog.mishap or machine.disk_mishap(self._scratch, complaint) or fault

    def _silence(self) -> Fault | Mishap:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return Fault("exit", "closed its input or output")
        step, _, reason = os.read(self._complaints, 1000).decode(errors="replace").partition(" ")
        if step == "confine":
            return confine.cannot_confine(reason)
        if step == "start":
            number = int(reason)
            return self._unstartable(OSError(number, os.strerror(number), self._command.words[0]))
        if status == -9 and machine.memory_kills() > self._memory_kills:
            return Mishap(
                "This machine ran out of memory. Close something, or use fewer --workers."
            )
        self._drain.join(1)
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Fault("exit", f"stopped without answering ({how})", str(self._log)[-1500:])

    def _unstartable(self, error: OSError | ValueError) -> Fault | Mishap:
        if isinstance(error, OSError) and (self._command.is_script or machine.is_shortage(error)):
            return _cannot_start(error)
        hint = " (is it marked as executable?)" if isinstance(error, PermissionError) else ""
        return Fault("load", f"cannot be started: {error}{hint}")


def _cannot_start(error: Exception) -> Mishap:
    return Mishap(
        f"This machine cannot start a bot: {error}. Is it short of disk space, memory or processes?"
    )


def _pipe(ours: ExitStack, theirs: ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    ours.callback(os.close, reading)
    theirs.callback(os.close, writing)
    return reading, writing
