"""An import names the cause that stops it, and what it leaves out. Sources are model-written."""

import json
from pathlib import Path

import pytest
from harness import run, write_tree

from grader.authoring.importing.choosing import choose
from grader.authoring.importing.enclosing import enclosing_advice
from grader.authoring.importing.formats import classroom
from grader.authoring.importing.handout import add_linked_files
from grader.authoring.importing.source import Source
from grader.authoring.importing.syntax import syntax_warning

WORK = "def f():\n    return 1\n"
MAIN = "def main():\n    print(1)\n"
TEST = "from hw import f\ndef test_f():\n    assert f() == 1\n"


def source_of(files):
    return Source("lab", {name: text.encode() for name, text in sorted(files.items())})


def read(files, solution=None):
    format, source = choose(source_of(files), Path("lab"))
    draft = format.read(source, source_of(solution or {}).files)
    add_linked_files(draft, source)
    return draft


@pytest.mark.parametrize("has_solution", [False, True])
@pytest.mark.slowest
def test_forks_are_named_once_and_shared_isolation_is_not_advised(tmp_path, has_solution):
    test = "import multiprocessing, sys, hw\ndef test_f():\n    sys.settrace(lambda *a: None)\n"
    test += "    hw.f()\n    multiprocessing.Process(target=hw.f).start()\n"
    source = write_tree(tmp_path / "source", {"test_a.py": test, "test_b.py": test, "hw.py": WORK})
    given = ["--solution", source / "hw.py"] * has_solution
    done = run("import", source, "-o", tmp_path / "new", *given)
    said = done.stdout
    assert done.returncode == 1
    assert said.count("start processes") == 1 and "test_a.py, line 5" in said
    assert 'isolation = "shared"' not in said


@pytest.mark.slow
def test_one_error_of_several_criteria_is_said_once(tmp_path):
    shared = "import subprocess, pytest\n@pytest.fixture\ndef built(): subprocess.run(['gcc'])\n"
    test = "import hw\ndef test_f(built): pass\n"
    files = {"conftest.py": shared, "test_a.py": test, "test_b.py": test, "hw.py": WORK}
    source = write_tree(tmp_path / "source", files)
    said = run("import", source, "-o", tmp_path / "new").stdout
    assert said.count("another program") == 1 and "a and b: " in said


@pytest.mark.parametrize(
    ("name", "line", "solution", "is_theirs"),
    [
        ("test_x.py", "from queue import LinkedQueue", {}, True),
        ("test_x.py", "from queue import Queue", {"hw.py": WORK, "queue.py": WORK}, True),
        ("queue_test.py", "from queue import Queue", {}, True),
        ("queue_test.py", "import hw, queue", {}, False),
        ("test_x.py", "from queue import Queue", {}, False),
        ("test_x.py", "from typing import later\nfrom xml import dom", {}, False),
    ],
)
def test_a_module_with_a_standard_name_may_be_the_students(name, line, solution, is_theirs):
    draft = read({"test_hw.py": TEST, name: f"{line}\ndef test_q(): pass"}, solution)
    assert sorted(draft.files) == ["hw.py", *["queue.py"] * is_theirs]


@pytest.mark.parametrize("marker", ["run_autograder", ".github/classroom/autograding.json"])
def test_a_folder_inside_a_runners_is_pointed_out(tmp_path, marker):
    write_tree(tmp_path, {marker: '{"tests": [{"run": "pytest"}]}', "tests/test_hw.py": TEST})
    assert str(tmp_path) in enclosing_advice(tmp_path / "tests")
    assert not enclosing_advice(tmp_path)


@pytest.mark.parametrize(
    "asks", [{".python-version": "3.99.1"}, {".github/workflows/a.yml": " python-version: '3.99'"}]
)
def test_tests_that_do_not_compile_are_named_with_the_python_that_is_asked_for(asks):
    headline, advice = syntax_warning(source_of({"test_hw.py": "\ndef f(:", **asks}))
    assert "test_hw.py (line 2)" in headline and "3.99" in advice


def test_a_refusal_begins_with_the_test_that_does_not_compile(tmp_path):
    source = write_tree(tmp_path / "source", {"test_hw.py": "def f(:"})
    done = run("import", source, "-o", tmp_path / "new")
    assert done.returncode == 2 and "do not compile" in done.stderr.splitlines()[0]


def test_the_handouts_pictures_are_brought_and_the_rest_is_named():
    page = "![a](./img/a.png) [b](docs/b.md#top) <img src='c.png'> [d](https://d.org) [e](#e)"
    files = {"README.md": page, "img/a.png": "", "docs/b.md": "", "c.png": "", "main.py": MAIN}
    test = TEST.replace("hw", "game.hw")
    draft = read(files | {"tests/test_hw.py": test, "game/hw.py": WORK})
    assert "img/a.png" in draft.written
    assert "main.py" in draft.notes[0] and "docs/b.md and c.png" in draft.notes[1]


def test_answers_under_the_students_file_name_stay_with_the_tests():
    script = "cp /autograder/submission/hw.py /autograder/source/\ncd /autograder/source\npytest"
    test = f"import solution.hw\n{TEST}"
    draft = read({"run_autograder": script, "test_hw.py": test, "solution/hw.py": WORK})
    assert (draft.files, draft.answers, draft.test_packages) == (["hw.py"], ["solution/hw.py"], [])


def test_work_that_imports_its_tests_is_pointed_out():
    draft = read({"test_hw.py": TEST, "hw.py": f"import test_hw\n{WORK}"})
    assert any("imports test_hw.py" in note for note in draft.notes)


def test_a_command_whose_file_does_not_compile_is_left_out_for_that():
    tests = [{"name": name, "run": f"pytest test_{name}.py"} for name in ("hw", "new")]
    listing = {".github/classroom/autograding.json": json.dumps({"tests": tests})}
    source = source_of({"test_hw.py": TEST, "test_new.py": "def f(:", "hw.py": WORK, **listing})
    assert classroom.read(source, {}).left_out[0].why == "test_new.py does not compile"
