"""A judge takes many submissions in turn, and none leaves a mark on the next."""

import pytest
from harness import grade

RIGHT = "import math\n\ndef f(n):\n    return math.isqrt(n)\n"
KINDS = [
    RIGHT,
    RIGHT.replace("math.isqrt(n)", "n"),
    RIGHT.replace("return", "print(n)\n    return 1 /"),
    f"{RIGHT}raise type('Odd', (Exception,), {{}})()\n",
    RIGHT.replace("f(n)", "g(n)"),
    "def f(n:\n",
]


def test_a_judge_ends_once_student_code_has_sent_it_an_object(tmp_path):
    log = tmp_path / "judges.log"
    suite = f"""
        import os, work
        def test_f():
            with open({str(log)!r}, "a") as log:
                print(os.getppid(), file=log)
            assert work.f(9) == 3
    """
    grade(tmp_path, suite, {"a": RIGHT, "b": RIGHT, "c": KINDS[3], "d": RIGHT}, "-j1")
    first, second, *_, last = log.read_text().split()
    assert first == second != last


@pytest.mark.slowest
def test_results_do_not_depend_on_who_came_before(tmp_path):
    suite = "from work import f\n\ndef test_f():\n    assert f(9) == 3\n"
    students = {f"s{number:02}": KINDS[number % len(KINDS)] for number in range(18)}
    graded = grade(tmp_path, suite, students, "-j1", extra={"solution/work.py": RIGHT})
    results = [{**one, "id": ""} for one in graded.results["submissions"]]
    assert results == results[: len(KINDS)] * 3
    assert [one["score"] for one in results[: len(KINDS)]] == [10, 0, 0, 0, 0, 0]


@pytest.mark.slowest
def test_a_hundred_thousand_calls_pass_under_the_default_limit(tmp_path):
    suite = """
        from work import f
        def test_f():
            assert all(f(n * n) == n for n in range(100_000))
    """
    assert grade(tmp_path, suite, {"ann": RIGHT}).scores == {"ann": 10}
