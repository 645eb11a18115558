"""A scene laid out in lines of characters, with the biggest cards that fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from rich.text import Text

from cabo.moves import Place
from cabo_net.phrase import Words, _
from cabo_net.screens.cards import FAINT, GOLD, INK, CardLook, Size, draw_card
from cabo_net.viewer.scene import Face, Pile, Scene
from cabo_net.words.game import power_name
from cabo_net.words.language import ENGLISH, Language

SIZES = (Size(12, 9), Size(10, 7), Size(8, 5), Size(6, 4), Size(6, 3))
NAME_WIDTH = 20
PILE_LABEL_WIDTH = 10

Target = Place | Pile
LabelledPile = tuple[Pile, Face | None, Words, Words]


@dataclass(frozen=True)
class Picture:
    """A scene, and what the player at this screen adds to it."""

    scene: Scene
    names: Sequence[str]
    viewer: int | None = None
    notes: Sequence[Words] = ()
    """By seat, such as a lost connection."""
    picked: Sequence[Place] = ()
    cursor: Place | None = None
    say: Language = ENGLISH

    @property
    def order(self) -> list[int]:
        """Order the seats clockwise from the top, ending with the viewer."""
        seats, first = len(self.names), 0 if self.viewer is None else self.viewer + 1
        return [(first + step) % seats for step in range(seats)]


@dataclass
class Layout:
    """The lines to draw, and where each thing that can be clicked lies in them."""

    lines: list[Text] = field(default_factory=list)
    boxes: dict[Target, tuple[int, int, Size]] = field(default_factory=dict)

    def target_at(self, x: int, y: int) -> Target | None:
        for target, (left, top, size) in self.boxes.items():
            if left <= x < left + size.width and top <= y < top + size.height:
                return target
        return None


def lay_out(picture: Picture, width: int, height: int) -> Layout:
    """Lay out the table. It exceeds `height` only if the smallest cards do. Long rows then wrap.

    If the piles are what does not fit, they stand beside the first rows.
    """
    scene, order = picture.scene, picture.order
    looks = [_row_looks(picture, seat) for seat in range(len(order))]
    longest, bands = max(map(len, looks)), len(order) + 1
    room = max(width - NAME_WIDTH, SIZES[-1].width)
    fitting = (s for s in SIZES if s.height * bands <= height and s.width * longest <= room)
    size = next(fitting, SIZES[-1])
    pile_width = size.width + PILE_LABEL_WIDTH
    is_beside = size.height * bands > height and len(order) > 3
    if is_beside := is_beside and not scene.scores and room >= pile_width + 4 * size.width:
        room -= pile_width
    per_line = room // size.width
    # Centred on a usual row, so that the table does not shift when one grows by a card.
    piles_width = 3 * pile_width
    margin = max(0, (room - max(size.width * max(longest, 6), piles_width)) // 2)
    piles_indent = max(0, min(margin + NAME_WIDTH, width - piles_width))
    spacing = int((size.height + 1) * bands <= height - 2)
    above_name = [Text()] * ((size.height - 3) // 2)

    layout, piles = Layout([Text()] * spacing), [] if scene.scores else _piles(scene)
    for position, seat in enumerate(order):
        if position == (len(order) + 1) // 2 and piles and not is_beside:
            band = [Text(" " * piles_indent) for _y in range(size.height)]
            for pile in piles:
                _add_pile(layout, band, pile, picture, size)
            layout.lines += [*band, *[Text()] * spacing]
        for part in range(ceil(len(looks[seat]) / per_line)):
            side = above_name + _name_lines(picture, seat) if part == 0 else []
            band = [Text(" " * margin) + _fitted(side, y, NAME_WIDTH) for y in range(size.height)]
            for place, look in looks[seat][part * per_line : (part + 1) * per_line]:
                _add_card(layout, band, place, draw_card(look, size, picture.say), size)
            if is_beside and part == 0 and 0 < position <= len(piles):
                for line in band:
                    line.truncate(NAME_WIDTH + room, pad=True)
                _add_pile(layout, band, piles[position - 1], picture, size)
            layout.lines += band
        layout.lines += [Text()] * spacing
    return layout


def _row_looks(picture: Picture, seat: int) -> list[tuple[Place | None, CardLook]]:
    scene = picture.scene
    looks: list[tuple[Place | None, CardLook]] = []
    for slot, face in enumerate(scene.rows[seat]):
        place = (seat, slot)
        mark, is_picked = scene.marks.get(place), place in picture.picked
        looks.append(
            (place, CardLook(face, str(slot + 1), mark, is_picked, place == picture.cursor))
        )
    for gap in scene.gaps if seat == scene.mover else ():
        looks.insert(gap, (None, CardLook(None)))
    return looks


def _name_lines(picture: Picture, seat: int) -> list[Text]:
    scene, say = picture.scene, picture.say
    is_mover = seat == scene.to_move
    name = Text(picture.names[seat], f"bold {GOLD if is_mover else INK}")
    you = f" ({say(_('you'))})" if seat == picture.viewer else ""
    name.truncate(NAME_WIDTH - 3 - len(you), overflow="ellipsis")
    total = Text(say(_("total {points}").format(points=scene.totals[seat])), FAINT)
    called = Text(" CABO! ", f"bold reverse {GOLD}") if seat == scene.caller else Text()
    note = Text(say(picture.notes[seat]) if picture.notes else "", f"italic {GOLD}")
    if scene.scores:
        words = _("sum {sum}, scores {points}")
        row_sum = sum(face.value or 0 for face in scene.rows[seat])
        note = Text(say(words.format(sum=row_sum, points=scene.scores[seat])), f"bold {GOLD}")
    return [
        Text.assemble(("▶ " if is_mover else "  ", GOLD), name, (you, FAINT)),
        Text.assemble("  ", total, " ", called),
        Text.assemble("  ", note),
    ]


def _piles(scene: Scene) -> list[LabelledPile]:
    deck = Face(None) if scene.deck_size else None
    top = None if scene.top is None else Face(scene.top, True)
    piles: list[LabelledPile] = [
        ("deck", deck, _("Deck"), str(scene.deck_size) if deck else _("empty")),
        ("discard", top, _("Discards"), "" if top else _("empty")),
    ]
    if scene.hand:
        piles.append(("hand", scene.hand, _("In hand"), power_name(scene.hand.value)))
    return piles


def _add_pile(
    layout: Layout, band: list[Text], pile: LabelledPile, picture: Picture, size: Size
) -> None:
    (name, face, *words), say = pile, picture.say
    mark = picture.scene.pile_mark if name in picture.scene.marked_piles else None
    _add_card(layout, band, name, draw_card(CardLook(face, mark=mark), size, say), size)
    label = [Text()] * ((size.height - 2) // 2) + [Text(f" {say(word)}", FAINT) for word in words]
    for y, line in enumerate(band):
        line.append(_fitted(label, y, PILE_LABEL_WIDTH))


def _add_card(
    layout: Layout, band: list[Text], target: Target | None, card: list[Text], size: Size
) -> None:
    if target:
        layout.boxes[target] = (band[0].cell_len, len(layout.lines), size)
    for line, piece in zip(band, card):
        line.append(piece)


def _fitted(lines: list[Text], index: int, width: int) -> Text:
    line = lines[index].copy() if index < len(lines) else Text()
    line.truncate(width, overflow="ellipsis", pad=True)
    return line
