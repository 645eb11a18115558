"""Finding bots that make the same moves, by asking all of them in the same positions."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from time import monotonic
from typing import NamedTuple

import msgspec

from cabo import Game, IllegalMove, Rules, View
from cabo.moves import parse
from cabo_bots.builtin import built_in
from cabo_bots.child.fault import BotFault
from cabo_bots.entry import Entry
from cabo_bots.player import Player
from cabo_bots.sandbox.limits import Limits
from cabo_tournaments.plan.settings import Settings
from cabo_tournaments.play.workers import Pool

POSITIONS, MOST_SECONDS = 2000, 60
FEWEST = 40
SUSPICIOUS, SUSPICIOUS_OF = 0.94, {"hard": 0.85, "expert": 0.85}
"""The share of the telling positions. Simple bots reach 91% by sharing rules of thumb, but nobody
comes near `hard` or `expert` by chance."""
PANEL = {"easy": 12, "medium": 6, "hard": 1, "expert": 1}
"""The sensible built-ins, each with how many seeds it takes to see where it plays by chance."""

Answers = list[str | None]
"""By position. None where the bot failed, or gives no one answer."""


class SimilarPair(msgspec.Struct, frozen=True):
    """Two bots that play suspiciously alike."""

    bots: tuple[str, str]
    agreement: float
    positions: int
    """Those that tell: the sensible bots differ there, or one of these two does."""
    example: str
    """A position in which both make a move that few others make."""


class Trial(NamedTuple):
    """Asks one bot for its moves in the positions that a seed gives."""

    entry: Entry
    seed: int
    rules: Rules
    seats: int
    limits: Limits


def alike(
    scripts: Sequence[Entry], settings: Settings, pool: Pool, progress: Callable[[int, int], None]
) -> list[SimilarPair]:
    """Find the suspicious pairs, most alike first."""
    asked = [
        *((Entry(name, name), seed) for name, seeds in PANEL.items() for seed in range(seeds)),
        *((entry, 0) for entry in scripts),
    ]
    probes = [Trial(*each, settings.rules, settings.seats, settings.limits) for each in asked]
    answers: dict[str, Answers] = {}
    for done, ((entry, _seed), given) in enumerate(zip(asked, pool.map(ask, probes)), 1):
        answers[entry.name] = [
            a if a == b else None for a, b in zip(given, answers.get(entry.name, given))
        ]
        progress(done, len(asked))
    views = [
        view for _first, game, _last in _games(settings.rules, settings.seats) for view in game
    ]
    pairs = (
        _compare(answers, names, views)
        for names in combinations(answers, 2)
        if names[1] not in PANEL
    )
    return sorted(filter(None, pairs), key=lambda pair: -pair.agreement)


def families(pairs: list[SimilarPair]) -> list[list[SimilarPair]]:
    """Group the pairs that a chain of shared bots links, in their order."""
    linked: dict[str, frozenset[str]] = {}
    for pair in pairs:
        family = frozenset(pair.bots).union(*(linked.get(bot, ()) for bot in pair.bots))
        linked |= dict.fromkeys(family, family)
    found: dict[frozenset[str], list[SimilarPair]] = {}
    for pair in pairs:
        found.setdefault(linked[pair.bots[0]], []).append(pair)
    return list(found.values())


def ask(probe: Trial) -> Answers:
    """Ask a bot for its moves, overruling each, so that every bot meets the same game."""
    answers: Answers = []
    deadline = monotonic() + MOST_SECONDS
    with Player(probe.entry, probe.limits, probe.seed) as player:
        for first, views, last in _games(probe.rules, probe.seats):
            given: Answers = []
            try:
                if monotonic() < deadline:
                    player.on_game_start(first)
                    given += (
                        _gist(player.act(view), view) for view in views if monotonic() < deadline
                    )
                    player.on_game_end(last)
            except BotFault:
                player.close()
            answers += [*given, *[None] * (len(views) - len(given))]
    return answers


def _gist(text: str, view: View) -> str | None:
    """Return a move's key for comparison, or nothing where any move will do."""
    with suppress(IllegalMove):
        return parse(text).text if view.phase in ("turn", "drawn") else None
    return None


def _compare(
    answers: dict[str, Answers], names: tuple[str, str], views: Sequence[View]
) -> SimilarPair | None:
    same, differing = [], 0
    for index, (one, other) in enumerate(zip(*(answers[name] for name in names))):
        if not (one and other):
            continue
        dissent = sum(answers[name][index] not in (one, None) for name in PANEL)
        if one != other:
            differing += 1
        elif dissent:
            same.append((dissent, -index))
    agreement = len(same) / max(1, len(same) + differing)
    if len(same) < FEWEST or agreement < SUSPICIOUS_OF.get(names[0], SUSPICIOUS):
        return None
    index = -max(same)[1]
    others = ", ".join(
        f"{n} {answers[n][index]!r}" for n in PANEL if answers[n][index] and n not in names
    )
    example = f"{views[index]}\nBoth play {answers[names[0]][index]!r}. Others: {others}."
    return SimilarPair(
        names[::-1] if names[0] in PANEL else names,
        round(agreement, 3),
        len(same) + differing,
        example,
    )


@lru_cache(maxsize=1)
def _games(rules: Rules, seats: int) -> list[tuple[View, list[View], View]]:
    """Seat 0's first view, those that it moved from, and its last, in games of mixed skill."""
    games, count = list[tuple[View, list[View], View]](), 0
    while count < POSITIONS:
        number = len(games)
        game = Game(seats, rules, f"alike {number}", starter=number % seats)
        bots = [
            built_in(("medium", "hard", "easy")[(number + seat) % 3], number)
            for seat in range(seats)
        ]
        first, views = game.view(0), []
        while (seat := game.to_move) is not None:
            view = game.view(seat)
            views += [view] if seat == 0 else []
            game.play(seat, bots[seat].act(view))
        games.append((first, views[:POSITIONS], game.view(0)))
        count += len(views)
    return games
