"""A TCP connection carried in a WebSocket, so that one HTTP port serves terminals too.

The tunnel sees only bytes. What runs through it is encrypted from end to end, as on a LAN.
"""

import asyncio
import hashlib
import socket
import ssl
from contextlib import suppress
from threading import Thread

import aiohttp
from aiohttp import web

from cabo_net.web.links import Link, is_loopback

CHUNK_BYTES = 32768
CONNECT_SECONDS = 10.0


async def carry(
    link: web.WebSocketResponse | aiohttp.ClientWebSocketResponse, end: socket.socket
) -> None:
    """Pass bytes both ways, until either side closes."""
    reader, writer = await asyncio.open_connection(sock=end)

    async def outward() -> None:
        with suppress(OSError):
            while data := await reader.read(CHUNK_BYTES):
                await link.send_bytes(data)

    async def inward() -> None:
        with suppress(OSError):
            while (message := await link.receive()).type == aiohttp.WSMsgType.BINARY:
                writer.write(message.data)
                await writer.drain()

    tasks = [asyncio.create_task(each) for each in (outward(), inward())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        writer.close()


class Tunnel:
    """The client's end. Each connection is carried by a thread of its own."""

    def __init__(self, site: Link, name: str) -> None:
        self._site, self._url = site, f"{site}/tunnel/{name}"
        self._thread: Thread | None = None
        self.error: Exception | None = None
        """Why the last connection could not be made."""

    def dial(self) -> socket.socket:
        """Return a socket at once. Its other end closes if the site cannot be reached."""
        ours, theirs = socket.socketpair()
        self._thread = Thread(target=lambda: asyncio.run(self._run(theirs)), daemon=True)
        self._thread.start()
        return ours

    def flush(self) -> None:
        """Give the last words of a closed socket a moment to leave."""
        if self._thread:
            self._thread.join(1)

    async def _run(self, end: socket.socket) -> None:
        patience = aiohttp.ClientTimeout(CONNECT_SECONDS)
        session = aiohttp.ClientSession(
            timeout=patience, trust_env=not is_loopback(self._site.host)
        )
        with end:
            async with session:
                try:
                    link = await self._connect(session)
                except (aiohttp.ClientError, OSError, ValueError) as error:
                    self.error = error
                    return
                async with link:
                    await carry(link, end)

    async def _connect(self, session: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
        """Connect. A league's own certificate will do, since the handshake proves who is there."""
        try:
            return await session.ws_connect(self._url)
        except aiohttp.ClientConnectorCertificateError:
            from cabo_net.web.certificate import is_self_made

            shown = ssl.get_server_certificate(
                (self._site.host, self._site.port), timeout=CONNECT_SECONDS
            )
            if not is_self_made(certificate := ssl.PEM_cert_to_DER_cert(shown)):
                raise
        pin = aiohttp.Fingerprint(hashlib.sha256(certificate).digest())
        return await session.ws_connect(self._url, ssl=pin)
