"""The page, in Chromium with touch."""

import re

import pytest
from playwright.sync_api import expect

from cabo import Record, Rules
from harness import KITCHEN_TABLE, moves_in, wait_for, write
from net.phone.handset import Handset, button, card

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=f()>"


def test_a_full_table_with_a_long_row_fits_and_text_stays_text(chromium, hosting):
    phone = Handset(chromium(), hosting.link(), HOSTILE, locale="fr", reduced_motion="reduce")
    page = phone.page
    fetched = page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)")
    assert 20_000 < sum(fetched) < 150_000
    for _ in range(5):
        hosting.do("add-bot", "easy")
    expect(page.locator("#seats li:not(.free) b")).to_have_count(6)
    expect(page.locator("#lobby")).to_contain_text("HTTP")
    phone.fits()
    hosting.do("start")
    phone.look()
    expect(page).to_have_title(re.compile("^▶"))
    for _ in range(2):
        phone.tap(button("draw"), card(1), card(2), card(3))
        expect(page.locator(".picked")).to_have_count(3)
        phone.tap(button("confirm"), button("right"), button("right"))
    expect(page.locator(".own .card")).to_have_count(8)
    assert page.evaluate("document.getAnimations().length") == 0
    phone.fits()
    for sheet in ("rules", "scores", "menu", "chat"):
        page.keyboard.press("Escape")
        page.tap(f"#open-{sheet}")
        phone.fits()
    page.fill("#chat-text", HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("#chat li")).to_have_text([HOSTILE * 2])
    assert not page.locator("img").count() and not phone.errors


def test_a_double_tap_a_second_tab_and_a_keyboard_each_make_one_move(chromium, hosting):
    phone = Handset(chromium(), hosting.link(), "Ana")
    hosting.do("add-bot", "easy")
    hosting.do("start")
    phone.look()
    first = phone.page
    phone.open()
    phone.page.locator(button("draw")).dblclick()
    for page in (first, phone.page):
        expect(page.locator(button("discard"))).to_be_visible()
        expect(page.locator(".picked")).to_have_count(0)
        expect(page.locator("#prompt")).to_contain_text("You drew")
    phone.page.close()
    first.locator(button("discard")).press("Enter")
    expect(first.locator(button("draw"))).to_be_visible()
    first.locator(button("cabo")).press("Enter")
    first.get_by_role("button", name="No", exact=True).press("Enter")
    first.locator(button("draw")).press("Enter")
    expect(first.locator("#prompt")).to_contain_text("You drew")
    own = [move for seat, move in hosting.host.table.play.record.rounds[0].moves if seat == 0]
    assert own == ["look 0 1", "draw", "discard", "draw"] and not phone.errors


