"""Notebooks for otter-grader. The samples are model-written."""

import json
import random
import zipfile

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree
from ipynb import Markdown, notebook

from grader.errors import InputError
from grader.judge.criteria.doctest import otter


def table(points, *cases, **keys):
    cases = [{"hidden": False} | case for case in cases]
    return {"name": "q", "points": points, "suites": [{"type": "doctest", "cases": cases}], **keys}


def case(code, **keys):
    return {"code": f">>> {code}\nTrue", **keys}


TABLES = {
    "q1": table(
        2, case("size > 0", points=0, failure_message="Count up."), case("size == 731", hidden=True)
    ),
    "q2": table(None, case("size == 5"), case("step == 2")),
    "q3": table(
        4, case("double(1) == 2"), case("double(977) > 977", hidden=True), all_or_nothing=True
    ),
    "q4": table(1, case(f"draw == {random.Random(42).random()}")),
}
FUNCTIONS = """
from otter.test_files import test_case
OK_FORMAT = False
name = "q5"
SECRET = int(open("n.txt").read())
def half(n):
    return n // 2

@test_case(points=1)
def test_small(double):
    assert half(double(4)) == 4, "Half of it should be 4."

@test_case(points=2, hidden=True)
def test_large(env, half):
    if half is not None:
        return
    assert env["double"](SECRET) == 2 * SECRET
"""
CELLS = [
    'import otter, random\ngrader = otter.Notebook("hw.ipynb")',
    "size = 731",
    'grader.check("q1")',
    "size = 5\nstep = 2",
    'grader.check("q2")',
    "size = None\ndef double(n):\n    return 2 * n",
    "random.random()",
    'if __name__ == "__main__":\n    draw = random.random()',
    "grader.check_all()\ngrader.export(pdf=False)",
]
TESTS = {f"tests/{name}.py": f"test = {one!r}" for name, one in TABLES.items()}
TESTS["tests/q5.py"] = FUNCTIONS


def changed(old="", new=""):
    return notebook(*(cell.replace(old, new) for cell in CELLS))


@pytest.mark.slowest
def test_an_autograder_zip_scores_as_otter_does_and_its_kit_hides_what_is_hidden(tmp_path):
    with zipfile.ZipFile(tmp_path / "autograder.zip", "w") as packed:
        files = TESTS | {
            "otter_config.json": '{"seed": 42}',
            "run_autograder": "",
            "files/n.txt": "613",
        }
        for name, text in files.items():
            packed.writestr(name, text)
    solution = write_tree(tmp_path, {"hw.ipynb": changed()}) / "hw.ipynb"
    made = run(
        "import", tmp_path / "autograder.zip", "-o", tmp_path / "new", "--solution", solution
    )
    assert "gets 11 / 11" in made.stdout, made.stdout + made.stderr
    students = {
        "unanswered": changed("size = 731", "size = ..."),
        "stops_early": changed("step = 2", "1 / 0\nstep = 2"),
        "small_only": changed("2 * n", "2 * n % 100"),
        "triples": changed("2 * n", "3 * n"),
    }
    write_tree(tmp_path / "class", {f"{name}/hw.ipynb": data for name, data in students.items()})
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"unanswered": 9, "stops_early": 10.5, "small_only": 5, "triples": 4}
    public, hidden = graded.problems("unanswered")
    assert public["hint"] == "size still holds `...` where your answer belongs. Count up."
    assert public["frames"][0]["file"] == "hw.ipynb, cell 2"
    assert hidden["hint"] == "It belongs to q1."
    assert "Half of it should be 4." in graded.tests("triples")["q5.1"]["problem"]["message"]
    assert not any(secret in graded.page("small_only") for secret in ("(977)", "SECRET"))

    assert run("kit", tmp_path / "new", "-o", tmp_path / "kit").returncode == 0
    given = b"".join(one.read_bytes() for one in (tmp_path / "kit").rglob("*") if one.is_file())
    assert b"size > 0" in given
    assert not any(secret in given for secret in (b"== 731", b"double(977)", b"SECRET = int"))
    assert not list((tmp_path / "kit").rglob("n.txt"))
    (rubric,) = (tmp_path / "kit").rglob("assignment.toml")
    checked = run("check", rubric, tmp_path / "class/triples")
    assert checked.returncode == 1
    assert "double(1) == 2" in checked.stdout


