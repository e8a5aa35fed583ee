"""An output folder of release 0.1.0 opens whole. Messages may be reworded, so none is compared."""

import base64
import csv
import json
import os
import zipfile

import pytest
from harness import run
from released.stored_course import COURSE, copy_course

STORED = COURSE / "output"
SCORES = {
    "5501": 20,
    "5502": 10.166666666666666,
    "5503": 0,
    "5504": None,
    "5505": 15,
    "5506": 17.5,
    "5507": 17.5,
    "5508": 7.333333333333333,
    "5509": 15,
    "5510": 8,
}
# Each with its kind, its points and the words that were typed into the sheet.
ADJUSTMENTS = {
    "5501": [("mark", 6, ""), ("comment", 0, "Très clair, well done")],
    "5502": [("mark", 4.5, "Short names"), ("deduction", -1, "Say what m is")],
    "5503": [],
    "5504": [],
    "5505": [("mark", 5, ""), ("late", -4, "")],
    "5506": [("mark", 5.5, ""), ("deduction", -2, "No docstring"), ("extension", 0, "by email")],
    "5507": [("mark", 5.5, ""), ("deduction", -2, "No docstring"), ("extension", 0, "by email")],
    "5508": [("extension", 0, "Ill that week")],
    "5509": [("mark", 3, ""), ("late", -2, "")],
    "5510": [("override", 8, "The rule was announced late")],
}
# Out of 50, in the worksheet's order. Missing and unmarked work is left empty.
GRADES = ["50", "25.42", "0", "", "37.5", "43.75", "43.75", "", "37.5", "20"]
WITH_FEEDBACK = {
    "5501": "Mara Quill",
    "5502": "Ben Okafor",
    "5503": "Ida Voss",
    "5505": "Lena Marsk",
    "5506": "Noor Haddix",
    "5507": "Piet Lanser",
    "5509": "Omar Tessel",
    "5510": "Wren Adler",
}
# These fields of results.json must stay, but what they hold may change.
FREE = {"grader", "confinement", "warnings", "notes", "attention"}
WORDING = {"title", "reason", "message", "hint", "name", "call", "check"}


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path)


def succeed(course, *arguments):
    done = run(*arguments, cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr


def results_in(output):
    return json.loads((output / "results.json").read_text("utf-8"))


def students_in(output):
    return {one["id"]: one for one in results_in(output)["submissions"]}


def scores_in(output):
    return {id: one["score"] for id, one in students_in(output).items()}


def flagged_in(output):
    """Nobody in the stored folder needs attention, and an outdated decision would be put there."""
    return [id for id, one in students_in(output).items() if one["attention"]]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def replace_in(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))


def losses(old, new, path=()):
    """Where `new` lacks or contradicts something in `old`. Added fields are no loss."""
    field, place = (path or [""])[-1], "/".join(map(str, path))
    is_a_person = "identity" in path or "people" in path
    if field in FREE or (field in WORDING and len(path) > 1 and not is_a_person):
        if old and not new and field != "confinement":
            yield f"{place} is now empty"
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from losses(old[key], new[key], (*path, key))
            else:
                yield f"{place}/{key} is gone"
    elif field == "gates" and isinstance(new, list):  # a later release may add one
        yield from losses(*({gate["id"]: gate for gate in gates} for gates in (old, new)), path)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from losses(was, now, (*path, number))
    elif old != new:
        yield f"{place} was {old!r}, and is {new!r}"


def without_evidence(value):
    """Judging again may explain a failure differently, but not give it another cause."""
    if isinstance(value, list):
        return [without_evidence(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "cause" in value:
        return {"cause": value["cause"]}
    return {key: without_evidence(item) for key, item in value.items()}


def remove_reports(output):
    """So that what is compared afterwards is the work of this version."""
    for path in [output / "scores.csv", *output.rglob("*.html")]:
        path.unlink()


def assert_whole(output, stored_results):
    assert scores_in(output) == SCORES
    for id, student in students_in(output).items():
        found = student["adjustments"]
        assert [(one["kind"], one.get("points", 0)) for one in found] == [
            (kind, points) for kind, points, _ in ADJUSTMENTS[id]
        ], id
        page = (output / "students" / f"{id}.html").read_text("utf-8")
        for one, (_, _, typed) in zip(found, ADJUSTMENTS[id], strict=True):
            assert typed in one.get("reason", ""), id
            assert typed in page, id
    assert flagged_in(output) == []
    assert list(losses(stored_results, results_in(output))) == []
    assert (output / "scores.csv").read_bytes() == (STORED / "scores.csv").read_bytes()
    assert (output / "review.csv").read_bytes() == (STORED / "review.csv").read_bytes()
    for page in STORED.rglob("*.html"):
        assert (output / page.relative_to(STORED)).is_file()


def assert_exports(course):
    gradebook = ("--gradebook", "worksheet.csv", "-o", "filled.csv")
    succeed(course, "export", "output", *gradebook, "--feedback", "feedback.zip")
    blank = rows_of(COURSE / "worksheet.csv")
    assert rows_of(course / "filled.csv") == [
        row | {"Grade": grade} for row, grade in zip(blank, GRADES, strict=True)
    ]
    with zipfile.ZipFile(course / "feedback.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    pages = course / "output/students"
    assert packed == {
        f"{name}_{id}_assignsubmission_file/feedback.html": (pages / f"{id}.html").read_bytes()
        for id, name in WITH_FEEDBACK.items()
    }


def test_export_reads_the_folder_as_it_was_left(course):
    assert_exports(course)


def test_report_and_then_export_give_the_same_scores(course):
    remove_reports(course / "output")
    succeed(course, "report", "output")
    assert_whole(course / "output", results_in(STORED))
    assert_exports(course)


@pytest.mark.slow
def test_grading_again_keeps_the_scores_and_the_review(course):
    remove_reports(course / "output")
    succeed(course, "grade", "medians", "download", "--roster", "worksheet.csv", "-o", "output")
    assert_whole(course / "output", without_evidence(results_in(STORED)))


def test_export_knows_which_decisions_were_applied(course):
    replace_in(course / "output/review.csv", b"naming,1,", b"naming,3,")
    done = run("export", "output", "--gradebook", "worksheet.csv", "-o", "filled.csv", cwd=course)
    assert done.returncode == 2
    assert not (course / "filled.csv").exists()


def test_the_review_goes_on_from_where_it_was(course):
    output = course / "output"
    replace_in(output / "review.csv", b"Brandt,mark,clarity,,", b"Brandt,mark,clarity,2,")
    # As if the assignment had never moved, and its penalty were now doubled.
    was = json.loads((output / ".grader/course.json").read_bytes())["assignment"].encode()
    now = base64.b64encode(os.fsencode(course / "medians"))
    replace_in(output / ".grader/course.json", was, now)
    replace_in(course / "medians/assignment.toml", b"per_day = 10", b"per_day = 20")
    # As if 5502 had been reviewed on other work. A grader that forgot this would flag nobody.
    history = json.loads((output / ".grader/review.json").read_bytes())
    for decision, work in history["reviewed"].items():
        if work == history["work"]["5502"]:
            history["reviewed"][decision] = "0" * len(work)
    (output / ".grader/review.json").write_text(json.dumps(history), "utf-8")

    succeed(course, "report", "output")
    assert scores_in(output) == SCORES | {"5505": 11, "5508": 9.333333333333334, "5509": 13}
    assert flagged_in(output) == ["5502"]
