"""The viewer of whoever runs the table."""

from cabo import Record, Rules
from cabo_net.host.host import Host
from cabo_net.phrase import Words, _, joined
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.table import (
    invitation_words,
    warning_words,
    yes_or_no,
)


class HostViewer(Viewer):
    """The host's own viewer, which starts the host and closes it."""

    def __init__(self, host: Host, stays: bool = True) -> None:
        """Watch the host's table. One who `stays` after a game can start another from the lobby."""
        super().__init__([host.connect(seat) for seat in host.table.setup.hosts])
        self.host, self.has_company = host, bool(host.invitation)
        self.begins_in_lobby = self.has_company and not host.table.play
        host.table.goes_on = self.has_company and stays
        host.start()

    def pause_reason(self) -> Words:
        if self.latest_state and self.latest_state.paused and (error := self.host.table.save_error):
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
        if not (self.latest_state and self.latest_state.view):
            return ""
        saved = _("The game is saved, and you can go on with it later.")
        others = _("The others can wait for you, or one of them can take over.")
        return joined(" ", [saved, others]) if self.has_company else saved

    def resume_hint(self) -> Words:
        if self.stage != "playing":
            return ""
        words = _("The game is saved. Go on with it from the menu, or with: {command}")
        return words.format(command=f"cabo {'host' if self.has_company else 'play'} --resume")

    def offers(self) -> dict[str, Words]:
        """Add what only this machine can do: show the invitation, and serve phones."""
        offers, link = super().offers(), self.link()
        if self.host.phone_server and not (link and self.host.table.play):
            offers["phones"] = _("Phones can join: {choice}").format(choice=yes_or_no(bool(link)))
        if link:
            offers["renew-link"] = _("Make a new link for phones")
        if self.has_company:
            offers["invitation"] = _("Address and code")
        return offers

    def do(self, action: str, subject: str | Rules = "") -> None:
        if action == "phones" and self.link():
            self.host.stop_phones()
        elif action == "phones" and self.host.phone_server:
            self.host.serve_phones()
        elif action == "renew-link":
            self.host.renew_link()
        else:
            super().do(action, subject)

    def update(self) -> list[Words]:
        lines = super().update()
        while not self.host.bot_failures.empty():
            lines.append(warning_words(self.host.bot_failures.get()))
        return lines

    def _disconnect(self) -> None:
        self.host.close()
        super()._disconnect()
