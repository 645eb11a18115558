"""A league's whole loop, through the command and a real browser."""

import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cabo import Game, Record
from cabo.record import Forfeit
from cabo_net.contest.league_pages import Pages, _as_seen_by
from cabo_net.web.links import parse_link
from cabo_tournaments.league import results as stored
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.results import Version
from cabo_tournaments.league.snapshot import snapshot
from cabo_tournaments.rating.standings import BotTally
from harness import (
    AS_CONFINED_AS_MAY_BE,
    CALLER,
    KITCHEN_TABLE,
    SmallDisk,
    posix_only,
    wait_for,
    write,
)
from net.contest.served import FLAGS, Served, fetch, link_in, rows_of

SHORT = "score_limit = 20"
LOUD = (
    KITCHEN_TABLE.read_text()
    + "\nplay = act\ndef act(view):\n    print('<b>mine', view.phase)\n    return play(view)\n"
)
LEAKY = f"""{CALLER}
def on_game_start(view):
    print("their output")
    assert "trial" in __file__, "their source"  # It passes the check, and then fails.
"""


@pytest.fixture
def course(cabo):
    """A league with a class list. `tokens` are those of Zoé, Bao and Absent."""
    write("class.csv", "Name;Email\nZoé <i>;z@example.org\nBao;b@example.org\nAbsent;a@example.org")
    rules = write("short.toml", SHORT)
    league = Served(cabo, *FLAGS, "--roster", "class.csv", "--rules", rules, "--real-names")
    league.tokens = [row["token"] for row in rows_of(cabo("league", "tokens", "club").stdout)]
    return league


@pytest.fixture
def page(chromium):
    """A phone's page, on which no script may fail."""
    page, errors = chromium().new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    yield page
    assert not errors


def test_a_token_holds_an_entry_from_any_machine_and_a_broken_version_leaves_the_last(course):
    token = ("--token", course.tokens[0])
    assert "needs your token" in course.submit(CALLER, status=1)
    course.submit(CALLER, *token)
    said = course.submit(CALLER + "#", *token, home="another machine")
    assert "Entered as Zoé i." in said and "your version 2" in said
    assert "version 2 stays" in course.submit("def", *token, status=1)
    assert re.search("Not entered.*SyntaxError.*Entered as version 2", fetch(link_in(said)), re.S)
    assert f"cabo submit FILE {course.where[0]} --token" in fetch(course.board)


@pytest.mark.slow
def test_an_open_board_shows_a_new_version_and_its_verdict(course, page):
    page.goto(course.board)
    for source in (CALLER, LOUD):
        course.submit(source, "--token", course.tokens[0])
    expect(page.locator(".who", has_text="Zoé")).to_contain_text("v2", timeout=60_000)
    page.get_by_role("link", name="Zoé").click()
    expect(page.locator("#verdict")).to_have_text("Version 2 beats version 1.", timeout=120_000)


@pytest.mark.slow
def test_a_private_page_replays_a_loss_and_reviews_the_games(course, page):
    link = link_in(course.submit(LOUD, "--token", course.tokens[0]))
    wait_for(lambda: course.games_of("Zoé i") >= 30)
    page.goto(link + "?show=loss")
    page.locator("#listed a").first.click()
    page.click("#next"), page.click("#next"), page.click("#end")
    expect(page.locator("#says")).to_contain_text("wins!")
    assert "<b>mine look" in page.evaluate(
        "document.getElementById('replays').textContent"
    ).replace("\\u003c", "<").replace("\\u003e", ">")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the record").click()
    assert "Zoé i v1" in Record.read(saved.value.path()).players
    page.goto(link)
    page.get_by_role("link", name="What cost it most").click()
    page.locator(".figures a").first.click()
    expect(page.locator("#advice")).to_contain_text("Better:")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_a_bots_source_and_output_are_shown_to_its_author_alone(course, page):
    tokens = course.tokens
    theirs = link_in(course.submit(LEAKY, "--token", tokens[1]))
    ours = link_in(course.submit(CALLER, "--token", tokens[0]))
    folder = League(Path("club"))

    def their_first_game(against):
        with folder.results() as results:
            ids = {
                name: own[-1].id for name, own in snapshot(folder, results).ladder.by_name.items()
            }
            games = results.games(ids["Bao"], ids[against]) if {"Bao", against} <= set(ids) else ()
            return next((game.number for game in games), None)

    against_anchor = wait_for(lambda: their_first_game("medium"))
    against_us = wait_for(lambda: their_first_game("Zoé i"))
    page.goto(theirs)
    page.locator(".caveat a").first.click()
    expect(page.locator("#says")).to_contain_text("Bao v1 forfeits")
    assert re.search(r"\.json --move \d+$", page.locator("main code").inner_text())
    their_game = fetch(f"{theirs}/game/{against_anchor}")
    assert "their source" in fetch(theirs) and "their output" in their_game
    assert "Traceback" in their_game and ".inbox" not in their_game
    assert fetch(f"{ours}/game/{against_anchor}") == 404
    public = [fetch(course.board + path) for path in ("", "entrant/Bao", "entrant/Zo%C3%A9%20i")]
    for text in (*public, fetch(f"{ours}/game/{against_us}")):
        secrets = ("their ", *tokens, theirs[-32:], "example.org")
        assert not any(secret in text for secret in secrets)


