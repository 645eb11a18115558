"""Textual's driver for POSIX terminals, made to outlast odd bytes and to notice a lost terminal."""

import os
import select
import signal
import sys
from contextlib import suppress
from typing import Any, TextIO

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from cabo_net.screens.keys import KeyDecoder

assert sys.platform != "win32"


class TolerantDriver(LinuxDriver):
    """The original dies of a byte that is not UTF-8, and spins when its terminal is gone."""

    def start_application_mode(self) -> None:
        self._file = _ErrorlessWriter(sys.__stderr__)  # type: ignore[assignment,arg-type]
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        parser, decoder = XTermParser(), KeyDecoder(os.device_encoding(self.fileno) or "utf-8")
        while not self.exit_event.is_set():
            data = b""
            if select.select([self.fileno], [], [], 0.1)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    self._hang_up()
                    return
            text = decoder.decode(data)
            for event in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(event)

    def _hang_up(self) -> None:
        """Send ourselves SIGHUP, as the system does where it knows that the terminal was ours."""
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(nothing, descriptor)
        os.kill(os.getpid(), signal.SIGHUP)


class _ErrorlessWriter:
    """A failed write would end Textual's writer, and everything would then wait for it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
