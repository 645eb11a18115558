"""Who may enter what, and that nothing is lost on the way."""

import errno
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from cabo import CaboError, files
from cabo_bots.bundle import Bundle, File
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_tournaments.entries import checking
from cabo_tournaments.entries import inbox as inboxes
from cabo_tournaments.entries.checking import CheckQueue, CheckSettings
from cabo_tournaments.entries.field import find_field
from cabo_tournaments.entries.inbox import MAX_ENTRY_BYTES, Inbox, Refusal
from cabo_tournaments.entries.service import EntryService
from cabo_tournaments.entries.spool import Sender
from harness import CALLER, posix_only, wait_for, write
from tournaments.entries.sending import check, day, enter, receive, script, send, set_deadline

FOLDER = Bundle(True, [File("bot.py", CALLER.encode()), File("data/x", b"1")])
SLEEPER = "import time; time.sleep(999)" + CALLER


@pytest.fixture
def service():
    return EntryService(Inbox(Path("in"), create=True))


def test_only_the_first_submitter_replaces_a_name_and_versions_are_kept(service):
    send(service)
    for name in ("mine", "MINE", "ｍｉｎｅ"):
        with pytest.raises(CaboError, match="belongs to somebody else"):
            send(service, name, "bao")
    assert send(service, files=CALLER + "# two").version == 2
    assert "NameError" in send(service, files="nonsense").verdict
    assert Path("in/mine.py").read_text().endswith("# two")
    assert Path("in/.inbox/versions/mine/1/x.py").read_text() == CALLER
    assert [entry.entry.name for entry in find_field(["in"], pytest.fail)] == ["mine"]


def test_a_name_is_held_while_its_first_entry_waits_and_not_after_it_fails(service):
    receive(service, files="nonsense")
    with pytest.raises(Refusal, match="belongs to somebody else"):
        receive(service, key="bao")
    check(service)
    assert send(service, key="bao").version == 1


def test_an_entry_called_bot_does_not_swallow_the_others(service):
    for name in ("bot", "mine"):
        enter(service, name)
    assert [entry.entry.name for entry in find_field(["in"], pytest.fail)] == ["bot", "mine"]


def test_the_organiser_removes_an_entry_frees_a_name_and_sets_a_deadline(service):
    enter(service)
    receive(service, files=CALLER + "# two")
    service.inbox.remove("mine")
    assert not Path("in/mine.py").exists() and not service.inbox.spool.waiting()
    service.inbox.free("mine")
    assert send(service, key="bao").version == 2
    set_deadline(service, day(1))
    with pytest.raises(CaboError, match="Entries closed"):
        send(service, key="bao")


@pytest.mark.parametrize("name", ["../out", "/out", "..", ".inbox", "a\\b", "nul", "x\0", " "])
def test_no_name_leaves_the_folder(service, name):
    with pytest.raises(CaboError, match="cannot be an entry's name"):
        send(service, name)


def test_a_large_entry_is_refused(service):
    with pytest.raises(CaboError, match="5 MB"):
        send(service, files="#" * (MAX_ENTRY_BYTES + 1))


def test_an_entry_counts_by_when_it_arrived(service):
    set_deadline(service, day(1))
    assert send(service, arrived=day(1)).version == 1
    assert service.inbox.ledger().claim("mine").history[0].arrived == day(1)


@pytest.mark.parametrize("name", ["hard", "HARD", " Expert", "ｅａｓｙ", "medium_"])
def test_no_entry_passes_for_a_built_in(service, name):
    with pytest.raises(CaboError, match="name of a built-in"):
        send(service, name)


def test_a_few_people_cannot_use_up_the_room_of_the_others(service, monkeypatch):
    for name, limit in {
        "MAX_INBOX_BYTES": 900,
        "MAX_BYTES_EACH": 500,
        "RESERVED_BYTES_EACH": 200,
    }.items():
        monkeypatch.setattr(inboxes, name, limit)
    for key in ("listed:1", "listed:2"):
        enter(service, key[-1], key, "#" * 200)
        receive(service, key[-1], key, "#" * 250)
    with pytest.raises(Refusal, match="Your versions may have"):
        receive(service, "1", "listed:1", "#" * 100)
    assert enter(service, "3", "listed:3", "#" * 200).version == 1
    with pytest.raises(Refusal, match="no room"):
        receive(service, "3", "listed:3", "#")


