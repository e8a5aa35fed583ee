"""What the instructor types is applied, shown to the student, and never lost."""

import csv
import io
import shutil

import pytest
from harness import grade, grade_folder, run, write_tree
from review.review_course import RIGHT, SUITE, TOML, WRONG, changes, fill_in, reported, row, words

from grader.errors import InputError
from grader.review.ids import TypedIds, id_cell

STUDENTS = {"ann": RIGHT, "0042": RIGHT, "zero": WRONG, "broken": "def (", "absent": {}}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    assert grade(folder, SUITE, STUDENTS, toml=TOML).status == 0
    return folder


@pytest.fixture
def out(first_run, tmp_path):
    return shutil.copytree(first_run / "out", tmp_path / "out")


def test_a_new_sheet_has_rows_to_fill_in_and_changes_nothing(out):
    rows = list(csv.reader(io.StringIO((out / "review.csv").read_text("utf-8-sig"))))
    assert [one[2:4] for one in rows if one[0] == "#0042"] == [["mark", "essay"], ["deduct", ""]]
    assert [one[2] for one in rows if one[0] == "absent"] == ["deduct"]
    before = {path: path.stat().st_mtime_ns for path in out.glob("students/*")}
    assert reported(out).printed == ""
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_report_applies_each_kind_of_row_and_the_student_sees_why(out):
    fill_in(
        out,
        row("ann", "deduct", "2,5", "Unclear <b>names</b>", file="WORK.py", line="2"),
        row("ANN", "Mark", "4", "Well argued"),
        row("ann", "comment", "", "See me about this"),
        row("#0042", "deduct", "-15", "Copied"),
    )
    done, graded = run("report", out), reported(out)
    assert done.returncode == 0
    assert "ann: 10 -> 11.5 (essay +4, review or deadline -2.5)" in done.stdout
    assert (graded["ann"]["score"], graded["ann"]["automatic_score"]) == (11.5, 10)
    assert changes(graded, "ann") == [("mark", 4), ("deduction", -2.5), ("comment", 0)]
    assert (graded["0042"]["score"], changes(graded, "0042")) == (0, [("deduction", -10)])
    page = words(graded.page("ann"))
    assert all(text in page for text in ("Unclear <b>names</b>", "Well argued", "See me about"))
    assert "Copied" not in page
    assert "ann,graded,11.5" in (out / "scores.csv").read_text("utf-8-sig")


def test_removing_a_row_undoes_it(out):
    sheet, page = (out / "review.csv").read_bytes(), reported(out).page("ann")
    fill_in(out, row("ann", "deduct", "1", "Untidy"))
    assert reported(out).scores["ann"] == 9
    (out / "review.csv").write_bytes(sheet)
    assert (reported(out).scores["ann"], reported(out).page("ann")) == (10, page)


def test_only_an_override_gives_points_to_gated_or_missing_work(out):
    fill_in(out, row("broken", "mark", "5"), row("absent", "deduct", "1", "Untidy"))
    graded = reported(out)
    assert (graded.scores["broken"], graded.scores["absent"]) == (0, None)
    assert all("not applied" in graded[one]["attention"][0] for one in ("broken", "absent"))
    assert "not applied" in (out / "staff/broken.html").read_text("utf-8")
    fill_in(out, *(row(one, "override", "1.2E+01", "Shown in person") for one in STUDENTS))
    graded = reported(out)
    assert graded.scores == dict.fromkeys(STUDENTS, 12)
    assert "unmarked" not in [one["status"] for one in graded["ann"]["criteria"]]
    assert "Shown in person" in graded.page("absent")


def test_zero_and_nothing_handed_in_differ(out):
    graded = reported(out)
    assert [(graded[one]["status"], graded[one]["score"]) for one in ("zero", "absent")] == [
        ("graded", 0),
        ("missing", None),
    ]
    table = (out / "scores.csv").read_text("utf-8-sig")
    assert "zero,graded,0," in table and "absent,missing,," in table