def test_a_token_is_no_link_and_another_site_is_refused(course):
    assert fetch(f"{course.board}private/{course.tokens[0]}") == 404
    assert fetch(course.board, Host="evil.example") == 403
    assert fetch(course.board, Origin="http://evil.example") == 403


@pytest.mark.parametrize(("command", "refusal"), [("bar", "barred"), ("renew", "not valid")])
def test_barring_and_renewing_end_a_token_and_its_link(cabo, course, command, refusal):
    token = ("--token", course.tokens[0])
    link = link_in(course.submit(CALLER, *token))
    cabo("league", command, "club", "zoé i")
    assert refusal in course.submit(CALLER, *token, status=1) and fetch(link) == 404


def test_the_league_follows_its_class_list_as_it_is_edited(course):
    listed = Path("class.csv").read_text(encoding="utf-8") + "\nLate;l@example.org"
    write("class.csv", listed)
    course.process.said("Added from the roster: Late")
    assert "takes part until" not in course.process.text
    write("class.csv", listed.replace("\nAbsent;a@example.org", ""))
    assert course.process.said("Absent is not in class.csv").endswith("league bar club Absent")


@pytest.mark.slow
def test_after_the_deadline_nothing_is_entered_or_counts(cabo, course):
    link = link_in(course.submit(CALLER, "--token", course.tokens[0]))
    assert "after your deadline" not in fetch(link)
    cabo("league", "deadline", "club", "2020-01-01")
    wait_for(lambda: "Version 1 came after your deadline, so no version counts" in str(fetch(link)))
    assert "Entries closed" in course.submit(CALLER, "--token", course.tokens[1], status=1)
    assert "no entries that count" in cabo.refuses("league", "final", "club", "--out", "final")


@pytest.mark.slow
def test_the_grades_have_a_row_for_everybody_and_a_rating_for_those_who_count(cabo, course):
    for token in course.tokens[:2]:
        course.submit(CALLER, "--token", token)
    cabo("league", "bar", "club", "bao")
    cabo("league", "add", "club", "Later")
    wait_for(lambda: course.games_of("Zoé i") >= 10)
    cabo("league", "final", "club", "--out", "final", "--deals", 1)
    cabo("tournament", "verify", "final")
    for words in (("league", "standings", "club"), ("tournament", "standings", "final")):
        grades = {row["Name"]: row for row in rows_of(cabo(*words, "--grades").stdout)}
        assert list(grades) == ["Zoé <i>", "Bao", "Absent", "Later"]
        assert [name for name, row in grades.items() if row["rating"]] == ["Zoé <i>"]
        assert grades["Absent"]["Email"] == "a@example.org"


def assert_counted_once(folder):
    league = League(Path(folder))
    with league.results() as results:
        games, ladder = list(results.games()), snapshot(league, results).ladder
    assert set(Counter(game.record.rounds[0].deck for game in games).values()) == {2}
    assert (
        len(games)
        == sum(score.games for n in ladder.versions for score in ladder.opponents(n).values()) / 2
        == sum(v.tally.games for v in ladder.versions.values()) / 2
    )


