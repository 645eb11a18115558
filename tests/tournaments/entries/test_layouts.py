"""Each platform's layout gives the right entrants, and an unknown one never merges people."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_bots.intake.finding import gather
from cabo_bots.sandbox.limits import MachineError
from cabo_tournaments.entries.field import find_field
from harness import CALLER, ROOT, tarred, write, zipped

CASES = json.loads((ROOT / "tests/tournaments/class-files.json").read_bytes())["downloads"]
BOT, OLD = CALLER, "# old" + CALLER
NEEDS_HELPER = "import helper" + CALLER


def content(kind):
    if kind.startswith("bot that reads"):
        opens = (f"open(__file__[:-6] + {name!r})\n" for name in kind.split()[3:])
        return "".join(opens) + BOT
    return {
        "bot": BOT,
        "bot that imports helper": NEEDS_HELPER,
        "helper": "X = 1",
        "text": "Some words.",
        "tar.gz of a bot": tarred({"mine/mine.py": BOT}),
    }[kind]


def zipped_in(encoding, files):
    """Make a zip whose names are in a code page, which `zipfile` cannot write."""
    names = {f"{n:~<{len(name.encode(encoding))}}": name for n, name in enumerate(files)}
    data = zipped({stand_in: files[name] for stand_in, name in names.items()})
    for stand_in, name in names.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    return data


def field_of(files, told=None):
    Path("class.zip").write_bytes(zipped(files))
    return find_field(["class.zip"], print if told is None else told.append)


def bots_in(files):
    """Return each entrant's files, by the entrant's name."""
    return {
        each.entry.name: {file.path: file.content.decode() for file in each.find().bundle.files}
        for each in field_of(files)
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_everybody_in_a_download_plays_and_nobody_else(cabo, case):
    files = {name: content(kind) for name, kind in case["files"].items()}
    Path("class.zip").write_bytes(zipped_in(case.get("names_in", "utf-8"), files))
    summary = cabo.json("tournament", "run", "class.zip", "--deals", 1, "--out", "out")
    rows = cabo("tournament", "standings", "out", "--grades").stdout.splitlines()[1:]
    people = [",".join(row.split(",")[:2]) for row in rows]
    assert not summary["left_out"] and len(people) == len(case["people"])
    assert all(sum(piece in each for each in people) == 1 for piece in case["people"])


@pytest.mark.parametrize("packing", ["zip", "tar.gz", "folder", "zip in a folder"])
@pytest.mark.parametrize(
    ("paths", "people"),
    [
        (
            [
                "Default group_assignsubmission_file/a.py",
                "Group B_12_assignsubmission_file/bot.py",
                "Group B_12_assignsubmission_onlinetext/onlinetext.html",
            ],
            [("Default group", "Default group"), ("Group B", "12")],
        ),
        (
            [
                "Blatt 1/Blatt 1.xlsx",
                "Blatt 1/Abgaben/Erle_Anna_aerle_7001/bot.py",
                "Blatt 1/Abgaben/Birke_Bo_bb_7002/Verspaetete Abgabe - a.py",
                "Blatt 1/Abgaben/Team 9/Zeder_Cy_cz_7003/a.py",
                "Blatt 1/Abgaben/Team 9/Zeder_Di_dz_7004/a.py",
            ],
            [("Birke Bo bb", "7002"), ("Erle Anna aerle", "7001"), ("Team 9", "9")],
        ),
        (
            [
                "Les_2_a_els_poging_2031-05-19-10-02-11_bot.py",
                "Les_2_b_berk_poging_2031-05-19-10-02-11_a.py",
            ],
            [("a_els", "a_els"), ("b_berk", "b_berk")],
        ),
        (
            [
                "1-55 - Ann Alder - May 19, 2031 310 PM - bot.py",
                "2-55 - Group 2 - Bo Birch - May 19, 2031 310 PM - a - b.py",
            ],
            [("Ann Alder", "1"), ("Group 2 - Bo Birch", "2")],
        ),
        (
            [
                "all/cabo-bot-ann/.git/HEAD",
                "all/cabo-bot-ann/src/bot.py",
                "all/cabo-bot-ann/demo/a.py",
                "all/cabo-bot-bo-b/.git/HEAD",
                "all/cabo-bot-bo-b/a.py",
            ],
            [("cabo-bot-ann", "ann"), ("cabo-bot-bo-b", "bo-b")],
        ),
    ],
    ids=["Moodle", "ILIAS", "Blackboard", "Brightspace", "Classroom"],
)
def test_a_download_is_read_however_it_is_packed(paths, people, packing):
    files, typed = dict.fromkeys(paths, BOT), "class"
    Path("class").mkdir()
    if packing == "folder":
        for path in paths:
            write(f"class/{path}", BOT)
    elif packing == "zip in a folder":
        Path("class/download.zip").write_bytes(zipped(files))
    else:
        typed = f"class.{packing}"
        Path(typed).write_bytes(zipped({"/": ""} | files) if packing == "zip" else tarred(files))
    field = find_field([typed], print)
    assert [(each.columns["name"], each.columns["id"]) for each in field] == people
    assert all(each.find().bundle.files for each in field)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("May 9, 2031 1159 PM", "May 10, 2031 1201 AM"),
        ("May 9, 2031 1230 AM", "May 9, 2031 105 AM"),
        ("9 May 2031 905 AM", "9 May 2031 1205 PM"),
        ("Dec 31, 2030 905 PM", "Jan 1, 2031 905 AM"),
        ("30 juin 2031 23 h 59", "1 juil. 2031 00 h 05"),
        ("28 févr. 2031 905", "1 mars 2031 905"),
        ("30 de abril de 2031 3_10 p.m.", "2 de mayo de 2031 3_10 a.m."),
        ("2031-05-09 959", "2031-05-09 1000"),
    ],
)
def test_brightspaces_newest_hand_in_counts(older, newer):
    files = {f"1-5 - Ann - {newer}/new.py": BOT, f"1-5 - Ann - {older}/bot.py": OLD}
    assert bots_in(files | {"1-5 - Ann - 1 Jan 2040 100 AM/essay.pdf": ""}) == {
        "Ann": {"new.py": BOT}
    }


def test_dates_that_cannot_be_read_stop_the_run_and_blame_nobody():
    files = {f"1-5 - Ann - {day} toukokuuta 2031 1510/bot.py": BOT for day in (1, 2)}
    with pytest.raises(CaboError, match=r"^Cabo cannot read these dates"):
        field_of(files)


def test_blackboards_newest_attempt_counts_under_the_name_on_its_receipt():
    first, second = (f"Lab_s_1_attempt_2031-05-{day}-10-02-11" for day in (19, 20))
    files = {
        f"{second}.txt": "Name: Ann Alder (s_1)\r\nAssignment: Lab\r\n",
        f"{second}_mine(1).py": BOT,
        f"{first}_bot.py": OLD,
    }
    assert bots_in(files) == {"Ann Alder": {"mine.py": BOT}}


@pytest.mark.parametrize(
    ("handed_in", "stored"),
    [
        ({"bot.py": OLD, "bot-1.py": BOT}, {"bot.py": BOT}),
        ({"bot-7.py": OLD, f"bot-{'a' * 8}-1111-4222-8333-{'b' * 12}.py": BOT}, {"bot.py": BOT}),
        ({"lab-12.py": BOT}, {"lab-12.py": BOT}),
        ({"a.tar-1.gz": tarred({"a.py": BOT})}, {"a.py": BOT}),
        ({"bot.py": BOT, "w.csv": "1", "w-1.csv": "2"}, {"w.csv": "2", "w-1.csv": "2"}),
        ({"bot.py": "'w-2.csv'", "w.csv": "1", "w-2.csv": "2"}, {"w.csv": "1", "w-2.csv": "2"}),
    ],
)
def test_canvas_numbers_only_repeated_names(handed_in, stored):
    files = {f"ann_101_{9000 + n}_{name}": text for n, (name, text) in enumerate(handed_in.items())}
    own = bots_in(files)["ann"]
    assert own.items() >= stored.items() and set(own) <= {"bot.py", *stored}


def test_a_teams_files_are_joined_unless_two_differ():
    ann, bo = "Team 9/Alder_Ann_aa_7001", "Team 9/Birch_Bo_bb_7002"
    files = {f"{ann}/bot.py": OLD, f"{ann}/bot (2).py": BOT, f"{bo}/helper.py": ""}
    assert bots_in(files) == {"Team 9": {"bot.py": BOT, "helper.py": ""}}
    with pytest.raises(CaboError, match=r"which bot\.py counts"):
        bots_in(files | {f"{bo}/bot.py": BOT})


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["ann/a.py", "bo/a.py"], ["ann", "bo"]),
        (["x/list.xlsx", "x/y/ann/src/bot.py", "x/y/bo/a.py"], ["ann", "bo"]),
        (["ann/src/bot.py", "ann/examples/a.py", "bo.py"], ["ann", "bo"]),
        (["hw_1_2031_bot.py", "hw_1_2032_bot.py"], ["hw_1_2031_bot", "hw_1_2032_bot"]),
        (["a_b_ann_2031/bot.py", "a_b_bo_2031/a.py"], ["a_b_ann_2031", "a_b_bo_2031"]),
        (["class/.git/HEAD", "class/ann/bot.py", "class/bo/a.py"], ["ann", "bo"]),
    ],
)
@pytest.mark.parametrize("is_unpacked", [False, True])
def test_in_an_unknown_layout_each_top_folder_is_an_entrant(paths, names, is_unpacked):
    field = field_of(dict.fromkeys(paths, BOT))
    if is_unpacked:
        shutil.unpack_archive("class.zip", "unpacked")
        field = find_field(["unpacked"], print)
    assert [each.entry.name for each in field] == names


def test_files_with_one_prefix_are_one_entrant():
    reads = "open('t.csv')" + BOT
    files = {"hw_ann_a.py": NEEDS_HELPER, "hw_ann_helper.py": "1", "hw_bo_a.py": reads}
    assert bots_in(files | {"hw_bo_t.csv": "2", "hw_bo_b.py.txt": "", "hw_cy.py": "x"}) == {
        "hw_ann_a": {"bot.py": NEEDS_HELPER, "hw_ann_a.py": NEEDS_HELPER, "helper.py": "1"},
        "hw_bo_a": {"bot.py": reads, "hw_bo_a.py": reads, "t.csv": "2"},
        "hw_cy": {"hw_cy.py": "x"},
    }


@pytest.mark.parametrize(
    ("files", "seen"),
    [
        (["bot.py", "ann.py"], "bot.py, ann.py"),
        (["A/ann/bot.py", "A/bo/a.py", "B/cy/bot.py"], "ann/bot.py, bo/a.py"),
        (["A/ann.py", "A/bo.py", "B/cy.py", "B/di.py"], "ann.py, bo.py"),
        (
            ["late.py", *(f"A/{who}_assignsubmission_file/bot.py" for who in ("Ann_1", "Bo_2"))],
            "from Moodle, with the work of Ann, Bo",
        ),
    ],
)
def test_what_may_be_several_people_stops_the_run(files, seen):
    with pytest.raises(CaboError, match=seen):
        field_of(dict.fromkeys(files, BOT))


def test_a_bots_own_modules_tests_and_old_versions_are_not_other_people():
    files = {
        "bot.py": "from plan import act",
        "plan.py": BOT,
        "test_bot.py": "from bot import act",
        "old/first.py": OLD,
    }
    assert bots_in(files) == {"class": files}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", ["山田 表", "能登 花子"]),
        ("cp866", ["Иван Петров", "Мария Смирнова"]),
        ("cp852", ["Jiří Dvořák", "Tomáš Černý"]),
        ("cp850", ["José Müller", "João Gonçalves"]),
    ],
)
def test_a_zips_names_may_be_in_a_code_page(encoding, names):
    files = {f"{name}_{n}_assignsubmission_file\\a.py": BOT for n, name in enumerate(names)}
    Path("class.zip").write_bytes(zipped_in(encoding, files))
    assert [each.entry.name for each in find_field(["class.zip"], print)] == names


def test_a_link_in_a_tar_file_is_not_followed():
    with tarfile.open("x.tgz", "w:gz") as archive:
        archive.add(write("bot.py", BOT), "bot.py")
        link = tarfile.TarInfo("secret")
        link.type, link.linkname = tarfile.SYMTYPE, "bot.py"
        archive.addfile(link)
    found = gather(Path("x.tgz"))
    assert [file.path for file in found.bundle.files] == ["bot.py"] and "a link" in found.skipped[0]


def test_a_damaged_download_is_no_students_fault():
    data = zipped({"Ann_1_assignsubmission_file/bot.py": BOT}, zipfile.ZIP_STORED)
    Path("class.zip").write_bytes(data.replace(b"def act", b"def ACT"))
    with pytest.raises(MachineError, match=r"^class\.zip is damaged"):
        find_field(["class.zip"], print)[0].find()


def test_what_was_passed_over_is_summed_up(cabo):
    files = {"Lab_di_attempt_2031-05-19-10-02-11_a.7z": ""}
    for who in ("ann", "bo", "cy", "ed", "flo"):
        hand_in = f"Lab_{who}_attempt_2031-05-19-10-02-11"
        files |= {f"{hand_in}.txt": "", f"{hand_in}_a.zip": zipped({"a.py": BOT, ".idea/x": ""})}
    Path("class.zip").write_bytes(zipped(files))
    said = cabo("tournament", "run", "class.zip", "--deals", 1)
    text = said.stderr
    assert text.count("Left out") == text.count("Left out: di: Cabo cannot unpack a.7z") == 1
    assert text.count("Skipped") == text.count("Skipped in 5 entries: '.idea'") == 1


@pytest.mark.parametrize(
    ("handed_in", "counts"),
    [
        (["100_agent.py", "207_agent_v2.py"], "agent_v2.py"),
        (["100_bot.py", "101_baseline.py"], "bot.py"),
    ],
)
def test_of_canvas_bots_with_different_names_the_newest_counts(handed_in, counts):
    files = {f"ann_11_{name}": BOT + f"#{name}" for name in handed_in} | {"bo_12_102_bot.py": OLD}
    assert [text for text in bots_in(files)["ann"].values() if counts in text]
    assert set(bots_in(files | {"ann_LATE_11_300_mine.py": OLD})["ann"].values()) == {OLD}
