from io import BytesIO

from cabo import Game
from cabo_bots.child.packed import Packer, unpack
from cabo_bots.child.protocol import Request
from reckless import reckless


def test_requests_arrive_as_they_were_sent_though_the_rules_change():
    sent, act = [Request("hello", protocol=1, seed=7, params={"STYLE": "gọn\n"})], reckless(1)
    for players, rules in ((2, "standard"), (6, "first-edition"), (3, "standard")):
        game = Game(players, rules, seed=1)
        while (seat := game.to_move) is not None:
            sent.append(Request("act", game.view(seat)))
            game.play(seat, act(game.view(seat)))
        sent.append(Request("game-end", game.view(0)))
    assert list(unpack(BytesIO(b"".join(map(Packer().pack, sent))))) == sent
