"""Finding a host and its code by asking on the command line."""

import sys
from collections.abc import Callable
from typing import TypeVar

from cabo import CaboError
from cabo_net.cli.terminal import tell
from cabo_net.follow.plain import read_line
from cabo_net.follow.rule_words import found_words
from cabo_net.i18n import _, labelled
from cabo_net.lan.addresses import Address, parse_address
from cabo_net.lan.dial import CodeNeeded
from cabo_net.lan.discovery import search
from cabo_net.messages import Purpose

T = TypeVar("T")


def reach(
    purpose: Purpose, typed: str | None, code: str | None, enter: Callable[[Address, str | None], T]
) -> T:
    address = parse_address(typed) if typed else _choose(purpose)
    try:
        return enter(address, code)
    except CodeNeeded:
        return enter(address, _ask(_("Code")))


def _choose(purpose: Purpose) -> Address:
    tell(_("Looking for tables on the network…"))
    found = search(purpose)
    if not found:
        raise CaboError(_("No table was found. Some networks hide them: type the address."))
    for number, each in enumerate(found, 1):
        tell(f"{number}. {found_words(each)}")
    numbers = [str(number) for number in range(1, len(found) + 1)]
    answer = "1" if len(found) == 1 else _ask(_("Number or address"))
    return found[numbers.index(answer)].address if answer in numbers else parse_address(answer)


def _ask(question: str) -> str:
    print(labelled(question, ""), end="", file=sys.stderr, flush=True)
    return (read_line() or "").strip()
