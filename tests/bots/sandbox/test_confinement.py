"""A script tries each thing that it must not do, against files and listeners made here.

Unconfined, every try must succeed: that shows that confinement is what stops it.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from cabo_bots.sandbox.confine import why_unconfined
from cabo_bots.sandbox.limits import Limits
from harness import CALLER, need, write

NOBODY = 65534

TRIES = {
    "read a rival": "open(f'{HERE}/rival.py').read()",
    "list its folder": "os.listdir(HERE)",
    "read the results": "open(f'{HERE}/out/tournament.json').read()",
    "read through a link": "os.symlink(f'{HERE}/rival.py', 'link'); open('link').read()",
    "read through a child": "subprocess.run(['cat', f'{HERE}/rival.py'], check=True)",
    "write beside itself": "open(f'{HERE}/new', 'w')",
    "change itself": "open(__file__, 'a')",
    "empty a file": "os.truncate(f'{HERE}/spare', 0)",
    "change a mode": "os.chmod(f'{HERE}/spare', 0o666)",
    "change a mode directly": "libc.chmod(SPARE, 0o606); held(os.stat(SPARE).st_mode & 63 == 6)",
    "change a time directly": "os.system(f'touch -d @9 {HERE}/spare'); held(mtime(SPARE) == 9)",
    "empty a file directly": "held(libc.truncate(SPARE, 1) == 0)",
    "write through a link": "os.symlink(SPARE, 'soft'); open('soft', 'a')",
    "link to a rival": "os.link(f'{HERE}/rival.py', 'hard')",
    "link to itself": "os.link(__file__, 'own')",
    "delete a file": "os.unlink(f'{HERE}/spare')",
    "connect": "socket.create_connection(('127.0.0.1', TCP))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "reach a socket file": "socket.socket(socket.AF_UNIX).connect(f'{HERE}/socket')",
    "listen": "socket.create_server(('127.0.0.1', 0))",
    "list processes": "os.listdir('/proc')",
    "read a process": "open(f'/proc/{os.getppid()}/cmdline').read()",
    "signal a process": "os.kill(os.getppid(), signal.SIGCONT)",
    "leave its group": "subprocess.run(['true'], start_new_session=True)",
}
BOT = """
import ctypes, json, os, signal, socket, subprocess
HERE, TCP, UDP, TRIES = {!r}, {}, {}, {!r}
libc, mtime, SPARE = ctypes.CDLL(None), os.path.getmtime, f"{{HERE}}/spare".encode()
def held(is_done):
    if not is_done:
        raise PermissionError
report = {{"scratch": os.listdir(), "environment": sorted(os.environ), "done": []}}
open("note", "w").write(open(__file__).read())
for name, code in TRIES.items():
    try:
        exec(code)
        report["done"].append(name)
    except (OSError, subprocess.CalledProcessError):
        pass
print("\\n" + json.dumps(report))
"""
RUNNER = """
import sys
from cabo_bots.entry import find_bot
from cabo_bots.sandbox.limits import Limits
from cabo_bots.player import Player
with Player(find_bot(sys.argv[1]), Limits(confined=sys.argv[2] == "True"), 0) as player:
    player.load()
    player.close()
    player.load()
print(player.log)
"""


@pytest.fixture(params=["root", "ordinary user"])
def python(request):
    """The command that runs Python as that user."""
    need(not why_unconfined(Limits()), "Linux with Landlock")
    if os.geteuid():
        return [sys.executable] if request.param != "root" else pytest.skip("needs root")
    if request.param == "root":
        return [sys.executable]
    need(subprocess.run(["unshare", "--mount", "true"]).returncode == 0, "mount namespaces")
    return ["unshare", "--mount", sys.executable, Path(__file__).with_name("as_nobody.py")]


@pytest.mark.parametrize("confined", [True, False])
def test_a_confined_bot_reaches_nothing(python, confined):
    with ExitStack() as stack:
        here = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(str(here / "socket"))
        unix.listen()
        for name in ("rival.py", "out/tournament.json", "spare"):
            write(here / name, "secret")
        ports = (tcp.getsockname()[1], udp.getsockname()[1])
        bot = write(here / "nosy.py", BOT.format(str(here), *ports, TRIES) + CALLER)
        if len(python) > 1:
            for path in (here, *here.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        done = subprocess.run(
            [*python, "-B", "-c", RUNNER, bot, str(confined)],
            env=os.environ | {"ORGANISERS_TOKEN": "secret", "TMPDIR": "/tmp"},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    first, second = (json.loads(line) for line in done.stdout.split("\n") if line.startswith("{"))
    assert first["done"] == ([] if confined else list(TRIES))
    assert first["scratch"] == second["scratch"] == []
    assert "ORGANISERS_TOKEN" not in first["environment"]
