"""The manual's code and commands run as written, though with fewer deals."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
import typer.main

from cabo_net.cli import _with_resume_value
from cabo_net.cli.app import app
from harness import ROOT, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
ONLY_PARSED = re.compile(r"cabo (host|join|submit|league)| serve|\.zip|--scheduler|--deals \d{3}")
"""These need a network or minutes. A block that has one is checked against the command's flags."""


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def parse(words):
    command, words = typer.main.get_command(app), _with_resume_value(words)
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    command.make_context("cabo", words)


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.mark.slow
@every_page
def test_its_code_and_commands_run(page, cabo):
    shutil.copytree(ROOT / "bots" / "examples", "bots/examples")
    for language, code in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", code):
            write(named[1], code)
        elif language == "python" and code not in Path("bots/examples/counter.py").read_text():
            exec(re.sub(r"deals=\d+", "deals=1", code), {})
        for line in re.findall(r"^cabo\b.*", code, re.M) if language == "sh" else ():
            words = shlex.split(line.partition(" > ")[0], comments=True)[1:]
            if ONLY_PARSED.search(code):
                parse(words)
            elif words[:1] == ["match"] and "--out" not in words:
                said = cabo(*words, "--seed", 1).stdout
                assert said.startswith(f"{Path(words[1]).stem} is better"), said
            else:
                cabo(*(3 if flag == "--deals" else word for flag, word in pairwise(["", *words])))


@every_page
def test_its_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^):]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        headings = (
            re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M) if anchor else ()
        )
        assert not anchor or anchor in map(anchor_of, headings)
