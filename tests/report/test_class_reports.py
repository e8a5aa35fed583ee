"""Summaries, the class page and scores.csv."""

import csv
import io

import msgspec
import pytest
from report import sample_results as samples

from grader.report.html.class_page import render_class
from grader.report.html.distribution import distribution
from grader.report.scores import render_scores
from grader.report.summary import Summary, summarise
from grader.results import Adjustment, HandIn, Identity


def rows(*results):
    table = render_scores(samples.RUN, [summarise(result) for result in results])
    return list(csv.reader(io.StringIO(table)))


def index(*results, **changes):
    run = msgspec.structs.replace(samples.RUN, **changes)
    return render_class(run, [summarise(result) for result in results])


def test_a_summary_is_small_and_can_cross_processes():
    summary = summarise(samples.failing(samples.Problem(cause="exception", message="x" * 99_999)))
    encoded = msgspec.json.encode(summary)
    assert len(encoded) < 1000
    assert msgspec.json.decode(encoded, type=Summary) == summary


def test_a_summary_gives_the_first_problem():
    assert summarise(samples.gated()).message == "Python expected ':' here."
    assert summarise(samples.untidy()).message == "5 style faults to fix"
    assert summarise(samples.perfect()).message == ""


def test_scores_tell_a_zero_from_no_score():
    assert rows(samples.partial(), samples.gated(), samples.ungraded("missing")) == [
        ["id", "status", "score", "max_score", "style", "forward", "reverse"],
        ["partial", "graded", "77.5", "100", "30", "7.5", "40"],
        ["gated", "graded", "0", "100", "0", "0", "0"],
        ["s7", "missing", "", "100", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("\t=1", r"\t=1"),
        ("a\n=1", r"a\n=1"),
        ("a;=1", "a;'=1"),
        ('a-b, "c"', 'a-b, "c"'),
        ("caf\udce9", r"caf\udce9"),
    ],
    ids=ascii,
)
def test_no_cell_is_a_formula(name, cell):
    assert rows(samples.submission(id=name))[1][0] == cell


def test_links_are_quoted():
    page = index(samples.submission(id="a b#?%é"), samples.submission(id="caf\udce9"))
    assert 'href="students/a%20b%23%3F%25%C3%A9.html"' in page
    assert 'href="students/caf%E9.html"' in page


def test_the_class_page_lists_what_needs_a_person():
    odd = samples.submission(attention=["An odd trace."])
    page = index(*samples.whole_class(), odd, ignored=["notes.docx"], warnings=["A stray row."])
    assert "A stray row." in page
    assert page.count("The suite is missing.") == 1
    for part in ("no score for 2 students", "An odd trace.", "Nothing handed in", "notes.docx"):
        assert part in page


def test_ungraded_work_does_not_lower_the_mean():
    page = index(samples.perfect(), samples.wrong(), samples.ungraded("missing"))
    assert "<dt>Mean</dt><dd>80</dd>" in page


def test_a_run_without_confinement_says_so_first():
    assert "No sandbox" not in index(samples.perfect())
    page = index(samples.perfect(), confinement=[])
    assert page.index("No sandbox") < page.index("Mean")


def test_an_empty_class_has_a_page():
    assert "0 students" in index()


def test_scores_gain_what_the_download_knows_after_their_usual_columns():
    late, excused = HandIn(late=True), [Adjustment(kind="extension")]
    table = rows(
        samples.submission(identity=Identity(name="=Student", section="Lab 2"), hand_in=late),
        samples.submission(hand_in=late, adjustments=excused),
        samples.submission(hand_in=HandIn(late=False)),
        samples.ungraded("missing"),
    )
    assert [row[6:] for row in table] == [
        ["reverse", "name", "section", "lateness"],
        ["40", "'=Student", "Lab 2", "late"],
        ["40", "", "", "extension"],
        ["40", "", "", "on time"],
        ["", "", "", ""],
    ]


def test_the_distribution_counts_a_zero_but_not_missing_work():
    nearly = msgspec.structs.replace(samples.perfect(), score=99.999)
    page = index(samples.gated(), samples.ungraded("missing"), nearly, samples.perfect())
    for band in ("0 to under 10", "90 to under 100", "100, full marks"):
        assert f'aria-label="{band}: 1 student"' in page


def test_the_class_page_names_the_download_and_links_only_to_staff_pages_that_exist():
    odd = samples.submission(id="odd", attention=["An odd trace."])
    page = index(odd, samples.perfect(), samples.ungraded("missing"), download="Moodle")
    assert "Download: Moodle." in page
    assert "Files repaired" in page
    assert 'href="staff/odd.html"' in page
    assert 'href="staff/perfect.html"' in page
    assert "staff/s7.html" not in page


def test_the_bands_of_a_distribution_start_at_whole_scores():
    scores = [0, 13, 22.5, 23]
    students = [Summary(id=str(n), status="graded", score=n, max_score=23) for n in scores]
    filled = [band.words for band in distribution(students, 23) if band.students]
    assert filled == ["0 to under 3", "12 to under 15", "21 to under 23", "23, full marks"]
