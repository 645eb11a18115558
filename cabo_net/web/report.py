"""One self-contained web page about a tournament."""

from itertools import islice, pairwise
from typing import Any

import jinja2

from cabo_net.phrase import joined
from cabo_net.viewer.replay import Frame, frames, player_names
from cabo_net.viewer.telling import note_of
from cabo_net.words.language import ENGLISH
from cabo_net.words.standings import caveats, level_ranks
from cabo_tournaments.rating.standings import Standings, summarise
from cabo_tournaments.store.database import Outcome, Store
from cabo_tournaments.store.folder import Tournament
from cabo_tournaments.store.results import GameResult

SHOWN_GAMES, SHOWN_FORFEITS, MAX_FRAMES = 16, 4, 1500


def render_report(tournament: Tournament) -> str:
    with tournament.store() as store:
        standings = summarise(tournament, store)
        times = store.times()
        games = [_replay(game) for game in _sample(tournament, store, standings)]
        examples = {
            row.bot: _first_forfeits(store, tournament.bot(row.bot), len(row.forfeit_reasons))
            for row in standings.standings
            if row.forfeits
        }
    rows = standings.standings
    low, high = min(row.low for row in rows), max(row.high for row in rows)
    step = next((s for s in (10, 25, 50, 100, 250, 500) if (high - low) / s <= 5), 1000)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return pages.get_template("report.html").render(
        title=tournament.folder.resolve().name,
        settings=tournament.plan.settings,
        summary=standings,
        rows=rows,
        caveats=caveats(standings),
        level=lambda row: level_ranks(row, rows),
        place=lambda rating: round(100 * (rating - low) / max(high - low, 1), 2),
        ticks=range(-(-low // step) * step, high + 1, step),
        times={tournament.names[bot]: each for bot, each in times.items()},
        examples=examples,
        games=games,
    )


def _sample(tournament: Tournament, store: Store, standings: Standings) -> list[GameResult]:
    """A win and a loss of each of the best bots against its neighbour, and a few forfeits."""
    ranked = [tournament.bot(row.bot) for row in standings.standings]
    outcomes: tuple[Outcome, ...] = ("win", "loss")
    chosen: dict[int, GameResult] = {}
    for bot, rival in islice(pairwise(ranked), SHOWN_GAMES // 2):
        for outcome in outcomes:
            found = [*islice(store.games(bot, rival, outcome), 1)]
            chosen |= {g.number: g for g in found or islice(store.games(bot, None, outcome), 1)}
    failed = [tournament.bot(row.bot) for row in standings.standings if row.forfeits]
    for bot in failed[:SHOWN_FORFEITS]:
        chosen |= {game.number: game for game in islice(store.games(bot, None, "forfeit"), 1)}
    return list(chosen.values())


def _first_forfeits(store: Store, bot: int, kinds: int) -> dict[str, tuple[int, str]]:
    """By kind of fault, the first game that it cost and the reason given."""
    found: dict[str, tuple[int, str]] = {}
    for game in store.games(bot, None, "forfeit"):
        kind, _, what = game.forfeit_of(bot).partition(": ")
        found.setdefault(kind, (game.number, what))
        if len(found) == kinds:
            break
    return found


def _replay(game: GameResult) -> dict[str, Any]:
    record = game.record
    names = player_names(record)
    shown = frames(record, None)
    del shown[MAX_FRAMES:-1]
    title = f"Game {game.number}: {' v '.join(names)}"
    return {"title": title, "players": names, "frames": [_frame(each) for each in shown]}


def _frame(frame: Frame) -> dict[str, Any]:
    scene = frame.scene
    return {
        "says": ENGLISH(joined(" ", [*frame.log, note_of(scene)])),
        "round": scene.round,
        "rows": [[face.value for face in row] for row in scene.rows],
        "up": [[int(face.up) for face in row] for row in scene.rows],
        "marks": list(scene.marks),
        "top": scene.top,
        "deck": scene.deck_size,
        "hand": scene.hand and scene.hand.value,
        "caller": scene.caller,
        "totals": scene.totals,
    }
