"""Reading a typed line as an answer, as steps of a move, or as a host's command."""

import re
from collections.abc import Iterable, Mapping, Sequence

from cabo.moves import Place
from cabo.text import clean_name, without_accents
from cabo_net.actions import ACTIONS
from cabo_net.messages import State
from cabo_net.phrase import Words, _, joined
from cabo_net.viewer.choice import Choice
from cabo_net.words.game import move_words
from cabo_net.words.language import ENGLISH, Language


def numbered(labels: Iterable[Words], separator: str = ", ") -> Words:
    return joined(separator, (joined(" ", [str(n), label]) for n, label in enumerate(labels, 1)))


def not_a_choice(word: str) -> Words:
    return _("{word} is not one of the choices.").format(word=repr(word[:20]))


def read_answer(choices: Mapping[str, Words], line: str, say: Language) -> str | None:
    """Match a typed answer to a choice: by number, by the start of its label, or by both."""
    typed = _bare(line)
    labels = [
        (key, _bare(tongue(label))) for tongue in (say, ENGLISH) for key, label in choices.items()
    ]
    for number, (key, label) in enumerate(labels[: len(choices)], 1):
        if typed in (str(number), label, f"{number} {label}"):
            return key
    begun = {key for key, label in labels if typed and (label.startswith(typed) or key == typed)}
    return begun.pop() if len(begun) == 1 else None


def read_move(
    choice: Choice, line: str, names: Sequence[str], say: Language = ENGLISH
) -> tuple[Choice, str | None, Words]:
    """Parse a typed move. Return the choice so far, the move if it is whole, and any error."""
    typed = _bare(line)
    for option in choice.view.options:  # As a hint words it.
        if typed == _bare(say(move_words(option, names))):
            return choice, option, ""
    for number, button in enumerate(choice.buttons(), 1):
        for label in (_bare(tongue(button.label)) for tongue in (say, ENGLISH)):
            typed = re.sub(rf"^({number} )?{re.escape(label)}\b", button.action, typed)
    words = typed.split()
    if words[:1] == [choice.verb]:
        del words[0]
    for index, word in enumerate(words):
        if action := _action(choice, word, say):
            move = choice.press(action)
        elif (place := _place(choice, word)) and place in choice.targets():
            move = choice.pick(place)
        else:
            return Choice(choice.view), None, not_a_choice(word)
        if move:
            if words[index + 1 :] not in ([], [move]):
                return Choice(choice.view), None, _("That is more than this move needs.")
            return choice, move, ""
    return choice, choice.press("confirm") if choice.is_exchange and choice.picked else None, ""


def read_action(word: str, rest: str, state: State) -> tuple[str, str] | None:
    """Read a line as one of a host's actions and its subject. The host judges if it is timely."""
    names = [name for name, action in ACTIONS.items() if word and action.word == word]
    if not (names and (state.authority or ACTIONS[names[0]].is_allowed(state))):
        return None
    name = next((name for name in names if state.phase in ACTIONS[name].when), names[0])
    wanted, asks = clean_name(rest).casefold(), ACTIONS[name].asks
    if asks == "player":
        keys = (seat.key.hex() for seat in state.seats if seat.name.casefold() == wanted)
        return next(((name, key) for key in keys), None)
    if asks == "seconds" and re.fullmatch("[0-9]{1,5}|none|off", wanted):
        return name, wanted if wanted.isdigit() else "0"
    return (name, wanted) if not asks or wanted in ACTIONS[name].answers(state) else None


def _bare(text: str) -> str:
    """Strip capitals, accents and punctuation."""
    return " ".join(re.findall(r"\w+", without_accents(text.casefold().replace("đ", "d"))))


def _action(choice: Choice, word: str, say: Language) -> str | None:
    for number, button in enumerate(choice.buttons(), 1):
        spellings = (button.action, button.key, _bare(say(button.label)).split()[0])
        if word in spellings or (word == str(number) and not choice.verb):
            return button.action
    return None


def _place(choice: Choice, word: str) -> Place | None:
    """Parse a slot, which needs its player's letter only when several rows are on offer."""
    found = re.fullmatch(r"([a-z]?)([0-9]{1,2})", word)
    seats = {seat for seat, _slot in choice.targets()}
    if not found or not choice.verb or (not found[1] and len(seats) != 1):
        return None
    return ord(found[1]) - ord("a") if found[1] else seats.pop(), int(found[2]) - 1
