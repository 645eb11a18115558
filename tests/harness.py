"""Running the installed command, and waiting on conditions."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import textwrap
import threading
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from cabo_tournaments.store.folder import Tournament
from warm import Forked, is_usual

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
SCRIPTS = ROOT / "tests" / "bots" / "scripts"
KITCHEN_TABLE = SCRIPTS / "kitchen_table.py"
CABO = shutil.which("cabo", path=sysconfig.get_path("scripts"))
LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")
CALLER = """
def act(view):
    return "cabo" if "cabo" in view.options else view.options[0]
"""
OUR_TRACEBACK = re.compile(r'File ".*cabo_(net|bots|tournaments)')

AS_CONFINED_AS_MAY_BE = () if sys.platform == "linux" else ("--unconfined",)

counts_cpu = pytest.mark.skipif(
    "WINEPREFIX" in os.environ, reason="needs CPU times, which Wine lacks"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")


def need(available, what):
    """CI installs all that the tests need, so there a lack is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CABO_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")
    return available


def wait_for(condition, seconds=60):
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "the condition never held"
        time.sleep(min(0.01 + waited / 20, 0.1))  # Asking often would starve what is waited for.
    return result


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path.absolute()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            content = content.encode() if isinstance(content, str) else content
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def games_in(folder):
    """List a tournament's games by what they mean, since releases write records differently."""
    with Tournament(Path(folder)).store() as store:
        return [(game.number, game.seats, game.record.rounds) for game in store.games()]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def bots_of(pid):
    """List a process's descendants that run in a bot's scratch folder, as no fork server does."""
    bots = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error, OSError):  # It may be just starting or ending.
            if Path(process.cwd()).name.startswith("cabo-bot-"):
                bots.append(process)
    return bots


def moves_in(path):
    if not Path(path).exists():
        return []
    return [
        move for each in json.loads(Path(path).read_bytes())["rounds"] for move in each["moves"]
    ]


def let_pass(seconds):
    """For tests in which a long pause is itself what is being tried."""
    until = time.monotonic() + seconds
    wait_for(lambda: time.monotonic() > until)


def with_constant(name, value):
    """Return the environment for a command in which a constant, such as a long wait, is changed."""
    code = f"import {name.rpartition('.')[0]}\n{name} = {value!r}"
    return {"PYTHONPATH": str(write("patched/sitecustomize.py", code).parent)}


class SmallDisk:
    """A folder that is a disk of 2 MB for the command that is started with `prefix`."""

    def __init__(self, folder):
        can_mount = (
            shutil.which("unshare") and not subprocess.run(["unshare", "-m", "true"]).returncode
        )
        need(can_mount, "mount namespaces")
        self.folder = Path(folder).absolute()
        self.folder.mkdir()
        mounting = 'mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@"'
        self.prefix = ("unshare", "-m", "sh", "-c", mounting, self.folder)

    def seen_by(self, process):
        return Path(f"/proc/{process.pid}/root{self.folder}")

    def fill(self, process, leaving=0):
        with suppress(OSError), open(self.seen_by(process) / ".filler", "wb", buffering=0) as file:
            while file.write(bytes(65536)):
                pass
        filler = self.seen_by(process) / ".filler"
        os.truncate(filler, filler.stat().st_size - leaving)

    def clear(self, process):
        (self.seen_by(process) / ".filler").unlink()


class Running(subprocess.Popen):
    """A command whose output, both streams together, grows in `text`."""

    def __init__(self, command, **options):
        self.text = ""
        pipe, both = subprocess.PIPE, subprocess.STDOUT
        super().__init__(command, **{"stdin": pipe, "stdout": pipe, "stderr": both} | options)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.stdout:
            self.text += line

    def said(self, words):
        """Waits for a line with these words, and returns what follows them."""
        wait_for(lambda: words in self.text or not self._reader.is_alive())
        assert words in self.text, self.text
        return self.text.split(words, 1)[1].split("\n")[0].strip()

    def type(self, line):
        self.stdin.write(line + "\n")
        self.stdin.flush()

    def ends(self, status=0):
        self.wait(120)
        self._reader.join(10)
        assert self.returncode == status and not OUR_TRACEBACK.search(self.text), self.text
        return self.text


class RunningFork(Running, Forked):
    pass


class Commands:
    may_fork = sys.platform == "linux"

    def __init__(self, program=CABO):
        self._program, self._started = program, []

    def __call__(self, *words, status=0, typed="", env=None, **options):
        command, kind = [self._program, *map(str, words)], subprocess.Popen
        kind = Forked if self._can_fork(env, options) else kind
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with kind(command, encoding="utf-8", env=_environment(env), **pipes | options) as process:
            try:
                output = process.communicate(typed)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(command, process.returncode, *output)
        assert done.returncode == status, done.stdout + done.stderr
        assert not OUR_TRACEBACK.search(done.stderr), done.stderr
        return done

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def refuses(self, *words, status=1, **options):
        return self(*words, status=status, **options).stderr

    def start(self, *words, prefix=(), env=None, **options):
        kind = RunningFork if not prefix and self._can_fork(env, options) else Running
        command = [*prefix, self._program, *map(str, words)]
        running = kind(command, encoding="utf-8", env=_environment(env), **options)
        self._started.append(running)
        return running

    def _can_fork(self, env, options):
        needs_exec = {"preexec_fn", "process_group"} & set(options)
        is_ours = self.may_fork and self._program == CABO
        return is_ours and not needs_exec and is_usual(os.environ | (env or {}))

    def end_all(self):
        for running in self._started:
            running.kill()
            running.wait()


def _environment(changes):
    return os.environ | {"PYTHONIOENCODING": "utf-8"} | (changes or {})
