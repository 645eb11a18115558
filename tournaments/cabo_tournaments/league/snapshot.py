"""A league at one moment: its people, its entries and its ladder, and who plays in its final."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from cabo import CaboError
from cabo.text import matching_key
from cabo_bots.entry import Entry
from cabo_bots.intake.finding import Found
from cabo_bots.sandbox.limits import MachineError
from cabo_tournaments.entries.field import Applicant
from cabo_tournaments.entries.ledger import Claim, Ledger
from cabo_tournaments.entries.spool import LoggedRefusal
from cabo_tournaments.entries.times import in_spreadsheet
from cabo_tournaments.league.config import LeagueConfig
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.ladder import Ladder
from cabo_tournaments.league.results import Results, Version
from cabo_tournaments.rating.standings import BotTally


class Participant(NamedTuple):
    """Somebody who is on the roster or has had an entry accepted, and what of theirs counts."""

    name: str
    columns: dict[str, str]
    claim: Claim | None
    version: int
    """The last that arrived by their deadline, or 0 if they are not on the board."""
    why_not: str
    """Follows their name in a sentence, if they are not."""
    counted: dict[str, str]
    """For the grades: when that version arrived, and their extension."""


class Snapshot(NamedTuple):
    """The league at one moment."""

    config: LeagueConfig
    ledger: Ledger
    ladder: Ladder


def participants(
    config: LeagueConfig, ledger: Ledger, refusals: Iterable[LoggedRefusal] = ()
) -> list[Participant]:
    """List everybody. The refusals tell who tried in vain from who sent nothing."""
    refused = {matching_key(refusal.name) for refusal in refusals}
    found, unowned = [], {claim.name: claim for claim in ledger.claims.values()}
    for person in config.people:
        if (claim := ledger.claim(person.entry)) or person.token:
            unowned.pop(claim.name if claim else "", None)
            was_refused = matching_key(person.entry) in refused
            found.append(
                (person.name, person.columns, claim, person.owner, person.is_barred, was_refused)
            )
    found += [(name, {}, claim, claim.owner or "", False, False) for name, claim in unowned.items()]
    return [_participant(ledger, *each) for each in found]


def snapshot(league: League, results: Results, writing: bool = False) -> Snapshot:
    """Read the league. A version that the ledger has and the results lack is added."""
    stored, config, ledger = results.versions(), league.config(), league.inbox.ledger()
    if ledger.claims and not stored:
        raise league.lost_results("is gone or has been emptied")
    field, known = participants(config, ledger), {(v.name, v.number): v for v in stored.values()}
    versions, pins, last_id = dict[int, Version](), dict[int, int](), max(stored, default=0)

    def add(name: str, entry: str, number: int, owner: str, fingerprint: str = "") -> int:
        nonlocal last_id
        if not (version := known.get((entry, number))):
            last_id += 1
            version = Version(last_id, entry, number, owner, BotTally())
            if writing:
                results.add_version(version)
        versions[version.id] = version._replace(name=name, entry=entry, fingerprint=fingerprint)
        return version.id

    for name, pin in config.anchors.items():
        for number, each in enumerate([*config.earlier_pins.get(name, ()), pin], 1):
            pins[add(name, name, number, "")] = each
    for name, claim in ((each.name, each.claim) for each in field if each.claim):
        for number, version in enumerate(claim.history, 1):
            add(name, claim.name, number, version.owner, version.fingerprint)
    if writing and stored.keys() - versions.keys():
        raise league.lost_results(
            f"has games of versions that {league.inbox.ledger_path} lacks, so the two are not of "
            "the same day"
        )
    pairs = (pair for pair in results.pairs() if pair.one in versions and pair.other in versions)
    counted = {each.name: each.version for each in field if each.version}
    return Snapshot(config, ledger, Ladder(versions, pairs, pins, counted))


def finalists(league: League, config: LeagueConfig) -> list[Applicant]:
    """List the built-ins and everybody, so that the final's grades have a row for each person.

    It reads no results. A damaged version raises `MachineError` before anything is played.
    """

    def absent(reason: str) -> Found:
        raise CaboError(f"{reason.removeprefix('is ').removeprefix('has ').capitalize()}.")

    field = [Applicant.of(Entry(name, name)) for name in config.anchors]
    aliases = config.aliases
    for name, columns, claim, version, why_not, counted in participants(
        config, league.inbox.ledger(), league.inbox.spool.refusals()
    ):
        counted = {"version": str(version or "")} | counted
        if not (claim and version):
            field.append(Applicant(Entry(name, ""), partial(absent, why_not), columns, counted))
            continue

        def find(claim: Claim = claim, version: int = version) -> Found:
            return Found(league.inbox.versions.read(claim, version), [])

        try:
            find()
        except MachineError as error:
            raise MachineError(f"{name}: {error} To play without them, bar them.") from None
        entry = Entry(name, str(league.inbox.folder / claim.name))
        has_lost_software = partial(league.inbox.has_lost_software, claim, version)
        field.append(Applicant(entry, find, columns, counted, has_lost_software))
    return [each._replace(alias=aliases.get(each.entry.name, "")) for each in field]


def _participant(
    ledger: Ledger,
    name: str,
    columns: dict[str, str],
    claim: Claim | None,
    owner: str,
    is_barred: bool,
    was_refused: bool,
) -> Participant:
    version = ledger.counted(claim) if claim and not is_barred else 0
    why_not = "has no entry"
    if is_barred:
        why_not = "is barred"
    elif claim and not claim.is_removed:
        why_not = "has no entry that arrived by the deadline"
    elif was_refused and not claim:
        why_not = "has no entry, since all that they sent was refused"
    arrived = claim.history[version - 1].arrived if claim and version else None
    deadline = ledger.deadline_of(owner)
    extension = deadline if deadline != ledger.deadline else None
    counted = {"arrived": in_spreadsheet(arrived), "extension": in_spreadsheet(extension)}
    return Participant(name, columns, claim, version, why_not, counted)
