"""Which columns of a class list hold the names and the IDs, as platforms head them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from cabo.text import matching_key, without_accents

# In each list, a heading is preferred to those after it.
_FIRST = """first name, given name, given names, forename, first, vorname, prénom, voornaam,
förnamn, fornavn, etunimi, imię, křestní jméno, jméno, meno, keresztnév, utónév, prenume, ad, adı,
имя, ім'я, όνομα, tên đệm và tên, tên, 名, 名字, 이름, nombre, nombres, nome, nom"""
_LAST = """last name, surname, family name, last, nachname, familienname, nom de famille,
apellidos, apellido, primer apellido, cognome, cognoms, sobrenome, apelido, achternaam,
efternamn, efternavn, etternavn, sukunimi, nazwisko, příjmení, priezvisko, vezetéknév,
nume de familie, nume, soyad, soyadı, фамилия, прізвище, επώνυμο, επίθετο, họ, họ và tên đệm,
họ và tên lót, họ và chữ lót, họ đệm, họ lót, 姓, 姓氏, 성, nom, name, naam"""
_WHOLE = """name, full name, student name, student, vollständiger name, name vorname, nom complet,
nombre completo, nome completo, volledige naam, naam, namn, navn, nimi, imię i nazwisko, név,
ad soyad, фио, họ và tên, họ tên, 氏名, 姓名, 성명"""
_STAND_INS = "roster identifier, orgdefinedid"
"""GitHub Classroom and Brightspace can export a list that has only these in place of names."""
_IDS = """id, student id, id number, student number, sis user id, identifier, mssv, sid, student no,
orgdefinedid, roster identifier, emplid, matriculation number, matrikelnummer, id-nummer,
numéro d'identification, numéro étudiant, número de id, número de identificação,
codice identificativo, matricola, matrícula, studentnummer, numer id, numer albumu, tunnistenumero,
mã số id, mã sinh viên, mã sv, индивидуальный номер, idナンバ, 学籍番号, 学号, 學號, 학번,
email, email address, adresse de courriel, courriel, e-mail-adresse, e-mailadres,
dirección de correo, username, sis login id, login, login id, netid, benutzername, anmeldename,
nom d'utilisateur, nombre de usuario, gebruikersnaam, github username"""


class Headings(msgspec.Struct, frozen=True):
    """The columns that make up a name, and those that identify a person, with the best first."""

    name: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()

    def found_in(self, header: Sequence[str]) -> "Headings":
        """Find these headings in a row, and platforms' headings wherever these are missing."""
        name = among(header, self.name)
        if len(name) < len(self.name):  # One heading may have a comma in it.
            name = among(header, ["".join(self.name)])
        ids = among(header, [*self.ids, *_IDS.split(",")])
        return Headings(tuple(name or _name_columns(header)), tuple(ids))


AUTOMATIC = Headings()


def among(header: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Pick the wanted headings, whatever their letter case, accents and punctuation."""
    seen = {_key(heading): heading for heading in reversed(header)}
    return [seen[key] for key in dict.fromkeys(map(_key, wanted)) if key and key in seen]


def _name_columns(header: Sequence[str]) -> list[str]:
    """Find the one or two columns of a name. Beside a first name, "name" is the last."""
    if len(among(header, ["identifier", "github username"])) == 2:  # Its "name" is the profile's.
        return among(header, ["identifier"])
    first = among(header, _FIRST.split(","))[:1]
    last = [heading for heading in among(header, _LAST.split(",")) if heading not in first][:1]
    if first and last:
        is_family_first = last[0].casefold().startswith(("họ", "姓", "성"))
        return last + first if is_family_first else first + last
    return (
        among(header, _WHOLE.split(",")) or first or last or among(header, _STAND_INS.split(","))
    )[:1]


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    return re.sub(r"\(s\)|[\W_]", "", without_accents(matching_key(heading)))
