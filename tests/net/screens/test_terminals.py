"""The table on real terminals, with the keyboards that players have."""

import os

import pytest

from cabo_net.screens.keys import KeyDecoder
from cabo_net.viewer.preferences import Preferences
from harness import let_pass, moves_in, wait_for, write
from net.screens.driver import Puppet, driving


def test_a_vietnamese_input_method_corrects_a_letter(terminal):
    menu = terminal()
    menu.sees("Settings")
    menu.type(b"\x1b[A" * 2, b"\r")
    menu.sees("Bell")
    menu.type(b"\r")
    let_pass(1)
    menu.type(b"T", b"h", b"a", "\x7fả".encode(), b"o\r")
    assert wait_for(lambda: Preferences.load().is_named and Preferences.load().name) == "Thảo"


@pytest.mark.parametrize(
    "odd", [b"\xe9", b"\x1b[MC\x85*", b"\xff\xfe\x80", b"\x1b[M"], ids=range(4)
)
def test_bytes_that_are_not_utf_8_do_not_end_the_game(terminal, odd):
    table = terminal("play", "--record", "game.json")
    table.sees("Pick two")
    table.type(odd)
    let_pass(0.5)
    table.type(b"12")
    wait_for(lambda: table.read() is None or [0, "look 0 1"] in moves_in("game.json"))


@pytest.mark.parametrize(
    ("writes", "text"),
    [
        ([b"caf\xc3", b"\xa9"], "café"),
        ([b"caf\xe9", b"", b"e"], "cafe"),
        ([b"\x1b[M \x85*\x1b[M#\x85*"], "\x1b[<0;101;10M\x1b[<0;101;10m"),
        ([b"a\x1b[M ", b"\xc3\xa9b"], "a\x1b[<0;163;137Mb"),
        ([b"\x1b[MC\0*x"], "x"),
    ],
    ids=range(5),
)
def test_what_a_terminal_sends_is_read(writes, text):
    decoder = KeyDecoder("utf-8")
    assert "".join(map(decoder.decode, writes)) == text


def test_a_terminal_is_read_in_its_own_encoding():
    assert KeyDecoder("latin-1").decode(b"\xe9t\xe9\r") == "été\r"


@pytest.mark.parametrize("flags", [[], ["--plain"]], ids=["screen", "plain"])
def test_a_game_whose_terminal_is_gone_is_saved_and_ends(terminal, cabo, flags):
    table = terminal("play", "--name", "Ana", *flags)
    table.sees("Pick two")
    os.close(table.keyboard)
    table.process.wait(30)
    assert "Pick two" in cabo("play", "--resume").stdout


@pytest.mark.parametrize(
    "broken",
    ["screens.keys:KeyDecoder.decode", "host.table:Table.tick", "screens.layout:_row_looks"],
)
def test_a_crash_never_exits_with_0(terminal, broken):
    module, _, name = broken.partition(":")
    site = write(
        "site/sitecustomize.py", f"import cabo_net.{module} as m\nm.{name} = lambda *_: 1 / 0"
    )
    table = terminal("play", env={"PYTHONPATH": str(site.parent)})
    assert table.status() == 1 and "ZeroDivisionError" in table.read()


@pytest.mark.parametrize(
    ("language", "key", "calls"),
    [
        ("en", "Y", True),
        ("en", "N", False),
        ("fr", "o", True),
        ("fr", "O", True),
        ("fr", "y", True),
        ("vi", "k", False),
    ],
)
async def test_yes_and_no_go_by_their_letter_in_any_case(language, key, calls):
    puppet = Puppet((1, 2, 3, 3, 4, 4, 4, 4, 6))
    puppet.play("look 0 1", "look 0 1")
    async with driving(puppet.viewer, language=language) as driver:
        await driver.next_decision()
        await driver.press("C")
        await driver.until(lambda: not driver.table)
        await driver.press(key)
        await driver.until(lambda: driver.table)
        assert (puppet.game.view(0).caller == 0) == calls
