"""What single tests earn on top: by their table, and by gradescope-utils' `set_score`."""

import ast
from textwrap import dedent

import pytest
from harness import build, grade, run, settings, write_tree
from review.review_course import fill_in, reported, row, words

from grader.errors import InputError
from grader.loading import load_assignment
from grader.source.extra_imports import move_imports

ISOLATIONS = ["split", pytest.param("shared", marks=pytest.mark.slowest)]
WEIGHED = """
    import unittest
    from gradescope_utils.autograder_utils.decorators import partial_credit, weight
    from work import speed, tricks, bonus

    class TestWork(unittest.TestCase):
        @weight(6)
        def test_runs(self):
            assert speed() != 0

        @partial_credit(4)
        def test_speed(self, set_score=None):
            set_score(speed())

        @partial_credit(0)
        def test_tricks(self, set_score=None):
            set_score(tricks())

        @weight(5)
        def test_bonus(self):
            assert bonus()
"""
ONE = "from work import f\ndef test_f():\n    assert f()\n"
TWO = f"{ONE}def test_more():\n    assert f() == 2\n"
MORE = "tests.test_more.extra_credit = true\n"


def work(speed, tricks=0):
    return f"def speed():\n    return {speed}\ndef tricks():\n    return {tricks}\n"


def returns(value):
    return f"def f():\n    return {value}\n"


@pytest.mark.parametrize("isolation", ISOLATIONS)
@pytest.mark.slow
def test_set_score_counts_as_on_gradescope(tmp_path, isolation):
    toml = settings(
        criterion=f'isolation = "{isolation}"\ntests.test_bonus.extra_credit = true',
        points='"weights"',
    )
    students = {
        "fast": work(7, 1.5) + "def bonus():\n    return True\n",
        "makes_up": work(1, 3),
        "stalls": work(0, -2),
        "wild": work("float('inf')", "float('nan')"),
    }
    graded = grade(tmp_path, WEIGHED, students, toml=toml)
    assert graded.scores == {"fast": 19.5, "makes_up": 10, "stalls": 0, "wild": 6}
    assert graded["fast"]["max_score"] == 10
    assert graded["makes_up"]["criteria"][0]["status"] == "failed"
    assert "You earned 9.5 points of extra credit." in words(graded.page("fast"))
    fill_in(graded.output, row("wild", "override", "14", "A"), row("stalls", "override", "99", "B"))
    after = reported(graded.output)
    assert [len(after[one]["attention"]) for one in ("wild", "stalls")] == [0, 1]


def test_an_assignment_that_is_all_extra_credit(tmp_path):
    toml = settings(criterion="extra_credit = true")
    graded = grade(tmp_path, ONE, {"ann": returns(1), "bo": returns(0)}, toml=toml)
    assert (graded.scores, graded.results["max_score"]) == ({"ann": 10, "bo": 0}, 0)
    assert "10 extra credit" in words(graded.page("ann"))
    assert "full marks" not in graded.printed.lower()


@pytest.mark.slowest
def test_extra_tests_that_use_up_the_time_cost_no_hidden_points(tmp_path):
    suite = """
        import pytest, work
        @pytest.mark.parametrize("n", range(40))
        def test_more(n):
            assert work.slow()
        def test_f():
            assert work.f()
    """
    toml = settings(
        "[limits]\nsubmission_seconds = 3",
        f'{MORE}timeout = 0.3\nhidden_suite = "suites/hidden/f_test.py"',
    )
    student = returns(1) + "def slow():\n    while True: pass\n"
    graded = grade(
        tmp_path, suite, {"ann": student}, toml=toml, extra={"suites/hidden/f_test.py": ONE}
    )
    assert graded.scores == {"ann": 10}
    assert graded.tests("ann")["test_more[39]"]["status"] == "skipped"


@pytest.mark.slowest
def test_an_extra_test_that_the_solution_fails_is_no_students_loss(tmp_path):
    students, extra = {"ann": returns(1), "bo": returns(2)}, {"solution/work.py": returns(1)}
    graded = grade(tmp_path, TWO, students, toml=settings(criterion=MORE), extra=extra)
    assert graded.scores == {"ann": None, "bo": 11}
    done = run("verify", tmp_path / "assignment")
    assert done.returncode == 1
    assert "The solution does not earn all the extra credit: it gets 10 / 10." in done.stdout


@pytest.mark.slowest
def test_a_criterion_whose_ordinary_tests_are_all_hidden_or_absent(tmp_path):
    flagged = "tests.test_f.extra_credit = true\n"
    graded = grade(tmp_path, ONE, {"ann": returns(1)}, toml=settings(criterion=flagged))
    assert "Set extra_credit = true on the criterion" in graded["ann"]["error"]
    toml = settings(criterion=f'{flagged}hidden_suite = "suites/hidden/g_test.py"')
    hidden = {"suites/hidden/g_test.py": ONE.replace("test_f", "test_g")}
    assignment, students, _ = build(tmp_path, ONE, {}, toml, hidden)
    done = run("check", assignment, students / "ann")
    assert done.returncode == 0 and "10 more points are not tested here." in done.stdout


def test_only_imports_that_extra_tests_alone_use_are_moved():
    tree = ast.parse(
        dedent("""
            import math, bars
            from work import both, only as alias, in_decorator, shadowed
            def test_plain():
                both()
            class TestMore:
                @mark(in_decorator)
                def test_it(self, shadowed):
                    'Its title'
                    both(alias, bars, in_decorator, shadowed, math)
        """)
    )
    move_imports(tree, ["TestMore::test_it"], ["work", "bars"])
    lines = [line.strip() for line in ast.unparse(tree).splitlines()]
    assert lines[:2] == ["import math", "from work import both, in_decorator, shadowed"]
    assert lines[-4:-1] == ['"""Its title"""', "from work import only as alias", "import bars"]


def test_points_from_weights_leave_out_extra_cases(tmp_path):
    suite = "@weight(2)\n@parametrize('n', [1, 2, 3])\ndef test_f(n): pass\n"
    toml = settings(criterion='tests."test_f[3]".extra_credit = true', points='"weights"')
    assert load_assignment(build(tmp_path, suite, {}, toml)[0]).max_score == 4


@pytest.mark.parametrize(
    ("top", "criterion", "told"),
    [
        ("", "extra_credit = true\nrequired = true", "Take one of the two out"),
        ("", "extra_credit = 2", "`extra_credit` must be true or false"),
        ("", "tests.test_f.extra_credit = 2", "extra_credit` must be true or false"),
        ("extra_credit_cap = -1", "", "`extra_credit_cap` must be a number from 0"),
        ("", "extra_credit_cap = 1", "It belongs at the top of the file"),
        (
            "deadline = { due = 2026-03-06T12:00:00Z, percent = 10 }",
            "extra_credit = true",
            'Set percent_of = "score"',
        ),
    ],
)
def test_bad_settings_are_refused_with_a_remedy(tmp_path, top, criterion, told):
    with pytest.raises(InputError, match=told):
        load_assignment(write_tree(tmp_path, {"assignment.toml": settings(top, criterion)}))
