"""The report, in a real browser."""

from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from cabo import Record
from cabo_net.contest.report import short_labels
from harness import CALLER, SCRIPTS, posix_only, write

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)><script>"
NEVER_CALLS = """
def act(view):
    return next(move for move in ("draw", "discard", view.options[0]) if move in view.options)
"""


def report_of(cabo):
    return Path(cabo("tournament", "report", "out").stdout.strip()).absolute().as_uri()


@posix_only  # Windows allows no such file name.
def test_the_report_works_offline_on_a_phone_and_names_stay_text(cabo, chromium):
    bots = ("hard", write(f"{HOSTILE}.py", CALLER), SCRIPTS / "faulty" / "crashes_later.py")
    summary = cabo.json("tournament", "run", *bots, "--out", "out", "--deals", 5, "--seed", 1)
    address, browser = report_of(cabo), chromium()
    page = browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: (errors.append(dialog), dialog.dismiss()))
    page.goto(address)

    expect(page.locator(".who b")).to_have_text([row["bot"] for row in summary["standings"]])
    dots = [dot.bounding_box()["x"] for dot in page.locator(".dot").all()]
    assert dots == sorted(dots, reverse=True) and len(set(dots)) == 3
    expect(page.locator(".heat td.won")).to_have_count(3)
    expect(page.locator("#bots")).to_contain_text("ZeroDivisionError")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    expect(page.locator("#table .row .card")).to_have_count(8)
    page.click("#next")
    expect(page.locator("#says")).to_contain_text("looks at slots 1 and 2")
    expect(page.locator("#table .seen")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#says")).to_contain_text("Round 1 is dealt")
    page.click("article:first-of-type li a")
    page.click("#end")
    expect(page.locator("#says")).to_contain_text("hard wins!")
    expect(page.locator("#table")).to_contain_text(HOSTILE)
    assert (requests, errors) == ([address], [])


def test_a_long_game_is_whole_and_a_rounds_end_is_explained(cabo, chromium):
    write("long.toml", "score_limit = 1000\nreset_to = 500")
    bots = [write(f"{name}.py", NEVER_CALLS) for name in ("slow", "slower")]
    cabo(
        "tournament",
        "run",
        *bots,
        "--out",
        "out",
        "--rules",
        "long.toml",
        "--deals",
        1,
        "--seed",
        1,
    )
    page = chromium().new_page()
    page.goto(report_of(cabo))
    first = Record.from_json(cabo("tournament", "games", "out").stdout.splitlines()[0])
    assert sum(len(each.moves) for each in first.rounds) > 1500
    page.click("#end")
    totals = [f"{total}" for total in first.replay().totals]
    expect(page.locator("#table .total")).to_have_text(totals)
    expect(page.locator("#round option")).to_have_count(len(first.rounds))
    page.select_option("#round", "Round 3")
    expect(page.locator("#says")).to_contain_text("Round 3 is dealt")
    page.click("#back")
    expect(page.locator("#says")).to_contain_text("The round ran out with no call")
    expect(page.locator("#table .deck .card")).to_be_hidden()


def test_each_of_many_bots_has_a_place_a_win_and_a_loss_and_back_returns(cabo, chromium):
    bots = ["easy"] * 12
    write("house.toml", "score_limit = 30")
    cabo(
        "tournament",
        "run",
        *bots,
        "--gauntlet",
        "easy",
        "--deals",
        1,
        "--rules",
        "house.toml",
        "--seed",
        1,
        "--out",
        "out",
    )
    page = chromium().new_page(viewport={"width": 360, "height": 700})
    page.goto(report_of(cabo) + "#bot-easy%207")
    expect(page.locator("article:target")).to_contain_text("easy 7")
    for words in ("on 1 deal,", "A gauntlet: easy", "30"):
        expect(page.locator("header")).to_contain_text(words)
    for row in cabo.json("tournament", "standings", "out")["standings"]:
        place = page.locator(f'[id="bot-{quote(row["bot"])}"]').inner_text()
        assert ("A win: " in place, "A loss: " in place) == (
            row["wins"] > 0,
            row["wins"] < row["games"],
        )
    first, second = page.locator("#bots li a").first, page.locator("#bots li a").last
    first.click()
    page.focus("#game")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#says")).to_contain_text("1. ")
    assert page.input_value("#game") == first.inner_text()
    second.click()
    expect(page.locator("#game")).to_have_value(second.inner_text())
    page.go_back()
    expect(page.locator("#game")).to_have_value(first.inner_text())
    expect(page.locator("#says")).to_contain_text("1. ")


def test_long_names_that_begin_alike_are_told_apart():
    names = [f"Introduction to AI, group {group}" for group in ("1", "12", "2 (late)")]
    labels = short_labels([*names, "easy"])
    assert len(set(labels.values())) == 4 and max(map(len, labels.values())) <= 16


def test_a_link_to_a_replay_works_again_and_a_forfeit_is_explained(cabo, chromium):
    bots = ("easy", "hard", SCRIPTS / "faulty" / "crashes_later.py")
    cabo("tournament", "run", *bots, "--seats", 3, "--out", "out", "--deals", 2, "--seed", 1)
    page = chromium().new_page(viewport={"width": 360, "height": 700})
    page.goto(report_of(cabo))
    expect(page.locator(".who", has_text="crashes_later")).to_contain_text("forfeit")
    for _ in range(2):
        page.locator("li", has_text="A forfeit").get_by_role("link").click()
        expect(page.locator("#next")).to_be_focused()
        expect(page.locator("#next")).to_be_in_viewport()
        expect(page.locator("#step")).to_have_value("0")
        expect(page.locator("#forfeits")).to_contain_text("ZeroDivisionError")
        page.click("#end")
