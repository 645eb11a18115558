"""Many games at once, compiled. Each waits at a learner's decision until `step` is given a move."""

from random import random, randrange, seed
from typing import Any, NamedTuple

import numpy as np

from cabo import DECK
from cabo_bots.ladder.expert import table as t
from cabo_bots.ladder.expert.choices import MOST, list_choices
from cabo_bots.ladder.expert.features import blend, describe, width
from cabo_bots.ladder.expert.reading import ODDS, count_unseen, read_rows
from training.compiled import compiled
from training.sparring import TRAITS, pick_style, spar

Array = Any  # Compiled code passes arrays where play passes lists.

MAX_TURNS = 80
STANDING_WIDTH = 64
KAMIKAZE = (12, 13, 12, 13)
LEARNER_WINS, LEARNER_GAMES, LEARNER_MARGIN, LEARNER_ROUNDS, LEARNER_RESETS = range(5)


class Arena(NamedTuple):
    mix: Array  # The fewest and most seats, and the chance that a further seat is a learner's.
    # By game:
    tables: Array
    decks: Array
    mover: Array
    starter: Array
    learns: Array
    styles: Array
    last: Array  # Per seat, the number of its latest decision in this round.
    first: Array  # Where its candidate moves start.
    # By candidate move:
    moves: Array
    inputs: Array
    # By learner whose round has just ended:
    ended: Array  # Its last decision.
    standings: Array  # Before and after the round.
    results: Array  # Its margin in points, its share of the win or -1, and the rounds to come.
    counts: Array  # Of those learners.
    # By story and value:
    odds: Array
    found: Array
    expected: Array
    tally: Array  # Against sparring partners alone.
    # Room to work in:
    sight: Array
    after: Array
    unseen: Array
    listed: Array
    scores: Array


def new_arena(games: int, fewest: int, most: int, self_play: float, odds: Array) -> Arena:
    def ints(*shape: int) -> Array:
        return np.zeros(shape, np.int64)

    def floats(*shape: int) -> Array:
        return np.zeros(shape, np.float32)

    arena = Arena(
        mix=np.array([fewest, most, self_play]),
        tables=ints(games, t.TABLE_SIZE),
        decks=np.tile(np.array(DECK), (games, 1)),
        mover=ints(games),
        starter=ints(games),
        learns=ints(games, 5),
        styles=floats(games, 5, TRAITS),
        last=ints(games, 5),
        first=ints(games + 1),
        moves=ints(games * MOST),
        inputs=floats(games * MOST, width(most)),
        ended=ints(games * 10),
        standings=floats(2, games * 10, STANDING_WIDTH),
        results=floats(games * 10, 3),
        counts=ints(1),
        odds=odds,
        found=np.zeros(odds.shape),
        expected=np.zeros(odds.shape),
        tally=np.zeros(5),
        sight=ints(t.TABLE_SIZE),
        after=ints(t.TABLE_SIZE),
        unseen=floats(14),
        listed=ints(MOST),
        scores=ints(5),
    )
    step(arena, ints(games) - 1)
    return arena


@compiled
def seed_games(number: int) -> None:
    seed(number)


@compiled
def step(arena: Arena, moves: Array) -> None:
    """Make each game's move, or start it if that is -1, and describe the next choices."""
    arena.counts[0] = candidates = 0
    for game in range(len(moves)):
        move = moves[game]
        while True:
            if move < 0:
                start_game(arena, game)
            else:
                make(arena, game, move)
            table, seat = arena.tables[game], arena.mover[game]
            look(table, seat, arena.sight, arena.unseen, arena.odds)
            count = list_choices(arena.sight, seat, arena.listed)
            if arena.learns[game, seat]:
                break
            style = arena.styles[game, seat]
            move = spar(arena.sight, seat, style, arena.unseen, arena.listed, count, arena.after)
        arena.first[game] = candidates
        for index in range(count):
            arena.moves[candidates] = arena.listed[index]
            copy(arena.sight, arena.after)
            t.play_out(arena.after, seat, arena.listed[index])
            out = arena.inputs[candidates]
            clear(out)
            describe(arena.after, seat, arena.unseen, arena.odds, out)
            candidates += 1
        if table[t.HAND] == t.NONE:
            count_stories(table, arena.sight, arena.unseen, arena.found, arena.expected)
    arena.first[len(moves)] = candidates


@compiled
def copy(source: Array, target: Array) -> None:
    for field in range(t.place(source[t.PLAYERS], 0)):
        target[field] = source[field]


