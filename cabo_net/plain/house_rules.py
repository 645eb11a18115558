"""The host's typed commands for the rules."""

from cabo import CaboError, files
from cabo.rules import SETTINGS, changed
from cabo_net.phrase import Words, _, error_words, joined
from cabo_net.saves import own_rules
from cabo_net.viewer.viewer import Viewer
from cabo_net.words.rules import LINES, preset_lines, setting_line


def run_rules_command(word: str, rest: str, viewer: Viewer) -> list[Words]:
    """Run `save NAME`, `set RULES`, `set SETTING VALUE` or `set` alone, and return the answer."""
    assert viewer.latest_state
    rules, (first, *value) = viewer.latest_state.rules, rest.replace("=", " ").split() or [""]
    name = files.keyword(first).replace("-", "_")
    try:
        if word == "save":
            own_rules.save(rest, rules)
            return [_("Saved. They are now in the list of rules.")]
        if name in SETTINGS and value:
            viewer.do("change-rules", changed(rules, name, " ".join(value).strip('"')))
            return []
        if rest and name not in SETTINGS:
            viewer.do("change-rules", own_rules.find_rules(rest))
            return []
    except CaboError as error:
        return [error_words(error)]
    uses: dict[str, Words] = preset_lines() | dict.fromkeys(own_rules.saved(), _("house rules"))
    for name, words in LINES.items():
        values = "|".join(map(str, words)).lower() if isinstance(words, dict) else "N"
        uses[f"{name} {values}"] = setting_line(rules, name)
    return [joined(" · ", [f"set {use}", meaning]) for use, meaning in uses.items()]
