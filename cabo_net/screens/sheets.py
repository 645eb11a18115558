"""The rules, sheets of numbers and the invitation, as the bodies of dialogs."""

from rich import box
from rich.align import Align
from rich.table import Table
from rich.text import Text

from cabo import Rules
from cabo_net.phrase import _, joined, labelled
from cabo_net.screens.app import CaboApp
from cabo_net.screens.cards import GOLD, CardLook, Size, draw_card
from cabo_net.screens.dialogs import Dialog
from cabo_net.viewer.scene import Face
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.language import Language
from cabo_net.words.link import caution, qr_lines
from cabo_net.words.rules import rule_words, rules_name
from cabo_net.words.sheet import Sheet


def rules_dialog(rules: Rules, say: Language) -> Dialog:
    sheet = Table.grid(padding=(0, 1))
    sheet.add_column(style=f"bold {GOLD}", no_wrap=True)
    sheet.add_column()
    for heading, text in rule_words(rules):
        sheet.add_row(Text(say(heading)), Text(say(text)))
    return Dialog(labelled("Cabo", rules_name(rules.name)), sheet, classes="wide")


def laid_out(sheet: Sheet, say: Language) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, expand=True, caption_style=GOLD)
    table.caption = Text(say(sheet.note), GOLD) if sheet.note else None
    first, *others = (Text(say(words)) for words in sheet.head)
    table.add_column(first, no_wrap=True, min_width=6)
    for heading in others:
        table.add_column(heading, justify="right", no_wrap=True, ratio=1)
    for number, row in enumerate(sheet.rows, 1):
        is_total = sheet.ends_in_total and number == len(sheet.rows)
        table.add_row(*(Text(say(cell)) for cell in row), style=f"bold {GOLD}" if is_total else "")
    return table


def emblem(say: Language) -> Align:
    faces = (Face(0, True), Face(None), Face(7, True), Face(None), Face(13, True))
    cards = [draw_card(CardLook(face), Size(7, 5), say) for face in faces]
    return Align.center(Text("\n").join(Text().join(pieces) for pieces in zip(*cards)))


def qr_code(link: str) -> Text:
    return Text("\n".join(qr_lines(link)), "#ffffff on #000000", no_wrap=True)


def invitation_dialog(viewer: Viewer, app: CaboApp) -> Dialog:
    title, link = _("Address and code"), viewer.link()
    if not link:
        return Dialog(title, viewer.invitation())
    sheet = Table.grid(padding=(0, 2))
    sheet.add_column()
    sheet.add_column(no_wrap=True)
    words = joined("\n\n", [viewer.invitation(), caution(link)])
    sheet.add_row(Text(app.say(words)), "" if app.is_ascii else qr_code(link))
    return Dialog(link, sheet, classes="wide tall")
