"""A whole game in lines of text, for screen readers and pipes."""

import shutil
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from string import ascii_uppercase
from time import monotonic

from rich.cells import cell_len

from cabo_net.phrase import Words, _, joined, labelled
from cabo_net.plain.console import erase_lines, read_line
from cabo_net.plain.house_rules import obey_rules_command
from cabo_net.plain.typed import read_host_command, read_move
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.scene import Scene
from cabo_net.viewer.telling import log_of, note_of, row_lines
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.game import listed, winner_words
from cabo_net.words.language import Language
from cabo_net.words.link import link_words
from cabo_net.words.rules import differences, rule_words


class Left(Exception):
    """The player quit, or the input ended."""


class PlainTable:
    """Tells what a viewer shows, and asks for what it offers."""

    def __init__(self, viewer: Viewer, language: Language) -> None:
        self._viewer, self._playback, self._language = viewer, viewer.playback, language
        self._typed = deque[str | None]()
        self._stirred, self._wanted = threading.Event(), threading.Semaphore(0)
        self._is_live = sys.stdin.isatty()
        self._status: Words = ""
        self._to_erase = 0
        viewer.on_news = self._stirred.set
        self._stirred.set()
        threading.Thread(target=self._read, daemon=True).start()

    def play(self) -> None:
        if invitation := self._viewer.invitation():
            self._say(invitation)
        self._say_link()
        self._say(_("Type help at any time for the commands."))
        try:
            while not self._is_finished():
                self._next()
        except Left:
            return

    def _is_finished(self) -> bool:
        viewer, moment = self._viewer, self._playback.moment
        if moment and viewer.is_over and self._playback.is_up_to_date:
            self._say(winner_words(moment.view.winners, viewer.names))
            return True
        return viewer.is_finished

    def _next(self) -> None:
        viewer, playback = self._viewer, self._playback
        if playback.stream.moments:
            self._show(playback.advance(monotonic()))
        elif (holder := playback.next_holder()) is not None:
            playback.hand_over(holder)
            seat = viewer.state.seat if viewer.state else None
            self._pause(_("Pass the keyboard to {name}.").format(name=viewer.names[seat or 0]))
        elif viewer.can_move:
            self._take_turn()
        elif self._is_live and self._typed:
            if not self._obey(self._line()) and not viewer.come_back():
                self._say(_("It is not your turn. Type help for the commands."))
        else:
            self._wait()

    def _wait(self) -> None:
        sys.stdout.flush()
        self._stirred.wait(1)
        self._stirred.clear()
        viewer = self._viewer
        for line in viewer.update():
            self._say(line)
        if viewer.ended and not viewer.is_over:
            raise viewer.ended
        if (status := self._waiting_words()) not in (self._status, ""):
            self._say(status)
        self._status = status

    def _waiting_words(self) -> Words:
        viewer, hold_up = self._viewer, self._viewer.hold_up()
        if viewer.has_no_host:
            way_on = _("If it is gone for good, one of you quits and runs: {command}")
            return joined(" ", [hold_up, way_on.format(command="cabo host --take-over")])
        if hold_up:
            return joined(
                " ", [hold_up, _("Type go to carry on.") if viewer.offered("carry-on") else ""]
            )
        if viewer.state and not viewer.state.view:
            ending = (
                _("Type start to begin.")
                if viewer.offered("start")
                else _("The host starts the game.")
            )
            seated = joined("", [_("At the table:"), " ", listed(viewer.names), ". ", ending])
            return joined("\n", [differences(viewer.state.rules), seated])
        return ""

    def _show(self, scene: Scene) -> None:
        for line in log_of(scene, self._viewer.names):
            self._say(line)
        if scene.scores:
            self._describe(scene)
            (self._pause if self._playback.waiting else self._say)(_("The round is over."))
        elif scene.covered:
            self._to_erase = 0
            self._pause(note_of(scene))
            self._erase()
        elif note := note_of(scene):
            self._say(note)
        if self._playback.waiting:
            self._playback.go_on(monotonic())

    def _take_turn(self) -> None:
        viewer, moment = self._viewer, self._playback.moment
        assert moment
        if moment.view.phase != "drawn":
            self._describe(moment.scene)
        choice, self._to_erase = Choice(moment.view), 0
        if guide := viewer.guide():
            self._say(guide)
        move = None

        def is_answered() -> bool:
            """By a stand-in, when the clock ran out or this machine slept."""
            state = viewer.state or moment.state
            return (state.game, state.number) != (moment.state.game, moment.state.number)

        while not move:
            buttons = _numbered(button.label for button in choice.buttons())
            self._say(joined(" ", [choice.prompt(), self._example(choice) or buttons]))
            line = self._line(unless=is_answered)
            if is_answered():
                return
            if not self._obey(line):
                choice, move, problem = read_move(choice, line, self._language)
                if problem:
                    self._say(problem)
            if move == "cabo" and self._is_live and not self._confirms(_("Call Cabo?")):
                move = None
        if moment.view.phase == "drawn":
            self._erase()
        viewer.move(move)

    def _example(self, choice: Choice) -> Words:
        if not choice.verb:
            return ""
        seat, slot = choice.targets()[0]
        letter = "" if seat == choice.view.seat else ascii_uppercase[seat]
        example = "1 2" if choice.verb == "look" else f"{letter}{slot + 1}"
        return _("For example: {example}").format(example=example)

    def _describe(self, scene: Scene) -> None:
        for line in row_lines(scene, self._viewer.names):
            self._say(line)

    def _obey(self, line: str) -> bool:
        """Whether the line was one of the commands that are not moves."""
        viewer, moment = self._viewer, self._playback.moment
        word, _space, rest = line.strip().partition(" ")
        match word.lower():
            case "help" | "?":
                self._say(
                    _(
                        "Choose by number or by word. Cards can follow: slots of your own as 1 2, "
                        "another player's as B3. Commands: table, rules, hint, say TEXT, quit."
                    )
                )
                if viewer.offered("invitation"):
                    self._say(_("As the host: add BOT, remove NAME, start, pause, go."))
                    self._say(_("For phones: web, to let them join or not; renew, for a new link."))
                    self._say(_("For the rules: set, to list what can be set; save NAME."))
            case "rules" if viewer.state:
                for heading, text in rule_words(viewer.state.rules):
                    self._say(labelled(heading, text))
            case "set" | "save" if viewer.state and viewer.offered("change-rules"):
                for answer in obey_rules_command(word.lower(), rest.strip(), viewer):
                    self._say(answer)
            case "table" if moment:
                self._describe(moment.scene)
            case "hint" if viewer.offered("hint"):
                self._say(viewer.hint())
            case "say":
                viewer.do("chat", rest)
            case "quit":
                if not self._is_live or self._confirms(_("Leave the table?")):
                    raise Left
            case other:
                command = viewer.state and read_host_command(other, rest, viewer.state)
                link = viewer.link()
                is_done = bool(command and viewer.do(*command))
                if viewer.link() != link:
                    self._say_link()
                return is_done
        return True

    def _say_link(self) -> None:
        if link := self._viewer.link():
            self._say(link_words(link, with_code=sys.stdout.isatty()))

    def _confirms(self, question: Words) -> bool:
        self._say(joined(" ", [question, _numbered([_("Yes"), _("No")])]))
        yes = self._language(_("Yes"))
        return self._line().strip().casefold()[:1] in ("1", "y", yes.casefold()[0])

    def _pause(self, text: Words) -> None:
        """A pipe is not kept waiting: its next line is its next move."""
        self._say(joined(" ", [text, _("Press Enter.")]) if self._is_live else text)
        if self._is_live:
            self._line()

    def _say(self, words: Words) -> None:
        text = self._language(words)
        print(text, flush=True)
        self._to_erase += 1 + max(cell_len(text) - 1, 0) // shutil.get_terminal_size().columns

    def _erase(self) -> None:
        if self._is_live:
            erase_lines(self._to_erase)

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
            if line is None:
                return


def _numbered(labels: Iterable[Words]) -> Words:
    return joined(", ", (joined(" ", [str(n), label]) for n, label in enumerate(labels, 1)))
