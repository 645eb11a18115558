"""Damaged input gets a message, never a traceback. `--thorough` runs each for minutes."""

import gzip
import io
import json
import random
import shutil
import tarfile
import tempfile
import tomllib
import zipfile
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from cabo import CaboError, Game, IllegalMove, Record
from cabo.rules import load_rules
from cabo_bots.child.fault import BotFault
from cabo_bots.child.params import set_params
from cabo_bots.child.protocol import read_answer
from cabo_bots.entry import find_bot
from cabo_bots.intake.finding import uploaded
from cabo_bots.sandbox.manifest import read_command
from cabo_net.contest.entry_words import entry_lines
from cabo_net.host.table import Table
from cabo_net.lan.addresses import parse_address
from cabo_net.lan.handshake import Handshake, HandshakeServer
from cabo_net.lan.key_exchange import KeyExchange
from cabo_net.messages import (
    Chat,
    FromClient,
    Hello,
    MoveMade,
    Offer,
    Probe,
    Proof,
    Reader,
    Welcome,
    encode,
)
from cabo_net.phone.requests import Pick, Press, read_request
from cabo_net.plain.typed import read_move
from cabo_net.saves.setup import Setup
from cabo_net.viewer.choice import Choice
from cabo_net.viewer.replay import ReplayOptions, transcript
from cabo_net.web.links import parse_link
from cabo_tournaments.entries.field import find_field
from cabo_tournaments.entries.inbox import is_entry_name
from cabo_tournaments.entries.times import as_understood, in_spreadsheet, read_deadline
from cabo_tournaments.league.entries import LeagueEntries
from cabo_tournaments.league.folder import League, LeagueConfig
from cabo_tournaments.league.roster import read_roster
from cabo_tournaments.league.snapshot import finalists, snapshot
from cabo_tournaments.plan.settings import choose
from harness import ROOT, SAMPLES, write, zipped
from mangling import SCRAPS, mangled, scratched
from net.memory_store import MemoryStore
from net.phone.test_phone import Hand

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture
def tries(thorough):
    rng = random.Random(1)
    return lambda quick, long: (rng for _ in range(long if thorough else quick))


def outcomes(attempts, error=CaboError):
    """Some damage must be refused and some must be harmless, or the fuzzer reaches nothing."""
    seen = set()
    for attempt in attempts:
        try:
            attempt()
        except error as refusal:
            assert str(refusal)
            seen.add("refused")
        else:
            seen.add("read")
    assert seen == {"refused", "read"}


def test_moves(tries):
    game = Game(3, seed=0)

    def attempt(rng):
        nonlocal game
        game = Game(3, seed=rng.random()) if game.over else game
        view = game.view(game.to_move)
        text = scratched(rng.choice(view.options).encode(), rng).decode(errors="surrogateescape")
        if move := read_move(Choice(view), text, "ABCDEF")[1]:
            game.copy().play(view.seat, move)
        try:
            game.play(view.seat, text)
        except IllegalMove:
            assert game.view(view.seat) == view
            game.play(view.seat, rng.choice(view.options))
            raise

    outcomes((lambda rng=rng: attempt(rng) for rng in tries(5000, 1_500_000)), IllegalMove)


def test_records(tries):
    data = (SAMPLES / "record-1.json").read_bytes()

    def attempt(rng):
        spoilt = (
            scratched(data, rng)
            if rng.random() < 0.5
            else json.dumps(mangled(json.loads(data), rng))
        )
        record = Record.from_json(spoilt)
        record.replay(0)
        assert all(str(line).isprintable() for line in transcript(ReplayOptions(record)))

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(500, 150_000))


@pytest.mark.parametrize(
    ("sample", "read"),
    [
        (SAMPLES / "house-rules-1.toml", lambda: load_rules("bot.toml")),
        (ROOT / "tournaments/examples/club.toml", lambda: choose(Path("bot.toml"), {})),
        (ROOT / "bots/examples/javascript/bot.toml", lambda: read_command(Path())),
        (SAMPLES / "bot-2/bot.toml", lambda: read_command(Path(), "build")),
    ],
    ids=["house rules", "settings", "bot.toml", "build"],
)
def test_typed_files(tries, sample, read):
    data = sample.read_bytes()

    def attempt(rng):
        lines = (
            f"{k} = {json.dumps(v)}" for k, v in mangled(tomllib.loads(data.decode()), rng).items()
        )
        Path("bot.toml").write_bytes(
            scratched(data, rng) if rng.random() < 0.5 else "\n".join(lines).encode()
        )
        read()

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(400, 100_000))


def test_addresses(tries):
    texts = (scratched(b"[::1]:7420", rng).decode(errors="replace") for rng in tries(2000, 200_000))
    outcomes(lambda text=text: parse_address(text) for text in texts)


