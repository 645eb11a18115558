"""A league that is being served."""

import csv
import io
import re
import urllib.error
import urllib.request
from pathlib import Path

from cabo_tournaments.league.folder import League
from cabo_tournaments.league.snapshot import snapshot
from harness import AS_CONFINED_AS_MAY_BE, LOOPBACK, write

FLAGS = (*LOOPBACK, "--web-port", 0, "--workers", 1, *AS_CONFINED_AS_MAY_BE)


class Served:
    def __init__(self, cabo, *flags, folder="club", **options):
        self.cabo, self.folder = cabo, folder
        self.process = cabo.start("league", "serve", folder, *flags, **options)
        self.where = (self.process.said("Address:"), "--code", self.process.said("Code:"))
        self.board = self.process.said("Board:")

    def submit(self, source, *flags, status=0, home="author"):
        path = write("mine.py", source)
        return self.cabo(
            "submit", path, *self.where, *flags, status=status, env={"CABO_HOME": home}
        ).stdout

    def stop(self):
        self.process.terminate()
        self.process.ends()

    def games_of(self, name):
        league = League(Path(self.folder))
        with league.results() as results:
            own = snapshot(league, results).ladder.by_name.get(name)
        return own[-1].tally.games if own else 0


def link_in(said):
    return re.search(r"https?://\S+/private/\S+", said)[0]


def fetch(url, **headers):
    try:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(url, headers=headers)) as answer:
            return answer.read().decode()
    except urllib.error.HTTPError as error:
        return error.code


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))
