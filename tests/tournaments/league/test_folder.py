"""A league's folder through the command: what counts, and what damage it outlasts."""

import csv
import io
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from cabo import Rules
from cabo.errors import missing_extra
from cabo_bots.builtin import EDITIONS
from cabo_bots.bundle import Bundle, File
from cabo_tournaments.league import copies, matchmaking, runner
from cabo_tournaments.league.config import ANCHORS
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.roster import RosterRow
from cabo_tournaments.league.snapshot import snapshot
from cabo_tournaments.play.workers import local_workers
from harness import CALLER, LOOPBACK, SAMPLES, SmallDisk, posix_only, wait_for, write
from tournaments.entries.sending import day, enter, receive, script, send, set_deadline

pytestmark = pytest.mark.usefixtures("warm_workers")

SERVE = ("league", "serve", "club", *LOOPBACK, "--web-port", 0)
FINAL = ("league", "final", "club", "--deals", 1, "--out")


class Club(LeagueEntries):
    def __init__(self):
        self.league = League(Path("club"), create=True)
        with self.league.editing() as config:
            config.rules = Rules(max_rounds=1)
            config.enrol([RosterRow.of({"name": n, "id": n[0]}) for n in ("Ana", "Bao", "Cam")])
        self.tokens, self.told = {person.name: person.token for person in config.people}, []
        super().__init__(self.league)

    def add(self, name, files=CALLER, arrived=None, how=enter):
        return how(self, files=files, arrived=arrived, token=self.tokens[name])

    def play_until(self, condition):
        """Returns the ladder. The runner is asked for a meeting each time that it has room."""
        games = runner.LeagueRunner(self.league, self.told.append)
        next_job = games._next_job

        def stop_or_go_on(*arguments):
            if condition(games.now.ladder):
                raise KeyboardInterrupt
            return next_job(*arguments)

        games._next_job = stop_or_go_on
        with suppress(KeyboardInterrupt), local_workers(2, lambda _: None) as workers:
            games.play(workers)
        return games.now.ladder


@pytest.fixture
def club():
    return Club()


def games_of(ladder, name):
    return ladder.by_name[name][-1].tally.games


def grades(cabo, *words):
    text = cabo(*words, "--grades").stdout.lstrip("\ufeff")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


def test_a_version_with_no_games_has_no_rating_and_no_rank(club, cabo):
    club.add("Ana")
    row = cabo.json("league", "standings", "club")["standings"][-1]
    assert [row[key] for key in ("bot", "rank", "rating", "low")] == ["Ana", None, None, None]
    assert "Unfinished" in cabo("league", "standings", "club", "--grades").stderr
    row = grades(cabo, "league", "standings", "club")["Ana"]
    assert (row["rank"], row["rating"], row["version"]) == ("", "", "1")


