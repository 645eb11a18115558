"""Measuring one bot against another from Python, for tuning."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from copy import deepcopy
from math import sqrt
from statistics import pvariance
from typing import NamedTuple

from cabo import Bot, CaboError, Game, Record, files
from cabo.rules import RulesLike, load_rules
from cabo_bots.builtin import STAND_IN, built_in
from cabo_bots.entry import Entry
from cabo_bots.intake.installing import AnyBot, ready
from cabo_bots.player import Player, require_loading
from cabo_bots.referee import Stopwatch, play_game
from cabo_tournaments.plan.schedule import Schedule
from cabo_tournaments.plan.secret import Secret
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.batch import Job
from cabo_tournaments.play.workers import local_workers
from cabo_tournaments.rating.standings import WHOLE
from cabo_tournaments.store.results import SeatResult, seat_results

Played = Iterator[tuple[int, list[SeatResult]]]
"""Each game's deal and seats."""

Z = 1.96


class Evaluation(NamedTuple):
    """A bot's wins, and the 95% interval of their rate."""

    games: int
    wins: float
    """A shared win counts as its share."""
    rate: float
    low: float
    high: float
    """The rate's 95% interval."""


def evaluate(
    bot: AnyBot,
    opponent: AnyBot,
    deals: int = 200,
    seats: int = 2,
    rules: RulesLike = "standard",
    seed: int | None = None,
    workers: int | None = None,
) -> Evaluation:
    """Play each deal from each seat, with `opponent` in all the others.

    A bot that is named runs as in a tournament. A `Bot` or a function runs in this process.
    """
    if workers is not None and not (isinstance(workers, int) and workers > 0):
        raise CaboError(f"workers must be 1 or more, or None for all cores, not {workers!r}.")
    numbers = {"deals": deals, "seats": seats, "seed": seed, "rules": load_rules(rules)}
    settings = files.convert(numbers, Settings, "evaluate")
    schedule, secret = Schedule.plan(seats, settings), Secret.new(settings.seed)
    wins, forfeits = Counter[int](), list[str]()
    with ExitStack() as stack:
        first, other = (ready(each, settings.limits, stack) for each in (bot, opponent))
        table = [first, other, *(deepcopy(other) for _ in range(seats - 2))]
        if entries := [each for each in table if isinstance(each, Entry)]:
            require_loading(entries[:2], settings.limits)
        if len(entries) == seats:
            pool = stack.enter_context(local_workers(workers, lambda _: None))
            results = pool.play(Job.of(b, entries, settings, secret) for b in schedule.batches())
            played: Played = ((game.deal, game.seats) for each in results for game in each.games)
        else:
            played = _play_here(table, schedule, settings, secret)
        for deal, results_by_seat in played:
            wins[deal] += round(
                WHOLE * sum(seat.share for seat in results_by_seat if seat.bot == 0)
            )
            forfeits += (seat.forfeit for seat in results_by_seat if seat.forfeit)
    if forfeits:
        warnings.warn(
            f"{len(forfeits)} seats were forfeited, first for {forfeits[0]}", stacklevel=2
        )
    return _summed([each / WHOLE for each in wins.values()], seats)


def _play_here(
    table: Sequence[Entry | Bot], schedule: Schedule, settings: Settings, secret: Secret
) -> Played:
    """Play the games in this process. A bot's exception goes to the caller."""
    stand_in = (lambda seat: built_in(STAND_IN, seat)) if len(table) > 2 else None
    for batch in schedule.batches():
        with ExitStack() as stack:
            bots = [
                stack.enter_context(
                    Player(each, settings.limits, secret.bot_seed(batch.number, seat))
                )
                if isinstance(each := table[bot], Entry)
                else each
                for seat, bot in enumerate(batch.seating)
            ]
            for deal in batch.deals:
                game = Game(len(bots), settings.rules, secret.deal(deal))
                outcome = play_game(game, bots, [Stopwatch()] * len(bots), stand_in)
                for seat in (*outcome.faults, *outcome.late_faults):
                    if isinstance(failed := bots[seat], Player):
                        failed.close()
                record = Record.of(game, [""] * len(bots), *outcome.forfeits)
                yield deal, seat_results(game, record, batch.seating)


def _summed(wins: list[float], seats: int) -> Evaluation:
    """Sum up with Wilson's interval, for as many independent games as the deals are worth."""
    games, total = len(wins) * seats, round(sum(wins), 3)
    rate = total / games
    spread = pvariance(wins) / seats**2 / len(wins)
    worth = min(games, rate * (1 - rate) / spread) if spread else games
    middle = (rate + Z**2 / 2 / worth) / (1 + Z**2 / worth)
    margin = Z * sqrt(rate * (1 - rate) / worth + Z**2 / 4 / worth**2) / (1 + Z**2 / worth)
    whole = int(total) if total == int(total) else total
    return Evaluation(
        games,
        whole,
        rate,
        max(0.0, min(rate, middle - margin)),
        min(1.0, max(rate, middle + margin)),
    )
