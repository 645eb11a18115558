"""One life of a bot's process, as its runner sees it."""

import os
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from cabo_bots import confine, launch, warden
from cabo_bots.limits import MAX_ANSWER_BYTES, Fault, Limits
from cabo_bots.log import Log
from cabo_bots.protocol import VERSION, Request, encode, read_answer
from cabo_bots.watchdog import Watchdog, disk_fault


class BotProcess:
    def __init__(self, path: Path, limits: Limits, seed: int, log: Log) -> None:
        command, readable = launch.command_for(path)
        self._seed, self._log = seed, log
        self._scratch = Path(tempfile.mkdtemp(prefix="cabo-bot-"))
        log_reading, log_writing = os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log_writing,
                cwd=self._scratch,
                env=launch.environment(self._scratch, seed),
                start_new_session=True,
                preexec_fn=confine.preparation(limits, readable, self._scratch),
            )
        except (OSError, ValueError) as error:
            os.close(log_reading)
            self._scratch.rmdir()
            hint = " (is it marked as executable?)" * isinstance(error, PermissionError)
            raise Fault("load", f"cannot be started: {error}{hint}") from None
        finally:
            os.close(log_writing)
        warden.guard(self._process.pid, str(self._scratch))
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._descriptor = self._requests.fileno()
        self._drain = threading.Thread(target=log.drain, args=[log_reading], daemon=True)
        self._drain.start()
        self._watchdog = Watchdog(self._process, self._scratch, limits)
        self._watchdog.start()

    def load(self) -> None:
        self.ask(Request("hello", protocol=VERSION, seed=self._seed))

    def ask(self, request: Request) -> str | None:
        """The move in the bot's answer, if it has one."""
        watchdog = self._watchdog
        watchdog.turn += 1
        try:
            os.write(self._descriptor, encode(request) + b"\n")
        except OSError:
            line = b""
        else:
            line = self._answers.readline(MAX_ANSWER_BYTES)
        watchdog.turn += 1
        try:
            return read_answer(line)
        except Fault as fault:
            cause = fault if line else self._silence()
            raise watchdog.fault or disk_fault(self._scratch) or cause from None

    def kill(self) -> None:
        """From any thread. A request that is under way then fails."""
        warden.kill_group(self._process.pid)

    def close(self) -> None:
        self._watchdog.stop()
        self._process.wait()
        self._drain.join(1)
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()
        warden.remove_scratch(str(self._scratch))
        warden.guard(self._process.pid, None)

    def _silence(self) -> Fault:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return Fault("exit", "closed its input or output")
        self._drain.join(1)
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Fault("exit", f"stopped without answering ({how})", str(self._log)[-1500:])
