"""Sound bots play, however they are written and saved."""

import codecs
import shutil
from pathlib import Path

import pytest

from cabo import CaboError, Game
from cabo_bots.bundle import Bundle, File
from cabo_bots.entry import find_bot
from cabo_bots.player import Player
from cabo_bots.referee import Stopwatch, play_game
from cabo_bots.sandbox.limits import Limits
from cabo_bots.sandbox.manifest import read_command
from cabo_tournaments.entries.field import find_field
from harness import CALLER, KITCHEN_TABLE, ROOT, need, write

JAVASCRIPT = ROOT / "bots" / "examples" / "javascript"


def play(path, seed=0, games=1):
    with (
        Player(find_bot(str(path)), Limits(), seed) as player,
        Player(find_bot("easy"), Limits(), 0) as rival,
    ):
        for _ in range(games):
            game = Game(2, seed=1)
            assert play_game(game, [player, rival], [Stopwatch()] * 2).faults == {}
    return game.history(), str(player.log)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_plays_the_same_however_it_was_saved(encoding):
    source = "# prêt\n" + KITCHEN_TABLE.read_text()
    Path("saved.py").write_bytes(source.replace("\n", "\r\n").encode(encoding))
    assert play("saved.py") == play(KITCHEN_TABLE)


@pytest.mark.parametrize("name", ["random.py", "my bots/l'été $HOME; 小明.py", "cabo.py", "A.PY"])
def test_an_odd_path_is_harmless(name):
    assert play(write(name, "import random, cabo\nrandom.random(); cabo.Game" + CALLER))[0]


def test_a_main_block_is_not_run_and_dataclasses_and_numpy_work():
    source = """
        from __future__ import annotations
        import asyncio, dataclasses, numpy, pickle, threading, cabo

        @dataclasses.dataclass
        class Mine(cabo.Bot):
            games: int = 0
            def on_game_start(self, view): self.games += 1
            def on_game_end(self, view): print("over", pickle.loads(pickle.dumps(self)).games)
            def act(self, view): return numpy.array(view.options)[-1]

        asyncio.run(asyncio.sleep(0))
        threading.Thread(target=int).start()
        if __name__ == "__main__":
            raise SystemExit
    """
    assert play(write("mine.py", source), games=2)[1].splitlines() == ["over 1", "over 2"]


def test_the_seed_fixes_random_numpy_and_hashes():
    source = """
        import random, numpy
        print(hash("cabo"), random.random(), numpy.random.random())
        print(numpy.random.default_rng().random())
        def act(view):
            return view.options[numpy.random.randint(len(view.options))]
    """
    path = write("lucky.py", source)
    assert play(path, seed=1) == play(path, seed=1) != play(path, seed=2)


def test_a_folder_has_modules_and_data_of_its_own():
    write("team/words.txt", "cabo")
    write(
        "team/plan.py",
        "import pathlib\nCALL = pathlib.Path(__file__).with_name('words.txt').read_text()",
    )
    write(
        "team/bot.py",
        "import plan\nfrom . import plan as again" + CALLER.replace('"cabo"', "plan.CALL"),
    )
    assert play("team") == play(write("caller.py", CALLER))


def test_the_javascript_example_plays_like_the_starter(cabo):
    need(shutil.which("node"), "Node.js")
    cabo("bot", "new", "starter.py")
    assert play(JAVASCRIPT) == play("starter.py")
    assert "passed" in cabo("bot", "check", JAVASCRIPT).stdout


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("hello", "instead of a line like"),
        ('{"move": 3}', "instead of"),
        ("{}", 'without a "move"'),
    ],
)
def test_a_program_that_breaks_the_protocol_is_told_how(cabo, answer, words):
    write("any/bot.toml", 'command = "python main.py"')
    write("any/main.py", f"import sys\nfor _ in sys.stdin: print({answer!r}, flush=True)")
    assert words in cabo("bot", "check", "any", status=1).stdout


def test_bot_toml_forgives_windows_and_names_a_misspelling():
    Path("b").mkdir()
    Path("b/bot.toml").write_bytes(codecs.BOM_UTF8 + b' Command = [" node", "bot.js"]\r\n')
    assert read_command(Path("b")) == ["node", "bot.js"]
    write("b/bot.toml", 'comand = "node"')
    with pytest.raises(CaboError, match="Did you mean command"):
        read_command(Path("b"))


def test_nothing_in_a_folder_of_entries_is_dropped_in_silence():
    for name in ("ana/ana.py", "bao/bot.py", "dee.py", "eve.py.txt", ".hidden"):
        write(f"class/{name}", CALLER)
    told = []
    assert [each.entry.name for each in find_field(["class"], told.append)] == ["ana", "bao", "dee"]
    write("class/bot.py", CALLER)
    assert told[0].endswith(": eve.py.txt")
    with pytest.raises(CaboError, match="one bot or several people's"):
        find_field(["class"], told.append)


def test_entries_with_one_name_are_told_apart():
    paths = [str(write(f"{folder}/bot1.py", CALLER)) for folder in ("ana", "bao")]
    names = [each.entry.name for each in find_field([*paths, "easy", "EASY"], print)]
    assert names == ["bot1 (ana)", "bot1 (bao)", "easy", "easy 2"]


@pytest.mark.parametrize("path", ["../out.py", "/out.py", "a/../../out.py", "a\\..\\out.py", "C:x"])
def test_no_file_of_a_bundle_leaves_its_folder(path):
    with pytest.raises(CaboError, match="not a safe name"):
        Bundle(True, [File(path, b"")]).unpack(Path("box/inner"))
    assert not list(Path().rglob("out.py"))
