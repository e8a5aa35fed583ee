"""Filling in model-written gradebooks. In each, `{}` is the one cell that may change."""

import os

import pytest

MARA = {"id": "mquill"}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (11),Lab 2 (12),Lab 20 (13),Current Score\n"
    ",,,,,,Manual Posting,,\n"
    "    Points Possible,,,,,10.00,20.00,5.00,(read only)\n"
    '"Quill, Mara",4101,0042,mquill,A,9.50,{},,95.00\n'
    '"Okafor, Ben",4102,0043,bokafor,A,EX,,,\n'
)
WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed",'
    '"Feedback comments"\n"Participant 5501","Mara Quill",mquill@example.edu,{},20.00,Yes,'
    '"One line,\r\nand ""two"""\n'
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 20 Score] |7"\t'
    '"Lab 2 [Total Pts: 20 Score] |730019"\r\n"Quill"\t"Mára"\t"mquill"\t""\t"{}"\r\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Lab 2 Points Grade <Numeric MaxPoints:20 Weight:5>,"
    "End-of-Line Indicator\r\n#0042,#mquill,{},#"
)
MOODLE = (
    '"First name","Last name","ID number","Email address","Assignment: Lab 2 (Real)",'
    '"Assignment: Lab 2 (Percentage)"\nMara,Quill,42,mquill@example.edu,{},-\n'
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung\n"
    'Teilnehmer/in5501,Mara Quill,mquill@example.edu,{},"20,00"\n'
)
SEMICOLONS = CANVAS.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("book", "encoding", "old", "new"),
    [
        (CANVAS, "utf-8", "", "17.5"),
        (CANVAS.replace("\n", "\r"), "utf-8-sig", "3.00", "17.5"),
        (f"sep=;\r\nMy class\r\n\r\n{SEMICOLONS};;;\n\n", "utf-8", "", "17,5"),
        (CANVAS.replace("Mara", "Mára"), "cp1252", "", "17.5"),
        (CANVAS.replace("(12)", "\uff0812\uff09"), "utf-8", "", "17.5"),
        (WORKSHEET, "utf-8", "", "17.5"),
        (GERMAN, "utf-8", "", '"17,5"'),
        (BLACKBOARD, "utf-16", "Needs Grading", "17.5"),
        (BLACKBOARD.replace("\t", ","), "utf-8-sig", "", "17.5"),
        (BRIGHTSPACE, "utf-8", "", "17.5"),
        (BRIGHTSPACE.replace("MaxPoints", "Max points"), "utf-8", "", "17.5"),
    ],
)
def test_only_the_score_changes(exporter, book, encoding, old, new):
    exporter.results(MARA)
    assert exporter.fill(book.format(old).encode(encoding)).data == book.format(new).encode(
        encoding
    )


def test_a_column_of_unknown_worth_is_not_scaled_unless_told(exporter):
    exporter.results(MARA)
    done = exporter.fill(MOODLE.format("-"))
    assert done.text == MOODLE.format("35")
    assert "out of 40" in done.printed and "--points" in done.printed
    assert exporter.fill(MOODLE.format("-"), "--points", "100").text == MOODLE.format("87.5")


@pytest.mark.parametrize(
    ("score", "full", "cell"),
    [(0, 40, "0"), (40, 40, "20"), (1, 3, "6.67"), (99.999, 100, "19.99"), (2.01, 40, "1.01")],
)
def test_scores_are_rounded_once(exporter, score, full, cell):
    exporter.results(MARA | {"score": score, "max_score": full})
    assert exporter.fill(CANVAS.format("")).text == CANVAS.format(cell)


@pytest.mark.parametrize(
    ("result", "old", "reason"),
    [
        ({"status": "missing", "score": None}, "", "nothing handed in"),
        ({"status": "grader_error", "score": None}, "12", "grader error"),
        ({"criteria": [{"status": "unmarked"}]}, "", "not fully marked"),
        ({}, "EX", "excused"),
    ],
)
def test_cells_that_are_left_alone(exporter, result, old, reason):
    exporter.results(MARA | result)
    done = exporter.fill(CANVAS.format(old))
    assert done.text == CANVAS.format(old)
    assert f"{reason} (1):\n  mquill" in done.printed


def test_an_override_stands_for_unmarked_work_and_a_replaced_score_is_listed(exporter):
    changes = {"criteria": [{"status": "unmarked"}], "adjustments": [{"kind": "override"}]}
    exporter.results(MARA | changes)
    done = exporter.fill(CANVAS.format("3"))
    assert done.text == CANVAS.format("17.5")
    assert "mquill: 3 is now 17.5" in done.printed


def test_a_locked_grade_is_listed(exporter):
    exporter.results(MARA)
    locked = WORKSHEET.format("").replace("Yes", "No")
    done = exporter.fill(locked)
    assert done.text == locked and "locked" in done.printed


