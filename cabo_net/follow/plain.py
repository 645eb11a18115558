"""A whole game in lines of text, for screen readers and pipes."""

import os
import shutil
import sys
import threading
from collections import deque
from collections.abc import Callable
from string import ascii_uppercase
from time import monotonic

from rich.cells import cell_len

from cabo_net.follow.choice import Choice
from cabo_net.follow.lesson import Lesson
from cabo_net.follow.rule_words import rule_words
from cabo_net.follow.scene import Scene, row_lines
from cabo_net.follow.sitting import Sitting
from cabo_net.follow.typed import read_host_command, read_move
from cabo_net.follow.words import listed, winner_words
from cabo_net.i18n import _, labelled
from cabo_net.messages import MAX_CHAT, Chat


class Left(Exception):
    """The player quit, or the input ended."""


class PlainTable:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._follower = sitting, sitting.follower
        self._typed = deque[str | None]()
        self._stirred, self._wanted = threading.Event(), threading.Semaphore(0)
        self._is_live = sys.stdin.isatty()
        self._status, self._to_erase = "", 0
        sitting.on_news = self._stirred.set
        self._stirred.set()
        threading.Thread(target=self._read, daemon=True).start()

    def play(self) -> None:
        if invitation := self._sitting.invitation():
            print(invitation)
        print(_("Type help at any time for the commands."))
        try:
            while not self._is_finished():
                self._next()
        except Left:
            return

    def _is_finished(self) -> bool:
        sitting, beat = self._sitting, self._follower.beat
        if beat and sitting.is_over and self._follower.is_up_to_date:
            print(winner_words(beat.view.winners, sitting.names))
            return True
        return isinstance(sitting, Lesson) and sitting.is_learnt

    def _next(self) -> None:
        sitting, follower = self._sitting, self._follower
        if follower.stream.beats:
            self._show(follower.advance(monotonic()))
        elif (holder := follower.next_holder()) is not None:
            follower.hand_over(holder)
            seat = sitting.state.seat if sitting.state else None
            self._pause(_("Pass the keyboard to {name}.").format(name=sitting.names[seat or 0]))
        elif sitting.can_move:
            self._take_turn()
        elif self._is_live and self._typed:
            if not self._obey(self._line()) and not sitting.come_back():
                print(_("It is not your turn. Type help for the commands."))
        else:
            self._wait()

    def _wait(self) -> None:
        sys.stdout.flush()
        self._stirred.wait(1)
        self._stirred.clear()
        sitting = self._sitting
        for line in sitting.update():
            self._say(line)
        if sitting.ended and not sitting.is_over:
            raise sitting.ended
        status = sitting.hold_up()
        if sitting.has_no_host:
            status += " " + _(
                "If it is gone for good, one of you quits and runs: {command}"
            ).format(command="cabo host --take-over")
        elif status and sitting.host:
            status += " " + _("Type go to carry on.")
        elif sitting.state and not sitting.state.view and not status:
            ending = _("Type start to begin.") if sitting.host else _("The host starts the game.")
            status = f"{_('At the table:')} {listed(sitting.names)}. {ending}"
        if status not in (self._status, ""):
            self._say(status)
        self._status = status

    def _show(self, scene: Scene) -> None:
        for line in scene.log:
            print(line)
        if scene.scores:
            self._describe(scene)
            self._pause(_("The round is over."))
        elif scene.covered:
            self._to_erase = 0
            self._pause(scene.note)
            self._erase()
        elif scene.note:
            print(scene.note)
        if self._follower.waiting:
            self._follower.go_on(monotonic())

    def _take_turn(self) -> None:
        sitting, beat = self._sitting, self._follower.beat
        assert beat
        if beat.view.phase != "drawn":
            self._describe(beat.scene)
        choice, self._to_erase = Choice(beat.view), 0
        if guide := sitting.guide():
            self._say(guide)
        move = None

        def is_answered() -> bool:
            """By a stand-in, when the clock ran out or this machine slept."""
            state = sitting.state or beat.state
            return (state.game, state.number) != (beat.state.game, beat.state.number)

        while not move:
            buttons = (f"{n} {button.label}" for n, button in enumerate(choice.buttons(), 1))
            self._say(f"{choice.prompt()} {self._example(choice) or ', '.join(buttons)}")
            line = self._line(unless=is_answered)
            if is_answered():
                return
            if not self._obey(line):
                choice, move, problem = read_move(choice, line)
                if problem:
                    self._say(problem)
            if move == "cabo" and self._is_live and not self._confirms(_("Call Cabo?")):
                move = None
        if beat.view.phase == "drawn":
            self._erase()
        sitting.move(move)

    def _example(self, choice: Choice) -> str:
        if not choice.verb:
            return ""
        seat, slot = choice.targets()[0]
        own = seat == choice.view.seat
        example = (
            "1 2" if choice.verb == "look" else f"{ascii_uppercase[seat] * (not own)}{slot + 1}"
        )
        return _("For example: {example}").format(example=example)

    def _describe(self, scene: Scene) -> None:
        for line in row_lines(scene, self._sitting.names):
            self._say(line)

    def _obey(self, line: str) -> bool:
        """Whether the line was one of the commands that are not moves."""
        sitting, beat = self._sitting, self._follower.beat
        word, _space, rest = line.strip().partition(" ")
        match word.lower():
            case "help" | "?":
                self._say(
                    _(
                        "Choose by number or by word. Cards can follow: slots of your own as 1 2, "
                        "another player's as B3. Commands: table, rules, hint, say TEXT, quit."
                    )
                )
                if sitting.host and sitting.is_on_lan:
                    self._say(_("As the host: add BOT, remove NAME, start, pause, go."))
            case "rules" if sitting.state:
                for heading, text in rule_words(sitting.state.rules):
                    self._say(labelled(heading, text))
            case "table" if beat:
                self._describe(beat.scene)
            case "hint" if sitting.allows_hints and sitting.can_move:
                self._say(sitting.hint())
            case "say":
                sitting.send(Chat(rest[:MAX_CHAT]))
            case "quit":
                if not self._is_live or self._confirms(_("Leave the table?")):
                    raise Left
            case other:
                command = (
                    sitting.host and sitting.state and read_host_command(other, rest, sitting.state)
                )
                if not command:
                    return False
                sitting.send(command)
        return True

    def _confirms(self, question: str) -> bool:
        self._say(f"{question} 1 {_('Yes')}, 2 {_('No')}")
        return self._line().strip().casefold()[:1] in ("1", "y", _("Yes").casefold()[0])

    def _pause(self, text: str) -> None:
        """A pipe is not kept waiting: its next line is its next move."""
        self._say(f"{text} {_('Press Enter.')}" if self._is_live else text)
        if self._is_live:
            self._line()

    def _say(self, text: str) -> None:
        print(text, flush=True)
        self._to_erase += 1 + max(cell_len(text) - 1, 0) // shutil.get_terminal_size().columns

    def _erase(self) -> None:
        if self._is_live and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
            print(f"\x1b[{self._to_erase}F\x1b[J", end="", flush=True)

    def _line(self, unless: Callable[[], bool] = lambda: False) -> str:
        if not self._is_live:
            self._wanted.release()
        while not self._typed:
            if unless():
                return ""
            self._wait()
        line = self._typed.popleft()
        if line is None:
            raise Left
        self._to_erase += 1
        return line

    def _read(self) -> None:
        while self._is_live or self._wanted.acquire():
            self._typed.append(line := read_line())
            self._stirred.set()
            if not line:
                return


def read_line() -> str | None:
    """Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin."""
    line = b""
    while not line.endswith(b"\n") and len(line) < 1000 and (byte := os.read(0, 1)):
        line += byte
    return line.decode(sys.stdin.encoding, "replace") if line else None