def test_two_phones_a_terminal_and_a_bot_outlast_a_dropped_link_and_a_killed_host(lan, chromium):
    write("short.toml", "score_limit = 20\nreset_to = 5")
    table = ("--headless", "--record", "game.json", "--pace", 0, "--grace", 600)
    flags = ("--web", "--open", "--seats", 4, "--bot", KITCHEN_TABLE, "--rules", "short.toml")
    host = lan.start("host", "host", *table, *flags)
    link = host.said("Phones:")
    assert link.startswith("http://192.0.2.1:7520/")
    browser = chromium(lan.on("ana"))
    ana, cam = (Handset(browser, link, name) for name in ("Ana", "Cam"))
    terminal = lan.start("bao", "join", "192.0.2.1", "--name", "Bao")
    terminal.type("1 2\ndraw\ndiscard\n" * 300)

    def play_until(condition):
        wait_for(lambda: condition() or ana.play_on() or cam.play_on(), 150)

    def drawer():
        return next(
            (each for each in (ana, cam) if each.page.locator(button("discard")).count()), None
        )

    play_until(drawer)
    phone = drawer()
    hand = phone.page.locator(".hand .card").get_attribute("aria-label")
    assert re.fullmatch(r"In hand: \d+", hand)
    before = moves_in("game.json")

    def has_its_card():
        expect(phone.page.locator("#lost")).to_be_hidden()
        expect(phone.page.locator(button("discard"))).to_be_visible()
        expect(phone.page.locator(".hand .card")).to_have_attribute("aria-label", hand)

    phone.page.reload()
    has_its_card()
    phone.page.close()
    phone.open()
    has_its_card()
    lan.ip("ana", "address del 192.0.2.2/24 dev eth0")
    expect(phone.page.locator("#lost")).to_be_visible()
    lan.ip("ana", "address add 192.0.2.9/24 dev eth0")
    has_its_card()
    host.kill()
    expect(phone.page.locator("#lost")).to_be_visible()
    host = lan.start("host", "host", "--headless", "--resume", "game.json")
    assert host.said("Phones:") == link
    has_its_card()
    assert moves_in("game.json") == before

    play_until(lambda: ana.situation == cam.situation == "over")
    game = Record.read("game.json").replay()
    for each in (ana, cam):
        totals = each.page.locator("#scores tr:last-child td")
        expect(totals).to_have_text([str(total) for total in game.totals])
    assert game.over and "A bot plays" not in host.ends() and not ana.errors + cam.errors
    assert terminal.said(ana.page.inner_text("#scores-title")) == ""


def test_a_hint_marks_cards_and_a_phone_goes_back_to_the_lobby_for_the_next_game(chromium, hosting):
    hosting.do("change-rules", Rules(max_rounds=1))
    phone = Handset(chromium(), hosting.link(), "Ana")
    hosting.do("add-bot", "hard")
    hosting.do("start")
    phone.look()
    phone.tap("#hint")
    expect(phone.page.locator("#guide")).to_contain_text(re.compile("Next best|About as good"))
    assert phone.page.locator("#saying > div").evaluate("e => e.scrollHeight <= e.clientHeight")
    late = Handset(phone.context.browser, hosting.link(), "Bao", way_in="#watch")
    phone.tap(button("draw"), "#hint")
    expect(phone.page.locator(".hinted").first).to_be_visible()
    wait_for(lambda: phone.play_on() or phone.situation == "over")
    expect(phone.page.locator("#scores-tally")).to_contain_text("of 1")
    phone.tap("#scores-sheet .close", button("lobby"))
    expect(phone.page.locator("#tally")).to_contain_text("Ana")
    phone.fits()
    late.tap("#scores-sheet .close", button("lobby"), "#sit")
    expect(phone.page.locator("#seats")).to_contain_text("Bao")
    hosting.do("start")
    for each in (phone, late):
        expect(each.page.locator("#prompt")).to_contain_text("Pick two")
        assert not each.errors


def test_a_watcher_takes_a_freed_seat_and_six_rows_fit_on_a_phones_side(chromium, hosting):
    gone = Handset(chromium(), hosting.link(), "Ana")
    for _ in range(5):
        hosting.do("add-bot", "medium")
    hosting.do("start")
    expect(gone.page.locator("#prompt")).to_contain_text("Pick two")
    gone.page.close()
    hosting.do("pause")
    phone = Handset(gone.context.browser, hosting.link(), "Bao", way_in="#watch")
    seat = wait_for(
        lambda: [s for s in hosting.host.table.attendance.infos if s.presence == "dropped"]
    )[0]
    hosting.do("free-seat", seat.key.hex())
    phone.tap(button("sit"))
    expect(phone.page.locator(".own .player b")).to_have_text("Bao (you)")
    hosting.do("carry-on")
    phone.page.set_viewport_size({"width": 640, "height": 360})
    assert phone.page.locator(".others").evaluate("e => e.scrollHeight <= e.clientHeight")
    wait_for(lambda: phone.situation == "round-over" or phone.play_on())
    assert phone.page.locator(".others").evaluate("e => e.scrollHeight <= e.clientHeight")
