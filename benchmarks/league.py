"""A league of 100 entrants, 2,000 versions and a million results, with 100 browsers open.

The history is made up: one real record stands for every game. The league then serves, and plays.
"""

import asyncio
import random
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

import aiohttp
import msgspec
import psutil

from benchmarks.commands import CABO, SCRIPT, output
from cabo import Game, Record
from cabo_bots.builtin import built_in
from cabo_bots.bundle import Bundle
from cabo_tournaments.entries.ledger import Claim, StoredVersion
from cabo_tournaments.league.config import Person
from cabo_tournaments.league.folder import League
from cabo_tournaments.league.snapshot import snapshot
from cabo_tournaments.rating.standings import BotTally
from cabo_tournaments.store.results import pack

ENTRANTS, VERSIONS, GAMES, MEETING = 100, 20, 1_000_000, 20
BROWSERS, SECONDS, POLL_SECONDS = 100, 30, 3


def run() -> str:
    league = League(Path("league"), create=True)
    link = _enter(league)
    _make_up_games(league)
    flags = ("--bind", "127.0.0.1", "--port", "0", "--web-port", "0", "--workers", "1")
    began = perf_counter()
    with psutil.Popen(
        [CABO, "league", "serve", "league", *flags], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            board = next(line for line in server.stdout if line.startswith("Board:")).split()[1]
            started = perf_counter() - began
            times, private, memory = asyncio.run(_browse(board, link, server))
        finally:
            server.kill()
    played = msgspec.json.decode(output(CABO, "league", "standings", "league", "--json"))["games"]
    size = sum(path.stat().st_size for path in league.hidden.iterdir())
    return (
        f"league       starts in {started:.1f} s, and uses at most {memory:.0f} MB with its worker "
        f"(target 300); {size / 1e6:,.0f} MB on disk\n"
        f"  the board, {len(times)} times: median {median(times):.3f} s, "
        f"at most {max(times):.3f} s (target 1); "
        f"private page {private:.2f} s; {played - GAMES:,} more games"
    )


def _enter(league: League) -> str:
    script, versions = Bundle.of(SCRIPT), league.inbox.versions
    with league.editing() as config, league.inbox.editing() as ledger:
        for name in (f"entrant {number}" for number in range(ENTRANTS)):
            history = [
                StoredVersion(versions.write(name, number, script), 1, name, datetime.now(UTC))
                for number in range(1, VERSIONS + 1)
            ]
            ledger.claims[name] = Claim(name, name, "127.0.0.1", history)
            config.people.append(Person(name, name))
    return config.people[0].link


def _make_up_games(league: League) -> None:
    with league.results(writing=True) as results:
        tallies = {
            number: BotTally() for number in snapshot(league, results, writing=True).ladder.versions
        }
    rng, game, bot = random.Random(0), Game(2, seed=0), built_in("medium", 0)
    while (seat := game.to_move) is not None:
        game.play(seat, bot.act(game.view(seat)))
    packed = pack(Record.of(game, ["a", "b"]))
    with closing(sqlite3.connect(league.hidden / "results.sqlite")) as db, db:
        for first in range(1, GAMES, MEETING):
            pair, numbers = (
                sorted(rng.sample(range(1, len(tallies) + 1), 2)),
                range(first, first + MEETING),
            )
            wins = rng.randint(5, MEETING - 5)
            db.executemany("INSERT INTO games VALUES (?, 1, ?, '')", ((n, packed) for n in numbers))
            db.executemany(
                "INSERT INTO seats VALUES (?, ?, ?, ?, NULL, 9, 80, 80, 4, 3)",
                ((n, s, pair[s], (n - first < wins) != s) for n in numbers for s in (0, 1)),
            )
            db.execute(
                "INSERT INTO pairs VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT DO UPDATE SET games = games + ?3, wins = wins + ?4",
                (*pair, MEETING, wins),
            )
            for number in pair:
                tallies[number].games += MEETING
        stored = ((msgspec.json.encode(tally), number) for number, tally in tallies.items())
        db.executemany("UPDATE versions SET tally = ? WHERE id = ?", stored)


async def _browse(board: str, link: str, server: psutil.Popen) -> tuple[list[float], float, float]:
    """All browsers ask at the same moment, as often as the page does, and without its drawing."""
    times, memory = list[float](), 0
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), raise_for_status=True
    ) as session:

        async def fetch(address: str) -> float:
            began = perf_counter()
            async with session.get(address) as answer:
                assert "entrant" in await answer.text()
            return perf_counter() - began

        for _ in range(SECONDS // POLL_SECONDS):
            times += await asyncio.gather(*(fetch(board) for _ in range(BROWSERS)))
            await asyncio.sleep(POLL_SECONDS)
            memory = max(
                memory, sum(each.memory_info().rss for each in (server, *server.children()))
            )
        return times, await fetch(f"{board}private/{link}"), memory / 1e6
