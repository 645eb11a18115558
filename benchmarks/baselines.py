"""What Cabo is measured against."""

import os
import random
import subprocess
import sys
from collections.abc import Callable
from time import perf_counter, process_time

import zmq

from benchmarks.commands import seconds

MESSAGE = bytes(200)

_PIPE_ECHO = "import os\nwhile data := os.read(0, 4096): os.write(1, data)"
_CURVE_ECHO = """
import zmq
router = zmq.Context().socket(zmq.ROUTER)
public, router.curve_secretkey = zmq.curve_keypair()
router.curve_server = True
print(router.bind_to_random_port("tcp://127.0.0.1"), public.decode(), flush=True)
while True: router.send_multipart(router.recv_multipart())
"""


def open_spiel(**settings: int) -> float:
    import pyspiel

    game, choice = pyspiel.load_game("crazy_eights", settings), random.Random(0).choice
    decisions, began = 0, process_time()
    for _ in range(3000):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(choice(state.chance_outcomes())[0])
            else:
                state.observation_tensor()
                state.apply_action(choice(state.legal_actions()))
                decisions += 1
    return decisions / (process_time() - began)


def pipe() -> float:
    command = [sys.executable, "-c", _PIPE_ECHO]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:
        assert echo.stdin and echo.stdout
        out, back = echo.stdin.fileno(), echo.stdout.fileno()
        return _rate(lambda: (os.write(out, MESSAGE), os.read(back, 4096)), 300_000)


def curve() -> float:
    with (
        subprocess.Popen([sys.executable, "-c", _CURVE_ECHO], stdout=subprocess.PIPE) as echo,
        zmq.Context() as context,
        context.socket(zmq.DEALER) as dealer,
    ):
        assert echo.stdout
        try:
            port, dealer.curve_serverkey = echo.stdout.readline().split()
            dealer.curve_publickey, dealer.curve_secretkey = zmq.curve_keypair()
            dealer.connect(f"tcp://127.0.0.1:{int(port)}")
            return _rate(lambda: (dealer.send(MESSAGE), dealer.recv()), 15_000)
        finally:
            echo.kill()


def textual_import() -> float:
    return 1000 * min(seconds(sys.executable, "-c", "import textual.app") for _ in range(5))


def _rate(round_trip: Callable[[], object], count: int) -> float:
    round_trip()
    began = perf_counter()
    for _ in range(count):
        round_trip()
    return count / (perf_counter() - began)
