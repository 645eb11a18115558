"""Each file in cases/ is a record, with what is true after its moves."""

import json
from pathlib import Path

import msgspec
import pytest

import cabo

CASES = sorted((Path(__file__).parent / "cases").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    expect = json.loads(path.read_text(encoding="utf-8"))["expect"]
    game = cabo.Record.read(path).replay(seed=0)
    before = game.view(0)
    for seat, move in expect.pop("illegal", []):
        with pytest.raises(cabo.IllegalMove):
            game.play(seat, move)
    assert game.view(0) == before
    for key, value in expect.items():
        source = game if key in ("scores", "totals", "winners", "to_move") else before
        assert json.loads(msgspec.json.encode(getattr(source, key))) == value, key
