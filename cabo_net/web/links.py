"""Links as people paste them, and the public address of a site behind a proxy."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from cabo_net.phrase import TranslatedError, _

_PORTS = {"http": 80, "https": 443}


class Link(NamedTuple):
    """An http or https address, in the form in which a browser sends it."""

    scheme: str
    host: str
    port: int
    path: str = ""
    """Empty, or with a slash before each part and none at the end."""

    def __str__(self) -> str:
        return self.origin + self.path

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def is_secure(self) -> bool:
        """Whether nobody on the way to it can read what is sent."""
        return self.scheme == "https" or is_loopback(self.host)


def parse_link(typed: str) -> Link:
    """Read a link, without the brackets, the query and the fragment that a chat may add."""
    try:
        parts = urlsplit(typed.strip().strip("<>\"'"))
        host = (parts.hostname or "").encode("idna").decode()
        path = quote(unquote(parts.path), safe="/~@:+,=").rstrip("/")
        if re.fullmatch(r"[\w.:-]+", host) and parts.username is None and "//" not in path:
            usual_port = _PORTS[parts.scheme]
            return Link(parts.scheme, host, parts.port or usual_port, path)
    except (ValueError, KeyError):
        pass
    problem = _("{text} is not a link. Give all of it, as in: {example}")
    example = "https://games.example.org/cabo"
    raise TranslatedError(problem.format(text=repr(typed.strip()), example=example))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
