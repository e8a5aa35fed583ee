"""From a model-written download to the filled gradebook, through the real commands."""

import zipfile

import pytest
from harness import build, grade_folder, run

pytestmark = pytest.mark.slow

SUITE = "from work import double\n\ndef test_double():\n    assert double(2) == 4\n"
RIGHT = "def double(x):\n    return 2 * x\n"
WRONG = "def double(x):\n    return x\n"


def round_trip(tmp_path, download, book, *flags, encoding="utf-8", blank="", roster=False):
    """`book` has a `{}` for each student's cell. Returns it filled, and what `export` printed."""
    assignment, _, output = build(tmp_path, SUITE, {})
    source, gradebook, filled = (tmp_path / name for name in ("all.zip", "book.csv", "filled.csv"))
    with zipfile.ZipFile(source, "w") as archive:
        for name, text in download.items():
            archive.writestr(name, text)
    gradebook.write_bytes(book.replace("{}", blank).encode(encoding))
    graded = grade_folder(assignment, source, output, *(["--roster", gradebook] * roster))
    assert graded.status == 0, graded.printed
    done = run("export", output, "--gradebook", gradebook, "-o", filled, *flags, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    return filled.read_bytes().decode(encoding), done.stdout


def feedback(tmp_path):
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.quick
def test_canvas(tmp_path):
    download = {
        "quillmara_4101_880012_work-1.py": RIGHT,
        "okaforben_LATE_4102_880047_work.py": WRONG,
    }
    book = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Sample (30412)\n"
        "    Points Possible,,,,,2.50\n"
        '"Quill, Mara",4101,0042,mquill,A,{}\n'
        '"Okafor, Ben",4102,0043,bokafor,A,{}\n'
        '"Quill, Mara",4103,0044,mquill2,B,{}\n'
    )
    flags = ("--feedback", "back.zip", "--sources", "code")
    filled, printed = round_trip(tmp_path, download, book, *flags, roster=True)
    assert filled == book.format("2.5", "0", "")
    assert "Left unfilled, nothing handed in (1)" in printed
    assert set(feedback(tmp_path)) == {
        "quillmara_4101_880012_feedback.html",
        "okaforben_LATE_4102_880047_feedback.html",
    }
    assert {path.read_text() for path in tmp_path.glob("code/*/work.py")} == {RIGHT, WRONG}


def test_moodle(tmp_path):
    mara, ben = "Mara Quill_5501_assignsubmission_file", "Ben Okafor_5502_assignsubmission_file"
    book = (
        'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
        '"Participant 5502","Ben Okafor",Submitted,{},100.00,-\n'
        '"Participant 5501","Mara Quill",Submitted,{},100.00,-\n'
    )
    download = {f"{mara}/work.py": RIGHT, f"{ben}/work.py": WRONG}
    filled, _ = round_trip(tmp_path, download, book, "--feedback", "back.zip", encoding="utf-8-sig")
    assert filled == book.format("0", "100")
    pages = feedback(tmp_path)
    assert "Mara Quill" in pages[f"{mara}/feedback.html"]
    assert "Mara Quill" not in pages[f"{ben}/feedback.html"]


def test_blackboard(tmp_path):
    download = {}
    for login, name, code in (("mquill", "Mara Quill", RIGHT), ("b_okafor", "Ben Okafor", WRONG)):
        stem = f"Sample_{login}_attempt_2031-03-04-21-07-55"
        download[f"{stem}_work.py"] = code
        download[f"{stem}.txt"] = (
            f"Name: {name} ({login})\nAssignment: Sample\n\n"
            f"Files:\n\tOriginal filename: work.py\n\tFilename: {stem}_work.py\n"
        )
    book = (
        '"Last Name"\t"First Name"\t"Username"\t"Sample [Total Pts: 20 Score] |730019"\r\n'
        '"Okafor"\t"Benjamin"\t"b_okafor"\t"{}"\r\n"Quill"\t"Mara"\t"mquill"\t"{}"\r\n'
    )
    filled, _ = round_trip(tmp_path, download, book, encoding="utf-16", blank="Needs Grading")
    assert filled == book.format("0", "20")


def test_brightspace(tmp_path):
    latest = "61007-90412 - Mara Quill - Mar 4, 2031 907 PM"
    ben = "61008-90412 - 20310043 Okafor - Mar 4, 2031 815 AM"
    download = {
        "61007-90412 - Mara Quill - Mar 4, 2031 110 PM/work.py": WRONG,
        f"{latest}/work.py": RIGHT,
        f"{ben}/work.py": WRONG,
        "index.html": "<html></html>",
    }
    book = (
        "OrgDefinedId,Username,Last Name,First Name,"
        "Sample Points Grade <Numeric MaxPoints:5 Weight:5>,End-of-Line Indicator\r\n"
        "#20310042,#mquill,Quill,Mara,{},#\r\n#20310043,#bokafor,Okafor,Ben,{},#\r\n"
    )
    filled, _ = round_trip(tmp_path, download, book, "--feedback", "back.zip")
    assert filled == book.format("5", "0")
    assert set(feedback(tmp_path)) == {f"{latest}/feedback.html", f"{ben}/feedback.html"}


def test_two_gradescope_submitters_get_a_row_each(tmp_path):
    metadata = (
        "submission_7001:\n  :submitters:\n"
        "  - :name: Mara Quill\n    :sid: '0042'\n    :email: mquill@example.edu\n"
        "  - :name: Ben Okafor\n    :sid: '0043'\n    :email: bokafor@example.edu\n"
        "  :created_at: 2031-03-04 21:07:55.120000000 Z\n"
    )
    download = {"submission_metadata.yml": metadata, "submission_7001/work.py": RIGHT}
    book = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Sample (30412)\nPoints Possible,,,,,20\n"
        '"Quill, M",4101,0042,mq,A,{}\n"Okafor, B",4102,0043,bo,A,{}\n'
    )
    filled, _ = round_trip(tmp_path, download, book, "--sources", "code")
    assert filled == book.format("20", "20")
    assert len(list((tmp_path / "code").iterdir())) == 1


def test_a_moodle_group_with_its_worksheet(tmp_path):
    book = (
        'Identifier,"Full name",Group,Grade,"Maximum Grade"\n'
        '"Participant 5501","Mara Quill","Team Three",{},10.00\n'
        '"Participant 5502","Ben Okafor","Team Three",{},10.00\n'
        '"Participant 77","Ida Voss","Team Four",{},10.00\n'
    )
    download = {"Team Three_77_assignsubmission_file/work.py": RIGHT}
    filled, _ = round_trip(tmp_path, download, book, "--feedback", "back.zip", roster=True)
    assert filled == book.format("10", "10", "")
    assert list(feedback(tmp_path)) == ["Team Three_77_assignsubmission_file/feedback.html"]
