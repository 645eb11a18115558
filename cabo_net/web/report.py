"""One self-contained web page about a tournament."""

import re
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from cabo_net.phrase import joined
from cabo_net.viewer.replay import frames, player_names
from cabo_net.viewer.telling import note_of
from cabo_net.web.picture import picture_of, table_words
from cabo_net.words.language import ENGLISH
from cabo_net.words.standings import caveats, level_ranks
from cabo_tournaments.rating.standings import Standings, summarise
from cabo_tournaments.store.database import Outcome, Store
from cabo_tournaments.store.folder import Tournament
from cabo_tournaments.store.results import GameResult

SHOWN_GAMES, SHOWN_FORFEITS = 16, 4

_STATIC = Path(__file__).parent / "static"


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
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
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
        replays={"games": games, "words": table_words(ENGLISH)},
        inlined=_inlined,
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
    """Each frame holds only what differs from the last, so that a long game can be kept whole."""
    record = game.record
    names, changes, last = player_names(record), [], dict[str, Any]()
    for frame in frames(record, None):
        says = ENGLISH(joined(" ", [*frame.log, note_of(frame.scene)]))
        whole = picture_of(frame.scene) | {"says": says}
        changes.append({k: v for k, v in whole.items() if k not in last or last[k] != v})
        last = whole
    return {"title": f"Game {game.number}: {' v '.join(names)}", "names": names, "frames": changes}


def _inlined(*names: str) -> Markup:
    """Our own files, as one. A module's imports are the files before it."""
    text = "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)
    return Markup(re.sub(r"^import .*\n", "", text, flags=re.M))
