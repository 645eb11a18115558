"""The page, in Chromium with touch."""

import re

import pytest
from playwright.sync_api import expect

from cabo import Record, Rules
from harness import KITCHEN_TABLE, LOOPBACK, moves_in, wait_for, write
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
    for length in (6, 8):
        phone.tap(button("draw"), card(1), card(2), card(3))
        expect(page.locator(".picked")).to_have_count(3)
        phone.tap(button("confirm"), button("right"), button("right"))
        expect(page.locator(".own .card")).to_have_count(length)
        phone.fits()
    assert page.evaluate("document.getAnimations().length") == 0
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
        totals = each.page.locator("#scores strong")
        expect(totals).to_have_text([str(total) for total in sorted(game.totals)])
    assert game.over and "A bot plays" not in host.ends() and not ana.errors + cam.errors
    titles = [each.page.inner_text("#scores-title") for each in (ana, cam)]
    assert terminal.said(next(title for title in titles if "You" not in title)) == ""


def test_a_hint_marks_cards_and_a_phone_goes_back_to_the_lobby_for_the_next_game(chromium, hosting):
    hosting.do("change-rules", Rules(max_rounds=1))
    phone = Handset(chromium(), hosting.link(), "Ana")
    hosting.do("add-bot", "hard")
    hosting.do("start")
    phone.look()
    phone.tap("#hint")
    expect(phone.page.locator("#guide")).to_contain_text(re.compile("Next best|About as good"))
    expect(phone.page.locator("#bubble")).to_be_in_viewport(ratio=1)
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
    expect(phone.page.locator("#prompt")).to_contain_text("Pick two")
    phone.fits()
    wait_for(lambda: phone.situation == "round-over" or phone.play_on())
    phone.fits()


def test_a_newcomer_takes_the_lesson_in_the_lobby_and_the_game_ends_it(chromium, hosting):
    phone = Handset(chromium(), hosting.link(), "Ana", way_in="#join .learn")
    page = phone.page
    theirs = ".others .card:enabled"
    turns = [
        [card(1), card(2), button("go-on")],
        [button("draw"), card(1), button("confirm")],
        [button("draw"), button("peek"), card(3), button("go-on")],
        [button("draw"), button("spy"), theirs, button("go-on")],
        [button("draw"), button("swap"), card(4), theirs],
        [button("take"), card(2), card(3), button("confirm")],
        [button("cabo")],
    ]
    expect(page.locator("#prompt")).to_contain_text("Welcome")
    phone.tap(*(selector for turn in turns for selector in turn))
    expect(page.locator("#ask-cost")).to_contain_text("penalty of 10")
    phone.tap("#ask-yes")
    expect(page.locator("#news")).to_contain_text("You called with 6")
    assert not hosting.host.table.setup.seats
    phone.tap(button("go-on"), "#join-form .main", "#lobby .learn")
    expect(page.locator("#prompt")).to_contain_text("Welcome")
    hosting.do("add-bot", "easy")
    hosting.do("start")
    expect(page.locator("#prompt")).to_contain_text("Pick two")
    assert not phone.errors


def test_the_review_outlasts_a_table_that_has_closed(cabo, chromium):
    rules = write("one.toml", "max_rounds = 1")
    flags = ("--web-port", 0, "--bot", "hard", "--pace", 0, "--rules", rules)
    host = cabo.start("host", "--headless", *LOOPBACK, *flags)
    phone = Handset(chromium(), host.said("Phones:"), "Ana")
    phone.look()
    phone.tap(button("draw"), card(1), card(2), card(3), card(4), button("confirm"))
    phone.tap(button("right"), button("right"))
    wait_for(lambda: phone.situation == "over" or phone.play_on())
    host.ends()
    expect(phone.page.locator("#scores li").first).to_have_class("winner")
    phone.tap("#onward [data-action=review]")
    expect(phone.page.locator("#prompt")).to_contain_text("Better:")
    phone.page.go_back()
    expect(phone.page.locator("#prompt")).to_contain_text("win")
    assert not phone.errors


