import json
import unicodedata
from pathlib import Path

import pytest

from cabo import CaboError
from cabo_tournaments.league.config import LeagueConfig
from cabo_tournaments.league.headings import Headings
from cabo_tournaments.league.roster import read_roster
from harness import write

LIST = 'Last Name,First Name,Email\r\n"Dupré, Jr.",Zoé,z@x.test\r\nOne,Student,s@x.test\r\n,,\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_list_reads_the_same_however_it_was_saved(encoding, separator):
    text = "Class 7,,\r\n\r\n" * (separator == ";") + LIST
    text = text.replace(", ", "~").replace(",", separator).replace("~", ", ")
    Path("class.csv").write_bytes(text.encode(encoding))
    first, second = read_roster(Path("class.csv"))
    assert (first.name, first.columns["Email"], second.name) == (
        "Zoé Dupré, Jr.",
        "z@x.test",
        "Student One",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ana\nBao", "no column of names"),
        ("name\nAna\nANA", "twice"),
        ("name\nOne,Student", "row 2"),
        ("name,group\n,A", "no name"),
        ('name\n"Ana', "not CSV"),
        ("name", "0 people"),
        pytest.param("name," + "a," * 300_000 + "\nAna", "1,000 columns", id="too wide"),
        pytest.param("-" * 100_000 + "x", "no column of names", id="one long rule"),
    ],
)
def test_a_wrong_list_is_refused_with_the_cause(text, words):
    with pytest.raises(CaboError, match=words):
        read_roster(write("class.csv", text))


def test_everybody_gets_a_safe_name_of_their_own_and_keeps_their_token():
    config, text = LeagueConfig(), "name,id\nAna,1\nAna,2\n../x,3\nExpert,4\ncon,5\n"
    config.enrol(read_roster(write("class.csv", text)))
    before = [(person.name, person.token) for person in config.people]
    assert [name for name, _ in before] == ["Ana", "Ana 2", "x", "Entry Expert", "Entry con"]
    [new] = config.enrol(read_roster(write("class.csv", text.replace("Ana,1", "Anna,1") + "Bao,6")))
    assert [(p.entry, p.token) for p in config.people[:5]] == before
    assert [p.name for p in config.people] == ["Anna", *(name for name, _ in before[1:]), "Bao"]
    assert config.holder_of(f" {new.token.upper()} ") is new and config.holder_of("") is None


def test_a_person_is_found_by_id_or_whole_name_and_a_namesake_is_never_guessed():
    config, long = (
        LeagueConfig(),
        "José María Núñez de la Peña-Fernández y Rodríguez de los Santos Ángeles",
    )
    config.enrol(read_roster(write("class.csv", f"name,id\nAna,01\nAna,02\n{long},03\n")))
    assert [config.person(typed) for typed in ("01", "ana 2", long)] == config.people
    with pytest.raises(CaboError, match="ID instead: 01, 02"):
        config.person("Ana")


@pytest.mark.parametrize("text", ["Nom\nLefèvre, Ann\nBao", 'name,\n"Lefèvre, Ann",\nBao,\n'])
def test_one_column_may_have_the_last_name_first(text):
    assert [row.name for row in read_roster(write("class.csv", text))] == ["Lefèvre, Ann", "Bao"]


@pytest.mark.parametrize(
    ("lists", "rows"),
    [
        (["Ana,1 Bao,2", "Ana,7 Bao,2"], "Ana,7 Bao,2"),
        (["Ana,1 Bao,2", "Ana,7 Bao,2", "Anna,7 Bao,2"], "Anna,7 Bao,2"),
        (["Ana,1 Bao,2", "Bao,1 Ana,2"], "Ana,2 Bao,1"),
        (["Ana,1", "Ana,2 Bao,1"], "Ana,2 Bao,1"),
        (["Ana,1", "Ana,2", "Ana,1 Ana,2"], "Ana,2 Ana,1"),
        (["Ana,", "Ana,1", "Ana,2", "Ana,1", "Ana,2 Ana,1"], "Ana,1 Ana,2"),
        (["Ana,1 Anna,2", "Ana,1 Ana,2", "Ana,2"], "Ana,1 Ana,2"),
        (["Ana,1 Ana,2", "Ana,1 Ana,3"], "Ana,1 Ana,3"),
        (["Ana,1 Ana,2", "Ana,3 Ana,4"], "Ana,1 Ana,2 Ana,3 Ana,4"),
        (["Ana,", "Ana,1"], "Ana,1"),
    ],
)
def test_a_corrected_row_stays_with_its_person(lists, rows):
    config = LeagueConfig()
    for text in lists:
        config.enrol(read_roster(write("class.csv", "\n".join(["name,id", *text.split()]))))
    assert [",".join(person.columns.values()) for person in config.people] == rows.split()
    assert len({person.owner for person in config.people}) == len(config.people)
    assert all(config.person(person.columns["id"]) is person for person in config.people)


