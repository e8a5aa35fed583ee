"""Lateness comes from the download and the sheet, and what cannot be decided costs nothing."""

from datetime import datetime

import pytest
from harness import build, grade_folder, settings, write_tree
from review.review_course import (
    RIGHT,
    SUITE,
    TOML,
    changes,
    fill_in,
    reported,
    row,
    words,
    write_gradescope,
)

from grader.assignment.deadline import Deadline
from grader.errors import InputError
from grader.loading import load_assignment
from grader.report.summary import summarise
from grader.results import HandIn, SubmissionResult
from grader.review.adjusting import adjusted
from grader.review.cells import read_time
from grader.review.decisions import Decision
from grader.review.lateness import lateness

DUE = datetime(2026, 3, 6, 23, 59)
DAILY = Deadline(
    due=DUE, time_zone="America/Chicago", grace_minutes=10, percent_per_day=10, most_days=3
)
FLAT = Deadline(due=datetime.fromisoformat("2026-03-06T23:59-06:00"), percent=25)
TABLE = '[deadline]\ndue = {}\ntime_zone = "America/Chicago"\npercent_per_day = 20\n'


def said(action, **fields):
    return [Decision(student="ann", action=action, **fields)]


@pytest.mark.parametrize(
    ("deadline", "hand_in", "decisions", "percent", "in_doubt"),
    [
        (DAILY, HandIn(time="2026-03-07T00:09:00"), [], 0, False),
        (DAILY, HandIn(time="2026-03-07T00:09:01"), [], 10, False),
        (DAILY, HandIn(time="2026-03-07T05:59:00Z"), [], 0, False),
        (DAILY, HandIn(time="2026-03-09T00:30:00"), [], 30, False),  # the clocks went forward
        (DAILY, HandIn(time="2026-03-10T00:00:00"), [], 100, False),
        (DAILY, HandIn(time="2026-03-06T12:00:00", late=True), [], 0, False),
        (DAILY, HandIn(time="2026-03-09T12:00:00"), said("extend", hours=48), 10, False),
        (DAILY, HandIn(time="2026-03-06T12:00"), said("extend", time=DUE.replace(day=1)), 0, False),
        (DAILY, HandIn(late=True), [], 0, True),
        (DAILY, HandIn(late=True), said("received", time=DUE.replace(day=8)), 20, False),
        (DAILY, HandIn(late=True), said("excuse"), 0, False),
        (DAILY, HandIn(late=False), [], 0, False),
        (DAILY, HandIn(), [], 0, True),
        (FLAT, HandIn(late=True), [], 25, True),
        (FLAT, HandIn(late=True), said("extend", hours=24), 0, True),
        (FLAT, HandIn(time="2026-03-07T01:00:00"), [], 0, True),  # in which zone?
        (FLAT, HandIn(time="2026-03-09T01:00:00"), [], 25, False),
        (None, HandIn(late=True), [], 0, False),
    ],
)
def test_the_penalty(deadline, hand_in, decisions, percent, in_doubt):
    late = lateness(deadline, hand_in, decisions, expected=True)
    assert (late.percent, bool(late.doubt)) == (percent, in_doubt)


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-18 17:00",
        "2026-03-18T17:00:00",
        "3/18/26 5:00 PM",
        "18.03.2026 17:00",
        "18-Mar-26 17:00",
        "March 18, 2026 5:00\u202fpm",
    ],
)
def test_times_as_spreadsheets_rewrite_them(cell):
    assert read_time(cell, needs_clock=True) == datetime(2026, 3, 18, 17)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("due = 2026-03-06T23:59:00", "has no time zone"),
        ("due = 2026-03-06", "a date and a time, such as .* not 2026-03-06"),
        ('due = 2026-03-06T23:59:00\ntime_zone = "America/Chicgo"', "mean 'America/Chicago'"),
        ("due = 2026-03-06T23:59:00Z\npercent = 120", "up to 100"),
    ],
)
def test_a_faulty_deadline_is_explained(tmp_path, table, message):
    write_tree(tmp_path, {"assignment.toml": settings(top=f"[deadline]\n{table}")})
    with pytest.raises(InputError, match=message):
        load_assignment(tmp_path)


