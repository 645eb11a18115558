"""Check the coach's hints by plain rules and by playouts: python -m training.audit

The positions come from weak play, from odd deals and from several rules. Each hint that fails a
check is printed.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import count, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cabo import DECK, Game, Rules, View
from cabo.moves import parse
from cabo.rules import PRESETS
from cabo_bots import built_in, search
from cabo_bots.builtin.expert import profiles
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.profiles import COUNTER, HASTY, RASH, STRONG, WARY
from cabo_bots.builtin.expert.standing import chances_of_winning
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach.advice import Advice, advise
from cabo_bots.coach.estimates import Estimates
from cabo_bots.coach.pricing import Pricing
from cabo_bots.sim.compiled import Array
from cabo_bots.sim.conversion import flatten, write_move

PLAYERS = ("random", "easy", "easy", "medium", "medium", "hard", "expert")
KINDS = {"random": RASH, "easy": HASTY, "medium": WARY, "hard": COUNTER, "expert": STRONG}
SEATS = (2, 2, 2, 2, 3, 4, 6)
HOUSE = Rules(score_limit=60, call_penalty=20, caller_loses_ties=True, caller_locked=True)
RULES = [*PRESETS.values(), PRESETS["standard"], PRESETS["standard"], HOUSE]
BLUNDER = "replace 0 1"
ENGINE_GUESSES = 300
GROSS = np.array([[5, 0.05], [-np.inf, 0.1]])
"""A hint is grossly wrong if it loses a lead in points and a chance of winning as in either row."""
DOUBTFUL = 2
"""A hint that the network puts so many points below its own choice is tried against that."""


class Table(NamedTuple):
    """Who really plays, which the coach can only guess."""

    names: list[str]
    clumsiness: float = 0
    """The chance that a player exchanges two cards without looking."""

    def blunders(self, view: View, rng: random.Random) -> bool:
        can_blunder = view.phase == "drawn" and len(view.rows[view.seat or 0]) > 1
        return can_blunder and rng.random() < self.clumsiness


def positions(seed: str) -> Iterator[tuple[View, Tracker, Table]]:
    """Play one game, and yield the first seat's decisions. Some deals favour the highest cards."""
    rng = random.Random(seed)
    players, decks = rng.choice(SEATS), [rng.sample(DECK, len(DECK)) for _ in range(20)]
    for deck in (deck for deck in decks if rng.random() < 0.15):
        deck.sort(key=lambda value: (value < 12) * 0.9 + rng.random())
    game, tracker = Game(players, rng.choice(RULES), seed, decks), Tracker()
    names = rng.choices(PLAYERS, k=players)
    bots = [built_in(name, rng.getrandbits(32)) for name in names]
    table = Table(names, rng.choice((0, 0, 0.15)))
    while (seat := game.to_move) is not None:
        view = game.view(seat)
        move = bots[seat].act(view)
        if seat == 0:
            tracker.follow(view)
            if view.phase in ("turn", "drawn"):
                yield view, tracker, table
        game.play(seat, BLUNDER if table.blunders(view, rng) else move)


def broken_rule(view: View, advice: Advice) -> str | None:
    """Name a rule of good play that the hint breaks without saying why."""
    move, row, why = parse(advice.move), view.rows[0], advice.why
    known = [card for card in row if card is not None]
    costliest = max((card * known.count(card) for card in known), default=0)
    named = [row[slot] for slot in move.slots]
    names_prize = any(word in f"{why.reason} {why.aside}" for word in ("reset", "kamikaze", "pair"))
    if len(row) == 4 and sorted(known) == [12, 12, 13, 13]:
        is_kept = move.verb == "cabo" if "cabo" in view.options else "kamikaze" in why.reason
        return None if is_kept and "kamikaze" in why.reason else "does not name its kamikaze"
    if why.reason in ("keep", "change") and not why.aside:
        return "gives no reason"
    if move.verb == "cabo" and (why.chance or 0) < 0.25 and why.reason == "call" and not why.aside:
        return "calls against the odds"
    short = view.rules.score_limit - view.totals[0] - sum(known)
    new = view.discards[-1:] if view.drawn is None else [view.drawn]
    can_land = len(known) == len(row) and any(card - short in known for card in new)
    is_exact = view.rules.reset_when == "exactly" and not view.reset_used[0]
    is_gain = view.totals[0] + sum(known) > view.rules.reset_to
    is_named = why.reason == "reset" or why.aside or "kamikaze" in why.reason
    if can_land and short and is_exact and is_gain and move.verb != "cabo" and not is_named:
        return "passes over a reset"
    if names_prize:
        return None
    if move.verb in ("discard", "peek", "spy") and costliest - (view.drawn or 0) >= 5:
        return "throws away a card that saves five points"
    if move.is_exchange and len(set(named)) > 1:
        return "misses an exchange"
    given_up = sum(why.old.value if card is None else card for card in named)
    gives_a_card = move.is_exchange or move.verb == "swap"
    if gives_a_card and max(known, default=0) >= given_up + 1 and not why.aside:
        return "passes over a higher card"
    return None


