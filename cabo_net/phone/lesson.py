"""The lesson, on a phone."""

from cabo_net.phone.requests import Pick, Press
from cabo_net.phone.viewer import PhoneViewer
from cabo_net.phrase import Words, _
from cabo_net.viewer.lesson import Tutor, steps
from cabo_net.words.language import Language


class PhoneLesson(PhoneViewer):
    """A phone's viewer whose host is the tutor."""

    has_company = False

    def __init__(self, name: str, language: Language) -> None:
        super().__init__(Tutor(name, language))
        self._is_over = False

    @property
    def is_finished(self) -> bool:
        return self._is_over

    def offers(self) -> dict[str, Words]:
        return {}

    def tap(self, request: Press | Pick, now: float) -> None:
        if self.situation == "round-over":
            self._is_over = request.question == self.question
        else:
            super().tap(request, now)

    def prompt(self) -> Words:
        moment = self.playback.moment
        if self.situation == "round-over":
            return _("That is Cabo!")
        return steps()[moment.state.number][0] if moment and self.can_move else super().prompt()

    def guide(self) -> Words:
        if self.situation == "round-over":
            return _("Rounds go on until somebody's total passes 100, and the lowest total wins.")
        if choice := self.choice:
            return super().prompt() if choice.is_half_made else ""
        return super().guide()
