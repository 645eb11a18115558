"""A record as scenes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cabo import Record
from cabo.record import winners_despite
from cabo.text import clean_name, distinct_names
from cabo_net.follow.scene import Face, Scene, row_lines, scenes
from cabo_net.follow.words import winner_words
from cabo_net.i18n import _


class Frame(NamedTuple):
    step: int
    """The moves made so far."""
    scene: Scene


def player_names(record: Record) -> list[str]:
    return distinct_names(clean_name(name, 40) for name in record.players)


def transcript(record: Record, seat: int | None, coach: bool) -> Iterator[str]:
    """The game in lines of text."""
    names = player_names(record)
    for _step, scene in frames(record, seat):
        yield from filter(None, (*scene.log, scene.note))
        if scene.scores:
            yield from row_lines(scene, names)
    for number in [] if not coach else range(len(names)) if seat is None else [seat]:
        from cabo_bots.coach import review
        from cabo_net.follow.advice import mistake_words

        yield "\n" + _("The costliest moves of {name}").format(name=names[number])
        lines = [line for each in review(record, number) for line in mistake_words(each, names)]
        yield from lines or [_("The coach finds no costly move. Well played!")]


def frames(record: Record, seat: int | None) -> list[Frame]:
    """With what one seat knew, or with None, all cards open."""
    names, made = player_names(record), list[Frame]()
    for step, game in enumerate(record.steps(seed=0)):
        view = game.view(seat)
        ends_round = bool(view.events) and view.events[-1].seat is None
        for scene in scenes(view, view.events[-1 - ends_round :], names, remember=True):
            if seat is None and not scene.scores:
                rows, hand = game.open_cards()
                opened = tuple(tuple(map(Face, *row)) for row in zip(rows, view.face_up))
                scene = replace(scene, rows=opened, hand=scene.hand and Face(hand, True))
            if scene.round <= max(1, len(record.rounds)):  # A later deck would be made up.
                made.append(Frame(step, scene))
    winners = winners_despite(game, record.forfeits)
    endings = [winner_words(winners, names)] if winners else []
    for forfeit in record.forfeits:
        facts = {"name": names[forfeit.seat], "reason": clean_name(forfeit.reason, 600)}
        lines = [_("{name} forfeits: {reason}").format(**facts)]
        if forfeit.step is None:
            endings = lines
            continue
        lines.append(_("A bot finishes the game for {name}, who comes last.").format(**facts))
        _add_lines(made, forfeit.step, lines)
    made[-1] = made[-1]._replace(step=step)
    _add_lines(made, step, endings or [_("The record stops here.")])
    return made


def _add_lines(made: list[Frame], step: int, lines: list[str]) -> None:
    index = max((n for n, frame in enumerate(made) if frame.step <= step), default=0)
    scene = made[index].scene
    made[index] = made[index]._replace(scene=replace(scene, log=(*scene.log, *lines)))
