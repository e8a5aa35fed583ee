"""Moodle's worksheet in other languages. The rows are model-written; the words are Moodle's."""

import csv
import io

import pytest

from grader.lms.gradebook import parse_gradebook
from grader.lms.languages import by_language
from grader.lms.roster import read_roster
from grader.lms.times import read_time

NINE_PM = "2031-03-04T21:07:00"
COLUMNS = "recordid fullname email status submissionteam grade maxgrade gradecanbechanged".split()
FINNISH = (
    "Tunniste,Koko nimi,Sähköposti,Tila,Ryhmä,Arvosana,Enintään,Voi muuttaa,Palautettu,Arvioitu\n"
    'Osallistuja 5501,Mara Quill,m@example.edu,"Palautettu - Lisäaikaa: 10. maaliskuuta 2031, '
    '23:59",Kettu,,"10,00",Kyllä,"tiistaina 4. maaliskuuta 2031, 21.07",-\n'
    'Osallistuja 5502,Ivo Brandt,i@example.edu,Ei palautusta,Susi,,"10,00",Kyllä,-,-\n'
)


def read(tmp_path, text):
    path = tmp_path / "worksheet.csv"
    path.write_text(text, "utf-8-sig")
    return read_roster(path), parse_gradebook(path, path.read_bytes())


@pytest.mark.parametrize("language", by_language("moodle"))
def test_a_worksheet_in_each_language(tmp_path, language):
    words = {string: all[-1] for string, all in by_language("moodle")["en"].items()}
    words |= {string: all[-1] for string, all in by_language("moodle")[language].items()}
    extension = words["userextensiondate"].replace("{$a}", "10 March 2031, 23:59")
    status = f"{words['submissionstatus_draft']} - {extension}"
    text = io.StringIO()
    header = [words[string] for string in (*COLUMNS, "lastmodifiedsubmission")]
    row = ["Teilnehmer/in5501", "Jan Meier", "j@example.edu", status, "A", "", "10,00", words["no"]]
    csv.writer(text).writerows([header, [*row, "4 March 2031, 21:07"]])
    (person,), book = read(tmp_path, text.getvalue())
    who = person.identity
    assert (who.lms_id, who.name, who.email, who.number) == ("5501", *row[1:3], "")
    assert (person.group, person.time, person.is_draft) == ("A", NINE_PM, True)
    assert person.extension == "2031-03-10T23:59:00"
    assert book.is_worksheet and [(one.at, one.points) for one in book.columns] == [(5, "10,00")]
    assert [(one.identity, one.locked) for one in book.rows] == [(who, True)]


def test_a_worksheet_in_unknown_words_is_known_by_its_shape(tmp_path):
    (mara, ivo), book = read(tmp_path, FINNISH)
    assert (mara.identity.lms_id, mara.identity.name, mara.group) == ("5501", "Mara Quill", "Kettu")
    assert (mara.time, mara.extension, ivo.time) == (NINE_PM, "2031-03-10T23:59:00", "")
    assert book.is_worksheet and book.columns[0].header == "Arvosana"


@pytest.mark.parametrize("header", ["Nome,Cognome", "Nom,Cognoms", "Prénom,Nom", "Имя,Фамилия"])
def test_other_lists_keep_their_own_id(tmp_path, header):
    (person,), book = read(tmp_path, f"{header},ID,Note\nMara,Quill,42,\n")
    assert (person.identity.name, person.identity.number) == ("Mara Quill", "42")
    assert [column.header for column in book.columns] == ["Note"]


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 4 March 2031, 9:07 PM",
        "Dienstag, 4. März 2031, 21:07",
        "martes, 4 de marzo de 2031, 21:07",
        "martedì, 4 marzo 2031, 21:07",
        "terça-feira, 4 de março de 2031 às 21:07",
        "terça-feira, 4 mar. 2031, 21:07",
        "dinsdag, 4 maart 2031, 21:07 PM",
        "wtorek, 4 marca 2031, 21:07 ",
        "вторник, 4 марта 2031, 21:07",
        "Salı, 4 Mart 2031, 9:07 ÖS",  # noqa: RUF001
        "Τρίτη, 4 Μαρτίου 2031, 9:07 μμ",
        "الثلاثاء، 4 مارس 2031، 9:07 م",
        "asteartea, 2031(e)ko martxoaren 4(e)an, 21:07(e)tan",
        "2031年 03月 4日(火曜日) 21:07",
        "2031年03月4日 星期二 21:07",
        "2031년 3월 4일, 화요일, 오후 9:07",
        "화요일, 4 3월 2031, 9:07 오후",
    ],
)
def test_times(text):
    assert read_time(text, by_whole_names=True) == NINE_PM


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("martedì, 7 gennaio 2031, 21:07", "2031-01-07"),
        ("wtorek, 4 listopada 2031, 21:07", "2031-11-04"),
        ("utorak, 7. listopada 2031, 21:07", "2031-10-07"),
        ("4 listopada 2031, 21:07", ""),
        ("4 marsupial 2031, 21:07", ""),
        ("4 March 2031, 9:07 xy", ""),
    ],
)
def test_a_time_is_never_guessed(text, day):
    assert read_time(text, by_whole_names=True)[:10] == day


def test_a_time_that_is_not_understood_is_flagged(find):
    found = find(
        {"Mara Quill_5501_assignsubmission_file/hw.py": b""},
        FINNISH.replace("maaliskuuta", "xyzzy"),
    )
    assert "not understood" in found.attention("5501")


def test_one_members_extension_covers_the_group(find):
    found = find({"Kettu_7_assignsubmission_file/hw.py": b""}, FINNISH.replace("Susi", "Kettu"))
    assert found["5502"].hand_in.extension == found["5501"].hand_in.extension != ""
    assert "extension" in found.attention("5502") and not found.attention("5501")
