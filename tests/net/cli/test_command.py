"""`cabo` behaves as any good command does."""

import subprocess

import pytest
import typer.main

from cabo_net import __version__
from cabo_net.cli.app import app
from harness import CABO, SAMPLES, write


def commands(group=None, path=("cabo",)):
    group = group or typer.main.get_command(app)
    yield " ".join(path), group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


def test_every_help_has_an_example_of_its_command():
    helps = {name: command.help for name, command in commands()}
    assert len(helps) > 20
    assert [name for name, text in helps.items() if name not in text.partition("Example")[2]] == []


def test_help_loads_nothing_heavy_and_the_version_is_shown(cabo):
    loaded = cabo("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "typer" in loaded and not {"textual", "numpy", "zmq", "rich", "cabo"} & set(loaded)
    assert cabo("--version").stdout == f"cabo {__version__}\n"


def test_the_shell_completes_commands(cabo):
    asking = {
        "_CABO_COMPLETE": "complete_bash",
        "COMP_WORDS": "cabo tournament ve",
        "COMP_CWORD": "2",
    }
    assert cabo(env=asking).stdout.split() == ["verify"]


def test_a_closed_pipe_is_quiet():
    command = [CABO, "replay", SAMPLES / "record-1.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_users_own_random_py_shadows_nothing(cabo):
    cabo.may_fork = False  # A fork has already imported the real one.
    write("random.py", "raise SystemExit('shadowed')")
    assert cabo.json("tournament", "run", "easy", "random", "--deals", 1)["games"] == 2


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("plya", 2, "Did you mean 'play'"),
        ("play --bot hrad", 1, "Did you mean hard?"),
        ("play --rules standart", 1, "Did you mean standard?"),
        ("play --record no/such/folder.json", 1, "Cannot save the game"),
        ("play --resume", 1, "No unfinished game"),
        ("host --open --code x", 2, "either --code or --open"),
        ("host --bind 127.0.0.1 --seats 7", 2, "--seats"),
        ("replay missing.json", 1, "Cannot read missing.json"),
        ("tournament games . --result loss", 2, "Add --bot"),
        ("tournament run easy hard --scheduler tls://127.0.0.1:1", 1, "--tls DIR"),
        ("tournament report .", 1, "holds no tournament"),
        ("tournament run easy", 1, "needs 2 bots"),
    ],
)
def test_a_mistake_gets_its_cause_on_standard_error(cabo, words, status, cause):
    done = cabo(*words.split(), status=status)
    assert cause in done.stderr and not done.stdout
