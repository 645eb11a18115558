"""Measure one bot against a table of another: python -m training.measure expert hard"""

import argparse
import runpy
import time
from collections.abc import Callable, Sequence
from math import sqrt

from cabo import Game, View
from cabo.rules import RulesLike, load_rules
from cabo_bots.builtin import BUILT_INS, built_in

Act = Callable[[View], str]


def play(game: Game, seats: Sequence[Act]) -> Game:
    while (seat := game.to_move) is not None:
        game.play(seat, seats[seat](game.view(seat)))
    return game


def win_rate(
    bot: Act,
    others: Sequence[Act],
    games: int,
    rules: RulesLike = "standard",
    seed: str = "measure",
) -> float:
    """Measure a win rate, with each deal played from every seat. A shared win is a share."""
    players, wins = len(others) + 1, 0.0
    for number in range(games):
        deal, seat = divmod(number, players)
        seats = [*others[:seat], bot, *others[seat:]]
        winners = play(Game(players, rules, f"{seed} {deal}"), seats).winners
        wins += (seat in winners) / len(winners)
    return wins / games


def load(name: str, seed: int) -> Act:
    """Load a built-in, or a trusted script with `act`, in this process."""
    act: Act = built_in(name, seed).act if name in BUILT_INS else runpy.run_path(name)["act"]
    return act


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot")
    parser.add_argument("opponent")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--seed", default="measure")
    args = parser.parse_args()
    bot, seconds = load(args.bot, 0), []

    def timed(view: View) -> str:
        start = time.process_time()
        move = bot(view)
        seconds.append(time.process_time() - start)
        return move

    others = [load(args.opponent, seat) for seat in range(1, args.seats)]
    rate = win_rate(timed, others, args.games, load_rules(args.rules), args.seed)
    print(
        f"{args.bot} against {args.opponent}, {args.seats} seats, {args.rules}: "
        f"{rate:.1%} ± {1.96 * sqrt(rate * (1 - rate) / args.games):.1%} of {args.games} games; "
        f"{1000 * sum(seconds) / len(seconds):.2f} ms a move, {1000 * max(seconds):.0f} ms at most"
    )


if __name__ == "__main__":
    main()
