"""A move in the making. All that it knows of the rules is the view's options."""

from collections.abc import Mapping
from typing import NamedTuple

from cabo import View
from cabo.moves import Place, parse, write
from cabo_net.phrase import Phrase, Words, _
from cabo_net.viewer.scene import Pile

KEYS = {
    "draw": "d",
    "take": "t",
    "cabo": "c",
    "discard": "x",
    "left": "l",
    "right": "r",
    **dict.fromkeys(("replace", "confirm"), "e"),
    **dict.fromkeys(("peek", "spy", "swap"), "p"),
}
"""The letter for each action, wherever there is a keyboard."""


class Button(NamedTuple):
    """Something that can be chosen."""

    action: str
    label: Words
    key: Words = ""


def as_buttons(labels: Mapping[str, Words], key: Words = "") -> list[Button]:
    return [Button(action, label, key) for action, label in labels.items()]


class Choice:
    """The steps that a person has taken toward a move."""

    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self.view, self._seat = view, view.seat
        self._options = [parse(move) for move in view.options]
        self._first = "look" if view.phase == "look" else None
        self.verb: str | None = self._first
        self.picked: list[Place] = []

    @property
    def is_exchange(self) -> bool:
        return self.verb in ("take", "replace")

    @property
    def is_half_made(self) -> bool:
        return bool(self.picked) or self.verb != self._first

    def prompt(self) -> Phrase:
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

    def explanation(self) -> Words:
        """Explain what the prompt leaves unsaid, for somebody who has never played."""
        verbs = {move.verb for move in self._options}
        if self.verb == "look":
            return _("The lowest sum wins the round, but you see these cards only once.")
        if self.is_exchange:
            return _("The new card takes its place. Get rid of high cards.")
        if self.verb or self.view.phase == "place":
            return ""
        if "cabo" in verbs:
            return _("Get a lower card, or call Cabo if you think that your row is the lowest.")
        if self.view.phase == "turn":
            return _("One more chance to get a lower card.")
        powers = {
            "peek": _("Keep it, or throw it away to peek at one of your cards."),
            "spy": _("Keep it, or throw it away to spy on another player's card."),
            "swap": _("Keep it, or throw it away to swap a card with another player."),
        }
        keep = _("If it is low, exchange it for one of your cards. If not, discard it.")
        return next((words for power, words in powers.items() if power in verbs), keep)

    def buttons(self) -> list[Button]:
        top = self.view.discards[-1] if self.view.discards else ""
        labels = {
            "draw": _("Draw"),
            "take": _("Take the {card}").format(card=top),
            "cabo": _("Call Cabo"),
            "replace": _("Exchange"),
            "peek": _("Peek"),
            "spy": _("Spy"),
            "swap": _("Swap"),
            "discard": _("Discard"),
            "left": _("Left end"),
            "right": _("Right end"),
            "confirm": _("Exchange"),
            "back": _("Back"),
        }
        actions = set() if self.verb else {move.verb for move in self._options}
        if self.is_exchange and self.picked:
            actions.add("confirm")
        if self.is_half_made:
            actions.add("back")
        return [Button(a, label, KEYS.get(a, "")) for a, label in labels.items() if a in actions]

    def targets(self) -> list[Place]:
        """List the cards that can be picked. With a drawn card, picking one starts an exchange."""
        found: set[Place] = set()
        for move in self._options:
            if move.verb != (self.verb or "replace"):
                continue
            if move.target and (self.picked or not move.slots):
                found.add(move.target)
            else:
                found.update((self._seat, slot) for slot in move.slots)
        return sorted(found)

    def action_for(self, pile: Pile) -> str | None:
        """Return what touching that pile would mean now."""
        meant = {"deck": ("draw",), "discard": ("take", "discard"), "hand": ("replace",)}[pile]
        return next((button.action for button in self.buttons() if button.action in meant), None)

    def press(self, action: str) -> str | None:
        """Take an action and, like `pick`, return the move once it is whole."""
        if action == "back" and self.picked:
            self.picked.pop()
        elif action == "back":
            self.verb = self._first
        elif action == "confirm":
            return self._move()
        elif action in self.view.options:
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
