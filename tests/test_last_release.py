"""Today's Cabo against the last release itself, whose command is in $CABO_LAST_RELEASE."""

import os
from pathlib import Path

import pytest

from cabo import Record
from cabo_bots.builtin import BUILT_INS, EDITIONS
from cabo_tournaments.store.folder import Tournament
from harness import CALLER, KITCHEN_TABLE, LOOPBACK, Commands, games_in, need, wait_for, write

pytestmark = pytest.mark.slow

RELEASE = "1.1.0"


@pytest.fixture
def last():
    commands = Commands(need(os.environ.get("CABO_LAST_RELEASE"), "$CABO_LAST_RELEASE"))
    yield commands
    commands.end_all()


@pytest.fixture(params=["it hosts", "it joins"])
def ends(request, last, cabo):
    return (last, cabo) if request.param == "it hosts" else (cabo, last)


@pytest.mark.parametrize("rules", ["first-edition", "house.toml"])
def test_a_game_over_the_lan(ends, rules):
    host, guest = ends
    write("house.toml", 'preset = "second-chance"\nscore_limit = 60')
    flags = ("--code", "K7Q", "--pace", 0, "--record", "game.json", "--rules", rules)
    table = host.start("host", "--headless", "--bot", "easy", *LOOPBACK, *flags)
    where = ("join", table.said("Address:"), "--code", "K7Q")
    said = guest(*where, "--bot", KITCHEN_TABLE, env={"CABO_HOME": "guest"})
    assert table.ends().splitlines()[-1] in said.stdout and "Warning" not in said.stderr
    copy, record = Record.read(next(Path("guest/games").iterdir())), Record.read("game.json")
    assert (copy.rounds, copy.replay().rules) == (record.rounds, record.replay().rules)
    assert guest.json("replay", "game.json") == host.json("replay", "game.json")


def test_an_entry_is_submitted(ends):
    organiser, author = ends
    desk = organiser.start("tournament", "serve", "entries", *LOOPBACK)
    where = (desk.said("Address:"), "--code", desk.said("Code:"))
    assert "Entered as mine" in author("submit", write("mine.py", CALLER), *where).stdout


def test_its_inbox_goes_on_with_the_same_owners(last, cabo):
    for version, release in enumerate((last, cabo), 1):
        server = release.start("tournament", "serve", "entries", *LOOPBACK)
        where = (server.said("Address:"), "--code", server.said("Code:"))
        release("submit", write("mine.py", f"{CALLER}# {version}"), *where)
        assert f"mine: version {version}" in cabo("tournament", "entries", "entries").stdout
        server.kill()


def test_its_league_goes_on_with_its_tokens_its_links_its_games_and_its_extension(last, cabo):
    serve = ("league", "serve", "club", "--workers", 1, "--deadline", "2031-05-20 17:30")
    roster = write("class.csv", "name\nAna")
    league = last.start(*serve, *LOOPBACK, "--web-port", 0, "--roster", roster)
    where = (league.said("Address:"), "--code", league.said("Code:"))
    token = last("league", "tokens", "club").stdout.split(",")[-1].strip()
    said = last("submit", write("mine.py", CALLER), *where, "--token", token).stdout
    wait_for(lambda: last.json("league", "standings", "club")["games"])
    last("league", "deadline", "club", "2031-06-01 23:59")
    league.kill(), league.wait()
    games = last.json("league", "standings", "club")["games"]
    assert cabo.json("league", "standings", "club")["games"] == games
    assert cabo.start(*serve).said("The deadline is").startswith("2031-06-01 at 23:59")
    again = cabo("submit", write("mine.py", CALLER + "#"), *where, "--token", token).stdout
    assert "your version 2" in again and said.split("yourself: ")[1].split()[0] in again
    wait_for(lambda: cabo.json("league", "standings", "club")["games"] > games)
    assert "Upgrade Cabo" in last.refuses("league", "standings", "club")


def test_a_built_in_of_the_same_edition_plays_the_same_games_and_its_run_resumes(last, cabo):
    """If this fails since a built-in has changed, give that one a new edition in `EDITIONS`."""
    field = [name for name in BUILT_INS if EDITIONS.get(name, "") <= RELEASE]
    last("tournament", "run", *field, "--deals", 2, "--out", "out")
    whole = games_in("out")
    Path("out/standings.json").unlink()
    with (tournament := Tournament(Path("out"))).store(writing=True) as store:
        store.remove(list(tournament.plan.schedule.batches())[1:])
    cabo("tournament", "resume", "out")
    assert games_in("out") == whole and not list(Path("out").glob("set-aside*"))
    cabo("tournament", "verify", "out")
