"""Assignments for Berkeley's ok, and files with plain doctests. The samples are model-written."""

import json
import random

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree

from grader.authoring.importing.packages import is_installed
from grader.errors import InputError
from grader.judge.criteria.doctest import ok
from grader.judge.criteria.doctest.reading import sessions_of
from grader.loading import load_assignment

WORK = '''
SOURCE = __file__

def total(n):
    """
    >>> total(3)
    6
    >>> from rules import has_loop
    >>> has_loop(SOURCE)
    False
    """
    return n and n + total(n - 1)

def countdown(n):
    """
    >>> steps = countdown(1); first = next(steps)
    >>> print(first, "left")
    1 left
    >>> next(steps)
    StopIteration
    >>> next(countdown(-1))
    Traceback (most recent call last):
      ...
    ValueError: below zero
    """
    if n < 0:
        raise ValueError("below zero")
    yield from range(n, 0, -1)

def shout(word):
    """
    >>> shout("a")
    A!
    """
    print(word.upper() + "!")

def spare():
    """
    >>> spare()
    1
    """
'''
RULES = """
import ast
def serve():
    import django
def has_loop(path):
    return any(isinstance(node, ast.For) for node in ast.walk(ast.parse(open(path).read())))
"""


def suite(*codes, type="doctest", **keys):
    cases = [{"code": code, "hidden": False, "locked": False} | keys for code in codes]
    return {"type": type, "setup": ">>> from hw import *", "cases": cases}


def question(points, *suites):
    return f"test = {{'name': 'Sums', 'points': {points}, 'suites': {list(suites)!r}}}"


SOURCE = {
    "hw.ok": json.dumps(
        {
            "name": "Homework",
            "src": ["hw.py"],
            "tests": {"hw*.py": "doctest", "tests/*.py": "ok_test"},
            "default_tests": ["total", "countdown", "shout", "sums", "quiz", "gone"],
        }
    ),
    "hw.py": WORK,
    "rules.py": RULES,
    "tests/__init__.py": "",
    "tests/sizes.py": "",
    "tests/helpers.py": "LARGE = 20",
    "tests/quiz.py": question(0, suite(">>> 1 + 1\n2", type="wwpp")),
    "tests/sums.py": question(
        6,
        suite(">>> total(0)\n0", ">>> from tests.helpers import LARGE\n>>> total(LARGE)\n210"),
        suite(">>> total(31)\n496", hidden=True),
        suite(">>> total(4)\n9f2c\n# locked", locked=True),
    ),
}


@pytest.mark.slowest
def test_an_imported_assignment_scores_as_ok_does_and_its_kit_hides_what_is_hidden(tmp_path):
    made = run("import", write_tree(tmp_path / "source", SOURCE), "-o", tmp_path / "new")
    assert made.returncode == 0, made.stdout + made.stderr
    assert (tmp_path / "new/tests/sums.py").read_text() == SOURCE["tests/sums.py"]
    students = {
        "debugs": WORK.replace("    return n and", "    print('DEBUG:', n)\n    return n and"),
        "loops": WORK.replace("    return n and", "    for _ in (): pass\n    return n and"),
        "small_only": WORK.replace("return n and", "return n % 30 and"),
        "blank": WORK.replace('+ "!")', '+ "! ")'),
        "other_error": WORK.replace('ValueError("below', 'KeyError("below'),
    }
    write_tree(tmp_path / "class", {f"{name}/hw.py": text for name, text in students.items()})
    graded = grade_folder(tmp_path / "new", tmp_path / "class", tmp_path / "out", "-j", "1")
    assert graded.scores == {"debugs": 7, "loops": 6, "small_only": 5, "blank": 6, "other_error": 6}
    assert graded.problems("blank")[0]["hint"].startswith("The only difference is in blanks")
    assert "496" not in graded.page("small_only")
    assert run("kit", tmp_path / "new", "-o", tmp_path / "kit").returncode == 0
    given = b"".join(one.read_bytes() for one in (tmp_path / "kit").rglob("*") if one.is_file())
    assert b"total(LARGE)" in given
    assert b"total(31)" not in given


