"""`cabo tournament run` and `cabo match`, with real processes."""

import codecs
import csv
import json
import shutil
from pathlib import Path

import pytest

from cabo import Record
from harness import CALLER, KITCHEN_TABLE, ROOT, SCRIPTS, write

LUCKY = """
    import random
    def act(view):
        return random.choice(list(set(view.options)))
"""


def run(cabo, *words, out="out"):
    return cabo.json("tournament", "run", *words, "--out", out)


def games(cabo, *words, out="out"):
    return list(map(json.loads, cabo("tournament", "games", out, *words).stdout.splitlines()))


@pytest.mark.slow
def test_a_folder_of_scripts_gets_standings(cabo):
    write("club/caller.py", CALLER)
    shutil.copy(KITCHEN_TABLE, "club")
    done = cabo("tournament", "run", "club", "hard", "--out", "out", "--deals", 10)
    assert "row's bot beat the column's" in done.stdout and "Hash of the secret" in done.stderr
    summary, played = cabo.json("tournament", "standings", "out"), games(cabo)
    assert summary["games"] == len(played) == 60 and not summary["practice"]
    assert summary["standings"][0]["bot"] == "hard"
    wins = dict.fromkeys(("hard", "kitchen_table", "caller"), 0)
    lost = set()
    for game in played:
        winners = Record.from_json(json.dumps(game)).replay().winners
        if "caller" not in (game["players"][seat] for seat in winners):
            lost.add(game["game"])
        for seat in winners:
            wins[game["players"][seat]] += 1 / len(winners)
    assert wins == {row["bot"]: row["wins"] for row in summary["standings"]}
    first_decks = {(game["deal"], tuple(game["rounds"][0]["deck"])) for game in played}
    assert len(first_decks) == 10
    losses = games(cabo, "--bot", "caller", "--opponent", "hard", "--result", "loss")
    assert losses == [
        g for g in played if "kitchen_table" not in g["players"] and g["game"] in lost
    ]
    assert cabo.json("replay", "out", "--game", losses[0]["game"])["over"]


@pytest.mark.slow
def test_the_same_secret_gives_the_same_games_with_any_workers(cabo):
    field = (write("lucky.py", LUCKY), "easy", "medium", "--seats", 3, "--deals", 6, "--batch", 2)
    first = run(cabo, *field, "--workers", 1)
    again = run(cabo, *field, "--workers", 3, "--secret", first["secret"], out="again")
    assert games(cabo) == games(cabo, out="again") and again["practice"]
    assert first["standings"] == again["standings"]


def test_no_process_meets_a_deal_twice_or_finds_old_files(cabo):
    source = """
        import os
        assert not os.listdir()
        open("diary", "w").close()
        seen = set()
        def on_game_end(view):
            assert view.rows not in seen and len(seen) < 4
            seen.add(view.rows)
    """
    path = write("diarist.py", source)
    path.write_text(path.read_text() + CALLER)
    summary = run(cabo, path, path, "easy", "--deals", 8, "--batch", 4, "--seed", 1)
    assert [row["forfeits"] for row in summary["standings"]] == [0, 0, 0]


@pytest.mark.slow
def test_faulty_entries_cost_the_others_nothing(cabo):
    names = ("crashes_later", "forgets_return", "missing_import", "no_act", "chatty")
    paths = [SCRIPTS / "faulty" / f"{name}.py" for name in names]
    summary = run(cabo, *paths, "easy", "--gauntlet", "easy", "--deals", 5, "--seed", 1)
    rows = {row["bot"]: row for row in summary["standings"]}
    assert set(summary["left_out"]) == {"missing_import", "no_act"}
    assert (rows["easy"]["games"], rows["easy"]["forfeits"], rows["chatty"]["forfeits"]) == (
        30,
        0,
        0,
    )
    assert rows["forgets_return"]["forfeit_reasons"] == {"bad-answer": 6, "kept-failing": 4}
    lost = games(cabo, "--bot", "crashes_later", "--result", "forfeit")[0]
    assert len(lost["rounds"]) == 2 and lost["forfeit"]["reason"].startswith("crash: ")
    assert "0 // (view.round - 2)" in cabo("tournament", "log", "out", "crashes_later").stdout
    chatter = cabo("tournament", "log", "out", "chatty").stdout
    assert "sẵn sàng" in chatter and "\x1b" not in chatter
    cabo("tournament", "verify", "out")


