"""A course's own installed packages."""

import os

import pytest
from both_isolations import agrees_with_plain_pytest, both_ways
from harness import grade, settings, write_tree

pytestmark = pytest.mark.slow


def installing(tmp_path, files):
    return {**os.environ, "PYTHONPATH": str(write_tree(tmp_path / "site", files))}


def test_a_helper_may_copy_the_work_into_gradescopes_folder_and_run_it(tmp_path):
    helper = """
        import os, shutil, subprocess, sys
        def output_with(name, line):
            os.makedirs("/autograder/source/kept", exist_ok=True)
            kept = shutil.copy2(f"/autograder/submission/{name}", "/autograder/source/kept/copy")
            with open(kept, "a") as file:
                file.write(line)
            program = shutil.copy(kept, f"/autograder/source/{name}")
            return subprocess.check_output([sys.executable, program], text=True)
    """
    suite = """
        from course_helper import output_with
        def test_it():
            assert output_with("work.py", "print(ONE)") == "1\\n"
    """
    students = {"right": "ONE = 1\n", "wrong": "ONE = 2\n"}
    toml = both_ways("suites/work_test.py", ["work.py"])
    environment = installing(tmp_path, {"course_helper.py": helper})
    graded = grade(tmp_path, suite, students, "-j", "1", toml=toml, env=environment)
    assert graded.scores == {"right": 20, "wrong": 0}, graded.printed


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a zygote loads packages beforehand")
def test_a_package_that_cannot_be_imported_is_named_and_costs_no_points(tmp_path):
    environment = installing(tmp_path, {"shapes.py": "import undeclared\n", "undeclared.py": ""})
    toml = settings('packages = ["shapes"]')
    suite = "import work\ndef test_it():\n    assert work.shapes\n"
    graded = grade(tmp_path, suite, {"a": "import shapes\n"}, toml=toml, env=environment)
    assert graded.scores == {"a": None}
    assert "shapes, under `packages`" in graded["a"]["error"]
    assert "'undeclared'" in graded["a"]["error"]


@pytest.mark.slowest
@pytest.mark.skipif(os.name == "nt", reason="needs #!")
def test_verify_runs_a_program_by_its_first_line(tmp_path):
    suite = "import os\ndef test_it():\n    assert os.popen('./work.py').read() == '1\\n'\n"
    work = "#!/usr/bin/env python3\nprint(1)\n"
    assert grade(tmp_path, suite, {"a": work}).scores == {"a": 10}
    agrees_with_plain_pytest(tmp_path, "a")
