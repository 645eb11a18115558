"""`cabo submit` and its server, over real sockets."""

import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_bots.sandbox.limits import Limits
from cabo_net.contest import submitting
from cabo_net.contest.submission_server import SubmissionServer
from cabo_net.contest.submitting import Submitter
from cabo_net.lan.connecting import connect
from cabo_net.lan.listener import Listener
from cabo_net.lan.refusals import WrongCode
from cabo_net.messages import CheckResult, Reader, Received, Submission, encode
from cabo_tournaments.entries.inbox import Inbox
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.roster import RosterRow
from harness import AS_CONFINED_AS_MAY_BE, CABO, CALLER, posix_only, wait_for, write
from tournaments.entries.sending import script

SLEEPER = "import time; time.sleep(999)" + CALLER


def gated(name):
    """A script that loads only once the file `gate` exists."""
    gate = str(Path("gate").absolute())
    return write(
        name, f"import os, time\nwhile not os.path.exists({gate!r}): time.sleep(0.05){CALLER}"
    )


def serve(cabo, port=0):
    flags = ("--bind", "127.0.0.1", "--port", port, "--load-seconds", 999, *AS_CONFINED_AS_MAY_BE)
    server = cabo.start("tournament", "serve", "in", *flags)
    return server, server.said("Address:"), server.said("Code:")


@pytest.fixture
def classroom():
    """A server for a class of 30, as its address and the tokens."""
    with (league := League(Path("class"), create=True)).editing() as config:
        config.enrol([RosterRow.of({"name": f"Student {number}"}) for number in range(30)])
    listener, limits = Listener("127.0.0.1", 0), Limits(load_seconds=999)
    with closing(SubmissionServer(LeagueEntries(league), listener, "K7Q", limits, lambda _: None)):
        yield listener.addresses[0], [person.token for person in config.people]


def first_answers(address, submissions):
    line, ticket = connect(address, "entries", "", "K7Q")
    ticket.release()
    with closing(line):
        for token, source in submissions:
            line.send(encode(Submission("mine", script(source), token)))
            answer = None
            while not answer or getattr(answer, "receipt", None) == "":  # That is a new place.
                answer = Reader(Received | CheckResult)(line.receive(30))
            yield answer


@pytest.mark.parametrize("stop", [pytest.param(signal.SIGINT, marks=posix_only), None])
@pytest.mark.slow
def test_an_entry_that_waits_outlasts_a_stop_and_a_restart_past_the_deadline(cabo, stop):
    server, address, code = serve(cabo)
    author = cabo.start("submit", gated("slow.py"), address, "--code", code)
    receipt = author.said("Received on")
    assert author.said("place 1 in the queue")
    wait_for(lambda: list(Path("in/.inbox").glob("trial-*/built")))
    if stop:
        server.send_signal(stop)
        assert "still waits for its check" in server.ends()
    else:
        server.kill(), server.wait()
    cabo("tournament", "deadline", "in", receipt[: len("2031-05-20 at 17:30:00")])
    assert "slow: waits for its check" in cabo("tournament", "entries", "in").stdout
    Path("gate").touch()
    assert serve(cabo, address.split(":")[1])[1:] == (address, code)
    assert "Entered as slow" in author.ends() and not list(Path("in/.inbox").glob("trial-*/built"))
    again = cabo("submit", "slow.py", address).stdout
    assert "unchanged" in again and receipt in again and "your version 1" in again


def test_an_entry_that_waits_behind_its_authors_slow_one_is_not_late(cabo):
    _, address, code = serve(cabo)
    first = cabo.start("submit", gated("slow.py"), address, "--code", code)
    first.said("Received on")
    second = cabo.start("submit", write("mine.py", CALLER), address, "--code", code)
    second.said("place 2 in the queue")
    inbox = Inbox(Path("in"))
    with inbox.editing() as ledger:
        ledger.deadline = inbox.spool.waiting()[-1].arrived
    Path("gate").touch()
    assert "Entered as slow" in first.ends() and "Entered as mine" in second.ends()


