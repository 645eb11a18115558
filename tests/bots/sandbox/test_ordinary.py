"""Ordinary programs work confined, and are built from their source."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_bots.bundle import BUILT, Bundle
from cabo_bots.intake import finding, installing
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.confine import why_unconfined
from cabo_bots.sandbox.limits import Limits
from harness import CALLER, ROOT, SCRIPTS, need, write

EXAMPLES = ROOT / "bots" / "examples"
POOLS = """
import concurrent.futures, multiprocessing
def size(text): return len(text)
with multiprocessing.Pool(2) as pool, concurrent.futures.ProcessPoolExecutor(2) as executor:
    assert pool.map(size, ["a", "bc"]) == list(executor.map(size, ["a", "bc"])) == [1, 2]
    pool.close(), pool.join()
assert multiprocessing.Value("i", 3).value == 3
"""
OWN_DATABASE = """
import pathlib, sqlite3
own = sqlite3.connect(pathlib.Path(__file__).with_name("book.db"))
assert own.execute("select * from book").fetchall() == [(7,)]
notes = sqlite3.connect("notes.db")
notes.executescript("pragma journal_mode = wal; create table t (x); insert into t values (1)")
"""
FILES = """
import os, pathlib, shelve, shutil, tempfile
os.mkdir("tree")
for copy in (shutil.copy, shutil.copy2):
    copy(__file__, "tree/copy")
shutil.copytree("tree", "second")
shutil.copytree(os.path.dirname(__file__), "own")
os.symlink("copy", "tree/soft"), os.link("tree/copy", "tree/hard")
os.truncate("tree/hard", 3), pathlib.Path("tree/copy").touch()
assert len(open("tree/soft").read()) == 3
shutil.move("second", "third"), shutil.rmtree("third")
with tempfile.TemporaryDirectory() as folder, shelve.open(f"{folder}/notes") as notes:
    notes["seen"] = [1]
assert os.cpu_count() == len(os.sched_getaffinity(0)) == 1
"""
BUSY_POOL = """
import multiprocessing, time
def on_game_start(view):
    with multiprocessing.Pool(2) as pool:
        pool.apply_async(time.sleep, [100])
        assert pool.map(abs, [-1]) == [1]
    assert not multiprocessing.active_children()
"""


@pytest.fixture(autouse=True)
def _confined():
    need(not why_unconfined(Limits()), "Linux with Landlock")


def plays(cabo, *bots, flags=(), env=None):
    flags = ("--deals", 1, "--gauntlet", "easy", "--out", "out", "--json", *flags)
    summary = json.loads(cabo("tournament", "run", *bots, *flags, env=env).stdout)
    assert summary["left_out"] == {} and not summary["unconfined"]
    assert [row["forfeits"] for row in summary["standings"]] == [0] * (len(bots) + 1)


def test_pools_databases_and_pickles(cabo):
    shutil.copytree(SCRIPTS / "ordinary", ".", dirs_exist_ok=True)
    subprocess.run([sys.executable, "pickled_model/bot.py"], check=True)
    write("reads/bot.py", OWN_DATABASE + CALLER)
    with closing(sqlite3.connect("reads/book.db")) as config:
        config.execute("create table book as select 7")
    plays(
        cabo,
        "uses_a_pool.py",
        "uses_sqlite.py",
        "pickled_model",
        "reads",
        write("pools.py", POOLS + CALLER),
    )


@pytest.mark.parametrize("landlock", [1, 3, None])
def test_copies_links_and_pools_work_on_old_kernels_too(cabo, landlock):
    old = f"lambda: min({landlock}, {confine._landlock_version()})"
    write(
        "old/sitecustomize.py",
        f"from cabo_bots.sandbox import confine\nconfine._landlock_version = {old}"
        * bool(landlock),
    )
    write("files/bot.py", FILES + CALLER)
    shutil.copytree(SCRIPTS / "ordinary", ".", dirs_exist_ok=True)
    bots = ("files", "copies_a_file.py", "pool_in_a_with.py", write("busy.py", BUSY_POOL + CALLER))
    plays(cabo, *bots, env={"PYTHONPATH": str(Path("old").absolute())})


def test_memory_that_processes_share_counts_once_and_their_own_adds_up(cabo):
    script = SCRIPTS / "ordinary" / "shares_a_table.py"
    cabo("bot", "check", script, "--games", 2, "--memory-mb", 500)
    own = """
        import os, time
        os.fork(), os.fork()
        table = b"1" * 40_000_000
        time.sleep(9)
    """
    said = cabo("bot", "check", write("own.py", own), "--memory-mb", 120, status=1).stdout
    assert "more than 120 MB" in said


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import multiprocessing; multiprocessing.Manager()", "Manager needs a socket"),
        ("import socket; socket.socket()", "may not open a socket"),
        ("import multiprocessing.shared_memory as m; m.SharedMemory(None, True, 9)", "Array"),
    ],
)
def test_what_stays_forbidden_says_so(cabo, line, words):
    assert words in cabo("bot", "check", write("bot.py", line + CALLER), status=1).stdout


def test_a_build_keeps_what_it_writes_to_a_hidden_folder(cabo):
    write("b/source.py", CALLER)
    write("b/.git/secret", "")
    write("b/make.sh", "mkdir .build; cp play.sh .build/play; chmod +x .build/play; touch ~/cache")
    write("b/play.sh", """#!/bin/sh\nwhile read line; do echo '{"move": "built"}'; done\n""")
    write("b/bot.toml", 'command = [".build/play"]\nbuild = ["sh", "make.sh"]')
    assert "returned 'built'" in cabo("bot", "check", "b", status=1).stdout
    copy = installing.install(finding.gather(Path("b")).bundle, Path("copy"), Limits())
    hidden = {file.path for file in Bundle.of(copy).files if file.path.startswith(".")}
    assert hidden == {".build/play", BUILT}


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig"])
def test_java_that_windows_saved_compiles(cabo, encoding):
    need(shutil.which("javac"), "a JDK")
    source = shutil.copytree(EXAMPLES / "java", Path("java")) / "Bot.java"
    source.write_text("// Écrit par Zoé\n" + source.read_text(), encoding, newline="\r\n")
    cabo("bot", "check", "java", "--games", 1)