@pytest.mark.slow
def test_after_a_kill_it_goes_on_with_its_ports_its_code_and_its_entries(cabo):
    league = Served(cabo, *FLAGS, "--rules", write("short.toml", SHORT))
    link = link_in(league.submit(CALLER))
    assert "belongs to somebody else" in league.submit(CALLER, status=1, home="stranger")
    wait_for(lambda: league.games_of("mine"))
    league.submit(LOUD)
    league.process.kill(), league.process.wait()
    again = Served(cabo, "--workers", 1)
    assert (again.where, again.board) == (league.where, league.board)
    before = again.games_of("mine")
    wait_for(lambda: again.games_of("mine") > before)
    [row] = [
        row for row in cabo.json("league", "standings", "club")["standings"] if row["bot"] == "mine"
    ]
    assert row["version"] == 2 and "Version 2" in fetch(link)
    assert_counted_once("club")
    wait_for(lambda: 429 in [fetch(f"{link}/review/9") for _ in range(3)])
    again.process.terminate()
    assert "leaked" not in again.process.ends()


@pytest.mark.slow
def test_a_leagues_rules_stay_and_its_own_ports_are_not_for_the_pages(cabo):
    league = Served(cabo, *FLAGS, "--rules", write("short.toml", SHORT))
    assert "Another run" in cabo.refuses("league", "serve", "club")
    league.submit(CALLER)
    league.stop()
    assert "rest on its house rules" in cabo.refuses(
        "league", "serve", "club", "--rules", "standard"
    )
    second_port = int(league.where[0].rpartition(":")[2]) + 1
    assert "Cabo itself takes" in cabo.refuses("league", "serve", "club", "--web-port", second_port)


@pytest.mark.slow
def test_a_class_list_that_comes_later_keeps_the_earlier_entrants(cabo):
    league = Served(cabo, *FLAGS)
    league.submit(CALLER)
    league.stop()
    listed = Served(cabo, "--workers", 1, "--roster", write("class.csv", "id,Name\n7,Ana"))
    assert listed.process.said("mine is from before the list").endswith("remove club mine")
    grades = rows_of(cabo("league", "standings", "club", "--grades").stdout)
    assert [(row["id"], row["Name"]) for row in grades] == [("7", "Ana"), ("", "mine")]
    cabo("league", "add", "club", " ", status=2)


def test_a_rivals_forfeit_shows_its_kind_alone():
    record = Record.of(Game(2), ["Ana", "Bao"], Forfeit(1, "crash: raised their source"))
    assert [_as_seen_by(record, seat).forfeit.reason for seat in (0, 1)] == [
        "crash",
        "crash: raised their source",
    ]


def test_the_oldest_games_make_way_and_their_sums_stay(monkeypatch):
    from cabo_bots.entry import Entry
    from cabo_tournaments.plan.schedule import Batch
    from cabo_tournaments.plan.secret import Secret
    from cabo_tournaments.plan.settings import Settings
    from cabo_tournaments.play.batch import Job, play_batch

    monkeypatch.setattr(stored, "MAX_BYTES", 400_000)
    monkeypatch.setattr(stored, "PRUNED_GAMES", 40)
    league, entries = League(Path("club"), create=True), {n: Entry("easy", "easy") for n in (1, 2)}
    played = [
        play_batch(Job.of(Batch(0, 1, s, range(1, 6)), entries, Settings(), Secret.new(1)))
        for s in ((1, 2), (2, 1))
    ]
    with league.results(writing=True) as results:
        snapshot(league, results, writing=True)
        for _ in range(100):
            pair, tallies = results.add_meeting(played)
        numbers = [game.number for game in results.games()]
    assert pair.games == tallies[1].games == numbers[-1] == 1000 and 10 < len(numbers) < 300
    assert Path("club/.league/results.sqlite").stat().st_size < 500_000


