"""A table behind a link: on its own port, and behind real proxies."""

import asyncio
import socket
import threading
from contextlib import suppress
from types import SimpleNamespace

import aiohttp
import pytest
from playwright.sync_api import expect
from yarl import URL

from cabo import CaboError, Record
from cabo_net.client.guest import Guest
from cabo_net.lan.addresses import parse_destination
from cabo_net.lan.client_socket import ClientSocket, Keys
from cabo_net.lan.connecting import connect
from cabo_net.lan.listener import MAX_CONNECTIONS
from cabo_net.messages import Hello, encode
from harness import LOOPBACK, let_pass, moves_in, posix_only, wait_for, write
from net.phone.handset import Handset
from net.proxies import web_port_of

STAYING = ("host", "--headless", "--web", "--stay", *LOOPBACK, "--web-port", 0, "--pace", 0)


class Tap:
    """A port that passes everything on, as a port mapping does, and keeps what it sees."""

    def __init__(self):
        self.server, self.seen = socket.create_server(("127.0.0.1", 0)), bytearray()
        self.url = f"http://127.0.0.1:{self.server.getsockname()[1]}"

    def start(self, port):
        def carry(source, target):
            with suppress(OSError):
                while data := source.recv(65536):
                    self.seen += data
                    target.sendall(data)
                target.shutdown(socket.SHUT_WR)

        def accept():
            while True:
                ends = (self.server.accept()[0], socket.create_connection(("127.0.0.1", port)))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=pair, daemon=True).start()

        threading.Thread(target=accept, daemon=True).start()


def test_bots_play_by_the_link_alone_and_the_wire_shows_nothing(cabo):
    tap, rules = Tap(), write("short.toml", "score_limit = 20")
    flags = ("--web-port", 0, "--public-url", tap.url, "--record", "game.json", "--rules", rules)
    table = cabo.start("host", "--headless", *LOOPBACK, *flags)
    link = table.said("Phones:")
    tap.start(web_port_of(table))
    assert "does not work" in cabo.refuses("join", link[:-1], "--bot", "easy")
    assert "Check the link" in cabo.refuses("join", f"{tap.url}/elsewhere/x", "--bot", "easy")
    bots = [cabo.start("join", link, "--bot", "easy", "--name", name) for name in ("Annabel", "Bo")]
    outputs = [each.ends() for each in (table, *bots)]
    record = Record.read("game.json")
    result = ", ".join(f"{n} {total}" for n, total in zip(record.players, record.replay().totals))
    assert all(result in text for text in outputs)
    assert len(tap.seen) > 20_000
    assert not any(word in tap.seen for word in (b"Annabel", b"rows", link[-22:].encode()))


def test_a_new_link_shuts_out_a_terminal_that_has_no_seat(hosting):
    old = parse_destination(hosting.link())
    Guest(old, None, "Eve", "watcher").close()
    seated = Guest(old, None, "Ana", "person")
    hosting.do("renew-link")
    with pytest.raises(CaboError, match="does not work"):
        Guest(old, None, "Bao", "person")
    assert hosting.host.table.setup.web.admitted == [hosting.host.table.setup.seats[0].key]
    seated.close()


def test_a_terminals_live_seat_opens_at_another_address_only_once_it_is_silent(hosting):
    first, ticket = connect(parse_destination(hosting.link()), "table", "Ana", None)
    ticket.release()

    def dial():
        ours, theirs = socket.socketpair()
        hosting.host.tunnel_end(theirs, "192.0.2.7", False)
        return ours

    def is_answered(line):
        line.send(encode(Hello("Ana")))
        return line.receive(0.2)

    keys = Keys(ticket.stored.secret_key, ticket.key, ticket.stored.host_key)
    second = ClientSocket(SimpleNamespace(dial=dial, flush=lambda: None), keys)
    wait_for(lambda: is_answered(first))
    for _ in range(3):
        assert not is_answered(second)
        wait_for(lambda: is_answered(first))
    assert wait_for(lambda: is_answered(second)) and hosting.host.table.setup.names == ["Ana"]
    first.close(), second.close()


async def test_a_strange_host_is_told_of_the_flag(hosting):
    async with aiohttp.ClientSession() as session:
        answer = await session.get(hosting.link(), headers={"Host": "games.example.org"})
        assert answer.status == 403 and "--public-url" in await answer.text()


