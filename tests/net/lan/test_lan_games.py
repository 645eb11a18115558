"""Hosts and clients as real processes, on loopback."""

import json
import signal
import socket
import stat
import sys
from pathlib import Path

import pytest

from cabo import Record
from cabo_net.lan.addresses import parse_address
from cabo_net.lan.ports import open_ports
from harness import (
    AS_CONFINED_AS_MAY_BE,
    CALLER,
    KITCHEN_TABLE,
    LOOPBACK,
    SCRIPTS,
    moves_in,
    posix_only,
    wait_for,
    write,
)


def host(cabo, *words, **options):
    running = cabo.start(
        "host",
        "--headless",
        *LOOPBACK,
        "--code",
        "K7Q-M2X",
        "--record",
        "game.json",
        *words,
        **options,
    )
    return running, running.said("Address:")


def join(cabo, address, *words):
    return cabo.start("join", address, "--code", " k7q m2x", *words)


def result(names):
    totals = Record.read("game.json").replay().totals
    return ", ".join(f"{name} {total}" for name, total in zip(names, totals))


@pytest.mark.slow
def test_a_host_and_two_clients_finish_a_game_that_replays_to_the_same_totals(cabo):
    write("short.toml", "score_limit = 60")
    table, address = host(cabo, "--pace", 0, "--rules", "short.toml")
    watcher = join(cabo, address, "--watch", "--plain")
    watcher.said("Type help")
    clients = [join(cabo, f" {address} ", "--bot", bot) for bot in (KITCHEN_TABLE, "medium")]
    outputs = [each.ends() for each in (table, *clients)]
    record = Record.read("game.json")
    assert all(result(record.players) in output for output in outputs)
    assert cabo.json("replay", "game.json")["over"] and record.rules["score_limit"] == 60
    assert "win" in watcher.ends() and "Only you see" not in watcher.text
    assert sys.platform == "win32" or stat.S_IMODE(Path("game.json").stat().st_mode) == 0o600
    assert sorted(path.name for path in Path().iterdir()) == ["game.json", "short.toml"]


def test_each_client_keeps_the_record(cabo, tmp_path):
    table, address = host(cabo, "--bot", write("caller.py", CALLER))
    cabo("join", address, "--code", "K7QM2X", "--bot", "easy", env={"CABO_HOME": "guest"})
    table.ends()
    (copy,) = Path("guest/games").iterdir()
    assert Record.read(copy) == Record.read("game.json")


@pytest.mark.parametrize("name", ["crashes_later", "forgets_return"])
def test_a_built_in_takes_the_place_of_a_failed_script(cabo, name):
    script = SCRIPTS / "faulty" / f"{name}.py"
    table, address = host(cabo, "--bot", script)
    assert f"{name} r" in join(cabo, address, "--bot", script).ends()
    assert table.ends().count("A built-in bot plays on") == 2


@pytest.mark.slow
def test_a_killed_host_resumes_and_its_clients_come_back_by_themselves(cabo):
    table, address = host(cabo, "--pace", 0.02, "--rules", write("long.toml", "score_limit = 500"))
    clients = [join(cabo, address, "--bot", "random") for _ in range(2)]
    wait_for(lambda: len(moves_in("game.json")) > 6)
    table.kill()
    table.wait()
    before = moves_in("game.json")
    resumed = cabo.start("host", "--resume", "game.json", "--headless", "--pace", 0)
    assert (resumed.said("Address:"), resumed.said("Code:")) == (address, "K7Q-M2X")
    for each in (resumed, *clients):
        assert each.ends() and result(["random", "random 2"]) in each.text
    assert moves_in("game.json")[: len(before)] == before


def test_a_restarted_client_gets_its_seat_and_its_drawn_card_back(cabo):
    _, address = host(cabo, "--bot", "easy", "--pace", 0)
    person = join(cabo, address, "--name", "Bảo")
    person.type("1 2\ndraw")
    drawn = person.said("You drew this card:")
    person.kill()
    person.wait()
    words = ("join", address, "--code", "K7QM2X", "--name", "Bảo")
    assert "already under way" in cabo.refuses(*words, env={"CABO_HOME": "impostor"})
    assert cabo.start("join", address, "--name", "Bảo").said("You drew this card:") == drawn