@pytest.mark.parametrize(
    "student",
    [
        *({"id": name} for name in ("4101", "42", "MQuill", "quillmara", "Mara_Quill")),
        {"id": "x", "identity": {"email": "mquill@example.edu"}},
        {"id": "x", "identity": {"name": "Mára Quill"}},
        {"id": "bokafor", "identity": {"lms_id": "4101", "name": "Ben Okafor"}},
    ],
)
def test_keys_that_find_a_row(exporter, student):
    exporter.results(student, {"id": "stranger"})
    done = exporter.fill(CANVAS.format(""))
    assert done.text == CANVAS.format("17.5")
    assert "stranger: has no row" in done.printed
    assert "Rows without a result (1):\n  line 5, Okafor, Ben" in done.printed


@pytest.mark.parametrize(
    ("students", "more", "said"),
    [
        ([{"id": "Mara Quill"}], '"Quill, Mara",4103,,mq2,A,,,,\n', "fits more than one row"),
        ([MARA, {"id": "quillmara"}], "", "mquill and quillmara each fit line 4"),
        ([{"id": "x", "identity": {"name": "Mara Quill", "lms_id": "9"}}], "", "LMS id differs"),
    ],
)
def test_a_doubtful_match_is_reported(exporter, students, more, said):
    exporter.results(*students, {"id": "bokafor", "status": "missing", "score": None})
    done = exporter.fill(CANVAS.format("") + more)
    assert done.text == CANVAS.format("") + more
    assert said in done.printed


def test_the_id_of_another_system_is_no_key(exporter):
    who = {"lms_id": "4102", "name": "Mara Quill"}
    exporter.results({"id": "4102", "identity": who}, download="Moodle")
    assert exporter.fill(CANVAS.format("")).text == CANVAS.format("17.5")


def test_a_moodle_group_is_not_the_participant_with_its_number(exporter):
    team = {"id": "team", "identity": {"lms_id": "5501", "name": "Team Three"}}
    exporter.results(team, download="Moodle")
    done = exporter.fill(WORKSHEET.format(""))
    assert done.status == 2 and "Is it a group?" in done.printed


def test_the_test_student_and_a_sum_are_nobody(exporter):
    exporter.results(MARA)
    done = exporter.fill(CANVAS.format("") + '"Student, Test",9,,ab12,A,,,,\nTotal,,,,,9.5,,,\n')
    assert "1 of 2 rows filled" in done.printed


def test_two_columns_are_never_chosen_between(exporter):
    exporter.results(MARA)
    twice = CANVAS.replace("Lab 1 ", "Lab 2 ")
    done = exporter.fill(twice.format(""))
    assert done.status == 2 and "--column:\n  Lab 2 (11)\n  Lab 2 (12)" in done.printed
    for name in ("12", "lab 2 (12)"):
        assert exporter.fill(twice.format(""), "--column", name).text == twice.format("17.5")


def test_a_like_title_fills_only_an_empty_column(exporter):
    exporter.results(MARA)
    longer = CANVAS.replace("Lab 2 ", "Lab 2: Shapes ")
    assert exporter.fill(longer.format("")).text == longer.format("17.5")
    assert "No column is called" in exporter.fill(longer.format("3")).printed


@pytest.mark.parametrize(
    ("book", "flags", "said"),
    [
        (CANVAS.replace("Lab 2 ", "Lab 2.1 "), (), "Lab 1 (11)"),
        (CANVAS, ("--column", "Current Score"), "No column is called"),
        (CANVAS.replace("20.00", "0.00"), (), "--points"),
        (CANVAS.replace("20.00", '"1,000"'), (), "--points"),
        (CANVAS, ("--points", "many"), "number above 0"),
        (CANVAS.replace("mquill", "other"), (), "No result matches"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), (), "grade type"),
        (BLACKBOARD.replace("Score", "Letter"), (), "no column that takes points"),
        (CANVAS.partition("\n")[0], (), "lists no students"),
        ("", (), "no header row"),
    ],
)
def test_bad_input_is_explained(exporter, book, flags, said):
    exporter.results(MARA)
    done = exporter.fill(book.format(""), *flags)
    assert done.status == 2 and said in done.printed


@pytest.mark.parametrize("output", ["book.csv", "out/../book.csv", "link.csv", "out/review.csv"])
def test_no_input_is_overwritten(exporter, output):
    exporter.results(MARA)
    book = exporter.home / "book.csv"
    book.write_text(CANVAS.format(""))
    os.link(book, exporter.home / "link.csv")
    done = exporter.run("--gradebook", "book.csv", "-o", output)
    assert done.status == 2 and "would overwrite" in done.printed
    assert book.read_text() == CANVAS.format("")


def test_a_review_that_was_not_applied_is_pointed_out(exporter):
    (exporter.folder / "review.csv").touch()
    exporter.results(MARA)
    assert "grader report" not in exporter.fill(CANVAS.format("")).printed
    os.utime(exporter.folder / "results.json", (0, 0))
    assert "grader report" in exporter.fill(CANVAS.format("")).printed


def test_absent_or_damaged_results_are_explained(exporter):
    assert "holds no results.json" in exporter.fill(CANVAS).printed
    (exporter.folder / "results.json").write_text('{"submissions": [')
    assert "is damaged" in exporter.fill(CANVAS).printed
