"""Many games at once, compiled. Each waits at a learner's decision until `step` is given a move."""

from random import random, randrange, seed
from typing import NamedTuple

import numpy as np

from cabo import DECK
from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin.expert import flat as f
from cabo_bots.builtin.expert.choices import MOST, list_choices
from cabo_bots.builtin.expert.features import blend, describe, width
from cabo_bots.builtin.expert.reading import ODDS, count_unseen, read_rows
from training.compiled import compiled
from training.flat_game import Array, add_scores, make_move, round_is_over, score_round
from training.sparring import TRAITS, pick_style, spar

STANDING_WIDTH = 64
KAMIKAZE = (12, 13, 12, 13)
LEARNER_WINS, LEARNER_GAMES, LEARNER_MARGIN, LEARNER_ROUNDS, LEARNER_RESETS = range(5)


class Arena(NamedTuple):
    mix: Array  # The fewest and most seats, and the chance that a further seat is a learner's.
    # By game:
    flats: Array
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
        flats=ints(games, f.FLAT_SIZE),
        decks=np.tile(np.array(DECK), (games, 1)),
        mover=ints(games),
        starter=ints(games),
        learns=ints(games, MAX_PLAYERS),
        styles=floats(games, MAX_PLAYERS, TRAITS),
        last=ints(games, MAX_PLAYERS),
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
        sight=ints(f.FLAT_SIZE),
        after=ints(f.FLAT_SIZE),
        unseen=floats(14),
        listed=ints(MOST),
        scores=ints(MAX_PLAYERS),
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
            flat, seat = arena.flats[game], arena.mover[game]
            look(flat, seat, arena.sight, arena.unseen, arena.odds)
            count = list_choices(arena.sight, seat, arena.listed)
            if arena.learns[game, seat]:
                break
            style = arena.styles[game, seat]
            move = spar(arena.sight, seat, style, arena.unseen, arena.listed, count, arena.after)
        arena.first[game] = candidates
        for index in range(count):
            arena.moves[candidates] = arena.listed[index]
            copy(arena.sight, arena.after)
            f.play_out(arena.after, seat, arena.listed[index])
            out = arena.inputs[candidates]
            clear(out)
            describe(arena.after, seat, arena.unseen, arena.odds, out)
            candidates += 1
        if flat[f.HAND] == f.NONE:
            count_stories(flat, arena.sight, arena.unseen, arena.found, arena.expected)
    arena.first[len(moves)] = candidates


@compiled
def copy(source: Array, target: Array) -> None:
    for field in range(f.place(source[f.PLAYERS], 0)):
        target[field] = source[field]


@compiled
def clear(out: Array) -> None:
    for index in range(len(out)):
        out[index] = 0


@compiled
def look(flat: Array, seat: int, sight: Array, unseen: Array, odds: Array) -> None:
    """Copy the round without what this seat has not seen."""
    copy(flat, sight)
    for owner in range(flat[f.PLAYERS]):
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            if not flat[index] & f.eyes(seat):
                sight[index] = flat[index] & ~f.VALUE | f.HIDDEN
    count_unseen(sight, unseen)
    read_rows(sight, unseen, odds)


@compiled
def count_stories(flat: Array, sight: Array, unseen: Array, found: Array, expected: Array) -> None:
    for owner in range(flat[f.PLAYERS]):
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            if sight[index] & f.VALUE == f.HIDDEN:
                start = f.story(flat[index]) * ODDS
                found[start + (flat[index] & f.VALUE)] += 1
                for value in range(14):
                    expected[start + value] += unseen[value]


@compiled
def start_game(arena: Arena, game: int) -> None:
    flat = arena.flats[game]
    clear(flat)
    fewest, most = int(arena.mix[0]), int(arena.mix[1])
    players = (fewest + most) // 2 if random() < 0.35 else randrange(fewest, most + 1)
    standard, house = random() < 0.75, random() < 0.08
    limit = randrange(30, 130) if house else 100
    flat[f.PLAYERS], flat[f.LIMIT], flat[f.RESET_TO] = players, limit, limit // 2
    flat[f.RESET_EXACTLY] = standard
    flat[f.MISSED_STAY_UP] = flat[f.BAD_MISS_BY_VALUES] = not standard
    flat[f.ENDS_AT] = limit + (random() < 0.5 if house else standard)
    flat[f.CALL_PENALTY] = randrange(0, 31) if house else 10
    flat[f.KAMIKAZE_PENALTY] = randrange(0, 101) if house else 50
    for seat in range(players):
        arena.learns[game, seat] = seat == 0 or random() < arena.mix[2]
        pick_style(arena.styles[game, seat])
    arena.starter[game] = randrange(players)
    deal(arena, game)


