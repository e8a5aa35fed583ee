"""After a suite is mended: one student alone, or everyone, and whose score moved."""

from harness import build, grade_folder, settings, write_tree
from review.review_course import RIGHT, SUITE, WRONG, fill_in, reported, row

FAULTY = SUITE.replace("== 4", "== 98765")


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
    assert reported(out).scores == {"ann": 9, "bob": 0, "cy": 0}
    whole = grade_folder(*paths)
    assert whole.scores == {"ann": 9, "bob": 10, "cy": 0}
    assert "1 score moved" in whole.printed and "bob: 0 -> 10 (tests +10)" in whole.printed
    assert whole["ann"]["attention"] == [] and not (out / "staff/bob.html").exists()

    write_tree(assignment, {"assignment.toml": settings(points=20)})
    refused = grade_folder(*paths, "--only", "ann")
    assert (refused.status, "without --only" in refused.printed) == (2, True)


def test_only_needs_a_known_student_and_a_graded_class(tmp_path):
    paths = build(tmp_path, SUITE, {"annie": RIGHT, "bob": RIGHT})
    for student, message in (("anie", "Did you mean annie?"), ("bob", "whole class first")):
        refused = grade_folder(*paths, "--only", student)
        assert (refused.status, message in refused.printed) == (2, True)
