"""Today's Cabo against the first release itself, whose command is in $CABO_FIRST_RELEASE."""

import json
import os
import re
import sqlite3
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from cabo import Record
from cabo_tournaments.store.folder import Tournament
from harness import (
    CALLER,
    KITCHEN_TABLE,
    LOOPBACK,
    SCRIPTS,
    Commands,
    let_pass,
    moves_in,
    need,
    wait_for,
    write,
)

FAULTY = [SCRIPTS / "faulty" / f"{name}.py" for name in ("crashes_later", "fails_after_the_game")]
CALL_AT_ONCE = "1 2\ncabo\ndraw\ndiscard\n" * 200


@pytest.fixture
def first():
    commands = Commands(need(os.environ.get("CABO_FIRST_RELEASE"), "$CABO_FIRST_RELEASE"))
    yield commands
    commands.end_all()


@pytest.fixture(params=["it hosts", "it joins"])
def ends(request, first, cabo):
    return (first, cabo) if request.param == "it hosts" else (cabo, first)


@pytest.mark.parametrize("rules", ["standard", "house.toml"])
def test_a_game_over_the_lan(ends, rules):
    host, guest = ends
    write("house.toml", 'preset = "second-chance"\nscore_limit = 60')
    flags = ("--code", "K7Q", "--pace", 0, "--record", "game.json", "--rules", rules)
    table = host.start("host", "--headless", *LOOPBACK, *flags)
    where = ("join", table.said("Address:"), "--code", "K7Q")
    script = guest.start(*where, "--bot", KITCHEN_TABLE, env={"CABO_HOME": "script"})
    person = guest(*where, "--plain", typed=CALL_AT_ONCE).stdout
    winner = table.ends().splitlines()[-1]
    assert winner in person and winner in script.ends() and "Warning" not in person
    assert Record.read(next(Path("script/games").iterdir())) == Record.read("game.json")
    assert guest.json("replay", "game.json") == host.json("replay", "game.json")


def test_an_entry_is_submitted(ends):
    organiser, author = ends
    desk = organiser.start("tournament", "serve", "entries", *LOOPBACK)
    where = (desk.said("Address:"), "--code", desk.said("Code:"))
    assert "Entered as mine" in author("submit", write("mine.py", CALLER), *where).stdout


def test_its_inbox_goes_on_with_the_same_owners(first, cabo):
    for version, release in enumerate((first, cabo), 1):
        desk = release.start("tournament", "serve", "entries", *LOOPBACK)
        where = (desk.said("Address:"), "--code", desk.said("Code:"))
        release("submit", write("mine.py", f"{CALLER}# {version}"), *where)
        assert f"mine: version {version}" in cabo("tournament", "entries", "entries").stdout
        desk.kill()


def test_its_half_played_table_goes_on(first, cabo):
    first("play", "--name", "Bảo", "--record", "game.json", typed="1 2\ndraw\n")
    before = moves_in("game.json")
    assert "Bảo" in cabo("play", "--resume", typed="discard\n" + CALL_AT_ONCE).stdout
    assert (
        moves_in("game.json")[: len(before)] == before and first.json("replay", "game.json")["over"]
    )


@pytest.mark.parametrize("seats", [2, 3])
def test_its_cut_tournament_resumes_and_verifies_by_its_own_rules(first, cabo, seats):
    flags = ("--seats", seats, "--deals", 5, "--out", "out")
    # Python's own words for an error differ between versions, and a record quotes them.
    crash = "def act(view):\n    assert view.round < 2, 'tired'\n    return view.options[0]"
    late = f"{CALLER}def on_game_end(view):\n    raise ValueError('done')"
    whole = first.json(
        "tournament", "run", write("a.py", crash), write("b.py", late), "easy", *flags
    )
    cabo("tournament", "verify", "out")
    Path("out/standings.json").unlink()
    with closing(sqlite3.connect("out/results.sqlite")) as db, db:
        for rows in ("batches WHERE number > 0", "reports WHERE batch > 0"):
            db.execute(f"DELETE FROM {rows}")
        for rows in ("games WHERE number > 5", "seats WHERE game > 5"):
            db.execute(f"DELETE FROM {rows}")
    resumed = cabo.json("tournament", "resume", "out")
    for row in (*whole["standings"], *resumed["standings"]):  # Its intervals were too wide.
        del row["low"], row["high"], row["level_with"]
    for above, row in pairwise(whole["standings"]):  # It gave equal ratings successive ranks.
        row["rank"] = above["rank"] if row["rating"] == above["rating"] else row["rank"]
    assert {key: resumed[key] for key in whole} == whole
    cabo("tournament", "verify", "out")