@pytest.mark.slow
def test_the_last_version_by_each_persons_deadline_counts_everywhere(club, cabo, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    for name in ("Ana", "Bao"):
        club.add(name, f"{CALLER}# {name} early", day(1))
        club.add(name, f"{CALLER}# {name} later", day(3))
    club.add("Cam", arrived=day(3))
    cabo("league", "deadline", "club", "2020-01-02")
    assert "after the deadline" in cabo.refuses(
        "league", "deadline", "club", "2020-01-01", "--for", "b"
    )
    assert (
        "Bao may submit until"
        in cabo("league", "deadline", "club", "2020-01-04", "--for", "b").stdout
    )
    cabo(*FINAL, "final")
    for words in (("league", "standings", "club"), ("tournament", "standings", "final")):
        rows = grades(cabo, *words)
        assert [(row["version"], row["arrived"], row["extension"]) for row in rows.values()] == [
            ("1", "2020-01-01 12:00:00+00:00", ""),
            ("2", "2020-01-03 12:00:00+00:00", "2020-01-04 23:59:59+00:00"),
            ("", "", ""),
        ]
        assert "arrived by the deadline" in rows["Cam"]["left_out"]
    played = [path.read_text().partition("# ")[2] for path in Path("final").rglob("*.py")]
    assert sorted(played) == ["Ana early", "Bao later"]
    assert "late, so version 1 counts" in cabo("league", "entries", "club", "Ana").stdout


def test_an_extension_lets_in_that_person_alone(club, cabo):
    set_deadline(club, day(1))
    cabo("league", "deadline", "club", "2099-01-01", "--for", "Bao")
    club.add("Bao")
    with pytest.raises(ValueError, match="closed"):
        club.add("Ana")
    cabo("league", "deadline", "club", "none", "--for", "Bao")
    with pytest.raises(ValueError, match="closed"):
        club.add("Bao", CALLER + "#")


def test_the_grades_and_the_final_say_that_an_extension_is_still_open(club, cabo):
    club.add("Ana", arrived=day(1))
    set_deadline(club, day(2))
    assert "still" not in cabo("league", "standings", "club", "--grades").stderr
    cabo("league", "deadline", "club", "2099-01-01", "--for", "Bao")
    for words in (("league", "standings", "club", "--grades"), (*FINAL, "final")):
        assert "1 person may still submit, by an extension until 2099" in cabo(*words).stderr


def test_a_copy_of_somebodys_earlier_version_is_found(club):
    for name, source in (("Ana", "# a"), ("Ana", "# b"), ("Bao", "# a"), ("Cam", "# c")):
        club.add(name, CALLER + source)
    club.add("Cam", CALLER + "# d"), club.add("Cam", CALLER + "# c")
    assert copies.copies_of_earlier_versions(club.league) == {"Bao v1": ["Ana v1"]}


def test_the_organiser_learns_a_persons_alias_and_that_nothing_came(club, cabo):
    said = cabo("league", "entries", "club", "Ana").stdout
    assert "Ana: nothing has arrived" in said and club.config().aliases["Ana"] in said


def test_the_grades_tell_who_tried_in_vain_from_who_sent_nothing(club, cabo):
    club.add("Ana"), club.add("Bao", "def act(view): 1 / 0", how=send)
    cabo(*FINAL, "final")
    for words in (("league", "standings", "club"), ("tournament", "standings", "final")):
        told = {name: "refused" in row["left_out"] for name, row in grades(cabo, *words).items()}
        assert told == {"Ana": False, "Bao": True, "Cam": False}


def test_names_with_commas_can_be_told_apart_and_found(club, cabo):
    with club.league.editing() as config:
        config.enrol([RosterRow.of({"name": f"Roy{n}, Eve"}) for n in range(40)])
    assert "Cam; Roy0, Eve; Roy1, Eve" in cabo("league", "standings", "club").stdout
    assert "Did you mean Roy7, Eve?" in cabo.refuses("league", "bar", "club", "Eve Roy7")
    assert "Roy20, Eve and 19 more." in cabo.refuses("league", "bar", "club", "Xyz")


def test_many_people_with_no_entry_share_one_line(club, cabo):
    with club.league.editing() as config:
        config.enrol([RosterRow.of({"name": f"Student {n}"}) for n in range(20)])
    club.add("Ana")
    for done in (cabo("league", "standings", "club"), cabo(*FINAL, "final")):
        [line] = [line for line in (done.stdout + done.stderr).splitlines() if "Left out" in line]
        assert "Bao, Cam, Student 0" in line and "and 16 more" in line


@pytest.mark.slow
def test_the_final_is_on_the_boards_scale_and_takes_a_tournaments_flags(club, cabo):
    club.add("Ana"), club.add("Bao")
    rows = cabo.json(*FINAL, "first", "--max-tables", 8)["standings"]
    assert {row["bot"]: row["rating"] for row in rows if row["low"] == row["high"]} == ANCHORS
    assert sum(row["games"] for row in rows) == 2 * 2 * (2 * 5 + 1)
    club.add("Cam")
    assert cabo.json(*FINAL, "second", "--reuse", "first")["reused_games"] == 22
    assert cabo.json(*FINAL, "third", "--gauntlet", "Cam")["games"] == 14
    cabo("tournament", "verify", "second")


def test_the_final_checks_what_waits_and_the_grades_do_not_pass_over_it(club, cabo):
    club.add("Ana", how=receive)
    assert "still waits" in cabo.refuses("league", "standings", "club", "--grades")
    assert "Ana" in [row["bot"] for row in cabo.json(*FINAL, "final")["standings"]]


def test_the_check_uses_the_leagues_own_seats_and_rules(club):
    picky = "def on_game_start(view): assert len(view.rows) == 2 and view.rules.max_rounds == 1"
    assert club.add("Ana", CALLER + picky, how=send).version == 1


def test_a_corrected_name_reaches_the_board_and_the_commands(club, cabo):
    club.add("Ana")
    with club.league.editing() as config:
        config.enrol([RosterRow.of({"name": "Anna", "id": "A"})])
    assert club.add("Ana", CALLER + "#").version == 2
    assert "Anna v2" in cabo("league", "standings", "club").stdout
    assert "Anna: version 2" in cabo("league", "entries", "club").stdout
    assert "Anna is removed" in cabo("league", "remove", "club", "anna").stdout
    assert "Anna has no entry" in cabo("league", "standings", "club").stdout
    assert "league renew" in cabo.refuses("league", "free", "club", "anna")


def test_a_new_version_meets_the_last_and_those_games_rate_neither(club):
    club.add("Ana"), club.add("Ana", CALLER + "#")
    ladder = club.play_until(lambda ladder: ladder.by_name["Ana"][0].tally.games)
    old, new = ladder.by_name["Ana"]
    with club.league.results() as results:
        stored = snapshot(club.league, results).ladder
    assert stored.duel(new, old).deals == old.tally.games / 2 and stored.rating(old) is None
    assert stored.rating(new) == ladder.rating(new)
    assert stored.compare(new, old) == "too early"
    assert stored.compare(new, old._replace(fingerprint=new.fingerprint)) == "unchanged"


def test_a_changed_built_in_is_a_new_version_and_its_games_stay_with_the_old(monkeypatch):
    club = Club()
    club.add("Ana")
    before = club.play_until(lambda ladder: games_of(ladder, "expert"))
    pin = ANCHORS["expert"]
    monkeypatch.setitem(EDITIONS, "expert", "99")
    monkeypatch.setitem(ANCHORS, "expert", 2100)
    with club.league.editing() as config:
        assert config.follow_built_ins() == ["expert"] and not config.follow_built_ins()
    ladder = club.play_until(lambda ladder: games_of(ladder, "expert"))
    old, new = ladder.by_name["expert"]
    assert (old.tally.games, ladder.rating(old).value) == (games_of(before, "expert"), pin)
    assert [(row.version, row.rating) for row in ladder.rows if row.bot == "expert"] == [(2, 2100)]
    assert {old.id, new.id} <= set(ladder.opponents(ladder.current[0].id))


def test_bots_that_turn_slow_after_their_check_leave_a_worker_free(club, monkeypatch):
    monkeypatch.setattr(matchmaking, "FIRST_PATIENCE_SECONDS", 0.3)
    slow = "import time\ndef on_game_start(view): time.sleep(1)\ndef act(view): time.sleep(9)"
    club.add("Ana", slow), club.add("Bao", slow), club.add("Cam")
    ladder = club.play_until(lambda ladder: games_of(ladder, "Cam"))
    assert games_of(ladder, "Ana") == games_of(ladder, "Bao") == 0


def test_a_library_that_has_gone_costs_no_game_and_stops_the_final(club, cabo):
    club.add("Ana", "import gone_since_the_check" + CALLER), club.add("Bao")
    with club.inbox.editing() as ledger:
        assert "numpy" in ledger.libraries
        ledger.libraries.append("gone_since_the_check")
    ladder = club.play_until(lambda ladder: club.told and games_of(ladder, "Bao"))
    assert games_of(ladder, "Ana") == 0 and "gone_since_the_check" in club.told[0]
    assert "It passed its check" in cabo.refuses(*FINAL, "final")


def test_a_bot_cannot_void_a_game_under_way_by_naming_a_library_that_has_gone(club):
    fails_later = "def act(view, play=act):\n  if view.round > 1: import gone\n  return play(view)"
    club.add("Ana", f"{CALLER}\n{fails_later}")
    with club.league.editing() as config, club.inbox.editing() as ledger:
        config.rules = Rules(max_rounds=2)
        ledger.libraries.append("gone")
    ladder = club.play_until(lambda ladder: club.told or games_of(ladder, "Ana"))
    assert ladder.current[0].tally.forfeits and not club.told


def test_a_library_that_was_never_there_is_the_bots_own_fault(club, cabo):
    club.add("Ana", "import never_there" + CALLER), club.add("Bao")
    assert club.play_until(lambda ladder: games_of(ladder, "Ana")).current[0].tally.forfeits
    assert "never_there" in cabo.json(*FINAL, "final")["left_out"]["Ana"]


def test_only_a_program_that_an_entry_names_can_have_gone(club):
    club.add("Ana", Bundle(True, [File("bot.toml", b'command = ["gone-away"]'), File("x", b"")]))
    claim, fault = (
        club.inbox.ledger().claim("Ana"),
        "needs the program {!r}, which is not installed here",
    )
    assert club.inbox.has_lost_software(claim, 1, fault.format("gone-away"))
    assert not club.inbox.has_lost_software(claim, 1, fault.format("made-up"))


@posix_only
def test_a_built_copy_is_made_beside_the_games_and_made_again_if_it_is_damaged(club):
    manifest = b'build = ["python", "make.py"]\ncommand = ["./made"]'
    files = [File("bot.toml", manifest), File("make.py", b"open('made', 'w').write('x')")]
    club.add("Ana", Bundle(True, files))
    now, playing = (
        runner.LeagueRunner(club.league, pytest.fail).now,
        copies.PlayingCopies(club.league, pytest.fail),
    )
    for _ in range(2):
        assert playing.entry(now, now.ladder.current[0]) is None
        made = wait_for(lambda: playing.entry(now, now.ladder.current[0])).path / "made"
        assert made.read_text() == "x"
        made.write_text("damaged")


@pytest.mark.parametrize("damage", [lambda path: path.write_text("def act(view): 0"), Path.unlink])
def test_a_damaged_version_is_mended_from_its_other_copy(club, cabo, damage):
    club.add("Ana")
    damage(Path("club/.inbox/versions/Ana/1/x.py"))
    assert all(not row["forfeits"] for row in cabo.json(*FINAL, "final")["standings"])
    ladder = club.play_until(lambda ladder: games_of(ladder, "Ana"))
    assert not ladder.current[0].tally.forfeits


def test_a_version_with_no_sound_copy_sits_out_until_it_is_sent_again(club, cabo):
    sender = club.add("Ana", arrived=day(1)).sender
    club.add("Bao", arrived=day(1)), set_deadline(club, day(2))
    write("club/Ana.py", "damaged"), shutil.rmtree("club/.inbox/versions/Ana")
    ladder = club.play_until(lambda ladder: games_of(ladder, "Bao"))
    assert games_of(ladder, "Ana") == 0 and "Ana v1 sits out" in club.told[0]
    assert "Ana: Version 1 is damaged" in cabo.refuses(*FINAL, "final")
    assert club.inbox.earlier_receipt(sender, script(), day(3)).version == 1
    assert not cabo.json(*FINAL, "final")["left_out"].get("Ana")


@pytest.mark.parametrize("lost", [".league/league.json", ".league", ".inbox/ledger.json", ".inbox"])
def test_a_league_that_lacks_a_file_refuses_to_start_afresh(club, cabo, lost):
    club.add("Ana"), club.add("Bao")
    path = Path("club", lost)
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    before = {each: each.read_bytes() for each in Path("club").rglob("*") if each.is_file()}
    said = cabo.refuses(*SERVE)
    assert ("league.json" if "league" in lost else "ledger.json") + " is gone" in said
    assert before == {each: each.read_bytes() for each in Path("club").rglob("*") if each.is_file()}
    assert cabo.json(*said.split(": cabo ")[1].split(), "--deals", 1)["games"] == 2


@pytest.mark.parametrize("content", [b"", b"not a database" * 999, None])
@pytest.mark.slow
def test_lost_results_stop_the_games_and_not_the_final(club, cabo, content):
    club.add("Ana")
    path = Path("club/.league/results.sqlite")
    path.unlink() if content is None else path.write_bytes(content)
    for words in (SERVE, SERVE, ("league", "standings", "club")):
        said = cabo.refuses(*words)
        assert "results.sqlite is" in said and "league final club" in said
    cabo(*FINAL, "final")
    cabo.start(*SERVE, "--fresh-results").said("Board:")
    assert "Ana v1" in cabo("league", "standings", "club").stdout


def test_sound_results_are_never_set_aside(cabo):
    shutil.copytree(SAMPLES / "league-1", "club")
    with League(Path("club")).editing() as config:
        config.bind = config.port = config.web_port = config.roster = None
    cabo.start(*SERVE, "--fresh-results", "--workers", 1).said("Board:")
    assert cabo.json("league", "standings", "club")["games"] >= 404
    assert not list(Path("club/.league").glob("before-*"))


def test_a_ledger_from_an_older_backup_does_not_meet_newer_results(club, cabo):
    club.add("Ana")
    backup = club.inbox.ledger_path.read_bytes()
    club.add("Ana", CALLER + "#"), runner.LeagueRunner(club.league, print)
    club.inbox.ledger_path.write_bytes(backup)
    assert "not of the same day" in cabo.refuses(*SERVE)


@pytest.mark.parametrize("disk", ["read-only", "full"])
@pytest.mark.parametrize("crashed", [False, True])
@pytest.mark.slow
def test_results_are_read_where_nothing_can_be_written(cabo, disk, crashed):
    """A crash leaves its last games in a log beside the file, and either way it is in WAL mode."""
    small = SmallDisk("disk")
    for sample, results in (("league-1", ".league/"), ("tournament-3", "")):
        path = Path(shutil.copytree(SAMPLES / sample, f"live/{sample}"), f"{results}results.sqlite")
        with closing(sqlite3.connect(path)) as db:
            db.executescript("PRAGMA journal_mode = WAL; UPDATE batches SET unconfined = 'a crash'")
            if crashed:
                shutil.copytree(
                    f"live/{sample}", f"copy/{sample}", ignore=shutil.ignore_patterns("*-shm")
                )
        if not crashed:
            shutil.copytree(f"live/{sample}", f"copy/{sample}")
    spoil = "mount -o remount,ro disk" if disk == "read-only" else "(cat /dev/zero >disk/x; true)"
    prefix = (*small.prefix, "sh", "-c", f'cp -r copy/* disk && {spoil} && exec "$@"', "sh")
    for words in (
        ("league", "standings", "disk/league-1"),
        ("tournament", "standings", "disk/tournament-3"),
    ):
        assert "a crash" in cabo.start(*words, prefix=prefix).ends()
    cabo.start("tournament", "report", "disk/tournament-3", prefix=prefix).ends()
    assert "a crash" in Path("tournament-3-report.html").read_text(encoding="utf-8")


def test_a_start_that_is_refused_changes_no_setting(club, cabo):
    club.add("Ana")
    before = club.league.config()
    assert "rest on its" in cabo.refuses(*SERVE, "--rules", "second-chance")
    assert club.league.config() == before


@pytest.mark.parametrize(("library", "extra"), [("numba", "fast"), ("gymnasium", "rl")])
def test_an_extra_that_has_gone_is_a_library_that_has_gone(club, monkeypatch, library, extra):
    club.add("Ana")
    claim, fault = club.inbox.ledger().claim("Ana"), f"load: {missing_extra(library, extra)}"
    assert not club.inbox.has_lost_software(claim, 1, fault)
    monkeypatch.setattr("cabo_tournaments.entries.inbox.iter_modules", list)
    assert club.inbox.has_lost_software(claim, 1, fault)
