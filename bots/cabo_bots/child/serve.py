"""A Python bot's own process: it answers the runner's requests."""

import io
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO

from cabo.moves import MAX_LENGTH
from cabo_bots.child import script
from cabo_bots.child.fault import BotFault
from cabo_bots.child.libraries import patch_libraries
from cabo_bots.child.packed import unpack
from cabo_bots.child.protocol import MARK, Answer, as_line


class Output(io.FileIO):
    """Marks the first thing that is printed during each request."""

    request = marked = 1

    def write(self, data: Any) -> int:
        if self.marked != self.request:
            self.marked = self.request
            super().write(MARK % self.request)
        return super().write(data)


def serve(path: str) -> None:
    output = Output(2, "w", closefd=False)
    stream, answers = _take_over_streams(output)
    requests = unpack(stream)
    try:
        hello = next(requests, None) or sys.exit()
        patch_libraries(hello.seed or 0)
        bot = script.load(Path(path), hello.params)
        os.write(answers, b"{}\n")
        for output.request, request in enumerate(requests, 2):
            assert request.view
            move = None
            if request.type == "act":
                move = bot.act(request.view)[: MAX_LENGTH + 1]
                move = move if move.isascii() else ascii(move)[1:-1]
            elif request.type == "game-start":
                bot.on_game_start(request.view)
            else:
                bot.on_game_end(request.view)
            os.write(answers, as_line(Answer(move)))
    except BotFault as fault:
        _flush()
        os.write(answers, as_line(Answer(None, fault.what, fault.kind, fault.trace)))
    _flush()
    os._exit(0)  # Without waiting for the bot's threads.


def _take_over_streams(output: Output) -> tuple[BinaryIO, int]:
    """Move the protocol to private descriptors. The bot reads nothing and writes to its log."""
    requests, answers = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    text = io.TextIOWrapper(output, "utf-8", "backslashreplace", "\n", write_through=True)
    sys.stdout = sys.stderr = text
    if sys.platform != "win32":
        # A forked copy of the bot must neither answer nor keep the pipes open.
        os.register_at_fork(
            after_in_child=lambda: [os.dup2(nothing, f) for f in (requests, answers)]
        )
    return open(requests, "rb"), answers


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()