def outcomes(view: View, scores: Array) -> Array:
    """Return for each move the lead over the others' mean, and a rough chance of winning."""
    rules, totals, has_reset = view.rules, view.totals + scores, ~np.array(view.reset_used)
    lands = np.vectorize(rules.resets)(np.arange(totals.max() + 1))[totals] & has_reset
    totals = np.where(lands, rules.reset_to, totals)
    if rules.reset_when == "at-least":  # Such a reset is certain to come.
        totals = totals - (has_reset & ~lands) * (rules.score_limit - rules.reset_to + 10)
    to_come = np.maximum(0, rules.score_limit + 1 - totals.max(axis=2))
    ahead = (totals[:, :, 1:].min(axis=2) - totals[:, :, 0]) / (0.1 + 5 * np.sqrt(to_come))
    lead = totals[:, :, 1:].mean(axis=2) - totals[:, :, 0]
    return np.array([lead.mean(axis=1), np.tanh(ahead).mean(axis=1) / 2]).T


def is_gross(gains: Array, share: float) -> bool:
    return bool((gains >= share * GROSS).all(axis=1).any())


def challenger(view: View, move: str, tracker: Tracker) -> str | None:
    """Return an option that does far better than the move in compiled playouts."""
    moves = [move, *view.options]
    for guesses, share in ((60, 0.5), (1000, 1)):
        results = outcomes(view, search.playouts(view, moves, guesses, guesses, tracker))
        gains = dict(zip(moves, results - results[0]))
        better = [other for other in gains if is_gross(gains[other], share)]
        moves = [move, *sorted(better, key=lambda other: -gains[other][1])]
        if not better:
            return None
    return moves[1]


def standing(game: Game, names: list[str]) -> tuple[float, float]:
    """Return the lead over the others' mean between rounds, and the chance of winning from there.

    That chance is the one that training has learned, so it prices a reset that is still to come.
    """
    lead = fmean(game.totals[1:]) - game.totals[0]
    if game.over:
        return lead, (0 in game.winners) / len(game.winners)
    beliefs = [float(KINDS[name] == kind) for name in names for kind in range(profiles.KINDS)]
    return lead, chances_of_winning([flatten(game.view(0))], 0, beliefs)[0]


def play_on(guess: Game, move: str, tracker: Tracker, table: Table, seed: int) -> Game:
    """Finish the round in the engine, as `expert` and against the table's real players."""
    game, tracker, number = guess.copy(), copy(tracker), len(guess.scores)
    bots, rng = [built_in(name, seed) for name in table.names], random.Random(seed)
    game.play(0, move)
    while (seat := game.to_move) is not None and len(game.scores) == number:
        view = game.view(seat)
        if seat or view.phase == "place":
            move = bots[seat].act(view)
            game.play(seat, BLUNDER if table.blunders(view, rng) else move)
        else:
            game.play(0, write_move(MoveEvaluator(tracker.follow(view)).best(view)))
    return game


def gross_loss(move: str, known: Estimates, tracker: Tracker, table: Table) -> str | None:
    """Name a move that does far better in the engine's playouts.

    The compiled ones take every rival for a strong one, so they only pick what the engine tries.
    The coach's own playouts share their policy, so the network picks a move too.
    """
    favourite = write_move(MoveEvaluator(tracker.follow(known.view)).best(known.view))
    is_overruled = known.advantage(favourite, move) >= DOUBTFUL
    others = (challenger(known.view, move, tracker), favourite if is_overruled else None)
    for other in filter(None, dict.fromkeys(others)):
        if gains := gross_gains(move, other, known, tracker, table):
            return f"loses in playouts: {other} gains {gains[0]:.0f} points and {gains[1]:.0%}"
    return None


def gross_gains(
    move: str, other: str, known: Estimates, tracker: Tracker, table: Table
) -> tuple[float, float] | None:
    gains, rng = np.zeros(2), random.Random(1)
    for seed in range(1, ENGINE_GUESSES + 1):
        guess = Game.from_view(known.view, seed, rows=known.guess_rows(rng))
        own, theirs = (play_on(guess, each, tracker, table, seed) for each in (move, other))
        gains += np.subtract(standing(theirs, table.names), standing(own, table.names))
        if seed % 50 == 0 and not is_gross(gains / seed, seed / ENGINE_GUESSES):
            return None
    return gains[0] / ENGINE_GUESSES, gains[1] / ENGINE_GUESSES


def verdicts(seed: str) -> Iterator[tuple[str | None, View, Advice, float]]:
    """Yield each hint with its fault, if any, and what it costs against the network's choice."""
    for number in count():
        for view, tracker, table in positions(f"{seed} {number}"):
            pricing = Pricing(view, MoveEvaluator(tracker.follow(view)))
            advice = advise(view, pricing)
            fault = broken_rule(view, advice) or gross_loss(
                advice.move, pricing.estimates, tracker, table
            )
            yield fault, view, advice, pricing.cost(advice.move, pricing.favourite)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hints", type=int, default=20_000)
    parser.add_argument("--seed", default="audit")
    args = parser.parse_args()
    faults, costs = Counter[str](), []
    for fault, view, advice, cost in islice(verdicts(args.seed), args.hints):
        costs.append(cost)
        if fault:
            faults[fault.partition(":")[0]] += 1
            print(f"{fault}: {advice.move} ({advice.why.reason}, {advice.why.aside})")
            print(view.rules.name, end=". ")
            print(replace(view, options=()))
    print(f"{len(costs)} hints. Faults: {dict(faults) or 'none'}")
    dear = sum(cost > 1 for cost in costs)
    print(f"Against the network's choice: {np.mean(costs):.3f} points a hint, and over 1 in {dear}")


if __name__ == "__main__":
    main()
