"""One self-contained web page about a tournament."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import jinja2

from cabo import Event, Game, Record
from cabo.marks import is_miss, touched_slots
from cabo.moves import parse
from cabo_tournaments.folder import Tournament
from cabo_tournaments.results import GameResult
from cabo_tournaments.standings import Standings, caveats, level_ranks, summarise
from cabo_tournaments.store import Outcome, Store

SHOWN_GAMES, SHOWN_FORFEITS, MAX_FRAMES = 16, 4, 1500


def render_report(tournament: Tournament) -> str:
    with tournament.store() as store:
        standings = summarise(tournament, store)
        times = store.times()
        games = [_replay(game, tournament.names) for game in _sample(tournament, store, standings)]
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


def _replay(game: GameResult, names: list[str]) -> dict[str, Any]:
    record = game.record
    winners = " and ".join(names[seat.bot] for seat in game.seats if seat.share)
    ending = f"Won by {winners}."
    for forfeit in record.forfeits:
        ending += f" {record.players[forfeit.seat]} forfeits ({forfeit.reason})."
    frames = list(islice(_frames(record), MAX_FRAMES))
    frames.append(frames[-1] | {"says": ending, "marks": []})
    title = f"Game {game.number}: {' v '.join(record.players)}"
    return {"title": title, "players": record.players, "frames": frames}


def _frames(record: Record) -> Iterator[dict[str, Any]]:
    """The engine works out every position, so the page's script holds no rules."""
    frame: dict[str, Any] = {}
    for game in record.steps(seed=0):
        events = game.view(None).events
        if events and events[-1].seat is None:
            move, end = events[-2:]
            scores = ", ".join(f"{n} {s}" for n, s in zip(record.players, end.scores or ()))
            yield frame | {
                "says": f"{_words(move, record.players)} The round ends: {scores}.",
                "rows": end.rows,
                "up": [[1] * len(row) for row in end.rows or ()],
                "marks": [],
                "hand": None,
                "caller": end.caller,
                "totals": game.totals,
            }
            if not game.over:
                yield (frame := _frame(game, "A new round is dealt.", None))
        else:
            says = _words(events[-1], record.players) if events else "The cards are dealt."
            yield (frame := _frame(game, says, events[-1] if events else None))


def _frame(game: Game, says: str, event: Event | None) -> dict[str, Any]:
    view = game.view(None)
    rows, hand = game.open_cards()
    return {
        "says": says,
        "round": view.round,
        "rows": rows,
        "up": [list(map(int, row)) for row in view.face_up],
        "marks": touched_slots(event, view) if event else [],
        "top": view.discards[-1] if view.discards else None,
        "deck": view.deck_size,
        "hand": hand,
        "caller": view.caller,
        "totals": view.totals,
    }


def _words(event: Event, names: list[str]) -> str:
    _, verb, numbers, _ = parse(event.move)
    shown = ", ".join(map(str, event.shown))
    if verb in ("take", "replace"):
        source = "the discard" if verb == "take" else "the drawn card"
        does = f"shows {shown}: no match" if is_miss(event) else f"exchanges {shown} for {source}"
    elif verb in ("spy", "swap"):
        does = f"{'spies on' if verb == 'spy' else 'swaps with'} {names[numbers[-2]]}"
    else:
        does = {
            "look": "looks at two cards",
            "draw": "draws",
            "cabo": "calls Cabo",
            "discard": f"discards {shown}",
            "peek": "peeks",
        }.get(verb, f"adds a card on the {verb}")
    return f"{names[event.seat or 0]} {does}."
