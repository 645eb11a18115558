"""Games and standings as JSON lines and as CSV."""

import csv
import zlib
from collections.abc import Iterable
from typing import TextIO

from cabo_tournaments.rating.standings import Standing
from cabo_tournaments.store.results import GameResult

_STANDING = Standing.__struct_fields__[: Standing.__struct_fields__.index("level_with")]


def record_line(game: GameResult) -> str:
    """The record, with the game's number and deal as two more keys."""
    record = zlib.decompress(game.packed).decode()
    return f'{{"game":{game.number},"deal":{game.deal},{record[1:]}'


def write_standings(rows: Iterable[Standing], file: TextIO) -> None:
    cells = ([*(getattr(r, name) for name in _STANDING), "; ".join(r.level_with)] for r in rows)
    _write([*_STANDING, "level_with"], cells, file)


def write_games(games: Iterable[GameResult], names: list[str], seats: int, file: TextIO) -> None:
    per_seat = [f"{column}_{n}" for n in range(seats) for column in ("bot", "win", "total")]
    cells = (
        [
            game.number,
            game.deal,
            game.seats[0].rounds,
            *(x for s in game.seats for x in (names[s.bot], round(s.share, 3), s.total)),
            "; ".join(names[seat.bot] for seat in game.seats if seat.forfeit),
            "; ".join(seat.forfeit for seat in game.seats if seat.forfeit),
        ]
        for game in games
    )
    _write(["game", "deal", "rounds", *per_seat, "forfeited_by", "reason"], cells, file)


def _write(header: list[str], rows: Iterable[Iterable[object]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_no_formula, row) for row in rows)


def _no_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