def test_no_lock_and_no_shared_memory_reaches_a_rival(cabo):
    source = """
        import fcntl, os, struct
        own = open(__file__)
        fcntl.lockf(own, fcntl.LOCK_SH)
        asked = struct.pack("hhqqi", fcntl.F_WRLCK, 0, 0, 0, 0)
        answer = fcntl.fcntl(open(__file__), fcntl.F_OFD_GETLK, asked + bytes(4))
        assert struct.unpack("h", answer[:2]) == (fcntl.F_UNLCK,), "the lock is real"
        try:
            os.listdir("/dev/shm")
        except PermissionError:
            def act(view): return view.options[-1]
    """
    plays(cabo, write("locks.py", source))
    assert "the lock is real" in cabo("bot", "check", "locks.py", "--unconfined", status=1).stdout


@pytest.mark.slow
def test_java_and_cpp_are_built_from_a_copy_and_play(cabo):
    need(shutil.which("javac") and shutil.which("g++"), "a JDK and g++")
    shutil.copytree(EXAMPLES / "cpp", "cpp")
    plays(
        cabo,
        EXAMPLES / "java",
        "cpp",
        SCRIPTS / "ordinary" / "java_source",
        flags=("--memory-mb", 400),
    )
    assert sorted(path.name for path in Path("cpp").iterdir()) == ["bot.cpp", "bot.toml"]
    cabo("tournament", "verify", "out")
    assert "Pick two" in cabo("play", "--bot", "cpp").stdout


@pytest.mark.slow
def test_a_java_crash_shows_its_cause_and_the_jvm_knows_its_limit(cabo):
    need(shutil.which("javac"), "a JDK")
    shutil.copytree(EXAMPLES / "java", "deep")
    source = """
        public class Bot {
            static void down(int n) {
                if (n > 0) down(n - 1);
                throw new IllegalStateException("no plan");
            }
            public static void main(String[] a) {
                System.err.println("heap " + (Runtime.getRuntime().maxMemory() >> 20));
                down(60);
            }
        }
    """
    write("deep/Bot.java", source)
    said = cabo("bot", "check", "deep", "--memory-mb", 200, status=1).stdout
    assert "IllegalStateException: no plan" in said.splitlines()[0] and said.count("Bot.down") < 6
    assert 50 < int(said.split("heap ")[1].split()[0]) < 200 and "JAVA_TOOL" not in said


def test_a_build_is_confined_and_its_message_comes_back(cabo):
    need(shutil.which("g++"), "g++")
    shutil.copytree(EXAMPLES / "cpp", "nosy")
    write("nosy/bot.cpp", f'#include "{write("rival.h", "int a_secret_name;")}"')
    said = cabo("bot", "check", "nosy", status=1).stdout
    assert "does not build" in said and "bot.cpp:1" in said and "Permission denied" in said
    assert (
        "nosy" in cabo.json("tournament", "run", "nosy", "easy", "hard", "--deals", 1)["left_out"]
    )


def test_a_build_cannot_run_without_end(monkeypatch):
    monkeypatch.setattr(installing, "BUILD_SECONDS", 0.2)
    write("b/bot.toml", 'command = "sh x"\nbuild = ["sh", "-c", "while :; do :; done"]')
    with pytest.raises(CaboError, match="CPU time to build"):
        installing.install(finding.gather(Path("b")).bundle, Path("other"), Limits())


def test_what_passes_the_check_is_admitted_and_litter_is_named(cabo):
    for name in ("bot.py:Zone.Identifier", "Icon\r", "aux.py", "venv/lib/big.py", "env/pyvenv.cfg"):
        write(f"mine/{name}", "")
    write("mine/lib/inner.py", "")
    Path("mine/inner.py").symlink_to("lib/inner.py")
    Path("mine/outer.py").symlink_to(write("elsewhere.py", ""))
    write("mine/bot.py", "import aux, inner" + CALLER)
    write("shell/bot.toml", 'command = ["./run.sh"]')
    answers = """while read line; do\n  echo '{"move": "x"}'\ndone\n"""
    Path("shell/run.sh").write_bytes(f"#!/bin/sh\n{answers}".replace("\n", "\r\n").encode())
    said = cabo("bot", "check", "mine").stderr
    assert all(
        name in said for name in ("Zone.Identifier", "Icon", "venv", "env", "'outer.py' (a link")
    )
    assert "returned 'x'" in cabo("bot", "check", "shell", status=1).stdout
    plays(cabo, "mine")
