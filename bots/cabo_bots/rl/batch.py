"""The compiled step of the vector environment."""

import sys

import numpy as np

from cabo.rules import MAX_PLAYERS
from cabo_bots.builtin import flat_forgetful
from cabo_bots.builtin.forgetful import Habits
from cabo_bots.rl import common, encoding
from cabo_bots.rl.encoding import EXCHANGES, REPLACES, SLOTS, TAKES
from cabo_bots.sim import flat as f
from cabo_bots.sim import game as g
from cabo_bots.sim.compiled import Array, allow_compiling, compiled
from cabo_bots.sim.conversion import read_move

MOST_MOVES_A_STEP = 64
"""Each opponent may make up to four moves in a turn, twice, with a look in between."""
LENGTH, SEED, FIRST_MOVE = range(3)
"""A game's log has its length, the state of its generator before the first deal, and its moves."""

_TEXTS = encoding.actions(MAX_PLAYERS)
_MOVES = np.array([read_move(text) for text in _TEXTS])
_DRAW, _CABO, _DISCARD, _LEFT, _PEEKS = map(
    _TEXTS.index, ("draw", "cabo", "discard", "left", "peek 0")
)
_SPIES = np.array([0, *(_TEXTS.index(f"spy {step} 0") for step in range(1, MAX_PLAYERS))])
_SWAPS = np.array(
    [
        [0, *(_TEXTS.index(f"swap {slot} {step} 0") for step in range(1, MAX_PLAYERS))]
        for slot in range(SLOTS)
    ]
)


@compiled
def step_games(
    games: Array,
    logs: Array,
    blank: Array,
    opponent: Array,
    rewards_rounds: bool,
    actions: Array,
    masks: Array,
    observations: Array,
    rewards: Array,
    own_rewards: Array,
    seats: Array,
) -> int:
    """Take each game's action, or start it again if it is over, and write what follows.

    Return the length of the longest log. If an action is masked, change nothing, and return -1
    less that game's index.
    `opponent` holds the habits of the other seats, or nothing. `rewards` must be zeros.
    """
    for index in range(len(games)):
        action = actions[index]
        is_allowed = 0 <= action < masks.shape[1] and masks[index, action] != 0
        if not is_allowed and games[index, f.PHASE] != f.OVER:
            return -1 - index
    longest = 0
    for index in range(len(games)):
        flat, log, seat = games[index], logs[index], seats[index]
        if flat[f.PHASE] == f.OVER:
            log[LENGTH], log[SEED], move = FIRST_MOVE, flat[g.SHUFFLES], f.NONE
            g.start_game(flat, blank)
        else:
            move = move_for(flat, seat, actions[index])
        while True:
            if move != f.NONE:
                log[log[LENGTH]] = move
                log[LENGTH] += 1
                if len(opponent):
                    flat_forgetful.note_move(flat, flat[f.MOVER], move)
                g.make_move(flat, flat[f.MOVER], move)
                if flat[f.PHASE] == f.OVER:
                    end_round(flat, rewards_rounds, rewards[index])
            if not len(opponent) or flat[f.MOVER] <= 0:
                break
            move = flat_forgetful.choose(flat, habits_from(opponent))
        own_rewards[index] = rewards[index, seat]
        if flat[f.MOVER] != f.NONE:
            seats[index] = seat = flat[f.MOVER]
        observation, mask = observations[index], masks[index]
        for place in range(len(observation)):
            observation[place] = 0
        for place in range(len(mask)):
            mask[place] = 0
        encoding.write_observation(flat, seat, observation)
        write_mask(flat, seat, mask)
        longest = max(longest, log[LENGTH])
    return longest


def habits_from(row: Array) -> Habits:
    return Habits(row[0], row[1], row[2], row[3], int(row[4]), row[5] > 0)


def move_for(flat: f.Flat, seat: int, action: int) -> int:
    """Return an action's move. In an action, seats count clockwise from the mover."""
    verb, slot, rest = f.unpack(_MOVES[action])
    if verb == f.SPY or verb == f.SWAP:
        step, theirs = divmod(rest - f.ROWS, f.ROW)
        rest = f.place((seat + step) % flat[f.PLAYERS], theirs)
    return f.pack(verb, slot, rest)


def end_round(flat: f.Flat, rewards_rounds: bool, rewards: Array) -> None:
    players, all_points = flat[f.PLAYERS], 0
    for seat in range(players):
        rewards[seat] = flat[f.TOTALS + seat]
        all_points -= flat[f.TOTALS + seat]
    winners, count = g.winners(flat) if g.next_round(flat) else (0, 0)
    for seat in range(players):
        all_points += flat[f.TOTALS + seat]
    for seat in range(players):
        if rewards_rounds:
            points = flat[f.TOTALS + seat] - int(rewards[seat])
            rewards[seat] = common.round_reward(points, all_points, players, flat[f.LIMIT])
        else:
            rewards[seat] = common.game_reward(winners >> seat & 1 == 1, count, players)


def write_mask(flat: f.Flat, seat: int, mask: Array) -> None:
    """Mark the mover's legal actions in zeros."""
    phase, size = flat[f.PHASE], min(SLOTS, flat[f.SIZES + seat])
    if phase == f.LOOKING:
        for action in range(_DRAW):
            mask[action] = 1
    elif phase == f.PLACING:
        mask[_LEFT] = mask[_LEFT + 1] = 1
    elif phase == f.STARTING:
        mask[_DRAW], mask[_CABO] = 1, flat[f.CALLER] == f.NONE
        if flat[f.PILE_SIZE]:
            write_exchanges(size, mask[TAKES:])
    elif phase == f.DRAWN:
        mask[_DISCARD] = 1
        write_exchanges(size, mask[REPLACES:])
        write_powers(flat, seat, size, mask)


def write_exchanges(size: int, mask: Array) -> None:
    allowed = EXCHANGES[size]
    for action in range(len(allowed)):
        mask[action] = allowed[action]


def write_powers(flat: f.Flat, seat: int, size: int, mask: Array) -> None:
    drawn, other = flat[f.HAND] & f.VALUE, seat
    for slot in range(size if 7 <= drawn <= 8 else 0):
        mask[_PEEKS + slot] = not flat[f.place(seat, slot)] & f.FACE_UP
    for step in range(1, flat[f.PLAYERS] if 9 <= drawn <= 12 else 0):
        other = f.next_seat(flat, other)
        for theirs in range(min(SLOTS, flat[f.SIZES + other]) if f.can_reach(flat, other) else 0):
            if drawn <= 10:
                mask[_SPIES[step] + theirs] = not flat[f.place(other, theirs)] & f.FACE_UP
            else:
                for slot in range(size):
                    mask[_SWAPS[slot, step] + theirs] = 1


allow_compiling(f, g, flat_forgetful, common, encoding, sys.modules[__name__])
