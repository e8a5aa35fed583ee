"""A review applies to what it was made on, or somebody is told."""

import pytest
from harness import grade, grade_folder, run, settings, write_tree
from marking.marked_class import AUTOMATIC, TOML, grade_again, rows
from review.review_course import MANUAL, RIGHT, SUITE, fill_in, reported, row, words

from grader.errors import InputError
from grader.loading import load_assignment
from grader.results import Frame
from grader.review.anchors import anchor_at, line_now
from grader.review.decisions import NEEDS, digest_of_remarks
from grader.review.plans import OUTDATED, UNEVEN

pytestmark = pytest.mark.slow


def test_an_item_of_the_assignment_changes_for_all_without_a_regrade(course, out):
    fill_in(out, *(row(id, "Apply", criterion="Terse") for id in ("ann", "dee")))
    assert reported(out).scores == AUTOMATIC | {"ann": 9, "dee": 7.2}
    (course / "assignment/assignment.toml").write_text(TOML.replace("deduct = 1", "add = 5"))
    assert reported(out).scores == AUTOMATIC | {"ann": 15, "dee": 12}  # still late
    fill_in(out, row("", "item comment", reason="Fine", criterion="terse"))
    assert reported(out).scores == AUTOMATIC


def test_a_faulty_item_is_refused_and_no_item_reaches_a_kit(course):
    assert run("kit", course / "assignment", "-o", course / "kit").returncode == 0
    assert "Say more" not in "".join(one.read_text() for one in (course / "kit").rglob("*.toml"))
    (course / "assignment/assignment.toml").write_text(
        TOML.replace("deduct = 1", "deduct = 1\nadd = 1")
    )
    with pytest.raises(InputError, match="both `deduct` and `add`"):
        load_assignment(course / "assignment")


@pytest.mark.slowest
def test_another_assignment_in_the_folder_gets_none_of_the_review(course, out):
    fill_in(out, row("ann", "override", 3, "Week 1"))
    sheet = (reported(out).output / "review.csv").read_bytes()
    assert run("share", out, "Kim", "-o", course / "team").returncode == 0
    (course / "assignment/assignment.toml").write_text(TOML.replace("Sample", "Retitled"))
    assert grade_again(course).scores["ann"] == 3
    week = {"assignment.toml": TOML.replace("Sample", "Week 2"), "suites/work_test.py": SUITE}
    graded = grade_folder(write_tree(course / "week2", week), course / "class", out)
    assert (graded.scores, rows(out)) == (AUTOMATIC, [])
    assert "review-retitled.csv" in graded.printed
    assert (out / "review-retitled.csv").read_bytes() == sheet
    assert "another assignment" in run("merge", out, course / "team/Kim").stderr
    (course / "class/submission_100/work.py").write_text(f"# New\n{RIGHT}")
    graded = grade_again(course)
    assert (graded.scores["ann"], graded["ann"]["attention"]) == (3, [OUTDATED])
    assert (out / "review.csv").read_bytes() == sheet


def test_an_override_is_flagged_when_the_automatic_score_moves(course, out):
    fill_in(
        out, row("eve", "override", 7, "The test is too strict"), row("ann", "override", 9, "x")
    )
    assert reported(out)["eve"]["attention"] == []
    (course / "assignment/suites/work_test.py").write_text(SUITE.replace("== 4", "> 1"))
    graded = grade_again(course)
    assert (graded.scores["eve"], graded["ann"]["attention"]) == (7, [])
    assert "automatic score was 0, and now it is 10" in graded["eve"]["attention"][0]
    (course / "book.csv").write_text("student id,Sample\neve,\n")
    done = run("export", out, "--gradebook", course / "book.csv", "-o", course / "filled.csv")
    assert "eve (Student Eve): the automatic score has changed" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    "decision", [row("bob", "deduct", 1, "x"), row("cyd", "extend", when="2 days")]
)
def test_a_row_for_one_partner_is_flagged_unless_it_says_so(out, decision):
    before = (out / "review.csv").read_bytes()
    for partners, flags in (("", [UNEVEN]), ("no", []), ("yes", [])):
        (out / "review.csv").write_bytes(before)
        fill_in(out, decision | {"partners": partners})
        graded = reported(out)
        assert graded["bob"]["attention"] == graded["cyd"]["attention"] == flags


def test_a_student_leaves_the_queue_until_there_is_something_new(out):
    seen = digest_of_remarks([UNEVEN])
    fill_in(out, row("bob", "deduct", 1, "x"), row("bob", "done", criterion=NEEDS, checked=seen))
    assert reported(out)["bob"]["attention"] == []
    fill_in(out, row("bob", "comment", reason="x", file="work.py", line=99))
    assert len(reported(out)["bob"]["attention"]) == 2


def test_a_comment_follows_its_code_or_says_that_it_has_changed(course, out):
    fill_in(out, *(row("ann", "comment", reason=f"On {n}", file="work.py", line=n) for n in (2, 3)))
    reported(out)
    (course / "class/submission_100/work.py").write_text("\n\n\n" + RIGHT.replace("2 * n", "n + n"))
    graded = grade_again(course)
    assert [one["place"]["line"] for one in graded["ann"]["adjustments"]] == [4, 0]
    assert "This was about line 3, which read: return 2 * n" in words(graded.page("ann"))


@pytest.mark.parametrize(
    ("before", "line", "after", "now"),
    [
        ("a\nb\nc", 2, "x\n  a\n  b\n  c", 3),
        ("a\nb\nc", 2, "b\nx", 1),
        ("a\nb\nc", 2, "x\nb\ny\nb", 0),
        ("a\nelse\nb\nelse\nc", 4, "a\nelse\nx", 0),
        ("a\nelse\nb\nelse\nc", 4, "x\na\nelse\nb\nelse\nc", 5),
        ("a", 5, "a\nb\nc\nd\ne", 0),
    ],
)
def test_a_line_is_followed_only_where_that_is_certain(before, line, after, now):
    place = Frame("w.py", line)
    assert line_now(place, anchor_at(place, {"w.py": before}, ""), {"w.py": after}) == now


def test_an_essay_that_no_check_reads_is_there_for_the_marker(tmp_path):
    work = {"work.py": RIGHT, "essay.md": "I <b>doubled</b> it.", "plot.png": b"\x89PNG\0\0\0"}
    graded = grade(tmp_path, SUITE, {"a": work}, toml=settings("", MANUAL, files=work))
    assert list(graded["a"]["sources"]) == ["work.py", "essay.md"]
    assert "I &lt;b&gt;doubled" in (graded.output / "staff/a.html").read_text("utf-8")
