"""Trying a bot in the awkward positions, under several rules and at each table size."""

import re
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import chdir
from dataclasses import dataclass, field
from itertools import cycle, islice, zip_longest
from shutil import which
from time import monotonic

from cabo import Bot, CaboError, Game, Record, Rules, View
from cabo.options import allows
from cabo.record import Forfeit
from cabo.rules import MAX_PLAYERS, MIN_PLAYERS, PRESETS
from cabo_bots.authoring.positions import Position, positions
from cabo_bots.builtin import built_in
from cabo_bots.child import script
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry
from cabo_bots.intake.installing import trial_copy
from cabo_bots.player import Player
from cabo_bots.referee import Stopwatch, play_move
from cabo_bots.sandbox.limits import Limits, MachineError
from cabo_bots.sandbox.log import without_most_frames
from cabo_bots.sandbox.manifest import read_command

FREE_MOVES = 6

_NO_RUNTIME = re.compile(
    r"needs the program '(javac?|node|g\+\+|gcc|cc|clang\+*|make|go|cargo|rustc|ruby|dotnet)'"
)
"""The machine lacks a usual language. Any other missing program may be the author's mistake."""


@dataclass
class Verdict:
    """How a bot's check went, and where it failed if it did."""

    name: str
    games: int = 0
    seats: set[int] = field(default_factory=set)
    """The sizes of the tables that it has met."""
    is_cut_short: bool = False
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    fault: BotFault | None = None
    position: str = ""
    view: View | None = None
    record: Record | None = None
    slowest_game: tuple[float, float] | None = None
    """The seconds that counted in it, and those that were allowed, if it ran under limits."""

    def as_json(self) -> dict[str, object]:
        fault, watch = self.fault, self.stopwatch
        return {
            "passed": not fault,
            "bot": self.name,
            "games": self.games,
            "seats": sorted(self.seats),
            "moves": watch.moves,
            "slowest_move_seconds": watch.slowest,
            "fault": fault and fault.kind,
            "message": str(self),
        }

    def __str__(self) -> str:
        if not self.fault:
            watch, counted = self.stopwatch, ""
            if self.slowest_game:
                counted = (
                    "\nTime that counts, thinking and waiting: {:.2f} s in its slowest game, "
                    "against a limit of {:g} s."
                ).format(*self.slowest_game)
            cut = " It is slow, so the check was cut short." if self.is_cut_short else ""
            return (
                f"{self.name} passed: {watch.moves} moves in {self.games} games, with no fault."
                f"{cut}\n"
                f"Time per move: {1000 * watch.seconds / watch.moves:.2f} ms on average, "
                f"{1000 * watch.slowest:.1f} ms at most.{counted}"
            )
        where = f"Position: {self.position}." if self.position else ""
        parts = (f"{self.name} {self.fault.what}.", self.fault.trace.strip(), where, self.view)
        return "\n\n".join(str(part) for part in parts if part)


def check(
    name: str,
    bot: Bot,
    seconds: float = float("inf"),
    under: Rules | None = None,
    seats: Collection[int] | None = None,
    games: int | None = None,
) -> Verdict:
    """Play a bot through the positions, until its first fault or until `seconds` have passed.

    Unless it is played `under` given rules, it meets those of `standard` and `second-chance`.
    """
    verdict, until = Verdict(name), monotonic() + seconds
    for players, rules, position in _trials(under, seats, games):
        decks = [position.deck] if position.deck else None
        game = Game(players, rules, seed=verdict.games, decks=decks)
        verdict.seats.add(players)
        try:
            _play(game, position, bot, verdict.stopwatch, until)
        except BotFault as fault:
            if fault.kind == "load":
                return Verdict(name, fault=fault)
            seat = position.seat
            names = [name if other == seat else "rival" for other in range(players)]
            verdict.fault, verdict.view = fault, game.view(seat)
            verdict.position = f"{position.name} ({players} players, {rules.name} rules)"
            forfeit = None if game.over else Forfeit(seat, str(fault))
            verdict.record = Record.of(game, names, forfeit)
            return verdict
        verdict.games += 1
        if isinstance(bot, Player) and bot.spent.slowest_game[1]:
            verdict.slowest_game = bot.spent.slowest_game
        if monotonic() > until and verdict.stopwatch.moves:
            verdict.is_cut_short = True
            break
    return verdict