def test_one_inbox_has_one_server_and_a_league_has_its_own(cabo):
    serve(cabo)
    League(Path("club"), create=True)
    for words, cause in (
        (("tournament", "serve", "in"), "Another run"),
        (("league", "serve", "in"), "Another run"),
        (("tournament", "serve", "club"), "holds a league"),
    ):
        assert cause in cabo.refuses(*words, "--bind", "127.0.0.1", *AS_CONFINED_AS_MAY_BE)
    assert not Inbox(Path("in")).ledger().is_league


def test_a_class_behind_one_address_is_limited_by_token(classroom):
    address, tokens = classroom
    flood = [(tokens[0], f"{SLEEPER}# {number}") for number in range(25)]
    wrong = [(f"wrong {number}", CALLER) for number in range(40)]
    answers = list(first_answers(address, [*flood, *wrong, *((t, SLEEPER) for t in tokens[1:])]))
    assert [type(each) for each in answers] == [Received] * 20 + [CheckResult] * 45 + [
        Received
    ] * 29
    refusals = [
        (each.name, each.cause[:14]) for each in League(Path("class")).inbox.spool.refusals()
    ]
    assert refusals == [("Student 0", "Too many submi")] * 5 + [("", "That token is ")] * 40


def test_a_classs_wrong_codes_are_logged_and_lock_nobody_out(classroom, cabo):
    address, tokens = classroom
    for _ in range(12):
        with pytest.raises(WrongCode):
            connect(address, "entries", "", "oops")
    assert isinstance(*first_answers(address, [(tokens[0], SLEEPER)]), Received)
    assert cabo("league", "entries", "class").stdout.count("The code was wrong") == 12


def test_far_back_in_the_queue_an_author_asks_again_without_sending_again(classroom, monkeypatch):
    address, tokens = classroom
    monkeypatch.setattr(submitting, "NEAR_THE_FRONT", 0.9)
    submitter = Submitter(Submission("mine", script("def"), tokens[0]), print, print)
    judged = submitter.submit(address, "K7Q")
    assert not judged.accepted and "SyntaxError" in judged.verdict
    assert len(League(Path("class")).inbox.spool.refusals()) == 1


def test_it_gives_up_in_the_end_where_nobody_listens(monkeypatch):
    listener, told = Listener("127.0.0.1", 0), []
    listener.close()
    monkeypatch.setattr(submitting, "FIRST_SECONDS", 0.1)
    submitter = Submitter(Submission("mine", script()), pytest.fail, told.append)
    with pytest.raises(CaboError, match=r"(?s)No Cabo host answers.*may not have arrived"):
        submitter.submit(listener.addresses[0], "K7Q")
    assert len(told) == 1 and "Trying again" in told[0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("log", ["a full disk", "a closed pipe"])
@pytest.mark.slow
def test_a_league_goes_on_without_its_log(cabo, log):
    flags = ("--bind", "127.0.0.1", "--port", "0", "--web-port", "0", "--code", "K7Q")
    with open("/dev/full", "w") as full:
        out = full if log == "a full disk" else subprocess.PIPE
        league = subprocess.Popen(
            [CABO, "league", "serve", "club", *flags], stdout=out, stderr=subprocess.STDOUT
        )
    try:
        if league.stdout:
            league.stdout.close()
        wait_for(Path("club/.league/results.sqlite").exists)
        port = wait_for(lambda: League(Path("club")).config().port)
        cabo("submit", write("mine.py", CALLER), f"127.0.0.1:{port}", "--code", "K7Q")
        wait_for(lambda: cabo.json("league", "standings", "club")["games"])
    finally:
        league.kill(), league.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
@pytest.mark.slow
def test_a_deadline_night_loses_no_entry_though_the_league_is_killed():
    from benchmarks import deadline

    night = deadline.play(people=20, seconds=4, kills=2, slow=0, seed=1)
    assert not night.lost() and len(night.downs) == 2
    assert [each.accepted for each in night.students] == [not s.is_broken for s in night.students]


def test_a_notebook_is_refused_with_the_way_out(cabo):
    assert "Export the notebook" in cabo.refuses("submit", write("mine.ipynb", "{}"))
