"""Filling in the cards that a view does not show, for bots that search."""

from collections.abc import Sequence

from cabo import card
from cabo.deck import DECK, shuffled
from cabo.errors import CaboError
from cabo.moves import parse
from cabo.round import Round
from cabo.view import View

Guess = Sequence[Sequence[int | None]]


def guess_round(
    view: View, key: bytes, rows: Guess | None, top: Sequence[int], drawn: int | None
) -> Round:
    players = len(view.rows)
    holding = view.phase in ("drawn", "place")
    if len(top) > view.deck_size:
        raise CaboError(f"The deck has only {view.deck_size} cards left.")
    if drawn is not None and not holding:
        raise CaboError(f"Nobody holds a drawn card in phase {view.phase!r}.")
    drawn = _agreed(view.drawn, drawn)
    if rows is None:
        rows = view.rows
    elif list(map(len, rows)) != list(map(len, view.rows)):
        raise CaboError("The guessed rows must have the shape of view.rows.")
    else:
        rows = [list(map(_agreed, seen, guessed)) for seen, guessed in zip(view.rows, rows)]

    unseen = list(DECK)
    for value in (*view.discards, *top, drawn, *(value for row in rows for value in row)):
        if value is not None:
            if value not in unseen:
                raise CaboError(f"The guess needs more cards of value {value!r} than exist.")
            unseen.remove(value)
    unseen = list(shuffled(unseen, key, 0))

    now = Round.__new__(Round)
    now.players, now.rules, now.phase = players, view.rules, view.phase
    now.starter, now.to_move, now.caller = view.starter, view.to_move or 0, view.caller
    now.discards, now.turns, now.penalty_due = view.discards, view.turns, view.penalty_due
    now.hand = _hand(view, unseen.pop() if drawn is None else drawn) if holding else None
    now.lay(
        [
            [
                _card(view, seat, slot, unseen.pop() if value is None else value)
                for slot, value in enumerate(row)
            ]
            for seat, row in enumerate(rows)
        ]
    )
    now.deck = [*unseen, *reversed(top)]
    clockwise = (*range(view.starter, players), *range(view.starter))
    now.yet_to_look = [s for s in clockwise if view.phase == "look" and not any(view.seen_by[s])]
    return now


def _agreed(seen: int | None, guessed: int | None) -> int | None:
    if seen is not None and guessed not in (None, seen):
        raise CaboError(f"The guess has {guessed!r} where the view shows {seen}.")
    return guessed if seen is None else seen


def _card(view: View, seat: int, slot: int, value: int) -> card.Card:
    players = len(view.rows)
    if view.face_up[seat][slot]:
        return card.seen_by_all(players, True)[value]
    guessed = card.face_down(players, *view.seen_by[seat][slot])[value]
    is_public = view.seat is None and view.rows[seat][slot] is not None
    return card.shown_to_all(guessed, False) if is_public else guessed


def _hand(view: View, value: int) -> card.Card:
    """Rebuild the card in hand. The last move tells where it came from."""
    last = parse(view.events[-1].move)
    if last.verb == "take":
        return card.seen_by_all(len(view.rows), view.rules.taken_cards_stay_up)[value]
    is_penalty = last.phase == "place"
    seen_by = () if is_penalty or view.to_move is None else (view.to_move,)
    return card.face_down(len(view.rows), *seen_by)[value]
