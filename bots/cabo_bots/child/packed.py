"""Requests as a Python bot's process gets them. Both ends are ours, so this is no public protocol.

They cost half as much as JSON lines: a move is asked for with its view's bare values, and without
the rules if those are as before.
"""

from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import astuple, fields

from cabo import Rules, View
from cabo_bots.child.protocol import Request

LENGTH_BYTES = 4

_RULES = View.__struct_fields__.index("rules")
_TYPES = tuple(field.type for field in fields(View))
_TUPLE: Any = tuple
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(
    Request | _TUPLE[_TUPLE[_TYPES[:_RULES]], _TUPLE[_TYPES[_RULES + 1 :]]]
).decode


class Packer:
    """The runner's end."""

    def __init__(self) -> None:
        self._rules: Rules | None = None

    def pack(self, request: Request) -> bytes:
        view = request.view
        if view and request.type == "act" and view.rules is self._rules:
            values = astuple(view)
            data = _encode((values[:_RULES], values[_RULES + 1 :]))
        else:
            data, self._rules = _encode(request), view.rules if view else None
        return len(data).to_bytes(LENGTH_BYTES) + data


def unpack(stream: BinaryIO) -> Iterator[Request]:
    while size := int.from_bytes(stream.read(LENGTH_BYTES)):
        request = _decode(stream.read(size))
        if isinstance(request, Request):
            rules: Any = request.view and request.view.rules
            yield request
        else:
            values = (*request[0], rules, *request[1])
            yield Request("act", View(*values))
