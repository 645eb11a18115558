"""The rules, the scoresheet and the invitation, as the bodies of dialogs."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from cabo import Rules, View
from cabo_net.phrase import _, joined, labelled
from cabo_net.screens.app import CaboApp
from cabo_net.screens.cards import GOLD
from cabo_net.screens.dialogs import Dialog
from cabo_net.viewer.telling import score_lines
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.language import Language
from cabo_net.words.link import UNENCRYPTED, qr_lines
from cabo_net.words.rules import rule_words, rules_name


def rules_dialog(rules: Rules, say: Language) -> Dialog:
    sheet = Table.grid(padding=(0, 1))
    sheet.add_column(style=f"bold {GOLD}", no_wrap=True)
    sheet.add_column()
    for heading, text in rule_words(rules):
        sheet.add_row(Text(say(heading)), Text(say(text)))
    return Dialog(labelled("Cabo", rules_name(rules.name)), sheet, classes="wide")


def scoresheet(view: View, names: Sequence[str], say: Language, last: int | None = None) -> Table:
    """`last` keeps only that many of the latest rounds."""
    sheet = Table(box=box.SIMPLE_HEAD, show_edge=False, expand=True)
    sheet.add_column(Text(say(_("Round"))), no_wrap=True, min_width=6)
    for seat, name in enumerate(names):
        star = "★ " if seat in view.winners else ""
        sheet.add_column(Text(star + name), justify="right", no_wrap=True, ratio=1)
    *lines, (total, totals) = score_lines(view)
    for label, scores in lines[max(0, len(view.scores) - last) if last else 0 :]:
        sheet.add_row(Text(say(label)), *("" if each is None else str(each) for each in scores))
    sheet.add_row(Text(say(total)), *map(str, totals), style=f"bold {GOLD}")
    return sheet


def qr_code(link: str) -> Text:
    return Text("\n".join(qr_lines(link)), "#ffffff on #000000", no_wrap=True)


def invitation_dialog(viewer: Viewer, app: CaboApp) -> Dialog:
    title, link = _("Address and code"), viewer.link()
    if not link:
        return Dialog(title, viewer.invitation())
    sheet = Table.grid(padding=(0, 2))
    sheet.add_column()
    sheet.add_column(no_wrap=True)
    words = joined("\n\n", [viewer.invitation(), UNENCRYPTED])
    sheet.add_row(Text(app.say(words)), "" if app.is_ascii else qr_code(link))
    return Dialog(link, sheet, classes="wide tall")
