"""What a teacher gets without a flag: honest ranks, one player a name, and confined bots."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cabo_bots.entry import find_bot
from cabo_bots.sandbox import confine
from cabo_bots.sandbox.limits import Limits
from cabo_net.contest.standings_words import level_ranks
from cabo_tournaments.plan.schedule import Batch
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.batch import Job, play_batch
from cabo_tournaments.rating.standings import Standing
from cabo_tournaments.store.folder import Tournament
from harness import CALLER, LOOPBACK, counts_cpu, need, write


def cut(folder, kept):
    """Leave a finished tournament as if it had been stopped after so many batches."""
    Path(folder, "standings.json").unlink()
    tournament = Tournament(Path(folder))
    with tournament.store(writing=True) as store:
        store.remove(list(tournament.plan.schedule.batches())[kept:])


def test_a_bot_with_no_games_has_no_rating_or_rank_in_any_output(cabo):
    cabo("tournament", "run", "easy", "hard", write("ana.py", CALLER), "--deals", 1, "--out", "out")
    cut("out", 2)
    last = cabo.json("tournament", "standings", "out")["standings"][-1]
    assert [last[key] for key in ("bot", "rank", "rating", "low", "high")] == ["ana", *[None] * 4]
    for flag in ("--grades", "--csv"):
        done = cabo("tournament", "standings", "out", flag)
        row = list(csv.DictReader(io.StringIO(done.stdout.lstrip("\ufeff"))))[-1]
        assert (row["bot"], row["rank"], row["rating"]) == ("ana", "", "")
        assert "Unfinished: 2 of 6 games" in done.stderr
    assert "-  ana        -  " in cabo("tournament", "standings", "out").stdout
    assert "ana: no games" in cabo("tournament", "verify", "out").stdout
    page = Path(cabo("tournament", "report", "out").stdout.strip()).read_text(encoding="utf-8")
    assert "not rated" in page and "None" not in page.partition("<script")[0]


def test_equal_ratings_share_a_rank_and_a_changed_rank_does_not_verify(cabo):
    field = [write(f"{name}.py", CALLER) for name in "abc"]
    summary = cabo.json("tournament", "run", *field, "--deals", 2, "--out", "out")
    assert [(row["rank"], row["rating"]) for row in summary["standings"]] == [(1, 1500)] * 3
    for ranks, status in (((1, 1, 1), 0), ((1, 2, 3), 0), ((1, 2, 2), 1)):
        for row, rank in zip(summary["standings"], ranks):
            row["rank"] = rank
        write("out/standings.json", json.dumps(summary))
        cabo("tournament", "verify", "out", status=status)


def test_a_shared_rank_does_not_break_a_run_of_level_ranks():
    rows = [
        Standing(rank, name, *[0] * 9, ["b", "c", "d", "f"], {}, {})
        for rank, name in zip((1, 2, 2, 4, 5, 6), "abcdef")
    ]
    assert level_ranks(rows[0], rows) == "2-4, 6"


@pytest.mark.parametrize("is_finished", [False, True])
def test_a_changed_built_in_plays_its_games_again_unless_the_run_is_finished(cabo, is_finished):
    field = ("expert", "easy", "random", "--deals", 1, "--rules", write("r.toml", "max_rounds = 1"))
    whole = cabo.json("tournament", "run", *field, "--out", "out")
    plan = Path("out/tournament.json")
    content = json.loads(plan.read_bytes())
    content["entrants"][0]["source"] = "0.9"
    plan.write_text(json.dumps(content))
    with closing(sqlite3.connect("out/results.sqlite")) as db, db:
        db.execute("UPDATE games SET trace = 'the old one'")
    if not is_finished:
        cut("out", 5)
    assert cabo.json("tournament", "resume", "out") == whole
    with Tournament(Path("out")).store() as store:
        old = [game.number for game in store.games() if game.trace]
    assert old == ([1, 2, 3, 4, 5, 6] if is_finished else [5])
    assert ("0.9" in plan.read_text()) == is_finished
    if not is_finished:
        assert cabo.json("tournament", "standings", "out/set-aside-expert-0.9")["games"] == 4
        cabo("tournament", "verify", "out")


@pytest.fixture
def no_landlock(monkeypatch):
    """Makes the kernel's answer, in each command that the test starts, that of an old Linux."""
    patch = "from cabo_bots.sandbox import confine\nconfine._landlock_version = lambda: 0"
    monkeypatch.setenv("PYTHONPATH", str(write("old/sitecustomize.py", patch).parent))


@pytest.mark.slow
def test_other_peoples_scripts_are_refused_where_they_cannot_be_confined(cabo, no_landlock):
    run = ("tournament", "run", write("a.py", CALLER), "easy", "--deals", 1, "--out", "out")
    assert "--unconfined" in cabo.refuses(*run) and not Path("out").exists()
    cabo(*run, "--unconfined")
    for words in (
        ("tournament", "resume", "out"),
        ("tournament", "alike", "out"),
        (*run[:-1], "again", "--reuse", "out"),
        ("tournament", "serve", "in", *LOOPBACK),
        ("league", "serve", "club", *LOOPBACK),
    ):
        assert "--unconfined" in cabo.refuses(*words)
    cabo("tournament", "resume", "out", "--unconfined")
    cabo("tournament", "run", "easy", "random", "--deals", 1)
    assert "not confined" in cabo("match", "a.py", "easy", "--deals", 1).stderr


@pytest.mark.parametrize(("answer", "status"), [(b"\r", 1), (b"y\r", 0)])
def test_at_a_terminal_it_asks(terminal, no_landlock, answer, status):
    asked = terminal("tournament", "run", write("a.py", CALLER), "easy", "--deals", 1, "--out", "o")
    asked.sees("all the same?")
    asked.type(answer)
    asked.sees("--unconfined" if status else "Results hash")
    assert asked.process.wait() == status and Path("o").exists() != bool(status)


@pytest.mark.slow
def test_unconfined_holds_only_for_the_command_that_it_is_given_to(cabo):
    need(not confine.why_unconfined(Limits()), "Linux with Landlock")
    run = ("tournament", "run", write("a.py", CALLER), "easy", "--deals", 1, "--out", "out")
    cabo(*run, "--unconfined")
    cut("out", 0)
    assert not cabo.json("tournament", "resume", "out")["unconfined"]
    league = cabo.start("league", "serve", "club", *LOOPBACK, "--web-port", 0, "--unconfined")
    cabo("submit", "a.py", league.said("Address:"), "--code", league.said("Code:"))
    league.kill()
    config = Path("club/.league/league.json")  # As 1.1 left it.
    config.write_text(config.read_text().replace('"confined": true', '"confined": false'))
    assert not cabo.json("league", "final", "club", "--deals", 1, "--out", "final")["unconfined"]


@counts_cpu
def test_loading_is_not_charged_to_a_game():
    bots = [find_bot(str(write("a.py", "import time; time.sleep(1)" + CALLER))), find_bot("easy")]
    job = Job.of(Batch(0, 1, (0, 1), range(1, 2)), bots, Settings(), Secret.new(1))
    assert play_batch(job).paces[0].seconds < 0.5
