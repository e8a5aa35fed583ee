"""otter assignments whose answers go in a Python file. The samples are model-written."""

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree
from ipynb import notebook

from grader.errors import InputError
from grader.loading import load_assignment

WORK = "def double(n):\n    return 2 * n\n"
CASES = {"q1": "double(2) == 4", "q2": "result == 10"}
TESTS = {
    name: {"suites": [{"cases": [{"code": f">>> {code}\nTrue", "hidden": False}]}]}
    for name, code in CASES.items()
}


def checking(module, start="%autoreload 2"):
    cells = [
        "import otter\ngrader = otter.Notebook()\nfive = 5",
        f"{start}\nfrom {module} import *",
        "result = double(five)",
        'grader.check("q2")',
        "result = None",
    ]
    return notebook(*cells, metadata={"otter": {"tests": TESTS}})


@pytest.mark.slowest
def test_students_hand_in_the_module_that_is_named_like_the_notebook(tmp_path):
    source = write_tree(tmp_path / "source", {"lab.ipynb": checking("lab"), "lab.py": WORK})
    made = run("import", source, "-o", tmp_path / "new")
    assert "gets 2 / 2" in made.stdout, made.stdout + made.stderr
    students = {"right": WORK, "squares": WORK.replace("2 *", "n *"), "none": "def triple(n): ..."}
    write_tree(tmp_path / "class", {f"{name}/lab.py": work for name, work in students.items()})
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"right": 2, "squares": 1, "none": 0}
    assert "double from lab.py" in graded.tests("none")["q1.1"]["problem"]["message"]

    assert run("kit", tmp_path / "new", "-o", tmp_path / "kit").returncode == 0
    (rubric,) = (tmp_path / "kit").rglob("assignment.toml")
    assert run("check", rubric, tmp_path / "class/right").returncode == 0


def test_a_draft_in_the_notebook_does_not_stand_in_for_the_students_work(tmp_path):
    cells = ["%autoreload 2\nfrom lab import *", f"%%time\n{WORK}", "result = double(5)"]
    data = notebook(*cells, metadata={"otter": {"tests": {"q1": TESTS["q1"]}}})
    draft = drafted(tmp_path, {"lab.ipynb": data, "lab.py": WORK})
    assert draft.files == ["lab.py"]
    kept = draft.written[draft.criteria[0]["notebook"]]
    assert (b"double(5)" in kept, b"2 * n" in kept, b"double(2)" in kept) == (True, False, False)


@pytest.mark.parametrize(
    ("start", "module", "files"),
    [
        ("%autoreload 2", WORK, ["hw.ipynb", "tools.py"]),
        ("", "def double(n):\n    ...\n", ["hw.ipynb", "tools.py"]),
        ("", WORK, ["hw.ipynb"]),
        ("%autoreload 2", "def plot(): print()", ["hw.ipynb"]),
    ],
)
def test_a_tested_module_is_the_students_if_it_is_being_written(tmp_path, start, module, files):
    draft = drafted(tmp_path, {"hw.ipynb": checking("tools", start), "tools.py": module})
    assert draft.files == files == list(draft.work)
    assert draft.provided == ["tools.py"] * ("tools.py" not in files)
    assert any("as provided" in note for note in draft.notes) == (module == WORK and not start)


@pytest.mark.parametrize(
    ("place", "said"),
    [("tests/hw.ipynb", "no file in provided/"), ("provided/a.ipynb", "no notebook")],
)
def test_a_notebook_that_cannot_be_used_is_refused(tmp_path, place, said):
    settings = (
        'title = "t"\nfiles = ["lab.py"]\n[[criteria]]\nid = "q"\nkind = "doctest"\npoints = 1\n'
        f'format = "otter"\nexamples = "tests/hw.ipynb"\nnotebook = "{place}"\n'
    )
    files = {"tests/hw.ipynb": checking("lab"), "provided/a.ipynb": "{"}
    with pytest.raises(InputError, match=said):
        load_assignment(write_tree(tmp_path, files | {"assignment.toml": settings}))