def test_every_question_that_is_not_brought_over_is_named(tmp_path):
    draft = drafted(tmp_path, SOURCE)
    assert {one["id"]: one["points"] for one in draft.criteria} == {
        "total": 1,
        "countdown": 1,
        "shout": 1,
        "sums": 4,
    }
    told = dict(draft.left_out)
    assert "locked" in told.pop("The question sums (suite 3)")
    assert "display" in told.pop("The question quiz")
    assert sorted(told) == [
        "The file tests/helpers.py",
        "The file tests/sizes.py",
        "The question gone",
        "The question spare",
    ]
    assert all(map(is_installed, draft.packages))
    assert {"provided/rules.py", "provided/tests/helpers.py"} <= draft.written.keys()


def test_a_function_with_no_examples_earns_nothing_and_is_named(tmp_path):
    settings = json.dumps({"src": ["hw.py"], "tests": {"hw.py": "doctest"}})
    draft = drafted(tmp_path, {"hw.ok": settings, "hw.py": WORK + "twice = lambda n: 2 * n"})
    assert [one["id"] for one in draft.criteria] == ["total", "countdown", "shout", "spare"]
    assert [one.what for one in draft.left_out] == ["The free point for twice"]


def test_work_that_loads_only_through_a_given_module_is_graded(tmp_path):
    source = {
        "hw.ok": json.dumps({"src": ["parts.py"], "tests": {"tests/*.py": "ok_test"}}),
        "hw.py": "SIZE = 3\nfrom parts import AREA",
        "parts.py": "from hw import SIZE\nAREA = SIZE * SIZE",
        "tests/area.py": question(2, suite(">>> AREA\n9")),
    }
    made = run("import", write_tree(tmp_path / "source", source), "-o", tmp_path / "new")
    assert "It gets 2 / 2" in made.stdout, made.stdout + made.stderr


def test_a_locked_suite_is_never_dropped_in_silence(tmp_path):
    toml = """
        title = "Sums"
        files = ["hw.py"]
        [[criteria]]
        id = "sums"
        kind = "doctest"
        format = "ok"
        points = 6
        examples = "tests/sums.py"
    """
    with pytest.raises(InputError, match=r"sums\.3 cannot be run, because it is locked"):
        load_assignment(write_tree(tmp_path, SOURCE | {"assignment.toml": toml}))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('{"tests": {}, "src": ["hw.scm"]}', "only Python files"),
        ('{"tests": {}, "src": ', "cannot be read"),
        ('{"tests": [], "src": []}', "cannot be read"),
    ],
)
def test_settings_that_cannot_be_used_are_refused(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        drafted(tmp_path, {"hw.ok": settings})


def test_a_computed_test_is_refused_and_not_run():
    with pytest.raises(InputError, match="line 1: the value is computed"):
        sessions_of(b"test = {'suites': make()}", "q.py", "ok", "hw")


def test_a_file_alone_has_a_point_for_each_docstring_and_its_own_options(tmp_path):
    ending = "import doctest\ndoctest.testmod(optionflags=doctest.ELLIPSIS)\n"
    text = WORK.replace("; first", "\n    >>> first") + ending
    draft = drafted(tmp_path, {"hw.py": text, "rules.py": RULES})
    (criterion,) = draft.criteria
    assert (criterion["points"], criterion["options"]) == (4, ["ELLIPSIS"])
    assert draft.files == ["hw.py"]
    assert draft.written.keys() == {"examples/hw.py", "provided/rules.py"}


def test_examples_are_read_back_from_any_docstring_that_shows_them():
    chance = random.Random(15)
    for _ in range(200):
        margin, lines, expected = " " * chance.randrange(9), ["Some words.", ""], []
        for _ in range(chance.randint(1, 5)):
            typed = chance.choices(["x = 1", "f(x)", "  y", "# note"], k=chance.randint(1, 3))
            shown = chance.choices(["1", "  two", "[3]", "<BLANKLINE>"], k=chance.randrange(3))
            lines += [f">>> {typed[0]}", *(f"... {one}" for one in typed[1:]), *shown]
            lines += chance.choice([[], [""], ["", "More words.", ""]])
            expected.append((typed, shown))
        session = ok.of_docstring("f", "\n".join(margin + line for line in lines), "hw")
        found = [(one.source.splitlines(), one.want.splitlines()) for one in session.examples[1:]]
        assert found == expected
