"""Changing the preferences that are remembered."""

from cabo.text import MAX_NAME, clean_name
from cabo_net.phrase import Phrase, _, labelled
from cabo_net.screens.app import CaboApp
from cabo_net.screens.dialogs import Dialog, Question
from cabo_net.viewer.preferences import PACES
from cabo_net.words.catalogues import CODES, language_name
from cabo_net.words.table import yes_or_no


def pace_words(pace: float) -> Phrase:
    return _("Pace: {seconds} s a move").format(seconds=f"{pace:g}")


def next_pace(pace: float, steps: int) -> float:
    nearest = min(range(len(PACES)), key=lambda index: abs(PACES[index] - pace))
    return PACES[max(0, min(nearest + steps, len(PACES) - 1))]


async def name_for_others(app: CaboApp) -> str:
    """Asked for once."""
    if not app.preferences.is_named:
        await _ask_name(app)
    return app.preferences.name


async def _ask_name(app: CaboApp) -> None:
    chosen = app.preferences
    typed = await app.push_screen_wait(Question(_("Name"), value=chosen.name, limit=MAX_NAME))
    chosen.name, chosen.is_named = clean_name(typed or chosen.name), True
    chosen.save()


async def edit_settings(app: CaboApp) -> None:
    chosen, ask = app.preferences, app.push_screen_wait
    answer: str | None = "name"
    while answer not in (None, "close"):
        choices = {
            "name": labelled(_("Name"), chosen.name),
            "language": labelled(_("Language"), language_name(chosen.spoken)),
            "pace": pace_words(chosen.pace),
            "bell": labelled(_("Bell on your turn"), yes_or_no(chosen.bell)),
            "close": _("Close"),
        }
        answer = await ask(Dialog(_("Settings"), choices=choices, start=answer))
        if answer == "name":
            await _ask_name(app)
        elif answer == "language":
            names = {code: language_name(code) for code in CODES}
            language = await ask(Dialog(_("Language"), choices=names, start=chosen.spoken))
            chosen.language = language or chosen.language
        elif answer == "pace":
            paces = {str(pace): pace_words(pace) for pace in PACES}
            pace = await ask(Dialog(_("Settings"), choices=paces, start=str(chosen.pace)))
            chosen.pace = float(pace or chosen.pace)
        elif answer == "bell":
            chosen.bell = not chosen.bell
        chosen.save()
