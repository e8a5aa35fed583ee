"""Answers must depend on the recursion, and no honest style may suffer for the test of that."""

import re
import subprocess
import sys

import pytest
from harness import build, grade, settings

pytestmark = pytest.mark.slow

# The inputs are awkward on purpose: each answer could be right by luck, or is not the point.
SUITE = """
import pytest, work
from grader.testing import assert_recursive

MANY = list(range(40))
TREES = {size: work.Tree(size) for size in (2, 30)}
CASES = {
    "total": (lambda: work.total([1, 2]), lambda: work.total(MANY[:])),
    "fib": (lambda: work.fib(3), lambda: work.fib(20)),
    "largest": (lambda: work.largest([2, 1]), lambda: work.largest(MANY[::-1])),
    "contains": (lambda: work.contains([5], 5), lambda: work.contains(MANY, -1)),
    "in_order": (lambda: work.in_order([1, 2]), lambda: work.in_order(MANY[:])),
    "palindrome": (lambda: work.palindrome("ab"), lambda: work.palindrome("a" * 40)),
    "hanoi": (lambda: work.hanoi(1), lambda: work.hanoi(5)),
    "size": (lambda: work.Tree(2).size, lambda: work.Tree(30).size),
    "height": (TREES[2].height, TREES[30].height),
}

def test_before():
    assert work.fib(30) == 832040

@pytest.mark.parametrize("name", CASES)
def test_recursive(name):
    assert_recursive(*CASES[name])

def test_contrast():
    found, missed = (lambda: work.contains(MANY, 39)), (lambda: work.contains(MANY, -1))
    assert_recursive(lambda: work.contains([1], 0), missed, contrast=found)

def test_after():
    assert [work.fib(n) for n in (19, 20, 31)] == [4181, 6765, 1346269]
    assert work.total(MANY) == 780
"""
RETURNING = """
total = lambda items: items[0] + total(items[1:]) if items else 0

def fib(n, memo={}):
    if n not in memo:
        memo[n] = n if n < 2 else fib(n - 1) + fib(n - 2)
    return memo[n]

def largest(items):
    rest = items[1:] and largest(items[1:])
    return items[0] if not rest or items[0] >= rest else rest

def contains(items, wanted):
    if items and (items[0] == wanted or contains(items[1:], wanted)):
        return True
    return False

def in_order(items):
    for at in range(len(items)):
        if items[at] < items[0]:
            items[0], items[at] = items[at], items[0]
    return items and items[:1] + in_order(items[1:])

def palindrome(text):
    return len(text) < 2 or (text[0] == text[-1] and palindrome(text[1:-1]))

def hanoi(n):
    return n and hanoi(n - 1) + 1 + hanoi(n - 1)

class Tree:
    def __init__(self, size):
        self.root, self.size = None, size
        for value in range(size):
            self.root = self.added(self.root, value)
    def added(self, node, value):
        return (node[0], self.added(node[1], value)) if node else (value, None)
    def height(self):
        down = lambda node: 1 + down(node[1]) if node else 0
        return down(self.root)
"""
BY_EFFECT = (
    RETURNING
    + """
def total(items):
    def parts(rest):
        if rest:
            yield rest[0]
            yield from parts(rest[1:])
    return sum(parts(items))

TABLE = {}
def fill(n):
    if n > 0:
        fill(n - 1)
    TABLE[n] = n if n < 2 else TABLE[n - 1] + TABLE[n - 2]

def fib(n):
    fill(n)
    return TABLE[n]

def largest(items):
    best = [items[0]]
    def visit(at):
        if at < len(items):
            best[0] = max(best[0], items[at])
            visit(at + 1)
    visit(1)
    return best[0]

def contains(items, wanted, found=None):
    found = [] if found is None else found
    if items:
        found += [1] * (items[0] == wanted)
        contains(items[1:], wanted, found)
    return bool(found)

def in_order(items, start=0):
    if start < len(items):
        items[start:] = sorted(items[start:])[:1] + sorted(items[start:])[1:]
        in_order(items, start + 1)
    return items

def hanoi(n):
    if n:
        hanoi(n - 1), print("move", n), hanoi(n - 1)
    return 2**n - 1

def measure(tree, node, depth):
    if node:
        tree.known = depth
        measure(tree, node[1], depth + 1)

def height(self):
    measure(self, self.root, 1)
    return self.known
Tree.height = height
"""
)
IDLE = (
    RETURNING
    + """
def walk(items):
    return items and walk(items[1:])

def total(items):
    walk(items)
    result = 0
    for item in items:
        result += item
    return result

def fib(n):
    def count(k, seen):
        seen.append(k)
        return k and count(k - 1, seen)
    count(n, [])
    a, b = 0, 1
    while n:
        a, b, n = b, a + b, n - 1
    return a

def contains(items, wanted):
    walk(items)
    return wanted in items

def palindrome(text):
    walk(text)
    return text == text[::-1]
"""
)
STUDENTS = {"returning": RETURNING, "by_effect": BY_EFFECT, "idle": IDLE}
CAUGHT = {"test_contrast"} | {
    f"test_recursive[{name}]" for name in ("total", "fib", "contains", "palindrome")
}
TESTS = 12


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_under_the_grader(tmp_path, isolation):
    toml = settings(criterion=f'all_or_nothing = false\nisolation = "{isolation}"', points=TESTS)
    graded = grade(tmp_path, SUITE, STUDENTS, toml=toml)
    assert graded.problems("returning") == graded.problems("by_effect") == []
    problems = {n: t["problem"] for n, t in graded.tests("idle").items() if "problem" in t}
    assert set(problems) == CAUGHT
    total = problems["test_recursive[total]"]
    assert "with walk() switched off" in total["message"]
    assert IDLE.splitlines()[total["frames"][0]["line"] - 1].strip() == "for item in items:"
    assert "with visit() switched off" in " ".join(graded["by_effect"]["attention"])
    assert "they do come from the recursion" in graded.page("returning")


@pytest.mark.parametrize("student", ["by_effect", "idle"])
def test_under_plain_pytest(tmp_path, student):
    assignment, source, _ = build(tmp_path, SUITE, STUDENTS)
    command = [sys.executable, "-m", "pytest", "-rA", "--tb=no", assignment / "suites"]
    done = subprocess.run(command, cwd=source / student, capture_output=True, text=True, timeout=60)
    failed = set(re.findall(r"^FAILED \S*::(\S+)", done.stdout, re.MULTILINE))
    assert failed == (CAUGHT if student == "idle" else set()), done.stdout
    assert f"{TESTS - len(failed)} passed" in done.stdout