def test_a_notebook_that_holds_hidden_tests_is_never_the_starter(tmp_path):
    data = notebook(
        *CELLS, Markdown("<!-- BEGIN QUESTION -->"), metadata={"otter": {"tests": TABLES}}
    )
    draft = drafted(tmp_path, {"hw.ipynb": data})
    assert not (draft.work or draft.starter)
    assert draft.written == {"tests/hw.ipynb": data}
    assert (draft.criteria[0]["points"], draft.packages) == (8, [])
    assert [one.what for one in draft.left_out] == ["1 written question"]


def test_what_otter_assign_wrote_gives_the_solution_and_the_starter(tmp_path):
    settings = json.dumps({"points_possible": 50, "score_threshold": 0.5})
    files = {f"autograder/{name}": text for name, text in TESTS.items()} | {
        "autograder/tests/q6.py": "test = {'suites': make()}",
        "autograder/otter_config.json": settings,
        "autograder/hw.ipynb": changed(),
        "student/hw.ipynb": changed("731", "..."),
    }
    draft = drafted(tmp_path, files)
    assert draft.solution == {"hw.ipynb": changed()}
    assert draft.starter == {"hw.ipynb": changed("731", "...")}
    assert draft.criteria[0]["points"] == 50
    assert [one.what for one in draft.left_out] == ["The test tests/q6.py", "`score_threshold`"]


def test_a_staff_copy_with_blanks_is_the_solution_only_if_it_passes(tmp_path):
    blank = changed("731", "...")
    files = {f"autograder/{name}": text for name, text in TESTS.items()}
    draft = drafted(tmp_path, files | {"autograder/hw.ipynb": blank, "student/hw.ipynb": blank})
    assert (draft.solution, draft.other_work) == ({}, {"autograder": {"hw.ipynb": blank}})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"hw.ipynb": notebook("# BEGIN TESTS", "1")}, "Run `otter assign`"),
        (TESTS | {"a.ipynb": changed(), "b.ipynb": changed()}, "Name one of them"),
        (TESTS | {"otter_config.json": "[1"}, "not a JSON object"),
        ({"hw.ipynb": notebook(metadata={"otter": {"tests": {"q": 3}}})}, "not a test in the OK"),
    ],
)
def test_what_cannot_be_used_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        drafted(tmp_path, files)


@pytest.mark.parametrize(
    ("whole", "own", "expected"),
    [
        (None, [None, None], [0.5, 0.5]),
        (None, [0, None], [0, 1]),
        (None, [2, None], [2, 0]),
        (None, [0, 0], [0, 0]),
        (5, [1, None, None], [1, 2, 2]),
        (5, [1, 1], [1, 1]),
        ([0, 3], [None, None], [0, 3]),
    ],
)
def test_a_question_shares_its_points_as_in_otter(whole, own, expected):
    test = table(whole, *(case("x", points=one) for one in own))
    assert [one.weight for one in otter.of_test("q", test, "q.py")] == expected


def test_a_case_that_cannot_be_read_is_named_and_costs_no_other(tmp_path):
    tests = {"q1": table(2, case("x"), case("x +")), "q2": table(1, case("x"))}
    draft = drafted(tmp_path, {"hw.ipynb": notebook(metadata={"otter": {"tests": tests}})})
    assert (draft.criteria[0]["points"], draft.criteria[0]["only"]) == (2, ["q1.1", "q2"])
    assert [one.what for one in draft.left_out] == ["The test q, case 2"]


def test_a_case_that_does_not_say_otherwise_is_hidden():
    (session,) = otter.of_test("q", {"suites": [{"cases": [case("x")]}]}, "q.py")
    assert session.hidden


def test_a_damaged_table_is_read_or_refused_but_never_crashes():
    chance, refused = random.Random(15), 0
    for _ in range(300):
        test = json.loads(json.dumps(TABLES["q1"]))
        owner = chance.choice([test, test["suites"][0], test["suites"][0]["cases"][0]])
        owner[chance.choice(list(owner))] = chance.choice([None, -1, 9, "", ">>>x", [], [1], {}])
        try:
            assert all(one.weight >= 0 for one in otter.of_test("q", test, "q.py"))
        except InputError:
            refused += 1
    assert 100 < refused < 300


def test_a_comment_among_the_examples_is_the_hint():
    code = ">>> # TEST\n>>> # Count from 0,\n>>> # not from 1.\n>>> x != 3\nTrue"
    test = {"name": "q1", "suites": [{"type": "doctest", "cases": [{"code": code}]}]}
    (session,) = otter.of_test("q1", test, "q1")
    assert session.cases[0].hint == "Count from 0, not from 1."
