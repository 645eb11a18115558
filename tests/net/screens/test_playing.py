"""Whole games, by keys and by mouse."""

import asyncio
from contextlib import closing
from pathlib import Path

import pytest

from cabo import Record, Rules
from cabo.rules import load_rules
from cabo_bots.builtin import built_in
from cabo_bots.entry import find_bot
from cabo_bots.sandbox.limits import Limits
from cabo_net import home
from cabo_net.client.guest import Guest
from cabo_net.host import opening
from cabo_net.lan import discovery
from cabo_net.menus.home import menu
from cabo_net.menus.seating import join_table
from cabo_net.messages import Chat
from cabo_net.saves import save
from cabo_net.saves.history import past_games
from cabo_net.saves.setup import Setup
from cabo_net.viewer import lesson
from cabo_net.viewer.guest import GuestViewer
from cabo_net.viewer.host import HostViewer
from cabo_net.viewer.preferences import Preferences
from cabo_net.words.rules import differences
from net.past import won_against
from net.screens.driver import Puppet, driving

SHORT = Rules(score_limit=20, reset_to=10)
by_keys_and_by_mouse = pytest.mark.parametrize("mouse", [False, True], ids=["keys", "mouse"])


def local_game(people, bots):
    seats = opening.seats_for(people, list(map(find_bot, bots)), Limits())
    setup = Setup(rules=SHORT, deck_key=b"1")
    return HostViewer(opening.local_table(setup, seats, Path("game.json")))


async def play_on(driver, made):
    player = built_in("hard", 0)
    while view := await driver.next_decision():
        made.append((view.seat, player.act(view)))
        await driver.make(made[-1][1])


def recorded(*seats):
    rounds = Record.read("game.json").rounds
    return [move for played in rounds for move in played.moves if move[0] in seats]


@by_keys_and_by_mouse
@pytest.mark.slow
async def test_a_whole_game_and_a_rematch(mouse):
    async with driving(local_game(["Ana"], ["easy", "medium"]), mouse) as driver:
        await play_on(driver, made := [])
        game = Record.read("game.json").replay()
        assert game.over and made == recorded(0)
        assert "win" in driver.text and all(str(total) in driver.text for total in game.totals)
        await driver.choose("rematch")
        await driver.sees("Pick two of your cards")
        assert Record.read("game-1.json").replay().totals == game.totals


@by_keys_and_by_mouse
@pytest.mark.slow
async def test_every_kind_of_move(mouse):
    puppet = Puppet((1, 2, 3, 3, 4, 4, 4, 4, 6, 7, 5, 9, 5, 11, 5, 0, 5, 13, 13))
    mine = ["look 3 1", "draw", "peek 2", "draw", "spy 1 3", "draw", "swap 0 1 2", "draw"]
    mine += [
        "replace 3 2",
        "draw",
        "replace 0 1 2",
        "left",
        "right",
        "take 4",
        "draw",
        "discard",
        "cabo",
    ]
    async with driving(puppet.viewer, mouse) as driver:
        for move in mine:
            await driver.next_decision()
            await driver.make(move)
            await driver.until(lambda move=move: puppet.game.history()[1][0][1][-1:] == [(0, move)])
            while puppet.game.to_move == 1 and puppet.game.round == 1:
                puppet.play(puppet.game.view(1).options[0])
        await driver.sees("Ana called with")


async def test_shortcuts_escape_and_questions():
    puppet = Puppet((1, 2, 3, 3, 4, 4, 4, 4, 6))
    puppet.play("look 0 1", "look 0 1")
    async with driving(puppet.viewer) as driver:
        await driver.next_decision()
        for keys, words in (("c", "Call Cabo?"), ("q", "Leave the table?"), ("?", "Kamikaze")):
            await driver.press(keys)
            await driver.sees(words)
            await driver.press("enter")
        await driver.press("t", "1", "escape", "escape")
        await driver.sees("Your turn.")
        assert puppet.step == 2
        await driver.press("-", "t", "3", "4", "e")
        assert puppet.game.view(0).rows[0] == (1, 2, 6)
        assert Preferences.load().pace == 0.4


