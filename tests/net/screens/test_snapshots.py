"""Each screen at 80x24 in each language. After a change: pytest --update-snapshots, and look."""

import ast
import re
from pathlib import Path
from string import Formatter

import polib
import pytest

import cabo_net
from cabo import Record, Rules
from cabo_bots.sandbox.limits import Limits
from cabo_net.host import opening
from cabo_net.lan import discovery
from cabo_net.lan.addresses import Address
from cabo_net.menus.home import menu
from cabo_net.saves.setup import Setup
from cabo_net.viewer.host import HostViewer
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.words.catalogues import CODES, FOLDER, system_language
from harness import SAMPLES
from net.screens.driver import Puppet, driving


async def at_the_table(snap, language):
    top = (9, 9, 2, 12, 4, 4, 5, 1, 6, 11, 3, 10)
    puppet = Puppet(top, rules=Rules(score_limit=25, reset_to=10))
    async with driving(puppet.viewer, language=language) as driver:
        await driver.make("look 0 1")
        await driver.settles(puppet)
        await snap("a secret", driver)
        puppet.play("look 2 3")
        await driver.next_decision()
        await driver.press("d")
        await driver.settles(puppet)
        await snap("a drawn card", driver)
        for name, key in (("rules", "?"), ("table menu", "escape"), ("leaving", "q")):
            await driver.press(key)
            await snap(name, driver)
            await driver.press("escape")
        await driver.make("swap 3 1 3")
        puppet.play("take 0 3", "left")
        await driver.next_decision()
        await driver.press("d")
        await driver.settles(puppet)
        await driver.press("e", "1", "2")
        await snap("picking a pair", driver)
        await driver.press("e")
        await driver.settles(puppet)
        await snap("a row that closed up", driver)
        puppet.play("cabo", "draw", "discard")
        await driver.settles(puppet)
        await snap("the end of a round", driver)
        await driver.press("enter")
        await snap("the winner", driver)
        assert puppet.game.winners == [0]


async def at_a_full_table(snap, language):
    puppet = Puppet(
        (0, 1, 2, 3), names=("Ana", "Bảo Ngọc", "小明", "[/]", "A very long name indeed")
    )
    puppet.play(*["look 0 1"] * 5, *["draw", "replace 0 1 2", "right", "right"] * 15)
    async with driving(puppet.viewer, language=language) as driver:
        await driver.next_decision()
        await snap("five rows of ten", driver)
        assert {len(row) for row in puppet.game.view(0).rows} == {10}
    puppet = Puppet((0, 1, 2, 3), names=("Ana", "Bảo", "Cam"), assist=True)
    puppet.play(*["look 0 1"] * 3, "take 1 2")
    async with driving(puppet.viewer, language=language) as driver:
        await driver.next_decision()
        await snap("a failed take and an empty pile, with assist", driver)


async def in_the_menu(snap, language):
    async with driving(menu, language=language) as driver:
        await driver.until(lambda: "C A B O" in driver.text)
        await snap("menu", driver)
        for answer in ("settings", "play", "custom", "history", "join", "learn"):
            await driver.choose(answer)
            await driver.until(lambda a=answer: a != "join" or "7420" in driver.text)
            await driver.until(
                lambda a=answer: a != "learn" or (driver.table and driver.table.choice)
            )
            await driver.until(lambda: "C A B O" not in driver.text and driver.text.strip())
            await snap(answer, driver)
            await driver.press("escape")


async def with_others(snap, language):
    people = opening.seats_for(["Ana", "Bảo"], [], Limits())
    async with driving(
        HostViewer(opening.local_table(Setup(), people)), language=language
    ) as driver:
        await driver.next_decision()
        await snap("hand-over", driver)
    setup = Setup(seats=opening.seats_for(["Ana"], [], Limits()))
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0, "K7Q-M2X"))
    async with driving(HostViewer(host), language=language) as driver:
        await driver.sees("1. Ana")
        await snap("lobby", driver)
    record = Record.read(SAMPLES / "record-1.json")
    async with driving(
        lambda front: front.replay(ReplayOptions(record)), language=language
    ) as driver:
        await driver.press(*["right"] * 4)
        await snap("replay with all cards open", driver)
        await driver.press("v")
        await driver.choose("1")
        await snap("replay as one seat", driver)


@pytest.mark.parametrize("language", ["en", "fr", "vi"])
@pytest.mark.parametrize("tour", [at_the_table, at_a_full_table, in_the_menu, with_others])
async def test_screens(tour, language, request, monkeypatch):
    found = discovery.Found(Address("192.0.2.7"), discovery.Notice("table", "Bảo", "standard", 3))
    monkeypatch.setattr(discovery, "search", lambda _: [found])
    screens = []

    async def snap(name, driver):
        await driver.pilot.pause()
        text = re.sub(r"127\.0\.0\.1:\d{5}", "127.0.0.1:#####", driver.text)
        screens.append(f"=== {name}\n{text}")

    await tour(snap, language)
    path = Path(__file__).parent / "snapshots" / f"{tour.__name__}-{language}.txt"
    if request.config.getoption("--update-snapshots"):
        path.write_text("".join(screens), encoding="utf-8")
    assert "".join(screens) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("language", CODES[1:])
def test_every_message_is_translated_with_its_fields(language):
    used = {
        node.args[0].value
        for path in Path(cabo_net.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "_"
    }
    catalogue = polib.pofile(str(FOLDER / f"{language}.po"))
    assert {entry.msgid for entry in catalogue.translated_entries()} == used
    for entry in catalogue:
        fields = [
            {part[1] for part in Formatter().parse(t)} - {None} for t in (entry.msgid, entry.msgstr)
        ]
        assert fields[0] == fields[1], entry.msgid


@pytest.mark.parametrize(
    ("locale", "language"), [("fr_CA.UTF-8", "fr"), ("de:vi", "vi"), ("C", "en")]
)
def test_the_language_follows_the_locale(locale, language, monkeypatch):
    monkeypatch.setenv("LANGUAGE", locale)
    assert system_language() == language
