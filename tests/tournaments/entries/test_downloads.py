"""A class's entries, as a learning platform hands them over."""

import codecs
import csv
import io
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_bots.intake import archives
from cabo_bots.intake.finding import gather
from cabo_bots.sandbox.reaper import remove_scratch
from cabo_tournaments.entries.field import find_field
from cabo_tournaments.store.folder import Tournament
from cabo_tournaments.study.likeness import SimilarPair, families
from harness import CALLER, KITCHEN_TABLE, ROOT, SCRIPTS, posix_only, tarred, write, zipped

DRAWER = "def act(view):\n    return view.options[0]\n"


def saved(name, files):
    Path(name).write_bytes(zipped(files))
    return name


def moodle(students):
    return {
        f"{name}_{100 + number}_assignsubmission_file_/{path}": content
        for number, (name, files) in enumerate(students.items(), 1)
        for path, content in files.items()
    }


MOODLE = moodle(
    {
        "Zoë Ødegård": {"my bot (final).py": CALLER},
        "Modules": {
            "main.py": "from plan import *\nact = choose",
            "plan.py": CALLER.replace("act", "choose"),
        },
        "Deep": {"a/b/bot.py": "import x" + CALLER, "a/b/x.py": "", "a/report.pdf": "%PDF"},
        "Mac": {
            "w.zip": zipped(
                {"w/cabo bot.py": CALLER, "__MACOSX/w/._cabo bot.py": "\0", "w/.DS_Store": ""}
            )
        },
        "=Two": {"one.py": CALLER, "two.py": DRAWER},
        "Essay": {"essay.docx": "x"},
        "Typo": {"bot.py": "def act(view)"},
        "Climber": {"up.zip": zipped({"../../evil.py": CALLER})},
        "Expert": {"e.py": CALLER},
    }
)


@pytest.mark.parametrize("is_unpacked", [False, True])
def test_moodle_gives_a_row_for_everybody(cabo, is_unpacked):
    download = saved("class.zip", MOODLE)
    if is_unpacked:
        shutil.unpack_archive(download, "class/course")
    said = cabo(
        "tournament",
        "run",
        "class" if is_unpacked else download,
        "easy",
        "--gauntlet",
        "easy",
        "--deals",
        1,
        "--out",
        "out",
    ).stdout
    grades = cabo("tournament", "standings", "out", "--grades").stdout
    assert grades.encode().startswith(codecs.BOM_UTF8) and not list(Path().rglob("evil.py"))
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(grades[1:]))}
    assert {name for name, row in rows.items() if row["against_easy"]} == {
        "Zoë Ødegård",
        "Modules",
        "Deep",
        "Mac",
        "Expert",
    }
    assert (rows["Zoë Ødegård"]["id"], rows["Expert"]["bot"]) == ("101", "Expert (109)")
    page = Path(cabo("tournament", "report", "out").stdout.strip()).read_text(encoding="utf-8")
    for name, why in {
        "'=Two": "one.py, two.py",
        "Essay": "essay.docx",
        "Typo": "SyntaxError",
        "Climber": "outside its folder",
    }.items():
        assert why in rows[name]["left_out"]
        assert all(
            re.search(f"{lead}{name.strip(chr(39))}.*{why}", text)
            for lead, text in (("Left out: ", said), ("<p>", page))
        )


def test_canvas_takes_the_resubmission_and_joins_a_students_files():
    files = {
        "studentone_101_9001_bot.py": "broken",
        "studentone_LATE_101_9005_bot-2.py": "import helper" + CALLER,
        "studentone_101_9002_helper.py": "",
        "student_two_102_9003_my_1_bot.py": CALLER,
        "studentone_103_9004_work-1.zip": zipped({"bot.py": DRAWER}),
        "talker_104_text.html": "<p>",
    }
    field = find_field([saved("submissions.zip", files)], print)
    assert {each.entry.name: each.columns["late"] for each in field} == {
        "student two": "no",
        "studentone (101)": "yes",
        "studentone (103)": "no",
        "talker": "no",
    }
    contents = {file.path: file.content for file in field[1].find().bundle.files}
    assert set(contents) == {"bot.py", "helper.py"} and contents["bot.py"].startswith(b"import")
    with pytest.raises(CaboError, match=r"no \.py script"):
        field[3].find()


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"e/a.py": CALLER, "e/b_1_2_c.py": DRAWER, "e/c/bot.py": CALLER}, ["a", "b_1_2_c", "c"]),
        ({"work/main.py": CALLER, "work/util.py": ""}, ["box"]),
        ({"bot.py": CALLER}, ["box"]),
    ],
)
def test_any_other_zip_is_a_folder_of_entries_or_one_bot(files, names):
    assert [each.entry.name for each in find_field([saved("box.zip", files)], print)] == names


