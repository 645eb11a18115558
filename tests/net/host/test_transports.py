"""A host serves any transport that it is given."""

import msgpack
import pytest

from cabo_net.client.connection import Connection
from cabo_net.client.guest import Guest
from cabo_net.host import opening
from cabo_net.host.transport import LocalTransport
from cabo_net.messages import MAX_ITEMS, Alive, FromHost, Reader
from cabo_net.saves.setup import Setup
from harness import wait_for


def test_players_on_two_transports_meet_at_one_table():
    setup = Setup(size=2, starts_when_full=True)
    host = opening.new_table(setup, None, opening.HostChoice("127.0.0.1", 0))
    host.add(other := LocalTransport(host.wake))
    host.start()
    near = Connection(other.link(bytes(32)), "Near", "person")
    far = Guest(host.invitation.addresses[0], host.invitation.code, "Far", "person")
    wait_for(lambda: all(c.client.state and c.client.state.view for c in (near, far.connection)))
    assert {near.client.state.seat, far.connection.client.state.seat} == {0, 1}
    for each in (near, far, host):
        each.close()


@pytest.mark.parametrize(
    "extra",
    [[0] * (MAX_ITEMS + 1), dict.fromkeys(map(str, range(99))), msgpack.ExtType(1, b"x")],
    ids=range(3),
)
def test_the_unpacker_has_limits(extra):
    read = Reader(FromHost)
    assert read(msgpack.packb({"type": "alive", "extra": [0]})) == Alive()
    assert read(msgpack.packb({"type": "alive", "extra": extra})) is None