async def test_the_lesson_leads_to_a_game_that_can_be_left_and_taken_up_again():
    async with driving(menu) as driver:
        await driver.choose("learn")
        await driver.until(lambda: driver.table)
        for phrase, move, _ in lesson.steps():
            words = str(phrase)
            await driver.next_decision()
            assert words[:40] in " ".join(driver.text.split())
            await driver.make(move)
        await driver.next_decision()
        await driver.choose("play")
        await driver.make("look 0 1")
        before = await driver.next_decision()
        await driver.press("q")
        await driver.choose("yes")
        await driver.choose("resume")
        await driver.until(lambda: driver.table)
        assert await driver.next_decision() == before and save.latest("local")


async def test_two_people_share_a_keyboard():
    async with driving(local_game(["Ana", "Ana"], [])) as driver:
        made = []
        for _ in range(2):
            await driver.choose("ready")
            await driver.make("look 0 1")
            await driver.sees("Only you see")
            made.append((driver.table.playback.moment.view.seat, "look 0 1"))
            await driver.press("enter")
        while True:
            await play_on(driver, made)
            if "ready" not in driver.app.screen.choices:
                break
            assert "Pass the keyboard to Ana" in driver.text and "░" not in driver.text
            await driver.choose("ready")
        assert made == recorded(0, 1) and "Ana 2" in driver.text


async def test_a_host_fills_its_lobby_and_chat_stays_text():
    setup = Setup(seats=opening.seats_for(["Ana"], [], Limits()))
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0))
    async with driving(HostViewer(host)) as driver:
        await driver.sees(host.invitation.code)
        guest = Guest(
            host.invitation.addresses[0], host.invitation.code, "[/]\x1b[2J小明", "person"
        )
        await driver.sees("2. [/]?[2J小明")
        await driver.choose("chat")
        await driver.press(*"[b]hi", "enter")
        await driver.sees("<Ana> [b]hi")
        for answer in ("add-bot", "hard", "remove", setup.seats[1].key.hex(), "assist", "start"):
            await driver.choose(answer)
        await driver.sees("Pick two of your cards")
        assert setup.names == ["Ana", "hard"] and setup.assist
        assert guest.connection.refused.reason == "removed"
        guest.close()


def lan_table(**settings):
    setup = Setup(rules=Rules(max_rounds=1), size=2, starts_when_full=True, pace=0, **settings)
    setup.seats = opening.seats_for(["Hoa"], [], Limits())
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0, "CODE"))
    return HostViewer(host), host.invitation.addresses[0]


async def test_a_guest_is_asked_for_name_and_code_and_takes_over_from_a_host_who_left(monkeypatch):
    hosting, address = lan_table(clock=500)
    monkeypatch.setattr(discovery, "search", lambda _: [])
    async with driving(lambda front: join_table(front, "person"), is_named=False) as driver:
        for question, typed in (("Name", "Bao"), (None, address), ("Code", "x"), ("Wrong", "code")):
            await (driver.sees(question) if question else driver.choose("type"))
            await driver.until(lambda: driver.app.screen.query("Input"))
            await driver.press(*str(typed), "enter")
        await driver.sees("Pick two of your cards")
        await asyncio.to_thread(hosting.close)
        await driver.sees("The host has left")
        await driver.hit("take-over")
        await driver.choose("yes")
        await driver.sees("Address and code")
        heir = driver.app.front.viewer.host
        assert (heir.table.setup.names, heir.table.setup.clock) == (["Hoa", "Bao"], 500)
        await driver.press("escape", "escape")
        await driver.choose("phones")
        await driver.sees("http://127.0.0.1:")
        assert heir.link in driver.text
        old = await asyncio.to_thread(
            Guest, heir.invitation.addresses[0], heir.invitation.code, "Hoa", "person"
        )
        assert old.connection.client.state.seat == 0
        old.close()


async def test_a_resumed_tables_code_is_shown_until_the_guests_are_back():
    hosting, address = lan_table()
    guest = await asyncio.to_thread(Guest, address, "CODE", "Bao", "person")
    await asyncio.to_thread(guest.close)
    await asyncio.to_thread(hosting.close)
    host = opening.saved_table(hosting.host.save, opening.HostChoice(port=0))
    async with driving(viewer := HostViewer(host)) as driver:
        await driver.until(lambda: viewer.latest_state)
        assert "Address and code" in driver.text
        guest = await asyncio.to_thread(
            Guest, host.invitation.addresses[0], "CODE", "Bao", "person"
        )
        await driver.until(lambda: driver.table)
        await driver.sees("Pick two of your cards")
        await asyncio.to_thread(guest.close)


