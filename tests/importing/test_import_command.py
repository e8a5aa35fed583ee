"""`grader import` itself, and the scores that its assignments give. All work is model-written."""

import json
import shutil

import pytest
from harness import grade_folder, run, write_tree

from grader.handout.kit.public_files import PublicFiles
from grader.loading import load_assignment
from grader.text.files import read_files

pytestmark = pytest.mark.slow

RIGHT = """def double(n):
    return n * 2

if __name__ == "__main__":
    print("Is", double(int(input())))
"""
WRONG = RIGHT.replace("n * 2", "n + 2")
STUB = "import tools\ndef double(n):\n    pass\n"


def scores(tmp_path):
    write_tree(tmp_path / "class", {"right/hw.py": RIGHT, "wrong/hw.py": WRONG})
    return grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1").scores


def test_a_classroom_repository_keeps_its_scores(tmp_path):
    suite = b"from hw import *\r\ndef test_two(): assert double(2) == 4\r\n"
    suite += b"def test_ten(): assert double(10) == 20\r\n"
    tests = [
        {"run": "pytest test_hw.py::test_two"},
        {"run": "pytest"},
        {"run": "python hw.py", "input": "2", "output": "Is 4", "comparison": "exact"},
        {"run": "python hw.py", "input": "3", "output": r"\b6$", "comparison": "regex"},
        {"run": "python tester.py", "output": "4"},
        {"run": "python -c 'import hw; assert hw.double(0) == 0'"},
        {"run": "make check"},
    ]
    listing = [test | {"name": f"part {n}", "points": 2**n} for n, test in enumerate(tests)]
    files = {
        ".github/classroom/autograding.json": json.dumps({"tests": listing}),
        "test_hw.py": suite,
        "tester.py": "import hw\nprint(hw.double(2))",
        "hw.py": RIGHT,
    }
    before = read_files(source := write_tree(tmp_path / "source", files))
    done = run("import", source, "-o", tmp_path / "new")
    assert done.returncode == 0, done.stdout
    assert 'Not brought over: the test "part 6", worth 64' in done.stdout
    written = read_files(tmp_path / "new")
    assert (written["test_hw.py"], written["solution/hw.py"]) == (suite, RIGHT.encode())
    assert read_files(source) == before
    assert scores(tmp_path) == {"right": 63, "wrong": 1 + 4 + 16}


@pytest.mark.slowest
def test_failing_work_is_the_starter_and_tests_are_counted_as_they_run(tmp_path):
    suite = """
        import pytest
        from .hw import double
        @pytest.mark.parametrize("n", range(3))
        def test_double(n):
            assert double(n) == 2 * n
    """
    files = {"__init__.py": "", "test_hw.py": suite, "solution/hw.py": RIGHT}
    files |= {"hw.py": STUB, "tools.py": "TWO = 2"}
    done = run("import", write_tree(tmp_path / "source", files), "-o", tmp_path / "new")
    written = read_files(tmp_path / "new")
    assert written["starter/hw.py"] == STUB.encode(), done.stdout
    assert written["provided/tools.py"] == b"TWO = 2"
    assert [name for name in written if written[name] == RIGHT.encode()] == ["solution/hw.py"]
    assert scores(tmp_path) == {"right": 3, "wrong": 1}


def test_a_missing_package_is_named_and_a_folder_in_use_is_left_alone(tmp_path):
    files = {
        "test_hw.py": "import hw\ndef test_it(): assert hw.double(1)",
        "hw.py": "import no_such_thing\n" + RIGHT,
        "requirements.txt": "no-such-thing==1.0",
    }
    source = write_tree(tmp_path / "source", files)
    done = run("import", source, "-o", tmp_path / "new")
    assert "pip install no-such-thing" in done.stdout
    written = read_files(tmp_path / "new")
    assert "starter/hw.py" not in written
    for output in (tmp_path / "new", source / "new"):
        assert run("import", source, "-o", output).returncode == 2
    assert read_files(tmp_path / "new") == written
    assert not (source / "new").exists()


@pytest.mark.slowest
def test_a_gradescope_zip_keeps_its_scores_and_its_answers_stay_out_of_the_kit(tmp_path):
    start = (
        "import unittest, hw\n"
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.files import check_submitted_files\n"
    )
    files = {
        "run_autograder": "cp /autograder/submission/* source/\ncd source\npython3 run_tests.py",
        "run_tests.py": "import unittest\nJSONTestRunner().run(loader.discover('.'))",
        "reference.py": RIGHT + "# not for students",
        "test_files.py": start + "class T(unittest.TestCase):\n"
        "    @weight(1 / 2)\n"
        "    def test_it(self): assert check_submitted_files(['hw.py']) == []",
        "test_same.py": start + "import reference\nclass T(unittest.TestCase):\n"
        "    @weight(3)\n"
        "    def test_it(self): assert hw.double(5) == reference.double(5)",
    }
    archive = shutil.make_archive(tmp_path / "source", "zip", write_tree(tmp_path / "in", files))
    solution = write_tree(tmp_path / "mine", {"hw.py": RIGHT}) / "hw.py"
    done = run("import", archive, "-o", tmp_path / "new", "--solution", solution)
    assert "The solution gets 3.5 / 3.5" in done.stdout
    assert scores(tmp_path) == {"right": 3.5, "wrong": 0.5}
    public = PublicFiles(load_assignment(tmp_path / "new")).for_suites()
    assert list(public) == ["test_files.py"]


@pytest.mark.slowest
def test_tests_never_reach_the_solution_in_place_of_the_work_unannounced(tmp_path):
    suite = """
        try:
            from solution.hw import double
        except ImportError:
            from hw import double
        def test_it():
            assert double(3) == 6
    """
    source = write_tree(tmp_path / "source", {"test_it.py": suite, "hw.py": RIGHT})
    assert run("import", source, "-o", tmp_path / "new").returncode == 0
    assert scores(tmp_path) == {"right": 1, "wrong": 0}
    done = run("import", write_tree(source, {"conftest.py": ""}), "-o", tmp_path / "other")
    assert (done.returncode, "Empty files get full marks too" in done.stdout) == (1, True)
