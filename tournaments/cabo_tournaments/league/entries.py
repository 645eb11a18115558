"""A league's side of the entry service: tokens, people and their private links."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from cabo_bots.bundle import Bundle
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.entries.checking import CheckSettings
from cabo_tournaments.entries.inbox import MAX_NAMES, Inbox, Refusal
from cabo_tournaments.entries.service import EntryService
from cabo_tournaments.entries.spool import Receipt, Sender
from cabo_tournaments.league.book import Book, Person
from cabo_tournaments.league.folder import BOOK, HIDDEN, League
from cabo_tournaments.store.folder import locked

SEATS = 2


class LeagueEntries(EntryService):
    """Takes a league's entries. With a roster, the token says whose an entry is."""

    def __init__(self, league: League, board: str = "") -> None:
        """`board` is the address of the league's pages."""
        super().__init__(league.inbox)
        self._league, self._board = league, board
        self._cached: tuple[object, Book] = (), Book()

    def identify(self, name: str, key: str, token: str, source: str) -> Sender:
        book = self._book()
        if not book.has_roster:
            return super().identify(name, key, token, source)
        if not (person := book.holder_of(token)):
            problem = "That token is not valid" if token else "This league needs your token"
            raise Refusal(f"{problem}. Ask the organiser for it, and add: --token TOKEN")
        return Sender(person.entry, person.owner, source)

    def has_tokens(self) -> bool:
        return self._book().has_roster

    def admit(self, sender: Sender) -> None:
        book = self._book()
        named = book.with_entry(sender.name)
        if any(p.is_barred and (p.owner == sender.owner or p is named) for p in book.people):
            raise Refusal("You are barred from this league. Ask the organiser.")

    def receive(self, sender: Sender, bundle: Bundle, arrived: datetime) -> Receipt:
        """Store an entry. A new sender becomes a person, so that their link shows the verdict."""
        receipt = super().receive(sender, bundle, arrived)
        if not (person := self._book().with_entry(sender.name)) or person.owner != sender.owner:
            with self._league.editing() as book:
                self._add_person(book, sender)
        return receipt

    def check_settings(self, limits: Limits) -> CheckSettings:
        return CheckSettings(limits, self._book().rules, [SEATS])

    def shown_names(self) -> dict[str, str]:
        return {person.entry: person.name for person in self._book().people}

    def find(self, typed: str) -> tuple[str, str | None]:
        book = self._book()
        if not book.known_as(typed) and (self.inbox.ledger().claim(typed) or not book.has_roster):
            return super().find(typed)
        person = book.person(typed)
        return person.entry, person.owner

    def receipt_words(self, receipt: Receipt) -> str:
        words, person = super().receipt_words(receipt), self._book().with_entry(receipt.sender.name)
        if not person or person.owner != receipt.sender.owner:
            return words
        link = f"{self._board}private/{person.link}"
        return f"{words}\nYour private page, to keep to yourself: {link}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        with locked(self._league.hidden), super().locked():
            yield

    def _book(self) -> Book:
        """Read the book only after a change, so that a flood of wrong tokens costs little."""
        if (change := self._league.last_change()[0]) != self._cached[0]:
            self._cached = change, self._league.book()
        return self._cached[1]

    def _add_person(self, book: Book, sender: Sender) -> None:
        if person := book.with_entry(sender.name):
            person.owner = sender.owner
            book.renew(person)  # The name was free, and its last owner's link must end.
            return
        ledger = self.inbox.ledger()
        failed = [p for p in book.people if not (p.token or p.is_barred or ledger.claim(p.entry))]
        for person in failed[:-MAX_NAMES]:
            book.people.remove(person)
        book.people.append(Person(sender.name, sender.owner))


def entry_service(folder: Path) -> EntryService:
    """Return the service of a league's folder, or of a tournament's inbox."""
    if (folder / HIDDEN / BOOK).exists():
        return LeagueEntries(League(folder))
    return EntryService(Inbox(folder))