def test_a_late_group_and_a_deadline_that_moves(tmp_path):
    assignment, source, out = build(
        tmp_path, SUITE, {}, toml=TOML + TABLE.format("2026-03-06T23:59:00")
    )
    write_gradescope(
        source,
        [
            (RIGHT, "2026-03-07 08:00:00.000000000 Z", ["ann", "bob"]),
            (RIGHT, "2026-03-07 05:00:00.000000000 Z", ["cy"]),
        ],
    )
    roster = "Name,Email\n" + "".join(
        f"Student {login.title()},{login}@example.edu\n" for login in ("ann", "bob", "cy", "di")
    )
    flags = ("--roster", write_tree(tmp_path, {"roster.csv": roster}) / "roster.csv")
    graded = grade_folder(assignment, source, out, *flags)
    by_name = {one["identity"]["name"]: one["id"] for one in graded.results["submissions"]}
    ann, bob, cy, di = (by_name[f"Student {name}"] for name in ("Ann", "Bob", "Cy", "Di"))
    assert "Gradescope" in graded.printed
    assert graded.scores == {ann: 7, bob: 7, cy: 10, di: None}
    assert len(list(out.glob(".grader/results/*"))) == 2
    assert "1 day late" in words(graded.page(bob))

    fill_in(
        out,
        row(ann, "mark", "5"),
        row(ann, "extend", "", "Was in hospital", when="2 days"),
        row(ann, "deduct", "1", "Untidy", partners="yes"),
    )
    graded = reported(out)
    assert (graded.scores[ann], graded.scores[bob]) == (14, 11)
    assert "hospital" in graded.page(ann) and "hospital" not in graded.page(bob)

    for due, score in (("2026-03-07T23:59:00", 14), ("2026-03-05T23:59:00", 8)):
        write_tree(assignment, {"assignment.toml": TOML + TABLE.format(due)})
        assert reported(out).scores[bob] == score
    write_tree(assignment, {"assignment.toml": TOML + TABLE.format("2026-03-08T23:59:00")})
    judged = {path: path.stat().st_mtime_ns for path in out.glob(".grader/results/*")}
    graded = grade_folder(assignment, source, out, *flags)
    assert changes(graded, bob) == [("mark", 5), ("deduction", -1)]
    assert {path: path.stat().st_mtime_ns for path in judged} == judged


@pytest.mark.parametrize(
    ("deadline", "extension", "decisions", "percent", "undecided"),
    [
        (DAILY, "2026-03-10T23:59:00", [], 0, False),
        (DAILY, "2026-03-08T23:59:00", [], 10, False),
        (DAILY, "2026-03-01T23:59:00", [], 30, False),
        (DAILY, "2026-03-07T23:59:00", said("extend", hours=72), 0, False),
        (DAILY, "until the cows come home", [], 0, True),
        (FLAT, "2026-03-09T12:01:00", [], 0, False),  # in one zone, whichever that is
        (FLAT, "2026-03-09T11:59:00", [], 25, False),
    ],
)
def test_an_extension_from_the_lms(deadline, extension, decisions, percent, undecided):
    hand_in = HandIn(time="2026-03-09T12:00:00", extension=extension)
    late = lateness(deadline, hand_in, decisions, expected=True)
    assert (late.percent, late.undecided) == (percent, undecided)


@pytest.mark.parametrize(
    ("decisions", "label", "undecided"),
    [(said("received", time=DUE), "on time", False), ([], "late", True)],
)
def test_the_final_result_says_what_became_of_a_flag(decisions, label, undecided):
    flag = HandIn(late=True)
    result = SubmissionResult(id="ann", status="graded", score=10, max_score=10, hand_in=flag)
    final = adjusted(result, decisions, lateness(DAILY, flag, decisions, expected=True))
    assert (summarise(final).lateness, final.hand_in.undecided) == (label, undecided)
