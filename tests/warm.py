"""Starting `cabo` by forking a Python that has already imported it.

Importing takes most of a short command's time, and the suite runs about a thousand commands. A
fork is still a real child process, with its own streams, signals and exit status, and it runs the
installed command's entry point. `pytest --cold` starts a new Python for every command instead.
"""

import ctypes
import gc
import json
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

SET_CHILD_SUBREAPER = 36
_LOCK = threading.Lock()


class Forked(subprocess.Popen):
    """A `Popen` whose process comes from the fork server."""

    def _execute_child(self, args, _program, _preexec, _close, _keep, cwd, env, *rest):
        pipes, is_new_session = rest[3:9], rest[-2]
        streams = [own if own >= 0 else n for n, own in enumerate((pipes[0], pipes[3], pipes[5]))]
        request = [list(map(str, args)), os.path.abspath(cwd or "."), env, is_new_session]
        with _LOCK:
            # The server forks twice, and we adopt the orphan, so that we can wait for it.
            server, libc = _server(), ctypes.CDLL(None)
            libc.prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            socket.send_fds(server, [json.dumps(request).encode()], streams)
            # The command sends its id when it is ready, and the server 0 when it is an orphan.
            self.pid, self._child_created = int(server.recv(100)) + int(server.recv(100)), True
            libc.prctl(SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        self._close_pipe_fds(*pipes)


@cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        _server.process = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=env)
    return ours


def _preload():
    from cabo import files
    from cabo_bots.sandbox.confine import why_unconfined
    from cabo_bots.sandbox.limits import Limits

    for package in map(import_module, ("cabo_bots", "cabo_tournaments", "cabo_net")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith((".rl", ".job_object")):
                import_module(module.name)
    for library in ("dateutil.parser", "ifaddr", "polib", "rich.live", "segno", "zeroconf"):
        import_module(library)
    files.decode(b"chardet loads its models on first use")
    why_unconfined(Limits())
    gc.freeze()


def _fork_for_each_request():
    """Returns only in a command's process."""
    channel = socket.socket(fileno=os.dup(0))
    while True:
        data, streams, *_ = socket.recv_fds(channel, 1 << 20, 3)
        request = json.loads(data) if data else os._exit(0)
        if not (middle := os.fork()):
            if os.fork():
                os._exit(0)
            _become(streams, *request)
            channel.send(b"%d" % os.getpid())
            return channel.close()
        os.waitpid(middle, 0)
        channel.send(b"0")
        for stream in streams:
            os.close(stream)


def _become(streams, arguments, folder, env, is_new_session):
    if is_new_session:
        os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = arguments
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__ = [
        open(number, mode, buffering, "utf-8", closefd=False)  # noqa: SIM115
        for number, mode, buffering in ((0, "r", -1), (1, "w", -1), (2, "w", 1))
    ]


if __name__ == "__main__":
    [command] = entry_points(group="console_scripts", name="cabo")
    _preload()
    _fork_for_each_request()
    sys.exit(command.load()())
