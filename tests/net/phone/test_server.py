"""The server's guards, over real sockets."""

import asyncio
import re
import socket
from contextlib import asynccontextmanager

import aiohttp
import psutil
import pytest
from yarl import URL

from cabo_net.lan.listener import MAX_CONNECTIONS
from cabo_net.messages import MAX_CLIENT_BYTES, MESSAGES_AT_ONCE
from harness import LOOPBACK, wait_for

ANA, BAO = "a" * 32, "b" * 32


@asynccontextmanager
async def tab(link, secret=ANA):
    link = URL(link)
    origin = str(link.origin())
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{origin}/socket", origin=origin) as line,
    ):
        await line.send_json({"do": "open", "token": link.name, "secret": secret})
        yield line


async def page(line, screen, holding=""):
    async with asyncio.timeout(30):
        while True:
            message = await line.receive_json()
            shown = message.get("page", {})
            if shown.get("screen") == screen and holding in str(shown):
                return shown
            await line.send_json({"do": "alive"})


async def join(line, name):
    await line.send_json({"do": "join", "name": name})
    return await page(line, "lobby")


async def is_closed(line):
    async with asyncio.timeout(5):  # Less than the silence for which any line is closed.
        async for _ in line:
            pass
    return line.closed


async def test_only_this_machines_name_and_own_pages_get_in(hosting):
    link = URL(hosting.link())
    async with aiohttp.ClientSession() as session:
        good = await session.get(link)
        assert (
            good.status == 200 and "default-src 'none'" in good.headers["Content-Security-Policy"]
        )
        assert "unsafe" not in good.headers["Content-Security-Policy"]
        for headers in ({"Host": f"example.test:{link.port}"}, {"Origin": "http://example.test"}):
            assert (await session.get(link, headers=headers)).status == 403
        for path in ("/", "/wrong", "/static/..%2Fserver.py", f"/{hosting.host.invitation.code}"):
            assert (await session.get(URL(f"{link.origin()}{path}", encoded=True))).status == 404
        for origin in (None, "null", f"http://example.test:{link.port}"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await session.ws_connect(link.with_path("socket"), origin=origin)


async def test_a_seat_belongs_to_a_secret_and_outlasts_a_new_link(hosting):
    old = hosting.link()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}", old)
    async with tab(old) as ana, tab(old, BAO) as waiting:
        await join(ana, "Ana")
        await page(waiting, "join")
        hosting.do("renew-link")
        assert "no longer works" in (await page(waiting, "closed"))["notice"]
        await page(ana, "lobby", URL(hosting.link()).name)
    async with tab(old) as ana, tab(old, BAO) as stranger, tab(hosting.link(), BAO) as bao:
        assert (await page(ana, "lobby"))["seat"] == 0
        await stranger.send_json({"do": "join", "name": "Eve"})
        assert set(await page(stranger, "closed")) == {"screen", "notice"}
        assert (await join(bao, "Ana"))["names"] == ["Ana", "Ana 2"]


async def test_a_line_that_says_too_much_is_closed_and_nonsense_is_ignored(hosting):
    async with tab(hosting.link()) as line:
        for nonsense in ("", "[" * 3000, '{"do": "start"}', '{"do": "pick", "place": 1}'):
            await line.send_str(nonsense)
        await join(line, "Ana")
        await line.send_str("x" * (MAX_CLIENT_BYTES + 1))
        assert await is_closed(line)
    async with tab(hosting.link()) as line:
        await page(line, "lobby")
        for _ in range(MESSAGES_AT_ONCE * 2):
            await line.send_json({"do": "alive"})
        assert await is_closed(line)


async def test_strangers_make_way_and_a_player_stays(hosting):
    link = URL(hosting.link())
    async with tab(link) as ana:
        await join(ana, "Ana")
        at_once = [
            asyncio.open_connection(link.host, link.port) for _ in range(MAX_CONNECTIONS + 5)
        ]
        crowd = await asyncio.gather(*at_once)
        for reader, _ in crowd[:6]:
            assert await asyncio.wait_for(reader.read(), 30) == b""
        async with tab(link, BAO) as bao:
            await join(bao, "Bao")
            await page(ana, "lobby", "Bao")
        for _, writer in crowd:
            writer.close()


async def test_the_host_turns_phones_off_and_on(hosting):
    link = URL(hosting.link())
    async with tab(link) as ana:
        await join(ana, "Ana")
        await asyncio.to_thread(hosting.do, "phones")
        await page(ana, "closed", "closed the table")
    wait_for(lambda: not hosting.host.table.setup.seats)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((link.host, link.port))
    hosting.do("phones")
    assert URL(hosting.link()).name not in ("", link.name)


def test_it_is_off_by_default_and_listens_only_where_it_is_bound(cabo):
    def listening(*flags):
        host = cabo.start("host", *LOOPBACK, *flags)
        host.said("Type help")
        sockets = psutil.Process(host.pid).net_connections("tcp")
        return host, {each.laddr for each in sockets if each.status == "LISTEN"}

    off, without = listening()
    on, with_phones = listening("--web", "--web-port", 0)
    assert "Phones" not in off.text and "plain HTTP" in on.text
    assert len(with_phones) == len(without) + 1
    assert {address.ip for address in with_phones} == {"127.0.0.1"}
    taken = ("host", *LOOPBACK, "--web-port", URL(on.said("Phones:")).port)
    assert "is in use" in cabo.refuses(*taken)
