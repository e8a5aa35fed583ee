"""Scores that may be wrong do not leave in silence."""

import pytest
from harness import build, grade_folder, write_tree
from review.review_course import RIGHT, SUITE, WRONG, fill_in, reported, row

BOOK = "Username,Lab\nann,\n"
FLAGS = ("--column", "Lab", "--points", "10")


def test_the_runs_warnings_are_printed(exporter):
    results = '{"warnings": ["Not graded alike."], "submissions": [%s]}'
    ann = '{"id": "ann", "status": "graded", "score": 1, "max_score": 10}'
    (exporter.folder / "results.json").write_text(results % ann)
    assert "Not graded alike." in exporter.fill(BOOK, *FLAGS).printed


@pytest.mark.slow
def test_an_unapplied_sheet_is_refused_and_an_outdated_review_named(exporter):
    assignment, source, _ = build(exporter.home, SUITE, {"ann": WRONG})
    out = exporter.folder
    grade_folder(assignment, source, out)
    fill_in(out, row("ann", "deduct", name="No decision"))
    unchanged = exporter.fill(BOOK, *FLAGS)
    assert (unchanged.status, "grader report" in unchanged.printed) == (0, False)

    fill_in(out, row("ann", "override", "0", "No real attempt"))
    (out / "results.json").touch()
    refused = exporter.fill(BOOK, *FLAGS)
    assert (refused.status, "grader report" in refused.printed) == (2, True)
    reported(out)
    applied = exporter.fill(BOOK, *FLAGS)
    assert (applied.status, "work changed" in applied.printed) == (0, False)

    write_tree(source, {"ann/work.py": RIGHT})
    grade_folder(assignment, source, out)
    assert "ann: The work changed after its review" in exporter.fill(BOOK, *FLAGS).printed

    fill_in(out, row("ann", "deduct", "lots", "Faulty"))
    assert exporter.fill(BOOK, *FLAGS).status == 2