def test_links(tries):
    def attempt(rng):
        typed = rng.choice((b"https://games.example.org:8443/c%C3%A9/Jx4?a#b", b"http://[::1]/x"))
        link = parse_link(scratched(typed, rng).decode(errors="surrogateescape"))
        assert parse_link(str(link)) == link and str(link).isascii() and str(link).isprintable()

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(3000, 1_000_000))


def test_deadlines(tries):
    sound = (
        b"2031-05-20 24:00 +02:00",
        b"Tue 20 May 2031 5:30 PM UTC-3",
        b"17:30",
        b"20310520T1730",
    )
    scraps = (b"0001", b"9999", b"31", b"24", b":", b"-", b"+", b" ", b"Dec", b"inf", b"1e9", b".")

    def attempt(rng):
        typed = bytearray(scratched(rng.choice(sound), rng) if rng.random() < 0.5 else sound[0])
        at = rng.randrange(len(typed) + 1)
        typed[at : at + rng.randint(0, 4)] = rng.choice(scraps)
        moment = read_deadline(typed.decode(errors="surrogateescape"))
        assert as_understood(moment) and in_spreadsheet(moment)
        assert msgspec.json.decode(msgspec.json.encode(moment), type=datetime) == moment

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(1000, 200_000))


def test_answers_of_bots(tries):
    sound = {"move": "draw", "error": None, "kind": "crash", "trace": ""}

    def attempt(rng):
        line = json.dumps(mangled(sound, rng)).encode()
        read_answer(scratched(line, rng) if rng.random() < 0.5 else line)

    outcomes((lambda rng=rng: attempt(rng) for rng in tries(3000, 15_000_000)), BotFault)


def test_messages_to_a_host(tries):
    key, read, now = bytes(32), Reader(FromClient), 0
    nobody = SimpleNamespace(token_for=lambda *_: None, admit=pytest.fail)
    server = HandshakeServer(Welcome(1, "table", "0" * 16, key, False), "CODE", nobody)
    offer, visit, table, moves = (
        Offer(key, KeyExchange(False, "X", key, key).offer),
        Handshake("a"),
        None,
        0,
    )
    for rng in tries(4000, 3_000_000):
        if not table or (table.play and table.play.game.over):
            table = Table(
                Setup(size=2, starts_when_full=True, pace=0, grace=5), None, MemoryStore(), now
            )
        now, sender = now + 0.02, bytes([rng.randrange(3)]) * 32
        move = MoveMade(1, rng.randrange(4), rng.choice(("look 0 1", "draw", "discard", "cabo")))
        sound = rng.choice((Hello("Ana"), move, Chat("hi")) * 20 + (Probe(1), offer, Proof(key)))
        data = msgspec.msgpack.encode(mangled(msgspec.msgpack.decode(encode(sound)), rng))
        data = rng.choice((encode(sound), data, scratched(data, rng)))
        assert encode(server.answer(visit, data, now))
        message = read(data)
        for _, answer in table.receive(sender, message, now) if message else ():
            moves = max(moves, getattr(answer, "step", 0))
            assert encode(answer)
    assert moves > 2


def test_requests_of_a_page(tries):
    hand, moves = Hand(()), 0
    for rng in tries(3000, 1_000_000):
        hand = Hand(()) if hand.game.over else hand
        while hand.game.to_move == 1:
            hand.play(hand.game.view(1).options[0])
        page, step = hand.page, hand.step
        action = rng.choice(("draw", "take", "discard", "confirm", "left", "go-on", "back", "cabo"))
        press = {"do": "press", "question": page["question"], "action": action}
        pick = press | {"do": "pick", "place": [rng.randrange(-1, 3), rng.randrange(-1, 6)]}
        sound = rng.choice((press, pick))
        data = json.dumps(rng.choice((sound, mangled(sound, rng)))).encode()
        request = read_request(rng.choice((data, scratched(data, rng))).decode(errors="replace"))
        if isinstance(request, Press | Pick):
            hand.phone.tap(request, 0)
        moves += hand.step - step
    assert moves > 20


def test_rosters(tries):
    data = 'Name;Email;Group\r\n"Dupré; Zoé";z@x.test;1\r\nBao;b@x.test;2\r\n'.encode()

    def attempt(rng):
        Path("class.csv").write_bytes(scratched(data, rng))
        assert all(
            is_entry_name(each.name)
            for each in LeagueConfig().enrol(read_roster(Path("class.csv")))
        )

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(500, 200_000))