@posix_only
def test_a_full_disk_gives_a_message_and_leaves_the_last_good_save(cabo):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1200, 1200))

    table, _ = host(cabo, "--bot", "easy", "--bot", "easy", preexec_fn=small_disk)
    assert "cabo host --resume game.json" in table.ends(1)
    assert not cabo.json("replay", "game.json")["over"] and moves_in("game.json")
    cabo("host", "--resume")
    assert cabo.json("replay", "game.json")["over"]


@pytest.mark.slow
def test_each_refusal_has_its_own_message(cabo):
    _, address = host(cabo)
    port = parse_address(address).port
    assert "Wrong code" in cabo.refuses("join", address, "--code", "AAA-AAA")
    assert "needs the code" in cabo.refuses("join", address)
    assert "is in use" in cabo.refuses("host", "--headless", "--bind", "127.0.0.1", "--port", port)
    assert "not a tournament" in cabo.refuses("submit", KITCHEN_TABLE, address)
    assert "is not an address" in cabo.refuses("join", "127.0.0.1:99999")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        nobody = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "No Cabo host answers" in cabo.refuses("join", nobody)
    assert "No Cabo host answers" in cabo.refuses("join", nobody)


@posix_only
def test_ctrl_c_stops_a_host_quietly(cabo):
    table, _ = host(cabo)
    table.send_signal(signal.SIGINT)
    table.ends(130)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 192.0.2.7 ", ("192.0.2.7", 7420)),
        ("laptop.local:9000", ("laptop.local", 9000)),
        ("2001:db8::1", ("2001:db8::1", 7420)),
        ("[fe80::1%eth0]:9000\n", ("fe80::1%eth0", 9000)),
        ("tcp://192.0.2.7 : 9000/", ("192.0.2.7", 9000)),
    ],
)
def test_an_address_may_be_typed_in_any_form(typed, meant):
    assert parse_address(typed) == meant


def test_several_tables_find_their_own_ports():
    ports = [*open_ports("127.0.0.1", None), *open_ports("127.0.0.1", None)]
    numbers = [each.getsockname()[1] for each in ports]
    for each in ports:
        each.close()
    assert len(set(numbers)) == 4 and numbers[0] >= 7420


@pytest.mark.slow
def test_entries_are_collected_checked_and_played(cabo):
    desk = cabo.start("tournament", "serve", "entries", *LOOPBACK, *AS_CONFINED_AS_MAY_BE)
    where = (desk.said("Address:"), "--code", desk.said("Code:"))
    write("team/bot.py", CALLER)
    assert "Entered as team" in cabo("submit", "team", *where).stdout
    cabo("submit", KITCHEN_TABLE, *where)
    cabo("submit", write("v2.py", CALLER), where[0], "--name", "kitchen_table")
    stranger = cabo("submit", "team", *where, env={"CABO_HOME": "stranger"}, status=1)
    assert "belongs to somebody else" in stranger.stdout
    broken = cabo("submit", SCRIPTS / "faulty" / "crashes_later.py", *where, status=1)
    assert "crashes_later.py, line 5" in broken.stdout
    assert 'File "crashes_later.py", line 5' in broken.stdout
    cabo("tournament", "deadline", "entries", "2020-01-01 12:00")
    assert "Entries closed" in cabo("submit", "team", *where, status=1).stdout
    assert "Entered 'team'" in desk.text and "Refused 'crashes_later'" in desk.text
    assert "kitchen_table: version 2" in cabo("tournament", "entries", "entries").stdout
    assert "after the deadline" in cabo.refuses("tournament", "run", "entries", "--out", "none")
    cabo("tournament", "deadline", "entries", "none")
    summary = json.loads(cabo("tournament", "run", "entries", "--deals", 1, "--json").stdout)
    assert {row["bot"] for row in summary["standings"]} == {"team", "kitchen_table"}
