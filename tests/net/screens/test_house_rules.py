"""Choosing, saving and telling the rules."""

import pytest
from rich.cells import cell_len

from any_rules import any_rules
from cabo import Record, Rules
from cabo.rules import PRESETS, SETTINGS
from cabo_net.host import opening
from cabo_net.phrase import TranslatedError
from cabo_net.saves import own_rules
from cabo_net.saves.setup import Seat, Setup
from cabo_net.viewer.host import HostViewer
from cabo_net.words.catalogues import CODES
from cabo_net.words.language import ENGLISH, Language
from cabo_net.words.rules import LINES, differences, preset_lines, rule_words, setting_line
from net.screens.driver import Puppet, driving


def test_every_setting_has_its_lines_and_changes_the_sheet():
    assert set(LINES) == set(SETTINGS)
    for name, setting in SETTINGS.items():
        values = setting.choices or ((60, 70) if name == "score_limit" else (0, 1))
        variants = [Rules(**{name: value}) for value in values]
        sheets = {str([ENGLISH(text) for _, text in rule_words(each)]) for each in variants}
        assert len(sheets) == len({ENGLISH(differences(each)) for each in variants}) == len(values)
        for say in map(Language, CODES):
            assert all(cell_len(say(setting_line(each, name))) <= 58 for each in variants)
    assert all(cell_len(Language(c)(line)) <= 74 for c in CODES for line in preset_lines().values())


@pytest.mark.slow
async def test_the_host_changes_saves_and_chooses_rules_in_the_lobby():
    setup = Setup(seats=[Seat("Ana", local=True)])
    viewer = HostViewer(opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0)))
    async with driving(viewer) as driver:
        for answer in ("change-rules", "second-chance"):
            await driver.choose(answer)
        await driver.sees("Missed cards stay face up")
        for answer in ("change-rules", "change", "reset_times", "always"):
            await driver.choose(answer)
        await driver.sees("no total would ever end")
        for answer in ("close", "caller_locked", "max_rounds"):
            await driver.choose(answer)
        await driver.press("x", "enter")
        await driver.sees("from 0 to 1000")
        await driver.press("3", "enter")
        await driver.choose("save")
        await driver.press(*"Oma", "enter")
        for answer in ("close", "done"):
            await driver.choose(answer)
        wanted = Rules(True, "values", "at-least", "at-least", caller_locked=True, max_rounds=3)
        await driver.until(lambda: viewer.latest_state.rules == wanted)
        for answer, rules in (("standard", Rules()), ("/Oma", wanted)):
            await driver.choose("change-rules")
            await driver.choose(answer)
            await driver.until(lambda rules=rules: viewer.latest_state.rules == rules)


def test_saved_rules_come_back_whole_and_by_name(cabo):
    for seed in range(50):
        own_rules.save("Nhà bà", any_rules(seed))
        assert own_rules.find_rules("nhà BÀ") == any_rules(seed)
    own_rules.save("NHÀ BÀ", Rules(max_rounds=1))
    assert list(own_rules.saved()) == ["Nhà bà"]
    cabo("play", "--rules", "Nhà bà", "--record", "game.json", typed="1 2\n")
    assert Record.read("game.json").replay().rules == Rules(max_rounds=1)


@pytest.mark.parametrize(
    "name", ["", "../up", "a/b", "a\\b", "a.toml", "Standard", "CON", "\x1b[m"]
)
def test_a_name_is_never_a_path_or_a_preset(name):
    with pytest.raises(TranslatedError, match="another name"):
        own_rules.save(name, Rules())


async def test_six_fit_with_a_card_in_hand():
    puppet = Puppet((), names=("Ana", "Bảo", "Cam", "Dan", "Eve", "Fay"))
    puppet.play(*["look 0 1"] * 6, "draw")
    async with driving(puppet.viewer) as driver:
        await driver.next_decision()
        shown = ("Ana (you)", "Bảo", "Fay", "Deck", "Discards", "In hand", "You drew")
        assert all(each in driver.text for each in shown) and "more" not in driver.text


async def test_a_first_edition_round_is_told_truly():
    puppet = Puppet((1, 2, 3, 4, 5, 5, 9, 9, 13, 6), rules=PRESETS["first-edition"])
    puppet.play("look 0 1", "look 0 1", "draw", "replace 0 1")
    async with driving(puppet.viewer, size=(100, 50)) as driver:
        await driver.sees("Only you see")
        await driver.press("enter")
        await driver.sees("they do not match. The 6 is discarded.")
        assert "The cards were 1 and 2." in driver.text
        puppet.play(*["draw", "discard"] * 42)
        await driver.sees("The discards are shuffled into a new deck.")
        puppet.play("cabo", "draw", "discard")
        await driver.sees("The lowest row scores 0: Ana.")
