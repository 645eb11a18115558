"""The viewer of whoever runs the table."""

from cabo import Record, Rules
from cabo_net.host.host import Host
from cabo_net.messages import Command
from cabo_net.phrase import Words, _, joined
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.table import (
    assist_words,
    bot_choices,
    clock_words,
    invitation_words,
    warning_words,
    yes_or_no,
)

CLOCKS = (0, 15, 30, 60, 120)


class HostViewer(Viewer):
    """It starts the host, and closes it."""

    def __init__(self, host: Host, stays: bool = True) -> None:
        """A host who `stays` after a game can start another from the lobby."""
        super().__init__([host.connect(seat) for seat in host.table.setup.hosts])
        self.host, self.has_company = host, bool(host.invitation)
        self._had_game = bool(host.table.play)
        host.table.goes_on = self.has_company and stays
        host.start()

    @property
    def begins_in_lobby(self) -> bool:
        return self.has_company and not self._had_game

    def pause_reason(self) -> Words:
        if self.state and self.state.paused and (error := self.host.table.save_error):
            words = _("Cannot save ({reason}). Make room, then carry on.")
            if isinstance(error, PermissionError):
                words = _("Cannot save ({reason}). Close what uses the file, then carry on.")
            return words.format(reason=error.strerror)
        return super().pause_reason()

    def invitation(self) -> Words:
        return invitation_words(*self.host.invitation) if self.host.invitation else ""

    def link(self) -> str:
        return self.host.link

    def record(self) -> Record | None:
        play = self.host.table.play
        return play.record if play and play.game.over else self.host.table.last_game

    def leave_warning(self) -> Words:
        if not (self.state and self.state.view):
            return ""
        saved = _("The game is saved, and you can go on with it later.")
        others = _("The others can wait for you, or one of them can take over.")
        return joined(" ", [saved, others]) if self.has_company else saved

    def resume_hint(self) -> Words:
        if self.is_over or not (self.state and self.state.view):
            return ""
        words = _("The game is saved. Go on with it from the menu, or with: {command}")
        return words.format(command=f"cabo {'host' if self.has_company else 'play'} --resume")

    def offers(self) -> dict[str, Words]:
        offers, state = super().offers(), self.state
        if not state:
            return offers
        if not state.view:
            offers |= {"start": _("Start the game"), "assist": assist_words(state.assist)}
            offers["change-rules"] = _("Change the rules")
            if len(state.seats) < state.size:
                offers["add-bot"] = _("Add a bot")
            if self.subjects("remove"):
                offers["remove"] = _("Remove a player or a bot")
            if self.has_company and (state.seat is not None or len(state.seats) < state.size):
                offers["own-seat"] = _("I play too: {choice}").format(
                    choice=yes_or_no(state.seat is not None)
                )
        if self.host.phone_server and not (state.view and self.link()):
            choice = yes_or_no(bool(self.link()))
            offers["phones"] = _("Phones can join: {choice}").format(choice=choice)
        if self.link():
            offers["renew-link"] = _("Make a new link for phones")
        if self.is_over and not self.ended and not state.goes_on:
            offers["rematch"] = _("Rematch")
        if self.subjects("stand-in"):
            offers["stand-in"] = _("Let a bot play for somebody")
        if self.subjects("free-seat"):
            offers["free-seat"] = _("Give a seat to a newcomer")
        if state.paused:
            offers["carry-on"] = _("Carry on")
        elif self.has_company:
            offers["pause"] = _("Pause")
        if self.has_company:
            offers["clock"] = clock_words(state.turn_seconds)
            offers["invitation"] = _("Address and code")
        return offers

    def subjects(self, action: str) -> dict[str, Words]:
        state = self.state
        others = [s for n, s in enumerate(state.seats) if n != state.seat] if state else []
        if action == "remove":
            return {seat.key.hex(): seat.name for seat in others}
        playing = others if state and state.view and not state.is_over else []
        if action == "free-seat":
            return {s.key.hex(): s.name for s in playing if s.presence in ("dropped", "left")}
        if action == "stand-in":
            waited_for = (s for s in playing if s.role == "person" and not s.stand_in)
            return {s.key.hex(): s.name for s in waited_for if self.has_company}
        if action == "clock":
            return {str(seconds): clock_words(seconds) for seconds in CLOCKS}
        return bot_choices() if action == "add-bot" else {}

    def do(self, action: str, subject: str = "") -> bool:
        match action:
            case "start" | "rematch":
                self._send(Command("start"))
            case "assist" | "pause" | "carry-on" | "own-seat":
                self._send(Command(action))
            case "phones" if self.link():
                self.host.stop_phones()
            case "phones" if self.host.phone_server:
                self.host.serve_phones()
            case "renew-link":
                self.host.renew_link()
            case "add-bot":
                self._send(Command(action, bot=subject))
            case "clock":
                self._send(Command(action, seconds=float(subject) or None))
            case "remove" | "free-seat" | "stand-in":
                self._send(Command(action, bytes.fromhex(subject)))
            case _:
                return super().do(action, subject)
        return True

    def set_rules(self, rules: Rules) -> None:
        self._send(Command("rules", rules=rules))

    def update(self) -> list[Words]:
        lines = super().update()
        while not self.host.bot_failures.empty():
            lines.append(warning_words(self.host.bot_failures.get()))
        return lines

    def _disconnect(self) -> None:
        self.host.close()
        super()._disconnect()
