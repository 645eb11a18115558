"""A record as scenes, with what is said of each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from heapq import nlargest
from types import MappingProxyType
from typing import NamedTuple

from cabo import Record
from cabo.record import winners_despite
from cabo.text import clean_name, distinct_names, plain_lines
from cabo_net.phrase import Words, _, joined, labelled
from cabo_net.viewer.narration import log_of, note_of, row_lines
from cabo_net.viewer.scene import Face, Scene, pointing_at, scenes
from cabo_net.words.game import winner_words

Prints = Mapping[int, Mapping[int, str]]
"""By seat and move, as a tournament keeps them."""

MOST_REMARKS = 10
WELL_PLAYED = _("The coach finds no costly move. Well played!")


class Frame(NamedTuple):
    """One scene of a replay."""

    step: int
    """The moves made so far."""
    scene: Scene
    log: list[Words]
    printed: tuple[str, ...] = ()
    """The lines that bots printed for the move that led here."""


def player_names(record: Record) -> list[str]:
    return distinct_names(clean_name(name, 100) for name in record.players)


class ReplayOptions(NamedTuple):
    """A record, and how to look at it."""

    record: Record
    seat: int | None = None
    """Through whose eyes. With None, all cards are open."""
    coach: bool = False
    move: int = 0
    """The one to open at."""
    prints: Prints = MappingProxyType({})


class Remark(NamedTuple):
    """What the coach says of one costly move."""

    frame: int
    """The index of the one before the move."""
    scene: Scene
    """What the player knew, with the better move marked."""
    words: list[Words]


def remarks(record: Record, seat: int, seen: list[Frame], most: int = MOST_REMARKS) -> list[Remark]:
    """List the costliest moves in the order of play, given the frames that the seat saw."""
    from cabo_bots.coach.review import review
    from cabo_net.words.advice import mistake_words

    names, made = player_names(record), []
    before = {frame.step: index for index, frame in enumerate(seen)}
    for mistake in sorted(nlargest(most, review(record, seat), lambda m: m.cost)):
        index = before[mistake.step]
        scene = pointing_at(seen[index].scene, mistake.advice.move, seat)
        made.append(Remark(index, scene, mistake_words(mistake, scene.rules, names)))
    return made


def transcript(study: ReplayOptions) -> Iterator[Words]:
    """Tell the game in lines of text."""
    record, seat = study.record, study.seat
    names = player_names(record)
    for step, scene, log, printed in frames(record, seat, study.prints):
        if step < study.move and not (record.forfeit and log and step == study.move - 1):
            continue
        if step == study.move and step:
            yield from row_lines(scene, names)
        said = [joined(" ", [f"{step}.", log[0]]), *log[1:]] if scene.moves else log
        yield from filter(None, (*said[:1], *printed, *said[1:], note_of(scene)))
        if scene.scores:
            yield from row_lines(scene, names)
        yield from _hand_lines(scene)
    for number in [] if not study.coach else range(len(names)) if seat is None else [seat]:
        yield ""
        yield from review_lines(record, number)


def review_lines(record: Record, seat: int) -> Iterator[Words]:
    names, made = player_names(record), remarks(record, seat, frames(record, seat))
    yield _("The costliest moves of {name}").format(name=names[seat])
    for _frame, scene, (played, better) in made:
        yield played
        yield from row_lines(scene, names)
        yield from _hand_lines(scene)
        yield better
    if not made:
        yield WELL_PLAYED


def _hand_lines(scene: Scene) -> Iterator[Words]:
    if scene.hand and scene.hand.value is not None:
        yield joined("", ["  ", labelled(_("In hand"), scene.hand.value), "."])


def frames(record: Record, seat: int | None, prints: Prints = MappingProxyType({})) -> list[Frame]:
    """Build a replay's frames with what one seat knew, or for None with all cards open."""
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
    first = {frame.step: index for index, frame in reversed(list(enumerate(made)))}
    for printer, by_move in prints.items():
        for move, text in by_move.items() if seat in (None, printer) else ():
            index = first.get(move, -1)
            lines = (
                f"  {names[printer]} | {line}" for line in plain_lines(text.rstrip()).split("\n")
            )
            made[index] = made[index]._replace(printed=(*made[index].printed, *lines))
    return made