def test_its_unfinished_tournament_ends_with_todays_expert_alone(first, cabo):
    run = ("tournament", "run", "expert", "easy", "medium", "--deals", 1, "--seed", 1, "--out")
    theirs, ours = first.json(*run, "old"), cabo.json(*run, "new")
    assert cabo.json("tournament", "resume", "old")["results_hash"] == theirs["results_hash"]
    assert cabo.json(*run, "reused", "--reuse", "old")["reused_games"] == 2
    Path("old/standings.json").unlink()
    with (old := Tournament(Path("old"))).store(writing=True) as store:
        store.remove(list(old.plan.schedule.batches())[3:])
    assert cabo.json("tournament", "resume", "old")["results_hash"] == ours["results_hash"]
    assert cabo.json("tournament", "standings", "old/set-aside-expert-1.0.0")["games"] == 3


def test_a_seeded_tournament_has_the_same_games(first, cabo):
    field = ("random", "easy", "medium", "hard", KITCHEN_TABLE, "--deals", 3, "--seed", 1)
    old, new = (
        r.json("tournament", "run", *field, "--out", n) for r, n in ((first, "a"), (cabo, "b"))
    )
    assert old["results_hash"] == new["results_hash"]


def test_it_refuses_what_it_would_misread(first, cabo):
    cabo("tournament", "run", FAULTY[0], "easy", "hard", "--seats", 3, "--deals", 1, "--out", "out")
    write("game.json", cabo("tournament", "games", "out").stdout.splitlines()[0])
    assert json.loads(Path("game.json").read_bytes())["format"] == 2
    for words in (("replay", "game.json"), ("tournament", "resume", "out")):
        assert "Upgrade Cabo" in first.refuses(*words)


@pytest.mark.parametrize("flags", [("--rules", "first-edition"), ("--seats", 6)])
def test_it_is_turned_away_from_a_table_that_it_would_misplay(first, cabo, flags):
    bots = ("--bot", "easy") * (5 if 6 in flags else 1)
    table = cabo.start(
        "host", "--headless", *LOOPBACK, "--open", "--record", "game.json", *flags, *bots
    )
    where = ("join", table.said("Address:"))
    for role in (("--bot", "easy"), ("--watch",)):
        assert "protocol version 2, and this Cabo speaks 1" in first.refuses(*where, *role)
    table.said("easy has an older Cabo")
    assert "Warning" not in cabo(*where, "--bot", "hard").stderr and "win" in table.ends()
    assert "Upgrade Cabo" in first.refuses("replay", "game.json")


def test_it_joins_a_lobby_of_six_seats_until_the_rules_change(first, terminal):
    host = terminal("host", "--plain", *LOOPBACK, "--open", "--name", "Ana")
    address = re.search(r"Address: (\S+)", host.sees("Type start"))[1]
    guest = first.start("join", address, "--plain", "--name", "Bao")
    guest.said("Ana and Bao")
    host.type(b"set first-edition\r")
    host.sees("A taken discard goes face down")
    assert "protocol version 2" in guest.ends(1)


def test_its_table_gets_into_the_next_game_with_more_players(first, cabo, terminal):
    flags = ("--open", "--rules", write("short.toml", "score_limit = 10"), "--pace", 0)
    host = terminal(
        "host", "--plain", "--watch", *LOOPBACK, *flags, "--bot", "hard", "--clock", 0.2
    )
    address = re.search(r"Address: (\S+)", host.sees("Type start"))[1]
    first("play", "--pace", 0)
    guest = terminal("join", address, "--name", "Bao", program=[os.environ["CABO_FIRST_RELEASE"]])
    host.sees("hard and Bao")
    host.type(b"start\r")

    def sees_the_result():
        let_pass(0.2)
        host.read()
        return "Wait for a rematch" in guest.read() or guest.type(b"\r")

    wait_for(sees_the_result, 120)
    host.sees("On to the next game")
    host.type(b"1\r", b"clock none\r", b"add easy\r", b"start\r")
    guest.shown = b""
    guest.sees("easy")
    assert guest.process.poll() is None
