"""assert_recursive without watch=: both isolations and plain pytest give the same verdicts."""

import re
import subprocess
import sys

import pytest
from harness import build, grade, settings

FIB = "fib(n - 1) + fib(n - 2)"
HONEST = f"""
import functools

def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)

def total(items):
    return items[0] + total(items[1:]) if items else 0

def merge_sort(items):
    if len(items) < 2:
        return items
    left, right = merge_sort(items[::2]), merge_sort(items[1::2])
    merged = []
    while left and right:
        merged.append((left if left[0] <= right[0] else right).pop(0))
    return merged + left + right

def search(items, wanted):
    if len(items) == 1:
        return items[0] == wanted
    half = len(items) // 2
    return search(items[:half] if wanted < items[half] else items[half:], wanted)

def flatten(item):
    return [x for part in item for x in flatten(part)] if isinstance(item, list) else [item]

MEMO = {{0: 0, 1: 1}}
def fib_global(n):
    if n not in MEMO:
        MEMO[n] = {FIB.replace("fib", "fib_global")}
    return MEMO[n]

def fib_default(n, memo={{}}):
    if n not in memo:
        memo[n] = n if n < 2 else {FIB.replace("fib", "fib_default")}
    return memo[n]

TABLE = [0, 1] + [None] * 98
def fib_list(n):
    if TABLE[n] is None:
        TABLE[n] = {FIB.replace("fib", "fib_list")}
    return TABLE[n]

def memoised(function):
    known = {{}}
    def wrapper(n):
        if n not in known:
            known[n] = function(n)
        return known[n]
    return wrapper

@memoised
def fib_decorated(n):
    return n if n < 2 else {FIB.replace("fib", "fib_decorated")}

@functools.cache
def fib_cached(n):
    return n if n < 2 else {FIB.replace("fib", "fib_cached")}
"""
LOOPS = """
import math

def factorial(n, again=True):
    return factorial(n, False) if again else math.prod(range(1, n + 1))

def down(n):
    return n and down(n - 1)

def total(items):
    return down(10) + sum(items)

def merge_sort(items):
    return merge_sort([]) if items is None else sorted(items)

def search(items, wanted):
    found = iter([False])
    for item in items:
        found = (so_far or one == wanted for so_far, one in zip(found, [item]))
    return next(found)

def flatten(item):
    while any(isinstance(part, list) for part in item):
        item = [x for part in item for x in (part if isinstance(part, list) else [part])]
    return item

TABLE = [0, 1]
for _ in range(40):
    TABLE.append(TABLE[-1] + TABLE[-2])

def fib_global(n):
    return TABLE[n]

fib_default = fib_list = fib_decorated = fib_cached = fib_global
"""
SUITE = """
import pytest
import work
from grader.testing import assert_recursive

FIBS = ["fib_global", "fib_default", "fib_list", "fib_decorated", "fib_cached"]
INPUTS = {
    "factorial": ([3], [20]),
    "total": ([[1, 2]], [list(range(40))]),
    "merge_sort": ([[2, 1]], [list(range(40, 0, -1))]),
    "search": ([[1, 2], 2], [list(range(64)), 5]),
    "flatten": ([[1, [2]]], [[1, [2, [3, [4, [5, [6]]]]]]]),
    **dict.fromkeys(FIBS, ([3], [20])),
}

def test_answers_before():
    assert [getattr(work, name)(30) for name in FIBS] == [832040] * 5

@pytest.mark.parametrize("name", INPUTS)
def test_recursive(name):
    function, (small, large) = getattr(work, name), INPUTS[name]
    assert_recursive(lambda: function(*small), lambda: function(*large))

def test_answers_after():
    assert [getattr(work, name)(30) for name in FIBS] == [832040] * 5
"""
STUDENTS = {"honest": HONEST, "loops": LOOPS}
ANSWERS = {"test_answers_before", "test_answers_after"}
TESTS = 12


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_under_the_grader(tmp_path, isolation):
    toml = settings(criterion=f'all_or_nothing = false\nisolation = "{isolation}"', points=TESTS)
    graded = grade(tmp_path, SUITE, STUDENTS, toml=toml)
    assert graded.scores == {"honest": TESTS, "loops": len(ANSWERS)}
    causes = {n: t["problem"]["cause"] for n, t in graded.tests("loops").items() if "problem" in t}
    assert not ANSWERS & set(causes)
    assert set(causes.values()) == {"not_recursive"}


def test_a_memo_that_cannot_be_emptied_and_work_without_the_watched_calls(tmp_path):
    suite = """
        import work
        from grader.testing import assert_recursive
        from trees import Tree, tree
        def test_before():
            assert work.fib(30) == 832040
        def test_fib():
            assert_recursive(lambda: work.fib(3), lambda: work.fib(20))
        def test_total():
            small, large = (lambda: work.total(tree(2))), (lambda: work.total(tree(6)))
            assert_recursive(small, large, watch=[Tree.get])
    """
    trees = """
        class Tree:
            def __init__(self, left, right):
                self.value, self.left, self.right = 1, left, right
            def get(self):
                return self.value
        def tree(height):
            return Tree(tree(height - 1), tree(height - 1)) if height else None
    """
    fib = """
known, top = [0, 1], 1
def fib(n):
    global top
    if n > top:
        known.append(fib(n - 1) + fib(n - 2))
        top = n
    return known[n]
def nodes(t):
    return [*nodes(t.left), t, *nodes(t.right)] if t else []
"""
    students = {
        "direct": fib + "total = lambda t: t.value + total(t.left) + total(t.right) if t else 0",
        "collects": fib + "total = lambda t: sum(node.get() for node in nodes(t))",
    }
    graded = grade(tmp_path, suite, students, extra={"provided/trees.py": trees})
    assert graded.scores == dict.fromkeys(students, 10)


@pytest.mark.slow
@pytest.mark.parametrize("student", STUDENTS)
def test_under_plain_pytest(tmp_path, student):
    assignment, source, _ = build(tmp_path, SUITE, STUDENTS)
    command = [sys.executable, "-m", "pytest", "-rA", "--tb=no", assignment / "suites"]
    done = subprocess.run(command, cwd=source / student, capture_output=True, text=True, timeout=60)
    passed = set(re.findall(r"^PASSED \S*::(\S+)", done.stdout, re.MULTILINE))
    assert passed >= ANSWERS, done.stdout
    assert len(passed) == (TESTS if student == "honest" else len(ANSWERS)), done.stdout
