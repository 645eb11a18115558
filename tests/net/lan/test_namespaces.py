"""Real processes on machines of their own: network namespaces joined by a bridge."""

import re
from pathlib import Path

import pytest

from cabo import Record
from harness import KITCHEN_TABLE, moves_in, wait_for
from net.namespaces import MACHINES

pytestmark = pytest.mark.slow


def result(command):
    return re.search(r"\w+ \d+, \w+ \d+\n.*win", command.ends())[0]


def test_a_table_is_found_and_its_game_outlasts_a_partition(lan):
    host = lan.start("host", "host", "--headless", "--record", "game.json", "--pace", 0.01)
    assert host.said("Address:") == "192.0.2.1:7420  [2001:db8::1]:7420"
    ana = lan.start("ana", "join", "--bot", KITCHEN_TABLE)
    assert ana.said("standard rules") == "· free seats: 2 · 192.0.2.1:7420"
    ana.type(host.said("Code:").lower())
    bao = lan.start("bao", "join", "2001:db8::1", "--code", host.said("Code:"), "--bot", "easy")
    wait_for(lambda: len(moves_in("game.json")) > 5)
    lan.ip("switch", "link set bao nomaster")
    host.said("easy has lost the connection")
    bao.said("The host does not answer")
    lan.ip("switch", "link set bao master bridge0")
    results = {result(each) for each in (host, ana, bao)}
    assert len(results) == 1 and "The host is back" in bao.text and "A bot plays" not in host.text


def test_a_player_takes_over_from_a_killed_host(lan):
    host = lan.start(
        "host", "host", "--headless", "--open", "--record", "game.json", "--pace", 0.02
    )
    host.said("Address:")
    players = [
        lan.start(n, "join", "192.0.2.1", "--bot", "easy", "--name", n) for n in MACHINES[1:]
    ]

    def kept(machine):
        return next(Path(machine, "games").glob("*.json"), "none")

    wait_for(lambda: moves_in(kept("ana")))
    for each in (host, *players):
        each.kill()
        each.wait()
    before = Record.read(kept("ana"))
    assert before.rounds == Record.read("game.json").rounds[: len(before.rounds)]
    heir = lan.start("ana", "host", "--take-over", "--headless")
    code = heir.said("Code:")
    players = [
        lan.start(n, "join", "--code", code, "--bot", "easy", "--name", n) for n in MACHINES[1:]
    ]
    assert len({result(each) for each in (heir, *players)}) == 1
    after = max(map(Record.read, Path("bao/games").glob("*.json")), key=lambda r: len(r.rounds))
    assert after.players == before.players and after.replay().over
    assert after.rounds[: len(before.rounds)] == before.rounds and "A bot plays" not in heir.text


def test_entries_are_found_like_a_table(lan):
    assert "cabo submit FILE ADDRESS" in lan.start("ana", "submit", KITCHEN_TABLE).ends(1)
    desk = lan.start("host", "tournament", "serve", "entries")
    assert (
        "Entered" in lan.start("ana", "submit", KITCHEN_TABLE, "--code", desk.said("Code:")).ends()
    )
    assert "No table was found" in lan.start("bao", "join").ends(1)


def test_two_players_who_both_take_over_are_told(lan):
    host = lan.start("host", "host", "--headless", "--open")
    host.said("Address:")
    players = [lan.start(name, "join", "192.0.2.1", "--name", name) for name in MACHINES[1:]]
    for player in players:
        player.said("Pick two")
    for each in (host, *players):
        each.kill()
        each.wait()
    ana, bao = (lan.start(name, "host", "--take-over") for name in MACHINES[1:])
    assert "192.0.2.3:7420" in ana.said("two games") and "192.0.2.2:7420" in bao.said("two games")


def test_a_guest_passes_over_an_address_that_it_has_too_and_one_that_is_dead(lan):
    for machine, dead in (("host", "198.51.100.1"), ("ana", "198.51.100.2")):
        lan.ip(machine, "link add spare up type veth peer name spare2")
        lan.ip(machine, "link set spare2 up")
        for address in ("10.56.0.1/24", f"{dead}/24"):
            lan.ip(machine, f"address add {address} dev spare")
    lan.ip("host", "route add default via 192.0.2.3")
    host = lan.start("host", "host", "--headless", "--open", "--bot", "easy")
    assert host.said("Address:").startswith("192.0.2.1:7420  10.56.0.1:7420")
    assert "· 192.0.2.1:7420" in lan.start("ana", "join", "--bot", "easy").ends()
