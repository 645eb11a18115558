"""Choosing a table's rules: a preset, rules that were saved, or setting by setting."""

from cabo import CaboError, Rules
from cabo.rules import PRESETS, SETTINGS, Endless, changed, load_rules
from cabo.text import MAX_NAME, clean_name
from cabo_net.menus.front_end import FrontEnd
from cabo_net.phrase import Words, _, error_words, labelled
from cabo_net.saves import own_rules
from cabo_net.words.rules import LINES, preset_lines, rules_name, setting_line


async def choose_rules(front: FrontEnd, rules: Rules) -> Rules | None:
    saved = {f"/{name}": path for name, path in own_rules.saved().items()}
    choices = preset_lines() | {key: clean_name(key[1:]) for key in saved}
    choices["change"] = _("Change a setting")
    start = rules.name if rules.name in PRESETS else "change"
    while answer := await front.pick(_("Rules"), choices, start, look="wide"):
        if answer == "change":
            return await _edit(front, rules)
        try:
            return load_rules(str(saved.get(answer, answer)))
        except CaboError as error:
            await front.tell(_("Rules"), error_words(error))
    return None


async def _edit(front: FrontEnd, rules: Rules) -> Rules:
    """Let the person edit the rules. Esc keeps the changes too, as it does in the settings."""
    answer: str | None = None
    while True:
        choices: dict[str, Words] = {name: setting_line(rules, name) for name in LINES}
        choices |= {"save": _("Save these rules under a name"), "done": _("Done")}
        title = labelled(_("Rules"), rules_name(rules.name))
        answer = await front.choose(title, choices, answer)
        if answer in (None, "done"):
            return rules
        try:
            if answer == "save":
                await _save(front, rules)
            else:
                rules = await _change(front, rules, answer)
        except Endless:
            why = _("Then no total would ever end the game. First limit the number of rounds.")
            await front.tell(title, why)
        except CaboError as error:
            await front.tell(title, error_words(error))


async def _change(front: FrontEnd, rules: Rules, name: str) -> Rules:
    words, value = LINES[name], getattr(rules, name)
    if isinstance(words, dict):
        others = [each for each in words if each != value]
        if len(others) == 1:
            return changed(rules, name, others[0])
        chosen = await front.pick(_("Rules"), {str(k): v for k, v in words.items()}, value)
        return changed(rules, name, chosen or value)
    low, high = SETTINGS[name].between or (0, 0)
    high = rules.score_limit - 1 if name == "reset_to" else high
    advice = _("A whole number from {low} to {high}.").format(low=low, high=high)
    typed: str | None = str(value)
    while typed := await front.ask(words, advice, typed or "", limit=6):
        if typed.isdecimal() and low <= int(typed) <= high:
            return changed(rules, name, int(typed))
    return rules


async def _save(front: FrontEnd, rules: Rules) -> None:
    if not (name := await front.ask(_("Name"), limit=MAX_NAME)):
        return
    question = _("Replace the rules called {name}?").format(name=name)
    if not own_rules.path_of(name) or await front.confirms(question):
        own_rules.save(name, rules)
        await front.tell(name, _("Saved. They are now in the list of rules."))