def test_a_second_scan_gets_the_seat_back_and_in_a_game_needs_approval(chromium, hosting):
    browser, table = chromium(), hosting.host.table

    def scan_again(last):
        last.context.close()
        wait_for(lambda: table.attendance.infos[0].presence == "dropped")
        phone = Handset(browser, hosting.link(), "ánn ")
        expect(phone.page.locator("#ask-title")).to_have_text("Are you Ann?")
        phone.tap("#ask-yes")
        return phone

    second = scan_again(Handset(browser, hosting.link(), "Ann"))
    expect(second.page.locator("#seats li:not(.free)")).to_have_text(["Annyou"])
    hosting.do("add-bot", "easy")
    hosting.do("start")
    second.look()
    third = scan_again(second)
    expect(third.page.locator("#notice")).to_contain_text("let you back in")
    assert not third.page.locator("#table .card").count()
    hosting.do("let-back", table.setup.seats[0].key.hex())
    expect(third.page.locator(".own .player b")).to_have_text("Ann (you)")
    assert table.setup.names == ["Ann", "easy"] and not third.errors


def test_leaving_lasts_and_watching_takes_no_seat(chromium, hosting):
    phone = Handset(chromium(), hosting.link(), "Ana")
    page, attendance = phone.page, hosting.host.table.attendance
    hosting.do("add-bot", "easy")
    hosting.do("start")
    phone.look()
    phone.tap("#open-menu", "#leave", "#ask-yes")
    expect(page.locator("#name")).to_be_visible()
    page.reload()
    phone.tap("#watch")
    expect(page.locator(".others .seat")).to_have_count(2)
    assert attendance.infos[0].presence == "left"
    phone.tap("#open-menu", "#leave", "#ask-yes")
    page.fill("#name", "  ")
    phone.tap("#join-form .main")
    expect(page.locator("#notice")).to_contain_text("Type your name")
    page.fill("#name", "Ana")
    phone.tap("#join-form .main")
    expect(page.locator(".own .player b")).to_have_text("Ana (you)")


def test_back_closes_a_sheet_chat_waits_for_the_network_and_mute_is_kept(chromium, hosting):
    phone = Handset(chromium(), hosting.link(), "Ana")
    page, is_cut = phone.page, []

    def relay(line):
        host = line.connect_to_server()
        line.on_message(lambda message: is_cut or host.send(message))

    page.route_web_socket("**/socket", relay)
    phone.tap("#open-menu", "#sound")
    page.go_back()
    expect(page.locator("#menu-sheet")).to_be_hidden()
    page.reload()
    expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")
    hosting.do("change-rules", Rules(call_penalty=5, max_rounds=3))
    expect(page.locator("#change")).to_contain_text(re.compile("rules have changed.*5"))
    expect(page.locator("#change")).to_contain_text("ends by round 3")
    phone.tap("#open-chat")
    is_cut.append(True)
    for line in ("one", "two"):
        page.fill("#chat-text", line)
        page.keyboard.press("Enter")
    expect(page.locator("#chat .unsent")).to_have_count(2)
    is_cut.clear()
    expect(page.locator("#chat li")).to_have_text(["Anaone", "Anatwo"])


def test_a_browser_that_is_too_old_is_told_so_in_its_language(chromium, hosting):
    page = chromium().new_page(locale="fr-CH")
    page.add_init_script("delete Element.prototype.replaceChildren")
    page.goto(hosting.link())
    expect(page.locator("#too-old")).to_be_visible()
    expect(page.locator("#too-old")).to_contain_text("trop ancien")


def test_a_leader_approves_a_claim_with_two_taps_and_a_removed_player_is_told(cabo, chromium):
    flags = ("--web-port", 0, "--stay", "--pace", 0)
    link = cabo.start("host", "--headless", *LOOPBACK, *flags).said("Phones:")
    browser = chromium()
    ann, bob, cy = (Handset(browser, link, name) for name in ("Ann", "Bob", "Cy"))
    with cy.page.expect_websocket() as reconnected:
        ann.tap("#actions >> text=Remove", "#answers >> text=Cy")
    reconnected.value.wait_for_event("framereceived")
    expect(cy.page.locator("#notice")).to_contain_text("given up your seat")
    ann.tap("#actions .main")
    expect(bob.page.locator("#prompt")).to_be_focused()
    bob.context.close()
    expect(ann.page.locator(".others")).to_contain_text("connection lost")
    again = Handset(browser, link, "Bob")
    again.tap("#ask-yes")
    expect(ann.page.locator("#claim")).to_have_text("Let Bob back in?")
    expect(ann.page.locator("#ask-yes")).to_be_hidden()
    ann.fits()
    ann.tap("#claim", "#ask-yes")
    expect(again.page.locator(".own .player b")).to_have_text("Bob (you)")
    expect(ann.page.locator("#claim")).to_be_hidden()