@compiled
def clear(out: Array) -> None:
    for index in range(len(out)):
        out[index] = 0


@compiled
def look(table: Array, seat: int, sight: Array, unseen: Array, odds: Array) -> None:
    """Copy the table without what this seat has not seen."""
    copy(table, sight)
    for owner in range(table[t.PLAYERS]):
        for index in range(t.place(owner, 0), t.place(owner, table[t.SIZES + owner])):
            if not table[index] & t.eyes(seat):
                sight[index] = table[index] & ~t.VALUE | t.HIDDEN
    count_unseen(sight, unseen)
    read_rows(sight, unseen, odds)


@compiled
def count_stories(table: Array, sight: Array, unseen: Array, found: Array, expected: Array) -> None:
    for owner in range(table[t.PLAYERS]):
        for index in range(t.place(owner, 0), t.place(owner, table[t.SIZES + owner])):
            if sight[index] & t.VALUE == t.HIDDEN:
                start = t.story(table[index]) * ODDS
                found[start + (table[index] & t.VALUE)] += 1
                for value in range(14):
                    expected[start + value] += unseen[value]


@compiled
def start_game(arena: Arena, game: int) -> None:
    table = arena.tables[game]
    clear(table)
    fewest, most = int(arena.mix[0]), int(arena.mix[1])
    players = (fewest + most) // 2 if random() < 0.35 else randrange(fewest, most + 1)
    standard, house = random() < 0.75, random() < 0.08
    limit = randrange(30, 130) if house else 100
    table[t.PLAYERS], table[t.LIMIT], table[t.RESET_TO] = players, limit, limit // 2
    table[t.RESET_EXACTLY] = standard
    table[t.ENDS_AT] = limit + (random() < 0.5 if house else standard)
    table[t.CALL_PENALTY] = randrange(0, 31) if house else 10
    table[t.KAMIKAZE_PENALTY] = randrange(0, 101) if house else 50
    for seat in range(players):
        arena.learns[game, seat] = seat == 0 or random() < arena.mix[2]
        pick_style(arena.styles[game, seat])
    arena.starter[game] = randrange(players)
    deal(arena, game)


@compiled
def deal(arena: Arena, game: int) -> None:
    table, deck = arena.tables[game], arena.decks[game]
    for index in range(51, 0, -1):
        other = randrange(index + 1)
        deck[index], deck[other] = deck[other], deck[index]
    players = table[t.PLAYERS]
    # A kamikaze is too rare to be learned by chance, so now and then one is nearly dealt.
    lucky, gifts = randrange(players), randrange(3, 5) * (random() < 0.012)
    for slot in range(gifts):
        index, other = 51 - 4 * lucky - slot, randrange(52)
        while deck[other] != KAMIKAZE[slot ^ game & 1] or index < other <= index + slot:
            other = randrange(52)
        deck[index], deck[other] = deck[other], deck[index]
    for seat in range(players):
        table[t.SIZES + seat], arena.last[game, seat] = 4, -1
        for slot in range(4):
            seen = slot < 2 or (seat == lucky and slot < gifts)
            table[t.place(seat, slot)] = deck[51 - 4 * seat - slot] | t.UNTOLD | t.eyes(seat) * seen
    table[t.DECK_SIZE] = 51 - 4 * players
    table[t.PILE], table[t.PILE_SIZE] = deck[51 - 4 * players], 1
    # Good players seldom have long rows, but people do.
    clumsy = randrange(players)
    for slot in range(4, 4 + randrange(1, 5) * (random() < 0.025)):
        table[t.DECK_SIZE] -= 1
        table[t.SIZES + clumsy] += 1
        shown = t.SEEN_BY_ALL * (random() < 0.7)
        table[t.place(clumsy, slot)] = deck[table[t.DECK_SIZE]] | t.UNTOLD | shown
    table[t.CALLER], table[t.HAND], table[t.TURNS] = t.NONE, t.NONE, 0
    arena.mover[game] = arena.starter[game]


@compiled
def make(arena: Arena, game: int, move: int) -> None:
    table, seat = arena.tables[game], arena.mover[game]
    t.play_out(table, seat, move)
    if move == t.DRAW:
        table[t.HAND] = table[t.HAND] & ~t.VALUE | arena.decks[game, table[t.DECK_SIZE]]
        return
    seat = arena.mover[game] = (seat + 1) % table[t.PLAYERS]
    stalled = table[t.CALLER] == t.NONE and table[t.TURNS] >= MAX_TURNS
    if seat == table[t.CALLER] or table[t.DECK_SIZE] == 0 or stalled:
        end_round(arena, game)


