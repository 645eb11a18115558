"""What lies on the table at one moment. A view remembers cards; a scene shows only what is open."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import msgspec

from cabo import Event, Rules, View
from cabo.effects import is_miss, secret_of, thrown_after_miss, touched_slots, without_secret
from cabo.moves import Place, parse
from cabo.view import RESHUFFLE

Mark = Literal["seen", "new", "swapped", "missed", "hinted"]
Pile = Literal["deck", "discard", "hand"]

_MARKS: dict[str, Mark] = {"look": "seen", "peek": "seen", "spy": "seen", "swap": "swapped"}
_PILES: dict[str, tuple[Pile, ...]] = {
    "draw": ("deck", "hand"),
    **dict.fromkeys(("take", "replace", "discard", "peek", "spy", "swap"), ("discard",)),
}


class Face(NamedTuple):
    """How one card lies."""

    value: int | None
    """None shows the card's back."""
    up: bool = False


@dataclass(frozen=True)
class Scene:
    """The table at one moment, as facts alone. narration.py puts them into words."""

    round: int
    rows: tuple[tuple[Face, ...], ...]
    totals: tuple[int, ...]
    caller: int | None = None
    to_move: int | None = None
    top: int | None = None
    deck_size: int = 0
    hand: Face | None = None
    mover: int | None = None
    marks: dict[Place, Mark] = field(default_factory=dict)
    marked_piles: tuple[Pile, ...] = ()
    pile_mark: Mark = "new"
    gaps: tuple[int, ...] = ()
    """Where cards have just left the mover's row, by their old slots."""
    moves: tuple[Event, ...] = ()
    """Those that led here from the last scene, as everybody saw them."""
    starter: int | None = None
    """If the round has just been dealt."""
    reshuffled: bool = False
    missed: tuple[int, ...] = ()
    """The values that a failed exchange has just shown."""
    secret: tuple[int, ...] = ()
    """The values that the viewer alone has just seen."""
    end: Event | None = None
    """If the round has just ended."""
    rules: Rules = field(default_factory=Rules)
    covered: "Scene | None" = None
    """If this scene shows a secret: the same without it."""
    weight: float = 1.0
    """How long to dwell on it."""

    @property
    def scores(self) -> tuple[int, ...] | None:
        return self.end.scores if self.end else None


def scenes(view: View, events: Sequence[Event], remember: bool) -> list[Scene]:
    """Build the scenes that lead through the new events to `view`. `remember` shows known cards."""
    made: list[Scene] = []
    moves: list[Event] = []
    for event in events:
        if event.move == RESHUFFLE:
            continue
        if event.seat is None:
            made.append(_round_end(event, moves, view))
            moves = []
        else:
            moves.append(event)
    if view.phase != "over" or not made:
        made.append(_in_play(view, moves, remember))
        if events and events[-1].move == RESHUFFLE:
            made[-1] = replace(made[-1], reshuffled=True, weight=max(2.0, made[-1].weight))
    return made


def pointing_at(scene: Scene, text: str, seat: int) -> Scene:
    """Copy the scene with the marks of the coach's move, in place of the last move's."""
    move = parse(text)
    piles: dict[str, tuple[Pile, ...]] = {"draw": ("deck",), "take": ("discard",)}
    return replace(
        scene,
        marks=dict.fromkeys(move.places(seat), "hinted"),
        marked_piles=piles.get(move.verb, ("hand",) if scene.hand else ()),
        pile_mark="hinted",
    )


def _in_play(view: View, moves: list[Event], remember: bool) -> Scene:
    rows = tuple(
        tuple(Face(value if up or remember else None, up) for value, up in zip(*row))
        for row in zip(view.rows, view.face_up)
    )
    scene = Scene(
        round=view.round,
        rows=rows,
        totals=view.totals,
        caller=view.caller,
        to_move=view.to_move,
        top=view.discards[-1] if view.discards else None,
        deck_size=view.deck_size,
        hand=Face(view.drawn, True) if view.phase in ("drawn", "place") else None,
        starter=view.starter if view.phase == "look" and not moves else None,
        rules=view.rules,
        weight=0,
    )
    if not moves:
        return scene
    scene, last = _with_moves(scene, moves, view), moves[-1]
    if is_miss(last):
        shown = _showing(scene, last, last.shown, view)
        return replace(shown, missed=_from_the_left(last, last.shown), weight=2.5)
    own = next((move for move in moves if move.seat == view.seat and _glimpse(move)), None)
    if not own:
        return scene
    revealed = _showing(scene, own, _glimpse(own), view) if own is last else scene
    covered = None if remember else replace(scene, moves=())
    return replace(revealed, secret=_from_the_left(own, _glimpse(own)), covered=covered)


def _round_end(end: Event, moves: list[Event], view: View) -> Scene:
    rows = tuple(tuple(Face(value, True) for value in row) for row in end.rows or ())
    scene = Scene(len(view.scores), rows, view.totals, end.caller, end=end, rules=view.rules)
    after = msgspec.structs.replace(view, rows=end.rows)
    return _with_moves(scene, moves, after) if moves else scene


def _with_moves(scene: Scene, moves: list[Event], after: View) -> Scene:
    last, move = moves[-1], parse(moves[-1].move)
    mark = "missed" if is_miss(last) else _MARKS.get(move.verb, "new")
    places = touched_slots(last, after)
    if move.verb == "look":  # Everybody looks at the same time, so all looks stay marked.
        places = [(s, n) for s, row in enumerate(after.seen_by) for n, by in enumerate(row) if by]
    piles = _PILES.get(move.verb, ())
    if is_miss(last) and thrown_after_miss(last) is None:
        piles = ("discard", "hand") if move.verb == "take" else ("hand",)
    return replace(
        scene,
        mover=last.seat,
        marks=dict.fromkeys(places, mark),
        marked_piles=piles,
        gaps=tuple(sorted(move.slots[1:])) if mark == "new" else (),
        moves=tuple(map(without_secret, moves)),
        weight={"look": 0.0, "draw": 0.6, "cabo": 1.5, "swap": 1.5}.get(move.verb, 1.0),
    )


def _glimpse(event: Event) -> tuple[int, ...]:
    """Return the cards in rows that the mover saw. A drawn one stays in sight while it is held."""
    return () if event.move == "draw" else secret_of(event)


def _from_the_left(event: Event, values: Sequence[int]) -> tuple[int, ...]:
    """Return the values of the cards that a move named, as they lie and not as they were picked."""
    places = parse(event.move).places(event.seat or 0)
    return tuple(value for _place, value in sorted(zip(places, values)))


def _showing(scene: Scene, event: Event, values: Sequence[int], view: View) -> Scene:
    shown = dict(zip(touched_slots(event, view), values))
    rows = tuple(
        tuple(Face(shown[s, n], True) if (s, n) in shown else face for n, face in enumerate(row))
        for s, row in enumerate(scene.rows)
    )
    return replace(scene, rows=rows)
