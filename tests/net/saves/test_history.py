import json
import os
import shutil

import pytest
from msgspec.structs import replace

from cabo import Game, Record
from cabo_net import home
from cabo_net.saves import history
from cabo_net.saves.save import Save
from cabo_net.words.history import game_line
from harness import SAMPLES, write
from net.past import won_against


def test_each_game_counts_once_and_each_name_is_one_player(cabo):
    games = home.folder("games")
    assert "No game" in cabo("history").stdout
    for name in ("host.json", "guest.json"):
        shutil.copy(SAMPLES / "record-1.json", games / name)
    won_against("BẢO", 1, "Cam").write(games / "other.json")
    Record.of(Game(2), ["Ana", "Bảo"]).write(games / "unfinished.json")
    write(games / "damaged.json", "{")
    past = cabo.json("history")
    first = Record.read(games / "host.json").players[0]
    players = {player["name"].casefold(): player for player in past["players"]}
    assert len(past["games"]) == 2 and (players["bảo"]["games"], players["bảo"]["wins"]) == (2, 0)
    winner = players[first.casefold()]
    assert (winner["wins"], winner["mean_round_score"]) == (1, 5.33)
    assert list(winner["against"].values()) == [{"games": 1, "wins": 1, "losses": 0}]
    assert sum(past["games"][1]["calls"]) == 3
    said = cabo("history")
    assert "★ Cam" in said.stdout and "damaged.json is left out" in said.stderr


def test_calls_are_counted_for_the_caller():
    game = Game(2, {"max_rounds": 2}, decks=[sorted(Game(2).history()[1][0][0])] * 2)
    for move in ["look 0 1", "look 0 1", "draw", "discard", "cabo", "draw", "discard"]:
        game.play(game.to_move, move)
    for move in ["look 0 1", "look 0 1", "cabo", "draw", "discard"]:
        game.play(game.to_move, move)
    Record.of(game, ["Ana", "Bao"]).write(home.folder("games") / "game.json")
    assert [(p.name, p.calls, p.calls_won) for p in history.history().players] == [
        ("Ana", 1, 1),
        ("Bao", 1, 0),
    ]


def test_only_new_and_changed_records_are_replayed(monkeypatch):
    path = home.folder("games") / "game.json"
    won_against("easy", 1).write(path)
    before = history.past_games()
    with monkeypatch.context() as patched:
        patched.setattr(Record, "replay", None)
        assert history.past_games() == before
    won_against("medium", 2).write(path)
    assert history.past_games()[0].players == ["Ana", "medium"]
    write(home.folder("") / history.INDEX, "spoilt")
    assert len(history.past_games()) == 1


def test_games_that_were_recorded_elsewhere_are_found(cabo):
    for name in ("a.json", "b.json"):
        cabo("play", "--record", name, typed="1 2\ncabo\ndraw\ndiscard\n" * 150)
    assert len(cabo.json("history")["games"]) == 2


def test_a_game_keeps_its_date_when_the_next_one_takes_its_file():
    save, record = Save.in_home("evening"), won_against("easy", 1)
    save.write_record(record)
    os.utime(save.path, (1e9, 1e9))
    save.archive(record)
    save.write_record(Record.of(Game(2), ["Ana", "easy"]))
    assert [game.date.timestamp() for game in history.past_games()] == [1e9]


@pytest.mark.parametrize(
    ("stood_in", "is_hers"), [(slice(None), False), (slice(-3, None), False), (slice(5, 8), True)]
)
def test_a_game_that_a_stand_in_finished_or_mostly_played_is_not_the_persons(stood_in, is_hers):
    record = won_against("Bao", 1)
    movers = [seat for played in record.rounds for seat, _move in played.moves]
    hers = tuple(step for step, seat in enumerate(movers) if seat == 0)
    replace(record, stand_ins=hers[stood_in]).write(home.folder("games") / "game.json")
    past = history.history()
    players = {player.name: player for player in past.players}
    assert (players["Ana"].games, players["Ana"].wins) == (is_hers, is_hers)
    assert players["Bao"].games == 1 and bool(players["Bao"].against) == is_hers
    line = str(game_line(past.games[0]))
    assert ("★ Ana" in line, "(stand-in)" in line) == (is_hers, not is_hers)


def test_an_index_that_credited_a_stand_ins_win_is_corrected():
    record, index = won_against("Bao", 1), home.folder("") / history.INDEX
    replace(record, stand_ins=tuple(range(9999))).write(home.folder("games") / "game.json")
    history.past_games()
    old = json.loads(index.read_bytes()) | {"format": 1}
    for known in old["files"].values():
        known["game"] |= {"winners": ["Ana"], "stood_in_for": []}
    index.write_text(json.dumps(old))
    assert history.past_games()[0].winners == []