def test_downloads(tries):
    inner = zipped({"w/main.py": "import x\ndef act(v): 0", "w/x.py": ""}, zipfile.ZIP_STORED)
    files = {"a_LATE_1_2_w-2.zip": inner, "B_3_assignsubmission_file_/c/bot.py": "act = 1"}
    data = zipped(files, zipfile.ZIP_STORED)

    def attempt(rng):
        renamed = {scratched(n.encode(), rng).decode(errors="replace"): c for n, c in files.items()}
        Path("x.zip").write_bytes(scratched(data, rng) if rng.random() < 0.5 else zipped(renamed))
        for applicant in find_field(["x.zip"], len):
            with tempfile.TemporaryDirectory() as folder:
                applicant.find().bundle.unpack(Path(folder, "bot"))

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(500, 60_000))


def test_an_upload_of_very_many_bots_or_one_endless_line_gets_its_answer():
    crowd = {f"b{n}.py": "def act(view): 0\n" + f"import os  # {n}\n" * 250 for n in range(1000)}
    for files in (crowd, {"a.py": "from " + " import " * 240_000, "b.py": ""}):
        with pytest.raises(CaboError, match="not clear which is the bot"):
            uploaded("work.zip", zipped(files), 5_000_000)


def test_each_platforms_names(tries):
    downloads = [
        ["Bot_ann_attempt_2031-05-19-15-10-00_bot.py", "Bot_ann_attempt_2031-05-20-09-00-00.txt"],
        ["11-7 - Ann A - May 19, 2031 310 PM/bot.py", "11-7 - Ann A - May 20, 2031 905 AM/a.py"],
        ["ann_11_21_bot.py", "ann_LATE_11_22_bot-1.py", "bo_12_23_bot.py"],
        ["Team 3/A_Ann_ann_101/bot.py", "Team 3/B_Bo_bo_102/bot (2).py"],
        ["hw-ann/.git/HEAD", "hw-ann/bot.py", "hw-bo/.git/HEAD", "hw-bo/src/a.py"],
    ]

    def attempt(rng):
        names = list(rng.choice(downloads))
        at = rng.randrange(len(names))
        names[at] = scratched(names[at].encode(), rng).decode(errors="replace")
        Path("x.zip").write_bytes(zipped(dict.fromkeys(names, "def act(v): 0")))
        for applicant in find_field(["x.zip"], len):
            assert applicant.entry.name.isprintable() and applicant.find().bundle.files

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(300, 60_000))


def test_uploads_of_tar_files(tries):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name in ("w/bot.py", f"w/{'é' * 60}.py"):
            member = tarfile.TarInfo(name)
            member.size = 7
            archive.addfile(member, io.BytesIO(b"act = 1"))

    def attempt(rng):
        data = bytearray(packed.getvalue()[:3584])
        at = rng.choice((0, 1024, 1536, 2048)) + rng.randrange(160)
        scrap = rng.choice((*SCRAPS, b"7" * 11, b"x", b"g", b"L", b"S", b"1", b"/", b"../"))
        data[at : at + len(scrap)] = scrap
        for header in (0, 1024, 2048):  # With a wrong checksum, nothing further would be read.
            data[header + 148 : header + 156] = b" " * 8
            data[header + 148 : header + 156] = b"%06o\0 " % sum(data[header : header + 512])
        data = gzip.compress(data)
        found = uploaded("w.tar.gz", scratched(data, rng) if rng.random() < 0.2 else data, 10**6)
        with tempfile.TemporaryDirectory() as folder:
            found.bundle.unpack(Path(folder, "bot"))

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(500, 100_000))


@pytest.mark.parametrize("sample", ["league-1", "league-2"])
def test_a_leagues_own_files(tries, sample):
    shutil.copytree(SAMPLES / sample, "league")
    paths = [
        path for path in sorted(Path("league").rglob("*.json")) if "versions" not in path.parts
    ]

    def attempt(rng):
        data = (path := rng.choice(paths)).read_bytes()
        path.write_text(json.dumps(mangled(json.loads(data), rng)))
        try:
            league = League(Path("league"))
            assert list(entry_lines(LeagueEntries(league), None))
            finalists(league, league.config())
            with league.results() as results:
                assert snapshot(league, results).ladder.rows is not None
        finally:
            path.write_bytes(data)

    outcomes(lambda rng=rng: attempt(rng) for rng in tries(100, 20_000))


def test_parameters(tries):
    write("a.py", "")

    def attempt(rng):
        typed = scratched(b"a.py:N=3,ON=no,STEPS=(1,2),ANY={1: 2}", rng).decode(errors="replace")
        holder = SimpleNamespace(N=1, ON=True, STEPS=[1], ANY=None)
        set_params(holder, find_bot(typed).params)

    outcomes((lambda rng=rng: attempt(rng) for rng in tries(1000, 300_000)), (CaboError, BotFault))
