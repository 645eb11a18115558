"""Tune the weights of `hard` by self-play: python -m training.tune_hard

Two copies, with every weight nudged opposite ways, play one deal from both sides. The weights then
move toward the copy that scored less (simultaneous perturbation).
"""

import argparse
import random

from cabo import Game
from cabo_bots.builtin.hard import TUNED, Hard, Weights

NUDGES = Weights(
    knowing=0.8,
    shrinking=0.8,
    pairing=0.15,
    mending=0.15,
    showing=0.5,
    feeding=0.2,
    spying=0.4,
    harming=0.3,
    confusing=0.8,
    patience=0.5,
    time=0.15,
    time_by_sum=0.012,
    last_turn=0.7,
    last_share=0.1,
    nerve=0.07,
    nerve_by_gain=0.012,
)
TABLES = (2, 2, 2, 4)


def margin(first: Weights, second: Weights, players: int, seed: int) -> float:
    """Measure by how many points a seat with `first` beats one with `second`, in one round."""
    points = 0
    for side in (0, 1):
        bots = [Hard(0, first if seat % 2 == side else second) for seat in range(players)]
        game = Game(players, seed=seed)
        while game.round == 1 and (seat := game.to_move) is not None:
            game.play(seat, bots[seat].act(game.view(seat)))
        points += sum(game.scores[0][1 - side :: 2]) - sum(game.scores[0][side::2])
    return points / players


def nudged(weights: Weights, signs: list[int], size: float) -> Weights:
    return Weights(*(w + size * sign * nudge for w, sign, nudge in zip(weights, signs, NUDGES)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=50_000)
    parser.add_argument("--rate", type=float, default=0.0012)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, weights = random.Random(args.seed), TUNED
    for deal in range(1, args.deals + 1):
        signs = rng.choices((-1, 1), k=len(weights))
        up, down = nudged(weights, signs, 1), nudged(weights, signs, -1)
        lead = margin(up, down, rng.choice(TABLES), rng.getrandbits(64))
        weights = nudged(weights, signs, lead * args.rate * (1 - deal / args.deals))
        if deal % 5000 == 0 or deal == args.deals:
            print(deal, Weights(*(round(weight, 3) for weight in weights)), flush=True)


if __name__ == "__main__":
    main()