def check_confined(
    entry: Entry,
    limits: Limits,
    under: Rules | None,
    tell: Callable[[str], None],
    seats: Collection[int] | None = None,
    games: int | None = None,
) -> Verdict:
    """Check a copy of the bot in a process of its own, and tell the end of its output.

    Files that are no bot, or do not build, fail the check. `MachineError` means no verdict.
    """
    try:
        with trial_copy(entry, limits, tell) as copy, Player(copy, limits, seed=0) as player:
            verdict = check(entry.name, player, under=under, seats=seats, games=games)
    except MachineError:
        raise
    except CaboError as error:
        why = str(error).removeprefix(f"{entry.name}: ").removesuffix(".")
        verdict = Verdict(entry.name, fault=BotFault("load", f"cannot play. {why}"))
    else:
        if verdict.fault:
            verdict.fault.trace = verdict.fault.trace.replace(copy.source, entry.source)
        lines = without_most_frames(str(player.log)).splitlines()[-20:]
        if lines and not (verdict.fault and lines[-1].strip() in verdict.fault.trace):
            tell("\n  ".join(["The end of its output:", *(line[:200] for line in lines)]) + "\n")
    if verdict.fault and (lacks := _NO_RUNTIME.search(verdict.fault.what)) and not which(lacks[1]):
        raise MachineError(f"This machine lacks {lacks[1]}, which {entry.name} needs. Install it.")
    return verdict


def check_in_process(
    entry: Entry,
    under: Rules | None = None,
    seats: Collection[int] | None = None,
    games: int | None = None,
) -> Verdict:
    """Check a bot in this process, for the author's debugger: no limits, and no confinement."""
    assert entry.path
    if entry.path.is_dir() and read_command(entry.path):
        raise CaboError("Only a Python bot can run in this process. Leave out --in-process.")
    sys.dont_write_bytecode = True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, chdir(scratch):
        try:
            bot = script.load(entry.path, entry.params)
            return check(entry.name, bot, under=under, seats=seats, games=games)
        except BotFault as fault:
            return Verdict(entry.name, fault=fault)


def _trials(
    under: Rules | None, seats: Collection[int] | None, games: int | None
) -> list[tuple[int, Rules, Position]]:
    """List each position once. For a number of `games`, the table sizes take turns."""
    rule_sets = [under] if under else [PRESETS["standard"], PRESETS["second-chance"]]
    by_size = [
        [(players, rules, position) for rules in rule_sets for position in positions(players)]
        for players in seats or range(MIN_PLAYERS, MAX_PLAYERS + 1)
    ]
    if not games:
        return [trial for trials in by_size for trial in trials]
    in_turn = (trial for trials in zip_longest(*reversed(by_size)) for trial in trials if trial)
    return list(islice(cycle(in_turn), games))


def _play(game: Game, position: Position, bot: Bot, stopwatch: Stopwatch, until: float) -> None:
    seat, rival = position.seat, built_in("random", game.players)
    bot.on_game_start(game.view(seat))
    for move in position.moves:
        if game.to_move is None or game.round > 1:
            break
        if not allows(game.view(game.to_move), move):  # These rules have no such move here.
            continue
        if game.to_move == seat:  # It is asked and then overruled, so that it misses no event.
            play_move(game.copy(), seat, bot, stopwatch)
        game.play(game.to_move, move)
    enough = stopwatch.moves + FREE_MOVES if position.deck else float("inf")
    while game.to_move is not None:
        has_time = monotonic() <= until or stopwatch.moves < FREE_MOVES
        if game.to_move == seat and stopwatch.moves < enough and has_time:
            play_move(game, seat, bot, stopwatch)
        else:
            play_move(game, game.to_move, rival, Stopwatch())
    bot.on_game_end(game.view(seat))
