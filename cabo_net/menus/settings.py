"""Changing the preferences that are remembered."""

from cabo.text import MAX_NAME, clean_name
from cabo_net.menus.front_end import FrontEnd
from cabo_net.phrase import Phrase, _, labelled
from cabo_net.viewer.preferences import PACES
from cabo_net.words.catalogues import CODES, language_name
from cabo_net.words.table import yes_or_no


def pace_words(pace: float) -> Phrase:
    return _("Pace: {seconds} s a move").format(seconds=f"{pace:g}")


def next_pace(pace: float, steps: int) -> float:
    nearest = min(range(len(PACES)), key=lambda index: abs(PACES[index] - pace))
    return PACES[max(0, min(nearest + steps, len(PACES) - 1))]


async def name_for_others(front: FrontEnd) -> str:
    """Return the name that others see, asking for it the first time."""
    if not front.preferences.is_named:
        await ask_name(front)
    return front.preferences.name


async def ask_name(front: FrontEnd) -> None:
    chosen = front.preferences
    typed = await front.ask(_("Name"), value=chosen.name, limit=MAX_NAME)
    chosen.name, chosen.is_named = clean_name(typed or chosen.name), True


async def edit_settings(front: FrontEnd) -> None:
    chosen = front.preferences
    answer: str | None = "name"
    while answer not in (None, "close"):
        choices = {
            "name": labelled(_("Name"), chosen.name),
            "language": labelled(_("Language"), language_name(chosen.spoken)),
            "pace": pace_words(chosen.pace),
            "bell": labelled(_("Bell on your turn"), yes_or_no(chosen.bell)),
            "close": _("Close"),
        }
        if front.is_typed:
            del choices["pace"]
        answer = await front.choose(_("Settings"), choices, answer)
        if answer == "name":
            await ask_name(front)
        elif answer == "language":
            names = {code: language_name(code) for code in CODES}
            language = await front.choose(_("Language"), names, chosen.spoken)
            chosen.language = language or chosen.language
        elif answer == "pace":
            paces = {str(pace): pace_words(pace) for pace in PACES}
            pace = await front.choose(_("Settings"), paces, str(chosen.pace))
            chosen.pace = float(pace or chosen.pace)
        elif answer == "bell":
            chosen.bell = not chosen.bell
        chosen.save()
