"""What whoever runs a table can do, each action declared once.

The host checks each `Command` against this table, and every front end offers what it allows. An
action has its effect in `Table._perform`, and its label in words/actions.py.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from cabo import Rules
from cabo.rules import PRESETS
from cabo_bots.builtin import BUILT_INS
from cabo_net.messages import Authority, Phase, SeatInfo, State

Question = Literal["bot", "player", "seconds", "rules"]

SHORT_GAMES = {"3-rounds": 3, "5-rounds": 5}
"""Each sets `max_rounds` and keeps the other rules. A phone has no way to edit them one by one."""
_USUAL_ANSWERS = {
    "bot": BUILT_INS,
    "seconds": ("0", "15", "30", "60", "120"),
    "rules": (*PRESETS, *SHORT_GAMES),
}


class Action(NamedTuple):
    """Who may do something and when, and what it asks."""

    when: tuple[Phase, ...]
    word: str = ""
    """What is typed for it in plain text, where it can also be chosen from the menu."""
    asks: Question | None = None
    who: Authority = "leader"
    only_if: Callable[[State], object] = lambda state: True
    whom: Callable[[SeatInfo], object] = lambda seat: True
    """If it asks for a player: the others that it can be done to."""
    needs_company: bool = False
    """Whether it is offered only where people on other machines can join."""
    falls_to_players: bool = False
    """Whether any player may do it at a table that nobody runs."""

    def is_allowed(self, state: State) -> bool:
        """Return whether the client that is sent this state may do it now."""
        is_anybodys = self.falls_to_players and state.starts_when_full and state.own_seat
        may = (is_anybodys or state.authority in ("owner", self.who)) and state.phase in self.when
        return bool(may and self.only_if(state) and (not self.asks or self.answers(state)))

    def answers(self, state: State) -> list[str]:
        """List the answers that a menu offers. A player is named by their key, in hexadecimal."""
        if self.asks != "player":
            return list(_USUAL_ANSWERS.get(self.asks or "", ()))
        others = (seat for number, seat in enumerate(state.seats) if number != state.seat)
        return [seat.key.hex() for seat in others if self.whom(seat)]

    def accepts(self, state: State, subject: str | Rules) -> bool:
        """Return whether that client may do it now, with this answer."""
        if isinstance(subject, Rules):
            is_valid = self.asks == "rules"
        elif self.asks == "seconds":
            is_valid = bool(re.fullmatch("[0-9]{1,5}", subject))
        else:
            is_valid = not self.asks or subject in self.answers(state)
        return is_valid and self.is_allowed(state)


_LOBBY: tuple[Phase, ...] = ("lobby",)
_PLAYING: tuple[Phase, ...] = ("playing",)
_ALWAYS: tuple[Phase, ...] = ("lobby", "playing", "over")

ACTIONS = {
    "start": Action(_LOBBY, "start"),
    "rematch": Action(("over",), "start", only_if=lambda state: not state.goes_on),
    "carry-on": Action(_ALWAYS, "go", only_if=lambda state: state.paused),
    "let-back": Action(
        _PLAYING, "let", "player", whom=lambda seat: seat.is_claimed, falls_to_players=True
    ),
    "add-bot": Action(_LOBBY, "add", "bot", only_if=lambda state: state.has_free_seat),
    "remove": Action(_LOBBY, "remove", "player"),
    "pause": Action(_PLAYING, "pause", only_if=lambda state: not state.paused, needs_company=True),
    "stand-in": Action(
        _PLAYING,
        "bot",
        "player",
        whom=lambda seat: not (seat.built_in or seat.stand_in),
        needs_company=True,
    ),
    "own-seat": Action(
        _LOBBY,
        who="owner",
        only_if=lambda state: state.own_seat or state.has_free_seat,
        needs_company=True,
    ),
    "assist": Action(_LOBBY),
    "clock": Action(_ALWAYS, "clock", "seconds", needs_company=True),
    "change-rules": Action(_LOBBY, "set", "rules"),
    "free-seat": Action(
        _PLAYING, "remove", "player", whom=lambda seat: seat.presence in ("dropped", "left")
    ),
}
"""In the order of the menus."""


def actions_in(phase: Phase) -> list[str]:
    return [name for name, action in ACTIONS.items() if phase in action.when]
