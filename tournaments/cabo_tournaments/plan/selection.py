"""Choosing the tables of a tournament: all of them, or a selection if there are too many."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations, permutations
from math import ceil, comb

Lineup = tuple[int, ...]

MAX_PAIRS, MAX_BIGGER_TABLES = 2000, 200
USUAL_RIVALS, FEWEST_RIVALS = 10, 4
"""How many other entrants each one meets at least: by default, and whatever the organiser's limit.
With only two, the tables would form a ring, along which the ratings' errors add up."""
PATTERNS_TRIED = 500


def choose_tables(
    bots: Sequence[int], seats: int, most: int | None, built_ins: Sequence[int] = ()
) -> list[Lineup]:
    """Return every table if there are at most `most`, and otherwise a selection of about so many.

    In a selection every entrant meets every built-in, and all entrants play equally often. It is
    larger than `most` where that needs it.
    """
    rivals = FEWEST_RIVALS if most else USUAL_RIVALS
    most = most or (MAX_PAIRS if seats == 2 else MAX_BIGGER_TABLES)
    if comb(len(bots), seats) <= max(most, len(bots)):
        return list(combinations(bots, seats))
    entrants = [bot for bot in bots if bot not in built_ins]
    if not entrants:
        return _among(bots, seats, most, rivals)
    tables = _with_built_ins(entrants, seats, built_ins)
    return tables + _among(entrants, seats, most - len(tables), rivals)


def _with_built_ins(entrants: Sequence[int], seats: int, built_ins: Sequence[int]) -> list[Lineup]:
    """Seat each entrant with as many built-ins as fit, until it has met them all."""
    size, tables = min(seats - 1, len(built_ins)), list[Lineup]()
    for first in range(0, len(built_ins), size or 1):
        company = [built_ins[(first + n) % len(built_ins)] for n in range(size)]
        turned = _turned(range(seats - size), entrants)
        tables += (tuple(sorted((*table, *company))) for table in turned)
    return list(dict.fromkeys(tables))


def _among(bots: Sequence[int], seats: int, most: int, rivals: int) -> list[Lineup]:
    """Stand the bots in a circle, and turn a few patterns of seats all the way round it.

    Each new pattern is the one that best evens out the distances between the bots that meet, and
    among those the one that links any two bots by the shortest chains of tables.
    """
    size = len(bots)
    patterns = max(most // size, ceil(rivals / (seats * (seats - 1) or 1)))
    if comb(size, seats) <= patterns * size:
        return list(combinations(bots, seats))
    rng, met = random.Random(0), Counter[int]()
    tables: list[Lineup] = []
    used: set[Lineup] = set()

    def distances(pattern: list[int]) -> Counter[int]:
        return Counter((a - b) % size for a, b in permutations(pattern, 2))

    def unevenness(pattern: list[int]) -> tuple[bool, int, int]:
        added = distances(pattern)
        growth = sum(times * (times + 2 * met[distance]) for distance, times in added.items())
        is_used = tuple(sorted(bots[place] for place in pattern)) in used
        return is_used, growth, _chain_lengths({*met, *added}, size)

    for _ in range(patterns):
        best = min((rng.sample(range(size), seats) for _ in range(PATTERNS_TRIED)), key=unevenness)
        met += distances(best)
        tables += _turned(best, bots)
        used.update(tables[-size:])
    return tables


def _turned(pattern: Sequence[int], circle: Sequence[int]) -> list[Lineup]:
    size = len(circle)
    return [tuple(sorted(circle[(n + step) % size] for n in pattern)) for step in range(size)]


def _chain_lengths(distances: Collection[int], size: int) -> int:
    """Sum the shortest chains from one bot of the circle to each other. A bit stands for a bot."""
    reached, total = 1, 0
    while missing := size - reached.bit_count():
        before, total = reached, total + missing
        for distance in distances:
            reached |= (before << distance | before >> (size - distance)) & ((1 << size) - 1)
        if reached == before:
            return total + missing * size**2
    return total