@compiled
def score_round(table: Array, scores: Array) -> None:
    players, caller, lowest = table[t.PLAYERS], table[t.CALLER], 999
    for seat in range(players):
        scores[seat] = high = 0
        for index in range(t.place(seat, 0), t.place(seat, table[t.SIZES + seat])):
            scores[seat] += table[index] & t.VALUE
            high += table[index] & t.VALUE >= 12
        if scores[seat] == 50 and high == 4 == table[t.SIZES + seat]:
            for other in range(players):
                scores[other] = table[t.KAMIKAZE_PENALTY] * (other != seat)
            return
        lowest = min(lowest, scores[seat])
    if caller != t.NONE:
        scores[caller] = 0 if scores[caller] == lowest else scores[caller] + table[t.CALL_PENALTY]


@compiled
def end_round(arena: Arena, game: int) -> None:
    table, scores, before = arena.tables[game], arena.scores, arena.after
    players, starter = table[t.PLAYERS], arena.starter[game]
    copy(table, before)
    score_round(table, scores)
    over, best, winners, learners, points, highest = False, 1 << 30, 0, 0, 0, 0
    for turn in range(players):
        seat = (starter + turn) % players
        if scores[seat] < scores[arena.starter[game]]:
            arena.starter[game] = seat
        total = table[t.TOTALS + seat] + scores[seat]
        lands = total == table[t.LIMIT] or (total > table[t.LIMIT] and not table[t.RESET_EXACTLY])
        if lands and not table[t.RESET_USED + seat]:
            total, table[t.RESET_USED + seat] = table[t.RESET_TO], 1
        table[t.TOTALS + seat] = total
        over |= total >= table[t.ENDS_AT]
        rank = total * 1000 + scores[seat]
        winners = 1 if rank < best else winners + (rank == best)
        best = min(best, rank)
        learners += arena.learns[game, seat]
        points += scores[seat]
        highest = max(highest, before[t.TOTALS + seat])
    for seat in range(players):
        if not arena.learns[game, seat]:
            continue
        won = (table[t.TOTALS + seat] * 1000 + scores[seat] == best) / winners
        margin = (points - scores[seat]) / (players - 1) - scores[seat]
        row = arena.counts[0]
        if row < len(arena.ended):
            arena.counts[0] += 1
            arena.ended[row] = arena.last[game, seat]
            describe_standing(before, seat, starter, arena.standings[0, row])
            describe_standing(table, seat, arena.starter[game], arena.standings[1, row])
            arena.results[row, 0] = margin
            arena.results[row, 1] = won if over else -1
            arena.results[row, 2] = 1 + (table[t.LIMIT] - highest) / 10
        if learners == 1 and table[t.RESET_EXACTLY]:
            arena.tally[LEARNER_WINS] += won * over
            arena.tally[LEARNER_GAMES] += over
            arena.tally[LEARNER_MARGIN] += margin
            arena.tally[LEARNER_ROUNDS] += 1
            arena.tally[LEARNER_RESETS] += over * table[t.RESET_USED + seat]
    if over:
        start_game(arena, game)
    else:
        deal(arena, game)


@compiled
def describe_standing(table: Array, seat: int, starter: int, out: Array) -> None:
    """The totals between rounds: mine, the best and worst of the others, and their mean."""
    clear(out)
    players, mine = table[t.PLAYERS], table[t.TOTALS + seat]
    best = worst = (seat + 1) % players
    for other in range(players):
        if other != seat:
            out[0] += (table[t.TOTALS + other] - mine) / (players - 1) / 30
            best = other if table[t.TOTALS + other] < table[t.TOTALS + best] else best
            worst = other if table[t.TOTALS + other] > table[t.TOTALS + worst] else worst
    out[1] = (table[t.TOTALS + best] - mine) / 20
    out[2] = starter == seat
    out[3] = table[t.RESET_TO] / 50 - 1
    out[2 + players] = 1
    at = 8
    for who in (seat, best, worst):
        room = table[t.LIMIT] - table[t.TOTALS + who]
        out[at] = room / 50 - 1
        out[at + 1 + table[t.RESET_EXACTLY]] = not table[t.RESET_USED + who]
        at = blend(out, at + 3, 1.4 * max(0, room) ** 0.5, 15)
