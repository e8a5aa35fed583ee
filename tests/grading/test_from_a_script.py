"""The example in the manual's page on Python runs as it is written."""

import re
import subprocess
import sys

import pytest
from harness import ROOT, build

from grader.errors import InputError
from grader.grading import grade

SUITE = "from work import f\n\ndef test_f():\n    assert f() == 1\n"


def test_the_documented_script_grades_a_class(tmp_path):
    students = {"ann": "def f(): return 1", "bo": "def f(): return 2", "cy": {}}
    assignment, source, _ = build(tmp_path, SUITE, students)
    assignment.rename(tmp_path / "week1")
    source.rename(tmp_path / "submissions")
    page = (ROOT / "docs/reference/python.md").read_text("utf-8")
    script = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.splitlines() == [
        "ann graded 10 []",
        "bo graded 0 ['tests']",
        "cy missing None []",
    ]
    assert (tmp_path / "reports/students/bo.html").is_file()


@pytest.mark.parametrize(("source", "jobs"), [("nowhere", None), ("class", 0)])
def test_bad_input_raises(tmp_path, source, jobs):
    assignment, _, output = build(tmp_path, SUITE, {"ann": "def f(): return 1"})
    with pytest.raises(InputError, match="does not exist" if jobs is None else "`jobs` is 0"):
        grade(assignment, tmp_path / source, output, jobs=jobs)
