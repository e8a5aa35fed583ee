"""The gradebook gets only current scores, equal to those on the pages."""

import os

import pytest
from harness import build, grade_folder, run, settings, write_tree
from review.review_course import RIGHT, SUITE, fill_in, reported, row

from grader.errors import InputError
from grader.grading import reporting
from grader.grading.store import Store
from grader.results import SubmissionResult
from grader.text.numbers import points

BOOK = "Username,Lab\nann,\n"
COLUMN = ("--column", "Lab")


@pytest.mark.parametrize(
    ("score", "full"), [(8.125, 10), (2.675, 10), (1.005, 10), (9.999, 10), (8.125, 8.125)]
)
def test_the_gradebook_has_the_pages_number(exporter, score, full):
    exporter.results({"id": "ann", "score": score, "max_score": full})
    assert exporter.fill(BOOK, *COLUMN).text.split()[-1] == f"ann,{points(score, full)}"
    assert points(8.125, 10) == "8.13"


def test_a_record_that_is_cut_anywhere_is_not_used(tmp_path):
    store, result = Store(tmp_path), SubmissionResult(id="a", status="graded", score=1, max_score=1)
    store.private.mkdir()
    store.save_judged(result, "key")
    store.save_final(result, "key")
    assert store.reusable({"a": "key"}) and store.final("a")
    paths = list(store.private.glob("*/a.json"))
    whole = paths[0].read_bytes()
    for size in [*range(0, len(whole), 7), whole.index(b"\n") + 1, len(whole) - 1]:
        for path in paths:
            path.write_bytes(whole[:size])
        assert not store.reusable({"a": "key"}) and not store.final("a")
        with pytest.raises(InputError, match="grader grade"):
            store.final_result("a")


@pytest.mark.slowest
def test_an_unfinished_run_is_refused_and_cut_records_are_made_again(exporter, monkeypatch):
    assignment, source, _ = build(exporter.home, SUITE, {"ann": RIGHT})
    out, store = exporter.folder, Store(exporter.folder)
    grade_folder(assignment, source, out)
    fill_in(out, row("ann", "deduct", "1", "Untidy"))
    reported(out)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(reporting, "_write_reports", interrupt)
        reported(out)
    assert exporter.fill(BOOK, *COLUMN).status == 2
    reported(out)
    assert exporter.fill(BOOK, *COLUMN).text.endswith("ann,9\n")

    store.save_judged(store.judged_result("ann"), "of a regrade that was stopped")
    assert "did not finish" in exporter.fill(BOOK, *COLUMN).printed
    assert exporter.run("--feedback", "back.zip").status == 2

    for record in store.private.glob("*/ann.json"):
        record.write_bytes(record.read_bytes()[:-20])
    assert grade_folder(assignment, source, out).scores == {"ann": 9}
    write_tree(assignment, {"assignment.toml": settings("[deadline]\ndue = 2031-03-05T00:00:00Z")})
    done = exporter.fill(BOOK, *COLUMN)
    assert done.text.endswith("ann,9\n") and "[deadline] has changed" in done.printed


def interrupt(*_):
    raise KeyboardInterrupt


def test_all_whose_lateness_is_undecided_are_named(exporter):
    names = [f"s{number}" for number in range(12)]
    exporter.results({"id": "ann"}, *({"id": id, "hand_in": {"undecided": True}} for id in names))
    done = exporter.fill(BOOK + "".join(f"{name},\n" for name in names), *COLUMN)
    (warning,) = (line for line in done.printed.splitlines() if "undecided" in line)
    assert all(name in warning for name in names) and "ann" not in warning


@pytest.mark.parametrize(
    ("others", "cause"), [([], "nothing handed in"), ([{"id": "61007"}], "names students")]
)
def test_filling_no_row_is_a_warning_with_its_cause(exporter, others, cause):
    exporter.results({"id": "ann", "status": "missing", "score": None}, *others)
    warning = exporter.fill(BOOK, *COLUMN).printed.splitlines()[-1]
    assert "No row" in warning and cause in warning


@pytest.mark.slow
def test_ids_are_the_same_in_an_ascii_locale(tmp_path):
    assignment, source, out = build(tmp_path, SUITE, {"Zoë 李": RIGHT})
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    book = write_tree(tmp_path, {"é.csv": "Name,Lab\nZoë 李,\n"}) / "é.csv"
    assert grade_folder(assignment, source, out, "--roster", book, env=env).scores == {"Zoë 李": 10}
    run("export", out, "--gradebook", book, "-o", tmp_path / "filled.csv", *COLUMN, env=env)
    assert (tmp_path / "filled.csv").read_text("utf-8").endswith("Zoë 李,10\n")
