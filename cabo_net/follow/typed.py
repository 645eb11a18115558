"""Reading a typed line as steps of a choice, or as a host's command."""

import re
import unicodedata

from cabo.marks import Place
from cabo.text import clean_name
from cabo_bots.ladder import LADDER
from cabo_net.follow.choice import Choice
from cabo_net.i18n import _
from cabo_net.messages import Command, State


def read_move(choice: Choice, line: str) -> tuple[Choice, str | None, str]:
    """The choice as it now stands, the move if it is whole, and what was wrong, if anything."""
    words = unicodedata.normalize("NFKC", line).casefold().replace(",", " ").split()
    if words[:1] == [choice.verb]:
        del words[0]
    for index, word in enumerate(words):
        if action := _action(choice, word):
            move = choice.press(action)
        elif (place := _place(choice, word)) and place in choice.targets():
            move = choice.pick(place)
        else:
            problem = _("{word} is not one of the choices.").format(word=repr(word[:20]))
            return Choice(choice.view), None, problem
        if move:
            labels = " ".join(button.label.casefold() for button in choice.buttons()).split()
            if any(extra not in labels for extra in words[index + 1 :]):
                return Choice(choice.view), None, _("That is more than this move needs.")
            return choice, move, ""
    return choice, choice.press("confirm") if choice.is_exchange and choice.picked else None, ""


def read_host_command(word: str, rest: str, state: State) -> Command | None:
    """`rest` names a built-in or a player."""
    wanted = clean_name(rest).casefold()
    key = next((seat.key for seat in state.seats if seat.name.casefold() == wanted), None)
    if word == "add" and wanted in LADDER:
        return Command("add-bot", bot=wanted)
    if word == "remove" and key:
        return Command("free-seat" if state.view else "remove", key)
    commands = {"start": Command("start"), "pause": Command("pause"), "go": Command("carry-on")}
    return commands.get(word)


def _action(choice: Choice, word: str) -> str | None:
    for number, button in enumerate(choice.buttons(), 1):
        spellings = (button.action, button.key, button.label.casefold().split()[0])
        if word in spellings or (word == str(number) and not choice.verb):
            return button.action
    return None


def _place(choice: Choice, word: str) -> Place | None:
    """A slot needs its player's letter only when several rows are on offer."""
    found = re.fullmatch(r"([a-e]?)([0-9]{1,2})", word)
    seats = {seat for seat, _slot in choice.targets()}
    if not found or not choice.verb or (not found[1] and len(seats) != 1):
        return None
    return ord(found[1]) - ord("a") if found[1] else seats.pop(), int(found[2]) - 1
