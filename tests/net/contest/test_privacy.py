"""A class's privacy: aliases, HTTPS, signing in, and a league behind a link."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import aiohttp
import pytest
from playwright.sync_api import expect

from cabo_net.contest.submitting import last_link
from cabo_tournaments.league.config import LeagueConfig
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.roster import RosterRow
from harness import AS_CONFINED_AS_MAY_BE, CALLER, SAMPLES, need, wait_for, write, zipped
from net.contest.served import FLAGS, Served, fetch, link_in, rows_of
from net.proxies import snippet, web_port_of

CLASS = "name,id\nAnn Alder,1\nBo Birch,2\nCy Cedar,3"
NAMES = re.compile("Alder|Birch|Cedar")
FAILS_LATER = f"""{CALLER}
def on_game_start(view):
    assert "trial" in __file__, "Bo Birch was here"
"""

expect.set_options(timeout=30_000)


def serve(cabo, *flags, **options):
    rules = write("short.toml", "score_limit = 20")
    league = Served(
        cabo, *FLAGS, "--roster", write("class.csv", CLASS), "--rules", rules, *flags, **options
    )
    league.tokens = [row["token"] for row in rows_of(cabo("league", "tokens", "club").stdout)]
    return league


def alias_in(said):
    return re.search(r"On the board you are (\w+ \w+)\.", said)[1]


def test_aliases_differ_follow_from_no_name_and_outlast_a_new_name_and_link():
    rows = [RosterRow.of({"name": f"Student {n}", "id": str(n)}) for n in range(500)]
    first, second = LeagueConfig(), LeagueConfig()
    first.enrol(rows), second.enrol(rows)
    assert len(set(first.aliases.values())) == 500
    assert len(first.aliases.items() & second.aliases.items()) < 10
    alias = first.people[0].alias
    first.renew(first.people[0])
    first.enrol([RosterRow.of({"name": "Ann", "id": "0"})])
    assert first.aliases["Ann"] == alias and first.person(alias.lower()).name == "Ann"


def test_a_league_of_the_last_release_has_aliases_that_stay():
    league = League(Path(shutil.copytree(SAMPLES / "league-1", "old")))
    aliases = league.config().aliases
    with league.editing() as config:
        config.renew(config.people[0])
    assert len(aliases) == 2 and league.config().aliases == aliases


@pytest.mark.slow
def test_no_page_and_no_report_shows_another_students_name(cabo):
    league = serve(cabo)
    ann = league.submit(CALLER, "--token", league.tokens[0])
    bo = league.submit(FAILS_LATER, "--token", league.tokens[1])
    own, theirs = link_in(ann), alias_in(bo)
    game = wait_for(lambda: re.search(rf"Game (\d+): [^<]* {theirs} v1", fetch(own + "?show=win")))[
        1
    ]
    board, public = (
        fetch(league.board),
        fetch(f"{league.board}entrant/{theirs.replace(' ', '%20')}"),
    )
    assert alias_in(ann) in board and theirs in public and not NAMES.search(board + public)
    assert fetch(f"{league.board}entrant/Bo%20Birch") == 404
    for page in (fetch(own), fetch(f"{own}/game/{game}")):
        assert set(NAMES.findall(page)) == {"Alder"}
    assert alias_in(ann) in fetch(own) and "Bo Birch" in cabo("league", "standings", "club").stdout
    league.stop()
    cabo("league", "final", "club", "--out", "final", "--deals", 1, *AS_CONFINED_AS_MAY_BE)
    report = Path(cabo("tournament", "report", "final").stdout.strip())
    text = report.read_text(encoding="utf-8")
    assert theirs in text and "forfeits" in text and not NAMES.search(text)
    assert "Cy Cedar" in cabo("tournament", "standings", "final", "--grades").stdout
    cabo("tournament", "report", "final", "--real-names")
    assert set(NAMES.findall(report.read_text(encoding="utf-8"))) == {"Alder", "Birch", "Cedar"}
    plan = json.loads(Path("final/tournament.json").read_bytes())
    write("final/tournament.json", json.dumps(plan | {"format": 2, "aliases": {}}))
    cabo("tournament", "report", "final")
    assert not NAMES.search(report.read_text(encoding="utf-8"))


def test_a_link_and_a_token_are_given_once(cabo):
    league = serve(cabo)
    mine = write("mine.py", CALLER)
    assert "needs your token" in cabo.refuses("submit", mine, league.board)
    assert "not valid" in cabo.refuses("submit", mine, league.board, "--token", "abcd")
    first = cabo("submit", mine, league.board, "--token", league.tokens[1].upper()).stdout
    write("mine.py", CALLER + "#")
    assert "your version 2" in cabo("submit", mine).stdout
    said = cabo.refuses("submit", mine, link_in(first), env={"CABO_HOME": "stranger"})
    assert "needs your token" in said
    assert "token is not valid" in cabo("league", "entries", "club").stdout


def test_the_last_league_is_stored(monkeypatch):
    monkeypatch.setenv("CABO_HOME", ".")
    shutil.copy(SAMPLES / "last-league-1.json", "last-league.json")
    assert last_link() == "https://cs.example.org/cabo"


def test_plain_http_is_refused_beyond_this_machine(cabo):
    said = cabo.refuses(
        "submit", write("mine.py", CALLER), "http://192.0.2.1:7520/", "--token", "x"
    )
    assert "Use: https://192.0.2.1:7520/" in said
    said = cabo.refuses("league", "serve", "club", "--public-url", "http://x.example", status=2)
    assert "must be https" in said and not Path("club").exists()


async def test_only_a_signed_in_students_own_form_submits(cabo):
    league = serve(cabo)
    site, jar = league.board.rstrip("/"), aiohttp.CookieJar(unsafe=True)

    async def upload(session, key, name="mine.py", content=CALLER, **headers):
        form = aiohttp.FormData({"key": key})
        form.add_field("file", content, filename=name)
        answer = await session.post(f"{site}/submit", data=form, headers=headers)
        return answer.status, await answer.text()

    async with aiohttp.ClientSession(cookie_jar=jar) as ann, aiohttp.ClientSession() as stranger:
        token, evil = {"token": league.tokens[0]}, {"Origin": "https://evil.example"}
        assert (await ann.post(f"{site}/sign-in", data={"token": "x"})).status == 403
        assert (await ann.post(f"{site}/sign-in", data=token, headers=evil)).status == 403
        page = await ann.post(f"{site}/sign-in", data=token)
        assert re.search("HttpOnly.*SameSite=Strict", page.history[0].headers["Set-Cookie"])
        key = re.search(r'name="key" value="(\w+)"', await page.text())[1]
        assert key not in await (await stranger.get(page.url)).text()
        assert (await stranger.post(f"{site}/sign-in", data={"token": page.url.name})).status == 403
        forged = {"Cookie": "{}=0{}".format(*next((each.key, each.value) for each in jar))}
        assert (await upload(stranger, key, **forged))[0] == 403
        for refused in (upload(stranger, key), upload(ann, "guess"), upload(ann, key, **evil)):
            assert (await refused)[0] == 403
        for name, content, words in (
            ("essay.docx", "x", "Choose a .py script"),
            ("Bot.IPYNB", "{}", "Export the notebook"),
            ("bot.zip", "not a zip", "bot.zip"),
            ("big.py", "#" * 6_000_000, "may have 5 MB"),
        ):
            status, text = await upload(ann, key, name, content)
            assert status == 400 and words in text
        assert not League(Path("club")).inbox.ledger().claims
        assert "fingerprint" in (await upload(ann, key))[1]
        wait_for(lambda: "Entered as version 1" in fetch(str(page.url)))
        assert "unchanged" in league.submit(CALLER, "--token", league.tokens[0])
        cabo("league", "deadline", "club", "2020-01-01")
        assert "Entries closed" in (await upload(ann, key, content=CALLER + "#"))[1]
        wait_for(
            lambda: "deadline has passed" in fetch(str(page.url)) and "has passed" in fetch(site)
        )
        cabo("league", "bar", "club", "1")
        assert "barred" in await (await ann.get(page.url)).text()
        assert (await stranger.post(f"{site}/sign-in", data=token)).status == 403
        status, text = await upload(ann, key, content=CALLER + "#")
        assert status == 400 and "barred" in text
        cabo("league", "renew", "club", "1")
        assert (await upload(ann, key))[0] == 403


@pytest.mark.slow
def test_a_student_submits_behind_a_proxy_by_browser_and_by_terminal(cabo, chromium, proxy):
    league = serve(cabo, "--public-url", proxy.url)
    assert league.board == f"{proxy.url}/"
    proxy.start(web_port_of(league.process), lambda lines: lines.replace("6m", "1m"))
    page = chromium().new_page(viewport={"width": 360, "height": 700}, ignore_https_errors=True)
    failed = []
    page.on("response", lambda answer: answer.status in (403, 404) and failed.append(answer.url))
    page.goto(proxy.url)
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Your token").fill(league.tokens[0])
    page.get_by_role("button", name="Sign in").click()

    def upload(content):
        Path("mine.zip").write_bytes(zipped({"mine/bot.py": CALLER, "mine/data": content}))
        page.set_input_files("[type=file]", "mine.zip")
        page.get_by_role("button", name="Upload").click()

    upload(b"")
    expect(page.locator("#receipts")).to_contain_text("Entered as version 1")
    upload(os.urandom(6_000_000))
    expect(page.locator("#problem")).to_contain_text("An entry may have 5 MB")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and not failed
    assert all(cookie["secure"] and cookie["path"] == "/cabo/" for cookie in page.context.cookies())

    page.get_by_role("link", name="Losses").focus()
    write("big/bot.py", CALLER)
    Path("big/data").write_bytes(os.urandom(3_000_000))
    said = cabo("submit", "big", league.board, "--token", league.tokens[0], env=proxy.trust).stdout
    assert link_in(said) == page.url
    expect(page.locator("#receipts")).to_contain_text("Entered as version 2")
    page.get_by_role("button", name="Sign out").click()
    page.goto(link_in(said))
    assert not page.locator("[type=file]").count()


@pytest.mark.slow
def test_on_a_lan_private_pages_are_only_https(cabo, lan, chromium):
    league = serve(cabo, "--bind", "192.0.2.1", prefix=lan.on("host"))
    fingerprint = wait_for(lambda: re.search(r"(\w\w:){31}\w\w", league.process.text))[0]
    mine, token = write("mine.py", CALLER), ("--token", league.tokens[0])
    said = lan.start("ana", "submit", mine, league.where[0], *token).ends()
    assert (
        fingerprint in said
        and "warn once" in said
        and link_in(said).startswith("https://192.0.2.1")
    )
    assert "unchanged" in lan.start("ana", "submit", mine).ends()
    secure = league.board.replace("http:", "https:")
    assert "unchanged" in lan.start("bao", "submit", mine, secure, *token).ends()

    context = chromium(lan.on("ana")).new_context(ignore_https_errors=True)
    page, plain = context.new_page(), []
    page.on("response", lambda r: r.url.startswith("http:") and plain.append(r.status))
    page.goto(link_in(said).replace("https:", "http:"))
    assert page.url == link_in(said) and plain == [303] and "Ann Alder" in page.content()
    page.goto(league.board)
    assert page.url == league.board
    page.get_by_role("link", name="Sign in").click()
    assert page.url == f"{secure}submit"
    league.stop()
    again = Served(cabo, "--workers", 1, prefix=lan.on("host"))
    again.process.said(fingerprint)


@pytest.mark.slow
def test_the_manuals_backup_of_a_running_league_can_be_served(cabo):
    need(all(map(shutil.which, ("flock", "rsync", "sqlite3"))), "flock, rsync and sqlite3")
    league = serve(cabo)
    link = link_in(league.submit(CALLER, "--token", league.tokens[0]))
    wait_for(lambda: league.games_of("Ann Alder"))
    subprocess.run(snippet("text", "rsync").replace("class", "club"), shell=True, check=True)
    league.stop()
    restored = Served(cabo, "--workers", 1, folder="backup")
    assert restored.games_of("Ann Alder") and "Ann Alder" in fetch(link)
