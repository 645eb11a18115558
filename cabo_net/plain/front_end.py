"""The menus' questions as numbered lists."""

import sys
from collections.abc import Callable
from contextlib import suppress

from cabo import Rules
from cabo_net.host.opening import HostChoice
from cabo_net.menus.front_end import Flow, FrontEnd, Labels, Look, Outcome, T
from cabo_net.phrase import Words, _, joined, labelled
from cabo_net.plain.lines import InputEnded, Lines
from cabo_net.plain.table import PlainTable
from cabo_net.plain.typed import not_a_choice, numbered, read_answer
from cabo_net.viewer.preferences import Preferences
from cabo_net.viewer.replay import ReplayOptions, review_lines, transcript
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.link import link_words
from cabo_net.words.rules import rule_words
from cabo_net.words.sheet import Sheet


class PlainFrontEnd(FrontEnd):
    """The front end in plain text. It blocks, so no coroutine of it is ever suspended."""

    is_typed = True

    def __init__(self, preferences: Preferences, hosting: HostChoice) -> None:
        super().__init__(preferences, hosting)
        self._lines = Lines(preferences)

    def follow(self, flow: Flow) -> None:
        """Follow the table without an event loop, which would hold back a Ctrl-C."""
        with suppress(StopIteration, InputEnded):
            next(flow(self).__await__())

    async def choose(
        self,
        title: Words,
        choices: Labels,
        start: str | None = None,
        body: Words | Sheet = "",
        look: Look = "",
    ) -> str | None:
        await self.tell(title, body)
        self._lines.say(numbered(choices.values(), "\n" if len(choices) > 2 else ", "))
        if start and start in choices:
            self._lines.say(
                _("Enter alone: {answer}").format(answer=list(choices).index(start) + 1)
            )
        while (line := self._lines.read()) is not None:
            if not line.strip() and look != "home":
                return start
            if answer := read_answer(choices, line, self.preferences.say):
                return answer
            self._lines.say(not_a_choice(line.strip()))
        return None

    async def ask(
        self, title: Words, advice: Words = "", value: str = "", limit: int = 200
    ) -> str | None:
        alone = _("Enter alone: {answer}").format(answer=value) if value else ""
        self._lines.say(*filter(None, (advice, labelled(title, alone))))
        line = self._lines.read()
        return None if line is None else line.strip()[:limit] or value or None

    async def tell(self, title: Words, body: Words | Sheet) -> None:
        self._lines.say(joined("\n", [title, body.in_lines() if isinstance(body, Sheet) else body]))

    async def show_rules(self, rules: Rules) -> None:
        self._lines.say(*(labelled(heading, text) for heading, text in rule_words(rules)))

    async def show_invitation(self, viewer: Viewer) -> None:
        self._lines.say(viewer.invitation())
        if link := viewer.link():
            self._lines.say(link_words(link, with_code=sys.stdout.isatty()))

    async def replay(self, study: ReplayOptions) -> None:
        """Print a replay. The coach's review comes alone, since its game has just been told."""
        is_review = study.coach and study.seat is not None
        self._lines.say(
            *(review_lines(study.record, study.seat or 0) if is_review else transcript(study))
        )

    async def attend(self, viewer: Viewer) -> Outcome:
        return await PlainTable(self, self._lines, viewer).play()

    async def wait_for(self, work: Callable[[], T]) -> T:
        return work()

    async def wait_or_choose(
        self, work: Callable[[], T], title: Words, body: Words, choices: Labels
    ) -> T:
        self._lines.say(body)
        return work()
