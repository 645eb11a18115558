"""Who may enter what."""

import errno
import signal
from datetime import UTC, datetime
from pathlib import Path

import pytest

from cabo import CaboError, files
from cabo_bots.bundle import Bundle, File
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.entries.field import find_field
from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES, Inbox
from harness import AS_CONFINED_AS_MAY_BE, CALLER, let_pass, posix_only, wait_for, write


@pytest.fixture
def inbox():
    return Inbox(Path("in"), create=True)


def send(inbox, name="mine", owner="ana", source=CALLER, arrived=None):
    return inbox.submit(
        name, owner, "127.0.0.1", Bundle(False, [File("x.py", source.encode())]), Limits(), arrived
    )


def test_only_the_first_submitter_replaces_a_name_and_versions_are_kept(inbox):
    send(inbox)
    for name in ("mine", "MINE", "ｍｉｎｅ"):
        with pytest.raises(CaboError, match="belongs to somebody else"):
            send(inbox, name, "bao")
    send(inbox, source=CALLER + "# two")
    assert send(inbox, source="nonsense").fault
    assert Path("in/mine.py").read_text().endswith("# two")
    assert Path("in/.inbox/versions/mine/1/x.py").read_text() == CALLER
    assert [entry.entry.name for entry in find_field(["in"], pytest.fail)] == ["mine"]


def test_an_entry_called_bot_does_not_swallow_the_others(inbox):
    for name in ("bot", "mine"):
        send(inbox, name)
    assert [entry.entry.name for entry in find_field(["in"], pytest.fail)] == ["bot", "mine"]


def test_the_organiser_removes_an_entry_frees_a_name_and_sets_a_deadline(inbox):
    send(inbox)
    inbox.remove("mine")
    assert not Path("in/mine.py").exists()
    inbox.free("mine")
    assert not send(inbox, owner="bao").fault
    inbox.set_deadline(datetime(2020, 1, 1, tzinfo=UTC))
    with pytest.raises(CaboError, match="Entries closed"):
        send(inbox, owner="bao")


@pytest.mark.parametrize("name", ["../out", "/out", "..", ".inbox", "a\\b", "nul", "x\0", " "])
def test_no_name_leaves_the_folder(inbox, name):
    with pytest.raises(CaboError, match="cannot be an entry's name"):
        send(inbox, name)


def test_a_large_entry_is_refused(inbox):
    with pytest.raises(CaboError, match="5 MB"):
        send(inbox, source="#" * (MAX_ENTRY_BYTES + 1))


def test_an_entry_counts_by_when_it_arrived(inbox):
    deadline = datetime(2020, 1, 1, 12, tzinfo=UTC)
    inbox.set_deadline(deadline)
    assert not send(inbox, arrived=deadline).fault
    assert inbox.listing()[1][0][0].sent == deadline


@pytest.mark.parametrize("name", ["hard", "HARD", " Expert", "ｅａｓｙ", "medium_"])
def test_no_entry_passes_for_a_built_in(inbox, name):
    with pytest.raises(CaboError, match="name of a built-in"):
        send(inbox, name)


def test_a_ledger_that_cannot_be_written_locks_nobody_out(inbox, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(files, "write_private", full_disk)
        send(inbox)
    assert not Path("in/mine.py").exists() and not send(inbox).fault


def serve(cabo, port=0):
    desk = cabo.start(
        "tournament",
        "serve",
        "in",
        "--bind",
        "127.0.0.1",
        "--port",
        port,
        *AS_CONFINED_AS_MAY_BE,
        "--load-seconds",
        999,
    )
    return desk, desk.said("Address:"), desk.said("Code:")


def is_being_checked():
    return list(Path("in/.inbox").glob("trial-*/built"))


def test_an_entry_that_waits_behind_a_slow_check_is_not_late(cabo):
    _, address, code = serve(cabo)
    gate = Path("gate").absolute()
    slow = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.05)"
    first = cabo.start("submit", write("slow.py", slow + CALLER), address, "--code", code)
    wait_for(is_being_checked)
    second = cabo.start("submit", write("mine.py", CALLER), address, "--code", code)
    second.said("Waiting for the check")
    let_pass(1)
    Inbox(Path("in")).set_deadline(datetime.now(UTC))
    gate.touch()
    assert "Entered as slow" in first.ends() and "Entered as mine" in second.ends()


@posix_only
def test_ctrl_c_ends_a_check_enters_nothing_and_a_restart_keeps_the_code(cabo):
    desk, address, code = serve(cabo)
    slow = write("slow.py", "import time; time.sleep(999)" + CALLER)
    author = cabo.start("submit", slow, address, "--code", code)
    wait_for(is_being_checked)
    desk.send_signal(signal.SIGINT)
    desk.ends()
    assert "stopped collecting" in author.ends(1) and not Inbox(Path("in")).listing()[1]
    assert serve(cabo, address.split(":")[1])[1:] == (address, code)
    assert "Entered as mine" in cabo("submit", write("mine.py", CALLER), address).stdout
