"""Compare the chances that the coach states with what happens: python -m training.calibrate

A player follows the hints at tables of two to six, against `easy`, `medium`, `hard` and `expert`.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from cabo import Game
from cabo.rules import PRESETS
from cabo.scoring import beats_caller
from cabo_bots.builtin import built_in
from cabo_bots.builtin.expert.evaluator import MoveEvaluator
from cabo_bots.builtin.expert.tracking import Tracker
from cabo_bots.coach.advice import advise
from cabo_bots.coach.pricing import Pricing

OPPONENTS = ("easy", "medium", "hard", "expert")
SEATS = (2, 2, 2, 2, 2, 3, 3, 4, 6)


class Claim(NamedTuple):
    """A stated chance, and whether it came true."""

    about: str
    chance: float
    came_true: bool
    rivals: list[tuple[list[float], bool]]
    """For a call: each rival's signs, and whether the caller beat that rival."""


def claims(seed: str) -> Iterator[Claim]:
    """Play one game, and return what the coach claimed in it."""
    rng = random.Random(seed)
    players, opponent = rng.choice(SEATS), rng.choice(OPPONENTS)
    game = Game(players, rng.choice([*PRESETS, "standard", "standard"]), seed)
    bots, tracker = [built_in(opponent, rng.getrandbits(32)) for _ in range(players)], Tracker()
    while (seat := game.to_move) is not None:
        view = game.view(seat)
        if not seat:
            tracker.follow(view)
        if seat or view.phase not in ("turn", "drawn"):
            game.play(seat, bots[seat].act(view))
            continue
        pricing = Pricing(view, MoveEvaluator(tracker.follow(view)))
        move, why, *_ = advise(view, pricing)
        game.play(0, move)
        if move == "draw" and why.chance is not None:
            yield Claim("draws", why.chance, (game.view(0).drawn or 0) < round(why.old.value), [])
        elif why.chance is not None:
            while (seat := game.to_move) and len(game.scores) < view.round:
                game.play(seat, bots[seat].act(game.view(seat)))
            end = next(event for event in game.view(0).events if event.rows)
            sums, known = list(map(sum, end.rows or ())), pricing.estimates
            beaten = [beats_caller([sums[0], sums[r]], 0, view.rules) is None for r in known.rivals]
            rivals = list(zip(map(known.call_signs, known.rivals), beaten))
            for about in ("calls", f"calls against {opponent}"):
                yield Claim(about, why.chance, all(beaten), rivals)


def fit(made: list[Claim]) -> list[float]:
    """Fit a logistic regression, by Newton's method."""
    rivals = [rival for claim in made if claim.about == "calls" for rival in claim.rivals]
    signs, beaten = (np.array(column, float) for column in zip(*rivals))
    weights = np.zeros(signs.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T @ (signs * (chances * (1 - chances))[:, None]) + np.eye(len(weights))
        weights += np.linalg.solve(curvature, signs.T @ (beaten - chances) - weights)
    return [round(weight, 2) for weight in weights.tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--fit", action="store_true", help="print CALL_WEIGHTS, from other deals")
    args = parser.parse_args()
    made = [claim for number in range(args.games) for claim in claims(f"{args.fit} {number}")]
    bands = defaultdict(list)
    for claim in made:
        bands[claim.about, min(4, int(5 * claim.chance))].append(claim)
    for (about, band), held in sorted(bands.items()):
        stated, true = fmean(c.chance for c in held), fmean(c.came_true for c in held)
        span = f"{20 * band}-{20 * band + 20}%"
        print(f"{about}, {span}: said {stated:.0%}, was {true:.0%} of {len(held)}")
    if args.fit:
        print("CALL_WEIGHTS =", tuple(fit(made)))


if __name__ == "__main__":
    main()