@posix_only
@pytest.mark.slow
def test_a_full_disk_stops_the_games_only_while_it_lasts(cabo):
    disk = SmallDisk("disk")
    league = Served(cabo, *FLAGS, folder="disk/club", prefix=disk.prefix)
    link = link_in(league.submit(CALLER))
    wait_for(lambda: "Game " in fetch(link))
    disk.fill(league.process)
    league.process.said("No games for now")
    disk.fill(league.process)
    assert "mine" in fetch(league.board) and "could not be stored" in league.submit(LOUD, status=1)
    disk.clear(league.process)
    league.submit(LOUD)
    wait_for(lambda: re.search(r"Games of version 2.*Game \d+: (won|lost)", str(fetch(link)), re.S))
    league.process.send_signal(signal.SIGSTOP)
    shutil.copytree(disk.seen_by(league.process) / "club", "copy")
    assert_counted_once("copy")


def test_a_league_remembers_the_headings_that_were_chosen(cabo):
    write("class.csv", "NR;FAM;GIVEN\n007;Erle;Anna")
    assert "NR, FAM, GIVEN" in cabo.refuses("league", "serve", "club", "--roster", "class.csv")
    assert not Path("club").exists()
    chosen = ("--name-column", "GIVEN,FAM", "--id-column", "NR")
    Served(cabo, *FLAGS, "--roster", "class.csv", *chosen).stop()
    league = Served(cabo, *FLAGS, "--roster", "class.csv")
    write("class.csv", "NR;FAM;GIVEN\n7;Erle;Anna\n8;Erle;Anna")
    assert league.process.said("Added from the roster:") == "Anna Erle 2."
    assert [row["NR"] for row in rows_of(cabo("league", "tokens", "club").stdout)] == ["007", "8"]
    assert "Anna Erle 2 is barred" in cabo("league", "bar", "club", "8").stdout


@pytest.mark.slow
def test_copies_are_found_in_a_leagues_folder(cabo, course):
    for token, source in zip(course.tokens, (KITCHEN_TABLE.read_text(), LOUD, CALLER)):
        course.submit(source, "--token", token)
    course.stop()
    [pair] = cabo.json("tournament", "alike", "club", *AS_CONFINED_AS_MAY_BE)["pairs"]
    assert sorted(pair["bots"]) == ["Bao", "Zoé i"]


@pytest.mark.slow
def test_a_page_goes_on_updating_under_the_keyboards_focus(course, page):
    course.submit(CALLER, "--token", course.tokens[0])
    page.goto(course.board)
    expect(page.locator(".who a")).to_have_count(1, timeout=30_000)
    page.keyboard.press("Tab"), page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Zoé")).to_be_focused()
    course.submit(CALLER, "--token", course.tokens[1])
    expect(page.locator(".who a")).to_have_count(2, timeout=30_000)
    expect(page.get_by_role("link", name="Zoé")).to_be_focused()


@pytest.mark.slow
def test_a_whole_class_fits_a_projector_and_no_name_reorders_its_row(course, page):
    league = League(Path("club"))
    with league.results() as results:
        now = snapshot(league, results)
    site = parse_link(course.board)
    for count in (14, 23, 27, 43, 79, 131, 200):
        names = ["שרה לוי", *(f"Student {number}" for number in range(1, count))]
        own = {100 + n: Version(100 + n, name, 2, "x", BotTally()) for n, name in enumerate(names)}
        ladder = Ladder(now.ladder.versions | own, [], now.ladder._pins, dict.fromkeys(names, 1))
        board = Pages(league, site, site, "").board(now._replace(ladder=ladder), False)
        page.route(
            course.board,
            lambda route, _, board=board: route.fulfill(body=board, content_type="text/html"),
        )
        page.goto(course.board)
        for width, height in ((1024, 768), (1280, 720), (1920, 1080)):
            page.set_viewport_size({"width": width, "height": height})
            lowest = page.locator(".who").evaluate_all(
                "all => Math.max(...all.map(e => e.getBoundingClientRect().bottom))"
            )
            assert lowest <= height, (count, height)
        name, note = (
            page.locator(".who", has_text="שרה").locator(tag).bounding_box()
            for tag in ("b", "small")
        )
        if count in (23, 27):  # There is room for the notes on a line of their own.
            assert name["x"] == note["x"] and name["y"] < note["y"]
        else:
            assert name["x"] + name["width"] <= note["x"]
