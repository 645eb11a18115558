"""What a menu needs of a terminal's front end."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import Literal, TypeVar

from cabo import Record, Rules
from cabo_net.host.opening import HostChoice
from cabo_net.phrase import Words, _
from cabo_net.viewer.preferences import Preferences
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.sheet import Sheet

T = TypeVar("T")
Labels = Mapping[str, Words]
Look = Literal["", "wide", "home", "result"]
Outcome = Literal["left", "ended", "learnt", "take-over", "new-host", "sit"]
Flow = Callable[["FrontEnd"], Awaitable[object]]


class FrontEnd(ABC):
    """One person's terminal. A question that they dismiss is answered with None."""

    is_typed = False
    """Whether moves are typed, not picked."""

    def __init__(self, preferences: Preferences, hosting: HostChoice) -> None:
        """Set up the front end. `hosting` is how to open a LAN table, if the person wants one."""
        self.preferences, self.hosting = preferences, hosting
        self.viewer: Viewer | None = None
        """The latest, for the caller to close if the program ends in the middle of it."""

    @abstractmethod
    async def choose(
        self,
        title: Words,
        choices: Labels,
        start: str | None = None,
        body: Words | Sheet = "",
        look: Look = "",
    ) -> str | None: ...

    @abstractmethod
    async def ask(
        self, title: Words, advice: Words = "", value: str = "", limit: int = 200
    ) -> str | None: ...

    @abstractmethod
    async def tell(self, title: Words, body: Words | Sheet) -> None: ...

    @abstractmethod
    async def show_rules(self, rules: Rules) -> None: ...

    @abstractmethod
    async def show_invitation(self, viewer: Viewer) -> None: ...

    @abstractmethod
    async def replay(self, study: ReplayOptions) -> None: ...

    @abstractmethod
    async def attend(self, viewer: Viewer) -> Outcome:
        """Run the lobby and the games, for as long as the person stays at this host's table."""

    @abstractmethod
    async def wait_for(self, work: Callable[[], T]) -> T: ...

    @abstractmethod
    async def wait_or_choose(
        self, work: Callable[[], T], title: Words, body: Words, choices: Labels
    ) -> T | str | None:
        """Wait for the work's result, unless the person answers first."""

    async def pick(
        self,
        title: Words,
        choices: Labels,
        start: str | None = None,
        body: Words | Sheet = "",
        look: Look = "",
    ) -> str | None:
        """Ask for one item of a list that can be left without Esc."""
        answer = await self.choose(title, {**choices, "back": _("Back")}, start, body, look)
        return None if answer == "back" else answer

    async def confirms(self, question: Words, consequence: Words = "") -> bool:
        """Ask yes or no. No comes first, so that one Enter too many does no harm."""
        choices = {"no": _("No"), "yes": _("Yes")}
        return await self.choose(question, choices, body=consequence) == "yes"

    async def coach(self, record: Record, seat: int | None) -> None:
        await self.replay(ReplayOptions(record, seat, coach=seat is not None))