@compiled
def deal(arena: Arena, game: int) -> None:
    flat, deck = arena.flats[game], arena.decks[game]
    for index in range(51, 0, -1):
        other = randrange(index + 1)
        deck[index], deck[other] = deck[other], deck[index]
    players = flat[f.PLAYERS]
    # A kamikaze is too rare to be learned by chance, so now and then one is nearly dealt.
    lucky, gifts = randrange(players), randrange(3, 5) * (random() < 0.012)
    for slot in range(gifts):
        index, other = 51 - 4 * lucky - slot, randrange(52)
        while deck[other] != KAMIKAZE[slot ^ game & 1] or index < other <= index + slot:
            other = randrange(52)
        deck[index], deck[other] = deck[other], deck[index]
    for seat in range(players):
        flat[f.SIZES + seat], arena.last[game, seat] = 4, -1
        for slot in range(4):
            seen = slot < 2 or (seat == lucky and slot < gifts)
            flat[f.place(seat, slot)] = deck[51 - 4 * seat - slot] | f.UNTOLD | f.eyes(seat) * seen
    flat[f.DECK_SIZE] = 51 - 4 * players
    flat[f.PILE], flat[f.PILE_SIZE] = deck[51 - 4 * players], 1
    # Good players seldom have long rows, but people do.
    clumsy = randrange(players)
    for slot in range(4, 4 + randrange(1, 5) * (random() < 0.025)):
        flat[f.DECK_SIZE] -= 1
        flat[f.SIZES + clumsy] += 1
        shown = f.SEEN_BY_ALL * (random() < 0.7)
        flat[f.place(clumsy, slot)] = deck[flat[f.DECK_SIZE]] | f.UNTOLD | shown
    flat[f.CALLER], flat[f.HAND], flat[f.TURNS] = f.NONE, f.NONE, 0
    arena.mover[game] = arena.starter[game]


@compiled
def make(arena: Arena, game: int, move: int) -> None:
    flat, seat = arena.flats[game], arena.mover[game]
    make_move(flat, arena.decks[game], seat, move)
    if move != f.DRAW:
        arena.mover[game] = (seat + 1) % flat[f.PLAYERS]
        if round_is_over(flat, arena.mover[game]):
            end_round(arena, game)


@compiled
def end_round(arena: Arena, game: int) -> None:
    flat, scores, before = arena.flats[game], arena.scores, arena.after
    players, starter = flat[f.PLAYERS], arena.starter[game]
    copy(flat, before)
    score_round(flat, scores)
    over = add_scores(flat, scores)
    best, winners, learners, points, highest = 1 << 30, 0, 0, 0, 0
    for turn in range(players):
        seat = (starter + turn) % players
        if scores[seat] < scores[arena.starter[game]]:
            arena.starter[game] = seat
        rank = flat[f.TOTALS + seat] * 1000 + scores[seat]
        winners = 1 if rank < best else winners + (rank == best)
        best = min(best, rank)
        learners += arena.learns[game, seat]
        points += scores[seat]
        highest = max(highest, before[f.TOTALS + seat])
    for seat in range(players):
        if not arena.learns[game, seat]:
            continue
        won = (flat[f.TOTALS + seat] * 1000 + scores[seat] == best) / winners
        margin = (points - scores[seat]) / (players - 1) - scores[seat]
        row = arena.counts[0]
        if row < len(arena.ended):
            arena.counts[0] += 1
            arena.ended[row] = arena.last[game, seat]
            describe_standing(before, seat, starter, arena.standings[0, row])
            describe_standing(flat, seat, arena.starter[game], arena.standings[1, row])
            arena.results[row, 0] = margin
            arena.results[row, 1] = won if over else -1
            arena.results[row, 2] = 1 + (flat[f.LIMIT] - highest) / 10
        if learners == 1 and flat[f.RESET_EXACTLY]:
            arena.tally[LEARNER_WINS] += won * over
            arena.tally[LEARNER_GAMES] += over
            arena.tally[LEARNER_MARGIN] += margin
            arena.tally[LEARNER_ROUNDS] += 1
            arena.tally[LEARNER_RESETS] += over * flat[f.RESET_USED + seat]
    if over:
        start_game(arena, game)
    else:
        deal(arena, game)


@compiled
def describe_standing(flat: Array, seat: int, starter: int, out: Array) -> None:
    """The totals between rounds: mine, the best and worst of the others, and their mean."""
    clear(out)
    players, mine = flat[f.PLAYERS], flat[f.TOTALS + seat]
    best = worst = (seat + 1) % players
    for other in range(players):
        if other != seat:
            out[0] += (flat[f.TOTALS + other] - mine) / (players - 1) / 30
            best = other if flat[f.TOTALS + other] < flat[f.TOTALS + best] else best
            worst = other if flat[f.TOTALS + other] > flat[f.TOTALS + worst] else worst
    out[1] = (flat[f.TOTALS + best] - mine) / 20
    out[2] = starter == seat
    out[3] = flat[f.RESET_TO] / 50 - 1
    out[2 + min(players, 5)] = 1
    at = 8
    for who in (seat, best, worst):
        room = flat[f.LIMIT] - flat[f.TOTALS + who]
        out[at] = room / 50 - 1
        out[at + 1 + flat[f.RESET_EXACTLY]] = not flat[f.RESET_USED + who]
        at = blend(out, at + 3, 1.4 * max(0, room) ** 0.5, 15)
