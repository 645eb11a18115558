"""The fork server: a Python that has loaded Cabo, and never runs a bot's code itself."""

import gc
import json
import os
import socket
import sys

MAX_REQUEST_BYTES, MAX_DESCRIPTORS = 65536, 8


def fork_for_each_bot() -> tuple[str, str]:
    """Fork on each request. Return only in a fork, with lock_in's arguments and the bot's path.

    A request is a process's id, to ask whether it has ended, or what a new bot needs.
    """
    if sys.platform != "linux":
        raise NotImplementedError
    import ctypes  # noqa: F401  # Each fork would load these for itself.
    import resource  # noqa: F401

    channel = socket.socket(fileno=0)
    gc.freeze()  # Or the collector would make each fork copy every page.
    while True:
        data, descriptors, *_ = socket.recv_fds(channel, MAX_REQUEST_BYTES, MAX_DESCRIPTORS)
        request = json.loads(data) if data else sys.exit()
        if isinstance(request, int):
            ended, status = os.waitpid(request, os.WNOHANG)
            channel.send(json.dumps(os.waitstatus_to_exitcode(status) if ended else None).encode())
            continue
        try:
            if not os.fork():
                return _become_a_bot(channel, descriptors, *request)
        except OSError as error:
            channel.send(b"%d" % -(error.errno or 1))
        for descriptor in descriptors:
            os.close(descriptor)


def _become_a_bot(
    channel: socket.socket,
    given: list[int],
    restrictions: str,
    bot: str,
    folder: str,
    env: dict[str, str],
) -> tuple[str, str]:
    """Set a fork up as a bot. The descriptors are its three streams and then lock_in's."""
    if sys.platform != "linux":
        raise NotImplementedError
    try:
        os.setsid()
        os.chdir(folder)
    except OSError as error:
        channel.send(b"%d" % -(error.errno or 1))
        os._exit(1)
    channel.send(b"%d" % os.getpid())
    channel.detach()
    for stream, descriptor in enumerate(given[:3]):
        os.dup2(descriptor, stream)
        os.close(descriptor)
    os.environ.update(env)
    numbers = restrictions.split(",")
    numbers[: len(given) - 3] = map(str, given[3:])
    return ",".join(numbers), bot
