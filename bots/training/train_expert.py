"""Train the networks of `expert`: python -m training.train_expert FOLDER

A network learns the worth of the position after a move by TD(lambda). A round's reward is the
change in the chance of winning the game, which a second, small network learns alongside.
Training goes on from the weights in FOLDER, if there are any, and replaces them. They are the first
rival too, unless --rival names another folder.
"""

import argparse
import time
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numba  # noqa: F401  # Without it, the arena would quietly run as plain Python.
import numpy as np
import torch
from torch import nn

from cabo import DECK
from cabo_bots.builtin.expert.features import width
from cabo_bots.builtin.expert.network import POINTS
from cabo_bots.builtin.expert.reading import ODDS
from cabo_bots.builtin.expert.stories import STORIES
from training import arena as games
from training.any_rules import KIND_NAMES
from training.arena import FROZEN, LEARNER, SPARRING, Arena, Mix
from training.compiled import Array
from training.memory import choose, new_memory, settle
from training.networks import Network

GAMES = 1024
MEMORY = 1 << 19
HIDDEN = (256, 128, 64)
BATCH, PAIRS = 1280, 512
PAIR_WEIGHT = 3
USUAL_POINT = 0.012
"""About what a point adds to the chance of winning."""


class Course(NamedTuple):
    """One network's training."""

    file: str
    mix: Mix
    minutes: float
    """Of CPU time."""
    rate: float
    copies: int
    """How many frozen copies join the league, after the rival."""


COURSES = {
    "duel": Course("duel.npz", Mix(2, 2, 0.05, 0.75, 0.7), 35, 2e-4, 3),
    "crowd": Course("crowd.npz", Mix(3, 6, 0.25, 0.1, 0.45), 15, 2e-4, 2),
    "exploit": Course("duel.npz", Mix(2, 2, 0.0, 1.0, 1.0), 10, 2e-4, 0),
}


def learn_odds(arena: Arena) -> None:
    """Measure how much more often than by chance each story turned out to hide each value."""
    odds = arena.odds[LEARNER].reshape(STORIES, ODDS)
    odds[:] = ((arena.found + 2) / (arena.expected + 2)).reshape(STORIES, ODDS)
    likely = odds[:, :14] * np.bincount(DECK)
    odds[:, 14] = likely @ np.arange(14) / likely.sum(axis=1)
    arena.found[:] *= 0.98
    arena.expected[:] *= 0.98


