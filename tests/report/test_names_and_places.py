"""Names are shown as they are written, and a fault is shown where it is."""

import pytest
from harness import grade, settings

from grader.intake import names
from grader.report.difference import compare
from grader.report.html.excerpts import Excerpts
from grader.results import Finding
from grader.review.ids import TypedIds, id_cell
from grader.text.wording import one_line

PERSIAN = "نیک\u200cبخت"
JOINED = [PERSIAN, "ශ්\u200dරී", "രാമന്\u200d", "👩🏽\u200d💻", "❤\ufe0f\u200d🔥"]


@pytest.mark.parametrize("name", JOINED)
def test_a_joiner_that_spells_a_name_is_kept(name):
    assert one_line(name) == names.printable(name) == name
    assert one_line(f"{name}\u202e\x1b") == f"{name}\\u202e\\x1b"
    assert names.printable(f"{name}\u202e\x1b") == f"{name}%E2%80%AE%1B"


@pytest.mark.parametrize("text", ["a\u200cb", "é\u200d", "\u200cع", "ع \u200d", "ع\u200c\u200c"])
def test_a_joiner_that_only_hides_is_spelled_out(text):
    assert one_line(text).count("\\u200") == names.printable(text).count("%E2") == 1


def test_a_sheet_that_spells_a_joiner_out_still_finds_its_student():
    earlier = id_cell(PERSIAN.replace("\u200c", "%E2%80%8C"), "utf-8")
    for cell in (earlier, id_cell(PERSIAN, "utf-8"), id_cell(PERSIAN, "ascii")):
        assert TypedIds([PERSIAN, "ann"]).find(cell) == PERSIAN


@pytest.mark.parametrize(
    ("expected", "actual", "told"),
    [
        (repr(" "), repr("x"), " is at character 1: expected a space, got 'x'."),
        (repr("x"), repr("x "), " is at character 2: expected nothing more, got a space."),
        (repr("a\tb c"), repr("a\tb  c"), " is at character 5: expected 'c', got a space."),
        (repr("a\nb"), repr("a\nb "), " is at line 2, character 2: expected nothing more, got"),
        (
            repr("it is all so good"),
            repr("it's all so good"),
            ' is at character 3: expected a space, got "\'".',
        ),
        (repr(b"ab "), repr(b"ab"), " is at character 3: expected a space, got nothing more."),
        ("'a b and so o...", "'a  b and so ...", " is at character 3: expected 'b', got a space."),
        ("...a b c d'", "...a b c d '", ': expected "\'", got a space.'),
        ("['a', 'b']", "['a', 'b ']", ': expected "\'", got a space.'),
    ],
)
def test_a_place_is_counted_in_the_string_itself(expected, actual, told):
    assert compare(expected, actual, context=60).note.startswith(f"The first difference{told}")


def test_a_line_with_faults_beyond_the_limit_is_not_drawn_as_clean():
    findings = [Finding("a.py", line, 2, "E225", "no space") for line in range(1, 1000)]
    findings.append(Finding("a.py", 1000, 1, "E741", "a name"))
    files, others = Excerpts({"a.py": "l=1\n" * 1000}).style_listing(findings)
    assert others["E225"]
    assert files["a.py"][-1].number == 1000
    assert all(line.at_fault for line in files["a.py"])


@pytest.mark.slow
def test_a_graded_page_has_the_name_and_every_style_fault(tmp_path):
    style = '[[criteria]]\nid = "style"\nkind = "style"\npoints = 1'
    students = {PERSIAN: "x=[1,2,3]\n" * 50, "flood": "x=1\n" * 5000}
    graded = grade(tmp_path, "def test_a(): pass", students, toml=settings(criterion=style))
    assert f"\n{PERSIAN},graded," in (graded.output / "scores.csv").read_text("utf-8")
    page = graded.page(PERSIAN)
    assert f">{PERSIAN}</bdi>" in page
    assert (page.count("line at-fault"), page.count('class="caret"')) == (50, 150)
    assert page.count("(columns 5 and 7)") == 50
    assert len(graded.page("flood")) < 120_000
