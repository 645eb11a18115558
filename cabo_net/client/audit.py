"""A client's own record of the finished rounds, checked against what it was shown."""

import msgspec

from cabo import CaboError, Record, View
from cabo.record import FORMAT, RoundRecord, stored_rules
from cabo_net.messages import RoundOver, State

MAX_VIEWS = 2000


class Audit:
    """Holds the views of a round until the host's record of it comes."""

    def __init__(self) -> None:
        self.rounds: list[RoundRecord] = []
        self.is_sound = True
        self._starter = 0
        self._stand_ins: tuple[int, ...] = ()
        self._shown: dict[int, View] = {}

    def saw(self, state: State) -> None:
        if state.view and len(self._shown) < MAX_VIEWS:
            self._shown.setdefault(state.step, state.view)
            if state.view.round == 1:
                self._starter = state.view.starter

    def add(self, round_over: RoundOver, state: State) -> bool:
        """Return whether a finished round agrees with the rules and with every view of it."""
        self.rounds.append(RoundRecord(round_over.deck, round_over.moves, round_over.reshuffles))
        self._starter = round_over.starter
        self._stand_ins += round_over.stand_ins
        number = len(self.rounds)
        try:
            for step, game in enumerate(self.record(state).steps(seed=0)):
                shown = self._shown.get(step)
                if shown and not _agree(shown, game.view(shown.seat), shown.round <= number):
                    raise CaboError
            shown_scores = state.view.scores[:number] if state.view else ()
            agrees = game.view(None).scores == shown_scores and all(
                view.round > number for later, view in self._shown.items() if later > step
            )
        except CaboError:
            agrees = False
        self._shown = {step: view for step, view in self._shown.items() if view.round > number}
        self.is_sound &= agrees
        return agrees

    def record(self, state: State) -> Record:
        return Record(
            format=FORMAT,
            rules=stored_rules(state.rules),
            players=[seat.name for seat in state.seats],
            starter=self._starter,
            rounds=list(self.rounds),
            stand_ins=self._stand_ins,
        )


def _agree(shown: View, true: View, deck_is_known: bool) -> bool:
    if shown.seat is None:  # A spectator is sent only the latest events.
        true = msgspec.structs.replace(true, events=true.events[-len(shown.events) :])
    if deck_is_known:
        return shown == true
    return (shown.events, shown.totals) == (true.events, true.totals)
