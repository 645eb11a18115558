from pathlib import Path

import pytest

from cabo import CaboError
from cabo_tournaments.league.config import LeagueConfig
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
