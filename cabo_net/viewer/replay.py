"""A record as scenes, with what is said of each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cabo import Record
from cabo.record import winners_despite
from cabo.text import clean_name, distinct_names
from cabo_net.phrase import Words, _
from cabo_net.viewer.scene import Face, Scene, scenes
from cabo_net.viewer.telling import log_of, note_of, row_lines
from cabo_net.words.game import winner_words
from cabo_net.words.language import ENGLISH, Language


class Frame(NamedTuple):
    """One scene of a replay."""

    step: int
    """The moves made so far."""
    scene: Scene
    log: list[Words]


def player_names(record: Record) -> list[str]:
    return distinct_names(clean_name(name, 40) for name in record.players)


def transcript(
    record: Record, seat: int | None, coach: bool, say: Language = ENGLISH
) -> Iterator[str]:
    """The game in lines of text."""
    names = player_names(record)
    for _step, scene, log in frames(record, seat):
        yield from map(say, filter(None, (*log, note_of(scene))))
        if scene.scores:
            yield from map(say, row_lines(scene, names))
    for number in [] if not coach else range(len(names)) if seat is None else [seat]:
        from cabo_bots.coach import review
        from cabo_net.words.advice import mistake_words

        yield "\n" + say(_("The costliest moves of {name}").format(name=names[number]))
        lines = [line for each in review(record, number) for line in mistake_words(each, names)]
        yield from map(say, lines or [_("The coach finds no costly move. Well played!")])


def frames(record: Record, seat: int | None) -> list[Frame]:
    """With what one seat knew, or with None, all cards open."""
    names, made = player_names(record), list[Frame]()
    for step, game in enumerate(record.steps(seed=0)):
        view = game.view(seat)
        ends_round = bool(view.events) and view.events[-1].seat is None
        for scene in scenes(view, view.events[-1 - ends_round :], remember=True):
            if seat is None and not scene.scores:
                rows, hand = game.open_cards()
                opened = tuple(tuple(map(Face, *row)) for row in zip(rows, view.face_up))
                scene = replace(scene, rows=opened, hand=scene.hand and Face(hand, True))
            if scene.round <= max(1, len(record.rounds)):  # A later deck would be made up.
                made.append(Frame(step, scene, log_of(scene, names)))
    winners = winners_despite(game, record.forfeits)
    ending = winner_words(winners, names) if winners else _("The record stops here.")
    for forfeit in record.forfeits:
        facts = {"name": names[forfeit.seat], "reason": clean_name(forfeit.reason, 600)}
        forfeits = _("{name} forfeits: {reason}").format(**facts)
        if forfeit.step is None:
            ending = forfeits
        else:
            frame = next((each for each in reversed(made) if each.step <= forfeit.step), made[0])
            plays_on = _("A bot finishes the game for {name}, who comes last.").format(**facts)
            frame.log.extend((forfeits, plays_on))
    made[-1] = Frame(step, made[-1].scene, [*made[-1].log, ending])
    return made
