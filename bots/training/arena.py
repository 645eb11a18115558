"""Many games at once, compiled. Each waits at a network's decision until `step` gives a move."""

from random import random, randrange, seed
from typing import NamedTuple

import numpy as np

from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin import flat_forgetful
from cabo_bots.builtin.expert.choices import MOST, list_choices
from cabo_bots.builtin.expert.features import describe, width
from cabo_bots.builtin.expert.profiles import (
    COUNTER,
    KINDS,
    SIGNS,
    STRONG,
    believe,
    note_round_end,
    note_signs,
)
from cabo_bots.builtin.expert.reading import (
    MEAN_SHIFT,
    ODDS,
    count_unseen,
    read_rows,
    teller,
)
from cabo_bots.builtin.expert.standing import STANDING_WIDTH, describe_standing, rounds_to_come
from cabo_bots.builtin.expert.stories import STORIES, note_move, story
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from training.any_rules import OTHER_KINDS, RULE_KINDS, pick_rules
from training.compiled import Array, compiled
from training.sparring import TRAITS, pick_style, quick_move, spar

KAMIKAZE = (12, 13, 12, 13)
LEARNER, FROZEN, SPARRING = range(3)
"""Who sits in a seat. The first two are networks."""
WINS, GAMES = range(2)
SAMPLES = 1 << 16
SPARRING_SHARES = (0.0, 0.68, 0.14, 0.09, 0.09)
"""By kind of player."""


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
    skipping: float = 0.0
    """The chance, after a round, that the totals jump to near the limit."""
    scattering: float = 0.0
    """The chance, after a round, that the totals are drawn afresh."""
    other_rules: tuple[int, ...] = OTHER_KINDS
    """The kinds of rules from which the other games draw theirs."""


class Arena(NamedTuple):
    """Many games at once, in arrays."""

    mix: Mix
    # By game:
    flats: Array
    rules: Array  # Their kind.
    seated: Array  # Per seat: LEARNER, FROZEN or SPARRING.
    kinds: Array  # Per seat, its true kind of player.
    profiles: Array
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
    counts: Array  # Of those learners, and of the samples so far.
    samples: Array  # A ring of profiles, each with its true kind in place of the first sign.
    sign_weights: Array  # For each network.
    # By kind of player, story and value:
    odds: Array  # For each network.
    found: Array
    expected: Array
    tally: Array  # By kind of opponent and of rules, where all were of one kind, and not LEARNER.
    # Room to work in:
    sight: Array
    after: Array
    unseen: Array
    likely: Array
    beliefs: Array
    listed: Array


