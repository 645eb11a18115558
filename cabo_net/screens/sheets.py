"""The rules and the scoresheet, as the bodies of dialogs."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from cabo import Rules, View
from cabo_net.phrase import _, labelled
from cabo_net.screens.cards import GOLD
from cabo_net.screens.dialogs import Dialog
from cabo_net.words.language import Language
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
    for number, scores in list(enumerate(view.scores, 1))[-(last or 0) :]:
        sheet.add_row(str(number), *map(str, scores))
    fallen = [total - sum(s[n] for s in view.scores) for n, total in enumerate(view.totals)]
    if any(fallen):
        sheet.add_row(Text(say(_("Reset"))), *(str(each or "") for each in fallen))
    sheet.add_row(Text(say(_("Total"))), *map(str, view.totals), style=f"bold {GOLD}")
    return sheet
