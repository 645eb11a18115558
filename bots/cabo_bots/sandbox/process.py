"""One life of a bot's process, as its runner sees it."""

import errno
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from time import monotonic
from typing import cast

from cabo_bots.child.fault import BotFault, FaultKind
from cabo_bots.child.packed import Packer
from cabo_bots.child.protocol import MARK, VERSION, Request, as_line, read_answer
from cabo_bots.sandbox import compiled_code, confine, launch, machine, reaper
from cabo_bots.sandbox.clock import Clock, TimeSpent
from cabo_bots.sandbox.group import Group
from cabo_bots.sandbox.limits import MAX_ANSWER_BYTES, Limits, MachineError
from cabo_bots.sandbox.log import Key, Log, cause_in
from cabo_bots.sandbox.watchdog import Watchdog, disk_fault


class BotProcess:
    """Its methods raise `BotFault` for the bot's failures, and `MachineError` for the machine's."""

    def __init__(
        self,
        path: Path,
        limits: Limits,
        seed: int,
        log: Log,
        spent: TimeSpent,
        is_ranked: bool,
        build: launch.Command | None = None,
    ) -> None:
        """Start a bot, or with `build` that command, which has the bot's folder as its scratch."""
        self._path, self._is_build, self._is_ranked = path, bool(build), is_ranked
        self._command = build or launch.command_for(path)
        self._pack = Packer().pack if self._command.is_script else as_line
        self._seed, self._log, self._memory_kills = seed, log, machine.memory_kills()
        self._life = log.lives = log.lives + 1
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

    @property
    def next_request(self) -> Key:
        return self._life, self._watchdog.turn // 2 + 1

    def load(self, params: dict[str, str]) -> None:
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin.fileno(), self._process.stdout
        self.ask(Request("hello", protocol=VERSION, seed=self._seed, params=params or None))

    def finish_build(self) -> None:
        self._watchdog.asked_at, self._watchdog.turn = monotonic(), 1
        while self._watchdog.is_alive():  # It ends with the process.
            self._watchdog.join(0.5)
        if self._process.wait() or disk_fault(self._scratch):
            raise self._blame(self._why_no_answer())

    def begin_game(self) -> None:
        self._watchdog.game_began = self._watchdog.turn

    def ask(self, request: Request) -> str | None:
        """Send a request, and return the move in the bot's answer, if it has one."""
        watchdog = self._watchdog
        watchdog.asked_at = monotonic()
        watchdog.turn += 1
        try:
            if self._log.has_output or not self._command.is_script:  # A script marks its first.
                self._marks.write(MARK % (watchdog.turn // 2 + 1))
            os.write(self._requests, self._pack(request))
        except OSError:
            line = b""
        else:
            line = self._answers.readline(MAX_ANSWER_BYTES)
        watchdog.turn += 1
        try:
            return read_answer(line)
        except BotFault as fault:
            raise self._blame(
                self._with_jvm_message(fault, line) if line else self._why_no_answer()
            ) from None

    def kill(self) -> None:
        """End the process, from any thread. A request that is under way then fails."""
        self._group.kill()

    def _start(self, limits: Limits, undo: ExitStack) -> None:
        """Start the process. `undo` learns how to clear each thing away as soon as it exists."""
        self._scratch = self._path if self._is_build else Path(tempfile.mkdtemp(prefix="cabo-bot-"))
        if not self._is_build:
            undo.callback(reaper.remove_scratch, str(self._scratch))
            compiled_code.copy_for(self._path, self._scratch)
        with ExitStack() as theirs:
            self._setup_errors, error_pipe = _pipe(undo, theirs)
            log_reading, log_writing = _pipe(undo, theirs)
            restrictions = theirs.enter_context(
                confine.restrictions_for(limits, self._command.readable, self._scratch, error_pipe)
            )
            try:
                self._process = self._spawn(restrictions, log_writing, limits)
            except (OSError, ValueError) as error:
                raise self._start_failure(error) from None
            undo.callback(self._end)
            self._group = Group(self._process.pid, limits)
            undo.callback(self._group.close)
            undo.callback(self.kill)
            self._drain = threading.Thread(
                target=self._log.drain, args=[os.dup(log_reading), self._life], daemon=True
            )
            self._marks = undo.enter_context(FileIO(os.dup(log_writing), "w"))
        reaper.guard(self._process.pid, str(self._scratch))
        self._drain.start()
        undo.callback(self._drain_log)
        undo.callback(self.kill)

    def _spawn(
        self, restrictions: confine.Restrictions, log: int, limits: Limits
    ) -> "subprocess.Popen[bytes]":
        """Fork or start the process. Forks share string hashes, as all ranked bots must."""
        hashes = 0 if self._is_ranked else self._seed
        home = self._scratch / launch.BUILD_HOME if self._is_build else self._scratch
        env = launch.environment(home, self._path, limits, hashes)
        if sys.platform == "linux" and self._command.is_script and self._is_ranked:
            from cabo_bots.sandbox.fork_client import ForkedProcess

            return cast(
                "subprocess.Popen[bytes]",
                ForkedProcess(self._path, restrictions, log, self._scratch, env),
            )
        return subprocess.Popen(
            self._command.line(restrictions.text),
            stdin=subprocess.DEVNULL if self._is_build else subprocess.PIPE,
            stdout=log if self._is_build else subprocess.PIPE,
            stderr=log,
            cwd=self._scratch,
            env=env,
            start_new_session=True,
            creationflags=Group.CREATION_FLAGS,
            pass_fds=restrictions.descriptors,
        )

    def _end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # Closes its pipes, and waits for it.
            pass
        reaper.guard(self._process.pid, None)

    def _drain_log(self) -> None:
        self._marks.close()
        self._drain.join(1)

    def _with_jvm_message(self, fault: BotFault, line: bytes) -> BotFault:
        """Add a dying JVM's explanation, which follows a lone # on its standard output."""
        if line.strip() != b"#":
            return fault
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        said = self._answers.read1(MAX_ANSWER_BYTES).decode(errors="replace")  # type: ignore[attr-defined]
        if "insufficient memory" in said:
            return BotFault("memory", "ran out of memory: its JVM needs more than the limit", said)
        return BotFault("exit", f"crashed: {cause_in(said)}", said) if cause_in(said) else fault

    def _blame(self, fault: BotFault | MachineError) -> BotFault | MachineError:
        if own := self._watchdog.fault or disk_fault(self._scratch):
            return own
        if isinstance(fault, MachineError):
            return fault
        output = f"{fault.what} {fault.trace}"
        return self._watchdog.machine_error or machine.disk_error(self._scratch, output) or fault

    def _why_no_answer(self) -> BotFault | MachineError:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return BotFault("exit", "closed its input or output")
        step, _, reason = os.read(self._setup_errors, 1000).decode(errors="replace").partition(" ")
        if step == "confine":
            return confine.cannot_confine(reason)
        if step == "start":
            number = int(reason)
            return self._start_failure(OSError(number, os.strerror(number), self._command.words[0]))
        if status == -9 and machine.memory_kills() > self._memory_kills:
            return MachineError(
                "This machine ran out of memory. Close something, or use fewer --workers."
            )
        self._drain_log()
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        said = self._log.last_output(self._life)
        if self._is_build:
            return BotFault("load", f"does not build ({how})", said[:4000])
        cause = cause_in(said)
        kind: FaultKind = "memory" if re.search("OutOfMemoryError|bad_alloc", cause) else "exit"
        return BotFault(
            kind, f"stopped without answering ({how}): {cause}".removesuffix(": "), said
        )

    def _start_failure(self, error: OSError | ValueError) -> BotFault | MachineError:
        if isinstance(error, OSError) and (self._command.is_script or machine.is_shortage(error)):
            return _cannot_start(error)
        hint = " (is it marked as executable?)" if isinstance(error, PermissionError) else ""
        if getattr(error, "errno", None) == errno.ENOEXEC:
            hint = " (a program for another system? Send its source, with `build` in bot.toml)"
        return BotFault("load", f"cannot be started: {error}{hint}")


def _cannot_start(error: Exception) -> MachineError:
    return MachineError(
        f"This machine cannot start a bot: {error}. Is it short of disk space, memory or processes?"
    )


def _pipe(ours: ExitStack, theirs: ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    ours.callback(os.close, reading)
    theirs.callback(os.close, writing)
    return reading, writing
