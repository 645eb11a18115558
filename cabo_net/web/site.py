"""The addresses under which a server may be asked for, and who is really asking."""

import ipaddress
import socket
from contextlib import suppress

from aiohttp import web

from cabo_net.web.links import Link, is_loopback

_STRANGE_HOST = (
    "Cabo does not know this address as its own. Open the link that its screen shows.\n\n"
    "If you run it behind a proxy, a tunnel or a port mapping, start it with --public-url and the "
    "address that people type, and have the proxy pass on the Host header."
)


class Site:
    """This machine's own addresses, and any public one that a proxy answers at."""

    def __init__(self, bind: str | None, public: Link | None) -> None:
        own_name = socket.gethostname().lower()
        self._names = {"localhost", own_name, f"{own_name}.local", bind}
        self.public = public
        self.root = public.path if public else ""
        """Goes before every path in a page. A proxy may pass it on or take it off."""

    def check(self, request: web.Request) -> None:
        """Check `Host` and `Origin`, or any site that somebody visits could reach this one."""
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        origins = {f"{request.scheme}://{host}"} if self._is_this_machine(request) else set()
        if not origins and not self.is_public_host(request):
            raise web.HTTPForbidden(text=_STRANGE_HOST)
        if (
            origin is not None
            and origin not in origins
            and origin != (self.public and self.public.origin)
        ):
            raise web.HTTPForbidden(
                text=f"This request comes from another site.\n\n{_STRANGE_HOST}"
            )

    def client(self, request: web.Request) -> str:
        """Return the asker's address. Only a proxy on this machine is believed about another."""
        if self.public and _is_from_this_machine(request):
            forwarded = ",".join(request.headers.getall("X-Forwarded-For", ()))
            with suppress(ValueError):  # The proxy adds the last one. Anybody may write the rest.
                return str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
        return (request.remote or "").removeprefix("::ffff:")

    def is_encrypted(self, request: web.Request) -> bool:
        """Return whether a request has crossed no network in the clear, as far as can be told."""
        is_plain_outside = request.headers.get("X-Forwarded-Proto") == "http"
        if is_plain_outside and not (self.public and self.public.scheme == "http"):
            return False
        return request.secure or is_loopback(request.remote or "")

    def is_public_host(self, request: web.Request) -> bool:
        """Compare `Host` without its port, which a proxy may leave out or put in."""
        host, public = request.headers.get("Host", "").lower(), self.public
        return bool(
            public and public.host in (host.strip("[]"), host.rpartition(":")[0].strip("[]"))
        )

    def _is_this_machine(self, request: web.Request) -> bool:
        """Return whether the browser asked for this machine, not for a name aimed at it."""
        here, port = _own_end(request)
        host = request.headers.get("Host", "").lower()
        name = host.removesuffix(f":{port}").strip("[]")
        if port != 80 and not host.endswith(f":{port}"):
            return False
        with suppress(ValueError):
            return ipaddress.ip_address(name) == ipaddress.ip_address(here)
        return name in self._names


def _is_from_this_machine(request: web.Request) -> bool:
    remote = (request.remote or "").removeprefix("::ffff:")
    return is_loopback(remote) or remote == _own_end(request)[0]


def _own_end(request: web.Request) -> tuple[str, int]:
    here, port, *_ = request.get_extra_info("sockname") or ("", 0)
    return here.removeprefix("::ffff:").partition("%")[0], port
