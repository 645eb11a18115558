"""Train a network of `expert`: python -m training.train_expert OUT.npz --seats 2 2 --steps N

The network learns the worth of the position after a move by TD(lambda). A round's reward is the
change in the chance of winning the game, which a second, small network learns alongside.
"""

import argparse
import time
from itertools import pairwise
from math import log
from pathlib import Path
from random import random

import numba  # noqa: F401  # Without it, the arena would quietly run as plain Python.
import numpy as np
import torch
from torch import nn

from cabo import DECK
from cabo_bots.builtin.expert.features import width
from cabo_bots.builtin.expert.flat import STORIES
from cabo_bots.builtin.expert.network import POINTS
from cabo_bots.builtin.expert.reading import ODDS
from training import arena as games
from training.arena import Arena
from training.compiled import compiled
from training.flat_game import Array

GAMES = 1024
MEMORY = 1 << 19
BEST, CHOSEN, TARGET = range(3)


class Network(nn.Module):
    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """The hidden layers work in the precision of the inputs."""
        *hidden, last = self.layers
        for layer in hidden:
            weight, bias = (p.to(inputs.dtype) for p in layer.parameters())
            inputs = nn.functional.linear(inputs, weight, bias).relu_()
        values: torch.Tensor = last(inputs.float())
        return values[:, 0]

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{key}": value.numpy() for key, value in self.state_dict().items()}

    def load(self, name: str, arrays: Array) -> None:
        """Inputs for further seats, which the stored network lacks, start with no effect."""
        for key, value in self.state_dict().items():
            stored = torch.from_numpy(arrays[f"{name}.{key}"])
            value.zero_()[..., : stored.shape[-1]] = stored


@compiled
def choose(
    arena: Arena,
    values: Array,
    heat: float,
    number: int,
    previous: Array,
    worth: Array,
    picked: Array,
) -> None:
    """Pick each game's move by softmax, now and then a hot one, and link it to the seat's last."""
    for game in range(GAMES):
        best = top = -1e9
        noise = heat * (10 if random() < 0.03 else 1)
        for index in range(arena.first[game], arena.first[game + 1]):
            best = max(best, values[index])
            drawn = values[index] - noise * log(-log(random() + 1e-12) + 1e-12)
            if drawn > top:
                top, picked[game] = drawn, index
        slot, seat = (number + game) % MEMORY, arena.mover[game]
        previous[slot], arena.last[game, seat] = arena.last[game, seat], slot
        worth[slot, BEST], worth[slot, CHOSEN] = best, values[picked[game]]
        worth[slot, TARGET] = np.nan


@compiled
def settle(ended: Array, rewards: Array, trace: float, previous: Array, worth: Array) -> None:
    """Work back through each finished round. An exploring move is not held against earlier ones."""
    for row in range(len(rewards)):
        slot, target = ended[row], rewards[row]
        while slot >= 0:
            worth[slot, TARGET] = target
            target = worth[slot, BEST] + trace * (target - worth[slot, CHOSEN])
            slot = previous[slot]


def learn_odds(arena: Arena) -> None:
    """How much more often than by chance each story turned out to hide each value."""
    odds = arena.odds.reshape(STORIES, ODDS)
    odds[:] = ((arena.found + 2) / (arena.expected + 2)).reshape(STORIES, ODDS)
    likely = odds[:, :14] * np.bincount(DECK)
    odds[:, 14] = likely @ np.arange(14) / likely.sum(axis=1)
    arena.found[:] *= 0.98
    arena.expected[:] *= 0.98


