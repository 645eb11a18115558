"""The JSON lines between a runner and a bot's process. Each request gets one answer."""

from typing import Literal

import msgspec

from cabo import View
from cabo_bots.child.fault import BotFault, FaultKind

VERSION = 1
MARK = b"\0\x1e%d\0"
"""In a bot's output: what follows was printed during that request, counting `hello` as 1."""


class Request(msgspec.Struct, gc=False, omit_defaults=True):
    """A message from the runner to a bot."""

    type: Literal["hello", "game-start", "act", "game-end"]
    view: View | None = None
    protocol: int | None = None
    seed: int | None = None
    params: dict[str, str] | None = None


class Answer(msgspec.Struct, gc=False, omit_defaults=True):
    """A message from a bot to the runner."""

    move: str | None = None
    error: str | None = None
    kind: FaultKind = "crash"
    trace: str = ""


_encode = msgspec.json.Encoder().encode
_decode_answer = msgspec.json.Decoder(Answer).decode


def as_line(message: Request | Answer) -> bytes:
    return _encode(message) + b"\n"


def read_answer(line: bytes) -> str | None:
    """Return the move in a bot's answer, if it has one."""
    try:
        answer = _decode_answer(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        text = line[:60].decode(errors="replace").strip()
        what = f'wrote {text!r} instead of a line like {{"move": "draw"}}'
        raise BotFault("bad-answer", f"{what} (print other things to standard error)") from None
    if answer.error is not None:
        raise BotFault(answer.kind, answer.error, answer.trace)
    return answer.move
