"""The JSON lines between a runner and a bot's process. Each request gets one answer."""

from typing import Literal

import msgspec

from cabo import View
from cabo_bots.limits import FaultKind

VERSION = 1


class Request(msgspec.Struct, gc=False, omit_defaults=True):
    type: Literal["hello", "game-start", "act", "game-end"]
    view: View | None = None
    protocol: int | None = None
    seed: int | None = None


class Answer(msgspec.Struct, gc=False, omit_defaults=True):
    move: str | None = None
    error: str | None = None
    kind: FaultKind = "crash"
    trace: str = ""


encode = msgspec.json.Encoder().encode
decode_request = msgspec.json.Decoder(Request).decode
decode_answer = msgspec.json.Decoder(Answer).decode
