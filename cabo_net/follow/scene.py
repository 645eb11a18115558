"""What lies on the table at one moment. A view remembers cards; a scene shows only what is open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Literal, NamedTuple

import msgspec

from cabo import Event, View
from cabo.marks import Place, is_miss, touched_slots
from cabo.moves import parse
from cabo_net.follow.words import event_words, listed, round_words
from cabo_net.i18n import _, labelled

Mark = Literal["seen", "new", "swapped", "missed"]
Pile = Literal["deck", "discard", "hand"]

_MARKS: dict[str, Mark] = {"look": "seen", "peek": "seen", "spy": "seen", "swap": "swapped"}
_PILES: dict[str, tuple[Pile, ...]] = {
    "draw": ("deck", "hand"),
    **dict.fromkeys(("take", "replace", "discard", "peek", "spy", "swap"), ("discard",)),
}


class Face(NamedTuple):
    value: int | None
    """None shows the card's back."""
    up: bool = False


@dataclass(frozen=True)
class Scene:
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
    gaps: tuple[int, ...] = ()
    """Where cards have just left the mover's row, by their old slots."""
    log: tuple[str, ...] = ()
    """Lines that may be kept."""
    note: str = ""
    """A line that goes with this scene, since it names cards that lie face down."""
    scores: tuple[int, ...] | None = None
    """At the end of a round."""
    covered: "Scene | None" = None
    """If this scene shows a secret: the same without it."""
    weight: float = 1.0
    """How long to dwell on it."""


def scenes(
    view: View, events: Sequence[Event], names: Sequence[str], remember: bool
) -> list[Scene]:
    """The way to `view`, given the events since the last one. `remember` shows known cards."""
    made: list[Scene] = []
    moves: list[Event] = []
    for event in events:
        if event.seat is None:
            made.append(_round_end(event, moves, view, names))
            moves = []
        else:
            moves.append(event)
    if view.phase != "over" or not made:
        made.append(_in_play(view, moves, names, remember))
    return made


def row_lines(scene: Scene, names: Sequence[str]) -> Iterator[str]:
    """The table in words."""
    for seat, (name, row) in enumerate(zip(names, scene.rows)):
        cards = ", ".join(_("hidden") if face.value is None else str(face.value) for face in row)
        notes = [_("scores {points}").format(points=scene.scores[seat])] if scene.scores else []
        notes += [_("total {points}").format(points=scene.totals[seat])]
        notes += [_("called Cabo")] * (seat == scene.caller)
        yield f"  {ascii_uppercase[seat]}. {name}: {cards} ({', '.join(notes)})"
    if not scene.scores:
        top = _("empty") if scene.top is None else scene.top
        yield f"  {labelled(_('Deck'), scene.deck_size)}. {labelled(_('Discards'), top)}."


def _in_play(view: View, moves: list[Event], names: Sequence[str], remember: bool) -> Scene:
    rows = tuple(
        tuple(Face(value if up or remember else None, up) for value, up in zip(*row))
        for row in zip(view.rows, view.face_up)
    )
    dealt = _("Round {number} is dealt. {name} starts.")
    scene = Scene(
        round=view.round,
        rows=rows,
        totals=view.totals,
        caller=view.caller,
        to_move=view.to_move,
        top=view.discards[-1] if view.discards else None,
        deck_size=view.deck_size,
        hand=Face(view.drawn, True) if view.phase in ("drawn", "place") else None,
        log=(dealt.format(number=view.round, name=names[view.starter]),) * (view.phase == "look"),
        weight=0,
    )
    if not moves:
        return scene
    scene, last = _with_moves(scene, moves, view, names), moves[-1]
    if is_miss(last):
        note = _("The cards were {values}.").format(values=listed(last.shown))
        return replace(_showing(scene, last, last.shown, view), note=note, weight=2.5)
    own = next((move for move in moves if move.seat == view.seat and _secret(move)), None)
    if not own:
        return scene
    note = _("Only you see: {values}.").format(values=listed(_secret(own)))
    revealed = _showing(scene, own, _secret(own), view) if own is last else scene
    return replace(revealed, note=note, covered=None if remember else replace(scene, log=()))


def _round_end(end: Event, moves: list[Event], view: View, names: Sequence[str]) -> Scene:
    rows = tuple(tuple(Face(value, True) for value in row) for row in end.rows or ())
    scene = Scene(len(view.scores), rows, view.totals, end.caller, scores=end.scores)
    if moves:
        scene = _with_moves(scene, moves, msgspec.structs.replace(view, rows=end.rows), names)
    return replace(scene, log=(*scene.log, *round_words(end, view, names)))


def _with_moves(scene: Scene, moves: list[Event], after: View, names: Sequence[str]) -> Scene:
    last = moves[-1]
    _move, verb, numbers, _phase = parse(last.move)
    mark = "missed" if is_miss(last) else _MARKS.get(verb, "new")
    places = touched_slots(last, after)
    if verb == "look":  # Everybody looks at the same time, so all looks stay marked.
        places = [(s, n) for s, row in enumerate(after.seen_by) for n, by in enumerate(row) if by]
    piles = _PILES.get(verb, ())
    if is_miss(last):
        piles = ("discard", "hand") if verb == "take" else ("hand",)
    return replace(
        scene,
        mover=last.seat,
        marks=dict.fromkeys(places, mark),
        marked_piles=piles,
        gaps=tuple(sorted(numbers[1:])) if mark == "new" else (),
        log=tuple(event_words(move, names) for move in moves),
        weight={"look": 0.0, "draw": 0.6, "cabo": 1.5, "swap": 1.5}.get(verb, 1.0),
    )


def _secret(event: Event) -> tuple[int, ...]:
    verb = parse(event.move)[1]
    return event.shown if verb == "look" else event.shown[1:] if verb in ("peek", "spy") else ()


def _showing(scene: Scene, event: Event, values: Sequence[int], view: View) -> Scene:
    shown = dict(zip(touched_slots(event, view), values))
    rows = tuple(
        tuple(Face(shown[s, n], True) if (s, n) in shown else face for n, face in enumerate(row))
        for s, row in enumerate(scene.rows)
    )
    return replace(scene, rows=rows)
