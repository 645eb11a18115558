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
from cabo_tournaments.league.config import LeagueConfig, Person
from cabo_tournaments.league.folder import CONFIG, HIDDEN, League
from cabo_tournaments.store.folder import locked

SEATS = 2


class LeagueEntries(EntryService):
    """Takes a league's entries. With a roster, the token says whose an entry is."""

    def __init__(self, league: League, site: str = "", note: str = "") -> None:
        """Take entries for a league. Its private pages are under `site`, and need that `note`."""
        super().__init__(league.inbox)
        self._league, self._site, self._note = league, site, note
        self._cached: tuple[object, LeagueConfig] = (), LeagueConfig()

    def identify(self, name: str, key: str, token: str, source: str) -> Sender:
        config = self.config()
        if not config.has_roster:
            return super().identify(name, key, token, source)
        if not (person := config.holder_of(token)):
            problem = "That token is not valid" if token else "This league needs your token"
            raise Refusal(f"{problem}. Ask the organiser for it, and add: --token TOKEN")
        return Sender(person.entry, person.owner, source)

    def tokens(self) -> list[str]:
        return [person.token for person in self.config().people if person.token]

    def admit(self, sender: Sender) -> None:
        config = self.config()
        named = config.with_entry(sender.name)
        if any(p.is_barred and (p.owner == sender.owner or p is named) for p in config.people):
            raise Refusal("You are barred from this league. Ask the organiser.")

    def receive(self, sender: Sender, bundle: Bundle, arrived: datetime) -> Receipt:
        """Store an entry. A new sender becomes a person, so that their link shows the verdict."""
        receipt = super().receive(sender, bundle, arrived)
        if not (person := self.config().with_entry(sender.name)) or person.owner != sender.owner:
            with self._league.editing() as config:
                self._add_person(config, sender)
        return receipt

    def check_settings(self, limits: Limits) -> CheckSettings:
        return CheckSettings(limits, self.config().rules, [SEATS])

    def shown_names(self) -> dict[str, str]:
        return {person.entry: person.name for person in self.config().people}

    def alias_of(self, entry: str) -> str:
        person = self.config().with_entry(entry)
        return person.alias if person and not self.config().real_names else ""

    def find(self, typed: str) -> tuple[str, str | None]:
        config = self.config()
        if not config.known_as(typed) and (
            self.inbox.ledger().claim(typed) or not config.has_roster
        ):
            return super().find(typed)
        person = config.person(typed)
        return person.entry, person.owner

    def receipt_words(self, receipt: Receipt) -> str:
        words = super().receipt_words(receipt)
        person = self.config().with_entry(receipt.sender.name)
        if not person or person.owner != receipt.sender.owner:
            return words
        alias = self.alias_of(person.entry)
        link = f"Your private page, to keep to yourself: {self._site}/private/{person.link}"
        return "\n".join(
            filter(None, [words, alias and f"On the board you are {alias}.", link, self._note])
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        with locked(self._league.hidden), super().locked():
            yield

    def config(self) -> LeagueConfig:
        """Read the config only after a change, so that a flood of wrong tokens costs little."""
        if (change := self._league.last_change()[0]) != self._cached[0]:
            self._cached = change, self._league.config()
        return self._cached[1]

    def _add_person(self, config: LeagueConfig, sender: Sender) -> None:
        if person := config.with_entry(sender.name):
            person.owner = sender.owner
            config.renew(person)  # The name was free, and its last owner's link must end.
            return
        ledger = self.inbox.ledger()
        failed = [p for p in config.people if not (p.token or p.is_barred or ledger.claim(p.entry))]
        for person in failed[:-MAX_NAMES]:
            config.people.remove(person)
        config.people.append(Person(sender.name, sender.owner))


def entry_service(folder: Path) -> EntryService:
    """Return the service of a league's folder, or of a tournament's inbox."""
    if (folder / HIDDEN / CONFIG).exists():
        return LeagueEntries(League(folder))
    return EntryService(Inbox(folder))