def test_the_same_files_find_their_receipt_and_make_no_new_version(service):
    sender, find = Sender("mine", "ana", "::1"), service.inbox.earlier_receipt
    waiting, renamed = (
        receive(service, arrived=day(1)),
        Bundle(False, [File("y.py", CALLER.encode())]),
    )
    assert find(sender, renamed, day(2)) == waiting
    check(service)
    failed = send(service, files="nonsense", arrived=day(3))
    assert find(sender, script("nonsense"), day(4)) is None, (
        "it is checked again while there is time"
    )
    set_deadline(service, day(4))
    assert find(sender, script("nonsense"), day(5)) == failed
    assert (found := find(sender, renamed, day(5))).version == 1 and found.arrived == day(1)
    assert find(Sender("mine", "bao", "::1"), renamed, day(5)) is None


def test_going_back_to_earlier_files_makes_a_new_version(service):
    enter(service)
    receive(service, files=CALLER + "# two")
    assert service.inbox.earlier_receipt(Sender("mine", "ana", ""), script(), day(1)) is None
    assert send(service).version == 3 and Path("in/mine.py").read_text() == CALLER


@posix_only
def test_an_entry_and_its_name_are_synced_before_its_receipt(service, monkeypatch):
    synced, fsync = [], os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append(os.fstat(file).st_ino) or fsync(file)
    )
    receive(service, files=FOLDER)
    [stored] = Path("in/.inbox/spool").iterdir()
    assert {path.stat().st_ino for path in (stored, *stored.parents[:2])} <= set(synced)
    check(service)
    kept = [*Path("in/.inbox/versions").rglob("*"), *Path("in/mine").rglob("*"), Path("in")]
    assert {path.stat().st_ino for path in kept} <= set(synced)


@pytest.mark.parametrize(("old", "new"), [(FOLDER, CALLER), (CALLER + "#", FOLDER), (FOLDER, None)])
def test_a_failure_at_any_step_of_entering_loses_neither_version(service, monkeypatch, old, new):
    new = new or Bundle(True, [*FOLDER.files, File("more", b"")])
    enter(service, files=old)
    receipt, with_retries = receive(service, files=new), files.with_retries
    shutil.copytree("in", "start")
    for failing in range(100):
        steps = iter(range(100))

        def fail_once(*arguments, failing=failing, steps=steps):
            if next(steps) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return with_retries(*arguments)

        shutil.rmtree("in"), shutil.copytree("start", "in")
        inbox = Inbox(Path("in"))
        with monkeypatch.context() as patch:
            patch.setattr(files, "with_retries", fail_once)
            try:
                inbox.spool.settle(
                    receipt, "Good.", inbox.enter(receipt, inbox.spool.files_of(receipt))
                )
                break
            except OSError:
                assert inbox.versions.current("mine") and inbox.spool.waiting() == [receipt]
        assert inbox.enter(receipt, inbox.spool.files_of(receipt)) == 2
        assert len(inbox.versions.current("mine")) == 1
    assert 4 < failing < 99


def test_an_entry_waits_while_the_machine_cannot_check_it(service, monkeypatch):
    def no_memory(*_):
        raise MachineError("Out of memory.")

    receive(service)
    with monkeypatch.context() as patch, pytest.raises(CaboError, match=r"still waits.*memory"):
        patch.setattr(checking, "install", no_memory)
        check(service)
    check(service)
    assert Path("in/mine.py").exists() and not service.inbox.spool.refusals()


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:20], lambda data: data[:-20], lambda data: data.replace(b"cabo", b"cabp")],
)
def test_an_entry_that_is_damaged_as_it_waits_keeps_its_time_if_sent_again(service, cabo, damage):
    receipt = receive(service, arrived=day(1))
    [stored] = Path("in/.inbox/spool").iterdir()
    stored.write_bytes(damage(stored.read_bytes()))
    again = EntryService(Inbox(Path("in")))
    assert send(again, "other").version == 1
    [refusal] = again.inbox.spool.refusals()
    assert "damaged" in refusal.cause and not Path("in/mine.py").exists()
    assert "damaged as it waited" in cabo.refuses("tournament", "run", "in", "easy")
    set_deadline(again, day(2))
    assert again.inbox.earlier_receipt(receipt.sender, script(), day(3)) == receipt
    check(again), again.inbox.spool.require_sound()
    assert again.inbox.ledger().claim("mine").history[0].arrived == day(1)


