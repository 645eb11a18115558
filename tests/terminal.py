"""A command on a pseudo-terminal, worked as a person would."""

import os
import select
import subprocess

from harness import CABO, wait_for


class Terminal:
    """It is not the command's controlling terminal, so no SIGHUP comes when it is closed."""

    def __init__(self, *words, env=None, program=(CABO,)):
        self.keyboard, line = os.openpty()
        import termios

        termios.tcsetwinsize(line, (24, 80))
        env = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | (env or {})
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), line)
        self.process = subprocess.Popen(
            [*program, *map(str, words)], env=env, start_new_session=True, **streams
        )
        os.close(line)
        self.shown = b""

    def read(self):
        try:
            while select.select([self.keyboard], [], [], 0)[0]:
                self.shown += os.read(self.keyboard, 65536)
        except OSError:
            pass
        return self.shown.decode(errors="replace")

    def sees(self, words):
        wait_for(lambda: words in self.read())
        shown, self.shown = self.shown, b""
        return shown.decode(errors="replace")

    def type(self, *writes):
        for data in writes:
            os.write(self.keyboard, data)

    def status(self):
        wait_for(lambda: self.read() is None or self.process.poll() is not None)
        return self.process.returncode
