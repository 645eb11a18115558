"""A client believes nothing that it can check."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from cabo import Game, Record
from cabo_net.client.client import Client, Mismatch
from cabo_net.messages import FromHost, Reader, RoundOver, SeatInfo, State, encode
from cabo_net.screens.layout import Picture, lay_out
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.playback import Stream
from mangling import mangled

SEATS = (SeatInfo("Ana", "person", bytes(32)), SeatInfo("Bao", "person", bytes(32)))


def first_round(seed):
    """All that a host sends to seat 0."""
    game, rng, messages = Game(2, seed=seed), random.Random(seed), []
    while True:
        step, view = len(messages), game.view(0)
        messages.append(
            State(step + 1, "0" * 16, 0, SEATS, 2, game.rules, game=1, step=step, view=view)
        )
        if game.scores:
            played = Record.of(game, "ab").rounds[0]
            return [*messages, RoundOver(1, 1, 0, played.deck, played.moves)]
        options = game.view(game.to_move).options
        game.play(game.to_move, "draw" if "draw" in options and step < 12 else rng.choice(options))


def mismatches(messages):
    client = Client("Ana", "person", 0)
    return [n for m in messages for n in client.receive(m, 0) if isinstance(n, Mismatch)]


def test_a_record_that_is_not_what_was_shown_is_noticed():
    *states, true = first_round(1)
    assert mismatches([*states, true]) == []
    deck = (true.deck[-1], *true.deck[1:-1], true.deck[0])
    for lie in (replace(true, deck=deck), replace(true, moves=true.moves[:-1])):
        assert mismatches([*states, lie]) == [Mismatch(1)]


@pytest.mark.timeout(900)
def test_no_message_from_a_host_breaks_a_client_or_its_screen(thorough):
    rng, read, accepted = random.Random(1), Reader(FromHost), 0
    rounds = [first_round(seed) for seed in range(10)]
    for _ in range(40_000 if thorough else 500):
        client, stream = Client("Ana", "person", 0), Stream(shared=False)
        messages = rng.choice(rounds)
        at = rng.randrange(len(messages))
        spoilt = read(
            msgspec.msgpack.encode(mangled(msgspec.msgpack.decode(encode(messages[at])), rng))
        )
        accepted += spoilt is not None
        for message in filter(
            None, (*messages[:at][-2:], spoilt, *messages[at + 1 :][:2], messages[-1])
        ):
            for state in (n for n in client.receive(message, 0) if isinstance(n, State)):
                stream.add(state)
                while stream.moments:
                    moment = stream.moments.popleft()
                    lay_out(
                        Picture(moment.scene, [s.name for s in state.seats], state.seat), 80, 18
                    )
                    if moment.view.options:
                        choice = Choice(moment.view)
                        assert choice.prompt() and (choice.buttons() or choice.targets())
    assert accepted > 50
