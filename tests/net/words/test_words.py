"""Phrases, languages and the rules sheet."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import cabo_net
from cabo import Game, Rules
from cabo.rules import SETTINGS
from cabo_net.phrase import _, joined
from cabo_net.viewer.narration import log_of
from cabo_net.viewer.scene import scenes
from cabo_net.words.language import ENGLISH, Language
from cabo_net.words.rules import rule_words


def test_one_scene_is_told_in_several_languages_at_once():
    game = Game(2, seed=1)
    game.play(0, "look 0 1")
    [scene] = scenes(game.view(1), game.view(1).events, remember=False)
    [line] = log_of(scene, ["{name}", "Bảo"])
    told = [Language(code)(line) for code in ("fr", "en", "vi")]
    assert told[1] == "{name} looks at slots 1 and 2." and len(set(told)) == 3
    assert all("{name}" in each for each in told)


def test_a_players_text_is_never_translated():
    assert Language("fr")(joined(" ", ["Yes", _("Yes"), ""])) == "Yes Oui"


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_the_rules_sheet_tells_every_value_of_every_setting(setting):
    values = setting.choices or ((60, 61) if setting.between else (False, True))
    sheets = {
        " ".join(
            ENGLISH(text)
            for _heading, text in rule_words(replace(Rules(), **{setting.name: value}))
        )
        for value in values
    }
    assert len(sheets) == len(values)


def test_a_language_is_added_by_its_file_alone():
    copy = Path(shutil.copytree(Path(cabo_net.__file__).parent, "cabo_net"))
    french = (copy / "words/locales/fr.po").read_text(encoding="utf-8")
    (copy / "words/locales/pt_BR.po").write_text(
        french.replace("Tapez", "Digite"), encoding="utf-8"
    )
    command = [sys.executable, "-X", "utf8", "-m", "cabo_net", "learn", "--lang", "pt-br"]
    assert b"Digite" in subprocess.run(command, input=b"", capture_output=True).stdout
