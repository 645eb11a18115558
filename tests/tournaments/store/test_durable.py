"""Interrupting a tournament, and tampering with one."""

import json
import shutil
import signal
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_tournaments.rating.verify import verify
from cabo_tournaments.store.folder import Tournament
from harness import KITCHEN_TABLE, Commands, posix_only, wait_for

RUN = ("tournament", "run", KITCHEN_TABLE, "easy", "--deals", 60, "--batch", 5, "--seed", 7)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken") / "out"
    return folder, Commands().json(*RUN, "--out", folder)


def stored_games():
    if not Path("out/results.sqlite").exists():
        return 0
    with Tournament(Path("out")).store() as store:
        return sum(1 for _ in store.games())


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_resuming_gives_the_games_of_an_unbroken_run(cabo, unbroken, how):
    runner = cabo.start(*RUN, "--out", "out", "--workers", 1)
    wait_for(stored_games)
    runner.send_signal(signal.SIGSTOP)
    assert "Another run is writing" in cabo.refuses("tournament", "resume", "out")
    assert 0 < len(cabo("tournament", "games", "out").stdout.splitlines()) < 120
    cabo("tournament", "report", "out")
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "Unfinished" in page and unbroken[1]["secret"] not in page
    runner.send_signal(getattr(signal, how))
    runner.send_signal(signal.SIGCONT)
    said = runner.ends(130 if how == "SIGINT" else -signal.SIGKILL)
    assert how == "SIGKILL" or "cabo tournament resume out" in said
    assert cabo.json("tournament", "resume", "out") == unbroken[1]


@posix_only
@pytest.mark.slow
def test_a_full_disk_loses_nothing(cabo, unbroken):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    said = cabo.refuses(*RUN, "--out", "out", preexec_fn=small_disk)
    assert "Is the disk full?" in said and "cabo tournament resume out" in said
    assert 0 < stored_games() < 120
    assert cabo.json("tournament", "resume", "out") == unbroken[1]


def test_a_game_takes_at_most_2_kb_and_verifies(cabo, unbroken):
    folder, summary = unbroken
    assert (folder / "results.sqlite").stat().st_size < 2000 * summary["games"] + 100_000
    assert "Verified: 120 games" in cabo("tournament", "verify", folder).stdout
    assert "not the announced" in cabo.refuses("tournament", "verify", folder, "--hash", "0" * 64)


def sql(statement):
    def edit(folder):
        with closing(sqlite3.connect(folder / "results.sqlite")) as db, db:
            db.create_function("reshuffled", 1, reshuffled)
            db.execute(statement)

    return edit


def reshuffled(packed):
    record = json.loads(zlib.decompress(packed))
    deck = record["rounds"][0]["deck"]
    deck[-4:] = reversed(deck[-4:])
    return zlib.compress(json.dumps(record).encode())


def replacing(name, old, new):
    def edit(folder):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace(old, new, 1))

    return edit


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (sql("UPDATE seats SET share = 1 - share WHERE game = 3"), "not what its moves give"),
        (sql("UPDATE games SET record = reshuffled(record) WHERE number = 4"), "from the secret"),
        (sql("UPDATE games SET record = x'00' WHERE number = 4"), "damaged"),
        (sql("DELETE FROM games WHERE number = 5"), "Game 5 is missing"),
        (sql("DELETE FROM batches WHERE number = 0"), "not in the schedule"),
        (replacing("standings.json", '"wins": ', '"wins": 1'), "not what the games give"),
        (replacing("standings.json", '"practice": true', '"practice": false'), "practice"),
        (replacing("tournament.json", '"secret_hash": "', '"secret_hash": "0'), "its hash"),
        (replacing("entries/1/kitchen_table.py", "6.5", "7"), "has changed"),
    ],
)
def test_verify_fails_on_an_edit(unbroken, edit, words):
    folder = Path(shutil.copytree(unbroken[0], "copy"))
    edit(folder)
    with pytest.raises(CaboError, match=words):
        verify(Tournament(folder))
