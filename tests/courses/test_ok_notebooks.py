"""Notebooks that Berkeley's ok checks. The sample is model-written."""

import json

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree
from ipynb import notebook

CELLS = [
    "from client.api.notebook import Notebook\nok = Notebook('lab.ok')\nok.auth()\nside = 3",
    "area = side * side",
    "_ = ok.grade('q1')",
    "area = int(open('area.txt').read())",
    "_ = ok.submit()",
]


def question(points, *examples):
    suite = {"type": "doctest", "cases": [{"code": one} for one in examples]}
    return "test = " + repr({"name": "Area", "points": points, "suites": [suite]})


def changed(old="", new=""):
    return notebook(*(cell.replace(old, new) for cell in CELLS))


SOURCE = {
    "lab.ok": json.dumps({"src": ["lab.ipynb"], "tests": {"tests/q*.py": "ok_test"}}),
    "lab.ipynb": changed(),
    "area.txt": "16",
    "tests/q1.py": question(2, ">>> area > 0\nTrue", ">>> area\n9"),
    "tests/q2.py": question(1, ">>> area\n16"),
}


@pytest.mark.slowest
def test_a_suite_is_all_or_nothing_and_is_tested_where_the_notebook_grades_it(tmp_path):
    made = run("import", write_tree(tmp_path / "source", SOURCE), "-o", tmp_path / "new")
    assert "gets 3 / 3" in made.stdout, made.stdout + made.stderr
    students = {"adds": changed("side * side", "side + side"), "text": changed("int(", "str(")}
    write_tree(tmp_path / "class", {f"{name}/lab.ipynb": data for name, data in students.items()})
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"adds": 1, "text": 2}


@pytest.mark.parametrize(("start", "format"), [("", "ok"), ("import otter\n", "otter")])
def test_the_notebook_says_whose_tests_they_are(tmp_path, start, format):
    draft = drafted(tmp_path, SOURCE | {"lab.ipynb": changed("side = 3", f"{start}side = 3")})
    assert {one["format"] for one in draft.criteria} == {format}
    assert (draft.files, draft.data, draft.packages) == (["lab.ipynb"], ["area.txt"], [])
