"""The coach's findings over many games of one bot."""

from collections.abc import Iterable
from dataclasses import dataclass

from cabo_bots.coach.review import Kind, Mistake, review
from cabo_tournaments.store.results import GameResult

Reviewed = tuple[int, list[Mistake]]
"""A game's number, and the bot's mistakes in it."""


@dataclass
class Finding:
    """One kind of mistake, summed over a bot's games."""

    kind: Kind
    game: int
    example: Mistake
    """A costly one, but not a freak."""
    times: int = 0
    points: float = 0.0


def review_game(job: tuple[GameResult, int]) -> Reviewed:
    game, bot = job
    return game.number, review(game.record, [seat.bot for seat in game.seats].index(bot))


def findings(reviewed: Iterable[Reviewed]) -> list[Finding]:
    """List what a bot does badly, by kind, costliest first."""
    found: dict[Kind, Finding] = {}
    for game, mistakes in reviewed:
        for mistake in mistakes:
            each = found.setdefault(mistake.kind, Finding(mistake.kind, game, mistake))
            each.times, each.points = each.times + 1, each.points + mistake.cost
            telling = 2 * each.points / each.times
            if abs(mistake.cost - telling) < abs(each.example.cost - telling):
                each.game, each.example = game, mistake
    return sorted(found.values(), key=lambda each: -each.points)
