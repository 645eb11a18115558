"""One card, drawn in characters. Every state has a shape of its own as well as a colour."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from cabo_net.viewer.scene import Face, Mark
from cabo_net.words.game import power_name
from cabo_net.words.language import Language

BACKGROUND, INK, FAINT, GOLD, CURSOR = "#10402f", "#f2efe4", "#93b8a6", "#ffd166", "#7fe7ff"
PAPER, BACK, BACK_PATTERN = "#f7f3e6", "#7d2433", "#b04a5b"

_SIGNS: dict[Mark, str] = {"seen": "◉", "new": "▼", "swapped": "↔", "missed": "×", "hinted": "★"}


class Size(NamedTuple):
    """The size of a card, in cells."""

    width: int
    height: int


class CardLook(NamedTuple):
    """All that is drawn of one card."""

    face: Face | None
    """None is an empty place."""
    label: str = ""
    mark: Mark | None = None
    picked: bool = False
    cursor: bool = False


def draw_card(look: CardLook, size: Size, say: Language) -> list[Text]:
    if look.cursor:
        frame, colour = "┏━┓┃┗┛", f"bold {CURSOR}"
    elif look.picked or look.mark:
        frame, colour = "╔═╗║╚╝", f"bold {CURSOR if look.picked else GOLD}"
    else:
        frame, colour = "╭─╮│╰╯" if look.face else "·┄·┆··", FAINT
    top_left, line, top_right, side, bottom_left, bottom_right = tuple(frame)
    width, height = size.width - 2, size.height - 2
    power = say(power_name(look.face.value)) if look.face else ""
    on_frame = power if height == 1 else ""  # A taller card has room for it inside.
    sign = "✓" if look.picked else _SIGNS[look.mark] if look.mark else on_frame
    label = f"▸{look.label}◂" if look.cursor else look.label
    return [
        Text(top_left + _centred(sign, width, line) + top_right, colour),
        *(
            Text.assemble((side, colour), inside, (side, colour))
            for inside in _inside(look.face, power, width, height)
        ),
        Text(bottom_left + _centred(label, width, line) + bottom_right, colour),
    ]


def _inside(face: Face | None, power: str, width: int, height: int) -> list[tuple[str, str]]:
    if face is None:
        return [(" " * width, "")] * height
    if face.value is None:
        return [("░" * width, f"{BACK_PATTERN} on {BACK}")] * height
    if face.up:
        ink = "#12703f" if face.value <= 4 else "#a31f2f" if face.value >= 10 else "#23282b"
        style, value = f"{ink} on {PAPER}", str(face.value)
    else:  # Face down, but known.
        style, value = f"{INK} on {BACK}", f"({face.value})"
    lines = [(" " * width, style)] * height
    middle = (height - 1) // 2
    lines[middle] = (_centred(value, width), f"bold {style}")
    if height > 1:
        lines[middle + 1] = (_centred(power, width), style)
    return lines


def _centred(text: str, width: int, fill: str = " ") -> str:
    spare = max(0, width - cell_len(text))
    return fill * (spare // 2) + text + fill * (spare - spare // 2)
