"""Starting `cabo` and its workers by forking a Python that has already imported them.

Importing takes most of a short command's time, and the suite runs about a thousand commands. A
fork is still a real child process, with its own streams, signals and exit status, and it runs the
installed command's entry point. `pytest --cold` starts a new Python every time instead.
"""

import ctypes
import gc
import json
import multiprocessing.util
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

if sys.platform == "linux":
    import fcntl

SET_CHILD_SUBREAPER = 36
READ_LATER = {"CABO_HOME", "LANGUAGE", "NO_COLOR", "PYTEST_CURRENT_TEST", "TMPDIR", "TZ"}
"""Any other variable may be one that Python or a library reads as it starts."""
environment = dict(os.environ)
"""As it is before a test changes it."""


def is_usual(env):
    return {name for name, _ in env.items() ^ environment.items()} <= READ_LATER


class ForkServer:
    """The asking end of a fork server, which must be a descendant of this process."""

    def __init__(self, channel):
        self._channel, self._lock = channel, threading.Lock()

    def start(self, arguments, descriptors, folder, env):
        """Return the id of a new child. `descriptors` maps its numbers to ours."""
        blocked = list(signal.pthread_sigmask(signal.SIG_BLOCK, ()))
        words = list(map(os.fsdecode, arguments))
        request = json.dumps([list(descriptors), words, os.path.abspath(folder), env, blocked])
        with self._lock:
            # The server forks twice, and we adopt the orphan, so that we can wait for it.
            libc = ctypes.CDLL(None)
            libc.prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            socket.send_fds(self._channel, [request.encode()], descriptors.values())
            # The child sends its id, and the server 0 once that is an orphan, in either order.
            pid = int(self._channel.recv(100)) + int(self._channel.recv(100))
            libc.prctl(SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        return pid

    def start_worker(self, _program, arguments, kept):
        """Stand in for the function with which `multiprocessing` starts a Python."""
        return self.start(arguments, {n: n for n in (0, 1, 2, *kept)}, ".", dict(os.environ))


class Forked(subprocess.Popen):
    """A `Popen` whose process comes from the fork server."""

    def _execute_child(self, args, _program, _preexec, _close, _keep, cwd, env, *rest):
        pipes = rest[3:9]
        streams = {n: n if own < 0 else own for n, own in enumerate(pipes[i] for i in (0, 3, 5))}
        self.pid, self._child_created = server().start(args, streams, cwd or ".", env), True
        self._close_pipe_fds(*pipes)


@cache
def server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        env = environment | {"OPENBLAS_NUM_THREADS": "1"}
        server.process = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=env)
    return ForkServer(ours)


def _preload():
    from cabo import files
    from cabo_bots.sandbox.confine import why_unconfined
    from cabo_bots.sandbox.limits import Limits

    def load(name):
        for module in pkgutil.iter_modules(
            getattr(import_module(name), "__path__", []), f"{name}."
        ):
            if not module.name.endswith((".rl", ".search", ".compiled", ".job_object")):
                load(module.name)

    for package in ("cabo_bots", "cabo_tournaments", "cabo_net"):
        load(package)
    for library in ("dateutil.parser", "ifaddr", "polib", "rich.live", "segno", "zeroconf"):
        import_module(library)
    files.decode(b"chardet loads its models on first use")
    why_unconfined(Limits())
    gc.freeze()


def _serve(channel):
    """Fork for each request. This returns only in a fork, with its arguments."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        data, descriptors, *_ = socket.recv_fds(channel, 1 << 20, 100)
        request = json.loads(data) if data else os._exit(0)
        if not (middle := os.fork()):
            if os.fork():
                os._exit(0)
            reply = fcntl.fcntl(channel, fcntl.F_DUPFD_CLOEXEC, 900)
            channel.close()
            arguments = _become(descriptors, *request)
            os.write(reply, b"%d" % os.getpid())
            os.close(reply)
            return arguments
        os.waitpid(middle, 0)
        channel.send(b"0")
        for descriptor in descriptors:
            os.close(descriptor)


def _become(descriptors, numbers, arguments, folder, env, blocked):
    out_of_the_way = [fcntl.fcntl(each, fcntl.F_DUPFD, 900) for each in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for number, descriptor in zip(numbers, out_of_the_way, strict=True):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__ = [
        open(number, mode, buffering, "utf-8", closefd=False)  # noqa: SIM115
        for number, mode, buffering in ((0, "r", -1), (1, "w", -1), (2, "w", 1))
    ]
    return arguments


def _main():
    [command] = entry_points(group="console_scripts", name="cabo")
    _preload()
    sys.argv = _serve(socket.socket(fileno=os.dup(0)))
    if {"match", "tournament", "league"} & set(sys.argv[1:2]):
        # The command gets a server for its workers, which is forked before the command has begun.
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if os.fork():
            theirs.close()
            multiprocessing.util.spawnv_passfds = ForkServer(ours).start_worker
        else:
            ours.close()
            for stream in range(3):
                os.dup2(theirs.fileno(), stream)
            sys.argv = _serve(theirs)
    if sys.argv[0] == sys.executable:
        start = sys.argv.index("-c")
        code, sys.argv = sys.argv[start + 1], ["-c", *sys.argv[start + 2 :]]
        exec(code, {})
    else:
        sys.exit(command.load()())


if __name__ == "__main__":
    _main()