def new_arena(games: int, mix: Mix, odds: Array, sign_weights: Array) -> Arena:
    def ints(*shape: int) -> Array:
        return np.zeros(shape, np.int64)

    def floats(*shape: int) -> Array:
        return np.zeros(shape, np.float32)

    arena = Arena(
        mix=mix,
        flats=ints(games, g.GAME_SIZE),
        kinds=ints(games, MAX_PLAYERS),
        profiles=floats(games, MAX_PLAYERS * SIGNS),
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
        counts=ints(2),
        samples=floats(SAMPLES, SIGNS),
        sign_weights=np.array([sign_weights, sign_weights]),
        odds=np.array([odds, odds]),
        found=np.zeros(odds.shape),
        expected=np.zeros(odds.shape),
        tally=np.zeros((KINDS, len(RULE_KINDS), 2)),
        sight=ints(f.FLAT_SIZE),
        after=ints(f.FLAT_SIZE),
        unseen=floats(14),
        listed=ints(MOST),
        likely=floats(14),
        beliefs=floats(MAX_PLAYERS * KINDS),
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
            flat = arena.flats[game]
            seat = flat[f.MOVER]
            who, style = arena.seated[game, seat], arena.styles[game, seat]
            move = quick_move(flat, style) if who == SPARRING else f.NONE
            if move != f.NONE:
                continue
            network = FROZEN if who == FROZEN else LEARNER
            odds = arena.odds[network]
            believe(
                flat[f.PLAYERS], arena.profiles[game], arena.sign_weights[network], arena.beliefs
            )
            look(arena, flat, seat, odds)
            count = list_choices(arena.sight, seat, arena.listed)
            if who != SPARRING:
                break
            move = spar(arena.sight, seat, style, arena.unseen, arena.listed, count, arena.after)
        first = arena.candidates[who]
        arena.spans[game, 0] = first
        arena.spans[game, 1] = arena.candidates[who] = first + count
        for index in range(count):
            arena.moves[who, first + index] = arena.listed[index]
            g.copy(arena.sight, arena.after)
            note_move(arena.after, seat, arena.listed[index])
            f.play_out(arena.after, seat, arena.listed[index])
            out = arena.inputs[who, first + index]
            clear(out)
            describe(arena.after, seat, arena.unseen, odds, arena.beliefs, out)
        if flat[f.HAND] == f.NONE and who == LEARNER:
            count_stories(arena, game, seat)
            sample_profile(arena, game, f.next_seat(flat, seat))


@compiled
def clear(out: Array) -> None:
    for index in range(len(out)):
        out[index] = 0


@compiled
def look(arena: Arena, flat: Array, seat: int, odds: Array) -> None:
    """Copy the round without what this seat has not seen, and read its hidden cards."""
    sight = arena.sight
    g.copy(flat, sight)
    for owner in range(flat[f.PLAYERS]):
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            sight[index] = flat[index] & (1 << MEAN_SHIFT) - 1 & ~f.VALUE
            sight[index] |= f.seen_value(flat[index], seat)
    count_unseen(sight, arena.unseen)
    read_rows(sight, seat, arena.unseen, odds, arena.beliefs, arena.likely)


@compiled
def count_stories(arena: Arena, game: int, seat: int) -> None:
    flat = arena.flats[game]
    for owner in range(flat[f.PLAYERS]):
        kind = arena.kinds[game, teller(flat, seat, owner)]
        for index in range(f.place(owner, 0), f.place(owner, flat[f.SIZES + owner])):
            if arena.sight[index] & f.VALUE == f.HIDDEN:
                start = (kind * STORIES + story(flat[index])) * ODDS
                arena.found[start + (flat[index] & f.VALUE)] += 1
                for value in range(14):
                    arena.expected[start + value] += arena.unseen[value]


@compiled
def sample_profile(arena: Arena, game: int, seat: int) -> None:
    """Keep a profile now and then. Learners see two in self-play, so those count half."""
    if random() < (0.05 if arena.seated[game, seat] == LEARNER else 0.1):
        sample = arena.samples[arena.counts[1] % SAMPLES]
        arena.counts[1] += 1
        for sign in range(SIGNS):
            sample[sign] = arena.profiles[game, seat * SIGNS + sign]
        sample[0] = arena.kinds[game, seat]


@compiled
def start_game(arena: Arena, game: int) -> None:
    flat, mix = arena.flats[game], arena.mix
    clear(flat)
    clear(arena.profiles[game])
    flat[g.SHUFFLES], flat[g.CHOICES] = randrange(*g.SEEDS), randrange(*g.SEEDS)
    flat[f.PLAYERS] = players = randrange(mix.fewest, mix.most + 1)
    arena.rules[game] = pick_rules(flat, mix.standard, mix.other_rules)
    who, kind = pick_player(mix)
    for seat in range(players):
        if random() < 0.3:  # Most tables are mostly of one kind.
            who, kind = pick_player(mix)
        arena.seated[game, seat] = who if seat else LEARNER
        arena.kinds[game, seat] = kind if seat else STRONG
        pick_style(arena.styles[game, seat], kind)
    flat[f.STARTER] = randrange(players)
    deal(arena, game)


@compiled
def pick_player(mix: Mix) -> tuple[int, int]:
    lot = random()
    if lot < mix.self_play + mix.frozen:
        return LEARNER if lot < mix.self_play else FROZEN, STRONG
    kind, lot = COUNTER, random()
    while kind < KINDS - 1 and lot >= SPARRING_SHARES[kind]:
        kind, lot = kind + 1, lot - SPARRING_SHARES[kind]
    return SPARRING, kind


@compiled
def deal(arena: Arena, game: int) -> None:
    flat = arena.flats[game]
    players, deck = flat[f.PLAYERS], flat[g.DECK :]
    g.gather(flat)
    # A kamikaze is too rare to be learned by chance, so now and then one is nearly dealt.
    lucky, gifts = randrange(players), randrange(3, 5) * (random() < 0.012)
    for slot in range(gifts):
        index, other = 51 - 4 * lucky - slot, randrange(52)
        while deck[other] != KAMIKAZE[slot ^ game & 1] or index < other <= index + slot:
            other = randrange(52)
        deck[index], deck[other] = deck[other], deck[index]
    g.deal(flat)
    for seat in range(players):
        arena.last[game, seat] = -1
        f.look(flat, seat, (1 << max(2, gifts * (seat == lucky))) - 1)
    # Good players seldom have long rows, but people do.
    clumsy = randrange(players)
    for slot in range(4, 4 + randrange(1, 5) * (random() < 0.025)):
        flat[f.DECK_SIZE] -= 1
        flat[f.SIZES + clumsy] += 1
        shown = f.SEEN_BY_ALL * (random() < 0.7)
        flat[f.place(clumsy, slot)] = deck[flat[f.DECK_SIZE]] | shown


@compiled
def make(arena: Arena, game: int, move: int) -> None:
    flat = arena.flats[game]
    seat = flat[f.MOVER]
    note_signs(flat, seat, move, arena.profiles[game])
    note_move(flat, seat, move)
    flat_forgetful.note_move(flat, seat, move)
    g.make_move(flat, seat, move)
    while flat[f.PHASE] == f.PLACING:
        g.make_move(flat, seat, f.RIGHT)
    if flat[f.PHASE] == f.OVER:
        end_round(arena, game)


@compiled
def end_round(arena: Arena, game: int) -> None:
    flat, before, kinds = arena.flats[game], arena.after, arena.kinds[game]
    players = flat[f.PLAYERS]
    note_round_end(flat, arena.profiles[game])
    g.copy(flat, before)
    over = g.finish_round(flat)
    winners, winner_count = g.winners(flat)
    points, is_tallied = 0, over
    clear(arena.beliefs)
    for seat in range(players):
        points += flat[g.SCORES + seat]
        # The true kinds only weigh the reward, and no player sees them.
        arena.beliefs[seat * KINDS + kinds[seat]] = 1
        is_tallied &= seat == 0 or (arena.seated[game, seat] != LEARNER and kinds[seat] == kinds[1])
    for seat in range(players):
        row, score = arena.counts[0], flat[g.SCORES + seat]
        if arena.seated[game, seat] == LEARNER and row < len(arena.ended):
            arena.counts[0] += 1
            arena.ended[row] = arena.last[game, seat]
            clear(arena.standings[0, row])
            clear(arena.standings[1, row])
            describe_standing(before, seat, arena.beliefs, arena.standings[0, row])
            describe_standing(flat, seat, arena.beliefs, arena.standings[1, row])
            arena.results[row, 0] = (points - score) / (players - 1) - score
            arena.results[row, 1] = (winners >> seat & 1) / winner_count if over else -1
            arena.results[row, 2] = rounds_to_come(before)
    if is_tallied:
        arena.tally[kinds[1], arena.rules[game], WINS] += (winners & 1) / winner_count
        arena.tally[kinds[1], arena.rules[game], GAMES] += 1
    if over:
        start_game(arena, game)
    else:
        if random() < arena.mix.skipping:
            skip_middle_game(flat)
        if random() < arena.mix.scattering:
            scatter_totals(flat)
        deal(arena, game)


@compiled
def skip_middle_game(flat: Array) -> None:
    """Raise all totals alike. Play near the limit is the slowest to be learned."""
    rise, gap = flat[f.LIMIT], randrange(10, 36)
    for seat in range(flat[f.PLAYERS]):
        rise = max(0, min(rise, flat[f.LIMIT] - gap - flat[f.TOTALS + seat]))
    for seat in range(flat[f.PLAYERS]):
        flat[f.TOTALS + seat] += rise


@compiled
def scatter_totals(flat: Array) -> None:
    """Put the first seat within reach of the limit, and the others anywhere.

    The learner seldom falls behind by itself, but the players who ask the coach often do.
    """
    limit = flat[f.LIMIT]
    flat[f.TOTALS] = randrange(max(0, limit - 42), limit - 3)
    for seat in range(1, flat[f.PLAYERS]):
        flat[f.TOTALS + seat] = randrange(limit // 5, limit)
