"""Finding a host and its code by asking on the command line."""

import sys
from collections.abc import Callable
from typing import TypeVar

from cabo import CaboError
from cabo_net.lan.addresses import Address, parse_destination
from cabo_net.lan.connecting import CodeNeeded
from cabo_net.lan.discovery import search
from cabo_net.lan.refusals import WrongCode
from cabo_net.messages import Purpose
from cabo_net.output import tell
from cabo_net.phrase import Words, _, labelled
from cabo_net.plain.console import read_line
from cabo_net.web.links import Link
from cabo_net.words.language import ENGLISH, Language
from cabo_net.words.table import found_words

T = TypeVar("T")

_SEARCH_WORDS: dict[Purpose, tuple[Words, Words]] = {
    "table": (
        _("Looking for tables on the network…"),
        _("No table was found. Some networks hide them: type the address."),
    ),
    "entries": (
        "Looking for a tournament or a league on the network…",
        "None was found. Some networks hide them, so add the address that the organiser shows: "
        "cabo submit FILE ADDRESS",
    ),
}


def reach(
    purpose: Purpose,
    typed: str | None,
    code: str | None,
    enter: Callable[[Address | Link, str | None], T],
    say: Language = ENGLISH,
) -> T:
    address = parse_destination(typed) if typed else _choose(purpose, say)
    while True:
        try:
            return enter(address, code)
        except CodeNeeded:
            if code is not None:
                raise
        except WrongCode as error:
            if not sys.stdin.isatty():
                raise
            tell(say(error.phrase))
        if not (code := _ask(_("Code"), say)):
            return enter(address, code)


def _choose(purpose: Purpose, say: Language) -> Address | Link:
    looking, none = _SEARCH_WORDS[purpose]
    tell(say(looking))
    if not (found := search(purpose)):
        raise CaboError(say(none))
    for number, each in enumerate(found, 1):
        tell(f"{number}. {say(found_words(each))}")
    numbers = [str(number) for number in range(1, len(found) + 1)]
    answer = "1" if len(found) == 1 else _ask(_("Number or address"), say)
    return found[numbers.index(answer)].address if answer in numbers else parse_destination(answer)


def _ask(question: Words, say: Language) -> str:
    print(say(labelled(question, "")), end="", file=sys.stderr, flush=True)
    return (read_line() or "").strip()
