"""After a suite is mended: one student alone, or everyone, and whose score moved."""

import pytest
from harness import build, grade_folder, settings, write_tree
from review.review_course import RIGHT, SUITE, WRONG, fill_in, reported, row

pytestmark = pytest.mark.slow

FAULTY = SUITE.replace("== 4", "== 98765")


@pytest.mark.slowest
def test_one_student_is_regraded_alone_and_then_the_class(tmp_path):
    students = {"ann": RIGHT, "bob": RIGHT, "cy": WRONG}
    paths = build(tmp_path, FAULTY, students, settings(criterion="hidden = true"))
    assignment, _, out = paths
    first = grade_folder(*paths)
    assert (first.scores, "moved" in first.printed) == (dict.fromkeys(students, 0), False)
    assert "98765" in (out / "staff/bob.html").read_text("utf-8")
    assert "98765" not in first.page("bob")

    write_tree(assignment, {"suites/work_test.py": SUITE})
    before = (first["bob"], (out / "students/bob.html").stat().st_mtime_ns)
    appeal = grade_folder(*paths, "--only", "ann")
    assert (appeal.status, appeal.scores) == (0, {"ann": 10, "bob": 0, "cy": 0})
    assert "ann: 0 -> 10 (tests +10)" in appeal.printed
    assert str(out / "staff/ann.html") in appeal.printed and (out / "staff/ann.html").is_file()
    assert (appeal["bob"], (out / "students/bob.html").stat().st_mtime_ns) == before

    fill_in(out, row("ann", "deduct", "1", "Untidy"))
    again = reported(out)
    assert again.scores == {"ann": 9, "bob": 0, "cy": 0}
    for told in (appeal.printed, again.printed, (out / "index.html").read_text("utf-8")):
        assert "has changed since the work of bob, cy" in " ".join(told.split())
    whole = grade_folder(*paths)
    assert "has changed since" not in whole.printed
    assert whole.scores == {"ann": 9, "bob": 10, "cy": 0}
    assert "1 score moved" in whole.printed and "bob: 0 -> 10 (tests +10)" in whole.printed
    assert whole["ann"]["attention"] == [] and "98765" not in (out / "staff/bob.html").read_text(
        "utf-8"
    )

    write_tree(assignment, {"assignment.toml": settings(points=20)})
    refused = grade_folder(*paths, "--only", "ann")
    assert (refused.status, "without --only" in refused.printed) == (2, True)


def test_only_needs_a_known_student_and_a_graded_class(tmp_path):
    paths = build(tmp_path, SUITE, {"annie": RIGHT, "bob": RIGHT})
    for student, message in (("anie", "Did you mean annie?"), ("bob", "whole class first")):
        refused = grade_folder(*paths, "--only", student)
        assert (refused.status, message in refused.printed) == (2, True)


def test_moodles_late_penalties_never_go_silently(tmp_path):
    deadline = '\n[deadline]\ndue = 2031-03-01T12:00:00\ntime_zone = "UTC"\npercent = 50\n'
    assignment, _, out = build(tmp_path, SUITE, {"ann": RIGHT}, settings() + deadline)
    worksheet = (
        "Identifier,Full name,Status,Last modified (submission)\n"
        'Participant 75,Mara Quill,Submitted,"Tuesday, 4 March 2031, 9:07 PM"\n'
    )
    work = "moodle/Mara Quill_75_assignsubmission_file/work.py"
    write_tree(tmp_path, {work: RIGHT, "worksheet.csv": worksheet})
    paths = (assignment, tmp_path / "moodle", out)
    for flags in (("--roster", str(tmp_path / "worksheet.csv")), ("--only", "75")):
        timed = grade_folder(*paths, *flags)
        assert (timed.scores, "--roster" in timed.printed) == ({"75": 5}, False)
    untimed = grade_folder(*paths)
    assert (untimed.scores, "--roster" in untimed.printed) == ({"75": 10}, True)
