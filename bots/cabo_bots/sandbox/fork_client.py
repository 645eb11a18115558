"""Starting Python bots on Linux by forking, which takes a tenth of the time of a new Python.

Each fork is as fresh as a new process: the fork server never sees a bot's files, a seed or a deal.
"""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from cabo_bots.sandbox import launch
from cabo_bots.sandbox.confine import Restrictions

assert sys.platform == "linux"

_LOCK = threading.Lock()


class _ForkServer:
    """The runner's handle on a fork server, which ends when the runner does."""

    current: "_ForkServer | None" = None

    def __init__(self, env: dict[str, str]) -> None:
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                launch.script_command(None).line(""),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env={name: value for name, value in env.items() if os.sep not in value},
                start_new_session=True,
            )

    def ask(self, request: object, descriptors: tuple[int, ...] = ()) -> int | None:
        """Send a request to the fork server, and return its answer. The caller holds the lock."""
        try:
            socket.send_fds(self._channel, [json.dumps(request).encode()], descriptors)
            answer: int | None = json.loads(self._channel.recv(100))
        except BaseException as error:  # After Ctrl-C too, answers would be out of step.
            self.process.kill()
            self.process.wait()
            if isinstance(error, ValueError):
                raise OSError(errno.EIO, "the process that starts bots has ended") from None
            raise
        return answer


class ForkedProcess:
    """As much of a `subprocess.Popen` as a bot's process needs."""

    def __init__(
        self, bot: Path, restrictions: Restrictions, log: int, folder: Path, env: dict[str, str]
    ) -> None:
        (requests, asking), (hearing, answers) = os.pipe(), os.pipe()
        self.stdin: IO[bytes] = open(asking, "wb")  # noqa: SIM115
        self.stdout: IO[bytes] = open(hearing, "rb")  # noqa: SIM115
        self._status: int | None = None
        try:
            with _LOCK:
                if not _ForkServer.current or _ForkServer.current.process.poll() is not None:
                    _ForkServer.current = _ForkServer(env)
                self._server = _ForkServer.current
                request = [restrictions.text, str(bot), str(folder), env]
                self.pid = (
                    self._server.ask(request, (requests, answers, log, *restrictions.descriptors))
                    or 0
                )
        finally:
            os.close(requests)
            os.close(answers)
        if self.pid <= 0:
            raise OSError(-self.pid, os.strerror(-self.pid))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stdout.close()
        self.stdin.close()
        self.wait()

    def poll(self) -> int | None:
        """Return the exit status. If the fork server is gone, the process counts as killed."""
        with _LOCK:
            try:
                if self._status is None:
                    self._status = self._server.ask(self.pid)
            except OSError:
                self._status = None if os.path.exists(f"/proc/{self.pid}/fd/2") else -signal.SIGKILL
        return self._status

    def wait(self, timeout: float = float("inf")) -> int:
        until, rest = time.monotonic() + timeout, 0.0005
        while (status := self.poll()) is None:
            if time.monotonic() > until:
                raise subprocess.TimeoutExpired("a bot", timeout)
            time.sleep(rest := min(2 * rest, 0.02))
        return status

    def kill(self) -> None:
        if self._status is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
