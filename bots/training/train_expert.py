"""Train the networks of `expert`: python -m training.train_expert FOLDER

A network learns the worth of the position after a move by TD(lambda). A round's reward is the
change in the chance of winning the game, which a second, small network learns alongside. So are
the odds of each card's story, and the weights that tell the kinds of player apart.
Training goes on from the weights in FOLDER, and replaces them. With none, it starts from nothing.
"""

import argparse
import time
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from cabo import DECK
from cabo_bots.builtin.expert.features import width
from cabo_bots.builtin.expert.network import POINTS
from cabo_bots.builtin.expert.profiles import KINDS, SIGNS
from cabo_bots.builtin.expert.reading import ODDS
from cabo_bots.builtin.expert.standing import POINTS_SHARE, STANDING_WIDTH, worth_of_point
from cabo_bots.builtin.expert.stories import STORIES
from training import arena as games
from training.any_rules import KIND_NAMES, RARE_KINDS
from training.arena import FROZEN, LEARNER, Arena, Mix
from training.memory import choose, new_memory, settle
from training.networks import Muon, Network

GAMES = 1024
MEMORY = 1 << 19
HIDDEN = (256, 128, 64)
BATCH, PAIRS = 2560, 1024
STEPS_AN_UPDATE = 4
PAIR_WEIGHT = 3
DECAY = 0.05
USUAL_POINT = 0.012
"""About what a point adds to the chance of winning."""
PLAYER_NAMES = ("frozen copies", "card counters", "wary players", "hasty players", "rash players")


class Course(NamedTuple):
    """One network's training."""

    file: str
    mix: Mix
    minutes: float
    """Of CPU time."""
    rate: float
    copies: int
    """How many frozen copies of the learner join the league."""


COURSES = {
    "duel": Course("duel.npz", Mix(2, 2, 0.2, 0.3, 0.72, 0.15), 85, 5e-4, 3),
    "crowd": Course("crowd.npz", Mix(3, 6, 0.3, 0.0, 0.65, 0.1), 75, 1e-3, 0),
    "polish": Course("duel.npz", Mix(2, 2, 0.3, 0.2, 0.68, 0.2), 40, 5e-4, 3),
    "duel-behind": Course("duel.npz", Mix(2, 2, 0.3, 0.2, 0.5, 0.1, 0.2, RARE_KINDS), 50, 4e-4, 3),
    "crowd-behind": Course("crowd.npz", Mix(3, 6, 0.3, 0, 0.45, 0, 0.35, RARE_KINDS), 85, 7e-4, 0),
    "exploit": Course("duel.npz", Mix(2, 2, 0.0, 1.0, 1.0), 10, 5e-4, 0),
}
NEW_RATE = 1.6e-3
"""For a network that starts from nothing."""


def learn_odds(arena: Arena) -> None:
    """Measure how much more often than by chance each story turned out to hide each value."""
    odds = arena.odds[LEARNER].reshape(-1, ODDS)
    odds[:] = ((arena.found + 2) / (arena.expected + 2)).reshape(-1, ODDS)
    likely = odds[:, :14] * np.bincount(DECK)
    odds[:, 14] = likely @ np.arange(14) / likely.sum(axis=1)
    arena.found[:] *= 0.98
    arena.expected[:] *= 0.98


