"""Many games at once, compiled. Each waits at a network's decision until `step` gives a move."""

from random import random, randrange, seed
from typing import NamedTuple

import numpy as np

from cabo import DECK
from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin.expert.choices import MOST, list_choices
from cabo_bots.builtin.expert.features import blend, describe, width
from cabo_bots.builtin.expert.reading import ODDS, count_unseen, read_rows, reset_worth
from cabo_bots.builtin.expert.stories import note_move, story
from cabo_bots.sim import flat as f
from cabo_bots.sim.game import (
    add_scores,
    copy,
    make_move,
    round_is_over,
    score_round,
    shuffle,
)
from training.any_rules import KINDS, pick_rules
from training.compiled import Array, compiled
from training.sparring import TRAITS, pick_style, spar

STANDING_WIDTH = 72
KAMIKAZE = (12, 13, 12, 13)
LEARNER, FROZEN, SPARRING = PLAYER_KINDS = range(3)
"""Who sits in a seat. The first two are networks."""
WINS, GAMES = range(2)


class Mix(NamedTuple):
    """The games that are played. Seat 0 is always the learner's."""

    fewest: int
    most: int
    self_play: float
    """The chance that a further seat is the learner's too."""
    frozen: float
    """The chance that it is a frozen copy's. The rest are sparring partners."""
    standard: float
    """The share of games under the standard rules."""


class Arena(NamedTuple):
    """Many games at once, in arrays."""

    mix: Mix
    # By game:
    flats: Array
    decks: Array
    mover: Array
    starter: Array
    rules: Array  # Their kind.
    seated: Array  # Per seat, one of PLAYER_KINDS.
    styles: Array
    last: Array  # Per seat, the number of its latest decision in this round.
    spans: Array  # Where its candidate moves start and end, among those of the mover's network.
    # By network:
    candidates: Array  # How many it has.
    # By network and candidate move:
    moves: Array
    inputs: Array
    # By learner whose round has just ended:
    ended: Array  # Its last decision.
    standings: Array  # Before and after the round.
    results: Array  # Its margin in points, its share of the win or -1, and the rounds to come.
    counts: Array  # Of those learners.
    # By story and value:
    odds: Array  # For each network.
    found: Array
    expected: Array
    tally: Array  # By kind of opponent and of rules, where all opponents were of one kind.
    # Room to work in:
    sight: Array
    after: Array
    unseen: Array
    listed: Array
    scores: Array