def test_every_fault_is_listed_and_nothing_is_touched(out):
    faults = {
        "Did you mean #0042?": row("42", "deduct", "1", "Untidy"),
        "`reason` is empty": row("ann", "override", "3"),
        "`action` is 'bonus'": row("ann", "bonus", "1", "Neat"),
        "from 0 to 5": row("zero", "mark", "6"),
        "`points` is '10%'": row("ann", "deduct", "10%", "Untidy"),
        "cannot add points": row("ann", "deduct", "+1", "Neat"),
        "Did you mean work.py?": row("ann", "comment", "", "Here", file="wrok.py"),
        "either number may be the month": row("ann", "extend", when="3/4/2026"),
        "no meaning for comment": row("ann", "comment", "2", "Untidy"),
        "already has this mark": row("ann", "mark", "2"),
    }
    fill_in(out, row("ann", "mark", "1"), *faults.values())
    before = {path: path.read_bytes() for path in out.glob("*.*") if path.is_file()}
    done = run("report", out)
    assert done.returncode == 2
    listed = done.stderr.splitlines()[1:]
    assert [fault in line for fault, line in zip(faults, listed, strict=True)] == [True] * 10
    assert listed[0].startswith("  line 11 (42): ")
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("encoding", "separator", "above"),
    [("cp1252", ";", "sep=;\r\n"), ("utf-16", "\t", "Week 3\r\n\r\n"), ("utf-8", ",", "")],
)
def test_rows_are_added_in_the_sheets_own_form(out, encoding, separator, above):
    lines = ["Reason|ID|Points|Action|My notes", "Déjà vu|ann|1|deduct|private"]
    typed = (above + "\r\n".join(lines).replace("|", separator)).encode(encoding)
    (out / "review.csv").write_bytes(typed)
    graded = reported(out)
    assert "Déjà vu" in graded.page("ann") and "private" not in words(graded.page("ann"))
    after = (out / "review.csv").read_bytes()
    assert after.startswith(typed)
    assert "|zero||deduct|".replace("|", separator) in after.decode(encoding).split("\r\n")
    assert (reported(out).scores["ann"], (out / "review.csv").read_bytes()) == (9, after)


def test_a_sheet_that_is_open_is_applied_but_not_added_to(out):
    typed = "id,action,points,reason\nann,deduct,1,Untidy\n"
    write_tree(out, {"review.csv": typed, ".~lock.review.csv#": ""})
    graded = reported(out)
    assert (graded.scores["ann"], (out / "review.csv").read_text()) == (9, typed)
    assert "is open in a spreadsheet" in graded.printed
    assert "is open in a spreadsheet" in (out / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (b"PK\x03\x04", "save it as"),
        (b"id,action,reason\n", "no column `points`"),
        (b"id,action,points,reason,partner\n", "no column `partners`"),
        (b"id,action,points,reason\nann,deduct,1,One, two\n", "more cells than the header"),
        (b'id,action,points,reason\nann,deduct,1,"One\nzero,deduct,1,Two\n', "never closed"),
    ],
)
def test_an_unreadable_sheet_is_refused_and_left_alone(out, sheet, message):
    (out / "review.csv").write_bytes(sheet)
    with pytest.raises(InputError, match=message):
        reported(out)
    assert (out / "review.csv").read_bytes() == sheet


def test_a_regrade_keeps_the_review_and_says_whose_work_changed(first_run, out, tmp_path):
    fill_in(out, row("ann", "deduct", "1", "Untidy"), row("#0042", "deduct", "2", "Untidy"))
    fill_in(out, row("zero", "comment", "", "Try again"))
    typed = (out / "review.csv").read_bytes()
    source = shutil.copytree(first_run / "class", tmp_path / "class")
    write_tree(source, {"ann/work.py": RIGHT + "# tidier\n", "new/work.py": RIGHT})
    shutil.rmtree(source / "zero")
    graded = grade_folder(first_run / "assignment", source, out)
    assert [graded.scores[one] for one in ("ann", "0042", "new")] == [9, 8, 10]
    assert "changed after its review" in graded["ann"]["attention"][0]
    assert graded["0042"]["attention"] == []
    assert "rows for zero" in graded.printed and not (out / "students/zero.html").exists()
    sheet = (out / "review.csv").read_bytes()
    assert sheet.startswith(typed) and b"new,,deduct" in sheet
    assert reported(out)["ann"]["attention"]
    (out / "review.csv").write_bytes(sheet.replace(b"1,Untidy,,,,,", b"1,Untidy,,,,,yes"))
    assert reported(out)["ann"]["attention"] == []


@pytest.mark.parametrize(
    "id", ["0042", "1e5", "=1+1", "-x", "@a", "mar1", "TRUE", "#7", "a;=b", "a%41", "李", " a "]
)
def test_ids_are_written_so_that_a_spreadsheet_keeps_them(id):
    cell = id_cell(id, "cp1252").encode("cp1252").decode("cp1252").strip()
    assert cell.startswith("#") and ";" not in cell
    assert TypedIds([id, "7", "42", "aA"]).find(cell) == id


def test_report_needs_a_graded_folder(tmp_path):
    with pytest.raises(InputError, match="holds no graded class"):
        reported(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_natural_rows_are_taken_and_a_short_mark_is_no_failure(out):
    fill_in(
        out,
        row("ann", "mark", "3", "Thin", file="work.py", line="2"),
        row("ann", "deduct", "1", "Untidy", criterion="tests"),
        row("broken", "mark", "1"),
    )
    graded = reported(out)
    assert changes(graded, "ann") == [("mark", 3), ("deduction", -1)]
    assert graded["ann"]["adjustments"][0]["place"]["line"] == 2
    assert graded["ann"]["criteria"][-1]["status"] == "failed"
    page, index = graded.page("ann"), (out / "index.html").read_text("utf-8")
    assert "The essay Marked" in words(page) and "icon failed" not in page
    assert '<td class="points marked">3</td>' in index
    assert "<code>override</code>" in index and "`override`" not in index