class Trainer:
    """Plays many games a step, and learns from a memory of the latest decisions."""

    def __init__(self, course: Course, folder: Path, seed: int) -> None:
        self.course, self.path = course, folder / course.file
        inputs = width(course.mix.most)
        self.value = Network(inputs, *HIDDEN, 1)
        self.standing = Network(STANDING_WIDTH, 64, 32, 1)
        odds = np.ones(KINDS * STORIES * ODDS, np.float32)
        odds[14::ODDS] = 6.5
        signs = np.zeros(KINDS * SIGNS, np.float32)
        start = self.path if self.path.exists() else folder / COURSES["duel"].file
        self.is_new = not start.exists()
        if not self.is_new:
            stored = dict(np.load(start))
            self.value.load("value", stored)
            self.standing.load("standing", stored)
            odds, signs = stored["odds"].astype(np.float32), stored["signs"]
        self.smoothed = deepcopy(self.value).requires_grad_(False)
        self.frozen = deepcopy(self.smoothed)
        self.league = [(self.frozen, odds, signs)]
        mix = course.mix
        if self.is_new:  # There is nothing worth freezing yet.
            mix = mix._replace(self_play=mix.self_play + mix.frozen, frozen=0.0)
        self.arena = games.new_arena(GAMES, mix, odds, signs)
        self.arena.expected[:], self.arena.found[:] = 50, 50 * odds
        self.signs = torch.from_numpy(self.arena.sign_weights[LEARNER]).requires_grad_()
        *hidden, last = self.value.layers
        self.matrix_steps = Muon([layer.weight for layer in hidden])
        others = [last.weight, *(layer.bias for layer in self.value.layers)]
        self.value_steps = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
        self.standing_steps = torch.optim.Adam(self.standing.parameters(), fused=True)
        self.sign_steps = torch.optim.Adam([self.signs], fused=True)
        self.memory = new_memory(MEMORY, inputs)
        self.rounds: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.rng = np.random.default_rng(seed)

    def run(self) -> None:
        course, start, step, done = self.course, time.process_time(), 0, 0.0
        while done < 1:
            # The chance of winning means nothing at first, so points lead the way.
            self.play(step, max(POINTS_SHARE, 1 - step / 8000) if self.is_new else POINTS_SHARE)
            step, done = step + 1, (time.process_time() - start) / 60 / course.minutes
            pace = min(1, step / 400, 1.1 * (1.01 - done))
            if step >= 120 and step % STEPS_AN_UPDATE == 0:
                self.learn_value(
                    min(MEMORY, step * GAMES), pace * (NEW_RATE if self.is_new else course.rate)
                )
            if step % 16 == 0:
                self.learn_standing(1e-3 * pace)
            if step % 4 == 0:
                self.learn_signs(2e-2 * pace)
            if step % 200 == 0:
                learn_odds(self.arena)
                self.change_opponent(done)
            if step % 5000 == 0 or done >= 1:
                self.report(step, done * course.minutes)

    def change_opponent(self, done: float) -> None:
        """Pick the next frozen opponent: often the first, which this training has not bent."""
        arena = self.arena
        if len(self.league) <= done * (self.course.copies + 1) < self.course.copies + 1:
            odds, signs = arena.odds[LEARNER].copy(), arena.sign_weights[LEARNER].copy()
            self.league.append((deepcopy(self.smoothed), odds, signs))
        is_first = self.rng.random() < 0.6
        picked = self.league[0 if is_first else self.rng.integers(len(self.league))]
        self.frozen, arena.odds[FROZEN], arena.sign_weights[FROZEN] = picked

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
        point = worth_of_point(before, rounds)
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
        self.matrix_steps.step(rate, DECAY)
        for smooth, new in zip(self.smoothed.parameters(), self.value.parameters()):
            smooth.lerp_(new.detach(), 0.002)

    def learn_standing(self, rate: float) -> None:
        before, after = map(torch.cat, zip(*self.rounds))
        self.rounds.clear()
        if len(before):
            loss = nn.functional.binary_cross_entropy_with_logits(self.standing(before), after)
            descend(self.standing_steps, loss, rate)

    def learn_signs(self, rate: float) -> None:
        filled = min(games.SAMPLES, self.arena.counts[1])
        signs = torch.from_numpy(self.arena.samples[self.rng.integers(max(1, filled), size=1024)])
        kinds = signs[:, 0].long()
        signs[:, 0] = 1
        scores = signs @ self.signs.view(KINDS, SIGNS).T
        descend(self.sign_steps, nn.functional.cross_entropy(scores, kinds), rate)

    def report(self, step: int, minutes: float) -> None:
        print(f"{self.path.name}, step {step}, {minutes:.0f} minutes. Games won against")
        for name, tally in zip(PLAYER_NAMES, self.arena.tally):
            rows = zip(KIND_NAMES, tally)
            shares = [
                f"{rules} {wins / count:.1%} of {count:.0f}"
                for rules, (wins, count) in rows
                if count
            ]
            print(f"  {name}: {', '.join(shares) or 'none played'}", flush=True)
        self.arena.tally[:] = 0
        arrays = self.smoothed.arrays("value") | self.standing.arrays("standing")
        odds, signs = self.arena.odds[LEARNER].astype(np.float16), self.arena.sign_weights[LEARNER]
        np.savez_compressed(self.path, odds=odds, signs=signs, **arrays)


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor, rate: float) -> None:
    optimizer.param_groups[0]["lr"] = rate
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--courses",
        nargs="+",
        choices=COURSES,
        default=[name for name in COURSES if name != "exploit"],
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    games.seed_games(args.seed)
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in args.courses:
        Trainer(COURSES[name], args.folder, args.seed).run()


if __name__ == "__main__":
    main()