def test_two_entries_of_one_instant_are_each_checked(service):
    receive(service, arrived=day(1))
    assert "NameError" in send(service, files="nonsense", arrived=day(1)).verdict
    assert Path("in/mine.py").read_text() == CALLER


def test_a_run_plays_what_was_submitted_if_the_folders_copy_has_changed(service):
    enter(service), write("in/mine.py", "damaged")
    [applicant] = find_field(["in"], (told := []).append)
    assert (
        applicant.find().bundle.files[0].content == CALLER.encode() and "mine.py is not" in told[0]
    )


def checker(service, verdicts):
    settings = CheckSettings(Limits(load_seconds=999))
    return closing(CheckQueue(service.inbox, settings, verdicts.append, pytest.fail))


def test_people_take_turns_in_the_queue(service):
    for name, number in (("a", 1), ("a", 2), ("a", 3), ("b", 4), ("c", 5), ("b", 6)):
        receive(service, name, name, f"{SLEEPER}# {number}", day(number))
    with checker(service, []) as queue:
        assert [each.arrived.day for each in queue.in_order()] == [1, 4, 5, 2, 6, 3]
    assert len(service.inbox.spool.waiting()) == 6 and not service.inbox.spool.refusals()


def test_slow_checks_hold_up_nobody(service, monkeypatch):
    monkeypatch.setattr(checking, "QUICK_SECONDS", 0.1)
    for name, source in (("a", SLEEPER), ("b", SLEEPER), ("quick", CALLER)):
        receive(service, name, name, source)
    with checker(service, verdicts := []):
        assert [(each.sender.name, each.version) for each in wait_for(lambda: verdicts)] == [
            ("quick", 1)
        ]


def test_a_slow_bots_check_ends_in_mid_game(service, monkeypatch):
    monkeypatch.setattr(checking, "CHECK_SECONDS", 0)
    assert "passed: 6 moves in 1 games" in send(service).verdict


def test_a_run_checks_what_waits_and_plays_the_last_version_that_was_in_time(service, cabo):
    enter(service, files=CALLER + "# in time", arrived=day(1))
    enter(service, files=CALLER + "# late", arrived=day(3))
    enter(service, "tardy", arrived=day(3))
    receive(service, "waiting", arrived=day(1))
    set_deadline(service, day(2))
    with service.locked():
        assert "still waits" in cabo.refuses("tournament", "run", "in", "--out", "out")
    summary = cabo.json("tournament", "run", "in", "--deals", 1, "--out", "out")
    assert {row["bot"] for row in summary["standings"]} == {"mine", "waiting"}
    assert "after the deadline" in summary["left_out"]["tardy"]
    assert next(Path("out/entries/1").iterdir()).read_text().endswith("# in time")


def test_an_inbox_whose_ledger_is_gone_does_not_start_afresh(service, cabo):
    enter(service), enter(service, "other")
    Path("in/.inbox/ledger.json").unlink()
    assert "ledger.json is gone" in cabo.refuses("tournament", "serve", "in", "--bind", "127.0.0.1")
    assert cabo.json("tournament", "run", "in", "--deals", 1)["games"] == 2


@posix_only
@pytest.mark.parametrize("depth", [900, 1100])
def test_a_build_that_nests_folders_fails_alone_and_leaves_nothing(service, depth, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(write("tmp/x", "").parent))
    nest = f"import os\nfor _ in range({depth}): os.mkdir('d'); os.chdir('d')"
    manifest = 'build = ["python", "nest.py"]\ncommand = ["python", "nest.py"]'
    bundle = Bundle(True, [File("bot.toml", manifest.encode()), File("nest.py", nest.encode())])
    verdict = send(service, files=bundle).verdict
    assert "nested over 40 deep" in verdict or "1000 files" in verdict
    assert os.listdir("tmp") == ["x"] and send(service).version == 1
