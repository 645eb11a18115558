"""Starting a league again, with whatever its organiser has changed."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cabo import CaboError, Rules
from cabo.text import quoted
from cabo_tournaments.league.config import LeagueConfig
from cabo_tournaments.league.folder import CONFIG, HIDDEN, League, LostResults
from cabo_tournaments.league.headings import AUTOMATIC, Headings
from cabo_tournaments.league.roster import RosterRow, read_roster
from cabo_tournaments.league.runner import LeagueRunner


class LeagueFlags(NamedTuple):
    """What `league serve` was given. Whatever is missing stays as the folder remembers it."""

    roster: Path | None
    headings: Headings
    rules: Rules | None
    limits: dict[str, object]
    confined: bool
    """This is never remembered: going without confinement has to be asked for each time."""
    fresh_results: bool
    real_names: bool
    """This too has to be asked for each time."""

    def people(self, folder: Path) -> list[RosterRow]:
        """Read the class list, by the given headings or else by those that the league has."""
        stored = League(folder).config() if (folder / HIDDEN / CONFIG).exists() else LeagueConfig()
        if self.headings == AUTOMATIC:
            return read_roster(self.roster, stored.headings, must_have=False) if self.roster else []
        if path := self.roster or stored.roster:
            return read_roster(Path(path), self.headings)
        raise CaboError("--name-column and --id-column describe a class list. Add --roster.")


def start_league(
    league: League, flags: LeagueFlags, people: list[RosterRow], tell: Callable[[str], None]
) -> LeagueRunner:
    """Store the changes, and return the runner of the league's games. The caller holds its lock."""
    with league.inbox.editing() as ledger:  # This migrates a ledger of an earlier format.
        has_entries = ledger.claims or league.inbox.spool.waiting()
    with league.editing() as config:
        if flags.rules and flags.rules != config.rules and has_entries:
            raise CaboError(
                f"The ratings in {league.folder} rest on its {config.rules.name} rules. Leave out "
                "--rules, or start a league in another folder."
            )
        config.rules = flags.rules or config.rules
        config.limits = replace(config.limits, **flags.limits, confined=True)
        config.real_names = flags.real_names
        config.enrol(people, tell)
        config.headings = config.headings if flags.headings == AUTOMATIC else flags.headings
        config.roster = str(flags.roster.absolute()) if flags.roster else config.roster
        for name in config.follow_built_ins():
            tell(f"This release's {name} plays otherwise, so it is a new version on the board.")
    unlisted = {person.entry for person in config.people if config.has_roster and not person.token}
    for claim in ledger.claims.values():
        if not claim.is_removed and claim.name in unlisted:
            way_out = f"cabo league remove {quoted(league.folder)} {quoted(claim.name)}"
            tell(f"{claim.name} is from before the list, and nobody can update it: {way_out}")
    try:
        return LeagueRunner(league, tell, flags.confined)
    except LostResults:  # Sound results stay, since a service may keep the flag.
        if not flags.fresh_results:
            raise
        league.start_results_afresh()
        return LeagueRunner(league, tell, flags.confined)
