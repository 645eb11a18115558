"""Something to tell a person, before it is put into their language."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cabo import CaboError


@dataclass(frozen=True)
class Phrase:
    """An English template, which is also its key in the catalogues, and the facts that fill it."""

    template: str
    facts: tuple[tuple[str, object], ...] = ()

    def format(self, **facts: object) -> "Phrase":
        """Fill in the facts, each of which may be a phrase too."""
        return Phrase(self.template, tuple(facts.items()))

    def spoken(self, translate: Callable[[str], str]) -> str:
        facts = {k: v.spoken(translate) if isinstance(v, Phrase) else v for k, v in self.facts}
        return translate(self.template).format(**facts)

    def __str__(self) -> str:
        return self.spoken(str)


Words = Phrase | str
"""A plain string, such as a name or chat, is the same in every language."""

_ = Phrase
"""Marks a template for translation."""


def joined(separator: str, parts: Iterable[Words]) -> Words:
    """Join phrases, leaving out the empty ones."""
    facts = {f"part{number}": part for number, part in enumerate(parts) if part}
    return Phrase(separator.join(f"{{{key}}}" for key in facts)).format(**facts) if facts else ""


def labelled(label: Words, value: object) -> Phrase:
    return _("{label}: {value}").format(label=label, value=value)


class TranslatedError(CaboError):
    """An error that a player is told in their own language."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(str(phrase))
        self.phrase = phrase


def error_words(error: CaboError) -> Words:
    return error.phrase if isinstance(error, TranslatedError) else str(error)
