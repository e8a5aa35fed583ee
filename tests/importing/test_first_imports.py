"""What an instructor meets at a first import. All is model-written."""

import pytest
from harness import run, write_tree

WORK = "def f():\n    return 1\n"
SUITE = "import unittest, hw\nclass T(unittest.TestCase):\n    def test_it(self):\n"
SUITE += "        self.assertEqual(hw.f(), 1)\n"


@pytest.mark.slow
def test_a_helper_that_knows_gradescope_stays_with_the_tests(tmp_path):
    files = {
        "run_autograder": "cp /autograder/submission/hw.py /autograder/source/\npython run.py\n",
        "run.py": "import unittest\nunittest.defaultTestLoader.discover('tests')\n",
        "tests/hw_test.py": f"import course\nassert course.read('source/week.txt') == '1'\n{SUITE}",
        "course.py": "ROOT = '/autograder'\ndef read(name): return open(f'{ROOT}/{name}').read()\n",
        "week.txt": "1",
    }
    source, work = write_tree(tmp_path / "source", files), tmp_path / "work"
    write_tree(work, {"hw.py": WORK})
    done = run("import", source, "-o", tmp_path / "new", "--solution", work)
    printed = " ".join(done.stdout.split())
    assert done.returncode == 0, printed
    assert (tmp_path / "new/course.py").exists()
    assert "`discover` in run.py seems to find no test file" in printed
    assert "There is no starter" in printed


def test_a_folder_of_several_solutions_is_refused(tmp_path):
    source = write_tree(tmp_path / "source", {"test_hw.py": SUITE})
    works = write_tree(tmp_path / "class", {"a/hw.py": WORK + "f = 0\n", "b/hw.py": WORK})
    done = run("import", source, "-o", tmp_path / "new", "--solution", works)
    assert done.returncode == 2
    assert "several versions: a/hw.py and b/hw.py" in done.stderr
    assert not (tmp_path / "new").exists()


def test_a_folder_of_tests_alone_leads_to_the_one_above(tmp_path):
    write_tree(tmp_path / "course", {f"tests/part_{n}/test_{n}.py": SUITE for n in "12"})
    done = run("import", tmp_path / "course/tests", "-o", tmp_path / "new")
    assert done.returncode == 2
    assert f"import {tmp_path / 'course'}." in done.stderr
