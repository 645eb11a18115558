"""Standings on the terminal, while games are played and afterwards."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from cabo.text import quoted
from cabo_bots.builtin import BUILT_INS
from cabo_net.cli.columns import columns
from cabo_net.contest.standings_words import caveats, level_ranks, slow_words
from cabo_net.output import say, tell
from cabo_tournaments.rating.standings import Standing, Standings, Tally, shared_ranks
from cabo_tournaments.store.results import Pace

if TYPE_CHECKING:
    from cabo_tournaments.league.ladder import Row
    from cabo_tournaments.play.match import MatchResult
    from cabo_tournaments.rating.evidence import Evidence

LIVE_ROWS, WIDEST_CROSSTABLE, BAR_WIDTH = 12, 13, 24


def print_standings(summary: Standings, folder: str, slow_bots: Iterable[Pace] = ()) -> None:
    rows = summary.standings
    _print_ranking(rows, [row.bot for row in rows])
    top = [row for row in rows if row.rank][:WIDEST_CROSSTABLE]
    among = f", among the top {len(top)}" if len(top) < len(rows) else ""
    say(f"\nHow often, in percent, the row's bot beat the column's{among}:")
    shares = [
        [row.rank, row.bot, *(_percent(row.against.get(other.bot)) for other in top)] for row in top
    ]
    say(columns([["#", "Bot", *(row.rank for row in top)], *shares]))
    notes = [*caveats(summary), *map(slow_words, slow_bots)]
    for row in rows:
        if row.forfeits:
            reasons = ", ".join(f"{count} {kind}" for kind, count in row.forfeit_reasons.items())
            notes.append(f"Forfeits of {row.bot}: {reasons}.")
    if any(row.forfeits for row in rows):
        notes.append(f"See why: cabo tournament log {folder} BOT")
    if summary.secret:
        notes += [f"The secret: {summary.secret}", f"Results hash: {summary.results_hash}"]
    say("\n".join(["", *notes, f"For a web page with all of it: cabo tournament report {folder}"]))


def print_board(rows: "Sequence[Row]", summary: Standings) -> None:
    names = [
        row.bot
        if row.bot in BUILT_INS
        else f"{row.bot} v{row.version}{'?' if row.provisional else ''}"
        for row in rows
    ]
    _print_ranking(rows, names)
    notes = ["?: too few games so far."] if any(row.provisional for row in rows) else []
    say(
        "\n".join(
            [*notes, "The built-ins' ratings are fixed, and pin the scale.", *caveats(summary)]
        )
    )


def _print_ranking(rows: Sequence[Standing], names: list[str]) -> None:
    header = ["#", "Bot", "Rating", "95% range", "Games", "Won", "Forfeits", "Level with"]
    cells = [
        [
            *(row.rank or "-", name, "-" if row.rating is None else row.rating, _interval(row)),
            row.games,
            *(_won(row.wins, row.games), row.forfeits, level_ranks(row, rows)),
        ]
        for row, name in zip(rows, names)
    ]
    say(columns([header, *cells]))
    if any(row.level_with for row in rows):
        say("Level with: the ranks that these games cannot tell apart from this bot.")


def match_words(result: "MatchResult", author: str, folder: str) -> str:
    first, second = result.bots
    share = (
        f"{first} won {result.share:.1%} of {result.games:,} games. "
        f"Its true share is between {result.low:.1%} and {result.high:.1%}, with 95% confidence."
    )
    if result.winner:
        verdict = f"{result.winner} is better than {second if result.winner == first else first}."
    else:
        edge = 100 * max(result.high - 0.5, 0.5 - result.low)
        verdict = (
            f"Too close to call: the better bot wins at most {50 + edge:.1f}% of games. "
            "More --deals would narrow that."
        )
        if edge > 25:
            verdict = "Too few games to tell which is better. Give it more --deals."
    faults = [
        f"{bot} forfeited {result.forfeits[bot]} games, first for {fault}."
        for bot, fault in result.first_faults.items()
    ]
    if faults:
        faults.append(f"See a fault in full: cabo tournament log {folder} BOT")
    game = (
        f"See a typical loss of {author}"
        if result.typical_loss
        else f"{author} lost no game. See one"
    )
    ways_on = [
        f"What cost it most: cabo tournament review {folder} {quoted(author)}",
        f"{game}: cabo replay {folder} --game {result.typical_loss or 1}",
    ]
    return "\n".join([*faults, verdict, share, "", *ways_on])


@contextmanager
def live_tournament(games: int) -> Iterator[Callable[[Tally], None]]:
    began = monotonic()
    before: int | None = None  # The games that a resumed run starts with.

    def words(tally: Tally) -> str:
        done, filled = tally.games - (before or 0), BAR_WIDTH * tally.games // games
        left = (monotonic() - began) * (games - tally.games) / done if done else None
        bar = f"[{'#' * filled:{BAR_WIDTH}}] {tally.games:,} of {games:,} games"
        bar += "" if left is None else f", {left // 60:.0f}:{left % 60 // 1:02.0f} left"
        if not sys.stderr.isatty():
            return bar
        rated = zip(map(round, tally.wins.point_ratings().tolist()), tally.names, tally.bots)
        ranked = sorted((each for each in rated if each[2].games), key=lambda each: -each[0])
        ranks = shared_ranks([rating for rating, *_ in ranked[:LIVE_ROWS]])
        rows = [
            [rank, name, rating, bot.games, _won(bot.wins, bot.games)]
            for rank, (rating, name, bot) in zip(ranks, ranked)
        ]
        return f"{columns([['#', 'Bot', 'Rating', 'Games', 'Won'], *rows])}\n{bar}"

    with _live() as show:

        def progress(tally: Tally) -> None:
            nonlocal before
            before = tally.games if before is None else before
            show(lambda: words(tally))

        yield progress


@contextmanager
def live_match(name: str) -> Iterator[Callable[["Evidence"], None]]:
    with _live() as show:
        yield lambda seen: show(lambda: f"{2 * seen.deals:,} games: {name} wins {seen.share:.1%}")


@contextmanager
def live_count(what: str) -> Iterator[Callable[[int, int], None]]:
    with _live() as show:
        yield lambda done, total: show(lambda: f"{done:,} of {total:,} {what}")


@contextmanager
def _live() -> Iterator[Callable[[Callable[[], str]], None]]:
    """Show progress, redrawn in place on a terminal, and elsewhere as a line now and then."""
    next_at = float("-inf")

    def every(seconds: float, draw: Callable[[str], None]) -> Callable[[Callable[[], str]], None]:
        def show(words: Callable[[], str]) -> None:
            nonlocal next_at
            if (began := monotonic()) >= next_at:
                draw(words())  # Rating a big field takes a while, and must not hold up its games.
                next_at = began + max(seconds, 20 * (monotonic() - began))

        return show

    if not sys.stderr.isatty():
        yield every(5, tell)
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
        yield every(0.1, lambda words: live.update(Text(words), refresh=True))


def _interval(row: Standing) -> str:
    if row.rating is None:
        return "-"
    return "fixed" if row.low == row.high else f"{row.low} to {row.high}"


def _won(wins: float, games: int) -> str:
    return f"{wins / games:.1%}" if games else "-"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.0f}"
