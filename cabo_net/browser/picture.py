"""A scene as table.js draws it, live or replayed. It holds what lies open, and nothing else."""

from collections.abc import Sequence
from typing import Any

from cabo import POWERS
from cabo.effects import is_miss, thrown_after_miss
from cabo.moves import Place, parse
from cabo_net.phrase import _
from cabo_net.viewer.scene import Face, Pile, Scene
from cabo_net.words.game import power_name
from cabo_net.words.language import Language

Spot = Place | Pile


def picture_of(scene: Scene, winners: Sequence[int] = ()) -> dict[str, Any]:
    return {
        "round": scene.round,
        "rows": [[_face(face) for face in row] for row in scene.rows],
        "totals": scene.totals,
        "scores": scene.scores,
        "caller": scene.caller,
        "toMove": scene.to_move,
        "deck": scene.deck_size,
        "top": scene.top,
        "hand": scene.hand and _face(scene.hand),
        "marks": [[*place, mark] for place, mark in scene.marks.items()],
        "hinted": scene.marked_piles if scene.pile_mark == "hinted" else (),
        "flights": _flights(scene),
        "shifts": _shifts(scene),
        "isDealt": scene.starter is not None,
        "isCalled": any(move.move == "cabo" for move in scene.moves),
        "kamikaze": scene.end and scene.end.kamikaze,
        "resets": scene.end.resets if scene.end else (),
        "winners": winners,
    }


def table_words(say: Language) -> dict[str, Any]:
    """Return the labels that table.js needs. It fills in their braces itself."""
    labels = {
        "deck": _("Deck"),
        "discard": _("Discards"),
        "hand": _("In hand"),
        "empty": _("empty"),
        "hidden": _("hidden"),
        "you": _("you"),
        "slot": _("slot {numbers}").format(numbers="{number}"),
        "total": _("total {points}").format(points="{points}"),
        "scores": _("sum {sum}, scores {points}").format(sum="{sum}", points="{points}"),
        "called": _("called Cabo"),
        "kamikaze": _("Kamikaze!"),
        "reset": _("Back to {total}!").format(total="{total}"),
        "winner": _("Winner"),
    }
    powers = {value: say(power_name(value)) for value in POWERS}
    return {key: say(label) for key, label in labels.items()} | {"powers": powers}


def _face(face: Face) -> tuple[int | None, int]:
    return face.value, int(face.up)


def _shifts(scene: Scene) -> list[tuple[Place, Place]]:
    """List the cards that slid along the mover's row, as it closed up or grew at its left end."""
    if scene.mover is None or not scene.moves or scene.pile_mark == "hinted":
        return []
    seat, length = scene.mover, len(scene.rows[scene.mover])
    if scene.moves[-1].move == "left":
        return [((seat, slot - 1), (seat, slot)) for slot in range(1, length)]
    stayed = [slot for slot in range(length + len(scene.gaps)) if slot not in scene.gaps]
    return [((seat, old), (seat, new)) for new, old in enumerate(stayed) if new != old]


def _flights(scene: Scene) -> list[tuple[Spot, Spot]]:
    """Match where each card lay in the last scene with where it lies in this one."""
    if not scene.moves or scene.mover is None or scene.pile_mark == "hinted":
        return []
    event, move = scene.moves[-1], parse(scene.moves[-1].move)
    named, arrived = move.places(scene.mover), list(scene.marks)
    source: Pile = "discard" if move.verb == "take" else "hand"
    if thrown_after_miss(event) is not None:
        return [] if move.verb == "take" else [("hand", "discard")]
    if is_miss(event):
        return [("discard", "hand")] if move.verb == "take" else []
    if move.is_exchange:
        return [(source, arrived[0]), *((place, "discard") for place in named)]
    if move.phase == "place":
        return [("hand", arrived[0])]
    if move.verb == "swap":
        return [(named[0], named[1]), (named[1], named[0]), ("hand", "discard")]
    if move.verb == "draw":
        return [("deck", "hand")]
    return [("hand", "discard")] if move.phase == "drawn" else []
