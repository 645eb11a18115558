"""What differs between systems: files in use, paths, shells, pipes and accents."""

import os
import subprocess
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from cabo import CaboError, Record, files
from cabo.text import quoted
from cabo_bots.sandbox.manifest import read_command
from cabo_tournaments.store import database, network_folders
from cabo_tournaments.store.folder import Tournament
from cabo_tournaments.store.results import BatchResult
from harness import AS_CONFINED_AS_MAY_BE, CABO, CALLER, LOOPBACK, let_pass, wait_for, write


def test_a_file_that_is_in_use_is_tried_again(monkeypatch):
    denials, replace = [PermissionError(13, "Access denied")] * 5, os.replace

    def in_use(*paths):
        if denials:
            raise denials.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", in_use)
    files.write_private(Path("game.json"), b"whole")
    assert [path.read_bytes() for path in Path().iterdir()] == [b"whole"]
    assert "Close any program" in files.remedy(PermissionError(13, "Access denied"))


def test_a_host_plays_on_while_a_scanner_holds_its_record(cabo):
    bots = ("--bot", "easy", "--bot", "easy", "--rules", write("short.toml", "score_limit = 30"))
    host = cabo.start("host", "--headless", *LOOPBACK, *bots, "--pace", 0.02, "--record", "g.json")
    wait_for(Path("g.json").exists)
    with files.with_retries(open, "g.json"):
        let_pass(0.7)
    host.ends()
    assert Record.read("g.json").replay().over


def test_a_backslash_that_toml_refuses_gets_a_hint():
    write("b/bot.toml", r'command = "node .\main.js"')
    with pytest.raises(CaboError, match="backslash"):
        read_command(Path("b"))


def test_an_escape_that_was_meant_stays():
    write("b/bot.toml", r'command = ["sh", "-c", "true\nexec run"]')
    assert read_command(Path("b"))[2] == "true\nexec run"


def test_a_printed_command_can_be_pasted_into_this_systems_shell(cabo):
    said = cabo("bot", "new", "l'été & co.py").stdout
    command = next(line for line in said.splitlines() if "cabo bot check" in line)
    pasted = subprocess.run(
        command.replace("cabo", quoted(CABO), 1), shell=True, capture_output=True
    )
    assert pasted.returncode == 0 and b"passed" in pasted.stdout, pasted


def test_a_bot_has_a_home_folder(cabo):
    source = "import os, pathlib\nassert pathlib.Path.home().samefile(os.getcwd())"
    assert "passed" in cabo("bot", "check", write("homely.py", source + CALLER)).stdout


@pytest.mark.parametrize(
    "line",
    ["café déjà".encode(), "café déjà".encode("cp1252"), "cafe\x7fé déjà".encode()],
    ids=range(3),
)
def test_chat_keeps_its_accents_however_they_were_typed(cabo, line):
    host = cabo.start("host", "--headless", *LOOPBACK, "--open", "--bot", "easy")
    watcher = cabo.start("join", host.said("Address:"), "--watch")
    watcher.said("Type help")
    speaker = cabo.start(
        "join", host.said("Address:"), "--name", "Zoé", env={"PYTHONIOENCODING": ""}
    )
    speaker.stdin.buffer.write(b"say " + line + b"\n")
    speaker.stdin.flush()
    assert watcher.said("<Zoé>") == "café déjà"


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_found_however_its_accents_are_composed(cabo, forms):
    stored, typed = (unicodedata.normalize(form, "Thảo") for form in forms)
    write(f"{stored}.py", CALLER)
    cabo(
        "tournament",
        "run",
        f"{typed}.py",
        "easy",
        "--gauntlet",
        typed,
        "--deals",
        1,
        "--out",
        "o",
        *AS_CONFINED_AS_MAY_BE,
    )
    assert len(cabo("tournament", "games", "o", "--bot", typed).stdout.splitlines()) == 2


def test_results_in_a_network_folder_use_no_shared_memory_and_a_reader_holds_nobody_up(
    cabo, monkeypatch
):
    cabo("tournament", "run", "easy", "random", "--deals", 1, "--out", "out")
    monkeypatch.setattr(database, "is_on_network", lambda _: True)
    monkeypatch.setattr(database, "LOCK_SECONDS", 0)
    tournament = Tournament(Path("out"))
    with tournament.store() as reader, tournament.store(writing=True) as writer:
        games = reader.games()
        next(games)
        writer.add(BatchResult(99, [], [], None, [], []))
        assert not list(Path("out").glob("*-shm")) and len(list(games)) == 1
    with (
        pytest.raises(CaboError, match="in a network folder"),
        tournament.store(writing=True) as writer,
        tournament.store(writing=True) as other,
    ):
        other._db.execute("BEGIN EXCLUSIVE")
        writer.add(BatchResult(100, [], [], None, [], []))


@pytest.mark.parametrize(
    ("kind", "options", "is_far"),
    [
        ("nfs4", "rw", True),
        ("fuse.sshfs", "rw", True),
        ("smbfs", "", True),
        ("NTFS", "rw,remote", True),
        ("apfs", "rw,local", False),
        ("ext4", "rw", False),
    ],
)
def test_a_network_folder_is_known_by_its_mount(monkeypatch, kind, options, is_far):
    mounts = [
        SimpleNamespace(mountpoint=Path.cwd().anchor, fstype="ext4", opts=""),
        SimpleNamespace(mountpoint=str(Path("share").resolve()), fstype=kind, opts=options),
    ]
    monkeypatch.setattr("psutil.disk_partitions", lambda **_: mounts)
    assert network_folders.is_on_network(Path("share/out")) == is_far
    assert not network_folders.is_on_network(Path("shared"))
