"""What lies around the tests and the work: data above, and stubs beside. All is model-written."""

import re

import pytest
from harness import grade_folder, run, write_tree

from grader.authoring.importing import trial
from grader.authoring.importing.run import import_assignment
from grader.errors import InputError
from grader.sandbox.machine import probe
from grader.text.files import read_files

WORK = "def f():\n    return 1\n"
STUB = "def f():\n    pass\n"
SHOUT = "import sys\nLOUD = True\ndef f(path):\n    return open(path).read().upper()\n"
SHOUT += "if __name__ == '__main__':\n    print(f(sys.argv[1]))\n"
UNTRIED = "import hw, no_such_pytest_plugin\ndef test_it(): hw.f({})"


@pytest.mark.slow
def test_data_above_the_source_is_found_by_unchanged_tests(tmp_path):
    suite = """
        import os, subprocess, hw
        from hw import LOUD
        def test_call():
            assert hw.f("../inputs/a.txt") == open("../inputs/a.txt").read().upper() == "ABOVE"
        def test_own():
            assert hw.f("inputs/a.txt") == "OWN"
        def test_program():
            path = os.path.join("..", "more", "b.txt")
            assert subprocess.getoutput(f"python3 hw.py {path}") == "B"
    """
    files = {"lab/test_hw.py": suite, "lab/hw.py": SHOUT, "lab/inputs/a.txt": "own"}
    files |= {".git/HEAD": "", "inputs/a.txt": "above", "inputs/other.txt": "", "more/b.txt": "b"}
    done = run("import", write_tree(tmp_path / "course", files) / "lab", "-o", tmp_path / "new")
    assert done.returncode == 0, done.stdout
    assert sorted(read_files(tmp_path / "new/outside")) == ["inputs/a.txt", "more/b.txt"]
    works = {"right/hw.py": SHOUT, "wrong/hw.py": SHOUT.replace("print(", "print(1, ")}
    works["lacks_a_name/hw.py"] = SHOUT.replace("LOUD", "QUIET")
    write_tree(tmp_path / "class", works)
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"right": 3, "wrong": 2, "lacks_a_name": 0}


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("../gone.txt", "was not found"),
        ("../../beyond.txt", "no repository"),
        ("../link/a.txt", "a link"),
        ("../in/.key", "not plain data"),
        ("../solutions/a.txt", "not plain data"),
        ("../in/large.txt", "larger than"),
    ],
)
def test_a_file_that_cannot_be_brought_over_stops_the_import(tmp_path, name, why):
    files = {".git/HEAD": "", "in/a.txt": "", "in/.key": "", "solutions/a.txt": ""}
    files |= {"lab/test_hw.py": UNTRIED.format(repr(name)), "../beyond.txt": ""}
    (tmp_path / "course").mkdir()
    course = write_tree(tmp_path / "course", files)
    (course / "link").symlink_to("in")
    (course / "in/large.txt").write_bytes(bytes(5 * 2**20))
    with pytest.raises(InputError, match=f"{re.escape(name)}, because .*{why}"):
        import_assignment(course / "lab", tmp_path / "new", None, machine=None)
    assert not (tmp_path / "new").exists()


def test_a_named_folder_is_copied_and_untried_work_is_no_solution(tmp_path):
    files = {".gitignore": "", "in/a.txt": "", "in/deep/b.txt": "", "labs/one/hw.py": WORK}
    files["labs/one/test_hw.py"] = UNTRIED.format("'../../in/' + name")
    course = write_tree(tmp_path / "course", files)
    import_assignment(course, tmp_path / "new", None, machine=None)
    written = ["assignment.toml", "conftest.py", "outside/in/a.txt", "test_hw.py"]
    assert sorted(read_files(tmp_path / "new")) == written


@pytest.mark.slow
@pytest.mark.slowest
def test_a_starter_that_loops_is_stopped_early_and_keeps_its_stubs(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "FIRST_SECONDS", 2)
    suite = "import hw\n" + "".join(f"def test_{n}(): assert hw.f()\n" for n in range(20))
    starter = "def done():\n    pass\ndef f():\n    while not done(): pass\n"
    files = {"test_hw.py": suite, "hw.py": starter, "menu.py": STUB, "full.py": WORK}
    source = write_tree(tmp_path / "lab", files | {"card.py": "class Card:\n    pass\nN = 1"})
    told = []
    remarks = import_assignment(source, tmp_path / "new", None, probe(), told.append)
    said = " ".join(one.headline for one in remarks)
    assert ("runs out of time" in said, "import full.py" in said) == (True, True)
    assert told[0] == "The work in the source is being graded..."
    assert sorted(read_files(tmp_path / "new/starter")) == ["card.py", "hw.py", "menu.py"]
    settings = (tmp_path / "new/assignment.toml").read_text()
    assert ("points = 20" in settings, "submission_seconds" in settings) == (True, False)
