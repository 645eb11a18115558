"""Moves as numbered actions, and views as arrays. Trained policies depend on both layouts."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cabo import IllegalMove, View
from cabo.moves import parse, write
from cabo.options import allows
from cabo.rules import MAX_PLAYERS, ROW_SIZE
from cabo_bots.sim import flat as f
from cabo_bots.sim.conversion import flatten

SLOTS = 8
"""The slots of a row that actions and observations cover. Further cards still count in scores."""

SEATS = 5
"""The seats that `ACTIONS` covers."""

CARD_WIDTH = f.HIDDEN + 1
HAND_AT = len(f.PHASES)
TOP_AT = HAND_AT + CARD_WIDTH
PILE_AT = TOP_AT + CARD_WIDTH
COUNTS_AT = PILE_AT + f.HIDDEN
SEATS_AT, SEAT_HEAD = COUNTS_AT + 3, 5

Observation = dict[str, NDArray[Any]]


@cache
def actions(players: int) -> tuple[str, ...]:
    """List `ACTIONS`, and after them the spies and swaps of any seats that they do not cover."""
    slots = range(SLOTS)
    picks = [picked for size in range(1, 5) for picked in combinations(slots, size)]

    def reaching(*steps: int) -> list[str]:
        theirs = [(step, slot) for step in steps for slot in slots]
        spies = [write("spy", *place) for place in theirs]
        return [*spies, *(write("swap", slot, *place) for slot in slots for place in theirs)]

    return (
        *(write("look", *pair) for pair in combinations(range(ROW_SIZE), 2)),
        *("draw", "cabo", "discard", "left", "right"),
        *(write(verb, *picked) for verb in ("take", "replace") for picked in picks),
        *(write("peek", slot) for slot in slots),
        *reaching(*range(1, SEATS)),
        *(move for step in range(SEATS, players) for move in reaching(step)),
    )


ACTIONS = actions(SEATS)
"""Each action as a move of seat 0. For any other seat, seats count clockwise from it."""

_NUMBERS = {move: action for action, move in enumerate(actions(MAX_PLAYERS))}
TAKES, REPLACES = _NUMBERS["take 0"], _NUMBERS["replace 0"]
EXCHANGES = np.array(
    [[int(move[-1]) < size for move in ACTIONS[TAKES:REPLACES]] for size in range(SLOTS + 1)],
    np.int8,
)
"""By the size of the row, the mask of the takes, which is that of the replaces too."""


def move_for(view: View, action: int) -> str:
    """Return the move that an action stands for."""
    assert view.seat is not None
    moves = actions(len(view.rows))
    if not 0 <= action < len(moves) or not action_mask(view)[action]:
        raise IllegalMove(f"action {action} is not allowed now; see the action mask")
    return _rotated(moves[action], view.seat, len(view.rows))


def action_for(view: View, move: str) -> int:
    """Return the action that stands for a legal move. It names an exchange's slots in order."""
    assert view.seat is not None
    made = parse(move)
    text = made.text if made.target else write(made.verb, *sorted(made.slots))
    if not allows(view, text):
        raise IllegalMove(f"{made.text!r} is not allowed now; see view.options")
    action = _NUMBERS.get(_rotated(text, -view.seat, len(view.rows)))
    if action is None:
        raise IllegalMove(
            f"{made.text!r} has no action, since actions cover {SLOTS} slots of a row and "
            "exchanges of up to 4 cards. The step of rl.env takes such a move as text"
        )
    return action


def action_mask(view: View) -> NDArray[np.int8]:
    """Mark the legal actions, with exchanges of up to four cards whether or not they match."""
    assert view.seat is not None
    mask = np.zeros(len(actions(len(view.rows))), np.int8)
    for move in view.options:
        if (action := _NUMBERS.get(_rotated(move, -view.seat, len(view.rows)))) is not None:
            mask[action] = 1
    exchanges = EXCHANGES[min(SLOTS, len(view.rows[view.seat]))]
    for first in (TAKES, REPLACES):
        if ACTIONS[first] in view.options:
            mask[first : first + len(exchanges)] = exchanges
    return mask


def observe(view: View) -> Observation:
    """Encode a seat's view as numbers from 0 to 1, its own row first, with its action mask."""
    assert view.seat is not None
    numbers = np.zeros(observation_width(len(view.rows)), np.float32)
    write_observation(flatten(view), view.seat, numbers)
    return {"observation": numbers, "action_mask": action_mask(view)}


def observation_width(players: int) -> int:
    return SEATS_AT + players * (SEAT_HEAD + SLOTS * (CARD_WIDTH + 1 + players))


def write_observation(flat: f.Flat, seat: int, out: NDArray[np.float32]) -> None:
    """Write what a seat knows of a flat round into zeros. The vector environment compiles this."""
    players, pile_end = flat[f.PLAYERS], f.PILE + flat[f.PILE_SIZE]
    out[flat[f.PHASE]] = 1
    if flat[f.HAND] != f.NONE:
        out[HAND_AT + f.seen_value(flat[f.HAND], seat)] = 1
    if flat[f.PILE_SIZE]:
        out[TOP_AT + flat[pile_end - 1]] = 1
    for index in range(f.PILE, pile_end):
        out[PILE_AT + flat[index]] += 0.25
    out[COUNTS_AT] = flat[f.DECK_SIZE] / 52
    out[COUNTS_AT + 1] = min(1.0, flat[f.TURNS] / 50)
    out[COUNTS_AT + 2] = flat[f.PENALTY_DUE]
    owner, at, slot_width = seat, SEATS_AT, CARD_WIDTH + 1 + players
    for _ in range(players):
        out[at], out[at + 1] = owner == flat[f.MOVER], owner == flat[f.CALLER]
        out[at + 2] = flat[f.RESET_USED + owner]
        out[at + 3] = min(1.0, flat[f.TOTALS + owner] / flat[f.LIMIT])
        out[at + 4] = flat[f.SIZES + owner] / 52
        for slot in range(min(SLOTS, flat[f.SIZES + owner])):
            card, start = flat[f.place(owner, slot)], at + SEAT_HEAD + slot * slot_width
            out[start + f.seen_value(card, seat)] = 1
            out[start + CARD_WIDTH] = card & f.FACE_UP != 0
            viewer = seat
            for step in range(players):
                out[start + CARD_WIDTH + 1 + step] = card & f.seen_bit(viewer) != 0
                viewer = f.next_seat(flat, viewer)
        owner, at = f.next_seat(flat, owner), at + SEAT_HEAD + SLOTS * slot_width


def _rotated(text: str, steps: int, players: int) -> str:
    move = parse(text)
    if not move.target:
        return text
    other, slot = move.target
    return write(move.verb, *move.slots, (other + steps) % players, slot)