class Trainer:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        inputs = width(args.seats[1])
        self.value = Network(inputs, *args.hidden, 1)
        self.standing = Network(games.STANDING_WIDTH, 64, 32, 1)
        self.smoothed = Network(inputs, *args.hidden, 1).requires_grad_(False)
        odds = np.ones(STORIES * ODDS, np.float32)
        odds[14::ODDS] = 6.5
        if args.start:
            stored = np.load(args.start)
            self.value.load("value", stored)
            self.standing.load("standing", stored)
            odds = stored["odds"].astype(np.float32)
        self.smoothed.load_state_dict(self.value.state_dict())
        self.value_steps = torch.optim.AdamW(
            self.value.parameters(), betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )
        self.standing_steps = torch.optim.Adam(self.standing.parameters(), fused=True)
        self.arena = games.new_arena(GAMES, args.seats[0], args.seats[1], args.self_play, odds)
        self.memory = torch.zeros(MEMORY, inputs, dtype=torch.bfloat16)
        self.previous = np.zeros(MEMORY, np.int64)
        self.worth = np.full((MEMORY, 3), np.nan, np.float32)
        self.rounds: list[tuple[torch.Tensor, torch.Tensor]] = []
        self.rng = np.random.default_rng(args.seed)

    def run(self) -> None:
        args, start = self.args, time.process_time()
        for step in range(args.steps):
            done = step / args.steps
            # The chance of winning means nothing at first, so points lead the way.
            self.play(step, 0.1 if args.start else max(0.1, 1 - step / 4000))
            rate = args.rate * min(1, step / 300, 1.5 * (1.02 - done))
            if step >= 60 and step % 2 == 0:
                self.learn_value(min(MEMORY, step * GAMES), rate)
            if step % 16 == 15:
                self.learn_standing(rate * 2)
            if step % 200 == 199:
                learn_odds(self.arena)
            if step % 2000 == 1999 or step == args.steps - 1:
                self.report(step + 1, time.process_time() - start)

    @torch.no_grad()
    def play(self, step: int, points_share: float) -> None:
        arena, picked = self.arena, np.zeros(GAMES, np.int64)
        # Few different shapes, because the matrix library compiles a kernel for each.
        rows = -(-int(arena.first[-1]) // 512) * 512
        inputs = torch.from_numpy(arena.inputs[:rows]).bfloat16()
        values = self.value(inputs).numpy()
        slot = step * GAMES % MEMORY
        choose(arena, values, self.args.heat / POINTS, slot, self.previous, self.worth, picked)
        torch.index_select(inputs, 0, torch.from_numpy(picked), out=self.memory[slot:][:GAMES])
        games.step(arena, arena.moves[picked])
        count = arena.counts[0]
        standings = torch.from_numpy(arena.standings[:, :count].copy())
        before, after = self.standing(standings.flatten(0, 1)).sigmoid().view(2, count)
        margin, won, rounds = torch.from_numpy(arena.results[:count]).T
        after = torch.where(won < 0, after, won)
        self.rounds.append((standings[0], after))
        # Scaling by about what a point is worth keeps lopsided games in view, and changes no move.
        point = 1.6 * (before * (1 - before) + 0.03) / (13 * rounds.sqrt())
        points = points_share * margin + (1 - points_share) * (after - before) / point
        settle(arena.ended, (points / POINTS).numpy(), self.args.trace, self.previous, self.worth)

    def learn_value(self, filled: int, rate: float) -> None:
        slots = self.rng.integers(filled, size=2 * self.args.batch)
        slots = slots[~np.isnan(self.worth[slots, TARGET])][: self.args.batch]
        values = self.value(self.memory.index_select(0, torch.from_numpy(slots)))
        loss = nn.functional.mse_loss(values, torch.from_numpy(self.worth[slots, TARGET]))
        descend(self.value_steps, loss, rate)
        for smooth, new in zip(self.smoothed.parameters(), self.value.parameters()):
            smooth.lerp_(new.detach(), 0.004)

    def learn_standing(self, rate: float) -> None:
        before, after = map(torch.cat, zip(*self.rounds))
        self.rounds.clear()
        if len(before):
            loss = nn.functional.binary_cross_entropy_with_logits(self.standing(before), after)
            descend(self.standing_steps, loss, rate)

    def report(self, step: int, seconds: float) -> None:
        wins, played, margin, rounds, resets = self.arena.tally + 1e-9
        self.arena.tally[:] = 0
        print(
            f"step {step}, {seconds:.0f} s. Against the field: {wins / played:.1%} of games, "
            f"{margin / rounds:+.2f} points a round, reset in {resets / played:.0%}",
            flush=True,
        )
        arrays = self.smoothed.arrays("value") | self.standing.arrays("standing")
        np.savez_compressed(self.args.out, odds=self.arena.odds, **arrays)


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor, rate: float) -> None:
    optimizer.param_groups[0]["lr"] = rate
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seats", type=int, nargs=2, default=(2, 2), metavar=("FEWEST", "MOST"))
    parser.add_argument("--steps", type=int, default=20_000, help=f"of {GAMES} decisions each")
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--hidden", type=int, nargs="+", default=(256, 128, 64))
    parser.add_argument("--self-play", type=float, default=0.35)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--batch", type=int, default=3072)
    parser.add_argument("--trace", type=float, default=0.6, help="the lambda of TD(lambda)")
    parser.add_argument("--heat", type=float, default=0.12, help="of exploration, in points")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    games.seed_games(args.seed)
    Trainer(args).run()


if __name__ == "__main__":
    main()
