"""No save, seat or game is lost without a word."""

import json
import os
import signal
from pathlib import Path

import pytest
import zmq
from msgspec import msgpack

from cabo import Rules
from cabo_net.client.client import PATIENCE_AFTER_SLEEP, PATIENCE_SECONDS, Client
from cabo_net.client.guest import RemoteLink
from cabo_net.lan.addresses import Address
from cabo_net.lan.client_socket import ClientSocket
from cabo_net.lan.refusals import refusal
from cabo_net.messages import Alive, Refused, State, encode
from harness import LOOPBACK, SCRIPTS, SmallDisk, posix_only, wait_for, with_constant, write

OPEN = ("host", "--headless", *LOOPBACK, "--open")


def saves():
    return sorted(Path(os.environ["CABO_HOME"], "games").glob("*.json"), key=os.path.getmtime)


def test_without_a_home_folder_a_game_is_kept_elsewhere_and_the_player_is_told(cabo, tmp_path):
    nowhere = {"CABO_HOME": str(write("file", "") / "home"), "TMPDIR": str(tmp_path)}
    left = cabo("play", "--name", "Bảo", typed="1 2\ndraw\n", env=nowhere)
    assert left.stderr.count("Cannot write to") == 1 and "CABO_HOME" in left.stderr
    assert "You drew this card" in cabo("play", "--resume", env=nowhere).stdout


@pytest.mark.parametrize("part", ["", ".private"])
def test_an_older_game_is_never_opened_in_place_of_a_damaged_one(cabo, part):
    for name in ("Old", "New"):
        cabo("play", "--name", name)
    older, newest = saves()
    assert "New, easy" in cabo("play", "--resume").stderr
    Path(f"{newest}{part}").write_text('{"form')
    said = cabo.refuses("play", "--resume")
    assert str(newest) in said and f"cabo play --resume {older}" in said.replace("'", "").replace(
        '"', ""
    )


def test_decks_that_were_seen_are_not_dealt_again_when_the_record_is_gone(cabo):
    cabo("play", "--record", "game.json", typed="1 2\n")
    Path("game.json").unlink()
    for words in (["game.json"], []):
        assert "game.json is gone" in cabo.refuses("play", "--resume", *words)
    assert not Path("game.json").exists()


def test_the_advice_for_a_full_disk_in_the_lobby_works(cabo):
    disk = SmallDisk("disk")
    table = cabo.start(*OPEN, "--seats", 3, "--record", "disk/game.json", prefix=disk.prefix)
    address = table.said("Address:")
    disk.fill(table)
    cabo.start("join", address, "--bot", "easy")
    assert "run the same command again" in table.ends(1) and "--resume" not in table.text


def test_a_host_starts_from_the_lobby_once_there_is_room_again(cabo):
    pty = pytest.importorskip("pty")
    disk, (keyboard, terminal) = SmallDisk("disk"), pty.openpty()
    words = ("host", *LOOPBACK, "--plain", "--bot", "easy", "--record", "disk/game.json")
    table = cabo.start(*words, prefix=disk.prefix, stdin=terminal)
    table.said("Type start")
    disk.fill(table)
    os.write(keyboard, b"start\n")
    assert "Type go" in table.said("Make room")
    disk.clear(table)
    os.write(keyboard, b"start\n")
    table.said("Pick two of your cards")


@pytest.mark.parametrize("damage", [b"", b"\0" * 99, b'{"format": 1, "secret_key": "AA=="}'])
def test_a_damaged_ticket_is_replaced_and_the_lost_seat_is_explained(cabo, damage):
    address = cabo.start(*OPEN, "--bot", "easy").said("Address:")
    cabo("join", address, typed="1 2\n")
    [ticket] = Path(os.environ["CABO_HOME"], "tickets").glob("*.json")
    ticket.write_bytes(damage)
    assert "The key to your seat was damaged" in cabo.refuses("join", address)


def test_a_seat_that_is_open_in_another_terminal_is_not_blamed_on_the_name(cabo):
    address = cabo.start(*OPEN, "--bot", "easy").said("Address:")
    cabo.start("join", address).said("Pick two")
    said = cabo.refuses("join", address)
    assert "still running on this machine" in said and "same name" not in said


def test_a_script_that_fails_after_a_game_keeps_its_seat(cabo):
    script = SCRIPTS / "faulty" / "fails_after_the_game.py"
    table = cabo.start(*OPEN, "--bot", "easy")
    assert "ZeroDivisionError" in cabo("join", table.said("Address:"), "--bot", script).stderr
    assert "A built-in bot plays on" not in table.ends()