@posix_only
def test_the_same_command_brings_back_the_link_and_the_game(cabo):
    table = cabo.start(*STAYING, "--record", "game.json")
    link = table.said("Phones:")
    ana = cabo.start("join", link, "--name", "Ana", "--plain")
    ana.said("Type start")
    ana.type("add easy\nstart\n1 2")
    wait_for(lambda: len(moves_in("game.json")) >= 2)
    table.kill(), table.wait()
    ana.said("does not answer")
    again = cabo.start(*STAYING, "--record", "game.json")
    assert again.said("Phones:") == link
    ana.said("The game goes on")
    ana.type("quit")
    again.said("wins")
    wait_for(lambda: again.text.endswith("At the table: –\n"))
    again.terminate()
    again.ends()


@posix_only
def test_without_a_record_the_link_is_found_again_too(cabo):
    links = set()
    for _ in range(2):
        table = cabo.start(*STAYING)
        links.add(table.said("Phones:"))
        table.terminate()
        table.wait()
    assert len(links) == 1


@pytest.mark.slow
def test_a_phone_runs_a_table_behind_a_proxy_for_a_bot_and_a_terminal(cabo, chromium, proxy):
    rules = write("short.toml", "score_limit = 10\nreset_to = 0")
    table = cabo.start(
        *STAYING, "--public-url", proxy.url, "--rules", rules, "--record", "game.json"
    )
    link = table.said("Phones:")
    assert link.startswith(f"{proxy.url}/") and "plain HTTP" not in table.text
    proxy.start(web_port_of(table))
    assert "not trusted" in cabo.refuses("join", link, "--bot", "easy")
    phone = Handset(chromium(), link, "Ana", ignore_https_errors=True)
    bot = cabo.start("join", link, "--bot", "medium", env=proxy.trust)
    expect(phone.page.locator("#seats")).to_contain_text("medium")
    phone.tap("#actions >> text=Add a bot", "#answers >> text=easy")
    expect(phone.page.locator("#seats")).to_contain_text("easy")
    phone.fits()
    sockets = []
    phone.page.on("websocket", sockets.append)
    let_pass(4)  # Longer than this nginx lets a silent socket live.
    phone.page.get_by_role("button", name="Start").tap()
    wait_for(lambda: phone.situation == "over" or phone.play_on(), 120)
    bot.said("wins")
    assert not sockets and "does not answer" not in bot.text and not phone.errors
    assert phone.page.url == link
    bao = cabo.start("join", link, "--name", "Bao", "--plain", env=proxy.trust)
    bao.said("Ana starts the game")
    phone.tap("#scores-sheet .close", "#open-menu", "#leave", "#ask-yes")
    bao.said("Type start")


async def shown(line, screen):
    async with asyncio.timeout(30):
        while (page := (await line.receive_json()).get("page", {})).get("screen") != screen:
            await line.send_json({"do": "alive"})
    return page


@pytest.mark.slow
async def test_clients_are_told_apart_behind_a_proxy(cabo, proxy):
    table = cabo.start(*STAYING, "--public-url", proxy.url)
    token = URL(table.said("Phones:")).name
    proxy.start(web_port_of(table))

    def session(address):
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                ssl=proxy.tls, local_addr=(address, 0), family=socket.AF_INET
            ),
            headers={"X-Forwarded-For": "127.0.0.2"},
        )

    async def tab(client):
        line = await client.ws_connect(f"{proxy.url}/socket", origin=str(URL(proxy.url).origin()))
        await line.send_json({"do": "open", "token": token, "secret": "a" * 32})
        return line

    async with session("127.0.0.2") as ana, session("127.0.0.3") as other:
        own = await tab(ana)
        await own.send_json({"do": "join", "name": "Ana"})
        await shown(own, "lobby")
        second = await tab(other)
        assert "in use" in (await shown(second, "closed"))["notice"]
        await own.close()
        assert (await shown(second, "lobby"))["names"] == ["Ana"]

        quiet = await ana.ws_connect(f"{proxy.url}/tunnel/handshake")
        await quiet.receive_bytes()
        flood = [
            await other.ws_connect(f"{proxy.url}/tunnel/handshake")
            for _ in range(MAX_CONNECTIONS + 1)
        ]
        async for _ in flood[0]:
            pass
        await quiet.send_bytes(b"\xff" + bytes(8) + b"\x7f")  # ZeroMQ answers with its version.
        assert await quiet.receive_bytes()


@pytest.mark.parametrize(("code", "token"), [("K7QM2X", ""), (None, "k7q2-m2xd")])
def test_whoever_holds_a_password_trusts_no_host_that_asks_for_none(cabo, code, token):
    address = parse_destination(
        cabo.start("host", "--headless", "--open", *LOOPBACK).said("Address:")
    )
    with pytest.raises(CaboError, match="takes no code"):
        connect(address, "table", "Ana", code, token=token)
