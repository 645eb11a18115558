"""Who may enter what."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_bots.bundle import Bundle, File
from cabo_bots.entry import find_bots
from cabo_bots.limits import Limits
from cabo_tournaments.inbox import MAX_ENTRY_BYTES, Inbox
from harness import CALLER


@pytest.fixture
def inbox():
    return Inbox(Path("in"), create=True)


def send(inbox, name="mine", owner="ana", source=CALLER):
    return inbox.submit(
        name, owner, "127.0.0.1", Bundle(False, [File("x.py", source.encode())]), Limits()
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
    assert [entry.name for entry in find_bots(["in"], pytest.fail)] == ["mine"]


def test_an_entry_called_bot_does_not_swallow_the_others(inbox):
    for name in ("bot", "mine"):
        send(inbox, name)
    assert [entry.name for entry in find_bots(["in"], pytest.fail)] == ["bot", "mine"]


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
