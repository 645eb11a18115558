"""A real Dask scheduler and two workers, on loopback and with TLS."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cabo_tournaments.store.folder import Tournament
from harness import (
    CALLER,
    KITCHEN_TABLE,
    LOOPBACK,
    SCRIPTS,
    Running,
    is_gone,
    need,
    wait_for,
    write,
)

pytestmark = pytest.mark.slow

RUN = ("tournament", "run", KITCHEN_TABLE, "easy", "--deals", 60, "--batch", 5, "--seed", 3)
TLS = ("--tls-ca-file", "tls/ca.pem", "--tls-cert", "tls/cert.pem", "--tls-key", "tls/key.pem")


@pytest.fixture
def dask():
    need(sys.platform == "linux" and shutil.which("openssl"), "Linux and openssl")
    Path("tls").mkdir()
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=cabo -keyout tls/key.pem"
    subprocess.run(["openssl", *certificate.split(), "-out", "tls/cert.pem"], check=True)
    shutil.copy("tls/cert.pem", "tls/ca.pem")
    started = []

    def start(*words):
        local = ("--host", "127.0.0.1", "--protocol", "tls", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *words, *local, "--no-dashboard", *TLS]
        started.append(Running(command, encoding="utf-8"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_local_games_though_a_worker_is_killed(cabo, dask):
    address = dask("scheduler", "--port", "0").said("Scheduler at:")
    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    for worker in workers:
        worker.said("Registered to")
    runner = cabo.start(*RUN, "--out", "far", "--scheduler", address, "--tls", "tls")

    def bots_of_a_busy_worker():
        if not Path("far/results.sqlite").exists():
            return None
        with Tournament(Path("far")).store() as store:
            children = psutil.Process(workers[0].pid).children()
            return store.finished_batches() and len(children) > 1 and children

    orphans = wait_for(bots_of_a_busy_worker)
    workers[0].kill()
    runner.ends()
    wait_for(lambda: all(map(is_gone, orphans)))
    far = cabo.json("tournament", "standings", "far")
    assert far == cabo.json(*RUN, "--out", "near") and far["games"] == 120
    assert not far["unconfined"]


def test_the_default_needs_no_dask(cabo):
    done = cabo(*RUN[:4], "--deals", 1, "--out", "out", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "cabo_tournaments.play.run" in done.stderr and "distributed" not in done.stderr


def test_a_league_plays_on_a_cluster(cabo, dask):
    address = dask("scheduler", "--port", "0").said("Scheduler at:")
    flags = (*LOOPBACK, "--web-port", 0, "--scheduler", address, "--tls", "tls")
    league = cabo.start("league", "serve", "club", *flags)
    cabo("submit", KITCHEN_TABLE, league.said("Address:"), "--code", league.said("Code:"))
    assert cabo.json("league", "standings", "club")["games"] == 0
    dask("worker", address, "--nthreads", "1", "--no-nanny")
    wait_for(lambda: cabo.json("league", "standings", "club")["games"])


def test_a_library_that_a_worker_lacks_is_no_forfeit(cabo, dask):
    address = dask("scheduler", "--port", "0").said("Scheduler at:")
    dask("worker", address, "--nthreads", "1", "--no-nanny")
    on_a_worker = "if 'cabo-job-' in __file__: import only_on_the_runner"
    early = write("early.py", on_a_worker + CALLER)
    late = write("late.py", f"def on_game_start(view):\n    {on_a_worker}{CALLER}")
    run = ("tournament", "run", early, late, SCRIPTS / "faulty" / "crashes_later.py", "--deals", 1)
    far = cabo.json(*run, "--seed", 1, "--out", "far", "--scheduler", address, "--tls", "tls")
    assert far == cabo.json(*run, "--seed", 1, "--out", "near")
    assert [row["forfeits"] for row in far["standings"]] == [0, 0, 4]
