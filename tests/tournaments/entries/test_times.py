"""Deadlines as people type them."""

import time
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from cabo.errors import UsageError
from cabo_tournaments.entries.inbox import Inbox, Refusal
from cabo_tournaments.entries.service import EntryService
from cabo_tournaments.entries.times import as_understood, read_deadline
from harness import posix_only
from tournaments.entries.sending import day, receive, set_deadline

pytestmark = posix_only


@pytest.fixture(autouse=True)
def _in_new_york(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("typed", "in_utc"),
    [
        ("2031-05-20 9:30", "05-20 13:30:59"),
        (" 2031-05-20  11:59 pm", "05-21 03:59:59"),
        ("2031-05-20 24:00", "05-21 04:00:59"),
        ("2031-05-06", "05-07 03:59:59"),
        ("2031-01-20 17:00 EST", "01-20 22:00:59"),
        ("20 May 2031 17:00", "05-20 21:00:59"),
        ("Tuesday, May 20, 2031 5pm UTC", "05-20 17:00:59"),
        ("20.05.2031 17:00 europe/paris", "05-20 15:00:59"),
        ("2031-05-20 17:00 UTC+2", "05-20 15:00:59"),
        ("2031-05-20T17:00:30+02:00", "05-20 15:00:30"),
        ("2031-05-20 -05:00", "05-21 04:59:59"),
        ("2031-05-20 UTC", "05-20 23:59:59"),
        ("20 May 2031 11:59 p.m. GMT+5:30", "05-20 18:29:59"),
        ("2031-10-26 02:30 +01:00", "10-26 01:30:59"),
    ],
)
def test_a_typed_time_is_its_last_instant(typed, in_utc):
    assert str(read_deadline(typed).astimezone(UTC)) == f"2031-{in_utc}.999999+00:00"


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_time_alone_is_today_where_it_is_meant(zone):
    before, moment = datetime.now(ZoneInfo(zone)), read_deadline(f"9:30 {zone}")
    assert moment.date() in (before.date(), datetime.now(ZoneInfo(zone)).date())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("05/06/2031", "6 May 2031 or 5 June 2031"),
        ("20/05/31 17:00", "20 May 2031 or 31 May 2020"),
        ("2031-03-30 02:30 Europe/Paris", "summer time skips"),
        ("2031-11-02 1:30", "comes twice"),
        ("2031-05-20 17:00 CST", "several zones"),
        ("2031-05-20 17:00 Mars/Base", "unknown"),
        ("2031-05-20 17:00 UTC Europe/Paris", "two zones"),
        ("Monday 20 May 2031", "is a Tuesday"),
        ("May 2031", "only part of a date"),
        ("17", "only part of a date"),
        ("2031-02-30", "not a time"),
        ("9" * 30, "not a time"),
        ("", "not a time"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_cause(typed, cause):
    with pytest.raises(UsageError, match=cause):
        read_deadline(typed)


def test_the_moment_is_said_back_with_its_zone():
    said = as_understood(read_deadline("20 May 2031 17:00 Europe/Paris"))
    assert said == "2031-05-20 at 17:00 CEST, which is 2031-05-20 at 11:00 EDT here"


def test_23_59_includes_that_whole_minute():
    service = EntryService(Inbox(Path("in"), create=True))
    service.apply_deadline_flag("2020-01-01 23:59 UTC")
    receive(service, arrived=datetime(2020, 1, 1, 23, 59, 59, 900_000, UTC))
    with pytest.raises(Refusal, match="closed"):
        receive(service, arrived=datetime(2020, 1, 2, tzinfo=UTC))


@pytest.mark.parametrize("since", [day(1), datetime(2040, 1, 1, tzinfo=UTC), None])
def test_only_a_changed_flag_changes_the_deadline(since):
    service = EntryService(Inbox(Path("in"), create=True))
    service.apply_deadline_flag("2031-05-20 17:30")
    set_deadline(service, since)
    service.apply_deadline_flag("2031-05-20 17:30")
    assert service.inbox.ledger().deadline == since
    service.apply_deadline_flag("2031-05-21 17:30")
    assert service.inbox.ledger().deadline.day == 21