def new_arena(games: int, mix: Mix, odds: Array) -> Arena:
    def ints(*shape: int) -> Array:
        return np.zeros(shape, np.int64)

    def floats(*shape: int) -> Array:
        return np.zeros(shape, np.float32)

    arena = Arena(
        mix=mix,
        flats=ints(games, f.FLAT_SIZE),
        decks=ints(games, len(DECK)),
        mover=ints(games),
        starter=ints(games),
        rules=ints(games),
        seated=ints(games, MAX_PLAYERS),
        styles=floats(games, MAX_PLAYERS, TRAITS),
        last=ints(games, MAX_PLAYERS),
        spans=ints(games, 2),
        candidates=ints(2),
        moves=ints(2, games * MOST),
        inputs=floats(2, games * MOST, width(mix.most)),
        ended=ints(games * 10),
        standings=floats(2, games * 10, STANDING_WIDTH),
        results=floats(games * 10, 3),
        counts=ints(1),
        odds=np.array([odds, odds]),
        found=np.zeros(odds.shape),
        expected=np.zeros(odds.shape),
        tally=np.zeros((len(PLAYER_KINDS), len(KINDS), 2)),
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
    arena.counts[0] = arena.candidates[LEARNER] = arena.candidates[FROZEN] = 0
    for game in range(len(moves)):
        move = moves[game]
        while True:
            if move < 0:
                start_game(arena, game)
            else:
                make(arena, game, move)
            flat, seat = arena.flats[game], arena.mover[game]
            who = arena.seated[game, seat]
            odds = arena.odds[FROZEN if who == FROZEN else LEARNER]
            look(flat, seat, arena.sight, arena.unseen, odds)
            count = list_choices(arena.sight, seat, arena.listed)
            if who != SPARRING:
                break
            style = arena.styles[game, seat]
            move = spar(arena.sight, seat, style, arena.unseen, arena.listed, count, arena.after)
        first = arena.candidates[who]
        arena.spans[game, 0] = first
        arena.spans[game, 1] = arena.candidates[who] = first + count
        for index in range(count):
            arena.moves[who, first + index] = arena.listed[index]
            copy(arena.sight, arena.after)
            note_move(arena.after, seat, arena.listed[index])
            f.play_out(arena.after, seat, arena.listed[index])
            out = arena.inputs[who, first + index]
            clear(out)
            describe(arena.after, seat, arena.unseen, odds, out)
        if flat[f.HAND] == f.NONE and who == LEARNER:
            count_stories(flat, arena.sight, arena.unseen, arena.found, arena.expected)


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
            if not flat[index] & f.seen_bit(seat):
                sight[index] = flat[index] & ~f.VALUE | f.HIDDEN
    count_unseen(sight, unseen)
    read_rows(sight, unseen, odds)


@compiled
def count_stories(flat: Array, sight: Array, unseen: Array, found: Array, expected: Array) -> None:
    for owner in range(flat[f.PLAYERS]):
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            if sight[index] & f.VALUE == f.HIDDEN:
                start = story(flat[index]) * ODDS
                found[start + (flat[index] & f.VALUE)] += 1
                for value in range(14):
                    expected[start + value] += unseen[value]


@compiled
def start_game(arena: Arena, game: int) -> None:
    flat = arena.flats[game]
    clear(flat)
    mix = arena.mix
    flat[f.PLAYERS] = players = randrange(mix.fewest, mix.most + 1)
    arena.rules[game] = pick_rules(flat, mix.standard)
    lot = random()
    for seat in range(players):
        lot = lot if random() < 0.7 else random()  # Most tables are mostly of one kind.
        other = LEARNER if lot < mix.self_play else FROZEN
        other = SPARRING if lot >= mix.self_play + mix.frozen else other
        arena.seated[game, seat] = other if seat else LEARNER
        pick_style(arena.styles[game, seat])
    arena.starter[game] = randrange(players)
    deal(arena, game)


@compiled
def deal(arena: Arena, game: int) -> None:
    flat, deck = arena.flats[game], arena.decks[game]
    for index in range(52):
        deck[index] = DECK[index]
    shuffle(deck, 52)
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
            flat[f.place(seat, slot)] = deck[51 - 4 * seat - slot] | f.seen_bit(seat) * seen
    flat[f.DECK_SIZE] = 51 - 4 * players
    flat[f.PILE], flat[f.PILE_SIZE] = deck[51 - 4 * players], 1
    # Good players seldom have long rows, but people do.
    clumsy = randrange(players)
    for slot in range(4, 4 + randrange(1, 5) * (random() < 0.025)):
        flat[f.DECK_SIZE] -= 1
        flat[f.SIZES + clumsy] += 1
        shown = f.SEEN_BY_ALL * (random() < 0.7)
        flat[f.place(clumsy, slot)] = deck[flat[f.DECK_SIZE]] | shown
    flat[f.CALLER], flat[f.HAND], flat[f.TURNS] = f.NONE, f.NONE, 0
    arena.mover[game] = arena.starter[game]


@compiled
def make(arena: Arena, game: int, move: int) -> None:
    flat, seat = arena.flats[game], arena.mover[game]
    note_move(flat, seat, move)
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
    best, winners, kinds, points, highest = 1 << 30, 0, 0, 0, 0
    for turn in range(players):
        seat = (starter + turn) % players
        if scores[seat] < scores[arena.starter[game]]:
            arena.starter[game] = seat
        rank = flat[f.TOTALS + seat] * 1000 + scores[seat]
        winners = 1 if rank < best else winners + (rank == best)
        best = min(best, rank)
        kinds |= (seat > 0) << arena.seated[game, seat]
        points += scores[seat]
        highest = max(highest, before[f.TOTALS + seat])
    for seat in range(players):
        if arena.seated[game, seat] != LEARNER:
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
            to_come = 1 + (flat[f.LIMIT] - highest) / 10
            arena.results[row, 2] = min(to_come, before[f.ROUNDS_LEFT] or 1000)
        for kind in (FROZEN, SPARRING):
            if over and kinds == 1 << kind:
                arena.tally[kind, arena.rules[game], WINS] += won
                arena.tally[kind, arena.rules[game], GAMES] += 1
    if over:
        start_game(arena, game)
    else:
        deal(arena, game)


@compiled
def describe_standing(flat: Array, seat: int, starter: int, out: Array) -> None:
    """Write the totals between rounds: mine, the best and worst of the others, and their mean."""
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
        out[at + 1] = not flat[f.RESET_USED + who] and not flat[f.RESET_EXACTLY]
        out[at + 2] = reset_worth(flat, who)
        at = blend(out, at + 3, 1.4 * max(0, room) ** 0.5, 15)
    ending = 2 / (1 + flat[f.ROUNDS_LEFT]) if flat[f.ROUNDS_LEFT] else 0
    out[at + 2], out[at + 3] = ending, ending * out[1]
    out[at + 4], out[at + 5] = flat[f.RESETS_AGAIN], flat[f.LOWEST_SCORES_ZERO]
    out[at + 6], out[at + 7] = players > 5, min(flat[f.CALL_PENALTY], 30) / 10 - 1
