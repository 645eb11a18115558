import compileall
import os
import signal
import subprocess
import sys

import pytest

import warm
from cabo_net import home
from harness import ROOT, Commands
from terminal import Terminal

# Started in the background, the suite would pass a deaf ear for Ctrl-C on to its commands.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="Simulate and fuzz at full length.")
    parser.addoption("--update-snapshots", action="store_true", help="Write the screens anew.")
    parser.addoption("--cold", action="store_true", help="Start a new Python for each command.")


def pytest_configure(config):
    Commands.may_fork &= not config.getoption("--cold")


def pytest_sessionstart(session):
    """Compile once what many processes would each compile: our bytecode, and the simulator."""
    if hasattr(session.config, "workerinput"):
        return
    for package in ("cabo", "cabo_net", "bots/cabo_bots", "tournaments/cabo_tournaments"):
        compileall.compile_dir(ROOT / package, quiet=2)
    if session.config.args_source == pytest.Config.ArgsSource.TESTPATHS:
        lines = ("import cabo_bots.search", "from cabo_bots import rl; rl.vector_env(1).reset()")
        for process in [subprocess.Popen([sys.executable, "-P", "-c", line]) for line in lines]:
            process.wait()


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")


@pytest.fixture(autouse=True)
def _own_home(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has an empty working folder, and none sees the user's saves or language."""
    monkeypatch.setattr(warm, "environment", dict(os.environ))
    monkeypatch.setenv("CABO_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(home, "warnings", [])


@pytest.fixture
def warm_workers(monkeypatch):
    """Has the fork server start the workers of this process too."""
    if Commands.may_fork:
        monkeypatch.setattr("multiprocessing.util.spawnv_passfds", warm.server().start_worker)


@pytest.fixture
def cabo():
    """The installed command. Whatever a test starts with it ends with the test."""
    commands = Commands()
    yield commands
    commands.end_all()


@pytest.fixture
def terminal():
    if sys.platform == "win32":
        pytest.skip("needs a POSIX terminal")
    started = []
    yield lambda *words, **options: started.append(Terminal(*words, **options)) or started[-1]
    for each in started:
        each.process.kill()
        each.process.wait()
