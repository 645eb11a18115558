"""A move in the making. All that it knows of the rules is the view's options."""

from typing import NamedTuple

from cabo import View
from cabo.marks import Place
from cabo.moves import parse, write
from cabo_net.i18n import _


class Button(NamedTuple):
    action: str
    label: str
    key: str = ""


class Choice:
    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self.view, self._seat = view, view.seat
        self._options = [parse(move)[1:3] for move in view.options]
        self._first = "look" if view.phase == "look" else None
        self.verb: str | None = self._first
        self.picked: list[Place] = []

    @property
    def is_exchange(self) -> bool:
        return self.verb in ("take", "replace")

    @property
    def is_half_made(self) -> bool:
        return bool(self.picked) or self.verb != self._first

    def prompt(self) -> str:
        view = self.view
        if self.is_exchange and self.picked:
            return _("Pick more of the same value, or Enter again to exchange.")
        if self.verb == "swap" and self.picked:
            return _("Now pick another player's card.")
        if self.verb:
            return {
                "look": _("Pick two of your cards to look at."),
                "peek": _("Pick one of your cards to peek at."),
                "spy": _("Pick another player's card to spy on."),
                "swap": _("Pick one of your cards to give away."),
            }.get(self.verb, _("Pick the card to give up, or several of one value."))
        if view.phase == "drawn":
            return _("You drew this card: {value}.").format(value=view.drawn)
        if view.phase == "place" and view.drawn is None:
            return _("You get a penalty card too. At which end of your row?")
        if view.phase == "place":
            return _("No match, so you keep the new card too. At which end of your row?")
        return _("Your turn.") if view.caller is None else _("Your last turn of this round.")

    def buttons(self) -> list[Button]:
        if self.verb:
            confirm = Button("confirm", _("Exchange"), "e")
            back = Button("back", _("Back"))
            return [confirm] * (self.is_exchange and bool(self.picked)) + [back] * self.is_half_made
        top = self.view.discards[-1] if self.view.discards else ""
        verbs = {verb for verb, _numbers in self._options}
        every = (
            Button("draw", _("Draw"), "d"),
            Button("take", _("Take the {card}").format(card=top), "t"),
            Button("cabo", _("Call Cabo"), "c"),
            Button("replace", _("Exchange"), "e"),
            Button("peek", _("Peek"), "p"),
            Button("spy", _("Spy"), "p"),
            Button("swap", _("Swap"), "p"),
            Button("discard", _("Discard"), "x"),
            Button("left", _("Left end"), "l"),
            Button("right", _("Right end"), "r"),
        )
        return [button for button in every if button.action in verbs]

    def targets(self) -> list[Place]:
        """The cards that can be picked now. With a drawn card, picking one starts an exchange."""
        wanted, found = self.verb or "replace", set()
        for verb, numbers in self._options:
            if verb == wanted and (verb == "spy" or (verb == "swap" and self.picked)):
                found.add((numbers[-2], numbers[-1]))
            elif verb == wanted:
                found |= {(self._seat, slot) for slot in numbers[: 1 if verb == "swap" else None]}
        return sorted(found)

    def press(self, action: str) -> str | None:
        """Like `pick`, returns the move once it is whole."""
        if action == "back" and self.picked:
            self.picked.pop()
        elif action == "back":
            self.verb = self._first
        elif action == "confirm":
            return self._move()
        elif (action, ()) in self._options:
            return action
        else:
            self.verb = action
        return None

    def pick(self, place: Place) -> str | None:
        self.verb = self.verb or "replace"
        if place in self.picked:
            self.picked.remove(place)
            return None
        self.picked.append(place)
        needed = {"look": 2, "peek": 1, "spy": 1, "swap": 2}.get(self.verb)
        return self._move() if len(self.picked) == needed else None

    def _move(self) -> str:
        assert self.verb
        named = (place[1:] if place[0] == self._seat else place for place in self.picked)
        return write(self.verb, *(number for place in named for number in place))
