"""A suite is collected once for many students, unless anything of a student's goes into that."""

from textwrap import dedent

import pytest
from harness import grade, settings, write_tree

RIGHT = "LIMIT = 3\n\ndef twice(n):\n    return 2 * n\n"
CHECK = "\ndef test_twice():\n    assert twice(4) == 8\n"
# Enough to start a template before the last student, whose name comes last.
EARLIER = [f"a{number}" for number in range(4)]


def grade_last(tmp_path, suite, last, right=RIGHT, criterion=""):
    """The class's results, and in how many processes the suite was collected."""
    log = tmp_path / "collections.log"
    marking = f"""
        import os
        COLLECTED_IN = os.getpid()

        def test_first():
            with open({str(log)!r}, "a") as log:
                print(COLLECTED_IN, file=log)
    """
    students = {name: f"# {name}\n{right}" for name in EARLIER} | last
    toml, solution = settings(criterion=criterion), {"solution/work.py": right}
    suite = dedent(marking) + dedent(suite)
    graded = grade(tmp_path, suite, students, "-j1", toml=toml, extra=solution)
    assert [graded.scores[name] for name in EARLIER] == [10] * len(EARLIER)
    return graded, len(set(log.read_text().split()))


def test_later_students_share_one_collection_and_keep_their_own_verdicts(tmp_path):
    last = {"b": RIGHT.replace("2 * n", "n"), "c": "def twice(n):\n    return n + n\n"}
    graded, collections = grade_last(tmp_path, f"from work import twice\n{CHECK}", last)
    assert (graded.scores["b"], graded.scores["c"]) == (0, 10)
    assert graded.problems("b")[0]["frames"][0]["line"] == 3
    assert collections == 4  # for the solution, each of the first two students, and all the others


@pytest.mark.parametrize(
    ("reading", "changed"),
    [
        ("from work import LIMIT as SEEN", "LIMIT = 4"),
        ("import work\nSEEN = len(open(work.__file__).read().split()) - 9", "x = 1"),
        ("import work\nSEEN = 3 + os.path.exists('left')", "open('left', 'w')"),
        ("import work\nSEEN = 3 + ('left' in os.listdir())", "open('left', 'w')"),
        ("import work\nSEEN = 3 + hasattr(work, '_helper')", "def _helper(): pass"),
    ],
)
@pytest.mark.slow
def test_what_a_suite_reads_as_it_loads_is_each_students_own(tmp_path, reading, changed):
    reading = reading.replace(".read().split()) - 9", ".read().split('LIMIT')[1].split()) - 5")
    suite = f"{reading}\n\ndef test_seen():\n    assert SEEN == 3\n"
    graded, _ = grade_last(tmp_path, suite, {"b": f"{RIGHT}{changed}\n", "c": RIGHT})
    assert (graded.scores["b"], graded.scores["c"]) == (0, 10)


@pytest.mark.slow
def test_work_that_loads_in_another_way_is_collected_for_itself(tmp_path):
    last = {
        "b": f"print('hello')\n{RIGHT}",
        "c": "class twice:\n    def __new__(cls, n):\n        return 2 * n\n",
        "d": "def double(n):\n    return 2 * n\n",
        "e": RIGHT,
    }
    graded, _ = grade_last(tmp_path, f"from work import twice\n{CHECK}", last)
    assert [graded.scores[name] for name in "bcde"] == [10, 10, 0, 10]
    assert graded.problems("d")[0]["cause"] == "missing_name"


@pytest.mark.slow
def test_nothing_that_tests_did_for_one_student_reaches_the_next(tmp_path):
    suite = """
        import random
        from work import twice

        random.seed(5)
        first, calls = random.random(), []

        def test_alone():
            calls.append(twice(1))
            assert calls == [2]
            expected = random.Random(5)
            assert [first, random.random()] == [expected.random(), expected.random()]
    """
    graded, collections = grade_last(tmp_path, suite, {"b": RIGHT})
    assert (graded.scores["b"], collections) == (10, 4)


@pytest.mark.slow
def test_recursion_is_judged_by_each_students_own_source(tmp_path):
    suite = """
        from grader.testing import assert_recursive
        from work import total

        def test_recursive():
            assert_recursive(lambda: total([1]), lambda: total(list(range(40))))
    """
    right = "def total(xs):\n    return xs[0] + total(xs[1:]) if xs else 0\n"
    helped = "def total(xs):\n    return go(xs)\n\n" + right.replace("total", "go")
    last = {"b": helped, "c": "def total(xs):\n    return sum(xs)\n"}
    graded, _ = grade_last(tmp_path, suite, last, right)
    assert (graded.scores["b"], graded.scores["c"]) == (10, 0)


@pytest.mark.slow
def test_a_runaway_ends_its_own_test_and_the_rest_go_on(tmp_path):
    suite = f"from work import twice\n\ndef test_zero():\n    assert twice(0) == 0\n{CHECK}"
    last = {"b": "def twice(n):\n    while not n:\n        pass\n    return 2 * n\n", "c": RIGHT}
    criterion = "all_or_nothing = false\ntimeout = 0.2"
    graded, _ = grade_last(tmp_path, suite, last, criterion=criterion)
    assert [test["status"] for test in graded.tests("b").values()] == ["passed", "failed", "passed"]
    assert graded.scores["c"] == 10


@pytest.mark.slow
def test_every_student_draws_the_same_numbers_and_never_the_suites(tmp_path):
    drawn = tmp_path / "drawn.log"
    suite = f"""
        import random
        from work import draw

        def test_draw():
            with open({str(drawn)!r}, "a") as log:
                print(draw(), random.random(), file=log)
    """
    right = "import random\n\ndef draw():\n    return random.random()\n"
    _, collections = grade_last(tmp_path, suite, {}, right)
    (line,) = set(drawn.read_text().splitlines())
    assert (len(set(line.split())), collections) == (2, 4)


@pytest.mark.parametrize("opener", ["suite", "helper"])
@pytest.mark.slowest
def test_a_file_left_open_is_read_from_its_start_for_each_student(tmp_path, opener):
    (tmp_path / "numbers.txt").write_text("4\n")
    opening = f"NUMBERS = open({str(tmp_path / 'numbers.txt')!r})\n"
    write_tree(tmp_path / "assignment/suites", {"given.py": opening})
    test = "from work import twice\n\ndef test_it():\n    assert twice(int(NUMBERS.read())) == 8\n"
    top = opening if opener == "suite" else "from given import NUMBERS\n"
    graded, _ = grade_last(tmp_path, top + test, {"b": RIGHT})
    assert graded.scores["b"] == 10


@pytest.mark.parametrize(
    "top",
    [
        "import time\nclock = time.perf_counter\nSTART = clock()",
        "from datetime import date\nTODAY = date.today()",
        "from gradescope_utils.autograder_utils.files import check_submitted_files as lacking\n"
        "LACKING = lacking(['out.txt'], base='.')",
    ],
)
@pytest.mark.slowest
def test_a_suite_that_asks_the_system_as_it_loads_is_collected_for_each(tmp_path, top):
    _, collections = grade_last(tmp_path, f"from work import twice\n{top}\n{CHECK}", {})
    assert collections == len(EARLIER) + 1
