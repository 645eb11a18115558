"""Reading a typed line as steps of a choice, or as a host's command."""

import re
import unicodedata

from cabo.moves import Place
from cabo.text import clean_name
from cabo_bots.builtin import BUILT_INS
from cabo_net.messages import State
from cabo_net.phrase import Words, _
from cabo_net.viewer.choice import Choice
from cabo_net.words.language import ENGLISH, Language

_COMMANDS = {
    "start": "start",
    "pause": "pause",
    "go": "carry-on",
    "web": "phones",
    "renew": "renew-link",
}


def read_move(
    choice: Choice, line: str, say: Language = ENGLISH
) -> tuple[Choice, str | None, Words]:
    """The choice as it now stands, the move if it is whole, and what was wrong, if anything."""
    words = unicodedata.normalize("NFKC", line).casefold().replace(",", " ").split()
    if words[:1] == [choice.verb]:
        del words[0]
    for index, word in enumerate(words):
        if action := _action(choice, word, say):
            move = choice.press(action)
        elif (place := _place(choice, word)) and place in choice.targets():
            move = choice.pick(place)
        else:
            problem = _("{word} is not one of the choices.").format(word=repr(word[:20]))
            return Choice(choice.view), None, problem
        if move:
            labels = " ".join(say(button.label).casefold() for button in choice.buttons()).split()
            if any(extra not in labels for extra in words[index + 1 :]):
                return Choice(choice.view), None, _("That is more than this move needs.")
            return choice, move, ""
    return choice, choice.press("confirm") if choice.is_exchange and choice.picked else None, ""


def read_host_command(word: str, rest: str, state: State) -> tuple[str, str] | None:
    """An action and its subject. `rest` names a built-in or a player."""
    wanted = clean_name(rest).casefold()
    key = next((seat.key for seat in state.seats if seat.name.casefold() == wanted), None)
    if word == "add" and wanted in BUILT_INS:
        return "add-bot", wanted
    if word == "remove" and key:
        return "free-seat" if state.view else "remove", key.hex()
    action = _COMMANDS.get(word)
    if action == "phones" and state.view:
        return None
    return (action, "") if action else None


def _action(choice: Choice, word: str, say: Language) -> str | None:
    for number, button in enumerate(choice.buttons(), 1):
        spellings = (button.action, button.key, say(button.label).casefold().split()[0])
        if word in spellings or (word == str(number) and not choice.verb):
            return button.action
    return None


def _place(choice: Choice, word: str) -> Place | None:
    """A slot needs its player's letter only when several rows are on offer."""
    found = re.fullmatch(r"([a-z]?)([0-9]{1,2})", word)
    seats = {seat for seat, _slot in choice.targets()}
    if not found or not choice.verb or (not found[1] and len(seats) != 1):
        return None
    return ord(found[1]) - ord("a") if found[1] else seats.pop(), int(found[2]) - 1
