"""What a review adds to a student's page, and what only the staff's page holds."""

import re

from msgspec.structs import replace
from report import sample_results as samples

from grader.report.html.student_page import render_student
from grader.results import Adjustment, Frame, Identity, Problem


def words(result, **options):
    page = render_student(samples.RUN, result, **options).partition("<main>")[2]
    return " ".join(re.sub(r"<[^>]*>", "", page).split())


def test_each_change_has_its_reason_between_the_two_scores():
    changes = [
        Adjustment(kind="deduction", points=-5, reason="Use is.", place=Frame(samples.FILE, 16)),
        Adjustment(kind="late", points=-10, reason="One day late."),
    ]
    result = replace(samples.perfect(), score=85, automatic_score=100, adjustments=changes)
    text = words(replace(result, identity=Identity(name="Student One")))
    order = [
        "Report for Student One",
        "85 / 100 The automatic score was 100",
        "Deduction \u22125 Use is. game/checker.py, line 16",
        "if other == None",
        "Late \u221210 One day late.",
        "Final score 85 / 100",
    ]
    assert sorted(order, key=text.index) == order
    assert "Well done" not in text


def test_a_comment_reaches_a_student_with_no_score():
    comment = Adjustment(kind="comment", reason="Please see me.")
    text = words(replace(samples.ungraded("missing"), adjustments=[comment]))
    assert "Please see me." in text
    assert "Final score" not in text


def test_only_staff_see_hidden_tests_remarks_and_other_students():
    test = samples.case(
        "Hidden",
        "failed",
        problem=Problem(cause="hidden", message="A hidden test failed."),
        staff_problem=Problem(cause="wrong_answer", message="The ring board."),
    )
    part = samples.criterion("reverse", "failed", tests=[test])
    result = samples.submission(part, attention=["Odd trace."], error="It broke.", work_of="s2077")
    for private in ("The ring board.", test.id, "Odd trace.", "It broke.", "s2077", "not for stud"):
        assert private in words(result, staff=True)
        assert private not in render_student(samples.RUN, result)
