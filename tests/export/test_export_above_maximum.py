"""Scores above the maximum, in model-written gradebooks. `{}` is the cell to fill."""

import pytest

CANVAS = (
    "Student,ID,SIS Login ID,Section,Lab 2 (12)\n"
    "    Points Possible,,,,20.00\n"
    '"Quill, Mara",4101,mquill,A,{}\n'
)
WORKSHEET = (
    "Identifier,Full name,Email address,Grade,Maximum Grade\n"
    "Participant 5501,Mara Quill,mquill@example.edu,{},20.00\n"
)
BLACKBOARD = "Username,Lab 2 [Total Pts: 20 Score] |730019\nmquill,{}\n"
BRIGHTSPACE = (
    "Username,Lab 2 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n#mquill,{},#\n"
)
MOODLE = "Email address,Assignment: Lab 2 (Real)\nmquill@example.edu,{}\n"


@pytest.mark.parametrize(
    ("book", "cell", "told"),
    [
        (CANVAS, "22.5", "Canvas keeps"),
        (BLACKBOARD, "22.5", "Blackboard allows"),
        (BRIGHTSPACE, "22.5", 'tick "Can Exceed"'),
        (WORKSHEET, "20", "mquill: 22.5, so 2.5 more to give"),
        (MOODLE, "45", "Allow unlimited grades"),
    ],
)
def test_export_says_what_the_lms_does_with_it(exporter, book, cell, told):
    exporter.results({"id": "mquill", "score": 45})
    done = exporter.fill(book.format(""))
    assert done.text == book.format(cell) and told in done.printed
    exporter.results({"id": "mquill", "score": 40})
    assert told not in exporter.fill(book.format("")).printed


def test_a_column_of_no_points_takes_only_an_assignment_of_none(exporter):
    book = CANVAS.replace("20.00", "0.00")
    exporter.results({"id": "mquill", "score": 3, "max_score": 0})
    done = exporter.fill(book.format(""))
    assert done.text == book.format("3") and "not scaled" in done.printed
    exporter.results({"id": "mquill"})
    assert exporter.fill(book.format("")).status == 2
