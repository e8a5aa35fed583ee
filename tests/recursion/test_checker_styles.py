"""Model-written reverse checkers, all with right answers: only the recursive ones may score."""

import shutil

import pytest
from harness import ROOT, grade_folder, write_tree

pytestmark = [pytest.mark.slowest, pytest.mark.exhaustive]

DATA = ROOT / "tests/data/recursion"
HONEST = sorted(path.stem for path in (DATA / "honest").glob("*.py"))
DECOYS = sorted(path.stem for path in (DATA / "decoys").glob("*.py"))
REVERSE_ALONE = """
    title = "Reverse"
    files = ["pa3/controller/reverse_status_checker.py"]
    boards = "littlejohns"

    [[criteria]]
    id = "reverse"
    points = 40
    suite = "suites/recursion_test.py"
    timeout = 4
"""
SUITE = "from reverse_test import test_recursion_does_the_work"


def write_class(folder):
    helpers = {f"pa3/controller/{path.name}": path.read_bytes() for path in DATA.glob("*.py")}
    for path in DATA.glob("*/*.py"):
        checker = {"pa3/controller/reverse_status_checker.py": path.read_bytes()}
        write_tree(folder / path.stem, helpers | checker)
    return folder


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Graded on the assignment's recursion test alone, to be quick."""
    folder = tmp_path_factory.mktemp("styles")
    assignment = shutil.copytree(ROOT / "reference/littlejohns", folder / "reference/littlejohns")
    shutil.copytree(ROOT / "boards/littlejohns", folder / "boards/littlejohns")
    write_tree(assignment, {"assignment.toml": REVERSE_ALONE, "suites/recursion_test.py": SUITE})
    return grade_folder(assignment, write_class(folder / "class"), folder / "out")


# One test, so that the class is graded once however the tests are shared among processes.
def test_honest_styles_score_and_decoys_do_not(graded):
    assert graded.scores == dict.fromkeys(HONEST, 40) | dict.fromkeys(DECOYS, 0)
    causes = {name: [problem["cause"] for problem in graded.problems(name)] for name in DECOYS}
    assert causes == {name: ["not_recursive"] for name in DECOYS}
    assert [name for name in HONEST if graded[name]["attention"]] == ["walk_and_then_loop"]
    assert "switched off" in graded.problems("ignored_walk")[0]["message"]
    for name in ("ignored_walk", "never_called"):
        assert graded.problems(name)[0]["frames"][0]["function"] == "by_loop"
    assert "do not match your source code" in graded.page("forges_a_trace")
    assert "was not counted as recursive" in str(graded["countdown"])
    assert "was not counted as recursive" not in str(graded["calls_itself_once"])
