"""One self-contained web page about a tournament."""

from collections.abc import Mapping
from copy import copy
from itertools import chain
from math import comb

from msgspec.structs import replace

from cabo import Record
from cabo_net.contest.rendering import Scale, render, replay_of
from cabo_net.contest.standings_words import caveats, counted, game_title
from cabo_net.viewer.replay import ReplayOptions
from cabo_net.words.language import ENGLISH
from cabo_net.words.rules import differences
from cabo_tournaments.league.aliases import Aliases
from cabo_tournaments.rating.standings import summarise
from cabo_tournaments.store.database import Outcome, Store
from cabo_tournaments.store.folder import Plan, Tournament
from cabo_tournaments.store.results import GameResult

LABEL_LENGTH = 16
DOWNLOAD_COLUMNS = {"name", "id", "late"}


def render_report(tournament: Tournament, real_names: bool = False) -> str:
    aliases = {} if real_names else _aliases(tournament.plan)
    tournament = _renamed(tournament, aliases)
    with tournament.store() as store:
        summary = summarise(tournament, store)
        rows, times = summary.standings, store.times()
        shown = _sample(store, [tournament.names.index(row.bot) for row in rows])
        faults = {
            row.bot: _first_forfeits(
                store, tournament.names.index(row.bot), len(row.forfeit_reasons)
            )
            for row in rows
            if row.forfeits
        }
    games = {game.number: game for each in shown.values() for game in each.values()}
    titles = {number: game_title(games[number], tournament.names) for number in sorted(games)}
    return render(
        "report.html",
        title=tournament.folder.resolve().name,
        description=_description(tournament, summary.games),
        seats=tournament.plan.settings.seats,
        summary=summary,
        rows=rows,
        scale=Scale.spanning(rows),
        labels=short_labels(tournament.names),
        caveats=caveats(replace(summary, left_out={})),
        times={tournament.names[bot]: each for bot, each in times.items()},
        faults=faults,
        has_aliases=bool(aliases),
        has_leagues_aliases=bool(tournament.plan.aliases),
        shown={tournament.names[bot]: each for bot, each in shown.items()},
        titles=titles,
        replays=[
            replay_of(ReplayOptions(_record_of(games[number], tournament.names, aliases)))
            | {"number": number, "title": title}
            for number, title in titles.items()
        ],
    )


def _aliases(plan: Plan) -> dict[str, str]:
    """Return a final's aliases. One of an earlier format gets its own, by its entries' files."""
    listed = {name for name, columns in plan.students.items() if set(columns) != DOWNLOAD_COLUMNS}
    if plan.format > 2 or not listed:
        return plan.aliases
    aliases = Aliases(entrant.name for entrant in plan.entrants)
    return {each.name: aliases.new(each.hash) for each in plan.entrants if each.name in listed}


def _renamed(tournament: Tournament, aliases: Mapping[str, str]) -> Tournament:
    renamed, plan = copy(tournament), tournament.plan
    renamed.names = [aliases.get(name, name) for name in tournament.names]
    gauntlet = plan.settings.gauntlet and renamed.names[tournament.bot(plan.settings.gauntlet)]
    latecomers = sorted(aliases.get(name, name) for name in plan.latecomers)
    renamed.plan = replace(
        plan, settings=replace(plan.settings, gauntlet=gauntlet), latecomers=latecomers
    )
    return renamed


def _record_of(game: GameResult, names: list[str], aliases: Mapping[str, str]) -> Record:
    """With aliases, leave out a forfeit's words, which may name a student's file or the student."""
    record = game.record
    if not aliases:
        return record
    kinds = tuple(replace(each, reason=each.reason.partition(":")[0]) for each in record.forfeits)
    players = [names[seat.bot] for seat in game.seats]
    return replace(
        record, players=players, forfeit=kinds[0] if kinds else None, later_forfeits=kinds[1:]
    )


def short_labels(names: list[str]) -> dict[str, str]:
    """Shorten names. A long one keeps the part in which it differs from the most similar."""
    labels = {}
    for name in names:
        shared = max((_shared_start(name, other) for other in names if other != name), default=0)
        start = min(shared - 3, len(name) - LABEL_LENGTH + 5)
        text = f"{name[:4]}…{name[start:]}" if shared > LABEL_LENGTH - 4 and start > 4 else name
        labels[name] = text if len(text) <= LABEL_LENGTH else f"{text[: LABEL_LENGTH - 1]}…"
    return labels


def _shared_start(one: str, other: str) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other))
    )


def _description(tournament: Tournament, games: int) -> list[str]:
    settings, bots = tournament.plan.settings, len(tournament.names)
    tables, possible = len(tournament.plan.schedule.tables), comb(bots, settings.seats)
    played = f"{counted(games, 'game')} on {counted(settings.deals, 'deal')}"
    lines = [f"{bots} bots, {played}, {settings.seats} seats a table, {settings.rules.name} rules."]
    if settings.gauntlet:
        lines.append(
            f"A gauntlet: {settings.gauntlet} sat at every table. The others are ranked by it."
        )
        possible = comb(bots - 1, settings.seats - 1)
    if tables < possible:
        lines.append(f"A selection of {tables:,} of the {possible:,} possible tables was played.")
    return [*lines, *filter(None, [ENGLISH(differences(settings.rules))])]


def _sample(store: Store, ranked: list[int]) -> dict[int, dict[Outcome, GameResult]]:
    """Pick for each bot a win and a loss, against its neighbours if possible, and a forfeit."""
    shown: dict[int, dict[Outcome, GameResult]] = {bot: {} for bot in ranked}
    for rank, bot in enumerate(ranked):
        rivals: dict[Outcome, list[int]] = {
            "win": ranked[rank + 1 : rank + 2],
            "loss": ranked[max(0, rank - 1) : rank],
            "forfeit": [],
        }
        for outcome, near in rivals.items():
            found = chain.from_iterable(store.games(bot, rival, outcome) for rival in (*near, None))
            if game := next(found, None):
                shown[bot][outcome] = game
    return shown


def _first_forfeits(store: Store, bot: int, kinds: int) -> dict[str, tuple[int, str]]:
    """Find, for each kind of fault, the first game that it cost and the reason given."""
    found: dict[str, tuple[int, str]] = {}
    for game in store.games(bot, None, "forfeit"):
        kind, _, what = game.forfeit_of(bot).partition(": ")
        found.setdefault(kind, (game.number, what))
        if len(found) == kinds:
            break
    return found