def test_each_correction_is_told_once():
    config, told = LeagueConfig(), []
    for text in ("Ana,1\nSmtih,2", "Ana,7\nSmith,2", "Ana,7\nSmith,2"):
        config.enrol(read_roster(write("class.csv", f"name,id\n{text}")), told.append)
    assert [line.split(",")[0] for line in told] == ["The ID of Ana is now 7", "Smtih is now Smith"]


def test_a_row_that_could_be_either_of_two_people_is_refused():
    config = LeagueConfig()
    config.enrol(read_roster(write("class.csv", "name,id\nAna,1\nAnna,2")))
    with pytest.raises(CaboError, match="Ana now has the ID of Anna, 2"):
        config.enrol(read_roster(write("class.csv", "name,id\nAna,2")))


def test_namesakes_keep_their_tokens_as_a_column_comes_changes_and_goes():
    config, told = LeagueConfig(), []
    by_email = "name,email\nAna,a@x\nAna,b@x"
    numbered = "name,email,id\nAna,a@x,{}\nAna,b@x,{}".format
    for text in (by_email, numbered(2, 3), numbered(1, 2), by_email):
        config.enrol(read_roster(write("class.csv", text)), told.append)
        assert [person.columns["email"] for person in config.people] == ["a@x", "b@x"] and not told


def test_a_list_may_hold_2000_people_and_a_huge_one_is_not_read_to_its_end():
    rows = ["name,id", *(f"Student {number},{number}" for number in range(300_000))]
    assert len(read_roster(write("class.csv", "\n".join([*rows[:2001], *[","] * 9000])))) == 2000
    for too_many in (rows[:2002], [*rows, '"this row is never reached']):
        with pytest.raises(CaboError, match="2,000"):
            read_roster(write("class.csv", "\n".join(too_many)))


def test_a_name_that_passes_to_somebody_else_takes_no_entry_with_it():
    config = LeagueConfig()
    for text in ("Ana,1\nBao,2", "Anna,1\nBao,2", "Anna,1\nAna,2", "Anna,1\nAna,2\nBao,3"):
        config.enrol(read_roster(write("class.csv", f"name,id\n{text}")))
    assert [(p.name, p.entry) for p in config.people] == [
        ("Anna", "Ana"),
        ("Ana", "Bao"),
        ("Bao", "Bao 2"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name,ID,Lab | Loops (123)\nAnn,1,x",
        "Name,ID,Notes; remarks\nAnn,1,x",
        "Name;ID;Group, section\nAnn;1;x",
        "Name,ID\t\nAnn,1",
        "Name,\tID\nAnn,\t1",
        "Student,list\nName;ID;Group\nAnn;1;a",
    ],
)
def test_another_separator_in_a_heading_or_a_title_is_not_taken_for_the_lists(text):
    [row] = read_roster(write("class.csv", text))
    assert (row.name, row.key) == ("Ann", "1")


CASES = json.loads((Path(__file__).parents[1] / "class-files.json").read_bytes())["class_lists"]
TONES = "\u0300\u0301\u0303\u0309\u0323"


def saved(text, encoding):
    """Encode text as Windows does, which writes a Vietnamese tone as a character of its own."""
    if encoding == "cp1258":
        letters = (unicodedata.normalize("NFD", letter) for letter in text)
        text = "".join(
            unicodedata.normalize("NFC", "".join(c for c in parts if c not in TONES))
            + "".join(c for c in parts if c in TONES)
            for parts in letters
        )
    Path("class.csv").write_bytes(text.encode(encoding))
    return Path("class.csv")


def enrolled(*texts):
    config, told = LeagueConfig(), []
    for text in texts:
        config.enrol(read_roster(write("class.csv", text)), told.append)
    return config, told


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_a_platforms_list_is_read_as_it_is_saved(case):
    flags = [tuple(value.split(",")) for value in case["flags"][1::2]]
    rows = read_roster(saved(case["text"], case["encoding"]), Headings(*flags))
    assert len(rows) == len(case["people"])
    for row, piece in zip(rows, case["people"]):
        assert piece in " ".join([row.name, *row.ids])


