"""What is said of a tournament, on the terminal and in its report. It is in English alone."""

import unicodedata
from collections.abc import Mapping, Sequence

from cabo.text import MOST_NAMED, some
from cabo_tournaments.rating.standings import Standing, Standings
from cabo_tournaments.store.results import GameResult, Pace


def slow_words(pace: Pace) -> str:
    return f"{pace.bot} makes this run slow: it takes {pace.seconds / pace.games:.1f} s a game."


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def isolated(name: str) -> str:
    """Keep a name that is written from right to left from reordering the words around it."""
    is_rtl = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\u2068{name}\u2069" if is_rtl else name


def game_title(game: GameResult, names: Sequence[str] | Mapping[int, str]) -> str:
    won = [isolated(names[seat.bot]) for seat in game.seats if seat.share]
    lost = [
        isolated(names[s.bot]) + (" (forfeit)" if s.forfeit else "")
        for s in game.seats
        if not s.share
    ]
    result = f"{' and '.join(won) or 'nobody'} beat {some(lost)}"
    return f"Game {game.number}: {result if lost else ' drew with '.join(won)}"


def level_ranks(row: Standing, rows: Sequence[Standing]) -> str:
    """Write the ranks that a bot is level with, in runs: "2, 4-6"."""
    runs, level = list[list[int]](), set(row.level_with)
    ranks = {other.rank for other in rows if other.bot in level}
    is_in_run = False
    for rank in dict.fromkeys(other.rank for other in rows if other.rank):
        if rank in ranks and is_in_run:  # A shared rank leaves a gap, which does not end a run.
            runs[-1].append(rank)
        elif rank in ranks:
            runs.append([rank])
        is_in_run = rank in ranks
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def unfinished_words(standings: Standings) -> str:
    if standings.games >= standings.planned_games:
        return ""
    return f"Unfinished: {standings.games:,} of {standings.planned_games:,} games."


def caveats(standings: Standings) -> list[str]:
    """List what a reader must know before trusting the ranking."""
    left_out = standings.left_out
    absent = [name for name, why in left_out.items() if why.lower().endswith(" no entry.")]
    absent = absent if absent[MOST_NAMED:] else []
    notes = [f"Left out: {why}" for name, why in left_out.items() if name not in absent]
    if absent:
        notes.append(f"Left out, with no entry: {some(absent)}. --grades lists everybody.")
    if unfinished := unfinished_words(standings):
        notes.append(unfinished)
    rows = standings.standings
    forfeits = sum(row.forfeits for row in rows)
    if forfeits and standings.stand_in:
        notes.append(
            f"Forfeited seats: {forfeits:,}. Each came last, and {standings.stand_in} finished it, "
            "so that the others are ranked by a whole game."
        )
    elif forfeits and sum(row.games for row in rows) > 2 * standings.games:
        notes.append(
            f"{forfeits:,} games ended in a forfeit, and tell nothing of how the other seats "
            "compare. If that is many, run again without the bots that fail."
        )
    if standings.reused_games:
        notes.append(f"{standings.reused_games:,} games are reused from an earlier tournament.")
    if standings.latecomers:
        notes.append(
            f"Entered or changed after the deals were known: {', '.join(standings.latecomers)}."
        )
    if standings.practice:
        notes.append("A practice run: whoever knew its seed or secret could know the deals.")
    if standings.unconfined:
        notes.append(f"The bots were not confined: {standings.unconfined}.")
    return notes