def test_check_takes_a_zip(cabo):
    assert "mine passed" in cabo("bot", "check", saved("mine.zip", {"x/y/z.py": CALLER})).stdout


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"bot.py": CALLER})


def patched(data, mark, offset, value):
    at = data.rindex(mark) + offset
    return data[:at] + value + data[at + len(value) :]


CROWDED = zipped({f"{n}.py": "" for n in range(101)})


def long_header():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("x" * 100_000))
    return data.getvalue()


BAD_ZIPS = [
    (zipped({"../x.py": ""}), "outside"),
    (zipped({"/etc/x.py": ""}), "outside"),
    (zipped({"a\\..\\..\\x.py": ""}), "outside"),
    (zipped({"big": bytes(2_000_000)}), "unpacks to over"),
    (CROWDED.replace(b"PK\1\2", b"????"), "over 100 files"),  # Its list is never read.
    (patched(CROWDED, b"PK\5\6", 8, b"\1\0\1\0"), "over 100 files"),  # It claims one.
    (patched(zipped({"bot.py": CALLER}), b"PK\1\2", 8, b"\1"), "has a password"),
    (patched(zipped({"bot.py": CALLER}), b"PK\1\2", 10, b"\x0c"), "cannot unpack the compression"),
    (nested(4), "nested 3 deep"),
    (zipped({"bot.py": CALLER})[:-30], "cut short"),
]
BAD_TARS = [
    (tarred({"../x.py": ""}), "outside"),
    (tarred({"big": bytes(2_000_000)}), "unpacks to over"),
    (tarred({f"{n}.py": "" for n in range(101)}), "over 100 files"),
    (tarred({"bot.py": CALLER * 99})[:-60], "cut short"),
    (long_header(), "header is too long"),
    (b"words", "no tar file"),
]
BAD_ARCHIVES = [("x.zip", *case) for case in BAD_ZIPS] + [("x.tar.gz", *case) for case in BAD_TARS]


@pytest.mark.parametrize(("name", "data", "words"), BAD_ARCHIVES, ids=range(len(BAD_ARCHIVES)))
def test_a_bad_archive_is_refused(name, data, words, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "MAX_FILES", 100)
    Path(name).write_bytes(data)
    with pytest.raises(CaboError, match=words):
        gather(Path(name))


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.slow
def test_a_changed_field_plays_only_the_new_games(cabo, seats):
    for name in "bcde":
        write(f"class/{name}.py", f"print('{name}')" + CALLER)
    old = cabo.json(
        "tournament", "run", "class", "easy", "--deals", 2, "--seats", seats, "--out", "old"
    )
    write("class/a.py", CALLER), write("class/c.py", DRAWER), Path("class/d.py").unlink()
    new = cabo.json("tournament", "run", "class", "easy", "--reuse", "old", "--out", "new")
    assert (new["secret"], new["practice"], new["latecomers"]) == (old["secret"], False, ["a", "c"])
    assert new["reused_games"] == {2: 12, 3: 6}[seats] and new["games"] == old["games"]
    assert "after the deals were known: a, c" in cabo("tournament", "verify", "new").stdout

    def unchanged(folder):
        with Tournament(Path(folder)).store() as store:
            return sorted(
                g.packed for g in store.games() if {"b", "e", "easy"} >= set(g.record.players)
            )

    assert (
        unchanged("old") == unchanged("new")
        and "\ne" in cabo("tournament", "log", "new", "e").stdout
    )
    assert "other rules" in cabo.refuses(
        "tournament", "run", "class", "--reuse", "old", "--rules", "first-edition"
    )
    write("old/entries/1/b.py", DRAWER)
    assert "does not verify" in cabo.refuses("tournament", "run", "class", "--reuse", "old")


