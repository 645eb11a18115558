"""The viewer of somebody who joined a table on another machine."""

from cabo import Record
from cabo_net.client.guest import Guest
from cabo_net.host.opening import HostChoice, saved_table
from cabo_net.lan.addresses import Address
from cabo_net.messages import Role
from cabo_net.phrase import Words, _
from cabo_net.viewer.host import HostViewer
from cabo_net.viewer.viewer import Viewer
from cabo_net.web.links import Link


class GuestViewer(Viewer):
    """A guest's viewer. Making one joins the table, or raises the reason why not."""

    has_company = is_remote = begins_in_lobby = True

    def __init__(self, address: Address | Link, code: str | None, name: str, role: Role) -> None:
        self.name, self.role, self._guest = name, role, Guest(address, code, name, role)
        self.address, self.code = address, self._guest.code or None
        super().__init__([self._guest.connection])

    def record(self) -> Record | None:
        return self._guest.connection.client.last_game

    def offers(self) -> dict[str, Words]:
        offers = super().offers()
        if self.could_sit:
            offers["sit"] = _("Join the table")
        if self.has_no_host:
            offers["new-host"] = _("Join the new host")
            if self._guest.copy:
                offers["take-over"] = _("Host from here")
        return offers

    def take_over(self, choice: HostChoice) -> Viewer | None:
        """Host the game from our own copy of it."""
        copy = self._guest.copy
        return HostViewer(saved_table(copy, choice)) if copy else None

    def release_seat(self) -> None:
        """Release the seat, so that a viewer of this table's new host can claim it."""
        self._guest.release_ticket()

    def _disconnect(self) -> None:
        self._guest.close()
