"""A scene in words, the same for every front end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

from cabo import View
from cabo_net.actions import ACTIONS
from cabo_net.messages import State
from cabo_net.phrase import Words, _, joined, labelled
from cabo_net.viewer.scene import Scene
from cabo_net.words.game import event_words, listed, round_words
from cabo_net.words.rules import change_words
from cabo_net.words.sheet import Sheet
from cabo_net.words.table import clock_words, presence_change
from cabo_net.words.talk import move_talk, places_talk


def log_of(scene: Scene, names: Sequence[str]) -> list[Words]:
    """Return the lines that may stay in the log."""
    lines: list[Words] = [event_words(move, names) for move in scene.moves]
    if scene.reshuffled:
        lines.append(_("The discards are shuffled into a new deck."))
    if scene.starter is not None:
        dealt = _("Round {number} is dealt. {name} starts.")
        lines.append(dealt.format(number=scene.round, name=names[scene.starter]))
    if scene.end:
        lines += round_words(scene.end, scene.rules, names)
    return lines


def talk_of(scene: Scene, names: Sequence[str], you: int | None, in_full: bool) -> list[Words]:
    """Tell a scene to one player. `in_full`, each move names its slots."""
    lines: list[Words] = [
        joined(" ", [move_talk(move, names, you), places_talk(move, names, you) if in_full else ""])
        for move in scene.moves
    ]
    if scene.starter is not None and scene.starter == you:
        return [*lines, _("Round {number} is dealt. You start.").format(number=scene.round)]
    lines += log_of(replace(scene, moves=(), end=None), names)
    return [*lines, *(round_words(scene.end, scene.rules, names, you) if scene.end else ())]


def round_heading(scene: Scene) -> Words:
    most = scene.rules.max_rounds
    return joined(" ", [_("Round"), f"{scene.round}/{most}" if most else str(scene.round)])


def note_of(scene: Scene) -> Words:
    """Return the line that must vanish with its scene, since it names cards that lie face down."""
    if scene.missed:
        return _("The cards were {values}.").format(values=listed(scene.missed))
    return _("Only you see: {values}.").format(values=listed(scene.secret)) if scene.secret else ""


def row_lines(scene: Scene, names: Sequence[str]) -> Iterator[Words]:
    """Describe the whole table, a row to a line."""
    for seat, (name, row) in enumerate(zip(names, scene.rows)):
        cards = joined(", ", (_("hidden") if f.value is None else str(f.value) for f in row))
        notes: list[Words] = [
            _("scores {points}").format(points=scene.scores[seat]) if scene.scores else "",
            _("total {points}").format(points=scene.totals[seat]),
            _("called Cabo") if seat == scene.caller else "",
        ]
        yield joined(
            "", [f"  {ascii_uppercase[seat]}. {name}: ", cards, " (", joined(", ", notes), ")"]
        )
    if not scene.scores:
        deck = labelled(_("Deck"), scene.deck_size)
        top = labelled(_("Discards"), _("empty") if scene.top is None else scene.top)
        yield joined("", ["  ", deck, ". ", top, "."])


def scoresheet(view: View, names: Sequence[str], last: int | None = None) -> Sheet:
    """Tabulate each round, or only the `last` few, then any resets, and the totals."""
    rows: list[list[Words]] = [
        [str(n), *map(str, scores)] for n, scores in enumerate(view.scores, 1)
    ]
    rows = rows[-last:] if last else rows
    fallen = [total - sum(s[n] for s in view.scores) for n, total in enumerate(view.totals)]
    if any(fallen):
        rows.append([_("Reset"), *(str(each or "") for each in fallen)])
    heads = (f"★ {name}" if seat in view.winners else name for seat, name in enumerate(names))
    return Sheet([_("Round"), *heads], [*rows, [_("Total"), *map(str, view.totals)]], True)


def table_changes(last: State | None, state: State) -> list[Words]:
    """Tell who has come or gone during a game, and any change of the rules or the clock."""
    if last and not state.view:
        return [change_words(last.rules, state.rules)]
    if not (last and last.view and state.view and last.game == state.game):
        return []
    lines: list[Words] = []
    if not state.is_over:  # At the end, all stand-ins get up, whoever is there.
        for before, seat in zip(last.seats, state.seats):
            lines.append(presence_change(before, seat, bool(state.turn_seconds)) or "")
            if seat.is_claimed and not before.is_claimed and ACTIONS["let-back"].is_allowed(state):
                asks = _("Somebody says that they are {name}. The menu can let them back in.")
                lines.append(asks.format(name=seat.name))
    if last.turn_seconds != state.turn_seconds:
        lines.append(clock_words(state.turn_seconds))
    return lines
