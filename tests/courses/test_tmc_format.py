"""Exercises for TestMyCode. The samples, and the small tmc package in them, are model-written."""

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree

from grader.authoring.importing.packages import is_installed
from grader.errors import InputError

SUITE = """
import importlib
import unittest
from unittest.mock import patch
from tmc import points
from tmc.utils import get_stdout

SECOND = "1.greet-2"
LISTED = ["figure.py"]

def greeted(name):
    with patch("builtins.input", return_value=name):
        importlib.reload(importlib.import_module("src.greet"))
    return get_stdout().splitlines()

@points("1.greet-1")
class Greets(unittest.TestCase):
    def test_name(self):
        self.assertIn("Ada", greeted("Ada")[-1])

    @points(SECOND)
    def test_word(self):
        self.assertEqual(greeted("Ada")[-1], "Hi Ada")

class Ends(unittest.TestCase):
    @points(SECOND)
    def test_name(self):
        self.assertEqual(greeted("")[-1], "Hi")

    def test_nothing(self):
        self.assertTrue(greeted("x"))
"""
WORK = 'print((open("src/word.txt").read() + " " + input()).strip())\n'
SOURCE = {
    ".tmcproject.yml": "tests_timeout_ms: 20000\n",
    "src/greet.py": WORK,
    "src/word.txt": "Hi",
    "test/__init__.py": "",
    "test/test_greet.py": SUITE,
    "tmc/__init__.py": "from .points import points",
    "tmc/__main__.py": "import django",
    "tmc/points.py": "def points(*names):\n    return lambda test: test",
    "tmc/utils.py": "import sys\ndef get_stdout():\n    return sys.stdout.getvalue().strip()",
}


@pytest.mark.slowest
def test_a_point_is_earned_when_all_its_tests_pass(tmp_path):
    made = run("import", write_tree(tmp_path / "source", SOURCE), "-o", tmp_path / "new")
    assert "gets 2 / 2" in made.stdout, made.stdout + made.stderr
    assert (tmp_path / "new/test/test_greet.py").read_text() == SUITE
    students = {
        "right": "name = input()\nprint('Hi', name)",
        "first_only": "print('Hi', input() or 'you')",
        "other_word": "print('Hello', input())",
    }
    write_tree(
        tmp_path / "class", {f"{name}/src/greet.py": text for name, text in students.items()}
    )
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"right": 2, "first_only": 1, "other_word": 0}
    assert not any(one.get("shared_isolation") for one in graded["right"]["criteria"])


def test_each_test_is_in_a_criterion_under_its_shortest_name(tmp_path):
    draft = drafted(tmp_path, SOURCE)
    assert [(one["id"], one["points"], one["only"]) for one in draft.criteria] == [
        ("1.greet-1", 1, ["Greets"]),
        ("1.greet-2", 1, ["test_word", "Ends::test_name"]),
        ("other_tests", 0, ["test_nothing"]),
    ]
    assert {one["timeout"] for one in draft.criteria} == {20}
    assert (draft.files, draft.data, draft.packages) == (["src/greet.py"], ["src/word.txt"], [])


@pytest.mark.parametrize("path", ['"test/tmp.txt"', '"./test/" + name', 'join("test", name)'])
def test_tests_that_write_into_their_folder_find_it_there(tmp_path, path):
    suite = f"{SUITE}\ndef save(name): open({path}, 'w')"
    draft = drafted(tmp_path, SOURCE | {"test/test_greet.py": suite})
    assert [one for one in draft.data if one.startswith("test/") and one in draft.written]


def test_the_courses_own_copy_gives_a_solution_and_a_starter(tmp_path):
    marked = "def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n    # STUB: pass\n"
    draft = drafted(tmp_path, SOURCE | {"src/greet.py": marked})
    assert draft.solution == {"src/greet.py": marked.encode()}
    assert draft.starter == {"src/greet.py": b"def f():\n    pass\n"}


def test_work_that_no_test_loads_needs_none_of_its_packages(tmp_path):
    suite = SUITE.replace("src.greet", "this")
    files = {"test/test_greet.py": suite, "src/greet.py": "import torch"}
    draft = drafted(tmp_path, SOURCE | files)
    assert "may pass any work" in draft.notes[0]
    assert all(map(is_installed, draft.packages))


def test_what_tmc_keeps_from_students_is_hidden(tmp_path):
    marked = SUITE.replace("    def test_nothing", "    # BEGIN HIDDEN\n    def test_nothing")
    files = {"test/test_greet.py": marked + "# END HIDDEN", "test/test_Hidden.py": SUITE}
    first, _, others = drafted(tmp_path, SOURCE | files).criteria
    assert (first["suite"], first["hidden_suite"]) == ("test/test_greet.py", "test/test_Hidden.py")
    assert others["tests"] == {"Ends::test_nothing": {"hidden": True}}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({name: text for name, text in SOURCE.items() if name[:4] != "tmc/"}, "no tmc/ folder"),
        (SOURCE | {".tmcproject.yml": "django: site"}, "site/config/settings.py"),
        (SOURCE | {"test/test_book.py": "import tmc, nbformat"}, "run the student's notebook"),
        (SOURCE | {"test/test_greet.py": SUITE.replace('"1.greet-2"', "name()")}, "is computed"),
    ],
)
def test_what_cannot_be_brought_over_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        drafted(tmp_path, files)
