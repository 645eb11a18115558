"""The preferences that are remembered, and the opponents to choose from."""

from typing import TYPE_CHECKING

from cabo.text import MAX_NAME, clean_name
from cabo_net.home import PACES
from cabo_net.i18n import LANGUAGES, _, labelled, use_language
from cabo_net.screens.dialogs import Dialog, Question

if TYPE_CHECKING:
    from cabo_net.screens.app import CaboApp


def bot_choices() -> dict[str, str]:
    descriptions = {
        "random": _("plays at random"),
        "easy": _("a forgetful beginner"),
        "medium": _("sensible, with a human memory"),
        "hard": _("counts the cards"),
        "expert": _("the one to beat"),
    }
    return {name: f"{name:8}{words}" for name, words in descriptions.items()}


def assist_words(assist: bool) -> str:
    return _("Known cards stay visible: {choice}").format(choice=_("Yes") if assist else _("No"))


def pace_words(pace: float) -> str:
    return _("Pace: {seconds} s a move").format(seconds=f"{pace:g}")


def next_pace(pace: float, steps: int) -> float:
    nearest = min(range(len(PACES)), key=lambda index: abs(PACES[index] - pace))
    return PACES[max(0, min(nearest + steps, len(PACES) - 1))]


async def name_for_others(app: "CaboApp") -> str:
    """Asked for once."""
    if not app.preferences.is_named:
        await _ask_name(app)
    return app.preferences.name


async def _ask_name(app: "CaboApp") -> None:
    chosen = app.preferences
    typed = await app.push_screen_wait(Question(_("Name"), value=chosen.name, limit=MAX_NAME))
    chosen.name, chosen.is_named = clean_name(typed or chosen.name), True
    chosen.save()


async def edit_settings(app: "CaboApp") -> None:
    chosen, ask = app.preferences, app.push_screen_wait
    answer: str | None = "name"
    while answer not in (None, "close"):
        choices = {
            "name": labelled(_("Name"), chosen.name),
            "language": labelled(_("Language"), LANGUAGES[chosen.spoken]),
            "pace": pace_words(chosen.pace),
            "bell": labelled(_("Bell on your turn"), _("Yes") if chosen.bell else _("No")),
            "close": _("Close"),
        }
        answer = await ask(Dialog(_("Settings"), choices=choices, start=answer))
        if answer == "name":
            await _ask_name(app)
        elif answer == "language":
            language = await ask(Dialog(_("Language"), choices=LANGUAGES, start=chosen.spoken))
            chosen.language = language or chosen.language
            use_language(chosen.spoken)
        elif answer == "pace":
            paces = {str(pace): pace_words(pace) for pace in PACES}
            pace = await ask(Dialog(_("Settings"), choices=paces, start=str(chosen.pace)))
            chosen.pace = float(pace or chosen.pace)
        elif answer == "bell":
            chosen.bell = not chosen.bell
        chosen.save()