def test_students_stay_themselves_beside_a_late_namesake_and_a_mended_entry(cabo):
    long = "María de los Ángeles Fernández Rodríguez"
    early = {"Léa": {"a.py": CALLER}, f"{long} Gómez": {"a.py": CALLER}, "Bo": {"a.py": "def"}}
    later = moodle(early | {f"{long} García": {"a.py": DRAWER}, "LÉA": {"a.py": DRAWER}})
    cabo("tournament", "run", saved("1.zip", moodle(early)), "--deals", 1, "--out", "old")
    field = (saved("2.zip", later), write("103.py", CALLER))
    new = cabo.json("tournament", "run", *field, "--reuse", "old", "--out", "new")
    assert sorted(new["latecomers"]) == ["Bo", "LÉA (105)", f"{long} García"]
    assert new["reused_games"] == 2 and not new["left_out"]
    assert Tournament(Path("new")).plan.students["Bo"]["id"] == "103"
    again = ("2.zip", write("lea.py", CALLER), "--reuse", "new", "--deals", 2)
    said = cabo("tournament", "run", *again).stderr
    assert "Ranked in new, but not here: Bo." in said and "the last 1 of each" in said
    assert "lea.py is one more entry" in said and "101 for Léa, 105 for LÉA." in said


def test_a_chain_of_likenesses_is_one_family():
    ab, cd, xy, bc = (SimilarPair(tuple(bots), 1, 50, "") for bots in ("ab", "cd", "xy", "bc"))
    assert families([ab, cd, xy, bc]) == [[ab, cd, bc], [xy]]


@pytest.mark.slow
def test_copies_are_found_whatever_they_look_like_and_the_guides_examples_are_not(cabo):
    cabo("bot", "new", "class/starter.py")
    for page in (ROOT / "README.md", ROOT / "docs" / "bots.md"):
        for name, code in re.findall(
            r"```python\n# (ten.py|sets.py)\n(.*?)```", page.read_text(encoding="utf-8"), re.S
        ):
            write(f"class/{name}", code)
    for path in (
        KITCHEN_TABLE,
        ROOT / "bots/examples/counter.py",
        SCRIPTS / "faulty/crashes_later.py",
    ):
        shutil.copy(path, "class")
    write(
        "class/hidden.py", f"exec(bytes.fromhex('{Path('class/counter.py').read_bytes().hex()}'))"
    )
    write("class/two lines.py", "import cabo_bots\nact = cabo_bots.built_in('expert', 5).act")
    cabo("tournament", "run", "class", "--gauntlet", "random", "--deals", 1, "--out", "out")
    pairs = cabo.json("tournament", "alike", "out")["pairs"]
    assert {(*pair["bots"], pair["agreement"]) for pair in pairs} == {
        ("two lines", "expert", 1),
        ("counter", "hidden", 1),
    }


def test_moodle_does_not_say_who_was_late():
    assert {each.columns["late"] for each in find_field([saved("class.zip", MOODLE)], print)} == {
        ""
    }


@pytest.mark.parametrize("is_unpacked", [False, pytest.param(True, marks=posix_only)])
def test_deeply_nested_folders_leave_out_only_that_student(cabo, is_unpacked):
    files = moodle({"Ana": {"bot.py": CALLER}, "Mole": {"bot.py": CALLER}})
    burrow = "Mole_102_assignsubmission_file_/" + "d/" * 1100
    download = saved("class.zip", files if is_unpacked else files | {f"{burrow}x": ""})
    if is_unpacked:
        shutil.unpack_archive(download, download := "class")
        subprocess.run(["mkdir", "-p", f"class/{burrow}"], check=True)
    summary = cabo.json("tournament", "run", download, "easy", "--deals", 1)
    remove_scratch("class")
    assert summary["games"] == 2 and "nested over 40 deep" in summary["left_out"]["Mole"]


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_a_zips_unmarked_names_keep_their_accents(encoding):
    name = "José Müller".encode(encoding)
    data = zipped(moodle({"x" * len(name): {"a.py": CALLER}}))
    Path("class.zip").write_bytes(data.replace(b"x" * len(name), name))
    assert [each.entry.name for each in find_field(["class.zip"], print)] == ["José Müller"]