async def test_a_watcher_takes_a_seat_in_the_lobby_and_reads_all_the_rules():
    setup = Setup(rules=load_rules("first-edition"), seats=opening.seats_for(["Hoa"], [], Limits()))
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0, "CODE"))
    with closing(HostViewer(host)):
        async with driving(
            GuestViewer(host.invitation.addresses[0], "CODE", "Bao", "watcher")
        ) as driver:
            await driver.choose("sit")
            await driver.sees("2. Bao (you)")
            assert str(differences(setup.rules)) in " ".join(driver.text.split())
            assert "Spectators" not in driver.text and "Join the table" not in driver.text


@pytest.mark.slow
async def test_a_guest_notices_a_rematch_from_the_coach_and_a_closed_table_from_the_result():
    hosting, address = lan_table()
    hosting._channels[0].give_up()
    async with driving(GuestViewer(address, "CODE", "Bao", "person")) as driver:
        await play_on(driver, [])
        await driver.choose("review")
        await driver.sees("Replay")
        hosting.do("start")
        await driver.sees("Pick two of your cards")
        await play_on(driver, [])
        await asyncio.to_thread(hosting.close)
        await driver.sees("The host has closed the table")
        assert "next game" not in driver.text


@pytest.mark.slow
async def test_an_evening_with_a_late_friend_a_leaver_and_unread_chat():
    setup = Setup(rules=SHORT, pace=0, seats=opening.seats_for(["Ana"], [], Limits()))
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0, "CODE"))

    def guest(name):
        return asyncio.to_thread(Guest, host.invitation.addresses[0], "CODE", name, "person")

    async with driving(HostViewer(host)) as driver:
        bao = await guest("Bao")
        await driver.sees("2. Bao")
        await driver.choose("start")
        await driver.next_decision()
        bao.connection.send(Chat("back soon"))
        await driver.sees("m Chat (1)")
        assert "<Bao> back soon" in driver.lines[0]
        await driver.press("m")
        await driver.sees("<Bao> back soon")
        await driver.press("escape", "escape")
        for answer in ("stand-in", setup.seats[1].key.hex()):
            await driver.choose(answer)
        await driver.sees("a bot stands in")
        assert "back soon" not in driver.text
        await asyncio.to_thread(bao.close)
        await play_on(driver, [])
        cam = await guest("Cam")
        await driver.choose("lobby")
        await driver.sees("2. Cam")
        assert "Ana (1 of 1)" in driver.text or "Bao (1 of 1)" in driver.text
        for answer in ("clock", "30", "add-bot", "easy", "change-rules", "first-edition", "start"):
            await driver.choose(answer)
        await driver.sees(" s left")
        assert setup.names == ["Ana", "Cam", "easy"] and setup.rules.name == "first-edition"
        await asyncio.to_thread(cam.close)
    [game] = past_games()
    assert game.players == ["Ana", "Bao"] and Record.read(game.file).stand_ins


async def test_the_opponents_are_remembered_and_the_next_level_is_suggested():
    for seed in range(3):
        won_against("easy", seed).write(home.folder("games") / f"{seed}.json")
    async with driving(menu) as driver:
        await driver.choose("play")
        await driver.sees("You have beaten easy 3 times lately. Try medium!")
        await driver.press("enter")
        await driver.choose("2")
        await driver.next_decision()
        assert driver.table.viewer.names == ["Ana", "medium", "medium 2"]
        for _ in range(2):
            await driver.next_decision()
            await driver.press("q")
            await driver.choose("yes")
            await driver.choose("play")
            await driver.sees("▸ medium")
            await driver.press("enter")
            await driver.sees("▸ 2 × medium")
            await driver.press("enter")
            await driver.until(lambda: driver.table)
        await driver.next_decision()
        await driver.press("q")
        await driver.choose("yes")
        await driver.choose("resume")
        await driver.until(lambda: driver.text.count("Ana, medium, medium 2 · Round 1") == 3)