class Trainer:
    """Plays many games a step, and learns from a memory of the latest decisions."""

    def __init__(self, course: Course, path: Path, seed: int, first: Array = None) -> None:
        """Start the league with the weights in `first`."""
        self.course, self.path, self.is_new = course, path, not path.exists()
        inputs = width(course.mix.most)
        self.value = Network(inputs, *HIDDEN, 1)
        self.standing = Network(games.STANDING_WIDTH, 64, 32, 1)
        odds = np.ones(STORIES * ODDS, np.float32)
        odds[14::ODDS] = 6.5
        if not self.is_new:
            stored = dict(np.load(path))
            self.value.load("value", stored)
            self.standing.load("standing", stored)
            odds = stored["odds"].astype(np.float32)
        self.smoothed = deepcopy(self.value).requires_grad_(False)
        self.frozen = deepcopy(self.smoothed)
        self.league = [(self.frozen, odds)]
        if first:
            self.frozen.load("value", first)
            self.league = [(self.frozen, first["odds"].astype(np.float32))]
        self.value_steps = torch.optim.AdamW(
            self.value.parameters(), betas=(0.9, 0.99), weight_decay=0.05, fused=True
        )
        self.standing_steps = torch.optim.Adam(self.standing.parameters(), fused=True)
        self.arena = games.new_arena(GAMES, course.mix, odds)
        self.arena.expected[:], self.arena.found[:] = 50, 50 * odds
        self.memory = new_memory(MEMORY, inputs)
        self.rounds: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.rng = np.random.default_rng(seed)

    def run(self) -> None:
        course, start, step, done = self.course, time.process_time(), 0, 0.0
        while done < 1:
            # The chance of winning means nothing at first, so points lead the way.
            self.play(step, max(0.05, 1 - step / 4000) if self.is_new else 0.05)
            step, done = step + 1, (time.process_time() - start) / 60 / course.minutes
            rate = course.rate * min(1, step / 600, 1.3 * (1.02 - done))
            if step >= 120 and step % 2 == 0:
                self.learn_value(min(MEMORY, step * GAMES), rate)
            if step % 16 == 0:
                self.learn_standing(rate * 2)
            if step % 200 == 0:
                learn_odds(self.arena)
                self.change_opponent(done)
            if step % 5000 == 0 or done >= 1:
                self.report(step, done * course.minutes)

    def change_opponent(self, done: float) -> None:
        """Pick the next opponent: mostly the league's first, which this training has not bent."""
        if len(self.league) <= done * (self.course.copies + 1) < self.course.copies + 1:
            self.league.append((deepcopy(self.smoothed), self.arena.odds[LEARNER].copy()))
        is_first = self.rng.random() < 0.6 and not self.is_new
        pick = 0 if is_first else self.rng.integers(len(self.league))
        self.frozen, self.arena.odds[FROZEN] = self.league[pick]

    @torch.no_grad()
    def play(self, step: int, points_share: float) -> None:
        arena, moves = self.arena, np.zeros(GAMES, np.int64)
        values = (
            self.value.evaluate(arena.inputs[LEARNER], arena.candidates[LEARNER]),
            self.frozen.evaluate(arena.inputs[FROZEN], arena.candidates[FROZEN]),
        )
        choose(arena, values, self.memory, step * GAMES % MEMORY, moves)
        games.step(arena, moves)
        count = arena.counts[0]
        standings = torch.from_numpy(arena.standings[:, :count].copy())
        before, after = self.standing(standings.flatten(0, 1)).sigmoid().view(2, count)
        margin, won, rounds = torch.from_numpy(arena.results[:count]).T
        after = torch.where(won < 0, after, won)
        self.rounds.append((standings[0], after))
        # Scaling by about what a point is worth keeps lopsided games in view, and changes no move.
        point = 1.6 * (before * (1 - before) + 0.03) / (13 * rounds.sqrt())
        points = points_share * margin + (1 - points_share) * (after - before) / point
        settle(self.memory, arena.ended, (points / POINTS).numpy(), (point / USUAL_POINT).numpy())

    def learn_value(self, filled: int, rate: float) -> None:
        """Play rests on the gap between close moves, which is tiny beside the luck of a round.

        So where a lot chose between two, the error is also charged to that gap. Rounds on which
        the game hangs are drawn more often.
        """
        memory, tensor = self.memory, torch.from_numpy
        slots = self.rng.integers(filled, size=12 * BATCH)
        slots = slots[~np.isnan(memory.target[slots])]
        slots = slots[2 * self.rng.random(len(slots)) < memory.stake[slots]]
        pairs = slots[self.rng.random(len(slots)) < 2 * memory.share[slots]][:PAIRS]
        slots = slots[-BATCH:]
        positions = np.vstack([memory.made[slots], memory.made[pairs], memory.passed[pairs]])
        values, made, passed = self.value(tensor(positions)).split([len(slots), *[len(pairs)] * 2])
        loss = nn.functional.mse_loss(values, tensor(memory.target[slots]))
        errors = (made.detach() - tensor(memory.target[pairs])) * tensor(
            np.maximum(memory.share[pairs], 0.5)
        )
        loss += PAIR_WEIGHT * 2 * (errors * (made - passed)).sum() / PAIRS
        descend(self.value_steps, loss, rate)
        for smooth, new in zip(self.smoothed.parameters(), self.value.parameters()):
            smooth.lerp_(new.detach(), 0.001)

    def learn_standing(self, rate: float) -> None:
        before, after = map(torch.cat, zip(*self.rounds))
        self.rounds.clear()
        if len(before):
            loss = nn.functional.binary_cross_entropy_with_logits(self.standing(before), after)
            descend(self.standing_steps, loss, rate)

    def report(self, step: int, minutes: float) -> None:
        print(f"{self.path.name}, step {step}, {minutes:.0f} minutes. Games won against")
        for kind, name in ((FROZEN, "frozen copies"), (SPARRING, "sparring partners")):
            rows = zip(KIND_NAMES, self.arena.tally[kind])
            shares = (f"{rules} {wins / played:.1%}" for rules, (wins, played) in rows if played)
            print(f"  {name}: {', '.join(shares)}", flush=True)
        self.arena.tally[:] = 0
        arrays = self.smoothed.arrays("value") | self.standing.arrays("standing")
        odds = self.arena.odds[LEARNER].astype(np.float16)
        np.savez_compressed(self.path, odds=odds, **arrays)


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor, rate: float) -> None:
    optimizer.param_groups[0]["lr"] = rate
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--courses", nargs="+", choices=COURSES, default=["duel", "crowd"])
    parser.add_argument("--rival", type=Path, help="The weights that the league starts with.")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    games.seed_games(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)
    first = {path.name: dict(np.load(path)) for path in (args.rival or args.folder).glob("*.npz")}
    for course in map(COURSES.__getitem__, args.courses):
        Trainer(course, args.folder / course.file, args.seed, first.get(course.file)).run()


if __name__ == "__main__":
    main()
