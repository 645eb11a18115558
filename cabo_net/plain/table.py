"""A table in lines of text, for screen readers and pipes."""

from string import ascii_uppercase
from time import monotonic

from cabo_net.menus import table as menu
from cabo_net.menus.front_end import FrontEnd, Outcome
from cabo_net.phrase import Words, _, joined
from cabo_net.plain.house_rules import run_rules_command
from cabo_net.plain.lines import Lines
from cabo_net.plain.typed import numbered, read_action, read_move
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.hints import hint_for
from cabo_net.viewer.narration import log_of, note_of, row_lines
from cabo_net.viewer.scene import Scene
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.actions import typed_actions
from cabo_net.words.game import listed, winner_words
from cabo_net.words.rules import differences
from cabo_net.words.table import chat_line, lobby_notes, stand_in_words, start_words, tally_words

ANSWER_SECONDS = 2.0


class Done(Exception):
    """This person is done with the table."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class PlainTable:
    """Tells what a viewer shows, and asks for what it offers."""

    def __init__(self, front: FrontEnd, lines: Lines, viewer: Viewer) -> None:
        self._front, self._lines, self._say = front, lines, lines.say
        self._viewer, self._playback = viewer, viewer.playback
        self._status: Words = ""
        self._has_told_result = self._was_held_up = False

    async def play(self) -> Outcome:
        viewer, lines = self._viewer, self._lines
        if viewer.invitation():
            await self._front.show_invitation(viewer)
        self._say(_("Type help at any time for the commands."))
        viewer.on_news, lines.on_wakeup = lines.wakeup.set, self._take_in_changes
        lines.wakeup.set()
        try:
            while not viewer.is_finished:
                await self._next()
        except Done as done:
            return done.outcome
        finally:
            lines.on_wakeup, lines.is_obsolete = lambda: None, lambda: False
        return "learnt"

    async def _next(self) -> None:
        viewer, playback = self._viewer, self._playback
        self._lines.is_obsolete = lambda: False
        if playback.stream.moments:
            self._has_told_result = False
            self._show(playback.advance(monotonic()))
        elif (holder := playback.next_holder()) is not None:
            playback.hand_over(holder)
            seat = viewer.latest_state.seat if viewer.latest_state else None
            self._pause(_("Pass the keyboard to {name}.").format(name=viewer.names[seat or 0]))
        elif viewer.can_move:
            await self._take_turn()
        elif viewer.stage == "result" and (viewer.ended or not self._has_told_result):
            await self._end_game()
        elif self._lines.has_typed:
            if (
                not await self._run_command(self._lines.read() or "")
                and not viewer.resume_control()
            ):
                self._say(_("It is not your turn. Type help for the commands."))
        elif not self._lines.is_live and self._leads_the_lobby():
            await self._take_piped_command()
        else:
            self._lines.wait()

    def _leads_the_lobby(self) -> bool:
        state = self._viewer.latest_state
        return bool(state and state.authority == "leader" and not state.view)

    async def _take_piped_command(self) -> None:
        """Run a pipe's next line, and give the table time to answer before the one after it."""
        self._lines.is_obsolete = lambda: not self._leads_the_lobby()
        if (line := self._lines.read()) is None:
            return
        state, until = self._viewer.latest_state, monotonic() + ANSWER_SECONDS
        if not await self._run_command(line):
            self._say(_("It is not your turn. Type help for the commands."))
            return
        while self._viewer.latest_state is state and monotonic() < until:
            self._lines.wait()

    async def _end_game(self) -> None:
        """Finish a game. A pipe holds one game's moves, so it gets no question about another."""
        viewer, moment = self._viewer, self._playback.moment
        assert moment
        if not self._has_told_result and (viewer.ended or not self._lines.is_live):
            self._say(winner_words(moment.view.winners, viewer.names))
        if viewer.ended or not self._lines.is_live:
            raise Done("left")
        self._has_told_result = True
        self._lines.is_obsolete = lambda: bool(viewer.ended or viewer.stage != "result")
        await self._perform("result")
        if viewer.offered("lobby"):
            viewer.do("lobby")

    def _take_in_changes(self) -> None:
        viewer = self._viewer
        self._say(*viewer.update(), *map(chat_line, viewer.chat.read()))
        if viewer.ended and viewer.stage != "result":
            if viewer.stage != "between-games":
                raise Done("ended")
            self._say(viewer.ended.phrase)
            raise Done("left")
        if (status := self._waiting_words()) not in (self._status, ""):
            self._say(status)
        if self._was_held_up and viewer.is_at_game and not viewer.pause_reason():
            self._say(
                joined(" ", [_("The game goes on."), _("Your turn.") if viewer.can_move else ""])
            )
        self._status, self._was_held_up = status, bool(viewer.pause_reason())

    def _waiting_words(self) -> Words:
        viewer = self._viewer
        state = self._viewer.latest_state
        pause_reason = self._viewer.pause_reason()
        if viewer.has_no_host:
            way_on = _("If it is gone for good, one of you quits and runs: {command}")
            return joined(" ", [pause_reason, way_on.format(command="cabo host --take-over")])
        if pause_reason:
            go = _("Type go to carry on.") if viewer.offered("carry-on") else ""
            return joined(" ", [pause_reason, go])
        if state and viewer.has_stand_in:
            return joined(" ", [stand_in_words(state), _("Press Enter.")])
        if not state or state.view or viewer.is_at_game:
            return ""
        ending = start_words(state)
        if viewer.offered("start"):
            ending = _("Type start to begin, or menu.")
        elif viewer.offered("sit"):
            ending = joined(" ", [ending, _("To take a seat, type menu.")])
        seated = joined("", [_("At the table:"), " ", listed(viewer.names), ". ", ending])
        notes = joined(" · ", lobby_notes(state))
        return joined("\n", [tally_words(state), notes, differences(state.rules), seated])

    def _show(self, scene: Scene) -> None:
        self._say(*log_of(scene, self._viewer.names))
        if scene.scores:
            self._describe(scene)
            (self._pause if self._playback.waiting else self._say)(_("The round is over."))
        elif scene.covered:
            self._lines.begin_secret()
            self._pause(note_of(scene))
            while self._lines.is_live and self._playback.is_meant_for_the_last_scene(monotonic()):
                self._pause("")
            self._lines.erase_secret()
        elif note := note_of(scene):
            self._say(note)
        if self._playback.waiting:
            self._playback.go_on(monotonic())

    async def _take_turn(self) -> None:
        viewer, lines, moment = self._viewer, self._lines, self._playback.moment
        assert moment
        if moment.view.phase != "drawn" or not self._playback.stream.asked:
            self._describe(moment.scene)
        if moment.view.phase == "turn" and self._front.preferences.bell and lines.is_live:
            print("\a", end="")
        lines.begin_secret()
        choice, move = Choice(moment.view), None
        if guide := viewer.guide():
            self._say(guide)

        def is_answered() -> bool:
            """Return whether a stand-in has answered, after a timeout or this machine's sleep."""
            state = viewer.latest_state or moment.state
            return (state.game, state.number) != (moment.state.game, moment.state.number)

        lines.is_obsolete = is_answered
        while not move:
            buttons = numbered(button.label for button in choice.buttons())
            self._say(joined(" ", [choice.prompt(), self._example(choice) or buttons]))
            if (line := lines.read()) is None or is_answered():
                return
            if not await self._run_command(line):
                say = self._front.preferences.say
                choice, move, problem = read_move(choice, line, viewer.names, say)
                self._say(*filter(None, [problem]))
            if move == "cabo" and lines.is_live and not await self._confirms(_("Call Cabo?")):
                move = None
        if moment.view.phase == "drawn":
            lines.erase_secret()
        viewer.move(move)

    def _example(self, choice: Choice) -> Words:
        if not choice.verb:
            return ""
        seat, slot = choice.targets()[0]
        letter = "" if seat == choice.view.seat else ascii_uppercase[seat]
        example = "1 2" if choice.verb == "look" else f"{letter}{slot + 1}"
        return _("For example: {example}").format(example=example)

    def _describe(self, scene: Scene) -> None:
        self._say(*row_lines(scene, self._viewer.names))

    async def _run_command(self, line: str) -> bool:
        """Run the line if it is a command and not a move, and return whether it was."""
        viewer, moment, link = self._viewer, self._playback.moment, self._viewer.link()
        state = viewer.latest_state
        word, _space, rest = line.strip().partition(" ")
        match word := word.lower():
            case "help" | "?":
                self._help()
            case "menu" if viewer.stage == "result":
                self._has_told_result = False
            case "menu" | "rules" | "scores" | "review" | "settings":
                await self._perform(word)
            case "set" | "save" if viewer.offered("change-rules"):
                self._say(*run_rules_command(word, rest.strip(), viewer))
            case "table" if moment:
                self._describe(moment.scene)
            case "hint" if viewer.offered("hint"):
                self._say(hint_for(self._playback).words)
            case "hint":
                self._say(
                    _(
                        "Hints are for your own turn, against bots alone or with known cards "
                        "visible."
                    )
                )
            case "say":
                viewer.do("chat", rest)
            case "start" if viewer.offered("start"):
                await self._perform(word)
            case "quit":
                if not self._lines.is_live or await self._confirms(_("Leave the table?")):
                    raise Done("left")
            case "web" if viewer.offered("phones") and not viewer.is_at_game:
                viewer.do("phones")
            case "renew" if viewer.offered("renew-link"):
                viewer.do("renew-link")
            case _ if state and (command := read_action(word, rest, state)):
                viewer.do(*command)
            case _:
                return False
        is_shown = word == "menu" and viewer.is_at_game  # Without a lobby, the menu shows it.
        if viewer.link() not in (link, "") and not is_shown:
            await self._front.show_invitation(viewer)
        return True

    def _help(self) -> None:
        self._say(
            _(
                "Choose by number or by word. Cards can follow: slots of your own as 1 2, "
                "another player's as B3. Commands: menu, table, scores, rules, hint, say TEXT, "
                "quit."
            )
        )
        if self._viewer.offered("clock"):
            self._say(typed_actions(), _("For the rules: set, to list what can be set; save NAME."))
        if self._viewer.offered("invitation"):
            self._say(_("For phones: web, to let them join or not; renew, for a new link."))

    async def _perform(self, action: str) -> None:
        if outcome := await menu.perform(self._front, self._viewer, action):
            raise Done(outcome)

    async def _confirms(self, question: Words) -> bool:
        return await self._front.choose(question, {"yes": _("Yes"), "no": _("No")}) == "yes"

    def _pause(self, text: Words) -> None:
        """Wait for the reader. A pipe is not kept waiting, since its next line is its next move."""
        self._say(joined(" ", [text, _("Press Enter.")]) if self._lines.is_live else text)
        if self._lines.is_live:
            self._lines.read()
