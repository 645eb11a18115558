"""A client written from docs/protocols.md alone, and one that misbehaves."""

import hmac
import socket
import threading
from contextlib import ExitStack, suppress

import psutil
import pytest
import zmq
from msgspec import msgpack
from spake2 import SPAKE2_A
from zmq.utils import z85
from zmq.utils.monitor import recv_monitor_message

from cabo_net.lan.handshake import GUESSES_A_MINUTE
from harness import LOOPBACK


class Stranger:
    def __init__(self, context, port):
        self.context, self.port = context, port
        self.key, self.secret = map(z85.decode, zmq.curve_keypair())
        self.door = self.dealer(port)
        self.host_key = self.ask(type="knock", protocol=1)["key"]

    def dealer(self, port, **options):
        dealer = self.context.socket(zmq.DEALER)
        for name, value in ({"linger": 0, "rcvtimeo": 30_000} | options).items():
            setattr(dealer, name, value)
        self.monitor = dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self.monitor.rcvtimeo = 30_000
        dealer.connect(f"tcp://127.0.0.1:{port}")
        self.context.kept += (dealer, self.monitor)
        return dealer

    def ask(self, **message):
        self.door.send(msgpack.encode(message))
        return msgpack.decode(self.door.recv())

    def pair(self, code="CODE", host_key=None):
        spake = SPAKE2_A(code.encode(), idA=self.key, idB=host_key or self.host_key)
        shared = spake.finish(self.ask(type="offer", key=self.key, spake=spake.start())["spake"])
        answer = self.ask(type="proof", proof=hmac.digest(shared, b"client", "sha256"))
        assert answer.get("reason") or answer["proof"] == hmac.digest(shared, b"host", "sha256")
        return answer.get("reason")

    def connect(self, port=None, **options):
        keys = {"curve_secretkey": self.secret, "curve_publickey": self.key}
        self.line = self.dealer(
            port or self.port + 1, curve_serverkey=self.host_key, **keys, **options
        )
        return self

    def send(self, **message):
        self.line.send(msgpack.encode(message))

    def next(self, *types):
        while (message := msgpack.decode(self.line.recv()))["type"] not in types:
            pass
        return message

    def play(self, **extra):
        self.send(type="hello", name="Stranger", role="bot")
        while not (view := (state := self.next("state"))["view"]) or view["phase"] != "over":
            if view and view["options"]:
                move = view["options"][-1]
                self.send(
                    type="move", game=state["game"], number=state["number"], move=move, **extra
                )
        return state

    def is_cut_off(self):
        return recv_monitor_message(self.monitor)["event"] == zmq.EVENT_DISCONNECTED


class Context(zmq.Context):
    kept: tuple = ()


@pytest.fixture
def table(cabo):
    """Starts a host, and gives it with a maker of strangers."""
    context = Context()

    def start(*words):
        host = cabo.start("host", "--headless", *LOOPBACK, "--pace", 0, *words)
        port = int(host.said("Address: 127.0.0.1:"))
        return host, lambda: Stranger(context, port)

    yield start
    context.destroy(0)


def wiretap(stack, port):
    """A port that passes one connection on, and what went through it."""
    listener, heard = stack.enter_context(socket.create_server(("127.0.0.1", 0))), bytearray()

    def pump(source, target):
        with suppress(OSError), source:
            while data := source.recv(65536):
                heard.extend(data)
                target.sendall(data)

    def serve():
        near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        threading.Thread(target=pump, args=(near, far), daemon=True).start()
        pump(far, near)

    threading.Thread(target=serve, daemon=True).start()
    return listener.getsockname()[1], heard


@pytest.mark.parametrize("code", ["CODE", ""])
def test_a_game_is_played_from_the_documents_and_a_wiretap_reads_nothing(table, code):
    host, stranger = table("--bot", "easy", *(("--code", code) if code else ("--open",)))
    client = stranger()
    assert client.pair(code) is None
    with ExitStack() as stack:
        port, heard = wiretap(stack, client.port + 1)
        assert client.connect(port).play(seat=0)["seat"] == 1
    client.send(type="leave")
    host.ends()
    assert len(heard) > 10_000 and b"rows" not in heard and b"Stranger" not in heard


def test_only_a_key_that_proved_the_code_gets_in(table):
    _, stranger = table("--code", "CODE")
    client = stranger()
    assert client.pair("WRONG") == "code"
    assert client.pair(host_key=bytes(32)) == "code", "as with a man in the middle"
    assert client.connect().is_cut_off()
    assert client.ask(type="knock", protocol=2) == {
        "type": "refused",
        "reason": "protocol",
        "protocol": 1,
    }
    refusals = [client.pair("WRONG") for _ in range(GUESSES_A_MINUTE + 5)]
    assert "guesses" in refusals


def test_a_routing_id_takes_no_seat(table):
    _, stranger = table("--code", "CODE", "--bot", "easy")
    owner, thief = stranger(), stranger()
    for client in (owner, thief):
        client.pair()
    owner.connect(routing_id=b"same").send(type="hello", name="Ana")
    assert owner.next("state")["seat"] == 1
    owner.line.close()
    thief.connect(routing_id=b"same").send(type="hello", name="Ana")
    assert thief.next("state", "refused")["reason"] == "under-way"


def test_the_table_plays_on_in_bounded_memory_whatever_others_send(table):
    host, stranger = table("--code", "CODE", "--bot", "easy")
    pest, player = stranger(), stranger()
    for client in (pest, player):
        client.pair()
    before = psutil.Process(host.pid).memory_info().rss
    for frames in ([bytes(5000)], [bytes(4000)] * 20_000):
        pest.connect().line.send_multipart(frames)
        assert pest.is_cut_off()
        pest.line.close()
    assert psutil.Process(host.pid).memory_info().rss - before < 20_000_000
    pest.connect(rcvhwm=1, rcvbuf=1024).send(type="hello", name="Deaf", role="watcher")
    for junk in (b"", b"\xc1", b"\x91" * 4000, b"\xdd\xff\xff\xff\xff"):
        pest.line.send(junk)
    for _ in range(900):
        pest.send(type="hello", name="Deaf", role="watcher")
    pest.send(type="command", action="pause")
    assert player.connect().play()["view"]["winners"]


def test_a_host_with_another_protocol_is_named(cabo):
    with zmq.Context() as context, context.socket(zmq.ROUTER) as door:
        door.rcvtimeo = 30_000
        client = cabo.start("join", f"127.0.0.1:{door.bind_to_random_port('tcp://127.0.0.1')}")
        refusal = msgpack.encode({"type": "refused", "reason": "protocol", "protocol": 9})
        door.send_multipart([door.recv_multipart()[0], refusal])
        assert "protocol version 9, and this Cabo speaks 2" in client.ends(1)
