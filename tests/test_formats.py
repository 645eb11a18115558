"""What a release stored must open in every later one. Add samples here; never change one."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from cabo import CaboError, Record, Rules
from cabo.rules import load_rules
from cabo_bots.sandbox.manifest import read_command
from cabo_net.lan.tickets import Ticket
from cabo_net.saves import history
from cabo_net.saves.save import Save, latest
from cabo_net.viewer.preferences import Preferences
from cabo_tournaments.entries.inbox import Inbox
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.roster import read_roster
from cabo_tournaments.league.snapshot import snapshot
from cabo_tournaments.plan.settings import choose
from cabo_tournaments.play.migration import migrate
from cabo_tournaments.rating.verify import verify
from cabo_tournaments.store.folder import Tournament
from harness import AS_CONFINED_AS_MAY_BE, SAMPLES, games_in, moves_in, posix_only, write


@pytest.fixture(autouse=True)
def _samples(monkeypatch):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    monkeypatch.setenv("CABO_HOME", str(Path("home-1").absolute()))


def test_a_record(cabo):
    scores = [[0, 14], [16, 0], [0, 20]]
    result = {"over": True, "scores": scores, "totals": [16, 34], "winners": [0]}
    assert cabo.json("replay", "record-1.json") == result


def test_a_record_of_six_with_reshuffles(cabo):
    assert any(played.reshuffles for played in Record.read("record-2-six.json").rounds)
    assert cabo.json("replay", "record-2-six.json")["totals"] == [55, 35, 16, 26, 6, 47]


def test_typed_files():
    assert load_rules("house-rules-1.toml") == Rules(
        True, "cards", "at-least", "at-least", 60, 30, 5
    )
    assert read_command(Path("bot-1")) == ["node", "bot.js"]
    assert read_command(Path("bot-2"), "build") == ["javac", "*.java"]
    assert [row.name for row in read_roster(Path("roster-1.csv"))] == ["Caller", "Absent"]
    bots, settings = choose(Path("settings-1.toml"), {})
    assert (bots, settings.deals, settings.limits.memory_mb) == (["easy", "hard"], 7, 512)


def test_a_saved_table_keeps_its_moves_and_its_decks_to_come():
    setup, record = Save(Path("table-1.json")).load()
    assert (setup.names, setup.lan.code) == (["easy", "Bảo"], "K7Q-M2X")
    game = record.replay(setup.deck_seed)
    assert game.view(1).drawn == 6
    while game.round == 1:
        game.play(game.to_move, game.view(game.to_move).options[0])
    assert Record.of(game, setup.names).rounds[1].deck[:8] == (0, 1, 5, 6, 12, 2, 3, 10)


def test_a_home_folder():
    assert Preferences.load() == Preferences(name="Bảo", language="vi")
    assert latest("lan").path.name == "table-1.json"
    copy, _ = latest("copy").load()
    ticket = Ticket(copy.table, "Bảo")
    ticket.release()
    assert (ticket.key, ticket.stored.code) == (copy.seats[1].key, "K7QM2X")


def test_a_tournament_still_verifies():
    summary = verify(Tournament(Path("tournament-1")))
    assert [(row.bot, row.wins) for row in summary.standings] == [("medium", 3), ("caller", 1)]


def test_collected_entries():
    inbox = Inbox(Path("entries-1"))
    with inbox.editing() as ledger:
        [claim] = ledger.claims.values()
    assert (ledger.deadline.year, claim.name, ledger.counted(claim)) == (2031, "caller", 1)
    assert inbox.ledger() == ledger and inbox.versions.read(claim, 1).files[0].path == "caller.py"


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("record-1.json", Record.read),
        ("table-1.json.private", lambda path: Save(path.with_suffix("")).load()),
        ("tournament-1/tournament.json", lambda path: Tournament(path.parent)),
        ("entries-1/.inbox/ledger.json", lambda path: Inbox(path.parents[1]).ledger()),
        ("league-1/.league/league.json", lambda path: League(path.parents[1]).config()),
    ],
)
def test_a_newer_format_is_named(name, read):
    path = Path(name)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 9}))
    with pytest.raises(CaboError, match=r"format 9.*Upgrade Cabo"):
        read(path)


def test_a_tournament_and_a_record_with_play_after_forfeits(cabo):
    summary = verify(Tournament(Path("tournament-2")))
    assert [(row.bot, row.wins) for row in summary.standings][:1] == [("easy", 3)]
    record = Record.read("record-2.json")
    assert len(record.forfeits) == 2 and record.replay().over
    assert cabo.json("replay", "record-2.json")["winners"] == [record.players.index("easy")]


def test_a_tournament_with_parameters_prints_and_reused_games(cabo):
    assert "caller:CALL=4" in cabo("tournament", "verify", "tournament-3").stdout
    assert "Game 8, move 9\ncalling" in cabo("tournament", "log", "tournament-3", "caller").stdout


def test_a_record_with_a_stand_ins_moves():
    record = Record.read("record-stand-ins.json")
    assert record.stand_ins == (0, 1) and record.replay().totals == [16, 34]


def test_a_league(cabo):
    config = League(Path("league-1")).config()
    assert (config.port, config.rules.score_limit) == (17440, 20)
    assert config.holder_of(config.people[1].token.upper()).columns["Email"] == "absent@example.org"
    said = cabo("league", "standings", "league-1").stdout
    # It won 16.5% against easy, none of 4 games against medium, and has not met the others.
    assert (
        re.search(r"Caller v1\? +915 +0 to 1790 +404 +16.3%", said)
        and "Absent has no entry" in said
    )


@posix_only  # The sample names its record by such a path.
@pytest.mark.parametrize("sample", ["history-1.json", "history-2.json"])
def test_an_index_of_the_history_is_believed_while_its_record_is_unchanged(monkeypatch, sample):
    monkeypatch.setattr(history, "records", lambda: [Path("games/past.json")])
    shutil.copy(sample, "home-1/history.json")
    os.utime(write("games/past.json", "?" * 1266), ns=(0, 1798219200000000000))
    assert [game.totals for game in history.past_games()] == [[16, 34]]


def test_a_league_with_a_duel_an_extension_refusals_and_an_entry_that_waits(cabo):
    league = League(Path("league-2"))
    with league.results() as results:
        ladder = snapshot(league, results).ladder
    old, new = ladder.by_name["Anna"]
    assert (new.entry, ladder.duel(new, old).deals) == ("Ana", 2)
    said = cabo("league", "entries", "league-2").stdout
    assert re.search("Anna: version 2.*extension until.*Bao: waits.*Cam: refused", said, re.S)
    [waiting], [failed] = (
        league.inbox.spool.waiting(),
        league.inbox.spool.receipts("Cam", "listed:c"),
    )
    assert b"def act" in league.inbox.spool.files_of(waiting).files[0].content
    assert "SyntaxError" in failed.verdict


def test_a_leagues_final(cabo):
    rows = verify(Tournament(Path("tournament-4"))).standings
    assert {row.bot: row.rating for row in rows}["expert"] == 1950
    assert (
        ",2,2020-01-02 12:00:00+00:00,"
        in cabo("tournament", "standings", "tournament-4", "--grades").stdout
    )


def test_a_half_played_table_goes_on(cabo):
    before, moves = moves_in("table-1-local.json"), "discard\n" + "1 2\ncabo\ndraw\ndiscard\n" * 200
    assert "Bảo" in cabo("play", "--resume", "table-1-local.json", typed=moves).stdout
    assert moves_in("table-1-local.json")[: len(before)] == before
    assert Record.read("table-1-local.json").replay().over


@pytest.mark.parametrize(
    ("sample", "field", "aside", "moved"),
    [
        ("unfinished-1", "tired.py late.py easy medium expert", "set-aside-expert-1.0.0", 15),
        (
            "unfinished-1-three-seats",
            "tired.py easy medium hard --seats 3",
            "set-aside-format-1",
            9,
        ),
        ("unfinished-2", "tired.py easy medium expert --seats 3", "set-aside-expert-1.1.0", 4),
    ],
)
@pytest.mark.slow
def test_an_unfinished_tournament_ends_with_todays_games_and_loses_none(
    cabo, sample, field, aside, moved
):
    before = games_in(sample)
    assert verify(Tournament(Path(sample))).games == len(before)
    cabo("tournament", "resume", sample, *AS_CONFINED_AS_MAY_BE)
    kept = games_in(Path(sample, aside))
    assert len(kept) == moved and all(game in kept + games_in(sample) for game in before)
    assert verify(Tournament(Path(sample))).results_hash
    for script in Path(sample).glob("entries/*/*.py"):
        shutil.copy(script, ".")
    cabo(
        "tournament",
        "run",
        *field.split(),
        "--deals",
        1,
        "--seed",
        1,
        "--out",
        "today",
        *AS_CONFINED_AS_MAY_BE,
    )
    assert games_in(sample) == games_in("today")


def test_a_tournament_of_format_1_is_migrated_once():
    tournament = Tournament(Path("unfinished-1-three-seats"))
    assert migrate(tournament) and not migrate(Tournament(tournament.folder))


def test_reuse_plays_again_what_format_1_refereed_or_an_older_expert_played(cabo):
    field = ("unfinished-1/entries/1/tired.py", "easy", "medium", "expert")
    flags = ("--reuse", "unfinished-1", *AS_CONFINED_AS_MAY_BE)
    assert cabo.json("tournament", "run", *field, *flags)["reused_games"] == 2


def test_a_tournament_whose_files_are_as_large_as_a_big_fields_verifies():
    folder = Path(shutil.copytree(SAMPLES / "tournament-4", "big"))
    for path in (folder / "tournament.json", folder / "standings.json"):
        path.write_bytes(path.read_bytes() + b" " * 9_000_000)
    assert verify(Tournament(folder)).games
