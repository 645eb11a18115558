"""Records and house rules, as people save them and as they go wrong."""

import json
import os
from pathlib import Path

import msgspec
import numpy
import pytest

import cabo
from cabo.files import decode
from cabo.rules import PRESETS, load_rules, rules_from

SAMPLES = Path(__file__).parents[1] / "samples"
CASE = (Path(__file__).parent / "cases" / "over-100-ends.json").read_text(encoding="utf-8")


def replayed(tmp_path, data):
    path = tmp_path / "game.json"
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return cabo.Record.read(path).replay()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_record_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = CASE.replace("\n", "\r\n").replace('"standard"', '" Standard "')
    assert replayed(tmp_path, text.encode(encoding)).totals == [0, 101]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "is empty"),
        (CASE[:200].encode(), "cut short"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * 9_000_000, "too large"),
        (b"[1]", "not a Cabo record"),
        (b'{"format": 9}', "Upgrade Cabo"),
        (b'{"format": 1, "players": ["A", "B"]}', "rounds"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_record_gets_its_cause_named(tmp_path, data, reason):
    with pytest.raises(cabo.CaboError, match=reason):
        replayed(tmp_path, data)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda r: r[1]["moves"].insert(2, [0, "take 7"]), r"Round 2, move 3 .*slots 0 to 3"),
        (lambda r: r[0]["moves"].append([0, "look 0 1"]), r"Round 1, move 6 .*already over"),
        (lambda r: r[0]["moves"].pop(), r"Round 1, move 5 is missing"),
        (lambda r: r.append(r[0]), r"Round 4, move 1: the game ended"),
        (lambda r: r[2]["deck"].pop(), r"round 3 has 51 cards"),
    ],
)
def test_a_bad_record_names_the_round_the_move_and_the_reason(tmp_path, spoil, reason):
    record = json.loads(CASE)
    spoil(record["rounds"])
    with pytest.raises(cabo.CaboError, match=reason):
        replayed(tmp_path, record)


def test_house_rules_travel_with_a_private_record(tmp_path):
    rules = load_rules(str(SAMPLES / "house-rules-1.toml"))
    assert rules == cabo.Rules(True, "cards", "at-least", "at-least", 60, 30, 5, 50)
    path = tmp_path / "game.json"
    cabo.Record.of(cabo.Game(2, rules), ["A", "B"]).write(path)
    assert cabo.Record.read(path).replay().rules == rules
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


def test_house_rules_forgive_case_and_spaces(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text('Preset = " Second Chance "\r\nbad-miss = "VALUES"\r\n', encoding="utf-16")
    assert load_rules(str(path)) == PRESETS["second-chance"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("score_limt = 50", "Did you mean score_limit"),
        ('preset = "standart"', "Did you mean standard"),
        ('bad_miss = "suits"', '"cards" or "values"'),
        ("score_limit = 0", "from 1 to 1000"),
        ('score_limit = "many"', "score_limit"),
        ("format = 2", "Upgrade Cabo"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("score_limit", "not valid TOML"),
    ],
    ids=range(8),
)
def test_a_wrong_house_rule_is_named(tmp_path, text, reason):
    path = tmp_path / "rules.toml"
    path.write_text(text)
    with pytest.raises(cabo.CaboError, match=reason):
        load_rules(str(path))


@pytest.mark.parametrize(
    ("rules", "named"), [({"jokers": 2}, "jokers"), ({"bad_miss": "suits"}, "bad_miss = 'suits'")]
)
def test_a_record_with_an_unknown_rule_is_refused(tmp_path, rules, named):
    with pytest.raises(cabo.CaboError, match=f"does not know: {named}. Upgrade Cabo"):
        replayed(tmp_path, json.loads(CASE) | {"rules": rules})


@pytest.mark.parametrize(
    "settings",
    [
        {"score_limit": 40},
        {"score_limit": 50},
        {"score_limit": 1},
        {"score_limit": "40"},
        {"score_limit": numpy.int64(40), "call_penalty": 5.0},
        {"bad_miss": " Values", "reset_when": "AT_LEAST", "failed_cards_stay_up": 1},
    ],
)
def test_rules_made_in_python_are_those_of_a_file(settings):
    made, read = cabo.Rules(**settings), rules_from(settings)
    assert msgspec.json.encode(made) == msgspec.json.encode(read)


def test_a_limit_above_50_keeps_the_usual_reset_in_python_alone():
    assert (cabo.Rules(score_limit=40).reset_to, cabo.Rules(score_limit=200).reset_to) == (20, 100)
    assert rules_from({"score_limit": 200}).reset_to == 100


@pytest.mark.parametrize("make", [lambda settings: cabo.Rules(**settings), rules_from])
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"bad_miss": "suits"}, '"cards" or "values", not \'suits\''),
        ({"end_when": None}, "end_when must be"),
        ({"score_limit": 40, "reset_to": 50}, "reset_to must be from 0 to 39"),
        ({"call_penalty": 2.5}, "a whole number from 0 to 1000"),
        ({"call_penalty": [5]}, "a whole number from 0 to 1000"),
        ({"failed_cards_stay_up": "perhaps"}, "true or false"),
    ],
)
def test_a_wrong_setting_is_refused_however_it_is_given(make, settings, reason):
    with pytest.raises(cabo.CaboError, match=reason):
        make(settings)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "name",
    ["María Peña", "Hélène Côté", "Bjørn Strøm", "António Simões", "Zoé Martin", "Noël Petit"],
)
def test_one_western_name_among_plain_ones_keeps_its_letters(name, encoding):
    text = f"name,id\nTom Baker,14570\n{name},22851\nKim Park,6908\n"
    assert decode(text.encode(encoding)) == text