def test_a_fault_forfeits_that_game_alone(cabo):
    source = "games = []\ndef on_game_start(view):\n games.append(1)\n assert len(games) < 3"
    summary = run(cabo, write("tired.py", source + CALLER), "easy", "--deals", 9)
    assert {row["bot"]: row["forfeits"] for row in summary["standings"]} == {"tired": 6, "easy": 0}


def test_nothing_starts_with_a_missing_path_and_nothing_is_overwritten(cabo):
    assert "typo.py" in cabo.refuses("tournament", "run", "easy", "typo.py", "--out", "out")
    assert not Path("out").exists()
    before = run(cabo, "easy", "random", "--deals", 1)
    assert "already holds" in cabo.refuses("tournament", "run", "easy", "hard", "--out", "out")
    assert cabo.json("tournament", "standings", "out") == before


def test_unconfined_bots_are_mentioned_once_and_recorded(cabo):
    words = ("run", write("a.py", CALLER), "easy", "--out", "out", "--deals", 1, "--unconfined")
    assert cabo("tournament", *words).stderr.count("not confined") == 1
    assert cabo.json("tournament", "standings", "out")["unconfined"]


def test_a_name_is_no_formula_in_a_spreadsheet(cabo):
    run(cabo, write("=1+1.py", CALLER), "easy", "--deals", 1)
    for command in ("standings", "games"):
        lines = cabo("tournament", command, "out", "--csv").stdout.splitlines()
        cells = [cell for row in csv.reader(lines) for cell in row]
        assert len(lines) == 3 and "'=1+1" in cells and "=1+1" not in cells


def test_the_csv_has_the_totals_after_a_reset(cabo):
    run(cabo, "easy", "random", "--deals", 2, "--rules", "second-chance")
    rows = csv.DictReader(cabo("tournament", "games", "out", "--csv").stdout.splitlines())
    totals = [Record.from_json(json.dumps(game)).replay().totals for game in games(cabo)]
    assert [[int(row["total_0"]), int(row["total_1"])] for row in rows] == totals


def test_settings_come_from_a_file_and_flags_override_them(cabo):
    example = ROOT / "tournaments" / "examples" / "club.toml"
    assert run(cabo, "--settings", example, "--deals", 1)["games"] == 12
    typed = 'Bots = ["Easy ", "random"]\r\ndeals = 2\r\nrules = "Second Chance"\r\n'
    Path("windows.toml").write_bytes(codecs.BOM_UTF16_LE + typed.encode("utf-16-le"))
    run(cabo, "--settings", "windows.toml", out="windows")
    assert [game["rules"] for game in games(cabo, out="windows")] == ["second-chance"] * 4
    write("typo.toml", "dealz = 3")
    assert "Did you mean deals?" in cabo.refuses("tournament", "run", "--settings", "typo.toml")
    write("empty.toml", 'rules = ""')
    assert "rules is empty" in cabo.refuses("tournament", "run", "--settings", "empty.toml")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.slow
def test_a_match_stops_as_soon_as_it_knows(cabo, order):
    result = cabo.json("match", *("hard", KITCHEN_TABLE)[::order], "--seed", 1)
    assert result["winner"] == "hard" and result["games"] < 40


def test_an_even_match_says_how_large_the_difference_can_be(cabo):
    said = cabo("match", KITCHEN_TABLE, KITCHEN_TABLE, "--deals", 30).stdout
    assert "Too close to call" in said and "won 50.0% of 60 games" in said
