"""Games and standings as JSON lines and as CSV."""

import csv
import zlib
from collections.abc import Iterable, Mapping
from typing import TextIO

from cabo_bots.builtin import BUILT_INS
from cabo_tournaments.rating.standings import Standing, Standings
from cabo_tournaments.store.results import GameResult

_STANDING = Standing.__struct_fields__[: Standing.__struct_fields__.index("level_with")]


def record_line(game: GameResult) -> str:
    """Write the record as one line, with the game's number and deal as two more keys."""
    record = zlib.decompress(game.packed).decode()
    return f'{{"game":{game.number},"deal":{game.deal},{record[1:]}'


def write_standings(rows: Iterable[Standing], file: TextIO) -> None:
    cells = ([*(getattr(r, name) for name in _STANDING), "; ".join(r.level_with)] for r in rows)
    _write([*_STANDING, "level_with"], cells, file)


def write_grades(
    summary: Standings,
    students: Mapping[str, Mapping[str, str]],
    file: TextIO,
    more: Iterable[str] = (),
    counted: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """Write a row for everybody but the built-ins. What is unknown is empty.

    `more` names further fields of a row. `counted` has, by entry, the last columns.
    """
    counted = counted or {}
    last = list(dict.fromkeys(column for each in counted.values() for column in each))
    rows = {row.bot: row for row in summary.standings}
    built_ins = [name for name in BUILT_INS if name in rows]
    names = [
        name
        for name in dict.fromkeys([*students, *rows, *summary.left_out])
        if name not in built_ins
    ]
    own = list(dict.fromkeys(column for each in students.values() for column in each)) or ["name"]
    figures = [*(name for name in _STANDING if name != "bot"), *more]

    def cells(name: str) -> list[object]:
        known = students.get(name, {c: name for c in own if c.lower() == "name"})
        row = rows.get(name)
        return [
            *(known.get(column, "") for column in own),
            name,
            *(getattr(row, figure, "") for figure in figures),
            *(row.against.get(built_in, "") if row else "" for built_in in built_ins),
            summary.left_out.get(name, "").partition("\n")[0],
            *(counted.get(name, {}).get(column, "") for column in last),
        ]

    header = [*own, "bot", *figures, *(f"against_{name}" for name in built_ins), "left_out"]
    write_for_excel([*header, *last], map(cells, names), file)


def write_for_excel(header: list[str], rows: Iterable[Iterable[object]], file: TextIO) -> None:
    file.write("\ufeff")  # Or Excel takes UTF-8 for the system's code page.
    _write(header, rows, file)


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
    writer.writerow(map(_no_formula, header))
    writer.writerows(map(_no_formula, row) for row in rows)


def _no_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