@pytest.mark.parametrize(
    ("text", "encoding", "people"),
    [
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Lab [Total Pts: 9] |7"\n'
            '"Alder"\t"Ann"\t"aa"\t""\t"9"\n"Oak_PreviewUser"\t"T"\t"to_previewuser"\t""\t""\n',
            "utf-16",
            {"aa": "Ann Alder"},
        ),
        (
            "LastName,FirstName,ID,SIS Login ID,Section\n    Points possibles,,,,\n"
            f"Aulne,Zoé,7,za,A\nÉtudiant,Test,8,{'0a' * 20},A\nLate,Lee,,,\n",
            "utf-8",
            {"7": "Zoé Aulne", "lee late": "Lee Late"},
        ),
        (
            "Nombre,Apellido(s),Número de ID,Buzón\nAna,Núñez,,a@x.es\nAna,Núñez,,b@x.es",
            "utf-8-sig",
            {"a@x.es": "Ana Núñez", "b@x.es": "Ana Núñez"},
        ),
        (
            "Imię;Nazwisko;Numer ID\nŁukasz;Żółkiewski;1\nMałgorzata;Świątek;2\nPaweł;Dąbrowski;3",
            "cp1250",
            {"1": "Łukasz Żółkiewski", "2": "Małgorzata Świątek", "3": "Paweł Dąbrowski"},
        ),
        ("Name;Vorname;Benutzername\nGroß;Jörg;jg", "cp1252", {"jg": "Jörg Groß"}),
        (
            "Nom,Cognoms,Tutor\nPau,Vila,t@x.cat\nIu,Roig,t@x.cat",
            "utf-8",
            {"pau vila": "Pau Vila", "iu roig": "Iu Roig"},
        ),
        ("First Name,Full Name,SID\nAnn,Ann Alder,5", "utf-8", {"5": "Ann Alder"}),
        ("identifier,github_username,name\ns1,ann,Ann\ns2,,", "utf-8", {"s1": "s1", "s2": "s2"}),
        ("Course,7\n" * 13 + "Student Name,ID\nAnn,1\nTotal: 1 student", "utf-8", {"1": "Ann"}),
        ("Student,ID,Section\nAnn,1,A\nTest Student,2,A", "utf-8", {"1": "Ann"}),
        ("STT,MSSV,Họ và tên lót,Tên\n1,7,Trần Thị,An", "utf-8", {"7": "Trần Thị An"}),
        ("OrgDefinedId,End-of-Line Indicator\n#07,#", "utf-8", {"07": "07"}),
        ("```csv\nname\nAnn\n```\n", "utf-8", {"ann": "Ann"}),
        ("| Name | ID |\n|:---|---:|\n| Ann | 1 |", "utf-8", {"1": "Ann"}),
        ("name,id\nAnn,007\nBo,7", "utf-8", {"007": "Ann", "7": "Bo"}),
        ("name;id\nAnn;2,02611E+11\nBo;2,02611E+11", "utf-8", {"ann": "Ann", "bo": "Bo"}),
    ],
)
def test_other_exports_give_their_people_and_nobody_else(text, encoding, people):
    path = saved(text, encoding).rename("export.xls")
    assert {row.key: row.name for row in read_roster(path)} == people


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        (Headings(), "headings are: NR, WHO, GRADE. .*--name-column"),
        (Headings(("who", "what")), "no column 'what'. Its headings are: NR, WHO, GRADE"),
        (Headings(("who",), ("number",)), "no column 'number'. Its headings are: NR, WHO, GRADE"),
    ],
)
def test_an_error_about_the_headings_lists_those_that_were_seen(chosen, words):
    with pytest.raises(CaboError, match=words):
        read_roster(write("class.csv", "Course 7\nNR;WHO;GRADE\n1;Ann;\n"), chosen)


def test_a_workbook_is_known_by_its_content():
    Path("class.csv").write_bytes(b"PK\x03\x04" + bytes(40))
    with pytest.raises(CaboError, match="Save it as CSV"):
        read_roster(Path("class.csv"))


def test_any_id_or_address_names_a_person():
    config, _ = enrolled(
        "OrgDefinedId,Name,Username,Post\n#007,Ann,#aa,A@x.test\n#08,Ann,#ab,b@x.test"
    )
    for typed in ("007", "#007", "7", "aa", "a@X.test"):
        assert config.person(typed) is config.people[0]
    assert "in already" in config.add("b@x.test") and "Added Cy" in config.add("Cy")


@pytest.mark.parametrize(
    ("whole", "damaged"),
    [
        ("name,id\nAna,007\nAna,008", "name,id\nAna,8\nAna,7"),
        (
            "name,id,email\nAna,202611000001,a@x.test\nAna,202611000002,b@x.test",
            "name,id,email\nAna,2.02611E+11,b@x.test\nAna,2.02611E+11,a@x.test",
        ),
        ("name,id\nAna,202611000001\nBo,202611000002", "name,id\nBo,2.03E+11\nAna,2.03E+11"),
    ],
)
def test_excel_neither_splits_nor_merges_people_and_their_ids_stay_whole(whole, damaged):
    ids = [line.split(",")[1] for line in whole.splitlines()[1:]]
    for order in ((whole, damaged), (damaged, whole)):
        config, told = enrolled(*order)
        assert sorted(person.columns["id"] for person in config.people) == ids and not told
        assert not config.missing_from(read_roster(Path("class.csv")))


@pytest.mark.parametrize(
    ("lists", "words"),
    [
        (["Ana,2.02611E+11 Ana,2.02611E+11"], "Excel has rounded"),
        (["Ana,202611000001 Ana,202611000002", "Ana,2.02611E+11"], "Excel has rounded"),
        (["Ana,007 Ana,7"], "twice"),
    ],
)
def test_namesakes_whom_excel_has_made_alike_are_refused(lists, words):
    with pytest.raises(CaboError, match=words):
        enrolled(*("\n".join(["name,id", *text.split()]) for text in lists))