@posix_only
def test_a_client_that_sleeps_through_the_end_hears_the_result(cabo):
    impatient = with_constant("cabo_net.plain.unattended.LINGER_SECONDS", 0.5)
    table = cabo.start(*OPEN, "--bot", "easy", "--grace", 0, "--pace", 0, env=impatient)
    sleeper = cabo.start("join", table.said("Address:"), "--plain")
    sleeper.said("Pick two")
    sleeper.send_signal(signal.SIGSTOP)
    winner = table.ends().splitlines()[-1]
    sleeper.send_signal(signal.SIGCONT)
    assert winner in sleeper.ends()


def gives_up_after(client, start):
    ticks = (now for now in range(start, start + 9999) if Refused("gone") in client.tick(now))
    return next(ticks, None)


def test_a_client_waits_long_for_a_silent_host_but_not_after_its_own_sleep():
    assert gives_up_after(Client("Ana", "person", 0), 0) == PATIENCE_SECONDS + 1
    assert gives_up_after(Client("Ana", "person", 0), 3600) == 3600 + PATIENCE_AFTER_SLEEP + 1
    awake = Client("Ana", "person", 0)
    for now in range(3600, 3610):
        awake.tick(now)
        awake.receive(Alive(), now)
    assert gives_up_after(awake, 3610) == 3610 + PATIENCE_SECONDS


def test_a_person_waits_as_long_as_they_like_for_a_host_who_said_goodbye():
    client = Client("Ana", "person", 0)
    client.receive(State(1, "0" * 16, None, (), 2, Rules(), paused="host-left"), 0)
    assert gives_up_after(client, 0) is None


def test_everybody_is_told_when_the_old_host_returns_after_a_take_over(cabo):
    old = cabo.start(*OPEN, "--bot", "easy", "--record", "game.json", env={"CABO_HOME": "old"})
    address = old.said("Address:")
    cabo("join", address, typed="1 2\n")
    old.kill()
    heir = cabo.start("host", "--take-over", *LOOPBACK, "--plain")
    other = heir.said("Address:")
    back = cabo.start("host", "--resume", "game.json", env={"CABO_HOME": "old"})
    watcher = cabo.start("join", back.said("Address:"), "--watch", env={"CABO_HOME": "w"})
    for each, duplicate_host in ((heir, address), (back, other), (watcher, other)):
        assert f"also hosted at {duplicate_host}." in each.said("there are now two games")


@pytest.fixture
def fake_host():
    """A line to a socket on which the test plays the host."""
    with zmq.Context() as context, context.socket(zmq.ROUTER) as router:
        router.linger, router.rcvtimeo = 0, 30_000
        line = ClientSocket(Address("127.0.0.1", router.bind_to_random_port("tcp://127.0.0.1")))
        line.send(b"hello")
        wait_for(lambda: line.receive(0.01) or router.poll(0))
        route = router.recv_multipart()[0]
        yield line, lambda *frames: router.send_multipart([route, *frames])
        line.close()


@pytest.mark.parametrize(
    "frames", [[b"a", b"b"], [bytes(4000)] * 20_000, [bytes(300_000)]], ids=range(3)
)
def test_a_client_cuts_off_an_endless_message(fake_host, frames):
    line, send = fake_host
    send(*frames)
    taken = []
    wait_for(lambda: taken.append(line.receive(0.05)) or line.was_cut)
    assert not any(taken)


def test_a_backlog_of_sound_messages_is_not_taken_for_an_endless_one(fake_host):
    line, send = fake_host
    for number in range(900):
        send(b"%2000d" % number)
    assert [int(line.receive(30)) for _ in range(900)] == list(range(900))


@pytest.mark.parametrize(
    ("rules", "named"), [({"jokers": 2}, "jokers"), ({"bad_miss": "suits"}, "bad_miss = 'suits'")]
)
def test_a_table_with_an_unknown_rule_is_refused(fake_host, rules, named):
    line, send = fake_host
    state = msgpack.decode(encode(State(1, "0" * 16, None, (), 2, Rules())))
    send(msgpack.encode(state | {"rules": state["rules"] | rules}))
    assert f"does not know: {named}. Upgrade" in str(refusal(RemoteLink(line, None).receive(30)))


def test_a_saved_table_with_an_unknown_rule_is_refused(cabo):
    cabo("play", "--record", "game.json")
    setup = json.loads(Path("game.json.private").read_bytes())
    setup["rules"]["jokers"] = 2
    Path("game.json.private").write_text(json.dumps(setup))
    said = cabo.refuses("play", "--resume", "game.json")
    assert "jokers" in said and "Upgrade Cabo" in said
