"""What the class page and the staff pages need from a real run."""

import re

import pytest
from harness import build, grade_folder, run, write_tree
from ipynb import notebook

pytestmark = pytest.mark.slow

RIGHT = "def twice(n):\n    return 2 * n\n"
SUITE = "from work import twice\n\ndef test_twice():\n    assert twice(2) == {}\n"
SHEET = "id,action,points,reason,file,line\nann,deduct,{},Say why,work.py,2\n"


def test_only_a_name_a_folder_or_an_encoding_is_a_repair(tmp_path):
    students = {
        "clean": RIGHT,
        "line_ends": {"work.py": b"\xef\xbb\xbf" + RIGHT.replace("\n", "\r\n").encode()},
        "junk": {"work.py": RIGHT, ".DS_Store": "x", "conftest.py": ""},
        "cell": {"work.ipynb": notebook(RIGHT, "1 / 0")},
        "named": {"Work.py": RIGHT},
        "wide": {"work.py": RIGHT.encode("utf-16")},
    }
    graded = grade_folder(*build(tmp_path, SUITE.format(4), students))
    assert graded["line_ends"]["notes"] and graded["junk"]["notes"] and graded["cell"]["notes"]
    listed = (graded.output / "index.html").read_text("utf-8").partition("<h3>Files repaired")[2]
    assert re.findall(r"<bdi>(\w+)", listed.partition("</article>")[0]) == ["named", "wide"]
    assert 'id="code-work.py-L2"' in (graded.output / "staff/clean.html").read_text("utf-8")


@pytest.mark.slowest
def test_the_previous_score_lasts_until_something_is_judged_again(tmp_path):
    paths = assignment, _, out = build(tmp_path, SUITE.format(5), {"ann": RIGHT})
    write_tree(tmp_path, {"roster.csv": "id,name\nann,Ann Ray\n"})

    def beside_the_score():
        return re.findall(r'class="was">([^<]*)', (out / "index.html").read_text("utf-8"))

    def grade(*flags):
        grade_folder(*paths, "--roster", tmp_path / "roster.csv", *flags)
        return beside_the_score()

    assert grade() == []
    write_tree(assignment, {"suites/work_test.py": SUITE.format(4)})
    assert grade() == ["previous run 0"]
    for points in (1, 2):
        write_tree(out, {"review.csv": SHEET.format(points)})
        run("report", out)
        assert beside_the_score() == ["automatic 10", "previous run 0"]
    assert "Say why" in (out / "staff/ann.html").read_text("utf-8").partition('id="code"')[2]
    assert len(list(out.glob(".grader/listings/*"))) == 1
    assert grade() == ["automatic 10", "previous run 0"]
    assert grade("--only", "ann") == ["automatic 10"]
